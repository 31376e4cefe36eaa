"""Holds an emitter to what it has to give: its `amount`, or what its `supply` takes in.

A pump takes its droplets just before it gives them out, in the same tick, so the sweeps never see
its drain. Water that it has no use for stays in the drain's box, or passes through.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import DRAINED, WET, Columns, Floats, Records
from game.numerics.jit import inline, kernel
from game.scene.scene import Scene
from game.storage.droplets import DropletTable
from game.storage.emitters import meter_records
from game.storage.world import the
from game.systems.collision.colliders import drain_arrays, static_colliders
from game.systems.collision.static_colliders import (
    NOT_CAUGHT,
    Path,
    StaticColliders,
    catch,
    first_hit_outlined,
)
from game.systems.recycle import remove_flagged

# Spray arrives at random and does not wait, so a pump keeps this many droplets ahead of its need.
RESERVE = 8

_NO_SINKS = np.zeros((0, 3))


class MeteringTick(NamedTuple):
    elapsed: int  # ticks since the restart
    tick_rate: float
    pauses: bool  # a full pool pauses its emitter
    crowded: bool  # the scene has more droplets than all its pools hold


def limit_releases(table: DropletTable, emitters: Records) -> None:
    """Lower what the metered emitters are due to release, and take in what the pumps will."""
    meters = meter_records()
    if not len(meters):
        return
    scene, clock, pools = the(Scene), table.clock, table.pools.records
    loose = int(pools["count"][table.loose_pool]) if table.loose_pool >= 0 else 0
    crowded = len(table) - loose > scene.pool_slots
    now = MeteringTick(clock.elapsed, float(clock.tick_rate), scene.liquid is not None, crowded)
    drops, drains = table.live(), drain_arrays().every
    # Pumps that share a drain take turns at going first.
    order = np.argsort((meters["rank"] + clock.elapsed) % meters["sharers"], kind="stable")
    if meter(drops, pools, emitters, meters, order, drains, static_colliders(), now):
        remove_flagged(table)


def sinks(drops: Columns, emitters: Records) -> Floats:
    """Where pumps draw liquid: rows of (x, y, droplets a second).

    Each pump's steady flow is shared among the liquid in its drain. The drain's middle is listed
    even when it is dry, since air can reach it.
    """
    rows, meters = [_NO_SINKS], meter_records()
    if not len(meters):
        return _NO_SINKS
    for pump in meters[meters["drain"] >= 0]:
        left, bottom, right, top = drain_arrays().every[pump["drain"]].item()[:4]
        inside = (left <= drops.x) & (drops.x <= right) & (bottom <= drops.y) & (drops.y <= top)
        wet, emitter = np.flatnonzero(inside & (drops.state & WET != 0)), emitters[pump["emitter"]]
        share = max(emitter["gain"], 0.0) * emitter["outlets"] * pump["duty"] / max(len(wet), 1)
        rows.append(np.array([[(left + right) / 2, (bottom + top) / 2, 0.0]]))
        rows.append(np.column_stack([drops.x[wet], drops.y[wet], np.full(len(wet), share)]))
    return np.concatenate(rows)


@inline
def _bin_entered(
    drops: Columns, row: int, drain: Records, static: StaticColliders, dt: float
) -> int:
    """The bin that a droplet is in or, if it is spray, will fly into within the tick."""
    x, y, span = drops.x[row], drops.y[row], 0.0 if drops.state[row] & WET else dt
    dx, dy = drops.vx[row] * span, drops.vy[row] * span
    if catch(drain, Path(x, y, dx, dy, 0.0, 0.0)) == NOT_CAUGHT:
        return NOT_CAUGHT
    s = min(first_hit_outlined(static, Path(x, y, dx, dy, 0.0, 0.0), static.planes).s, 1.0)
    return catch(drain, Path(x, y, dx * s, dy * s, 0.0, 0.0))


@inline
def _is_leaving(drops: Columns, row: int, drain: Any, dt: float) -> bool:
    """Whether it is spray that will be outside the drain in a tick."""
    x, y = drops.x[row] + drops.vx[row] * dt, drops.y[row] + drops.vy[row] * dt
    stays = drain.left <= x <= drain.right and drain.bottom <= y <= drain.top
    return not stays and not drops.state[row] & WET


@inline
def _take(
    drops: Columns,
    pump: Any,
    needed: int,
    most: int,
    drain: Records,
    static: StaticColliders,
    dt: float,
) -> int:
    """Flag droplets: as `needed`, or up to `most` if they will not wait. Returns how many."""
    before = pump.held
    for row in range(len(drops.x)):
        if pump.held >= most:
            break
        wanted = pump.held < needed or _is_leaving(drops, row, drain[0], dt)
        if wanted and not drops.state[row] & DRAINED:
            caught = _bin_entered(drops, row, drain, static, dt)
            if caught != NOT_CAUGHT:
                drops.contact[row], drops.state[row] = caught, DRAINED
                pump.held += 1
    return int(pump.held - before)


@inline
def _pool_space(emitter: Any, pump: bool, pools: Records, now: MeteringTick) -> int:
    """How many of the releases due are not held up by a full pool."""
    if pump:  # it adds no water, so only the scene as a whole can be full
        return 0 if now.crowded else int(emitter.due)
    space = emitter.due
    for outlet in range(emitter.outlets if now.pauses else 0):
        space = min(space, max(emitter.limit - pools[emitter.pools[outlet]].count, 0))
    return int(space)


@kernel
def meter(
    drops: Columns,
    pools: Records,
    emitters: Records,
    meters: Records,
    order: NDArray[np.int64],
    drains: Records,
    static: StaticColliders,
    now: MeteringTick,
) -> int:
    """Returns how many droplets it flagged."""
    taken = 0
    for index in order:
        each = meters[index]
        emitter = emitters[each.emitter]
        left = max(each.amount - emitter.releases, 0)
        allowed = _pool_space(emitter, each.pump, pools, now)
        if left and allowed < emitter.due:
            emitter.full_at = now.elapsed
        allowed = min(allowed, left)
        if each.pump:
            if each.drain >= 0 and emitter.on and emitter.rate > 0:
                drain = drains[each.drain : each.drain + 1]
                needed = allowed * emitter.outlets
                most = min(needed + RESERVE + emitter.outlets - 1, left * emitter.outlets)
                taken += _take(drops, each, needed, most, drain, static, 1 / now.tick_rate)
            allowed = min(allowed, each.held // emitter.outlets)
            each.held -= allowed * emitter.outlets
        if emitter.due:
            each.duty = allowed / emitter.due
        # The releases that it forgoes are spent, so that they do not come later in a burst.
        emitter.level -= (emitter.due - allowed) * now.tick_rate
        emitter.due = allowed
    return taken
