"""Returns droplets to their pools when they expire, escape or are drained.

Only a droplet that CollisionSystem moved can have left the bounds or entered a drain, and it is
flagged there, so that no position is read again here.
"""

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import DRAINED, ESCAPED, EXPIRED, WET, Columns, Records
from game.numerics.jit import kernel
from game.numerics.rows import any_flag, remove
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the

_ENDED = DRAINED | EXPIRED | ESCAPED
_RUN = 64  # rows that are looked over at once for an ended droplet


class RecycleSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        if table.mortal:
            now = (table.clock.elapsed + 1) / table.clock.tick_rate
            mark_expired(table.columns, len(table), now, parts.field.dt)
        remove_ended(table.columns, table.pools.records, table.ledger, parts.bins)


@kernel
def mark_expired(drops: Columns, rows: int, now: float, dt: float) -> None:
    state, expires = drops.state[:rows], drops.expires
    for row in range(len(state)):
        if state[row] & WET:
            expires[row] += dt  # its life is on hold while it lies in a body of water
        elif expires[row] <= now:
            state[row] |= EXPIRED


@kernel
def remove_ended(drops: Columns, pools: Records, ledgers: Records, bins: NDArray[np.int64]) -> None:
    """From the last row down, so that the row which fills a gap has already been seen."""
    ledger = ledgers[0]
    if not any_flag(drops.state[: ledger.alive], _ENDED):
        return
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
