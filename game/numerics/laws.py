"""The forces on a block of droplets that differ: `flight.pull`, in loops that vectorise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.integrators import (
    HEAVY,
    Field,
    Step,
    euler_step,
    exact_step,
    fan_share,
    light_step,
    steady_pull,
    with_air,
)
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline
from game.numerics.rows import BLOCK


class Laws(NamedTuple):
    """For each droplet of a block: its acceleration, and the terms of its Step."""

    ax: Floats
    ay: Floats
    keep: Floats
    gain: Floats
    glide: Floats
    fall: Floats


class Block(NamedTuple):
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    step_x: NDArray[np.float32]
    step_y: NDArray[np.float32]
    state: NDArray[np.uint8]


@inline
def set_step(laws: Laws, row: int, step: Step) -> None:
    laws.keep[row], laws.gain[row] = step.keep, step.gain
    laws.glide[row], laws.fall[row] = step.glide, step.fall


@inline
def _blow(laws: Laws, block: Block, field: Field) -> None:
    for row in range(len(block.x)):
        laws.ax[row] = laws.ay[row] = 0.0
    for index in range(len(field.fans)):
        fan = field.fans[index]
        for row in range(len(block.x)):
            dx, dy = block.vx[row] * field.dt, block.vy[row] * field.dt
            share = fan_share(fan, block.x[row], block.y[row], dx, dy)
            laws.ax[row] += fan.ax * share
            laws.ay[row] += fan.ay * share


@inline
def _set_steps(laws: Laws, damping: Floats, field: Field) -> None:
    if field.euler:
        for row in range(len(damping)):
            set_step(laws, row, euler_step(damping[row], field.dt))
        return
    heavy = 0
    for row in range(len(damping)):
        set_step(laws, row, light_step(damping[row], field.dt))
        heavy += damping[row] * field.dt >= HEAVY
    for row in range(len(damping) if heavy else 0):  # exp does not vectorise
        if damping[row] * field.dt >= HEAVY:
            set_step(laws, row, exact_step(damping[row], field.dt))


@inline
def find_laws(
    laws: Laws, block: Block, masses: Floats, diameters: NDArray[np.float32], field: Field
) -> None:
    damping = on_stack(BLOCK, np.float64)
    _blow(laws, block, field)
    for row in range(len(masses)):
        ax, ay, damping[row] = steady_pull(field, masses[row])
        laws.ax[row] += ax
        laws.ay[row] += ay
    for row in range(len(masses) if field.air_density else 0):
        other, diameter = (laws.ax[row], laws.ay[row], damping[row]), np.float64(diameters[row])
        total = with_air(field, diameter, block.vx[row], block.vy[row], other)
        laws.ax[row], laws.ay[row], damping[row] = total
    _set_steps(laws, damping[: len(masses)], field)
