"""A table of readings over time, for a run that can be rewound, edited and restarted."""

import numpy as np
from numpy.typing import ArrayLike

from game.components import Floats
from game.engine.simulation import Simulation

KEPT_SECONDS = 120


class TimeSeries:
    """Rows of a time and `width` values, at most `rate` a second, for the last two minutes.

    A rewind keeps the rows that lie ahead, since the run will come that way again.
    """

    def __init__(self, width: int, rate: int) -> None:
        self._rate = rate
        self._rows = np.empty((64, 1 + width))
        self._count = 0
        self._restarts = -1

    def is_due(self, sim: Simulation) -> bool:
        """Whether the present needs a row. Ask after each tick, and after time has jumped."""
        if sim.restarts != self._restarts or (self._count and sim.time < self._rows[0, 0]):
            self._restarts, self._count = sim.restarts, 0
        return not self._count or self._slot(sim.time) > self._slot(self._rows[self._count - 1, 0])

    def add(self, time: float, values: ArrayLike) -> None:
        if self._count == len(self._rows):
            kept = self.until(self._rows[-1, 0])
            self._rows, self._count = np.concatenate([kept, kept]), len(kept)
        self._rows[self._count, 0], self._rows[self._count, 1:] = time, values
        self._count += 1

    def forget_after(self, time: float) -> None:
        """An edit in the past starts a new future."""
        self._count = int(np.searchsorted(self._rows[: self._count, 0], time, side="right"))

    def until(self, time: float, seconds: float = KEPT_SECONDS) -> Floats:
        """The rows of the `seconds` that end at `time`."""
        times = self._rows[: self._count, 0]
        first, stop = np.searchsorted(times, (time - seconds, time), side="right")
        return self._rows[first:stop]

    def _slot(self, time: float) -> int:
        return int(time * self._rate + 1e-6)
