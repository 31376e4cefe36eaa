"""The convex shapes that bodies collide by, and walls in the same form.

A line is a thin rectangle and a wall's segment a rectangle of no thickness, so that one test serves
polygons, lines, walls and planes.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline, routine
from game.scene.items import Body
from game.scene.params import Vec
from game.systems.bodies.decomposition import convex_pieces

SLOP = 0.005  # of a body's radius: an overlap too small to matter
_SKIN = 0.003  # of a body's radius: half a line's thickness, so water is never crushed through it
_STOP = 0.5  # of its move in a step, by which a solid shape's margin grows
_FLAT = 1e-7  # radians
_MARGIN = 8.0  # slops; shapes this near each other have a contact, in case either is knocked

SHAPE = np.dtype(
    [
        ("key", np.uint64),  # the same from one edit to the next, which its index is not
        ("body", np.int64),
        ("first", np.int64),  # of its corners
        ("count", np.int64),  # 1 for a circle, whose corner is its centre
        ("radius", float),  # of a circle, or 0
        ("x", float),  # a point well inside it, in its body's frame
        ("y", float),
        ("reach", float),  # how far a turn of one radian can move its outline
        ("slop", float),
        ("friction", float),
        ("elasticity", float),
        ("thin", np.int64),  # 1 for a line
        # Set for each step, in the world's frame.
        ("move_x", float),  # how far its body's velocity would take it
        ("move_y", float),
        ("margin", float),  # how far any of it may stray from that move
    ]
)
# A corner, and the outward normal of the face that runs anticlockwise from it.
CORNER = np.dtype([(name, float) for name in ("x", "y", "nx", "ny")])


class Shapes(NamedTuple):
    """The last record and its four corners are spare: each wall is put there to be tested."""

    records: Records
    local: Records  # corners, in their body's frame
    placed: Records  # the same, in the world's
    inner: Any  # for each corner, whether its face is a cut through a concave polygon
    boxes: Floats  # left, bottom, right, top of all that each may touch in this step


_Corner = tuple[float, float, float, float, bool]


def _faces(points: Sequence[Vec], inner: Sequence[bool]) -> list[_Corner]:
    corners = []
    for (x, y), (to_x, to_y), cut in zip(points, [*points[1:], points[0]], inner, strict=True):
        dx, dy = to_x - x, to_y - y
        if length := math.sqrt(dx * dx + dy * dy):
            corners.append((x, y, dy / length, -dx / length, cut))
    return corners


def _without_flat_corners(corners: list[_Corner]) -> list[_Corner]:
    """Two faces in one line would tie in the separating axis test, and the wrong one might win."""
    bent = [
        at
        for at, (_, _, nx, ny, _) in enumerate(corners)
        if abs(nx - corners[at - 1][2]) + abs(ny - corners[at - 1][3]) > _FLAT
    ]
    cuts, ends = [corner[4] for corner in corners * 2], [*bent[1:], bent[0] + len(corners)]
    return [(*corners[at][:4], all(cuts[at:end])) for at, end in zip(bent, ends, strict=True)]


def _thin_rectangle(a: Vec, b: Vec, skin: float) -> list[_Corner]:
    _, _, nx, ny, _ = _faces([a, b], [False, False])[0]
    corners = []
    for x, y in (a, b, b, a):
        corners.append((x + (nx + ny) * skin, y + (ny - nx) * skin, nx, ny, False))
        nx, ny = -ny, nx
    return corners


def _parts(body: Body) -> Iterator[tuple[list[_Corner], float, bool]]:
    """Each convex part's corners about the centre of mass, its radius, and if it is a line."""
    geometry = body.geometry
    for polygon in geometry.polygons:
        for piece in convex_pieces(np.array(polygon)):
            following = zip(piece, [*piece[1:], piece[0]], strict=True)
            inner = [(a + 1) % len(polygon) != b for a, b in following]
            yield _without_flat_corners(_faces([polygon[at] for at in piece], inner)), 0.0, False
    for x, y, radius in geometry.circles:
        yield [(x, y, 0.0, 0.0, False)], radius, False
    skin = 0.0 if body.fixed else _SKIN * geometry.radius
    for line in geometry.lines:
        for a, b in itertools.pairwise(line):
            yield _thin_rectangle(a, b, skin), 0.0, True


class BodyShapes(NamedTuple):
    """One body's rows of `Shapes`, as bytes: thousands of these join far faster than arrays do."""

    records: bytes
    corners: bytes
    inner: bytes


def shapes_of(body: Body, key: int) -> BodyShapes:
    surface = (SLOP * body.geometry.radius, body.friction, body.elasticity)
    records, corners = [], []
    for number, (part, radius, thin) in enumerate(_parts(body)):
        x, y = (math.fsum(corner[axis] for corner in part) / len(part) for axis in (0, 1))
        reach = math.sqrt(max(px * px + py * py for px, py, *_ in part))
        records.append(
            (key + number, 0, 0, len(part), radius, x, y, reach, *surface, thin, 0, 0, 0)
        )
        corners += part
    return BodyShapes(
        np.array(records, SHAPE).tobytes(),
        np.array([corner[:4] for corner in corners], CORNER).tobytes(),
        bytes(corner[4] for corner in corners),
    )


def pack_shapes(bodies: Sequence[BodyShapes]) -> Shapes:
    spare = BodyShapes(bytes(SHAPE.itemsize), bytes(4 * CORNER.itemsize), bytes(4))
    joined = [bytearray().join(column) for column in zip(*bodies, spare, strict=True)]
    records: Records = np.frombuffer(joined[0], SHAPE)
    local, inner = np.frombuffer(joined[1], CORNER), np.frombuffer(joined[2], bool)
    counts = [len(body.records) // SHAPE.itemsize for body in bodies]
    records["body"][:-1] = np.repeat(np.arange(len(bodies)), counts)
    records["count"][-1] = 4
    records["first"] = np.cumsum(records["count"]) - records["count"]
    return Shapes(records, local, local.copy(), inner, np.zeros((len(records) - 1, 4)))


@inline
def turned(body: Any, x: float, y: float) -> Vec:
    """A vector of a body's frame, in the world's."""
    return body.cos * x - body.sin * y, body.sin * x + body.cos * y


@inline
def unturned(body: Any, x: float, y: float) -> Vec:
    """A vector of the world's frame, in a body's."""
    return body.cos * x + body.sin * y, body.cos * y - body.sin * x


@inline
def _speed(body: Any) -> float:
    spin = 0.0 if body.round else abs(body.omega) * body.radius
    return math.sqrt(body.vx * body.vx + body.vy * body.vy) + spin


@inline
def _place(shapes: Shapes, index: int, body: Any, step: float, fastest: float) -> None:
    shape = shapes.records[index]
    left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
    for at in range(shape.first, shape.first + shape.count):
        local, corner = shapes.local[at], shapes.placed[at]
        x, y = turned(body, local.x, local.y)
        corner.x, corner.y = body.x + x, body.y + y
        corner.nx, corner.ny = turned(body, local.nx, local.ny)
        left, right = min(left, corner.x), max(right, corner.x)
        bottom, top = min(bottom, corner.y), max(top, corner.y)
    shape.move_x, shape.move_y = body.vx * step, body.vy * step
    fall = 0.5 * (abs(body.ax) + abs(body.ay)) * step * step  # unless something holds it up
    swing = min(abs(body.omega) * step, 2.0) * shape.reach
    # It may be stopped within the step. A line, which has no depth to recover in, may be knocked.
    jolt = min(2 * fastest * step, body.radius) if shape.thin else 0.0
    jolt = max(jolt, min(_STOP * _speed(body) * step, body.radius))
    shape.margin = fall + swing + jolt + 0.5 * _MARGIN * shape.slop
    pad, box = shape.margin + shape.radius, shapes.boxes[index]
    box[0], box[1] = left + min(shape.move_x, 0.0) - pad, bottom + min(shape.move_y, 0.0) - pad
    box[2], box[3] = right + max(shape.move_x, 0.0) + pad, top + max(shape.move_y, 0.0) + pad


@routine
def place_shapes(shapes: Shapes, bodies: Records, step: float) -> None:
    """Put the shapes where their bodies are, and box all that they may reach in `step` seconds."""
    fastest = 0.0
    for body in bodies:
        fastest = max(fastest, _speed(body))
    for index in range(len(shapes.boxes)):
        _place(shapes, index, bodies[shapes.records[index].body], step, fastest)


@inline
def place_segment(shapes: Shapes, x: float, y: float, tx: float, ty: float, length: float) -> None:
    """Make the spare shape the segment from (x, y) along the unit vector (tx, ty)."""
    nx, ny = ty, -tx
    for at in range(4):
        corner, along = shapes.placed[len(shapes.placed) - 4 + at], length * (0 < at < 3)
        corner.x, corner.y, corner.nx, corner.ny = x + tx * along, y + ty * along, nx, ny
        nx, ny = -ny, nx
