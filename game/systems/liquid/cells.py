"""Lists the cells of the mesh, and the wall segments near each.

`chart` has an entry for every cell of the grid. It is cleared by the last tick's list, so a
tick's cost follows the water and the walls, and not the area of the world.
"""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.mesh import NONE, Indices, LiquidGrid, key_at

NEAR = 0.5  # cells; a cell lists the segments that come this close to it

BORDER = 3  # cells at the grid's edge that hold no water, so that every look-up stays inside
MOST_PER_DROPLET = 11  # two droplets bring in at most 21 cells

_LISTED = 1 << 30  # more than any count
_GRAZE = 1e-6  # cells; more than the rounding in where a segment crosses an edge


@inline
def key_of(grid: LiquidGrid, column: float, row: float) -> int:
    """A point's entry in the chart, or NONE if it lies outside."""
    inside = (column >= BORDER) & (column < grid.columns - BORDER)
    inside &= (row >= BORDER) & (row < grid.rows - BORDER)
    # By way of 32 bits, since only AVX-512 turns several floats into 64-bit integers at once.
    across, up = np.int32(column if inside else 0.0), np.int32(row if inside else 0.0)
    return key_at(grid, across, up) if inside else NONE


@inline
def _list(chart: Indices, keys: Indices, count: int, key: int) -> int:
    """The key is written and then kept or not, because a branch here could not be predicted."""
    keys[np.uint32(count)] = key
    count += chart[np.uint32(key)] < _LISTED
    chart[np.uint32(key)] = _LISTED
    return int(count)


@inline
def _widen(chart: Indices, keys: Indices, sources: int, count: int, stride: int) -> int:
    """List the cells either side of the first `sources` that are listed."""
    for step in (-stride, stride):
        for index in range(sources):
            count = _list(chart, keys, count, keys[index] + step)
    return count


@kernel
def list_wet_cells(
    grid: LiquidGrid,
    x: Floats,
    y: Floats,
    stale: Indices,
    chart: Indices,
    homes: Indices,
    keys: Indices,
) -> int:
    """List in `keys` the cells within two of any that holds two droplets. Thin spray has none."""
    for key in stale:
        chart[np.uint32(key)] = 0
    for drop in range(len(homes)):
        column, row = (x[drop] - grid.left) * grid.scale, (y[drop] - grid.bottom) * grid.scale
        homes[drop] = key_of(grid, column, row)
    count = 0
    for home in homes:
        if home != NONE:
            before = chart[np.uint32(home)]
            chart[np.uint32(home)], keys[np.uint32(count)] = before + 1, home
            count += before == 1
    for home in homes:
        if home != NONE:
            chart[np.uint32(home)] = 0
    for key in keys[:count]:
        chart[key] = _LISTED
    across, up = key_at(grid, 1, 0), key_at(grid, 0, 1)
    count = _widen(chart, keys, count, count, across)
    block = count = _widen(chart, keys, count, count, up)
    count = _widen(chart, keys, block, count, across)
    return _widen(chart, keys, block, count, up)


@inline
def _span(start: float, change: float, margin: float, least: int, most: int) -> tuple[int, int]:
    """The range of the rows or columns that come within `margin` of an interval."""
    low, high = start + min(change, 0.0) - margin, start + max(change, 0.0) + margin
    return math.floor(min(max(low, least), most + 1)), math.floor(max(min(high, most), -1)) + 1


@inline
def _columns(wall: Any, row: int, margin: float, least: int, most: int) -> tuple[int, int]:
    """The range of the cells in a row that come within `margin` of a segment."""
    enters, leaves = 0.0, 1.0
    if wall.dy != 0:
        enters = min(max((row - margin - wall.y) / wall.dy, 0.0), 1.0)
        leaves = min(max((row + 1 + margin - wall.y) / wall.dy, 0.0), 1.0)
    return _span(wall.x + enters * wall.dx, (leaves - enters) * wall.dx, margin, least, most)


@kernel
def list_dry_cells(
    grid: LiquidGrid, segments: Records, ports: Records, chart: Indices, keys: Indices, count: int
) -> int:
    """Add the cells of walls, drains and outlets, which say whether air is trapped.

    Returns the new count. If that fills `keys`, there may be more: call it again with more room.
    """
    for wall in segments:
        if wall.plane:
            continue
        first, stop = _span(wall.y, wall.dy, _GRAZE, 1, grid.rows - 2)
        for row in range(first, stop):
            start, end = _columns(wall, row, _GRAZE, 1, grid.columns - 2)
            for column in range(start, end):
                if count < len(keys):
                    count = _list(chart, keys, count, key_at(grid, column, row))
    for port in ports:
        key = key_of(grid, port.x, port.y)
        if key != NONE and count < len(keys):
            count = _list(chart, keys, count, key)
    return count


@routine
def chart_cells(
    grid: LiquidGrid,
    keys: Indices,
    segments: Records,
    chart: Indices,
    cells: Records,
    entries: Records,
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
        first, stop = _span(wall.y, wall.dy, NEAR, bottom, top)
        for row in range(first, stop):
            start, end = _columns(wall, row, NEAR, left, right)
            for column in range(start, end):
                found = chart[key_at(grid, column, row)] - 1
                if found == NONE:
                    continue
                if count < len(entries):
                    entries[count].segment = index
                    entries[count].next = cells[found].entry
                    cells[found].entry = count
                count += 1
    return count
