"""The geometry of a rigid body: its parts about its centre of mass, and how its mass is spread."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.scene.params import Circle, Vec

Polyline = Sequence[Vec]


class BodyGeometry(NamedTuple):
    """A body as it starts. Its parts are relative to `centre`, with no point given twice."""

    centre: Vec
    polygons: tuple[Polyline, ...]  # anticlockwise
    circles: tuple[Circle, ...]
    lines: tuple[Polyline, ...]
    area: float  # m², of the polygons and circles
    length: float  # m, of the lines
    gyration: float  # m²; the moment of inertia of each kilogram
    radius: float  # to its furthest point


class _Part(NamedTuple):
    """A triangle, disc or rod."""

    weight: float  # its area or length
    x: float
    y: float
    gyration: float  # about (x, y)


def edges(polygon: Polyline) -> Iterator[tuple[Vec, Vec]]:
    return zip(polygon, [*polygon[1:], polygon[0]], strict=True)


def distinct(points: Polyline, closed: bool) -> list[Vec]:
    """Without the points that repeat the one before."""
    kept = [point for point, _ in itertools.groupby(points)]
    return kept[:-1] if closed and len(kept) > 1 and kept[0] == kept[-1] else kept


def _turn(a: Vec, b: Vec, c: Vec) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def signed_area(polygon: Polyline) -> float:
    """Above zero if it runs anticlockwise."""
    return math.fsum(_turn(polygon[0], a, b) for a, b in edges(polygon)) / 2


def crosses_itself(polygon: Polyline) -> bool:
    """Edges that only touch do not cross. Sort and sweep, along the axis with less overlap."""
    spans = [math.fsum(abs(a[axis] - b[axis]) for a, b in edges(polygon)) for axis in (0, 1)]
    widths = [max(each) - min(each) for each in zip(*polygon, strict=True)]
    if spans[0] * widths[1] > spans[1] * widths[0]:
        polygon = [(y, x) for x, y in polygon]
    open_edges: list[tuple[Vec, Vec, float, float]] = []
    for a, b in sorted(sorted(edge) for edge in edges(polygon)):
        low, high = sorted((a[1], b[1]))
        open_edges = [edge for edge in open_edges if edge[1][0] >= a[0]]
        for c, d, bottom, top in open_edges:
            straddles = top >= low and bottom <= high and _turn(a, b, c) * _turn(a, b, d) < 0
            if straddles and _turn(c, d, a) * _turn(c, d, b) < 0:
                return True
        open_edges.append((a, b, low, high))
    return False


def _square(a: Vec, b: Vec) -> float:
    return (b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1])


def _triangle(a: Vec, b: Vec, c: Vec) -> _Part:
    x, y = (a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3
    return _Part(_turn(a, b, c) / 2, x, y, (_square(a, b) + _square(b, c) + _square(c, a)) / 36)


def _rod(a: Vec, b: Vec) -> _Part:
    square = _square(a, b)
    return _Part(math.sqrt(square), (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, square / 12)


def geometry_of(
    polygons: Sequence[Polyline], circles: Sequence[Circle], lines: Sequence[Polyline]
) -> BodyGeometry:
    """Mass lies in the polygons and circles or, with neither, along the lines."""
    polygons = [distinct(polygon, closed=True) for polygon in polygons]
    polygons = [polygon if signed_area(polygon) > 0 else polygon[::-1] for polygon in polygons]
    solids = [_triangle(polygon[0], a, b) for polygon in polygons for a, b in edges(polygon)]
    solids += [_Part(math.pi * r * r, x, y, r * r / 2) for x, y, r in circles]
    rods = [_rod(a, b) for line in lines for a, b in itertools.pairwise(line)]
    parts = solids or rods
    total, (_, x0, y0, _) = math.fsum(part.weight for part in parts), parts[0]
    x = x0 + math.fsum(part.weight * (part.x - x0) for part in parts) / total
    y = y0 + math.fsum(part.weight * (part.y - y0) for part in parts) / total
    spreads = (part.weight * (part.gyration + _square((x, y), (part.x, part.y))) for part in parts)

    def centred(points: Polyline, closed: bool) -> Polyline:
        return tuple(distinct([(px - x, py - y) for px, py in points], closed))

    reaches = [math.sqrt(_square((x, y), point)) for point in itertools.chain(*polygons, *lines)]
    reaches += [math.sqrt(_square((x, y), (cx, cy))) + r for cx, cy, r in circles]
    return BodyGeometry(
        (x, y),
        tuple(centred(polygon, closed=True) for polygon in polygons),
        tuple((cx - x, cy - y, r) for cx, cy, r in circles),
        tuple(centred(line, closed=False) for line in lines),
        math.fsum(part.weight for part in solids),
        math.fsum(part.weight for part in rods),
        math.fsum(spreads) / total,
        max(reaches),
    )
