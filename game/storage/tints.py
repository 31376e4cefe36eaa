"""The colour of the water that each bucket has caught. Only drawing reads it."""

from collections import Counter

import numpy as np

from game.components import DRAINED, RunState
from game.scene.items import Drain
from game.storage.droplets import DropletTable
from game.storage.extraction import extracts
from game.storage.packing import packed, pairs_by_name


class Tint(RunState):
    def __init__(self) -> None:
        self.sums = np.zeros(4, np.int64)  # of red, green and blue, and the count of droplets


class CaughtColor(str):
    """The mean, as "#rrggbb". A drain has one only once it has caught water as a bucket."""

    __slots__ = ()


@packed(Drain)
def _bucket_bins() -> dict[int, Tint]:
    """Bins are numbered through all the drains, in order of name."""
    bins = [(drain, tint) for drain, tint in pairs_by_name(Drain, Tint) for _ in range(drain.bins)]
    return {number: tint for number, (drain, tint) in enumerate(bins) if drain.goal}


def tint_buckets(table: DropletTable) -> None:
    """Add the droplets that are flagged as drained."""
    if buckets := _bucket_bins():
        live = table.live()
        rows = np.flatnonzero(live.state & DRAINED)
        caught = Counter(zip(live.contact[rows].tolist(), live.pool[rows].tolist(), strict=True))
        for (number, pool), count in caught.items():
            if number in buckets:
                color = bytes.fromhex(table.pools.colors[pool][1:])
                buckets[number].sums += np.array([*color, 1]) * count


@extracts(CaughtColor)
def _caught_colors() -> dict[str, CaughtColor]:
    return {
        drain.name: CaughtColor("#" + bytes((tint.sums[:3] // tint.sums[3]).tolist()).hex())
        for drain, tint in pairs_by_name(Drain, Tint)
        if tint.sums[3]
    }
