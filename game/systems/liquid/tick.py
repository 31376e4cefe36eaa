"""The constants of one tick, in the mesh's units."""

import math
from typing import NamedTuple

from game.numerics.jit import inline
from game.scene.settings import Liquid


class Tick(NamedTuple):
    number: int
    dt: float  # s
    pace: float  # the cells that 1 m/s covers in a tick
    pascals: float  # in one unit of the mesh's pressure
    atmosphere: float  # in those units; 0 for no suction and no trapped air
    diffusion: float  # the viscosity, in cells² a tick


def tick_of(liquid: Liquid, number: int, dt: float) -> Tick:
    cell = 2 * liquid.spacing
    pascals = liquid.density * cell / dt
    diffusion = liquid.viscosity * dt / (cell * cell)
    return Tick(number, dt, dt / cell, pascals, liquid.atmosphere / pascals, diffusion)


@inline
def shortest_wave(kick: float, tick: Tick) -> float:
    """√(g k) for a wave two cells long, in radians a tick. `kick` is g times a tick."""
    return math.sqrt(math.pi * kick * tick.pace)
