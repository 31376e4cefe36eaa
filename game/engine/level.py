"""The level of the water in a box, were it to lie flat in the vessel that holds it.

The box is a lattice of cells, and a wall cuts the links between their sites. A sweep from the
bottom row up joins linked cells into basins by union-find, as in a watershed's merge tree. Where
two basins meet, the one with more water is followed, so a splash outside a vessel does not count.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.jit import inline, kernel
from game.numerics.union_find import find_root
from game.scene.params import Box

_CELLS = 64  # each way. It limits the gaps that are seen, not the precision: cells end at walls
_SITE = (0.4871, 0.5137)  # in a cell; off its middle, which round walls would pass exactly through
_EDGE = 1e-6  # cells; water that rests on a wall is this near to it
# Each by axis, then backwards or forwards: the nearest wall that cuts the link, and how far it is.
_CELL = np.dtype([("wall", np.int64, (2, 2)), ("reach", float, (2, 2)), ("water", float)])
_BASIN = np.dtype([("parent", np.int64), ("seed", np.int64), ("area", float), ("water", float)])
# Of the followed basin: what lies under a row, and the row's own part.
_ROW = np.dtype([(name, float) for name in ("under", "held", "area", "water", "width", "floor")])


class _Lattice(NamedTuple):
    ends: Floats  # of the walls
    cells: NDArray[Any]  # [row, column]
    basins: NDArray[Any]  # one a cell; only a root's values hold
    rows: NDArray[Any]


def flat_level(box: Box, walls: Floats, x: Floats, y: Floats, volumes: Floats) -> float:
    """Of droplets inside the box. `walls` has a row of (ax, ay, bx, by) for each segment."""
    left, bottom, right, top = box
    ax, ay, bx, by = walls.T
    across = (np.maximum(ax, bx) > left) & (np.minimum(ax, bx) < right)
    near = across & (np.maximum(ay, by) > bottom) & (np.minimum(ay, by) < top)
    if not near.any():
        return bottom + math.fsum(volumes.tolist()) / (right - left)
    width, height = (right - left) / _CELLS, (top - bottom) / _CELLS
    ends = (walls[near] - (left, bottom, left, bottom)) / (width, height, width, height)
    cells = np.zeros((_CELLS, _CELLS), _CELL)
    cells["wall"] = -1
    lattice = _Lattice(ends, cells, np.empty(_CELLS**2, _BASIN), np.zeros(_CELLS, _ROW))
    areas = volumes / (width * height)  # the world is 1 m deep
    return bottom + height * _level(lattice, (x - left) / width, (y - bottom) / height, areas)


@inline
def _cut(lattice: _Lattice, axis: int) -> None:
    """Cut the links along one axis wherever a wall crosses a line of sites."""
    ends, cells, other = lattice.ends, lattice.cells, 1 - axis
    for wall in range(len(ends)):
        start, end = ends[wall, other] - _SITE[other], ends[wall, 2 + other] - _SITE[other]
        first = int(min(max(np.ceil(min(start, end)), 0.0), float(_CELLS)))
        stop = int(min(max(np.ceil(max(start, end)), 0.0), float(_CELLS)))
        for line in range(first, stop):
            run = ends[wall, 2 + axis] - ends[wall, axis]
            at = ends[wall, axis] + run * (line - start) / (end - start) - _SITE[axis]
            for way in range(2 if -1 < at < _CELLS else 0):
                site = math.floor(at) + 1 - way
                if 0 <= site < _CELLS:
                    cell = cells[site, line] if axis else cells[line, site]
                    if cell.wall[axis, way] < 0 or abs(at - site) < cell.reach[axis, way]:
                        cell.wall[axis, way], cell.reach[axis, way] = wall, abs(at - site)


@inline
def _side(ends: Floats, cell: Any, axis: int, way: int, index: int) -> float:
    """Where a cell ends. Each wall moves only the sides that face it more, or it counts twice."""
    wall = cell.wall[axis, way]
    if wall >= 0:
        flat = abs(ends[wall, 2] - ends[wall, 0]) > abs(ends[wall, 3] - ends[wall, 1])
        if flat == (axis == 1):
            at = index + _SITE[axis] + (2 * way - 1) * cell.reach[axis, way]
            return float(min(max(at, 0.0), float(_CELLS)))
    return float(index + way)


@inline
def _is_left_of(ends: Floats, wall: int, x: float, y: float) -> bool:
    ax, ay = ends[wall, 0], ends[wall, 1]
    return bool((ends[wall, 2] - ax) * (y - ay) > (ends[wall, 3] - ay) * (x - ax))


@inline
def _pour(lattice: _Lattice, x: float, y: float, area: float) -> None:
    """Give a droplet to a cell whose site is on its own side of the walls."""
    ends, column, row = lattice.ends, min(int(x), _CELLS - 1), min(int(y), _CELLS - 1)
    for link in range(4):
        axis, way = link // 2, link % 2
        wall = lattice.cells[row, column].wall[axis, way]
        if wall < 0:
            continue
        site_is_left = _is_left_of(ends, wall, column + _SITE[0], row + _SITE[1])
        if site_is_left != _is_left_of(ends, wall, x, y + _EDGE):
            column = min(max(column + (1 - axis) * (2 * way - 1), 0), _CELLS - 1)
            row = min(max(row + axis * (2 * way - 1), 0), _CELLS - 1)
    lattice.cells[row, column].water += area


@inline
def _join(basins: Any, one: int, other: int) -> None:
    """The lower root stays. The basin with more water gives the seed: a cell at its bottom."""
    one, other = find_root(basins, one), find_root(basins, other)
    if one != other:
        kept, joined = basins[min(one, other)], basins[max(one, other)]
        if joined.water > kept.water:
            kept.seed = joined.seed
        joined.parent = kept.parent
        kept.area += joined.area
        kept.water += joined.water


@inline
def _sweep(lattice: _Lattice, seed: int) -> None:
    """Join the cells row by row. With a `seed` of 0 or more, fill `rows` for its basin."""
    ends, cells, basins, _ = lattice
    for row in range(_CELLS):
        for column in range(_CELLS):
            at, cell = row * _CELLS + column, cells[row, column]
            basins[at].parent = basins[at].seed = at
            basins[at].area = basins[at].water = 0.0
            if column and cell.wall[0, 0] < 0:
                _join(basins, at, at - 1)
            if row and cell.wall[1, 0] < 0:
                _join(basins, at, at - _CELLS)
        followed = find_root(basins, seed) if 0 <= seed < (row + 1) * _CELLS else -1
        own = lattice.rows[row]
        if followed >= 0:
            own.under, own.held = basins[followed].area, basins[followed].water
        for column in range(_CELLS):
            cell, root = cells[row, column], find_root(basins, row * _CELLS + column)
            start, end = _side(ends, cell, 0, 0, column), _side(ends, cell, 0, 1, column)
            floor, roof = _side(ends, cell, 1, 0, row), _side(ends, cell, 1, 1, row)
            basins[root].area += (end - start) * (roof - floor)
            basins[root].water += cell.water
            if root == followed:
                own.area += (end - start) * (roof - floor)
                own.water += cell.water
                own.width += end - start
                own.floor += (end - start) * floor  # to be divided by the width


@inline
def _fullest_seed(basins: Any) -> int:
    fullest = 0
    for at in range(len(basins)):
        if basins[at].parent == at and basins[at].water > basins[fullest].water:
            fullest = at
    return int(basins[fullest].seed)


@kernel
def _level(lattice: _Lattice, x: Floats, y: Floats, areas: Floats) -> float:
    """All is measured in cells, from the box's bottom left corner."""
    for axis in range(2):
        _cut(lattice, axis)
    for drop in range(len(x)):
        _pour(lattice, x[drop], y[drop], areas[drop])
    seed = -1
    for _ in range(2):  # to find the fullest basin, and then to follow it
        _sweep(lattice, seed)
        seed = _fullest_seed(lattice.basins)
    # Each row is filled by what its basin holds beneath it, and by all that is in or over it.
    above = level = 0.0
    for row in range(_CELLS):
        above += lattice.rows[row].water
    for row in range(_CELLS):
        own = lattice.rows[row]
        if own.width > 0:
            left_over = max(own.held + above - own.under, 0.0)
            if left_over <= own.area or row == _CELLS - 1:
                return float((own.floor + left_over) / own.width)
            level = (own.floor + own.area) / own.width
        above -= own.water
    return level
