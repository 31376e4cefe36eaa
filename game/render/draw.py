"""Smooth, translucent lines and shapes, in pixels.

Any coordinate is safe, however far outside the view: pygame's own lines take seconds to reach a
point 1e9 pixels away, and never reach NaN.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar

import numpy as np
import pygame
from numpy.typing import ArrayLike

from game.render.commands import submit
from game.render.dashes import dashes_along
from game.render.palette import Color, faded
from game.render.pixels import raster_of
from game.render.stencil import Floats, Stencil, cut_polygon, cut_segments, paint_box
from game.scene.params import Vec

Strokes = list[tuple[Stencil, Color]]

_recording: ContextVar[Strokes | None] = ContextVar("recording", default=None)


def recorded(draw: Callable[[], None]) -> Strokes:
    """The lines and polygons that `draw` would paint, in order. It must paint nothing else."""
    strokes: Strokes = []
    token = _recording.set(strokes)
    try:
        draw()
    finally:
        _recording.reset(token)
    return strokes


def _paint(surface: pygame.Surface, stencil: Stencil, color: Color) -> None:
    if (strokes := _recording.get()) is None:
        submit(stencil.paint, surface, color)
    else:
        strokes.append((stencil, color))


def _rows(values: ArrayLike, width: int) -> Floats:
    """Always the one type of array, so that each kernel is compiled once."""
    return np.array(values, np.float64, order="C").reshape(-1, width)


def joined(points: ArrayLike, closed: bool = False) -> Floats:
    """The segments of a polyline, as rows of x0, y0, x1, y1."""
    corners = _rows(points, 2)
    if closed:
        corners = np.concatenate((corners, corners[:1]))
    return np.concatenate((corners[:-1], corners[1:]), axis=1)


def segments(surface: pygame.Surface, ends: ArrayLike, color: Color, width: float = 1) -> None:
    """Strokes with round ends. A row of `ends` is x0, y0, x1, y1."""
    if width < 1:
        color, width = faded(color, width * (color[3] / 255 if len(color) == 4 else 1)), 1
    if len(rows := _rows(ends, 4)):
        _paint(surface, cut_segments(raster_of(surface), rows, width), color)


def line(surface: pygame.Surface, start: Vec, end: Vec, color: Color, width: float = 1) -> None:
    segments(surface, (*start, *end), color, width)


def polyline(
    surface: pygame.Surface, points: ArrayLike, color: Color, width: float = 1, closed: bool = False
) -> None:
    segments(surface, joined(points, closed), color, width)


def dots(surface: pygame.Surface, points: ArrayLike, radius: float, color: Color) -> None:
    centers = _rows(points, 2)
    segments(surface, np.concatenate((centers, centers), axis=1), color, 2 * radius)


def disc(surface: pygame.Surface, center: Vec, radius: float, color: Color) -> None:
    line(surface, center, center, color, 2 * radius)


def dashed(
    surface: pygame.Surface,
    points: ArrayLike,
    color: Color,
    width: float = 1,
    dash: float = 6,
    gap: float = 5,
    closed: bool = False,
) -> None:
    """Dashes along a polyline, or dots when `dash` is 0."""
    view = surface.get_rect().inflate(2 * width, 2 * width)
    segments(surface, dashes_along(joined(points, closed), view, dash, gap), color, width)


def arc_points(center: Vec, radius: float, start: float = 0, end: float = 360) -> Floats:
    """Points along an arc, whose angles are in degrees, anticlockwise as seen."""
    # This many chords stay within a tenth of a pixel of the circle.
    chords = abs(end - start) / 360 * 7 * math.sqrt(abs(radius))
    angles = np.radians(np.linspace(start, end, 8 + (int(chords) if chords < 2000 else 2000)))
    return np.stack((center[0] + radius * np.cos(angles), center[1] - radius * np.sin(angles)), 1)


def arc(
    surface: pygame.Surface,
    center: Vec,
    radius: float,
    start: float,
    end: float,
    color: Color,
    width: float = 1,
) -> None:
    polyline(surface, arc_points(center, radius, start, end), color, width)


def ring(
    surface: pygame.Surface, center: Vec, radius: float, color: Color, width: float = 1
) -> None:
    arc(surface, center, radius, 0, 360, color, width)


def polygon(surface: pygame.Surface, corners: ArrayLike, color: Color) -> None:
    """Filled. It must be convex."""
    _paint(surface, cut_polygon(raster_of(surface), _rows(corners, 2)), color)


def box(
    surface: pygame.Surface,
    rect: pygame.Rect | tuple[float, float, float, float],
    color: Color,
    radius: float = 0,
) -> None:
    """Filled, with round corners."""
    x, y, width, height = rect
    if width > 0 and height > 0 and math.isfinite(x + y + width + height):
        submit(paint_box, surface, (x, y, x + width, y + height), radius, color)


def arrow(surface: pygame.Surface, tail: Vec, tip: Vec, color: Color, width: float = 2) -> None:
    length = math.dist(tail, tip)
    if not 0 < length < math.inf:
        return
    head = min(3 * width + 4, length)
    x, y = (tip[0] - tail[0]) / length * head, (tip[1] - tail[1]) / length * head
    base = tip[0] - x, tip[1] - y
    line(surface, tail, base, color, width)
    barbs = [(base[0] - y * side, base[1] + x * side) for side in (0.45, -0.45)]
    polygon(surface, [tip, *barbs], color)
