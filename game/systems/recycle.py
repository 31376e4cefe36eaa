"""Returns droplets to their pools when they expire, escape or are drained.

Only a droplet that CollisionSystem moved can have left the bounds or entered a drain, and it is
flagged there, so that no position is read again here.
"""

from typing import Any

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import DRAINED, ESCAPED, EXPIRED, WET, Columns, Records
from game.numerics import threads
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, kernel
from game.numerics.rows import any_flag, fetch_neighbours, fetch_row, remove, share_of
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the

_ENDED = DRAINED | EXPIRED | ESCAPED
_RUN = 32  # rows that are looked over at once for an ended droplet
_BATCH = 48  # most ended droplets whose rows are fetched from memory together


class RecycleSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        if table.mortal:
            now = (table.clock.elapsed + 1) / table.clock.tick_rate
            rows = len(table)
            threads.share(mark_expired, rows // 8, table.columns, rows, now, parts.field.dt)
        remove_ended(table.columns, table.pools.records, table.ledger, parts.bins)


@kernel
def mark_expired(drops: Columns, rows: int, now: float, dt: float, part: int, parts: int) -> None:
    start, stop = share_of(rows, part, parts)
    state, expires = drops.state[start:stop], drops.expires[start:stop]
    for row in range(len(state)):
        if state[row] & WET:
            expires[row] += dt  # its life is on hold while it lies in a body of water
        elif expires[row] <= now:
            state[row] |= EXPIRED


@inline
def _count_end(drops: Columns, ledger: Any, bins: NDArray[np.int64], row: int) -> None:
    if drops.state[row] & DRAINED:
        bins[drops.contact[row]] += 1
        ledger.drained += 1
    elif drops.state[row] & EXPIRED:
        ledger.expired += 1
    else:
        ledger.escaped += 1


@kernel
def remove_ended(drops: Columns, pools: Records, ledgers: Records, bins: NDArray[np.int64]) -> None:
    """From the last row down, so that the row which fills a gap has already been seen."""
    ledger, batch = ledgers[0], on_stack(_BATCH, np.int64)
    stop = ledger.alive if any_flag(drops.state[: ledger.alive], _ENDED) else 0
    while stop > 0:
        count = 0
        while stop > 0 and count <= _BATCH - _RUN:
            start = max(stop - _RUN, 0)
            if any_flag(drops.state[start:stop], _ENDED):
                for row in range(stop - 1, start - 1, -1):
                    batch[np.uint64(count)] = row
                    count += drops.state[np.uint64(row)] & _ENDED != 0
            stop = start
        # Ended rows are scattered, so nearly all the cost is waiting for memory.
        for row in batch[:count]:
            fetch_row(drops, row)
        for index in range(count):
            fetch_neighbours(drops, batch[index])
            fetch_neighbours(drops, ledger.alive - 1 - index)
        for row in batch[:count]:
            _count_end(drops, ledger, bins, row)
            remove(drops, pools, ledger, row)
