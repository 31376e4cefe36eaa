"""A uniform spatial grid that finds the wall segments near a path.

It only saves time: a run has the same bits whatever the size of its cells. Places beyond its
edge count as being in the nearest cell.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.jit import inline, kernel, routine

_MOST_ENTRIES = 4_000_000  # long segments coarsen the grid instead of filling memory
_MOST_NEAR = 2_000
_FAR = 255

NEAR_CELLS = 3.0


class Grid(NamedTuple):
    left: float
    bottom: float
    per_metre: float  # cells
    columns: int
    rows: int
    starts: NDArray[np.int32]  # cell c holds entries[starts[c]:starts[c + 1]]
    entries: NDArray[np.int32]  # a run of cells in one row is therefore one slice
    gaps: NDArray[np.uint8]  # Chebyshev distance, in cells, to the nearest one in use
    # For each cell, the one or two segments within NEAR_CELLS of it; the second is below 0 if there
    # are more. A single row stands for all cells.
    near: NDArray[np.int16]


@inline
def _cell(offset: float, per_metre: float, count: int) -> int:
    """By way of 32 bits, since only AVX-512 turns several floats into 64-bit integers at once."""
    place = offset * per_metre
    place = place if place > 0 else 0.0  # NaN lands here too
    return int(np.int32(place if place < count - 1 else count - 1.0))


@inline
def column_at(grid: Grid, x: float) -> int:
    return _cell(x - grid.left, grid.per_metre, grid.columns)


@inline
def row_at(grid: Grid, y: float) -> int:
    return _cell(y - grid.bottom, grid.per_metre, grid.rows)


@inline
def cell_at(grid: Grid, x: float, y: float) -> np.uint32:
    return np.uint32(row_at(grid, y) * grid.columns + column_at(grid, x))


@inline
def clearance(grid: Grid, x: float, y: float) -> float:
    """No segment enters the square that reaches this far from (x, y). Negative beside one."""
    return (float(grid.gaps[cell_at(grid, x, y)]) - 1.0) * (1 / grid.per_metre)


@inline
def entries_between(grid: Grid, row: int, first: int, last: int) -> tuple[int, int]:
    """The range of `entries` for columns first to last of one row. A segment may repeat in it."""
    base = row * grid.columns
    return grid.starts[np.uint32(base + first)], grid.starts[np.uint32(base + last + 1)]


@inline
def _rows_crossed(grid: Grid, capsule: Floats, pad: float) -> tuple[int, int]:
    low, high = min(capsule[1], capsule[3]), max(capsule[1], capsule[3])
    return row_at(grid, low - pad), row_at(grid, high + pad)


@inline
def _columns_crossed(grid: Grid, capsule: Floats, pad: float, row: int) -> tuple[int, int]:
    ax, ay, bx, by = capsule[0], capsule[1], capsule[2], capsule[3]
    enter, leave = 0.0, 1.0
    if abs(by - ay) > 1e-100:
        size, per_rise = 1 / grid.per_metre, 1 / (by - ay)  # the same for all its rows
        low = grid.bottom + row * size - pad if row > 0 else -math.inf
        high = grid.bottom + (row + 1) * size + pad if row < grid.rows - 1 else math.inf
        enter = min(max((low - ay) * per_rise, 0.0), 1.0)
        leave = min(max((high - ay) * per_rise, 0.0), 1.0)
    one, other = ax + enter * (bx - ax), ax + leave * (bx - ax)
    return column_at(grid, min(one, other) - pad), column_at(grid, max(one, other) + pad)


@routine
def _scatter(grid: Grid, capsules: Floats, first: int, filling: bool) -> None:
    """Count each cell's segments into `starts`; or, given each cell's end there, list them."""
    for index in range(len(capsules) - 1, -1, -1):
        capsule = capsules[index]
        low, high = _rows_crossed(grid, capsule, capsule[4])
        for row in range(low, high + 1):
            left, right = _columns_crossed(grid, capsule, capsule[4], row)
            for cell in range(row * grid.columns + left, row * grid.columns + right + 1):
                if filling:
                    grid.starts[cell] -= 1
                    grid.entries[grid.starts[cell]] = first + index
                else:
                    grid.starts[cell] += 1


@kernel
def _mark_near(grid: Grid, capsules: Floats, first: int) -> None:
    for index in range(len(capsules)):
        capsule = capsules[index]
        pad = capsule[4] + NEAR_CELLS / grid.per_metre
        low, high = _rows_crossed(grid, capsule, pad)
        for row in range(low, high + 1):
            left, right = _columns_crossed(grid, capsule, pad, row)
            for cell in range(row * grid.columns + left, row * grid.columns + right + 1):
                near = grid.near[cell]
                if near[0] < 0:
                    near[0] = near[1] = first + index
                else:
                    near[1] = first + index if near[0] == near[1] else -1


@inline
def _spread_gaps(grid: Grid, way: int) -> None:
    """One of the two passes of a distance transform: up and right (1), or down and left (−1)."""
    gaps, rows, columns = grid.gaps, grid.rows, grid.columns
    for count in range(rows):
        row = (count if way > 0 else rows - 1 - count) * columns
        behind = row - way * columns if count else row
        gap = _FAR
        for step in range(columns):
            column = step if way > 0 else columns - 1 - step
            left, right = behind + max(column - 1, 0), behind + min(column + 1, columns - 1)
            sides = min(gaps[np.uint32(left)], gaps[np.uint32(right)])
            gap = min(gap, min(sides, gaps[np.uint32(behind + column)])) + 1
            gap = gaps[np.uint32(row + column)] = min(gap, gaps[np.uint32(row + column)])


@kernel
def _fill(grid: Grid, capsules: Floats, first: int) -> int:
    """Returns how many entries it needs. Given none, it does all else but list them."""
    _scatter(grid, capsules, first, len(grid.entries) > 0)
    if len(grid.entries):
        return len(grid.entries)
    for cell in range(len(grid.gaps)):
        grid.gaps[cell] = 0 if grid.starts[cell] else _FAR
    total = 0
    for cell in range(len(grid.starts)):
        total = grid.starts[cell] = total + grid.starts[cell]
    for way in range(1, -2, -2):
        _spread_gaps(grid, way)
    return total


@kernel
def _survey(capsules: Floats, longest: float) -> tuple[float, ...]:
    """Their box; their largest and their mean radius; and their spans, summed."""
    left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
    largest = radii = spans = 0.0
    for index in range(len(capsules)):
        ax, ay, bx, by = (
            capsules[index, 0],
            capsules[index, 1],
            capsules[index, 2],
            capsules[index, 3],
        )
        left, right = min(left, min(ax, bx)), max(right, max(ax, bx))
        bottom, top = min(bottom, min(ay, by)), max(top, max(ay, by))
        largest, radii = max(largest, capsules[index, 4]), radii + capsules[index, 4]
        spans += min(abs(bx - ax) + abs(by - ay), longest)
    return left, bottom, right, top, largest, radii / len(capsules), spans


EMPTY = Grid(
    0.0,
    0.0,
    1e-9,
    1,
    1,
    starts=np.zeros(2, np.int32),
    entries=np.zeros(0, np.int32),
    gaps=np.full(1, _FAR, np.uint8),
    near=np.full((1, 2), -1, np.int16),
)


def build_grid(capsules: Floats, bounds: tuple[float, ...], cells: int, first: int = 0) -> Grid:
    """Index capsules, rows of (ax, ay, bx, by, radius), numbered from `first`."""
    if not len(capsules):
        return EMPTY
    *box, largest, radius, spans = _survey(
        capsules, float(bounds[2] - bounds[0] + bounds[3] - bounds[1])
    )
    left, bottom, width, height = _extent(box, largest, bounds)
    size = max(math.sqrt(width * height / cells), max(width, height) / 2048, radius / 2)
    size = max(size, spans / _MOST_ENTRIES)
    columns, rows = int(width / size) + 1, int(height / size) + 1
    shape = left, bottom, 1 / size, columns, rows, np.zeros(columns * rows + 1, np.int32)
    gaps = np.empty(columns * rows, np.uint8)
    count = _fill(Grid(*shape, EMPTY.entries, gaps, EMPTY.near), capsules, first)
    grid = Grid(*shape, np.empty(count, np.int32), gaps, EMPTY.near)
    _fill(grid, capsules, first)
    return grid


def with_near(grid: Grid, capsules: Floats, first: int) -> Grid:
    """Adds the map of near segments, unless most cells would have more than two."""
    if not 0 < len(capsules) <= _MOST_NEAR:
        return grid
    grid = grid._replace(near=np.full((len(grid.gaps), 2), -1, np.int16))
    _mark_near(grid, capsules, first)
    return grid


def _extent(box: list[float], radius: float, bounds: tuple[float, ...]) -> tuple[float, ...]:
    """The capsules' box with padding around it, but no more of it than the world holds."""
    margin = 0.5 * max(box[2] - box[0], box[3] - box[1]) + radius
    left, bottom = max(box[0] - margin, bounds[0]), max(box[1] - margin, bounds[1])
    right, top = min(box[2] + margin, bounds[2]), min(box[3] + margin, bounds[3])
    return left, bottom, max(right - left, 1e-3), max(top - bottom, 1e-3)
