"""The scenes that every engine is timed on: a 16 × 9 m box, gravity and 120 ticks a second."""

import math
from collections.abc import Iterable

import numpy as np

import game
from game.components import Floats
from game.engine import queries
from game.scene.items import Item
from game.scene.table import Table

MILLION = 1_000_000
TICKS = 240
DT = 1 / 120
WIDTH, HEIGHT = 16.0, 9.0
GRAVITY = -9.81
MASS, WIND, DRAG = 0.001, 0.0005, 0.0001  # kg, N and kg/s; wind and drag are for *flight* only

# A 10 m triangle with a 5° corner.
TRIANGLE = [
    (0.0, 0.0),
    (10.0, 0.0),
    (10 * math.cos(math.radians(5)), 10 * math.sin(math.radians(5))),
]


def _velocities(random: np.random.Generator, count: int, speed: float) -> Floats:
    angle = random.uniform(0, 2 * math.pi, count)
    return np.column_stack([speed * np.cos(angle), speed * np.sin(angle)])


def scattered(count: int) -> tuple[Floats, Floats]:
    """Random places in the box, at 5 m/s in random directions."""
    random = np.random.default_rng(1)
    return random.uniform((0, 0), (WIDTH, HEIGHT), (count, 2)), _velocities(random, count, 5)


def in_triangle(count: int, speed: float) -> tuple[Floats, Floats]:
    random = np.random.default_rng(2)
    weights = 0.9 * random.dirichlet((1, 1, 1), count) + 0.1 / 3
    return weights @ np.array(TRIANGLE), _velocities(random, count, speed)


def outside_triangle(positions: Floats) -> int:
    inside = np.ones(len(positions), bool)
    for (ax, ay), (bx, by) in zip(TRIANGLE, TRIANGLE[1:] + TRIANGLE[:1], strict=True):
        inside &= (bx - ax) * (positions[:, 1] - ay) - (by - ay) * (positions[:, 0] - ax) >= 0
    return int((~inside).sum())


def random_walls(pieces: int = 1) -> list[Floats]:
    """200 walls of 0.5 m: straight, or as wavy freehand curves of many pieces."""
    random = np.random.default_rng(3)
    starts = random.uniform((0.5, 0.5), (WIDTH - 0.5, HEIGHT - 0.5), (200, 2))
    headings, phases = random.uniform(0, 2 * math.pi, (2, 200))
    walls = []
    for start, heading, phase in zip(starts, headings, phases, strict=True):
        wave = 0.6 * np.sin(phase + np.linspace(0, 2 * math.pi, pieces)) if pieces > 1 else [0.0]
        angle = heading + np.array(wave)
        steps = 0.5 / pieces * np.column_stack([np.cos(angle), np.sin(angle)])
        walls.append(np.vstack([start, start + steps.cumsum(axis=0)]))
    return walls


def boxed(elasticity: float, items: Iterable[Item] = (), breeze: bool = False) -> game.Simulation:
    sides = [((0, 0), (0, 1)), ((0, 0), (1, 0)), ((WIDTH, 0), (-1, 0)), ((0, HEIGHT), (0, -1))]
    planes = [game.Plane(point=at, normal=normal, elasticity=elasticity) for at, normal in sides]
    forces = game.Forces(wind=(WIND, 0), drag=DRAG) if breeze else game.Forces()
    world = game.World(bounds=(0, 0, WIDTH, HEIGHT))
    return game.Simulation(game.Scene(world=world, forces=forces, items=[*planes, *items]))


def _filled(sim: game.Simulation, count: int) -> game.Simulation:
    sim.add_droplets(*scattered(count))
    return sim


def flight(count: int = MILLION) -> game.Simulation:
    return _filled(boxed(1, breeze=True), count)


def flight_with(part: Table) -> game.Simulation:
    sim = flight()
    sim.add(part)
    return sim


def spray(count: int = MILLION, pieces: int = 1) -> game.Simulation:
    walls = [game.Wall(points=points.tolist(), elasticity=0.5) for points in random_walls(pieces)]
    return _filled(boxed(0.5, walls), count)


def rest(count: int = MILLION) -> game.Simulation:
    """Stepped until nearly all the water lies on the floor."""
    sim = _filled(boxed(0), count)
    while (queries.columns(sim).y == 0).mean() < 0.99:
        sim.step(10)
    return sim


def spouts(count: int) -> game.Simulation:
    """A steady 250,000 droplets from `count` spouts, each living for 2 s."""
    items = [
        game.Spout(
            position=(WIDTH * (index + 0.5) / count, 0.5),
            rate=125_000 / count,
            speed=10,
            speed_spread=1,
            angle_spread=10,
            lifetime=2,
            pool=260_000 // count,
        )
        for index in range(count)
    ]
    sim = boxed(0.5, items)
    sim.step(300)
    return sim


def leak(speed: float) -> game.Simulation:
    wall = game.Wall(points=TRIANGLE, closed=True, elasticity=1)
    sim = game.Simulation(game.Scene(world=game.World(bounds=(-1, -1, 11, 2)), items=[wall]))
    sim.add_droplets(*in_triangle(10_000, speed))
    return sim
