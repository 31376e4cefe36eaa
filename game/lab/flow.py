"""A drain's flow, from its count."""

from collections import deque

import numpy as np

from game.components import Floats
from game.engine import queries
from game.engine.simulation import Simulation
from game.scene.items import Drain

SAMPLES_A_SECOND = 10
WINDOW_SECONDS = 1.0  # droplets arrive one at a time, so a flow is always a mean
_KEPT_SECONDS = 120


class FlowMeter:
    """Keeps the last two minutes of one drain's count."""

    def __init__(self, drain: str) -> None:
        self.drain = drain
        self._restarts = -1
        self._counts: deque[tuple[float, int]] = deque(maxlen=_KEPT_SECONDS * SAMPLES_A_SECOND)

    def sample(self, sim: Simulation) -> None:
        """Call after each tick, and after time has jumped."""
        counts = self._counts
        if sim.restarts != self._restarts:
            self._restarts = sim.restarts
            counts.clear()
        while counts and counts[-1][0] > sim.time:
            counts.pop()
        if counts and _slot(counts[-1][0]) == _slot(sim.time):
            return
        count = int(queries.drain_bins(sim, self.drain).sum())
        if counts and count < counts[-1][1]:  # the drain was emptied
            counts.clear()
        counts.append((sim.time, count))

    def series(self) -> tuple[Floats, Floats, Floats]:
        """Times, counts, and droplets a second over the window that ends at each time."""
        times, counts = np.array(self._counts, float).reshape(-1, 2).T
        since = np.searchsorted(times, times[1:] - WINDOW_SECONDS + 1e-9, side="right") - 1
        since = np.maximum(since, 0)
        return times[1:], counts[1:], (counts[1:] - counts[since]) / (times[1:] - times[since])


def gauge_edges(drain: Drain) -> Floats:
    return np.linspace(drain.bounds[0], drain.bounds[2], drain.bins + 1)


def _slot(time: float) -> int:
    return int(time * SAMPLES_A_SECOND + 1e-6)
