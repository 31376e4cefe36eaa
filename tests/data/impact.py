"""Lobovský's dam break against a wall, done in a simulation. The test and the plot share it."""

import math
from typing import NamedTuple

import numpy as np

from game.components import Floats
from game.engine.simulation import Simulation
from game.scene.items import Probe, Water
from game.scene.scene import Scene
from game.scene.settings import Liquid, World
from tests.data.dam_break import planes

LENGTH, WIDTH, HEIGHT, SENSOR = 1.61, 0.6, 0.3, 0.015  # m
TICK_RATE = 240


class Figures(NamedTuple):
    """Times are t √(g / H), and pressures are in units of ρ g H."""

    arrival: float  # when the pressure passes 0.3
    peak: float
    plateau: float  # the mean from 3.5 to 5.5


# L. Lobovský, E. Botia-Vera, F. Castellana, J. Mas-Soler and A. Souto-Iglesias (2014).
MEASURED = Figures(2.47, 1.87, 0.59)


def pressures(spacing: float, tick_rate: int = TICK_RATE) -> tuple[Floats, Floats]:
    """Times, and what a probe of one cell on the far wall reads."""
    sensor = Probe(
        name="sensor", bounds=(LENGTH - 2 * spacing, SENSOR - spacing, LENGTH, SENSOR + spacing)
    )
    items = [*planes(LENGTH, 1.5), Water(bounds=(0, 0, WIDTH, HEIGHT)), sensor]
    world = World(bounds=(0, 0, LENGTH, 1.5), tick_rate=tick_rate)
    sim = Simulation(Scene(world=world, liquid=Liquid(spacing=spacing), items=items))
    unit = math.sqrt(HEIGHT / 9.81)
    times, readings = np.arange(1, 5.5 * unit * tick_rate) / tick_rate, []
    for _ in times:
        sim.step()
        readings.append(sim.summary()["probes"]["sensor"]["pressure"])
    return times / unit, np.array(readings) / (1000 * 9.81 * HEIGHT)


def figures(times: Floats, pressure: Floats) -> Figures:
    arrival = times[np.argmax(pressure > 0.3)]
    return Figures(float(arrival), float(pressure.max()), float(pressure[times >= 3.5].mean()))
