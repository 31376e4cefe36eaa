"""Finds the cells that may hold water, and the wall segments near each.

`chart` has an entry for every cell of the grid. It is all zeros between ticks, and is cleared by
list, so a tick's cost follows the water and not the size of the world.
"""

import math

from game.components import Columns, Records
from game.numerics.jit import inline, kernel
from game.systems.liquid.mesh import NONE, Grid, Indices

NEAR = 0.25  # cells; a cell lists the segments that come this close to it

BORDER = 3  # cells at the grid's edge that hold no water, so that every look-up stays inside
MOST_PER_DROPLET = 11  # two droplets bring in at most 21 cells

_FAST = 2  # what a fast droplet adds to its cell's count; a slow one adds one more
_LISTED = 1 << 30  # more than any count


@inline
def _key_of(grid: Grid, x: float, y: float) -> int:
    """A point's entry in the chart, or NONE if it lies outside."""
    column, row = (x - grid.left) * grid.scale, (y - grid.bottom) * grid.scale
    if BORDER <= column < grid.columns - BORDER and BORDER <= row < grid.rows - BORDER:
        return int(row) * grid.columns + int(column)
    return NONE


@inline
def _widen(chart: Indices, keys: Indices, sources: int, count: int, stride: int) -> int:
    """List the cells either side of the first `sources` that are listed."""
    for index in range(2 * sources):
        key = keys[count] = keys[index // 2] + (stride if index & 1 else -stride)
        count += chart[key] < _LISTED
        chart[key] = _LISTED
    return count


@kernel
def list_cells(
    grid: Grid, drops: Columns, slow: float, chart: Indices, homes: Indices, keys: Indices
) -> int:
    """List in `keys` the cells within two of a crowded one. Thin spray has none.

    Three droplets crowd a cell, and so do two if one's squared speed is below `slow`.
    Each key is written and then kept or not, because a branch here could not be predicted.
    """
    count = 0
    for drop in range(len(homes)):
        home = homes[drop] = keys[count] = _key_of(grid, drops.x[drop], drops.y[drop])
        if home != NONE:
            vx, vy, before = drops.vx[drop], drops.vy[drop], chart[home]
            chart[home] += _FAST + (vx * vx + vy * vy < slow)
            count += (before <= 2 * _FAST) & (chart[home] > 2 * _FAST)
    for key in keys[:count]:
        chart[key] = _LISTED
    count = _widen(chart, keys, count, count, 1)
    block = count = _widen(chart, keys, count, count, grid.columns)
    count = _widen(chart, keys, block, count, 1)
    count = _widen(chart, keys, block, count, grid.columns)
    for home in homes:
        if home != NONE:
            chart[home] = 0
    return count


@kernel
def chart_cells(
    grid: Grid, keys: Indices, segments: Records, chart: Indices, cells: Records, entries: Records
) -> int:
    """Chart each cell as its index plus one, and list the segments near it.

    `keys` are in rising order. Returns the entries needed: with too few, the lists are not whole.
    """
    left, right = grid.columns, 0
    for index in range(len(keys)):
        cell = cells[index]
        chart[keys[index]] = index + 1
        cell.row = keys[index] // grid.columns
        cell.column = keys[index] - cell.row * grid.columns
        cell.entry = NONE
        left, right = min(left, cell.column), max(right, cell.column)
    bottom, top = cells[0].row, cells[len(keys) - 1].row

    count = 0
    for index in range(len(segments)):
        wall = segments[index]
        if wall.dx == 0 and wall.dy == 0:
            continue
        low, high = wall.y + min(wall.dy, 0.0), wall.y + max(wall.dy, 0.0)
        for row in range(
            max(math.floor(low - NEAR), bottom), min(math.floor(high + NEAR), top) + 1
        ):
            enters, leaves = 0.0, 1.0
            if wall.dy != 0:
                enters = (max(row - NEAR, low) - wall.y) / wall.dy
                leaves = (min(row + 1 + NEAR, high) - wall.y) / wall.dy
            start = math.floor(wall.x + min(enters * wall.dx, leaves * wall.dx) - NEAR)
            end = math.floor(wall.x + max(enters * wall.dx, leaves * wall.dx) + NEAR)
            for column in range(max(start, left), min(end, right) + 1):
                found = chart[row * grid.columns + column] - 1
                if found == NONE:
                    continue
                if count < len(entries):
                    entries[count].segment = index
                    entries[count].next = cells[found].entry
                    cells[found].entry = count
                count += 1
    return count
