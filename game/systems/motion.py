"""Moves the droplets that can hit nothing in this tick, and marks the rest as candidates.

This is the one pass over every droplet, so it fuses three stages, a block at a time: the sum of
forces, the collision broad phase, and the integrator.
"""

import math

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, WET, Columns, Floats
from game.numerics import threads
from game.numerics.blocks import BLOCK, Block, BlockSteps, any_flag
from game.numerics.integrators import (
    HEAVY,
    Step,
    advance,
    euler_step,
    exact_step,
    light_step,
    step_of,
)
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, kernel
from game.numerics.stealing import Claims, claim, no_claims
from game.storage.droplets import moving_droplets
from game.storage.world import singleton
from game.systems.collision.broad_phase import find_margins
from game.systems.collision.colliders import static_colliders
from game.systems.collision.grid import Grid
from game.systems.collision.static_colliders import OpenBox, StaticColliders
from game.systems.force.field import ForceField, Pulls, Subjects, sum_forces, uniform_pull
from game.systems.force.system import tick_forces
from game.systems.kinematics import PosedWalls

_MOSTLY = 0.9  # of a block; with so much liquid, it is quicker to pick out the spray


class MotionSystem(esper.Processor):
    def process(self) -> None:
        for table, drops in moving_droplets():
            if rows := len(table):
                field, kinematic = tick_forces(table), singleton(PosedWalls).walls
                table.disturbed |= len(kinematic.records) > 0
                table.wake()
                args = drops, rows, table.notes_steps, field, static_colliders(), kinematic.grid
                threads.share(fly, rows, *args, no_claims())


@inline
def _set_step(steps: BlockSteps, row: int, step: Step) -> None:
    steps.keep[row], steps.gain[row] = step.keep, step.gain
    steps.glide[row], steps.fall[row] = step.glide, step.fall


@inline
def _find_steps(steps: BlockSteps, drops: Subjects, field: ForceField) -> None:
    """For droplets whose forces differ."""
    damping, rows = on_stack(BLOCK, np.float64), len(drops.x)
    sum_forces(field, drops, Pulls(steps.ax, steps.ay, damping))
    if field.euler:
        for row in range(rows):
            _set_step(steps, row, euler_step(damping[row], field.dt))
        return
    heavy = 0
    for row in range(rows):
        _set_step(steps, row, light_step(damping[row], field.dt))
        heavy += damping[row] * field.dt >= HEAVY
    for row in range(rows if heavy else 0):  # exp does not vectorise
        if damping[row] * field.dt >= HEAVY:
            _set_step(steps, row, exact_step(damping[row], field.dt))


@inline
def _free_box(static: StaticColliders) -> OpenBox:
    """Inside it a droplet meets no level or upright plane, and does not escape."""
    box, escape = static.open, static.escape_box
    left, bottom = max(box.left, escape[0]), max(box.bottom, escape[1])
    right, top = min(box.right, escape[2]), min(box.top, escape[3])
    return OpenBox(left, bottom, right, top, box.slippery and bottom == box.bottom, box.slopes)


@inline
def _within(x: float, v: float, move: float, low: float, high: float, dt: float) -> bool:
    """Along one axis. A path lies between its start, its end and half a tick of coasting."""
    coasted, end = x + 0.5 * dt * v, x + move
    return (min(min(end, coasted), x) >= low) & (max(max(end, coasted), x) <= high)


@inline
def _move(
    block: Block, row: int, margin: float, ax: float, ay: float, step: Step, box: OpenBox, dt: float
) -> tuple[float, float]:
    """Returns the move. Each store is made for every droplet: a conditional one costs more."""
    x, y, vx, vy, flags = block.x[row], block.y[row], block.vx[row], block.vy[row], block.state[row]
    # Most resting water slides on a level floor. That is flight with no vertical force.
    sliding = (y == (box.bottom if box.slippery & (ay < 0) else math.nan)) & (vy == 0)
    dx, vx_after = advance(step, vx, ax)
    dy, vy_after = advance(step, vy, 0.0 if sliding else ay)
    clear = (flags == 0) & (margin > 1e-9) & _within(x, vx, dx, box.left, box.right, dt)
    clear &= _within(y, vy, dy, box.bottom, box.top, dt)

    dx, dy = dx if clear else 0.0, dy if clear else 0.0
    block.x[row], block.y[row] = x + dx, y + dy
    block.vx[row], block.vy[row] = vx_after if clear else vx, vy_after if clear else vy
    candidate = (flags != ASLEEP) & (flags != WET) & (not clear)
    block.state[row] = flags | np.uint8(candidate)  # which is CANDIDATE
    return dx, dy


@inline
def _move_own(
    margin: Floats, steps: BlockSteps, block: Block, row: int, box: OpenBox, coast: float, dt: float
) -> None:
    """By a step of its own."""
    step = Step(steps.keep[row], steps.gain[row], steps.glide[row], steps.fall[row], coast)
    dx, dy = _move(block, row, margin[row], steps.ax[row], steps.ay[row], step, box, dt)
    wet, own_x, own_y = block.state[row] & WET != 0, block.step_x[row], block.step_y[row]
    block.step_x[row] = own_x if wet else np.float32(dx)  # liquid keeps its own step
    block.step_y[row] = own_y if wet else np.float32(dy)


@inline
def _count_wet(state: NDArray[np.uint8]) -> int:
    count = np.uint16(0)
    for row in range(len(state)):
        count = np.uint16(count + (state[row] & WET != 0))
    return int(count)


@inline
def _with_drift(block: Block, vx: Floats, vy: Floats) -> Block:
    """The block with the velocities that carry its droplets: liquid leaves a drift in `step`."""
    for row in range(len(block.x)):
        wet, dry = block.state[row] & WET != 0, np.float32(0)
        step_x, step_y = block.step_x[row], block.step_y[row]
        vx[row] = block.vx[row] + (step_x if wet else dry)
        vy[row] = block.vy[row] + (step_y if wet else dry)
    return Block(block.x, block.y, vx, vy, block.step_x, block.step_y, block.state)


@inline
def _move_wet(margin: Floats, carried: Block, box: OpenBox, dt: float) -> None:
    """Liquid has had its forces, so it goes straight."""
    for row in range(len(carried.x)):
        x, y, dx, dy = carried.x[row], carried.y[row], carried.vx[row] * dt, carried.vy[row] * dt
        clear = (margin[row] > 1e-9) & _within(x, 0.0, dx, box.left, box.right, dt)
        wet = carried.state[row] == WET
        goes = wet & clear & _within(y, 0.0, dy, box.bottom, box.top, dt)
        # Each store is made for every droplet, in a form that the compiler cannot make conditional.
        carried.x[row], carried.y[row] = x + (dx if goes else -0.0), y + (dy if goes else -0.0)
        carried.state[row] |= np.uint8(wet & (not goes))  # which is CANDIDATE
        if goes:
            carried.step_x[row], carried.step_y[row] = dx, dy


@inline
def _all_asleep(state: NDArray[np.uint8]) -> bool:
    differs = np.uint8(0)
    for row in range(len(state)):
        differs = np.uint8(differs | (state[row] ^ ASLEEP))
    return bool(differs == 0)


@kernel
def fly(
    drops: Columns,
    rows: int,
    notes_steps: bool,
    field: ForceField,
    static: StaticColliders,
    kinematic: Grid,
    claims: Claims,
    part: int,
    parts: int,
) -> None:
    uniform = not math.isnan(field.mass)
    margin = on_stack(BLOCK, np.float64)  # m; a droplet with none is a candidate
    steps = BlockSteps(
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
    )
    carried_x, carried_y = on_stack(BLOCK, np.float64), on_stack(BLOCK, np.float64)
    box, dt = _free_box(static), field.dt
    ax, ay, k = uniform_pull(field, field.mass)
    step = step_of(field.euler, k if uniform else 0.0, dt)
    exact = Step(step.keep, step.gain, step.glide, step.fall, 0.0)  # so `advance` has no branch
    for row in range(BLOCK):
        margin[row], steps.ax[row], steps.ay[row] = math.inf, ax, ay
        _set_step(steps, row, step)

    obstacles = box.slopes + len(static.drains) + len(static.grid.entries) + len(kinematic.entries)
    first, last = claim(claims, rows, part, parts)
    while first < last:
        start, first = first, min(first + BLOCK, last)
        cut = slice(start, first)
        if first == last:
            first, last = claim(claims, rows, part, parts)
        block = Block(
            drops.x[cut],
            drops.y[cut],
            drops.vx[cut],
            drops.vy[cut],
            drops.step_x[cut],
            drops.step_y[cut],
            drops.state[cut],
        )
        if _all_asleep(block.state):
            continue
        if not uniform:
            mass, diameter = drops.mass[cut], drops.diameter[cut]
            _find_steps(
                steps, Subjects(block.x, block.y, block.vx, block.vy, mass, diameter, start), field
            )
        wet = _count_wet(block.state) if any_flag(block.state, WET) else 0
        carried = _with_drift(block, carried_x, carried_y) if wet else block
        if obstacles:
            find_margins(margin, steps, carried, static, kinematic, dt)
        if wet:
            _move_wet(margin, carried, box, dt)
        if wet > _MOSTLY * len(block.x):
            for row in range(len(block.x) if wet < len(block.x) else 0):
                if not block.state[row] & WET:
                    _move_own(margin, steps, block, row, box, step.coast, dt)
        elif wet or field.euler or not uniform:
            for row in range(len(block.x)):
                _move_own(margin, steps, block, row, box, step.coast, dt)
        elif notes_steps:
            for row in range(len(block.x)):
                dx, dy = _move(block, row, margin[row], ax, ay, exact, box, dt)
                block.step_x[row], block.step_y[row] = dx, dy
        else:
            for row in range(len(block.x)):
                _move(block, row, margin[row], ax, ay, exact, box, dt)
