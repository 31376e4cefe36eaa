"""Flies the droplets that are in the clear, and holds back those that may touch something.

This is the pass over every droplet, so it works a block at a time in short loops that vectorise:
find the forces, find the room that the obstacles leave, and move each droplet that has room.
"""

import math
from typing import Any, NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, HELD, WET, Columns, Floats, Records
from game.numerics import threads
from game.numerics.flight import Field, Step, advance, longest_path, pull, steady_pull, step_of
from game.numerics.grid import NEAR_CELLS, Grid, cell_at, clearance
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, kernel, routine
from game.numerics.rows import BLOCK, RUN, any_flag, list_flagged, share_of
from game.numerics.surfaces import Surfaces, distance_along, height_above
from game.numerics.touch import SKIN
from game.scene.params import Box
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the


class ForceSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        rows, field = len(table), parts.field_for(table)
        if not rows:
            return
        table.disturbed |= len(parts.movers.records) > 0
        table.wake()
        threads.share(fly, rows, table.columns, rows, field, parts.surfaces, parts.movers.grid)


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


class Open(NamedTuple):
    """The box that the bounds and the upright and level planes leave open."""

    left: float
    bottom: float
    right: float
    top: float
    slippery: bool  # the floor has no friction


@routine
def _open_box(records: Records, planes: int, fence: Box) -> Open:
    left, bottom, right, top = fence
    slippery = False
    for index in range(planes):
        plane = records[index]
        if plane.ty == 0 and plane.tx > 0 and plane.y >= bottom:
            slippery = plane.friction == 0 and (slippery or plane.y > bottom)
            bottom = plane.y
        elif plane.ty == 0 and plane.tx < 0:
            top = min(top, plane.y)
        elif plane.tx == 0 and plane.ty < 0:
            left = max(left, plane.x)
        elif plane.tx == 0:
            right = min(right, plane.x)
    return Open(left, bottom, right, top, slippery)


@inline
def _set_law(laws: Laws, row: int, ax: float, ay: float, step: Step) -> None:
    laws.ax[row], laws.ay[row] = ax, ay
    laws.keep[row], laws.gain[row] = step.keep, step.gain
    laws.glide[row], laws.fall[row] = step.glide, step.fall


@inline
def _square(laws: Laws, block: Block, row: int, dt: float) -> tuple[float, float, float]:
    """The middle of a square that holds a droplet's whole path, and how far it reaches."""
    half_x, half_y = 0.5 * dt * block.vx[row], 0.5 * dt * block.vy[row]
    bend = max(abs(laws.ax[row]), abs(laws.ay[row])) * laws.gain[row] * dt
    return block.x[row] + half_x, block.y[row] + half_y, max(abs(half_x), abs(half_y)) + bend


@inline
def _mind_slopes(room: Floats, laws: Laws, block: Block, surfaces: Surfaces, dt: float) -> None:
    for index in range(surfaces.planes):
        plane = surfaces.records[index]
        for row in range(len(block.x) if plane.tx != 0 and plane.ty != 0 else 0):
            x, y, reach = _square(laws, block, row, dt)
            room[row] = min(room[row], height_above(plane, x, y) - 1.5 * reach)  # over √2


@inline
def _mind_drains(room: Floats, laws: Laws, block: Block, drains: Records, dt: float) -> None:
    for index in range(len(drains)):
        drain = drains[index]
        left, bottom, right, top = drain.left, drain.bottom, drain.right, drain.top
        for row in range(len(block.x)):
            x, y, reach = _square(laws, block, row, dt)
            gap = max(max(left - x, x - right), max(bottom - y, y - top))
            room[row] = min(room[row], gap - reach)


@inline
def _passes(segment: Any, laws: Laws, block: Block, row: Any, dt: float) -> bool:
    """Whether a droplet's whole path keeps to one side of a segment, or beyond one end."""
    x, y, dx, dy = block.x[row], block.y[row], block.vx[row] * dt, block.vy[row] * dt
    height, along = height_above(segment, x, y), distance_along(segment, x, y)
    rise, run = dy * segment.tx - dx * segment.ty, dx * segment.tx + dy * segment.ty
    aside = max(height + min(rise, 0.0), -height - max(rise, 0.0))
    beyond = max(along + min(run, 0.0) - segment.length, -along - max(run, 0.0))
    bend = (abs(laws.ax[row]) + abs(laws.ay[row])) * laws.gain[row] * dt
    return bool(max(aside, beyond) > bend + 10 * SKIN)


@inline
def _mind_walls(room: Floats, laws: Laws, block: Block, surfaces: Surfaces, dt: float) -> None:
    """The map of gaps clears most droplets. Of the rest, most only pass a segment or two."""
    grid = surfaces.grid
    if len(grid.entries) == 0:
        return
    reaches, cells = on_stack(BLOCK, np.float64), on_stack(BLOCK, np.uint32)
    for row in range(len(block.x)):
        x, y, reach = _square(laws, block, row, dt)
        reaches[row], cells[row] = reach * grid.per_metre, cell_at(grid, x, y)
    doubts, doubtful = on_stack(BLOCK, np.uint8), on_stack(BLOCK, np.int64)
    for row in range(len(block.x)):
        doubts[row] = grid.gaps[cells[row]]
    for row in range(len(block.x)):
        doubts[row] = not doubts[row] > reaches[row] + 1
    count = plain(0)
    for start in range(0, len(block.x), RUN):
        stop = min(start + RUN, len(block.x))
        count = list_flagged(doubts, start, stop, plain(1), doubtful, count)
    for index in range(count):
        at = np.uint64(doubtful[index])
        near = grid.near[cells[at] if len(grid.near) > 1 else np.uint32(0)]
        clear = (near[1] >= 0) & (reaches[at] < NEAR_CELLS)
        for slot in range(2):
            clear &= _passes(surfaces.records[np.uint32(max(near[slot], 0))], laws, block, at, dt)
        room[at] = min(room[at], np.float64(clear))


@inline
def _mind_movers(room: Floats, laws: Laws, block: Block, grid: Grid, dt: float) -> None:
    """Holds every droplet that CollisionSystem would find within a moving wall's reach."""
    for row in range(len(block.x) if len(grid.entries) else 0):
        reach = longest_path(block.vx[row], block.vy[row], laws.ax[row], laws.ay[row], dt)
        room[row] = min(room[row], clearance(grid, block.x[row], block.y[row]) - reach)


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
    box, dt = _open_box(surfaces.records, surfaces.planes, field.fence), field.dt
    ax, ay, k = steady_pull(field, field.mass)
    step = step_of(field.euler, k if steady else 0.0, dt)
    for row in range(BLOCK):
        room[row] = math.inf
        _set_law(laws, row, ax, ay, step)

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
        masses, diameters = drops.mass[cut], drops.diameter[cut]
        for row in range(0 if steady else len(block.x)):
            x, y, vx, vy = block.x[row], block.y[row], block.vx[row], block.vy[row]
            own_x, own_y, k = pull(field, x, y, vx, vy, masses[row], np.float64(diameters[row]))
            _set_law(laws, row, own_x, own_y, step_of(field.euler, k, dt))
        wet = any_flag(block.state, WET)
        carried = _with_drift(block, carried_x, carried_y) if wet else block
        _mind_slopes(room, laws, carried, surfaces, dt)
        _mind_drains(room, laws, carried, surfaces.drains, dt)
        _mind_walls(room, laws, carried, surfaces, dt)
        _mind_movers(room, laws, carried, moving, dt)
        if wet:
            _move_wet(room, carried, box, dt)
        if wet or not steady:
            _move_each(room, laws, block, box, step.coast, dt)
        else:
            for row in range(len(block.x)):
                dx, dy = _move(block, row, room[row], ax, ay, step, box, dt)
                block.step_x[row], block.step_y[row] = dx, dy
        for row in range(BLOCK):
            room[row] = math.inf
