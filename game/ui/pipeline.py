"""Draws one frame on a second thread while the next is simulated. Kernels release the GIL."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from game.engine.simulation import Simulation
from game.numerics import threads

_BUSY_DROPLETS = 2_000  # with fewer, and few items, a frame is over before a thread would help
_BUSY_ITEMS = 100
_LIQUID_COST = 5  # of a droplet, against one of spray

Result = TypeVar("Result")


class Pipeline:
    """The picture then shows each edit at once, and the run as it was a frame ago."""

    def __init__(self) -> None:
        self._painter = ThreadPoolExecutor(1, "spindrift-painter")
        self._on = False

    def pays(self, sim: Simulation, running: bool) -> bool:
        """Once on, it stays so while time runs: each change repeats or skips a picture."""
        cost = sim.counts.alive * (_LIQUID_COST if sim.scene.liquid else 1)
        busy = cost > _BUSY_DROPLETS or len(sim.scene.items) > _BUSY_ITEMS
        self._on = running and threads.available() > 1 and (self._on or busy)
        return self._on

    def overlap(
        self, paint: Callable[[], None], simulate: Callable[[], Result]
    ) -> tuple[float, Result]:
        """Returns the seconds that painting took and the other's result, once both have ended."""

        def timed() -> float:
            start = time.perf_counter()
            paint()
            return time.perf_counter() - start

        painted = self._painter.submit(timed)
        try:
            result = simulate()
        finally:
            painted.exception()  # waits, so that nothing is painted on a window that has closed
        return painted.result(), result

    def close(self) -> None:
        self._painter.shutdown()
