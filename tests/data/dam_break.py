"""Martin and Moyce's experiment, done in a simulation. Tests, plot and benchmark share it."""

import math

import numpy as np
from numpy.typing import NDArray

from game.engine import queries
from game.engine.simulation import Simulation
from game.scene.items import Plane, Water
from game.scene.scene import Scene
from game.scene.settings import Liquid, World

TICK_RATE = 120
TIME_UNIT = math.sqrt(1 / (2 * 9.81))  # s for each unit of T, with a column 1 m wide


def planes(width: float, height: float) -> list[Plane]:
    """A closed tank with a corner at the origin."""
    low = [Plane(point=(0, 0), normal=normal) for normal in ((0, 1), (1, 0))]
    return low + [Plane(point=(width, height), normal=normal) for normal in ((0, -1), (-1, 0))]


def dam(spacing: float, length: float = 4.0) -> Simulation:
    """A column of 1 × 2 m, at one end of a tank 4 m high."""
    items = [*planes(length, 4), Water(bounds=(0, 0, 1, 2))]
    world = World(bounds=(0, 0, length, 4), tick_rate=TICK_RATE)
    return Simulation(Scene(world=world, liquid=Liquid(spacing=spacing), items=items))


def front(spacing: float, times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Z at each T: where the foremost droplet is, in a tank too long for it to reach the end."""
    sim, ticks = dam(spacing, length=6), times * TIME_UNIT * TICK_RATE
    places = []
    for _ in range(math.ceil(ticks.max()) + 1):
        places.append(queries.columns(sim).x.max())
        sim.step()
    return np.asarray(np.interp(ticks, np.arange(len(places)), places))
