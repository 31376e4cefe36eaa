"""Lists the cells of the mesh, and the wall segments near each.

`chart` has an entry for every cell of the grid. It is cleared by the last tick's list, so a
tick's cost follows the water and the walls, and not the area of the world.
"""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline, stage
from game.scene.params import Box
from game.systems.liquid.mesh import NONE, Indices, LiquidGrid, key_at

NEAR = 0.5  # cells; a cell lists the segments that come this close to it
CLEARANCE = 0.2  # cells that droplets keep from a wall: a little under half a spacing

BORDER = 3  # cells at the grid's edge that hold no water, so that every look-up stays inside
MOST_PER_DROPLET = 11  # two droplets bring in at most 21 cells

_LISTED = 1 << 30  # more than any count
_GRAZE = 1e-6  # cells; more than the rounding in where a segment crosses an edge
_LEVEL = 1e-100  # cells; the least rise of a segment
_LARGEST_LOOSE = 400  # cells; a larger body costs more to search than to cut
_NO_BOX = math.inf, math.inf, -math.inf, -math.inf

Line = tuple[float, float, float, float]  # a segment's x, y, dx and 1 / dy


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


@stage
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
def _columns(line: Line, row: int, margin: float, least: int, most: int) -> tuple[int, int]:
    """The range of the cells in a row that come within `margin` of a segment."""
    x, y, dx, per_rise = line
    enters = min(max((row - margin - y) * per_rise, 0.0), 1.0)
    leaves = min(max((row + 1 + margin - y) * per_rise, 0.0), 1.0)
    return _span(x + enters * dx, (leaves - enters) * dx, margin, least, most)


@inline
def _line_of(wall: Any) -> Line:
    return wall.x, wall.y, wall.dx, 1 / (wall.dy if abs(wall.dy) > _LEVEL else _LEVEL)


@inline
def _box_of(segments: Records, box: Box, loose: bool) -> Box:
    """Round `box` and the walls among them that are `loose`, or that are not."""
    left, bottom, right, top = box
    for wall in segments:
        if not wall.plane and (wall.loose > 0) == loose:
            left, right = min(left, wall.x, wall.x + wall.dx), max(right, wall.x, wall.x + wall.dx)
            bottom, top = min(bottom, wall.y, wall.y + wall.dy), max(top, wall.y, wall.y + wall.dy)
    return left, bottom, right, top


@inline
def _is_adrift(grid: LiquidGrid, chart: Indices, edges: Records, holders: Box) -> bool:
    """Whether a loose body is clear of the mesh so far, and of the box of all that can hold air."""
    left, bottom, right, top = _box_of(edges, _NO_BOX, True)
    if max(left - holders[2], holders[0] - right, bottom - holders[3], holders[1] - top) <= 0:
        return False
    if (right - left) * (top - bottom) > _LARGEST_LOOSE:
        return False
    rows = _span(bottom, top - bottom, _GRAZE, 1, grid.rows - 2)
    columns = _span(left, right - left, _GRAZE, 1, grid.columns - 2)
    for row in range(rows[0], rows[1]):
        for column in range(columns[0], columns[1]):
            if chart[np.uint32(key_at(grid, column, row))]:
                return False
    return True


@stage
def list_dry_cells(
    grid: LiquidGrid, segments: Records, ports: Records, chart: Indices, keys: Indices, count: int
) -> int:
    """Add the cells of walls, drains and outlets, which say whether air is trapped.

    Returns the new count. If that fills `keys`, there may be more.
    """
    holders, judged, skipped = _box_of(segments, _NO_BOX, False), 0, 0
    for index in range(len(segments)):
        wall = segments[index]
        if wall.loose and index >= judged:
            judged = index + wall.loose
            skipped = judged if _is_adrift(grid, chart, segments[index:judged], holders) else 0
        if wall.plane or index < skipped:
            continue
        line, (first, stop) = _line_of(wall), _span(wall.y, wall.dy, _GRAZE, 1, grid.rows - 2)
        for row in range(first, stop):
            start, end = _columns(line, row, _GRAZE, 1, grid.columns - 2)
            for column in range(start, end):
                if count < len(keys):
                    count = _list(chart, keys, count, key_at(grid, column, row))
    for port in ports:
        key = key_of(grid, port.x, port.y)
        if key != NONE and count < len(keys):
            count = _list(chart, keys, count, key)
    return count


@stage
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
        margin = CLEARANCE if wall.solid else NEAR  # a body's edge does not rub the water
        line, (first, stop) = _line_of(wall), _span(wall.y, wall.dy, margin, bottom, top)
        for row in range(first, stop):
            start, end = _columns(line, row, margin, left, right)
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
