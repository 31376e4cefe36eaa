"""Gives birth to droplets, each at its exact instant within the tick."""

import math
from typing import Any, NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.base import limits
from game.components import NEWBORN, Columns, Lifetime, Position, Records, Velocity
from game.numerics.functions import exp, sin_cos_degrees
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.numerics.rng import normals, uniform
from game.scene.scene import Scene
from game.storage.droplets import DropletTable
from game.storage.emitters import emitter_arrays
from game.storage.pool_lists import link, remove, unlink
from game.storage.world import the
from game.systems.metering import limit_releases

# A droplet's draws have fixed counters, so that giving one thing a spread changes no other.
_AIM, _LIFE, _PLACE, _DRAWS = 0, 2, 4, 8
_JITTER = -2  # counters below zero, two a tick


class EmissionTick(NamedTuple):
    elapsed: int  # ticks since the restart, before this one
    tick_rate: float
    pauses: bool  # with liquid, a full pool pauses its emitter instead of reusing a droplet


class EmissionSystem(esper.Processor):
    def __init__(self) -> None:
        self._queue = np.zeros(limits.EMITTERS, np.int64)

    def process(self) -> None:
        emitters, rotors, _ = emitter_arrays()
        if not len(emitters):
            return
        for _, (table, *_) in esper.get_components(DropletTable, Position, Velocity, Lifetime):
            clock, scene = table.clock, the(Scene)
            tick = EmissionTick(clock.elapsed, float(clock.tick_rate), scene.liquid is not None)
            new_rows = accumulate(emitters, table.pools.records, tick)
            limit_releases(table, emitters)
            table.reserve(len(table) + new_rows, most=scene.pool_slots)
            pools = table.pools.records
            emit(table.columns, pools, table.ledger, emitters, rotors, self._queue, tick)


@kernel
def accumulate(emitters: Records, pools: Records, tick: EmissionTick) -> int:
    """Work out how many releases each emitter owes. Returns the most new rows that they need."""
    rows = 0
    for index in range(len(emitters)):
        emitter = emitters[index]
        emitter.gain = emitter.rate if emitter.on else 0.0
        if emitter.gain > 0 and emitter.jitter > 0:
            draw = normals(emitter.key, _JITTER * (tick.elapsed + 1))[0]
            emitter.gain += emitter.jitter * math.sqrt(emitter.rate * tick.tick_rate) * draw
        emitter.due = max(math.floor((emitter.level + emitter.gain) / tick.tick_rate), 0)
        for outlet in range(emitter.outlets if emitter.due else 0):
            rows += min(emitter.due, max(emitter.limit - pools[emitter.pools[outlet]].count, 0))
    return rows


@inline
def _instant(emitter: Any, tick: EmissionTick) -> float:
    """The share of the tick at which the accumulator next fills."""
    return float(min(((emitter.made + 1) * tick.tick_rate - emitter.level) / emitter.gain, 1.0))


@inline
def _sift_down(queue: NDArray[np.int64], size: int, at: int, emitters: Records) -> None:
    """Restore a heap of emitters whose top is the next to release."""
    while True:
        first = at
        for child in range(2 * at + 1, min(2 * at + 3, size)):
            one, other = emitters[queue[child]].instant, emitters[queue[first]].instant
            if one < other or (one == other and queue[child] < queue[first]):
                first = child
        if first == at:
            return
        queue[at], queue[first] = queue[first], queue[at]
        at = first


@inline
def _row_for(drops: Columns, pools: Records, ledger: Any, emitter: Any, outlet: int) -> int:
    """A new row, or else the pool's oldest. A pool that was made smaller sheds one more."""
    pool = pools[emitter.pools[outlet]]
    if pool.count < emitter.limit:
        ledger.alive += 1
        return int(ledger.alive - 1)
    if pool.count > emitter.limit:
        remove(drops, pools, ledger, pool.oldest)
        ledger.reused += 1
    row = int(pool.oldest)
    unlink(drops, pools, row)
    ledger.reused += 1
    return row


@inline
def _launch(
    drops: Columns, row: int, emitter: Any, rotors: Records, outlet: int, counter: int
) -> None:
    """Place a droplet at its nozzle, with v = ω × r + flow · speed · aim."""
    speed, aim = emitter.speed, emitter.angle
    if emitter.speed_spread > 0 or emitter.angle_spread > 0:
        first, second = normals(emitter.key, counter + _AIM)
        speed, aim = speed + emitter.speed_spread * first, aim + emitter.angle_spread * second
    rx, ry, omega = 0.0, 0.0, 0.0
    if emitter.rotor >= 0:
        rotor = rotors[emitter.rotor]
        arm = rotor.start + rotor.turn * emitter.instant + 360 * outlet / emitter.outlets
        sine, cosine = sin_cos_degrees(arm)
        rx, ry, omega, aim = emitter.radius * cosine, emitter.radius * sine, rotor.omega, aim + arm
    elif emitter.width > 0:
        across = emitter.width * (uniform(emitter.key, counter + _PLACE) - 0.5)
        sine, cosine = sin_cos_degrees(emitter.angle)
        rx, ry = -sine * across, cosine * across
    sine, cosine = sin_cos_degrees(aim)
    ahead = 1 - emitter.instant  # the share of its move that a dragged nozzle has yet to make
    drops.x[row] = emitter.x - emitter.moved_x * ahead + rx
    drops.y[row] = emitter.y - emitter.moved_y * ahead + ry
    drops.vx[row] = emitter.flow * speed * cosine - omega * ry
    drops.vy[row] = emitter.flow * speed * sine + omega * rx


@inline
def _spawn(
    drops: Columns,
    pools: Records,
    ledger: Any,
    emitter: Any,
    rotors: Records,
    outlet: int,
    tick: EmissionTick,
) -> None:
    full = pools[emitter.pools[outlet]].count >= emitter.limit
    if full:
        emitter.full_at = tick.elapsed
        if tick.pauses:
            return
    counter = ((emitter.releases + emitter.made) * limits.ARMS + outlet) * _DRAWS
    lifetime, scale = emitter.lifetime, 1.0
    if emitter.lifetime_spread > 0 or emitter.size_spread > 0:
        first, second = normals(emitter.key, counter + _LIFE)
        lifetime += emitter.lifetime_spread * first
        scale = exp(emitter.size_spread * (second - 0.5 * emitter.size_spread))  # its mean is 1
    ledger.emitted += 1
    ledger.next_id += 1
    if lifetime <= 0:
        ledger.expired += 1
        return
    row = _row_for(drops, pools, ledger, emitter, outlet)
    link(drops, pools, row, emitter.pools[outlet])
    _launch(drops, row, emitter, rotors, outlet, counter)
    drops.id[row] = ledger.next_id - 1
    drops.born[row] = tick.elapsed + emitter.instant
    drops.expires[row] = drops.born[row] / tick.tick_rate + lifetime
    drops.mass[row] = emitter.mass * scale * scale * scale
    drops.diameter[row] = emitter.diameter * scale
    drops.step_x[row], drops.step_y[row] = 0, 0
    drops.contact[row], drops.state[row] = 0, NEWBORN


@inline
def _skip_surplus(ledger: Any, emitter: Any, tick: EmissionTick) -> None:
    """More releases than a pool holds would only replace each other, so count them unmade."""
    emitter.made = max(emitter.due - emitter.limit, 0)
    surplus = emitter.made * emitter.outlets
    if surplus:
        emitter.full_at = tick.elapsed
    if not tick.pauses:
        ledger.emitted += surplus
        ledger.next_id += surplus
        if emitter.lifetime == 0 and emitter.lifetime_spread == 0:
            ledger.expired += surplus
        else:
            ledger.reused += surplus


@kernel
def emit(
    drops: Columns,
    pools: Records,
    ledgers: Records,
    emitters: Records,
    rotors: Records,
    queue: NDArray[np.int64],
    tick: EmissionTick,
) -> None:
    """Make the releases that are due, in order of time across all emitters, so that ids rise."""
    ledger, size = ledgers[0], plain(0)
    for index in range(len(emitters)):
        emitter = emitters[index]
        if emitter.due:
            _skip_surplus(ledger, emitter, tick)
            emitter.instant = _instant(emitter, tick)
            queue[size] = index
            size += 1
    for at in range(size // 2 - 1, -1, -1):
        _sift_down(queue, size, at, emitters)
    while size:
        emitter = emitters[queue[0]]
        for outlet in range(emitter.outlets):
            _spawn(drops, pools, ledger, emitter, rotors, outlet, tick)
        emitter.made += 1
        emitter.instant = _instant(emitter, tick)
        if emitter.made == emitter.due:
            size -= 1
            queue[0] = queue[size]
        _sift_down(queue, size, plain(0), emitters)
    for index in range(len(emitters)):
        emitter = emitters[index]
        emitter.level += emitter.gain - emitter.due * tick.tick_rate
        emitter.releases += emitter.due
