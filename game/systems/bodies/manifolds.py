"""The narrow phase: where two convex shapes touch, or will within a step.

A manifold is a face of one shape, the reference, and up to two points of the other, the incident.
The face is found by the separating axis test. Among faces that separate the shapes now, the one
that still does when they meet is chosen, so a body is not stopped by a corner that it only passes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Floats, Records
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline
from game.scene.params import Vec
from game.systems.bodies.decomposition import MOST_CORNERS
from game.systems.bodies.shapes import Shapes

_AXES = 2 * MOST_CORNERS
_OPPOSED = -0.5  # the cosine below which a normal points against the side that a shape is on


class RelativePose(NamedTuple):
    """How the second shape of a pair stands to the first."""

    move_x: float  # its move in this step, relative to the first
    move_y: float
    margin: float
    slop: float
    side_x: float  # the way from the first to it, if known; a unit vector or zero
    side_y: float
    pressed: bool  # they touched on that side in the last step, so it holds even if one is through


class Manifold(NamedTuple):
    points: int
    flipped: bool  # the second shape is the reference
    round: bool  # the reference is a point or a circle, so the normal turns to follow the incident
    nx: float  # from the reference to the incident
    ny: float
    x: float  # on the reference face, or the reference point
    y: float
    x1: float  # the incident points, in order along (−ny, nx)
    y1: float
    x2: float
    y2: float


APART = Manifold(0, False, False, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@inline
def _lowest(corners: Records, shape: Any, nx: float, ny: float) -> float:
    lowest = math.inf
    for at in range(shape.first, shape.first + shape.count):
        corner = corners[np.uint64(at)]
        lowest = min(lowest, corner.x * nx + corner.y * ny)
    return lowest


@inline
def _face_gaps(
    corners: Records,
    shape: Any,
    other: Any,
    sign: float,
    approach: RelativePose,
    gaps: Floats,
    closings: Floats,
) -> float:
    """Note each face's gap to `other`, and how far that closes. Returns the widest gap.

    That is inf if they stay out of reach. `sign` is 1 if `shape` is the pair's first, or else −1.
    """
    widest = -math.inf
    for face in range(shape.count):
        corner = corners[np.uint64(shape.first + face)]
        nx, ny = corner.nx, corner.ny
        gap = _lowest(corners, other, nx, ny) - (corner.x * nx + corner.y * ny) - other.radius
        closing = -sign * (approach.move_x * nx + approach.move_y * ny)
        if approach.pressed and sign * (approach.side_x * nx + approach.side_y * ny) < _OPPOSED:
            gap = -math.inf
        if gap - max(closing, 0.0) > approach.margin:
            return math.inf
        gaps[face], closings[face] = gap, closing
        widest = max(widest, gap)
    return widest


@inline
def _time_of_impact(gaps: Floats, closings: Floats, count: int, slop: float) -> float:
    """The share of the step after which no face separates the shapes, or 1."""
    latest = 0.0
    for axis in range(count):
        room = gaps[axis] + slop
        if room > 0:
            if closings[axis] <= room:
                return 1.0
            latest = max(latest, room / closings[axis])
    return latest


@inline
def _last_to_close(
    gaps: Floats, closings: Floats, count: int, firsts: int, time: float, slop: float
) -> int:
    """Ties go to the first shape's faces, so that the reference does not flicker."""
    best, widest = 0, -math.inf
    for axis in range(count):
        gap = gaps[axis] - closings[axis] * time - 0.02 * slop * (axis >= firsts)
        if gaps[axis] > -slop and gap > widest:
            best, widest = axis, gap
    return best


@inline
def _way_out(shapes: Shapes, a: Any, b: Any, gaps: Floats, approach: RelativePose) -> int:
    """For shapes that overlap: the shallowest outer face on the right side, or −1."""
    firsts = a.count if a.count > 1 else 0
    best, widest = -1, -math.inf
    for axis in range(firsts + b.count):
        at, sign = (a.first + axis, 1.0) if axis < firsts else (b.first + axis - firsts, -1.0)
        face = shapes.placed[at]
        opposed = sign * (approach.side_x * face.nx + approach.side_y * face.ny) < _OPPOSED
        gap = gaps[axis] - 0.02 * approach.slop * (axis >= firsts)
        if gap > widest and not opposed and not shapes.inner[at]:
            best, widest = axis, gap
    return best


@inline
def _ends(corners: Records, shape: Any, face: int) -> tuple[Any, Any]:
    following = face + 1 if face + 1 < shape.count else 0
    return corners[np.uint64(shape.first + face)], corners[np.uint64(shape.first + following)]


@inline
def _most_opposed(corners: Records, shape: Any, nx: float, ny: float) -> int:
    best, lowest = 0, math.inf
    for face in range(shape.count):
        corner = corners[np.uint64(shape.first + face)]
        cosine = corner.nx * nx + corner.ny * ny
        best, lowest = (face, cosine) if cosine < lowest else (best, lowest)
    return best


@inline
def _only_grazes(corners: Records, incident: Any, tangent: Vec, span: Vec, slop: float) -> bool:
    """Whether a shape overlaps a face's span by no more than a resting body sinks in.

    Ignoring such corners lets a body slide over the joints of walls, and of other bodies' pieces.
    """
    (tx, ty), (low, high) = tangent, span
    start, end = _lowest(corners, incident, tx, ty), -_lowest(corners, incident, -tx, -ty)
    for width in (end - start, high - low):  # a line's tip is narrower than the slop
        slop = min(slop, 0.25 * width) if width > 0.01 * slop else slop
    return min(end - low, high - start) < slop


@inline
def _clip(
    corners: Records,
    reference: Any,
    face: int,
    incident: Any,
    flipped: bool,
    move: Vec,
    slop: float,
) -> Manifold:
    """The part of the incident edge that lies over the face once it has made `move`."""
    start, end = _ends(corners, reference, face)
    nx, ny = start.nx, start.ny
    tx, ty = -ny, nx
    shift = move[0] * tx + move[1] * ty
    low, high = start.x * tx + start.y * ty - shift, end.x * tx + end.y * ty - shift
    last, first = _ends(corners, incident, _most_opposed(corners, incident, nx, ny))
    begins, ends = first.x * tx + first.y * ty, last.x * tx + last.y * ty
    overlap = min(ends, high) - max(begins, low)
    if overlap < slop and (
        overlap < -0.01 * slop or _only_grazes(corners, incident, (tx, ty), (low, high), slop)
    ):
        return APART
    per_length = 1 / (ends - begins) if ends - begins > 1e-6 * slop else 0.0
    enter, leave = max(low - begins, 0.0) * per_length, max(ends - high, 0.0) * per_length
    ex, ey = last.x - first.x, last.y - first.y
    x1, y1, x2, y2 = (
        first.x + ex * enter,
        first.y + ey * enter,
        last.x - ex * leave,
        last.y - ey * leave,
    )
    points = 2 if overlap > 0.1 * slop else 1
    return Manifold(points, flipped, False, nx, ny, start.x, start.y, x1, y1, x2, y2)


@inline
def _polygons(shapes: Shapes, a: Any, b: Any, approach: RelativePose) -> Manifold:
    corners, slop, count = shapes.placed, approach.slop, a.count + b.count
    gaps, closings = on_stack(_AXES, np.float64), on_stack(_AXES, np.float64)
    widest = _face_gaps(corners, a, b, 1.0, approach, gaps, closings)
    if widest < math.inf:
        rest = gaps[a.count :], closings[a.count :]
        widest = max(widest, _face_gaps(corners, b, a, -1.0, approach, rest[0], rest[1]))
    if widest == math.inf:
        return APART
    time = _time_of_impact(gaps, closings, count, slop)
    if widest > -slop:
        axis = _last_to_close(gaps, closings, count, a.count, time, slop)
    else:
        axis = _way_out(shapes, a, b, gaps, approach)
    if axis < 0:
        return APART
    flipped = axis >= a.count
    reference, incident, face = (b, a, axis - a.count) if flipped else (a, b, axis)
    if shapes.inner[reference.first + face]:  # the piece beyond it is met first
        return APART
    time = -time if flipped else time
    move = approach.move_x * time, approach.move_y * time
    return _clip(corners, reference, face, incident, flipped, move, slop)


@inline
def _against_point(centre: Any, x: float, y: float) -> Manifold:
    dx, dy = centre.x - x, centre.y - y
    distance = math.sqrt(dx * dx + dy * dy)
    nx, ny = (dx / distance, dy / distance) if distance > 0 else (0.0, 1.0)
    return Manifold(1, True, True, nx, ny, x, y, centre.x, centre.y, centre.x, centre.y)


@inline
def _circle_and_polygon(
    shapes: Shapes, circle: Any, polygon: Any, approach: RelativePose
) -> Manifold:
    corners, slop = shapes.placed, approach.slop
    gaps, closings = on_stack(_AXES, np.float64), on_stack(_AXES, np.float64)
    widest = _face_gaps(corners, polygon, circle, -1.0, approach, gaps, closings)
    if widest == math.inf:
        return APART
    time = _time_of_impact(gaps, closings, polygon.count, slop)
    if widest > -circle.radius:
        face = _last_to_close(gaps, closings, polygon.count, plain(0), time, circle.radius)
    else:  # the centre is inside
        face = _way_out(shapes, circle, polygon, gaps, approach)
    if face < 0:
        return APART
    centre = corners[circle.first]
    start, end = _ends(corners, polygon, face)
    tx, ty = -start.ny, start.nx
    length = (end.x - start.x) * tx + (end.y - start.y) * ty
    now = (centre.x - start.x) * tx + (centre.y - start.y) * ty
    then = now - (approach.move_x * tx + approach.move_y * ty) * time
    rolling = abs(gaps[face]) < slop and 0 <= now <= length
    if rolling or 0 <= then <= length or widest <= -circle.radius:
        if shapes.inner[polygon.first + face]:
            return APART
        x, y = centre.x, centre.y
        return Manifold(1, True, False, start.nx, start.ny, start.x, start.y, x, y, x, y)
    nearer = start if then < 0 else end
    return _against_point(centre, nearer.x, nearer.y)


@inline
def manifold_of(shapes: Shapes, a: Any, b: Any, approach: RelativePose) -> Manifold:
    """If only one of the shapes is a circle, it must be `a`."""
    if a.count > 1:
        return _polygons(shapes, a, b, approach)
    if b.count > 1:
        return _circle_and_polygon(shapes, a, b, approach)
    other = shapes.placed[b.first]
    return _against_point(shapes.placed[a.first], other.x, other.y)
