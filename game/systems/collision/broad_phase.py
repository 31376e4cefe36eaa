"""The broad phase: conservative tests of which droplets in a block may hit something in a tick.

It only saves time. A droplet that hits nothing gets the same bits from the narrow phase.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.blocks import BLOCK, RUN, Block, BlockSteps, list_flagged
from game.numerics.integrators import longest_path
from game.numerics.intrinsics import on_stack, plain, prefetch
from game.numerics.jit import inline
from game.systems.collision.grid import NEAR_CELLS, Grid, cell_at
from game.systems.collision.static_colliders import StaticColliders, distance_along, height_above
from game.systems.collision.time_of_impact import SKIN

_LINE = 8  # rows of a column in one line of the cache


@inline
def _cells_reached(grid: Grid, reach: float) -> np.int32:
    """The most cells from its middle that a square of this reach touches. NaN passes any gap."""
    cells = reach * grid.per_metre
    return np.int32((cells if cells < 255 else 255.0) + 1)


@inline
def _path_bounds(
    steps: BlockSteps, block: Block, row: int, dt: float
) -> tuple[float, float, float]:
    """The middle of a square that holds a droplet's whole path, and how far it reaches."""
    half_x, half_y = 0.5 * dt * block.vx[row], 0.5 * dt * block.vy[row]
    bend = max(abs(steps.ax[row]), abs(steps.ay[row])) * steps.gain[row] * dt
    return block.x[row] + half_x, block.y[row] + half_y, max(abs(half_x), abs(half_y)) + bend


@inline
def _test_slopes(
    margin: Floats, steps: BlockSteps, block: Block, static: StaticColliders, dt: float
) -> None:
    for index in range(static.planes if static.open.slopes else 0):
        plane = static.records[index]
        for row in range(len(block.x) if plane.tx != 0 and plane.ty != 0 else 0):
            x, y, reach = _path_bounds(steps, block, row, dt)
            margin[row] = min(margin[row], height_above(plane, x, y) - 1.5 * reach)  # over √2


@inline
def _test_drains(
    margin: Floats, steps: BlockSteps, block: Block, drains: Records, dt: float
) -> None:
    for index in range(len(drains)):
        drain = drains[index]
        left, bottom, right, top = drain.left, drain.bottom, drain.right, drain.top
        for row in range(len(block.x)):
            x, y, reach = _path_bounds(steps, block, row, dt)
            gap = max(max(left - x, x - right), max(bottom - y, y - top))
            margin[row] = min(margin[row], gap - reach)


@inline
def _passes(segment: Any, steps: BlockSteps, block: Block, row: Any, dt: float) -> bool:
    """Whether a droplet's whole path keeps to one side of a segment, or beyond one end."""
    x, y, dx, dy = block.x[row], block.y[row], block.vx[row] * dt, block.vy[row] * dt
    height, along = height_above(segment, x, y), distance_along(segment, x, y)
    rise, run = dy * segment.tx - dx * segment.ty, dx * segment.tx + dy * segment.ty
    aside = max(height + min(rise, 0.0), -height - max(rise, 0.0))
    beyond = max(along + min(run, 0.0) - segment.length, -along - max(run, 0.0))
    bend = (abs(steps.ax[row]) + abs(steps.ay[row])) * steps.gain[row] * dt
    return bool(max(aside, beyond) > bend + 10 * SKIN)


@inline
def _read_gaps(
    grid: Grid, block: Block, cells: NDArray[np.uint32], gaps: NDArray[np.uint8]
) -> None:
    """Meanwhile the next block is loaded, or memory would stand idle until its turn."""
    for row in range(len(block.x), BLOCK):
        cells[row] = 0
    for start in range(0, len(block.x), _LINE):
        for column in (block.x, block.y, block.vx, block.vy):
            prefetch(column, BLOCK + start)
        for within in range(_LINE):
            gaps[np.uint64(start + within)] = grid.gaps[cells[np.uint64(start + within)]]


@inline
def _test_static_walls(
    margin: Floats, steps: BlockSteps, block: Block, static: StaticColliders, dt: float
) -> None:
    """The map of gaps clears most droplets. Of the rest, most only pass a segment or two."""
    grid = static.grid
    if len(grid.entries) == 0:
        return
    reaches, cells = on_stack(BLOCK, np.int32), on_stack(BLOCK, np.uint32)
    for row in range(len(block.x)):
        x, y, reach = _path_bounds(steps, block, row, dt)
        reaches[row], cells[row] = _cells_reached(grid, reach), cell_at(grid, x, y)
    doubts, doubtful = on_stack(BLOCK, np.uint8), on_stack(BLOCK, np.int64)
    _read_gaps(grid, block, cells, doubts)
    for row in range(len(block.x)):
        doubts[row] = doubts[row] <= reaches[row]
    count = plain(0)
    for start in range(0, len(block.x), RUN):
        stop = min(start + RUN, len(block.x))
        count = list_flagged(doubts, start, stop, plain(1), doubtful, count)
    ones, others = on_stack(BLOCK, np.int16), on_stack(BLOCK, np.int16)
    for index in range(count):  # a loop of its own, so that the cache misses overlap
        near = grid.near[cells[np.uint64(doubtful[index])] if len(grid.near) > 1 else np.uint32(0)]
        ones[index], others[index] = near[0], near[1]
    verdicts = on_stack(BLOCK, np.float64)  # side by side, so that the tests vectorise
    for index in range(count):
        at = np.uint64(doubtful[index])
        clear = (others[index] >= 0) & (reaches[at] <= NEAR_CELLS)
        clear &= _passes(static.records[np.uint32(max(ones[index], 0))], steps, block, at, dt)
        clear &= _passes(static.records[np.uint32(max(others[index], 0))], steps, block, at, dt)
        verdicts[index] = clear
    for index in range(count):
        at = np.uint64(doubtful[index])
        margin[at] = min(margin[at], verdicts[index])


@inline
def _test_kinematic_walls(
    margin: Floats, steps: BlockSteps, block: Block, grid: Grid, dt: float
) -> None:
    """Holds every droplet that CollisionSystem would find within a moving wall's reach."""
    if len(grid.entries) == 0:
        return
    cells, gaps = on_stack(BLOCK, np.uint32), on_stack(BLOCK, np.uint8)
    for row in range(len(block.x)):  # in three loops, of which two vectorise
        cells[row] = cell_at(grid, block.x[row], block.y[row])
    for row in range(len(block.x)):
        gaps[row] = grid.gaps[cells[row]]
    for row in range(len(block.x)):
        reach = longest_path(block.vx[row], block.vy[row], steps.ax[row], steps.ay[row], dt)
        margin[row] = min(margin[row], (float(gaps[row]) - 1.0) * (1 / grid.per_metre) - reach)


@inline
def find_margins(
    margin: Floats,
    steps: BlockSteps,
    block: Block,
    static: StaticColliders,
    moving: Grid,
    dt: float,
) -> None:
    """For each droplet, a distance that is above zero only if its path is clear."""
    for row in range(len(block.x)):
        margin[row] = math.inf
    _test_slopes(margin, steps, block, static, dt)
    _test_drains(margin, steps, block, static.drains, dt)
    _test_static_walls(margin, steps, block, static, dt)
    _test_kinematic_walls(margin, steps, block, moving, dt)
