"""Returns droplets to their pools when they expire, escape or are drained."""

import math
import sys
from typing import NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import DRAINED, ESCAPED, EXPIRED, WET, Columns, Records
from game.numerics import threads
from game.numerics.jit import kernel
from game.numerics.rows import any_flag, remove, share_of
from game.scene.scene import Scene
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the

ESCAPE_MARGIN = 1e-6  # m; water that rests on the bounds is inside them

_ENDED = DRAINED | EXPIRED | ESCAPED
_RUN = 64  # rows that are looked over at once for an ended droplet


class Fence(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def _fence(scene: Scene) -> Fence:
    """The bounds, less each edge that gravity pulls droplets back across."""
    left, bottom, right, top = scene.world.bounds
    gx, gy = scene.forces.gravity
    far = sys.float_info.max
    return Fence(
        -far if gx > 0 else left - ESCAPE_MARGIN,
        -far if gy > 0 else bottom - ESCAPE_MARGIN,
        far if gx < 0 else right + ESCAPE_MARGIN,
        far if gy < 0 else top + ESCAPE_MARGIN,
    )


class RecycleSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        rows, clock = len(table), table.clock
        if not rows:
            return
        now = (clock.elapsed + 1) / clock.tick_rate if table.mortal else math.nan
        fence, dt = _fence(parts.scene), parts.field.dt
        if any(threads.share(mark_ended, rows, table.columns, rows, fence, now, dt)):
            remove_ended(table.columns, table.pools.records, table.ledger, parts.bins)


@kernel
def mark_ended(
    drops: Columns, rows: int, fence: Fence, now: float, dt: float, part: int, parts: int
) -> bool:
    """Flag the droplets that end in this tick. `now` is NaN when none can expire."""
    start, stop, _ = share_of(rows, part, parts)
    state, x, y = drops.state[start:stop], drops.x[start:stop], drops.y[start:stop]
    for row in range(len(state)):
        inside_x = (x[row] >= fence.left) & (x[row] <= fence.right)
        if not (inside_x & (y[row] >= fence.bottom) & (y[row] <= fence.top)):
            state[row] |= ESCAPED
    expires = drops.expires[start:stop]
    for row in range(0 if math.isnan(now) else len(state)):
        if state[row] & WET:
            expires[row] += dt  # its life is on hold while it lies in a body of water
        elif expires[row] <= now:
            state[row] |= EXPIRED
    return any_flag(state, _ENDED)


@kernel
def remove_ended(drops: Columns, pools: Records, ledgers: Records, bins: NDArray[np.int64]) -> None:
    """From the last row down, so that the row which fills a gap has already been seen."""
    ledger = ledgers[0]
    for stop in range(ledger.alive, 0, -_RUN):
        start = max(stop - _RUN, 0)
        if not any_flag(drops.state[start:stop], _ENDED):
            continue
        for row in range(stop - 1, start - 1, -1):
            flags = drops.state[row]
            if flags & DRAINED:
                bins[drops.contact[row]] += 1
                ledger.drained += 1
            elif flags & EXPIRED:
                ledger.expired += 1
            elif flags & ESCAPED:
                ledger.escaped += 1
            else:
                continue
            remove(drops, pools, ledger, row)
