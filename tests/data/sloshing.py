"""Faltinsen's swayed tank, done in a simulation. The test and the plot share it."""

import math

import numpy as np

from game.components import Floats
from game.engine.simulation import Simulation
from game.scene.items import Wall, Water
from game.scene.scene import Scene
from game.scene.settings import Liquid, World
from tests.data.published import table

LENGTH, DEPTH, GAUGE = 1.73, 0.6, 0.05  # m
SWAY, PERIOD = 0.032, 1.3  # m, s
TICK_RATE = 120


def _tank(left: float) -> list[tuple[float, float]]:
    return [(left, 2), (left, 0), (left + LENGTH, 0), (left + LENGTH, 2)]


def elevations(spacing: float) -> tuple[Floats, Floats]:
    """Times, and the surface above its rest, from the droplets in a strip about the gauge."""
    items = [Wall(name="tank", points=_tank(0)), Water(bounds=(0, 0, LENGTH, DEPTH))]
    world = World(bounds=(-1, -1, 3, 2), tick_rate=TICK_RATE)
    sim = Simulation(Scene(world=world, liquid=Liquid(spacing=spacing), items=items))
    times = np.arange(1, table("faltinsen_2000")[-1, 0] * TICK_RATE + 1) / TICK_RATE
    surface = []
    for time in times:
        left = SWAY * (math.cos(2 * math.pi * time / PERIOD) - 1)
        sim.move("tank", _tank(left))
        sim.step()
        x, y = sim.droplets().position.T
        surface.append(np.sort(y[x < left + 2 * GAUGE])[-round(2 * GAUGE / spacing) :].mean())
    return times, np.array(surface) + spacing / 2 - DEPTH


def measured(times: Floats) -> Floats:
    """Half cosines through the measured crests and troughs, from rest."""
    when, height = np.vstack([(0, 0), table("faltinsen_2000")]).T
    index, share = np.divmod(np.interp(times, when, np.arange(len(when))), 1)
    return np.asarray(
        np.interp(index + (1 - np.cos(np.pi * share)) / 2, np.arange(len(when)), height)
    )


def correlation(times: Floats, surface: Floats) -> float:
    return float(np.corrcoef(surface, measured(times))[0, 1])
