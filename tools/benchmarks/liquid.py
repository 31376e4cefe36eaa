"""*dam*: a 1 × 2 m column of liquid in a 4 × 4 m tank, for its first three seconds."""

import math
import time
from collections.abc import Iterator

from game.simulation import Simulation
from tests.data.dam_break import TICK_RATE, dam
from tools.benchmarks.report import Bench, Row, at_most

VOLUME = 2.0  # m²


def _column(droplets: int) -> Simulation:
    return dam(math.sqrt(VOLUME / droplets))


def _cost(sim: Simulation, seconds: int) -> float:
    """Seconds taken for each one simulated."""
    sim.step()
    start = time.perf_counter()
    sim.step(seconds * TICK_RATE)
    return (time.perf_counter() - start) / seconds


def measure(bench: Bench) -> Iterator[Row]:
    seconds = 1 if bench.quick else 3
    sim = _column(20_000)
    cost = _cost(sim, seconds)
    yield at_most("dam, a simulated second", cost / bench.numpy_step, "numpy flight steps", 90)
    yield at_most("dam, a simulated second", cost, "s", 1)
    yield at_most(
        "dam of 50,000 droplets, a simulated second", _cost(_column(50_000), seconds), "s", 1
    )

    vast = _column(20_000)
    vast.set("world", bounds=(0, 0, 80, 80))
    yield at_most(
        "dam in a world of 400 times the area", _cost(vast, seconds) / cost, "× the cost", 1.5
    )

    if not bench.quick:
        sim.step(30 * TICK_RATE - sim.tick)
        volume = 4 * 2 * float(sim.columns().y.mean())  # a level pool's centre is half way up
        yield at_most("dam, change in volume after 30 s", 100 * abs(volume / VOLUME - 1), "%", 5)
