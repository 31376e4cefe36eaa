"""A body's outlines where it stands, and how much of them lies under a level."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.components import Floats
from game.engine import queries
from game.engine.simulation import Simulation
from game.scene.items import Body

_TURN = np.exp(2j * np.pi * np.arange(96) / 96)  # such a polygon has a disc's area to 0.1%
_LEVELS = 48


def solids(sim: Simulation, body: Body) -> list[Floats]:
    """Its polygons and circles."""
    rims = [complex(x, y) + radius * _TURN for x, y, radius in body.geometry.circles]
    discs = [np.column_stack([rim.real, rim.imag]) for rim in rims]
    return _placed(sim, body, [*body.geometry.polygons, *discs])


def hollows(sim: Simulation, body: Body) -> list[Floats]:
    """What its lines would enclose, were each closed across its mouth."""
    return _placed(sim, body, [line for line in body.geometry.lines if len(line) > 2])


def _placed(sim: Simulation, body: Body, outlines: Sequence[ArrayLike]) -> list[Floats]:
    x, y, degrees = queries.body_pose(sim, body.name)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]])
    return [np.asarray(points) @ turn + (x, y) for points in outlines]


def area_under(outlines: Sequence[Floats], levels: ArrayLike) -> Floats:
    """For a level or for each, by Green's theorem: ∮ x dy along what is under it of each edge."""
    level, total = np.asarray(levels)[..., None], np.zeros(np.shape(levels))
    for points in outlines:
        (x, y), (to_x, to_y) = points.T, np.concatenate([points[1:], points[:1]]).T
        start, end = np.minimum(y, level), np.minimum(to_y, level)
        slope = (to_x - x) / np.where(to_y == y, 1, to_y - y)
        total += np.abs(((x + slope * ((start + end) / 2 - y)) * (end - start)).sum(axis=-1))
    return total


def filling(outlines: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Levels from the outlines' bottom to their top, and the area under each, to interpolate."""
    heights = np.concatenate(outlines)[:, 1]
    levels = np.linspace(heights.min(), heights.max(), _LEVELS)
    return levels, area_under(outlines, levels)


def across(outlines: Sequence[Floats], level: float) -> Floats:
    """The ends of a level line that reaches a little past the outlines."""
    xs = np.concatenate(outlines)[:, 0]
    spare = np.ptp(xs) / 8
    return np.array([(xs.min() - spare, level), (xs.max() + spare, level)])


def encloses(points: Floats, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """By the even-odd rule."""
    inside = np.zeros(len(x), bool)
    for (ax, ay), (bx, by) in zip(points, np.roll(points, -1, axis=0), strict=True):
        if ay != by:
            inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))
    return inside
