"""Snapshots to seek from, spread over a recording within a memory budget."""

import bisect
from dataclasses import dataclass

from game.editor.editor import EditorState
from game.replay.place import Place
from game.simulation import Simulation, Snapshot

BUDGET = 256 * 2**20  # bytes

_MOST = 256  # so that a small scene's memory levels off within minutes
_NEAR = 4  # those closest to now are the last to go, which keeps a step back quick
_BYTES_A_DROPLET = 72  # to judge a snapshot's size before paying for it
_BYTES_AN_ITEM = 100  # a changed scene has an index of its own
_BYTES_A_TICK = 2**15  # copied on average, at most: large snapshots are rare


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot
    editor: EditorState
    place: Place

    @property
    def tick(self) -> int:
        return self.snapshot.tick

    @property
    def nbytes(self) -> int:
        return self.snapshot.nbytes + _BYTES_AN_ITEM * len(self.snapshot.scene.items)


class Moments:
    """In order of tick. The first is the start of the recording, and is always kept."""

    def __init__(self, first: Moment, budget: int = BUDGET) -> None:
        self._all = [first]
        self._ticks = [first.tick]
        self._budget = budget
        self.nbytes = first.nbytes

    @property
    def first(self) -> Moment:
        return self._all[0]

    def latest(self, tick: int) -> Moment:
        """The last one at or before `tick`."""
        return self._all[max(bisect.bisect_right(self._ticks, tick) - 1, 0)]

    def is_due(self, sim: Simulation) -> bool:
        since = sim.tick - self.latest(sim.tick).tick
        return since >= sim.scene.world.tick_rate // 2 and since * _BYTES_A_TICK >= _size(sim)

    def make_room(self, sim: Simulation) -> bool:
        """Frees enough for a snapshot of `sim`, so that even the peak is within the budget."""
        size = _size(sim)
        if self.first.nbytes + size > self._budget or self.latest(sim.tick).tick == sim.tick:
            return False
        self._thin(self._budget - size, _MOST - 1, sim.tick)
        return True

    def add(self, moment: Moment) -> None:
        at = bisect.bisect_right(self._ticks, moment.tick)
        self._all.insert(at, moment)
        self._ticks.insert(at, moment.tick)
        self.nbytes += moment.nbytes
        self._thin(self._budget, _MOST, moment.tick)

    def cut(self, tick: int, place: Place) -> None:
        """Forgets those of a future that will not happen."""
        while len(self._all) > 1 and (
            self._ticks[-1] > tick or self._all[-1].place.offset > place.offset
        ):
            self._drop(len(self._all) - 1)

    def _thin(self, budget: int, most: int, now: int) -> None:
        """Drops those whose loss leaves the smallest gap, so that the rest stay evenly spread."""
        while len(self._all) > 1 and (self.nbytes > budget or len(self._all) > most):
            here = bisect.bisect_right(self._ticks, now)
            near = range(here - min(_NEAR, len(self._all) // 4), here)
            ticks = [*self._ticks, max(now, 2 * self._ticks[-1] - self._ticks[-2])]
            gaps = (
                (ticks[at + 1] - ticks[at - 1], at)
                for at in range(1, len(self._all))
                if at not in near
            )
            self._drop(min(gaps)[1])

    def _drop(self, at: int) -> None:
        del self._ticks[at]
        self.nbytes -= self._all.pop(at).nbytes


def _size(sim: Simulation) -> int:
    return _BYTES_A_DROPLET * sim.counts.alive
