"""Plane geometry for shapes and tools. It feeds edits, so its bits are the same everywhere."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from game.base.trigonometry import direction_degrees, sin_cos_degrees
from game.scene.params import Box, Vec

Line = tuple[Vec, Vec]
ORIGIN = (0.0, 0.0)


def plus(a: Vec, b: Vec, times: float = 1.0) -> Vec:
    return a[0] + times * b[0], a[1] + times * b[1]


def minus(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1]


def scaled(a: Vec, times: float) -> Vec:
    return a[0] * times, a[1] * times


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Vec, b: Vec) -> float:
    """Above zero if b points to the left of a."""
    return a[0] * b[1] - a[1] * b[0]


def norm(a: Vec) -> float:
    return math.sqrt(dot(a, a))


def unit(a: Vec) -> Vec:
    largest = max(map(abs, a))  # so that the squares cannot underflow
    x, y = a[0] / largest, a[1] / largest
    length = math.sqrt(x * x + y * y)
    return x / length, y / length


def distance(a: Vec, b: Vec) -> float:
    return norm(minus(a, b))


def between(a: Vec, b: Vec, fraction: float) -> Vec:
    return plus(a, minus(b, a), fraction)


def heading(a: Vec) -> float:
    """Degrees anticlockwise from the right, from -180 to 180."""
    return direction_degrees(*a)


def polar(length: float, degrees: float) -> Vec:
    sine, cosine = sin_cos_degrees(float(degrees))
    return length * cosine, length * sine


def turned(point: Vec, degrees: float, about: Vec = ORIGIN) -> Vec:
    if degrees == 0:
        return point
    (cosine, sine), (x, y) = polar(1.0, degrees), minus(point, about)
    return about[0] + x * cosine - y * sine, about[1] + x * sine + y * cosine


def nearest_on(a: Vec, b: Vec, point: Vec) -> Vec:
    """The point of the segment from a to b that is nearest to `point`."""
    along = minus(b, a)
    squared = dot(along, along)
    return between(a, b, min(max(dot(minus(point, a), along) / squared, 0), 1)) if squared else a


def meeting(first: Line, second: Line) -> tuple[float, float] | None:
    """How far along each of two lines, as fractions, they meet; None if they are parallel."""
    along, other, gap = minus(*first[::-1]), minus(*second[::-1]), minus(second[0], first[0])
    turn = cross(along, other)
    return (cross(gap, other) / turn, cross(gap, along) / turn) if turn else None


def ring(middle: Vec, radius: float, count: int = 48) -> list[Vec]:
    """The corners of a regular polygon, anticlockwise from the right."""
    return [plus(middle, polar(radius, 360 * side / count)) for side in range(count)]


def arc(start: Vec, end: Vec, sag: float, sides_a_turn: int = 48) -> list[Vec]:
    """Points of the circular arc whose middle lies `sag` to the right of the chord's."""
    chord = minus(end, start)
    half = norm(chord) / 2
    radius = (half * half + sag * sag) / (2 * sag)  # below zero for an arc on the left
    middle = plus(between(start, end, 0.5), (-chord[1], chord[0]), (radius - sag) / (2 * half))
    sweep = 4 * heading((half, sag))
    count = max(math.ceil(round(abs(sweep) * sides_a_turn / 360, 6)), 8)
    inner = (tidy(turned(start, sweep * side / count, middle)) for side in range(1, count))
    return [start, *inner, end]


def edges(corners: Sequence[Vec]) -> list[Line]:
    """The sides of a polygon."""
    return [(corners[at - 1], corners[at]) for at in range(len(corners))]


def path_length(points: Sequence[Vec]) -> float:
    return math.fsum(distance(a, b) for a, b in pairwise(points))


def box_around(points: Iterable[Vec]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def corners(box: Box) -> tuple[Vec, ...]:
    """Anticlockwise from the bottom left."""
    left, bottom, right, top = box
    return (left, bottom), (right, bottom), (right, top), (left, top)


def centre(box: Box) -> Vec:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def sides(box: Box) -> Vec:
    """Its width and its height."""
    return box[2] - box[0], box[3] - box[1]


def box_at(middle: Vec, width: float, height: float) -> Box:
    half = (width / 2, height / 2)
    return (*tidy(minus(middle, half)), *tidy(plus(middle, half)))


def square(middle: Vec, reach: float) -> Box:
    return middle[0] - reach, middle[1] - reach, middle[0] + reach, middle[1] + reach


def in_polygon(polygon: Sequence[Vec], point: Vec) -> bool:
    """By the even-odd rule, along a ray to the right."""
    spanning = ((a, b) for a, b in edges(polygon) if (a[1] > point[1]) != (b[1] > point[1]))
    crossed = sum((cross(minus(b, a), minus(point, a)) > 0) == (b[1] > a[1]) for a, b in spanning)
    return crossed % 2 == 1


def inside(box: Box, point: Vec) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def tidy(point: Vec, decimals: int = 9) -> Vec:
    """Without the dust of binary fractions, so that a saved file reads 0.3."""
    return round(point[0], decimals) + 0.0, round(point[1], decimals) + 0.0


def decimals_for(step: float) -> int:
    """How many decimals tell apart numbers that are `step` apart."""
    return -int(f"{step:e}".partition("e")[2])


def to_figures(value: float, figures: int) -> float:
    return float(f"{value:.{figures - 1}e}")


def round_step(least: float) -> float:
    """The first of ..., 0.5, 1, 2, 5, 10, ... that is at least this."""
    steps = (float(f"{digit}e{-decimals_for(least)}") for digit in (1, 2, 5))
    return next((step for step in steps if step >= least), float(f"1e{1 - decimals_for(least)}"))
