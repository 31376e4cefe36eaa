"""Flies the droplets that are in the clear, and holds back those that may touch something.

This is the pass over every droplet, so it works a block at a time in short loops that vectorise:
plan each move, take away the room that each obstacle leaves, and commit where room is left.
"""

import math
from typing import NamedTuple

import esper
import numpy as np

from game.components import ASLEEP, HELD, Columns, Floats, Records
from game.numerics import threads
from game.numerics.flight import Field, Step, advance, longest_path, pull, steady_pull, step_of
from game.numerics.grid import Grid, clearance
from game.numerics.jit import inline, kernel, routine, stack_floats
from game.numerics.rows import BLOCK, share_of
from game.numerics.surfaces import Surfaces, height_above
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the


class ForceSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        rows, field = len(table), parts.field
        if not rows:
            return
        table.disturbed |= len(parts.movers.records) > 0
        table.wake()
        mass = table.one_mass if field.wind_x or field.wind_y or field.drag else 1.0
        if mass is None or field.air_density or len(field.fans):
            mass = math.nan
        threads.share(
            fly, rows, table.columns, rows, field, mass, parts.surfaces, parts.movers.grid
        )


class Plan(NamedTuple):
    """For each droplet of a block: its move, its new velocity, and the room around its path."""

    dx: Floats
    dy: Floats
    vx: Floats
    vy: Floats
    longest: Floats  # m; the furthest it could go with bounces
    room: Floats  # m; a droplet with none is held


class Block(NamedTuple):
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats


class Open(NamedTuple):
    """The box that the upright and level planes leave open."""

    left: float
    bottom: float
    right: float
    top: float
    slippery: bool  # the floor has no friction


@routine
def _open_box(records: Records, planes: int) -> Open:
    left, bottom, right, top, slippery = -math.inf, -math.inf, math.inf, math.inf, False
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
def _reach(dx: float, dy: float, vx: float, vy: float, dt: float) -> float:
    """A move stays in the square that reaches this far from its chord's middle, bend included."""
    return 0.5 * max(abs(dx) + abs(vx * dt - dx), abs(dy) + abs(vy * dt - dy))


@inline
def _plan(
    plan: Plan, block: Block, row: int, ax: float, ay: float, step: Step, box: Open, dt: float
) -> None:
    x, y, vx, vy = block.x[row], block.y[row], block.vx[row], block.vy[row]
    plan.longest[row] = longest_path(vx, vy, ax, ay, dt)
    # Most resting water slides on a level floor. That is flight with no vertical force.
    sliding = box.slippery & (y == box.bottom) & (vy == 0) & (ay < 0)
    ay = 0.0 if sliding else ay
    dx, plan.vx[row] = advance(step, vx, ax)
    dy, plan.vy[row] = advance(step, vy, ay)
    plan.dx[row], plan.dy[row] = dx, dy
    x, y, reach = x + 0.5 * dx, y + 0.5 * dy, _reach(dx, dy, vx, vy, dt)
    floor = math.inf if sliding else y - box.bottom
    plan.room[row] = min(min(x - box.left, box.right - x), min(floor, box.top - y)) - reach


@inline
def _middle(plan: Plan, block: Block, row: int, dt: float) -> tuple[float, float, float]:
    dx, dy = plan.dx[row], plan.dy[row]
    reach = _reach(dx, dy, block.vx[row], block.vy[row], dt)
    return block.x[row] + 0.5 * dx, block.y[row] + 0.5 * dy, reach


@inline
def _mind_slopes(plan: Plan, block: Block, surfaces: Surfaces, dt: float) -> None:
    for index in range(surfaces.planes):
        plane = surfaces.records[index]
        if plane.tx != 0 and plane.ty != 0:
            for row in range(len(block.x)):
                x, y, reach = _middle(plan, block, row, dt)
                plan.room[row] = min(plan.room[row], height_above(plane, x, y) - 1.5 * reach)


@inline
def _mind_drains(plan: Plan, block: Block, drains: Records, dt: float) -> None:
    for index in range(len(drains)):
        drain = drains[index]
        for row in range(len(block.x)):
            x, y, reach = _middle(plan, block, row, dt)
            gap = max(max(drain.left - x, x - drain.right), max(drain.bottom - y, y - drain.top))
            plan.room[row] = min(plan.room[row], gap - reach)


@inline
def _mind_walls(plan: Plan, block: Block, grid: Grid, dt: float) -> None:
    for row in range(len(block.x) if len(grid.entries) else 0):
        x, y, reach = _middle(plan, block, row, dt)
        plan.room[row] = min(plan.room[row], clearance(grid, x, y) - reach)


@inline
def _mind_movers(plan: Plan, block: Block, grid: Grid) -> None:
    """Holds every droplet that CollisionSystem would find within a moving wall's reach."""
    for row in range(len(block.x) if len(grid.entries) else 0):
        room = clearance(grid, block.x[row], block.y[row]) - plan.longest[row]
        plan.room[row] = min(plan.room[row], room)


@inline
def _commit(plan: Plan, block: Block, drops: Columns, start: int, stop: int) -> None:
    state, step_x, step_y = drops.state[start:stop], drops.step_x[start:], drops.step_y[start:]
    for row in range(len(state)):
        flags = state[row]
        if (flags == 0) & (plan.room[row] > 1e-9):
            block.x[row] += plan.dx[row]
            block.y[row] += plan.dy[row]
            block.vx[row], block.vy[row] = plan.vx[row], plan.vy[row]
            step_x[row], step_y[row] = plan.dx[row], plan.dy[row]
        elif flags != ASLEEP:
            state[row] = flags | HELD


@inline
def _all_asleep(drops: Columns, start: int, stop: int) -> bool:
    state, differs = drops.state[start:stop], np.uint8(0)
    for row in range(len(state)):
        differs = np.uint8(differs | (state[row] ^ ASLEEP))
    return bool(differs == 0)


@kernel
def fly(
    drops: Columns,
    rows: int,
    field: Field,
    mass: float,
    surfaces: Surfaces,
    moving: Grid,
    part: int,
    parts: int,
) -> None:
    """`mass` is NaN unless one acceleration and one damping serve every droplet."""
    plan = Plan(
        stack_floats(BLOCK),
        stack_floats(BLOCK),
        stack_floats(BLOCK),
        stack_floats(BLOCK),
        stack_floats(BLOCK),
        stack_floats(BLOCK),
    )
    box, dt = _open_box(surfaces.records, surfaces.planes), field.dt
    first, last, size = share_of(rows, part, parts)
    for start in range(first, last, size):
        stop = min(start + size, last)
        if _all_asleep(drops, start, stop):
            continue
        block = Block(
            drops.x[start:stop], drops.y[start:stop], drops.vx[start:stop], drops.vy[start:stop]
        )
        if math.isnan(mass):
            masses, diameters = drops.mass[start:stop], drops.diameter[start:stop]
            for row in range(len(block.x)):
                x, y, vx, vy = block.x[row], block.y[row], block.vx[row], block.vy[row]
                ax, ay, k = pull(field, x, y, vx, vy, masses[row], np.float64(diameters[row]))
                _plan(plan, block, row, ax, ay, step_of(field.euler, k, dt), box, dt)
        else:
            ax, ay, k = steady_pull(field, mass)
            step = step_of(field.euler, k, dt)
            for row in range(len(block.x)):
                _plan(plan, block, row, ax, ay, step, box, dt)
        _mind_slopes(plan, block, surfaces, dt)
        _mind_drains(plan, block, surfaces.drains, dt)
        _mind_walls(plan, block, surfaces.grid, dt)
        _mind_movers(plan, block, moving)
        _commit(plan, block, drops, start, stop)
