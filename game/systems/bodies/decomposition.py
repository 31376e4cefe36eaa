"""Cuts a concave polygon into convex pieces: ear clipping, then Hertel and Mehlhorn's merging."""

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.jit import inline, kernel, portable

MOST_CORNERS = 8  # of a piece; the test of two pieces costs the product of their corners

Indices = NDArray[np.int64]


@portable
def _turn(points: Floats, a: int, b: int, c: int) -> float:
    """Above zero if the path a, b, c turns left."""
    ux, uy = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
    vx, vy = points[c, 0] - points[b, 0], points[c, 1] - points[b, 1]
    return float(ux * vy - uy * vx)


@inline
def _same_place(points: Floats, a: int, b: int) -> bool:
    return bool(points[a, 0] == points[b, 0] and points[a, 1] == points[b, 1])


@inline
def _is_ear(points: Floats, a: int, b: int, c: int, reflex: Indices, after: Indices) -> bool:
    """Only a reflex corner can be the first to intrude into a triangle."""
    if _turn(points, a, b, c) <= 0:
        return False
    for at in reflex:
        inside = _turn(points, c, a, at) >= 0 and _turn(points, a, b, at) >= 0
        if inside and _turn(points, b, c, at) >= 0 and after[at] >= 0:
            shared = _same_place(points, at, a) or _same_place(points, at, c)
            if not shared and not _same_place(points, at, b):
                return False
    return True


@kernel
def _clip_ears(
    points: Floats, reflex: Indices, before: Indices, after: Indices, triangles: Indices
) -> int:
    """Returns how many triangles it wrote. `before` and `after` link the corners that are left."""
    left, count, corner, misses = len(points), 0, 0, 0
    while left > 2:
        a, c = before[corner], after[corner]
        # A whole round without an ear leaves only corners that rounding has flattened.
        if misses < left and not _is_ear(points, a, corner, c, reflex, after):
            corner, misses = c, misses + 1
            continue
        if _turn(points, a, corner, c) > 0:
            triangles[count, 0], triangles[count, 1], triangles[count, 2] = a, corner, c
            count += 1
        after[a], before[c], after[corner] = c, a, -1
        # Skipping a corner gives well-shaped triangles, and not a fan of slivers.
        corner, left, misses = after[c], left - 1, 0
    return count


def _merged(points: Floats, triangles: list[list[int]]) -> list[list[int]]:
    """Remove each diagonal whose two sides together are still convex."""
    pieces = dict(enumerate(triangles))
    owner = {
        (piece[at - 1], piece[at]): number for number, piece in pieces.items() for at in range(3)
    }
    for a, b in list(owner):
        if a > b or (b, a) not in owner:
            continue
        kept, absorbed = owner[a, b], owner[b, a]
        one, other = pieces[kept], pieces[absorbed]
        one = one[one.index(b) :] + one[: one.index(b)]  # from b round to a
        other = other[other.index(a) :] + other[: other.index(a)]
        convex = min(_turn(points, one[-2], a, other[1]), _turn(points, other[-2], b, one[1])) >= 0
        if convex and len(one) + len(other) - 2 <= MOST_CORNERS:
            pieces[kept] = one + other[1:-1]
            del pieces[absorbed]
            owner.update({(other[at - 1], other[at]): kept for at in range(1, len(other))})
    return list(pieces.values())


def convex_pieces(points: Floats) -> list[list[int]]:
    """The corners of each piece of a simple polygon. All run anticlockwise, as it must."""
    count = len(points)
    reflex = [at for at in range(count) if _turn(points, at - 1, at, (at + 1) % count) <= 0]
    if not reflex and count <= MOST_CORNERS:
        return [list(range(count))]
    corners, triangles = np.arange(count), np.empty((count, 3), np.int64)
    links = np.roll(corners, 1), np.roll(corners, -1)
    found = _clip_ears(points, np.array(reflex, np.int64), *links, triangles)
    return _merged(points, triangles[:found].tolist())
