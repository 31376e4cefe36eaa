"""Finds the cells that may hold water, and the wall segments near each.

`chart` has an entry for every cell of the grid. It is all zeros between ticks, and is cleared by
list, so a tick's cost follows the water and not the size of the world.
"""

import math

import numpy as np

from game.components import Columns, Records
from game.numerics.jit import inline, kernel
from game.systems.liquid.mesh import NONE, Grid, Indices, key_at

NEAR = 0.25  # cells; a cell lists the segments that come this close to it

BORDER = 3  # cells at the grid's edge that hold no water, so that every look-up stays inside
MOST_PER_DROPLET = 11  # two droplets bring in at most 21 cells

_FAST = 2  # what a fast droplet adds to its cell's count; a slow one adds one more
_LISTED = 1 << 30  # more than any count


@inline
def _key_of(grid: Grid, x: float, y: float) -> int:
    """A point's entry in the chart, or NONE if it lies outside."""
    column, row = (x - grid.left) * grid.scale, (y - grid.bottom) * grid.scale
    inside = (column >= BORDER) & (column < grid.columns - BORDER)
    inside &= (row >= BORDER) & (row < grid.rows - BORDER)
    return key_at(grid, int(column), int(row)) if inside else NONE


@inline
def _widen(chart: Indices, keys: Indices, sources: int, count: int, stride: int) -> int:
    """List the cells either side of the first `sources` that are listed."""
    for step in (-stride, stride):
        for index in range(sources):
            key = keys[np.uint32(count)] = np.uint32(keys[index] + step)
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
    for drop in range(len(homes)):
        homes[drop] = _key_of(grid, drops.x[drop], drops.y[drop])
    count = 0
    for drop in range(len(homes)):
        if homes[drop] != NONE:
            home = np.uint32(homes[drop])
            vx, vy, before = drops.vx[drop], drops.vy[drop], chart[home]
            after = before + _FAST + (vx * vx + vy * vy < slow)
            chart[home], keys[np.uint32(count)] = after, home
            count += (before <= 2 * _FAST) & (after > 2 * _FAST)
    for key in keys[:count]:
        chart[key] = _LISTED
    across, up = key_at(grid, 1, 0), key_at(grid, 0, 1)
    count = _widen(chart, keys, count, count, across)
    block = count = _widen(chart, keys, count, count, up)
    count = _widen(chart, keys, block, count, across)
    count = _widen(chart, keys, block, count, up)
    for home in homes:
        if home != NONE:
            chart[np.uint32(home)] = 0
    return count


@kernel
def chart_cells(
    grid: Grid, keys: Indices, segments: Records, chart: Indices, cells: Records, entries: Records
) -> int:
    """Chart each cell as its index plus one, and list the segments near it.

    `keys` are in rising order. Returns the entries needed: with too few, the lists are not whole.
    """
    left, right, bottom, top = grid.columns, 0, grid.rows, 0
    diagonal = keys[0] // grid.rows
    for index in range(len(keys)):
        cell = cells[index]
        chart[keys[index]] = index + 1
        while keys[index] >= key_at(grid, diagonal + 1, 0):
            diagonal += 1
        row = keys[index] - key_at(grid, diagonal, 0)
        cell.column, cell.row, cell.entry = diagonal - row, row, NONE
        left, right = min(left, diagonal - row), max(right, diagonal - row)
        bottom, top = min(bottom, row), max(top, row)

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
                found = chart[key_at(grid, column, row)] - 1
                if found == NONE:
                    continue
                if count < len(entries):
                    entries[count].segment = index
                    entries[count].next = cells[found].entry
                    cells[found].entry = count
                count += 1
    return count
