"""Returns droplets to their pools when they expire, escape or are drained.

Only a droplet that CollisionSystem moved can have left the bounds or entered a drain, and it is
flagged there, so that no position is read again here.
"""

from typing import Any

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import DRAINED, ESCAPED, EXPIRED, WET, Columns, Floats, Lifetime, Records
from game.numerics import threads
from game.numerics.blocks import RUN, list_flagged, share_of
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, kernel
from game.storage.droplets import DropletTable
from game.storage.pool_lists import fetch_neighbours, fetch_row, remove
from game.storage.tints import tint_buckets
from game.systems.collision.colliders import drain_arrays

_ENDED = DRAINED | EXPIRED | ESCAPED
_BATCH = 512  # most ended droplets listed at a time
_AHEAD = 3


class RecycleSystem(esper.Processor):
    def process(self) -> None:
        for _, (table, lifetime) in esper.get_components(DropletTable, Lifetime):
            if table.mortal:
                clock, state = table.clock, table.view("state")
                now, dt = (clock.elapsed + 1) / clock.tick_rate, 1 / clock.tick_rate
                threads.share(mark_expired, len(table) // 8, lifetime.expires, state, now, dt)
            if table.mortal or table.ending:
                remove_flagged(table)
            table.ending = False


def remove_flagged(table: DropletTable) -> None:
    """Take out the droplets that have ended, and count each."""
    drains = drain_arrays()
    if drains.accepts is not None:
        live = table.live()
        rows = np.flatnonzero(live.state & DRAINED)
        wanted = drains.accepts[live.contact[rows]]
        sources = np.array(table.pools.names, object)[live.pool[rows]]
        live.contact[rows[(wanted != "") & (wanted != sources)]] = len(drains.bins) - 1
    tint_buckets(table)
    remove_ended(table.columns, table.pools.records, table.ledger, drains.bins, drains.masses)


@kernel
def mark_expired(
    expires: Floats, state: NDArray[np.uint8], now: float, dt: float, part: int, parts: int
) -> None:
    start, stop = share_of(len(state), part, parts)
    state, expires = state[start:stop], expires[start:stop]
    for row in range(len(state)):
        if state[row] & WET:
            expires[row] += dt  # its life is on hold while it lies in a body of water
        elif expires[row] <= now:
            state[row] |= EXPIRED


@inline
def _count_end(
    drops: Columns, ledger: Any, bins: NDArray[np.int64], masses: Floats, row: int
) -> None:
    if drops.state[row] & DRAINED:
        bins[drops.contact[row]] += 1
        masses[drops.contact[row]] += drops.mass[row]
        ledger.drained += 1
    elif drops.state[row] & EXPIRED:
        ledger.expired += 1
    else:
        ledger.escaped += 1


@kernel
def remove_ended(
    drops: Columns, pools: Records, ledgers: Records, bins: NDArray[np.int64], masses: Floats
) -> None:
    """From the last row down, so that the row which fills a gap has already been seen."""
    ledger, batch = ledgers[0], on_stack(_BATCH, np.int64)
    stop = ledger.alive
    while stop > 0:
        count = plain(0)
        while stop > 0 and count <= _BATCH - RUN:
            start, listed = max(stop - RUN, 0), count
            count = list_flagged(drops.state, start, stop, _ENDED, batch, count)
            for at in range((count - listed) // 2):
                batch[listed + at], batch[count - 1 - at] = (
                    batch[count - 1 - at],
                    batch[listed + at],
                )
            stop = start
        # Ended rows are scattered, so nearly all the cost is waiting for memory.
        for index in range(-2 * _AHEAD, count):
            if index + 2 * _AHEAD < count:
                fetch_row(drops, batch[index + 2 * _AHEAD])
            if 0 <= index + _AHEAD < count:
                fetch_neighbours(drops, batch[index + _AHEAD])
                fetch_neighbours(drops, max(ledger.alive - _AHEAD, 0))
            if index >= 0:
                _count_end(drops, ledger, bins, masses, batch[index])
                remove(drops, pools, ledger, batch[index])
