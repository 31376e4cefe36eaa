"""The walls near a droplet, which hide nodes from it and mirror it. Lengths are in nodes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.jit import inline, kernel, routine
from game.render.shader import Lanes, lanewise

MOST_NEARBY = 24  # walls that one droplet takes account of


class Tiles(NamedTuple):
    """For each square of nodes, a list of the walls that a droplet in it can reach."""

    ends: Floats  # of each wall: ax, ay, bx, by
    size: float  # not less than a droplet's reach; the first lies just outside the picture
    heads: NDArray[np.int32]  # [row, column]: an entry, or −1
    entries: NDArray[np.int32]  # the wall, and the next entry


@inline
def _foot(ends: Floats, wall: int, x: float, y: float) -> tuple[float, float, bool]:
    """From a point to the nearest point of a wall, and whether that is on its face."""
    ax, ay = ends[wall, 0] - x, ends[wall, 1] - y
    dx, dy = ends[wall, 2] - ends[wall, 0], ends[wall, 3] - ends[wall, 1]
    along = -(ax * dx + ay * dy) / (dx * dx + dy * dy + 1e-300)
    clamped = min(max(along, 0.0), 1.0)
    return ax + clamped * dx, ay + clamped * dy, abs(along - clamped) < 0.5


@kernel
def list_walls(tiles: Tiles, radius: float) -> int:
    """Returns the entries needed: with too few, the lists are not whole."""
    ends, size, count = tiles.ends, tiles.size, 0
    rows, columns = tiles.heads.shape
    reach = radius + 0.71 * size
    for wall in range(len(ends)):
        left, right = min(ends[wall, 0], ends[wall, 2]), max(ends[wall, 0], ends[wall, 2])
        top, bottom = min(ends[wall, 1], ends[wall, 3]), max(ends[wall, 1], ends[wall, 3])
        for row in range(int(max(top / size, 0.0)), int(min(bottom / size + 3, rows))):
            for column in range(int(max(left / size, 0.0)), int(min(right / size + 3, columns))):
                dx, dy, _ = _foot(ends, wall, (column - 0.5) * size, (row - 0.5) * size)
                if dx * dx + dy * dy < reach * reach:
                    if count < len(tiles.entries):
                        tiles.entries[count, 0] = wall
                        tiles.entries[count, 1] = tiles.heads[row, column]
                        tiles.heads[row, column] = count
                    count += 1
    return count


@routine
def find_nearby(tiles: Tiles, entry: int, x: float, y: float, radius: float, near: Floats) -> int:
    """Fill `near` with the walls in reach, nearest first: both ends, then the foot, from (x, y)."""
    count = 0
    while entry >= 0:
        wall, entry = tiles.entries[entry, 0], tiles.entries[entry, 1]
        dx, dy, face = _foot(tiles.ends, wall, x, y)
        squared = dx * dx + dy * dy
        if squared >= radius * radius:
            continue
        at = count
        while at > 0 and near[at - 1, 6] > squared:
            for field in range(8):
                near[at, field] = near[at - 1, field]
            at -= 1
        count = min(count + 1, MOST_NEARBY)
        for end in range(2):
            near[at, 2 * end] = tiles.ends[wall, 2 * end] - x
            near[at, 2 * end + 1] = tiles.ends[wall, 2 * end + 1] - y
        near[at, 4], near[at, 5], near[at, 6], near[at, 7] = dx, dy, squared, face
    return count


@inline
def mirrors(near: Floats, count: int, far: float) -> tuple[float, float, float, float]:
    """Mirror particles: a droplet's images in the nearest wall, and the nearest across that.

    They make up for the water that cannot lie beyond a wall, so the surface meets it squarely.
    """
    first_x = first_y = second_x = second_y = far
    for at in range(count):
        x, y = 2 * near[at, 4], 2 * near[at, 5]
        if not near[at, 7]:
            continue
        if first_x == far:
            first_x, first_y = x, y
        elif x * first_x + y * first_y < 0.5 * abs(x * first_y - y * first_x):
            second_x, second_y = x, y
            break
    return first_x, first_y, second_x, second_y


@inline
def _where_positive(low: float, high: float, slope: float, offset: float) -> tuple[float, float]:
    """The part of low <= x <= high in which slope · x + offset is not negative."""
    if slope == 0:
        return (low, high) if offset >= 0 else (math.inf, high)
    return (max(low, -offset / slope), high) if slope > 0 else (low, min(high, -offset / slope))


@inline
def _shadow(near: Floats, at: int, y: float) -> tuple[float, float]:
    """The stretch of a row that a wall hides from the droplet: between its ends, and beyond it."""
    ax, ay, bx, by = near[at, 0], near[at, 1], near[at, 2], near[at, 3]
    turn = ax * by - ay * bx
    way = math.copysign(1.0, turn)
    low, high = _where_positive(-math.inf if turn else math.inf, math.inf, -way * ay, way * ax * y)
    low, high = _where_positive(low, high, way * by, -way * bx * y)
    return _where_positive(low, high, way * (by - ay), way * (ax - bx) * y - abs(turn))


@lanewise
def _hide(lane: Lanes, old: Lanes, first: Lanes, last: Lanes) -> Lanes:
    return old * (first - lane).at_least(lane - last).saturated()


@inline
def hide_shadows(
    weights: NDArray[np.float32], x: float, dy: float, near: Floats, count: int
) -> None:
    """Clear the nodes that the droplet cannot see. `x` is its place along the strip."""
    for at in range(count):
        low, high = _shadow(near, at, dy)
        _hide(weights, 0, (np.ceil(low + x), np.floor(high + x)))
