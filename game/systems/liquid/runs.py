"""Finds the segments near a place: they are put in runs that lie together, each with one box."""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline

TOUCH = 1e-4  # cells; barriers this close are joined. It is more than planes are set back
RUN = 32  # segments


def gathered(segments: Records) -> Records:
    """In strips, and from left to right in each. The segments of one wall stay in their order."""
    x, y, index = segments["x"], segments["y"], np.arange(len(segments))
    jumps = np.abs(x - np.roll(x + segments["dx"], 1)) + np.abs(y - np.roll(y + segments["dy"], 1))
    first = np.maximum.accumulate(np.where(jumps > TOUCH, index, 0))  # of each one's wall
    upwards = np.argsort(y[first], kind="stable")
    strips = index // (math.isqrt(len(segments) * RUN) + 1)
    return segments[upwards[np.lexsort((x[first][upwards], strips))]]


def boxes_of(segments: Records) -> Floats:
    """The left, bottom, right and top of each run."""
    starts = np.column_stack([segments["x"], segments["y"]])
    ends = starts + np.column_stack([segments["dx"], segments["dy"]])
    firsts = np.arange(0, len(segments), RUN)
    low = np.minimum.reduceat(np.minimum(starts, ends), firsts)
    high = np.maximum.reduceat(np.maximum(starts, ends), firsts)
    return np.hstack([low - TOUCH, high + TOUCH])


@inline
def overlaps(box: Floats, left: float, bottom: float, right: float, top: float) -> bool:
    return bool(left <= box[2] and right >= box[0] and bottom <= box[3] and top >= box[1])


@inline
def way_to(wall: Any, x: float, y: float) -> tuple[float, float]:
    """From a point to the nearest point of a segment."""
    x, y = x - wall.x, y - wall.y
    along = (x * wall.dx + y * wall.dy) / (wall.dx * wall.dx + wall.dy * wall.dy + 1e-300)
    along = min(max(along, 0.0), 1.0)
    return along * wall.dx - x, along * wall.dy - y


@inline
def touches(wall: Any, x: float, y: float) -> bool:
    x, y = way_to(wall, x, y)
    return x * x + y * y < TOUCH * TOUCH
