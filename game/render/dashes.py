"""Cuts a polyline into dashes."""

import math

import numpy as np
import pygame

from game.numerics.jit import inline, kernel
from game.render.stencil import Floats, narrowed

_MOST_DASHES = 20_000


def dashes_along(segments: Floats, view: pygame.Rect, dash: float, gap: float) -> Floats:
    """Those in the view. It overwrites `segments`: rows of x0, y0, x1, y1."""
    sides = float(view.left), float(view.top), float(view.right), float(view.bottom)
    most = len(segments) * (view.width + view.height) / max(dash + gap, 1)
    dashes = np.empty((min(int(most) + 1, _MOST_DASHES), 4))
    return dashes[: _cut_dashes(segments, sides, float(dash), float(gap), dashes)]


@inline
def _clip(segment: Floats, sides: tuple[float, float, float, float]) -> float:
    """Shortens it to its part in the view, and returns that part's length."""
    x, y, dx, dy = segment[0], segment[1], segment[2] - segment[0], segment[3] - segment[1]
    enter, leave = narrowed(0.0, 1.0, x, dx, sides[0], sides[2])
    enter, leave = narrowed(enter, leave, y, dy, sides[1], sides[3])
    if not (enter < leave and abs(dx) + abs(dy) < math.inf):
        x = y = dx = dy = 0.0
    segment[0], segment[1] = x + enter * dx, y + enter * dy
    segment[2], segment[3] = x + leave * dx, y + leave * dy
    return _length(segment)


@inline
def _length(segment: Floats) -> float:
    dx, dy = segment[2] - segment[0], segment[3] - segment[1]
    length = math.sqrt(dx * dx + dy * dy)
    return length if length > 1e-9 else 0.0


@kernel
def _cut_dashes(
    segments: Floats, sides: tuple[float, float, float, float], dash: float, gap: float, out: Floats
) -> int:
    """Each dash is straight, along the segment that holds its middle."""
    total = 0.0
    for row in range(len(segments)):
        total += _clip(segments[row], sides)
    period, count, reached = max(dash + gap, total / len(out), 1.0), 0, 0.0
    for row in range(len(segments)):
        segment, length = segments[row], _length(segments[row])
        end = reached + length
        stop = total if end >= total else end - dash / 2
        while length and count * period < stop and count < len(out):
            for tip in range(2):
                share = min(max((count * period + tip * dash - reached) / length, -0.5), 1.0)
                out[count, 2 * tip] = segment[0] + (segment[2] - segment[0]) * share
                out[count, 2 * tip + 1] = segment[1] + (segment[3] - segment[1]) * share
            count += 1
        reached = end
    return count
