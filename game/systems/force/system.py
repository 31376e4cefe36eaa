"""Flies the droplets that are in the clear, and holds back those that may touch something.

This is the pass over every droplet, so it works a block at a time in short loops that vectorise:
find the forces, find the room that the obstacles leave, and move each droplet that has room.
"""

import math

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, HELD, WET, Columns, Floats
from game.numerics import threads
from game.numerics.integrators import Field, Step, advance, steady_pull, step_of
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, kernel
from game.numerics.laws import Block, Laws, find_laws, set_step
from game.numerics.rows import BLOCK, any_flag, share_of
from game.scene.params import Box
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the
from game.systems.collision.broad_phase import find_room
from game.systems.collision.grid import Grid
from game.systems.collision.static import Open, Surfaces


class ForceSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        rows, field = len(table), parts.field_for(table)
        if not rows:
            return
        table.disturbed |= len(parts.movers.records) > 0
        table.wake()
        obstacles = (parts.surfaces, parts.movers.grid)
        threads.share(fly, rows, table.columns, rows, table.notes_steps, field, *obstacles)


@inline
def _fenced(box: Open, fence: Box) -> Open:
    """A droplet that may escape is held too."""
    left, bottom = max(box.left, fence[0]), max(box.bottom, fence[1])
    right, top = min(box.right, fence[2]), min(box.top, fence[3])
    return Open(left, bottom, right, top, box.slippery and bottom == box.bottom, box.slopes)


@inline
def _within(x: float, v: float, move: float, low: float, high: float, dt: float) -> bool:
    """Along one axis. A path lies between its start, its end and half a tick of coasting."""
    coasted, end = x + 0.5 * dt * v, x + move
    return (min(min(end, coasted), x) >= low) & (max(max(end, coasted), x) <= high)


@inline
def _move(
    block: Block, row: int, room: float, ax: float, ay: float, step: Step, box: Open, dt: float
) -> tuple[float, float]:
    """Returns the move. Each store is made for every droplet: a conditional one costs more."""
    x, y, vx, vy, flags = block.x[row], block.y[row], block.vx[row], block.vy[row], block.state[row]
    # Most resting water slides on a level floor. That is flight with no vertical force.
    sliding = box.slippery & (y == box.bottom) & (vy == 0) & (ay < 0)
    dx, vx_after = advance(step, vx, ax)
    dy, vy_after = advance(step, vy, 0.0 if sliding else ay)
    clear = (flags == 0) & (room > 1e-9) & _within(x, vx, dx, box.left, box.right, dt)
    clear &= _within(y, vy, dy, box.bottom, box.top, dt)

    dx, dy = dx if clear else 0.0, dy if clear else 0.0
    block.x[row], block.y[row] = x + dx, y + dy
    block.vx[row], block.vy[row] = vx_after if clear else vx, vy_after if clear else vy
    block.state[row] = flags | np.uint8((flags != ASLEEP) & (flags != WET) & (not clear))  # HELD
    return dx, dy


@inline
def _move_each(room: Floats, laws: Laws, block: Block, box: Open, coast: float, dt: float) -> None:
    for row in range(len(block.x)):
        step = Step(laws.keep[row], laws.gain[row], laws.glide[row], laws.fall[row], coast)
        dx, dy = _move(block, row, room[row], laws.ax[row], laws.ay[row], step, box, dt)
        if not block.state[row] & WET:  # liquid keeps its own step
            block.step_x[row], block.step_y[row] = dx, dy


@inline
def _with_drift(block: Block, vx: Floats, vy: Floats) -> Block:
    """The block with the velocities that carry its droplets: liquid leaves a drift in `step`."""
    for row in range(len(block.x)):
        wet = block.state[row] & WET != 0
        vx[row] = block.vx[row] + (block.step_x[row] if wet else 0.0)
        vy[row] = block.vy[row] + (block.step_y[row] if wet else 0.0)
    return Block(block.x, block.y, vx, vy, block.step_x, block.step_y, block.state)


@inline
def _move_wet(room: Floats, carried: Block, box: Open, dt: float) -> None:
    """Liquid has had its forces, so it goes straight."""
    for row in range(len(carried.x)):
        x, y, dx, dy = carried.x[row], carried.y[row], carried.vx[row] * dt, carried.vy[row] * dt
        clear = (room[row] > 1e-9) & _within(x, 0.0, dx, box.left, box.right, dt)
        if (carried.state[row] == WET) & clear & _within(y, 0.0, dy, box.bottom, box.top, dt):
            carried.x[row], carried.y[row] = x + dx, y + dy
            carried.step_x[row], carried.step_y[row] = dx, dy
        elif carried.state[row] == WET:
            carried.state[row] = WET | HELD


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
    field: Field,
    surfaces: Surfaces,
    moving: Grid,
    part: int,
    parts: int,
) -> None:
    steady = not math.isnan(field.mass)
    room = on_stack(BLOCK, np.float64)  # m; a droplet with none is held
    laws = Laws(
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
        on_stack(BLOCK, np.float64),
    )
    carried_x, carried_y = on_stack(BLOCK, np.float64), on_stack(BLOCK, np.float64)
    box, dt = _fenced(surfaces.open, field.fence), field.dt
    ax, ay, k = steady_pull(field, field.mass)
    step = step_of(field.euler, k if steady else 0.0, dt)
    for row in range(BLOCK):
        room[row], laws.ax[row], laws.ay[row] = math.inf, ax, ay
        set_step(laws, row, step)

    obstacles = box.slopes + len(surfaces.drains) + len(surfaces.grid.entries) + len(moving.entries)
    first, last = share_of(rows, part, parts)
    for start in range(first, last, BLOCK):
        cut = slice(start, min(start + BLOCK, last))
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
        if not steady:
            find_laws(laws, block, drops.mass[cut], drops.diameter[cut], field)
        wet = any_flag(block.state, WET)
        carried = _with_drift(block, carried_x, carried_y) if wet else block
        if obstacles:
            find_room(room, laws, carried, surfaces, moving, dt)
        if wet:
            _move_wet(room, carried, box, dt)
        if wet or not steady:
            _move_each(room, laws, block, box, step.coast, dt)
        elif notes_steps:
            for row in range(len(block.x)):
                dx, dy = _move(block, row, room[row], ax, ay, step, box, dt)
                block.step_x[row], block.step_y[row] = dx, dy
        else:
            for row in range(len(block.x)):
                _move(block, row, room[row], ax, ay, step, box, dt)
