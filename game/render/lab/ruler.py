"""The ruler, and the points that it can snap to."""

import math
from collections.abc import Iterable

import numpy as np

from game.lab.ruler import Mark, Ruler
from game.lab.units import fixed, length
from game.render import draw
from game.render.lab.axes import round_step
from game.render.lab.view import LabView
from game.render.palette import faded

_CLOSEST_NOTCHES = 22  # pixels
_MOST_NOTCHES = 500
_ARC = 38  # pixels


def draw_marks(view: LabView, marks: Iterable[Mark], hover: Mark | None) -> None:
    color = view.palette.good
    for mark in marks:
        pixel = view.camera.to_pixel(mark.point)
        draw.ring(view.surface, pixel, 6 * view.scale, faded(color, 0.8), 1.5 * view.scale)
    if hover and hover.what:
        pixel = view.camera.to_pixel(hover.point)
        draw.ring(view.surface, pixel, 9 * view.scale, color, 2.5 * view.scale)
        view.label(str(hover), (pixel[0], pixel[1] + 7 * view.scale), (0, 1), color)


def draw_ruler(view: LabView, ruler: Ruler) -> None:
    surface, scale, color = view.surface, view.scale, view.palette.good
    start, end = view.camera.to_pixels([ruler.start.point, ruler.end.point])
    draw.dots(surface, [start, end], 4 * scale, color)
    pixels = math.dist(start, end)
    if pixels < 1:
        return
    along = (end - start) / pixels
    up = np.array([along[1], -along[0]]) * (1 if along[0] >= 0 else -1)
    draw.line(surface, tuple(start), tuple(end), color, 2.5 * scale)
    step = round_step(_CLOSEST_NOTCHES * scale / view.camera.scale) * view.camera.scale
    feet = start + along * step * np.arange(min(pixels // step + 1, _MOST_NOTCHES))[:, None]
    draw.segments(surface, np.hstack([feet, feet + up * 6 * scale]), color, 1.5 * scale)
    if abs(ruler.angle) >= 0.05 and pixels > _ARC * scale:
        level = [start, start + np.array([1.4 * _ARC * scale, 0])]
        draw.dashed(surface, level, faded(color, 0.7), scale, 3 * scale, 4 * scale)
        low, high = sorted((0, ruler.angle))
        draw.arc(surface, tuple(start), _ARC * scale, low, high, color, 1.5 * scale)
    middle = np.clip((start + end) / 2 + up * 6 * scale, 0, np.array(surface.get_size()) - 1)
    words = f"{length(ruler.length)} at {fixed(ruler.angle, 1)}°"
    view.label(words, tuple(middle), tuple(up), color, size=15)
