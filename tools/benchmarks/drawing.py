"""What a frame of 1280×720 costs to draw."""

import itertools
import statistics
from collections.abc import Callable, Iterator

import game
from game.engine.frame import take_frame
from game.render.camera import Camera
from game.render.pixels import new_surface
from game.render.renderer import Renderer
from tools.benchmarks import workloads
from tools.benchmarks.report import Bench, Row, at_most, seconds_each

SIZE = (1280, 720)
FRAME = 1 / 60  # s


def _fitted(sim: game.Simulation) -> Camera:
    return Camera.fit(sim.scene.world.bounds, SIZE)


def _frame(bench: Bench, sim: game.Simulation, view: Callable[[int], Camera]) -> float:
    """Seconds to draw a whole picture between two ticks. `view` is given the frame's number."""
    surface, renderer, frames = new_surface(SIZE), Renderer(), itertools.count()

    def draw() -> None:
        camera = view(next(frames))
        renderer.draw(surface, take_frame(sim), camera, alpha=0.5)

    return statistics.median(seconds_each(draw, bench.ticks // 10) for _ in range(5))


def _still(bench: Bench, sim: game.Simulation, zoom: float = 1) -> float:
    camera = _fitted(sim).zoomed(zoom, (SIZE[0] / 2, SIZE[1] / 2))
    return _frame(bench, sim, lambda _: camera)


def _panning(bench: Bench, sim: game.Simulation, camera: Camera) -> float:
    return _frame(bench, sim, lambda frame: camera.panned(frame % 50, 0))


def _opened(name: str, seconds: float) -> game.Simulation:
    sim = game.Simulation(game.load_scene(name))
    sim.step(round(seconds * sim.scene.world.tick_rate))
    return sim


def _walls(bench: Bench) -> Iterator[Row]:
    sim = workloads.spray(1_000, pieces=100)
    camera, held = _fitted(sim), sim.add(game.Wall(points=[(1, 1), (2, 1)]))

    def drag(frame: int) -> Camera:
        sim.set(held, points=[(1, 1), (2, 1 + frame / 100)])
        return camera

    dragging = _frame(bench, sim, drag)
    panning = _panning(bench, sim, camera)
    yield at_most("Drawing 20,000 segments, one wall dragged", dragging / FRAME, "frames", 0.5)
    yield at_most("Drawing 20,000 segments, panning", panning / FRAME, "frames", 0.75)


def _far_zoom(bench: Bench) -> Row:
    wall = game.Wall(points=[(-100, 4.5), (100, 4.5)])
    sim = game.Simulation(game.Scene(items=[wall]))
    usual, far = (_panning(bench, sim, Camera((0, 4.5), scale, SIZE)) for scale in (80, 1e7))
    return at_most("Drawing a wall that ends 1e9 pixels away", far / usual, "× usual", 2)


def measure(bench: Bench) -> Iterator[Row]:
    sim = workloads.flight()
    sim.step()
    steps = bench.in_numpy_steps(lambda: _still(bench, sim))
    yield at_most("Drawing a million droplets at 1280×720", steps, "numpy steps", 1)
    yield Row(
        "Drawing them 30 times closer", _still(bench, sim, 30) / bench.numpy_step, "numpy steps"
    )
    yield Row("Drawing storm", _still(bench, _opened("storm", 5)) / bench.numpy_step, "numpy steps")
    for name in ("sprinkler", "welcome"):
        yield Row(f"Drawing {name}", _still(bench, _opened(name, 3)) / FRAME, "frames")
    yield from _walls(bench)
    yield _far_zoom(bench)
