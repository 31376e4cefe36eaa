"""The walls near a droplet, which hide nodes from it and mirror it. Lengths are in nodes."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.jit import inline, kernel, routine
from game.render.shader import Lanes, lanewise

MOST_NEARBY = 24  # walls that one droplet takes account of
# A nearby wall: its ends anticlockwise, and their cross product; its nearest point, that point's
# distance squared, and whether it is on the face.
_AX, _AY, _BX, _BY, _TURN, _FOOT_X, _FOOT_Y, SQUARED, _FACE = range(9)
FIELDS = 9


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
    """Fill `near` with the walls in reach, nearest first, and measured from (x, y)."""
    count = 0
    while entry >= 0:
        wall, entry = tiles.entries[entry, 0], tiles.entries[entry, 1]
        dx, dy, face = _foot(tiles.ends, wall, x, y)
        squared = dx * dx + dy * dy
        if squared >= radius * radius:
            continue
        at = count
        while at > 0 and near[at - 1, SQUARED] > squared:
            for field in range(FIELDS):
                near[at, field] = near[at - 1, field]
            at -= 1
        count, own, ends = min(count + 1, MOST_NEARBY), near[at], tiles.ends[wall]
        ax, ay, bx, by = ends[0] - x, ends[1] - y, ends[2] - x, ends[3] - y
        turn = ax * by - ay * bx
        own[_AX], own[_AY], own[_BX], own[_BY] = (ax, ay, bx, by) if turn > 0 else (bx, by, ax, ay)
        own[_TURN] = abs(turn) if turn else math.inf  # seen edge on, it casts no shadow
        own[_FOOT_X], own[_FOOT_Y], own[SQUARED], own[_FACE] = dx, dy, squared, face
    return count


@inline
def mirrors(near: Floats, count: int, far: float) -> tuple[float, float, float, float]:
    """Mirror particles: a droplet's images in the nearest wall, and the nearest across that.

    They make up for the water that cannot lie beyond a wall, so the surface meets it squarely.
    """
    first_x = first_y = second_x = second_y = far
    for at in range(count):
        x, y = 2 * near[at, _FOOT_X], 2 * near[at, _FOOT_Y]
        if not near[at, _FACE]:
            continue
        if first_x == far:
            first_x, first_y = x, y
        elif x * first_x + y * first_y < 0.5 * abs(x * first_y - y * first_x):
            second_x, second_y = x, y
            break
    return first_x, first_y, second_x, second_y


@lanewise
def _hide(lane: Lanes, old: Lanes, x: Lanes, y: Lanes, ends: Any, turn: Lanes) -> Lanes:
    """A wall's shadow lies between the rays to its ends, and beyond it: three cross products."""
    (ax, ay, bx, by), across = ends, lane - x
    # One form for both, so that two walls agree to the bit about the ray to their joint.
    past_a, past_b = ax * y - ay * across, bx * y - by * across
    shadow = past_a.at_most(past_b * -1).at_most(past_a - past_b - turn)
    seen: Lanes = (shadow * -1e30).saturated()
    return old * seen


@inline
def hide_shadows(
    weights: NDArray[np.float32], x: float, dy: float, near: Floats, count: int
) -> None:
    """Clear the nodes that the droplet cannot see. `x` is its place along the strip."""
    for at in range(count):
        wall = near[np.uint32(at)]
        _hide(weights, 0, (x, dy, (wall[_AX], wall[_AY], wall[_BX], wall[_BY]), wall[_TURN]))
