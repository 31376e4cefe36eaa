"""*dam*: a 1 × 2 m column of liquid in a 4 × 4 m tank, for its first three seconds."""

import math
import time
from collections.abc import Iterator

from game.engine import queries
from game.engine.frame import take_frame
from game.engine.simulation import Simulation
from game.render.camera import Camera
from game.render.pixels import new_surface
from game.render.renderer import Renderer
from game.scene.reading import load_scene
from game.scene.settings import Liquid
from tests.data.dam_break import TICK_RATE, dam
from tools.benchmarks.drawing import FRAME, SIZE
from tools.benchmarks.report import Bench, Row, at_most, in_turns, seconds_each

VOLUME = 2.0  # m²


def _column(droplets: int) -> Simulation:
    return dam(math.sqrt(VOLUME / droplets))


def _cost(sim: Simulation, seconds: int) -> float:
    """Seconds taken for each one simulated."""
    sim.step()
    start = time.perf_counter()
    sim.step(seconds * TICK_RATE)
    return (time.perf_counter() - start) / seconds


def _flooded_frame(name: str) -> float:
    """Seconds to step and draw a frame of a bundled scene, after 10 s with liquid switched on."""
    sim = Simulation(load_scene(name))
    sim.add(Liquid())
    sim.step(10 * TICK_RATE)
    surface, renderer = new_surface(SIZE), Renderer()
    camera = Camera.fit(sim.scene.world.bounds, SIZE)

    def frame() -> None:
        sim.step(round(FRAME * TICK_RATE))
        renderer.draw(surface, take_frame(sim), camera, alpha=0.5)

    frame()
    return seconds_each(frame, 60)


def measure(bench: Bench) -> Iterator[Row]:
    seconds = 1 if bench.quick else 3
    _cost(_column(20_000), seconds)  # loads every kernel that it needs
    sim = _column(20_000)
    cost = _cost(sim, seconds)
    steps = bench.in_numpy_steps(lambda: _cost(_column(20_000), seconds))
    yield at_most("dam, a simulated second", steps, "numpy flight steps", 55)
    yield at_most("dam, a simulated second", cost, "s", 1)
    yield at_most(
        "dam of 50,000 droplets, a simulated second", _cost(_column(50_000), seconds), "s", 1
    )

    large, small = in_turns([_column(200_000).step, _column(20_000).step], seconds, TICK_RATE)
    yield at_most("dam of ten times the droplets", large / small, "× the cost", 13)

    vast = _column(20_000)
    vast.set("world", bounds=(0, 0, 80, 80))
    yield at_most(
        "dam in a world of 400 times the area", _cost(vast, seconds) / cost, "× the cost", 1.5
    )

    if not bench.quick:
        sim.step(30 * TICK_RATE - sim.tick)
        volume = (
            4 * 2 * float(queries.columns(sim).y.mean())
        )  # a level pool's centre is half way up
        yield at_most("dam, change in volume after 30 s", 100 * abs(volume / VOLUME - 1), "%", 5)
        for name in ("welcome", "fountain"):
            yield Row(
                f"{name} with liquid, stepped and drawn", _flooded_frame(name) / FRAME, "frames"
            )
