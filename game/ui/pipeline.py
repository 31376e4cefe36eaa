"""Paints one frame on a second thread while the next is simulated.

That thread gets the kernels, which release the GIL. The Python stays on the first.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from game.engine.simulation import Simulation
from game.numerics import threads
from game.render.commands import Command, queueing

_BUSY_DROPLETS = 2_000  # with fewer, and few items, a frame is over before a thread would help
_BUSY_ITEMS = 100
_LIQUID_COST = 5  # of a droplet, against one of spray


def _paint(commands: SimpleQueue[Command | None]) -> float:
    """Returns when it ended."""
    for command in iter(commands.get, None):
        command()
    return time.perf_counter()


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

    def overlap(self, draw: Callable[[], None], simulate: Callable[[], None]) -> float:
        """Call one and then the other, and wait for the picture. Returns the seconds it took."""
        commands: SimpleQueue[Command | None] = SimpleQueue()
        start, painted = time.perf_counter(), self._painter.submit(_paint, commands)
        try:
            with queueing(commands.put):
                draw()
            commands.put(None)
            simulate()
        finally:
            commands.put(None)
            painted.exception()  # waits, so that nothing is painted on a window that has closed
        return painted.result() - start

    def close(self) -> None:
        self._painter.shutdown()
