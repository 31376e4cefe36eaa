"""Keyframes: snapshots to seek from, spread over a recording within a memory budget."""

import bisect
import mmap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from game.editor.editor import EditorState
from game.engine import queries
from game.engine.simulation import Simulation, Snapshot
from game.replay.cursor import Cursor
from game.storage.droplets import Memory

BUDGET = 256 * 2**20  # bytes

_MOST = 256  # so that a small scene's memory levels off within minutes
_NEAR = 4  # those closest to now are the last to go, which keeps a step back quick
_BYTES_AN_ITEM = 100  # a changed scene has an index of its own
_BYTES_A_TICK = 2**17  # copied on average, so large snapshots are rarer
_LONGEST_WAIT = 120  # ticks, for that reason; a step back runs them all, and a copy costs about two

# The first touch of a page costs many times what a copy to it does. So a large snapshot takes over
# the memory of the one that it displaces, or waits while new memory is touched, a little each tick.
_LARGE = 2**20  # bytes
_TOUCHED_A_TICK = 2**19  # bytes, or enough to be done in half the longest wait
_HEADROOM = 1.05  # for the droplets born meanwhile


@dataclass(frozen=True)
class Keyframe:
    snapshot: Snapshot
    editor: EditorState
    cursor: Cursor
    memory: Memory | None = None  # where its droplets are, if it is large

    @property
    def tick(self) -> int:
        return self.snapshot.tick

    @property
    def nbytes(self) -> int:
        held = max(self.snapshot.nbytes, 0 if self.memory is None else len(self.memory))
        return held + _BYTES_AN_ITEM * len(self.snapshot.scene.items)


class Keyframes:
    """In order of tick. The first is the start of the recording, and is always kept."""

    def __init__(self, first: Keyframe, budget: int = BUDGET) -> None:
        self._all = [first]
        self._ticks = [first.tick]
        self._budget = budget
        self._held = first.nbytes
        self._spare: Memory | None = None
        self._touched = 0  # bytes of the spare
        self._seconds_apart = 1  # at least; a large one is worth a longer wait

    @property
    def nbytes(self) -> int:
        return self._held + (0 if self._spare is None else len(self._spare))

    def latest(self, tick: int) -> Keyframe:
        """The last one at or before `tick`."""
        return self._all[max(bisect.bisect_right(self._ticks, tick) - 1, 0)]

    def offer(
        self, sim: Simulation, take: Callable[[Memory | None], Keyframe], *, now: bool = False
    ) -> None:
        """Takes a keyframe if one is due and there is room. Call it after every tick."""
        since = sim.tick - self.latest(sim.tick).tick
        if since < (1 if now else self._seconds_apart * sim.scene.world.tick_rate):
            return
        size = sum(column.nbytes for column in queries.columns(sim))
        if self._all[0].nbytes + size * _HEADROOM > self._budget:
            return
        if not now and since < min(size / _BYTES_A_TICK, _LONGEST_WAIT):
            return
        if size < _LARGE:
            self._spare = None
        elif not self._prepare(size, sim.tick) and not now:
            return
        keyframe, self._spare = take(self._spare), None
        self._seconds_apart = 1 if size < _LARGE else 2
        at = bisect.bisect_right(self._ticks, keyframe.tick)
        self._all.insert(at, keyframe)
        self._ticks.insert(at, keyframe.tick)
        self._held += keyframe.nbytes
        self._thin(self._budget, _MOST, keyframe.tick)

    def cut(self, tick: int, cursor: Cursor) -> None:
        """Forgets those of a future that will not happen."""
        while len(self._all) > 1 and (
            self._ticks[-1] > tick or self._all[-1].cursor.offset > cursor.offset
        ):
            self._drop(len(self._all) - 1)

    def _prepare(self, size: int, now: int) -> bool:
        """Works towards a spare that holds `size` bytes, and says whether it is ready."""
        fitting = range(size + mmap.PAGESIZE, 2 * size)
        if self._spare is None or len(self._spare) not in fitting:
            self._spare, wanted = None, int(size * _HEADROOM)
            for keyframe in self._thin(self._budget - wanted, _MOST - 1, now, coming=1):
                if keyframe.memory is not None and len(keyframe.memory) in fitting:
                    self._spare, self._touched = keyframe.memory, len(keyframe.memory)
            if self._spare is None:
                self._spare, self._touched = np.empty(wanted, np.uint8), 0
        share = max(_TOUCHED_A_TICK, 2 * size // _LONGEST_WAIT)
        self._spare[self._touched : self._touched + share : mmap.PAGESIZE] = 0
        self._touched += share
        return self._touched >= len(self._spare)

    def _thin(self, budget: int, most: int, now: int, coming: int = 0) -> list[Keyframe]:
        """Drops those whose loss leaves the smallest gap, so that the rest stay evenly spread.

        One that is `coming` counts among those near now.
        """
        dropped = []
        while len(self._all) > 1 and (self._held > budget or len(self._all) > most):
            here = bisect.bisect_right(self._ticks, now)
            near = range(here + coming - min(_NEAR, len(self._all) // 3), here)
            ticks = [*self._ticks, max(now, 2 * self._ticks[-1] - self._ticks[-2])]
            far = (at for at in range(1, len(self._all)) if at not in near)
            dropped.append(self._drop(min(far, key=lambda at: ticks[at + 1] - ticks[at - 1])))
        return dropped

    def _drop(self, at: int) -> Keyframe:
        del self._ticks[at]
        self._held -= self._all[at].nbytes
        return self._all.pop(at)
