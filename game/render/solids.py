"""Fills any polygons, concave too, with smooth edges and a pattern that turns with each.

Coverage is found by signed-area accumulation: each edge adds to the columns that it crosses, and a
running sum along the line gives every pixel's share.
"""

import math
from typing import Any

import numpy as np
import pygame
from numpy import float32, int32
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.render.pixels import OPAQUE, Pixels, pixels_of

PLAIN, PLANKS, QUARTERS = range(3)
SOLID = np.dtype(
    [
        *((name, np.int64) for name in ("first", "stop")),  # its rows of the edges
        *((name, np.int64) for name in ("color", "pattern")),  # 0xRRGGBB, and one of the above
        *((name, float) for name in ("x", "y", "cos", "sin")),  # the pattern's origin and axis
        ("pitch", float),  # of planks
    ]
)

_LANES = 16
_TOP, _BOTTOM = 1.08, 0.8  # its brightness, since the light comes from above
_DARKER = 0.26  # where the pattern is


def fill_solids(surface: pygame.Surface, solids: NDArray[Any], edges: Floats) -> None:
    """All in pixels. A row of `edges` is x0, y0, x1, y1."""
    with pixels_of(surface) as pixels:
        _fill(pixels, solids, edges, np.zeros(pixels.right + 2, float32))


@inline
def _clamped(value: float, low: float, high: float) -> float:
    """Even if it is NaN."""
    return (value if value < high else high) if value > low else low


@inline
def _add_edge(sums: Any, edge: Floats, line: int, left: float, right: float) -> None:
    """The edge's part within one line of pixels."""
    start, end = _clamped(edge[1], line, line + 1.0), _clamped(edge[3], line, line + 1.0)
    if start == end:
        return
    slope = (edge[2] - edge[0]) / (edge[3] - edge[1])
    one, other = edge[0] + (start - edge[1]) * slope, edge[0] + (end - edge[1]) * slope
    low, high = min(one, other), max(one, other) + 1e-4
    height = (end - start) / (high - low)  # for each pixel across
    sums[int(left)] += height * max(min(high, left) - low, 0.0)
    low, high = _clamped(low, left, right), _clamped(high, left, right)
    for column in range(int(low), int(high) + 1):
        enter, leave = max(low, float(column)), min(high, column + 1.0)
        beyond = (enter + leave) / 2 - column  # the share of the pixel that lies before the edge
        sums[column] += height * (leave - enter) * (1 - beyond)
        sums[column + 1] += height * (leave - enter) * beyond


@inline
def _mixed(under: Any, shift: int, level: Any, cover: Any) -> Any:
    old = float32(int32(under >> shift & 255))
    return int32(old + (min(level, float32(255)) - old) * cover + float32(0.5)) << shift


@inline
def _paint_line(row: Any, covers: Any, solid: Any, x: float, y: float, light: float) -> None:
    """(x, y) is the first pixel, from the pattern's origin."""
    zero, half, one = float32(0), float32(0.5), float32(1)
    cos, sin, pitch = float32(solid.cos), float32(solid.sin), float32(solid.pitch)
    first_u, first_v = float32(x * cos + y * sin), float32(y * cos - x * sin)
    planks = float32(_DARKER * (solid.pattern == PLANKS))
    quarters = float32(_DARKER * (solid.pattern == QUARTERS))
    red_at, green_at, blue_at = plain(16), plain(8), plain(0)
    red, green = float32((solid.color >> 16) * light), float32((solid.color >> 8 & 255) * light)
    blue, per_pitch = float32((solid.color & 255) * light), one / pitch
    for at in range(len(row)):
        u, v = first_u + float32(int32(at)) * cos, first_v - float32(int32(at)) * sin
        seam = max(float32(1.1) - abs(v - np.floor(v * per_pitch + half) * pitch), zero)
        quarter = half + float32(2) * min(max(u, -half), half) * min(max(v, -half), half)
        shade, cover = one - planks * seam - quarters * quarter, min(abs(covers[at]), one)
        row[at] = (
            _mixed(row[at], red_at, red * shade, cover)
            | _mixed(row[at], green_at, green * shade, cover)
            | _mixed(row[at], blue_at, blue * shade, cover)
            | OPAQUE
        )
        covers[at] = 0


@inline
def _next_span(sums: NDArray[float32], start: int, right: int, edge: int) -> tuple[int, int]:
    """Turns the sums into covers, as far as the next stretch that has any. Returns its ends.

    Up to the view's `edge` it is whole vectors, which are much quicker than a few odd pixels.
    """
    while start < right and sums[np.uint32(start)] == 0:
        start += 1
    total, stop = float32(0), start
    while stop < right and (stop == start or abs(total) > 1e-3):
        for column in range(stop, min(stop + _LANES, edge)):
            total += sums[np.uint32(column)]
            sums[np.uint32(column)] = total if column < right else 0
        stop = min(stop + _LANES, edge)
    return start, stop


@kernel
def _fill(pixels: Pixels, solids: NDArray[Any], edges: Floats, sums: NDArray[float32]) -> None:
    for solid in solids:
        west, east, top, bottom = math.inf, -math.inf, math.inf, -math.inf
        for edge in range(solid.first, solid.stop):
            west, east = min(west, edges[edge, 0]), max(east, edges[edge, 0])
            top, bottom = min(top, edges[edge, 1]), max(bottom, edges[edge, 1])
        left = int(_clamped(west, pixels.left, pixels.right))
        right = int(_clamped(east + 1, left, pixels.right))
        first = int(_clamped(top, pixels.top, pixels.bottom))
        for line in range(first, int(_clamped(bottom + 1, first, pixels.bottom)) * (right > left)):
            for edge in range(solid.first, solid.stop):
                one, other = edges[np.uint32(edge), 1], edges[np.uint32(edge), 3]
                if min(one, other) < line + 1 and max(one, other) > line:
                    _add_edge(sums, edges[edge], line, float(left), float(right))
            light = _TOP + (_BOTTOM - _TOP) * _clamped((line - top) / (bottom - top), 0.0, 1.0)
            stop = left
            while stop < right:
                start, stop = _next_span(sums, stop, right, pixels.right)
                row = pixels.data[line * pixels.pitch + start : line * pixels.pitch + stop]
                x, y = start + 0.5 - solid.x, line + 0.5 - solid.y
                _paint_line(row, sums[start:], solid, x, y, light)
            sums[right] = sums[right + 1] = 0
