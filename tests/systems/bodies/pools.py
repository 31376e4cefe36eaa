"""Bodies in tanks of liquid. The tests and the plots of docs/validation.md share these."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import game

G = 9.81
Floats = NDArray[np.float64]


def tank(width: float, depth: float, *items: Any, spacing: float = 0.05, **values: Any) -> Any:
    """Water from x = 0 to `width` and from y = 0 to `depth`, between planes."""
    sides = [((0, 0), (0, 1)), ((0, 0), (1, 0)), ((width, 0), (-1, 0))]
    planes = [game.Plane(point=point, normal=normal) for point, normal in sides]
    inside, tick_rate = values.pop("inside", None), values.pop("tick_rate", 120)
    water = [game.Water(bounds=(0, 0, width, depth), inside=inside)] if depth else []
    scene = game.Scene(
        world=game.World(bounds=(0, 0, width, 2 * depth + 1), tick_rate=tick_rate),
        liquid=game.Liquid(spacing=spacing, **values),
        items=[*planes, *water, *items],
    )
    return game.Simulation(scene)


def level(sim: Any, left: float, right: float) -> float:
    """Of a level surface between two uprights with no body between: twice the mean height."""
    x, y = sim.droplets().position.T
    return float(2 * y[(left < x) & (x < right)].mean())


def floating_bar(ratio: float, seconds: float, start: float = 10.0) -> float:
    """Degrees from level, 0 to 45, at which a square bar floats over the last third of the time."""
    turn = math.radians(start + 45)
    corners = [turn + quarter * math.pi / 2 for quarter in range(4)]
    height, reach = 0.4 + 0.3 * (0.5 - ratio), 0.3 / math.sqrt(2)
    points = [(0.6 + reach * math.cos(at), height + reach * math.sin(at)) for at in corners]
    sim = tank(
        1.2, 0.4, game.Body(name="bar", polygons=[points], density=1000 * ratio), spacing=0.025
    )
    angles = sim.track("bodies.bar.angle", seconds=seconds)["bodies.bar.angle"]
    return abs((start + float(angles[2 * len(angles) // 3 :].mean()) + 45) % 90 - 45)


def heaving_cylinder(spacings: int) -> tuple[Floats, Floats]:
    """t √(g/a) and y / y₀ for a half-immersed cylinder, let go a third of its radius `a` too high.

    The tank is so wide that no wave comes back in this time.
    """
    radius = 0.25
    width, depth, lift = 36 * radius, 6 * radius, radius / 3
    cylinder = game.Body(name="log", circles=[(width / 2, depth + lift, radius)])
    sim = tank(width, depth, cylinder, spacing=radius / spacings)
    unit = math.sqrt(radius / G)
    track = sim.track("bodies.log.y", seconds=9 * unit)
    return track["time"] / unit, (track["bodies.log.y"] - depth) / lift
