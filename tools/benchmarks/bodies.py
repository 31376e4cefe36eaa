"""*pile*: 1,000 boxes dropped into a bin, beside pymunk. *flotsam*: *dam* with 100 boxes afloat."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator

from game.engine.simulation import Simulation
from game.scene.items import Body, Wall
from game.scene.params import Vec
from game.scene.scene import Scene
from game.scene.settings import World
from tests.data.dam_break import TICK_RATE, dam
from tools.benchmarks.report import Bench, Row, at_most, in_turns

_BIN = [(0.0, 12.0), (0.0, 0.0), (8.0, 0.0), (8.0, 12.0)]
_SIDE = 0.2  # m
_FLOAT_SIDE = 0.08  # m
_DAM_SPACING = math.sqrt(2 / 20_000)


def _square(x: float, y: float, side: float) -> list[Vec]:
    return [
        (x + sx * side / 2, y + sy * side / 2) for sx, sy in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]


def _pile_places() -> list[Vec]:
    """Rows of 32, each a little to one side of the last."""
    cells = (divmod(number, 32) for number in range(1_000))
    return [(0.15 + 0.245 * column + 0.035 * (row % 4), 0.3 + 0.25 * row) for row, column in cells]


def pile() -> Simulation:
    boxes = [Body(polygons=[_square(x, y, _SIDE)]) for x, y in _pile_places()]
    bin_ = Wall(points=_BIN, elasticity=0.1, friction=0.4)
    return Simulation(Scene(world=World(bounds=(-1, -1, 9, 12)), items=[bin_, *boxes]))


def _pymunk_pile() -> Callable[[], None]:
    """With its default of 10 iterations, and the same friction and bounce. It multiplies those."""
    import pymunk

    space = pymunk.Space()
    space.gravity, space.collision_slop = (0, -9.81), 0.001
    shapes: list[pymunk.Shape] = [
        pymunk.Segment(space.static_body, a, b, 0) for a, b in itertools.pairwise(_BIN)
    ]
    for place in _pile_places():
        body = pymunk.Body()
        body.position = place
        space.add(body)
        shapes.append(box := pymunk.Poly.create_box(body, (_SIDE, _SIDE)))
        box.density = 500
    for shape in shapes:
        shape.friction, shape.elasticity = math.sqrt(0.4), math.sqrt(0.1)
    space.add(*shapes)
    return lambda: space.step(1 / TICK_RATE)


def flotsam() -> Simulation:
    """The boxes start in ten rows on top of the column."""
    sim = dam(_DAM_SPACING)
    for number in range(100):
        row, column = divmod(number, 10)
        sim.add(Body(polygons=[_square(0.05 + 0.1 * column, 2.05 + 0.1 * row, _FLOAT_SIDE)]))
    return sim


def measure(bench: Bench) -> Iterator[Row]:
    for workload in (pile, flotsam):  # loads what they need
        workload().step(2 * TICK_RATE)
    steps: list[Callable[[], None]] = [pile().step]
    with contextlib.suppress(ImportError):
        steps.append(_pymunk_pile())
    ours, *theirs = in_turns(steps, 2 if bench.quick else 5, TICK_RATE)
    yield Row("pile, a simulated second", ours / bench.numpy_step, "numpy flight steps")
    for cost in theirs:
        yield at_most("pile, against pymunk", ours / cost, "× its time", 1.5)

    afloat, plain = in_turns(
        [flotsam().step, dam(_DAM_SPACING).step], 1 if bench.quick else 3, TICK_RATE
    )
    yield Row("flotsam, a simulated second", afloat / bench.numpy_step, "numpy flight steps")
    yield at_most("flotsam, against dam", afloat / plain, "× its time", 2)
