"""Moves droplets out of solid bodies: those that one was placed over, or that it crushed."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, Columns, Floats
from game.numerics.blocks import BLOCK
from game.numerics.functions import sin_cos_degrees
from game.numerics.intrinsics import lowest_bit, on_stack, plain
from game.numerics.jit import inline, kernel, routine
from game.scene.params import Vec
from game.storage.bodies import RigidBody
from game.storage.packing import packed
from game.systems.bodies.edges import with_bodies
from game.systems.bodies.packing import packed_bodies, surroundings
from game.systems.bodies.shapes import Shapes, place_shapes
from game.systems.collision.kinematic_walls import KinematicWalls, Leg, first_kinematic_hit
from game.systems.collision.static_colliders import Path, StaticColliders, first_hit_outlined

_WAYS = 16  # directions that are tried
_UPHILL = 3.0  # extra cost of rising, so that water is not put on deck
_CLEAR = 1e-6  # m beyond the surface
_CIRCLE_INSIDE, _CIRCLE_CLEAR = 0.998, 1.002  # of its radius: its edges lie between these
_MOST_SHAPES = 32  # that a way out may cross
_MOST_EDGES = 64
_STRIPS = 256  # along each axis


class Solids(NamedTuple):
    """The solid shapes, with a bit for each in every upright and level strip that its box meets."""

    shapes: Shapes
    masks: NDArray[np.uint64]  # by axis, strip and word
    frame: Floats  # for each axis, where its strips start and how many there are to a metre


@inline
def _strip(frame: Floats, axis: int, at: float) -> np.uint32:
    place = (at - frame[axis, 0]) * frame[axis, 1]
    return np.uint32(np.int32(min(place, _STRIPS - 1.0) if place > 0 else 0.0))


@inline
def _chart(solids: Solids) -> None:
    """The first and last strips of each axis stand for all beyond, and stay empty."""
    boxes, frame = solids.shapes.boxes, solids.frame
    for axis in range(2):
        low, high = math.inf, -math.inf
        for box in boxes:
            low, high = min(low, box[axis]), max(high, box[axis + 2])
        frame[axis, 1] = (_STRIPS - 4) / (high - low)
        frame[axis, 0] = low - 2 / frame[axis, 1]
        for index in range(len(boxes)):
            first, last = (
                _strip(frame, axis, boxes[index, axis]),
                _strip(frame, axis, boxes[index, axis + 2]),
            )
            for strip in range(first, 0 if solids.shapes.records[index].thin else last + 1):
                solids.masks[axis, strip, index >> 6] |= np.uint64(1) << np.uint64(index & 63)


@inline
def _depth(shapes: Shapes, shape: Any, x: float, y: float) -> tuple[float, float, float]:
    """How far inside a shape a point is, and the nearest way out."""
    if shape.count == 1:
        dx, dy = x - shapes.placed[shape.first].x, y - shapes.placed[shape.first].y
        distance = math.sqrt(dx * dx + dy * dy)
        nx, ny = (dx / distance, dy / distance) if distance > 0 else (1.0, 0.0)
        return _CIRCLE_INSIDE * shape.radius - distance, nx, ny
    least, nx, ny = math.inf, 0.0, 0.0
    for at in range(np.uint32(shape.first), np.uint32(shape.first + shape.count)):
        face = shapes.placed[at]
        depth = (face.x - x) * face.nx + (face.y - y) * face.ny
        least, nx, ny = (depth, face.nx, face.ny) if depth < least else (least, nx, ny)
    return least, nx, ny


@inline
def _shape_at(solids: Solids, x: float, y: float) -> int:
    """The first solid shape that holds a point, or −1."""
    column, row = _strip(solids.frame, 0, x), _strip(solids.frame, 1, y)
    for word in range(solids.masks.shape[2]):
        bits = solids.masks[0, column, word] & solids.masks[1, row, word]
        while bits:
            index = 64 * word + lowest_bit(bits)
            if _depth(solids.shapes, solids.shapes.records[index], x, y)[0] > 0:
                return int(index)
            bits &= bits - np.uint64(1)
    return -1


@inline
def _exit(shapes: Shapes, shape: Any, x: float, y: float, way: Vec) -> float:
    """How far a ray from inside a shape runs in it."""
    if shape.count == 1:
        dx, dy = x - shapes.placed[shape.first].x, y - shapes.placed[shape.first].y
        along, radius = dx * way[0] + dy * way[1], _CIRCLE_CLEAR * shape.radius
        return float(math.sqrt(along * along + radius * radius - dx * dx - dy * dy) - along)
    least = math.inf
    for at in range(shape.first, shape.first + shape.count):
        face = shapes.placed[at]
        speed = way[0] * face.nx + way[1] * face.ny
        if speed > 0:
            least = min(least, ((face.x - x) * face.nx + (face.y - y) * face.ny) / speed)
    return least


@routine
def _way_out(solids: Solids, x: float, y: float, way: Vec) -> float:
    """How far a ray runs until it is in no solid."""
    length = 0.0
    for _ in range(_MOST_SHAPES):
        at_x, at_y = x + way[0] * length, y + way[1] * length
        index = _shape_at(solids, at_x, at_y)
        if index < 0:
            return length
        length += _exit(solids.shapes, solids.shapes.records[index], at_x, at_y, way) + _CLEAR
    return math.inf


@routine
def _is_open(
    static: StaticColliders, edges: KinematicWalls, x: float, y: float, dx: float, dy: float
) -> bool:
    """Whether a move crosses no wall, plane or line."""
    if first_hit_outlined(static, Path(x, y, dx, dy, 0.0, 0.0), static.planes).surface >= 0:
        return False
    skip = plain(-1)
    for _ in range(_MOST_EDGES):
        hit = first_kinematic_hit(edges, Leg(x, y, dx, dy, plain(0), 0.0), plain(-1), skip)
        if hit.surface < 0 or not edges.records[hit.surface].solid:
            return hit.surface < 0
        done = min(hit.s + _CLEAR / (abs(dx) + abs(dy)), 1.0)
        x, y, dx, dy, skip = (
            x + dx * done,
            y + dy * done,
            dx * (1 - done),
            dy * (1 - done),
            hit.surface,
        )
    return False


@routine
def _new_place(
    solids: Solids, static: StaticColliders, edges: KinematicWalls, at: Vec, out: Vec, down: Vec
) -> Vec:
    """The nearest place outside, mirrored in the surface if there is room, so that none heap up."""
    (x, y), cheapest, best_x, best_y = at, math.inf, 0.0, 0.0
    for number in range(_WAYS):
        sine, cosine = sin_cos_degrees(360 * number / _WAYS)
        way = cosine * out[0] - sine * out[1], sine * out[0] + cosine * out[1]
        length = _way_out(solids, x, y, way)
        cost = length * (1 + _UPHILL * max(-(way[0] * down[0] + way[1] * down[1]), 0.0))
        if cost < cheapest and _is_open(static, edges, x, y, way[0] * length, way[1] * length):
            cheapest, best_x, best_y = cost, way[0] * length, way[1] * length
    for stretch in (2.0, 1.5, 1.1):
        dx, dy = stretch * best_x, stretch * best_y
        if _shape_at(solids, x + dx, y + dy) < 0 and _is_open(static, edges, x, y, dx, dy):
            return x + dx, y + dy
    return x + best_x, y + best_y


@kernel
def _first_inside(drops: Columns, solids: Solids) -> int:
    """It charts the solids first."""
    _chart(solids)
    columns, rows = on_stack(BLOCK, np.uint32), on_stack(BLOCK, np.uint32)
    boxed = on_stack(BLOCK, np.uint32)
    for start in range(0, len(drops.x), BLOCK):
        xs, ys = drops.x[start : start + BLOCK], drops.y[start : start + BLOCK]
        for at in range(len(xs)):
            columns[at], rows[at] = _strip(solids.frame, 0, xs[at]), _strip(solids.frame, 1, ys[at])
        count, masks = 0, solids.masks
        for at in range(len(xs)):  # with no branch, which would be a guess
            bits = np.uint64(0)
            for word in range(masks.shape[2]):
                bits |= masks[0, columns[at], word] & masks[1, rows[at], word]
            boxed[np.uint32(count)], count = at, count + (bits != 0)
        for at in boxed[:count]:
            if _shape_at(solids, xs[at], ys[at]) >= 0:
                return start + int(at)
    return len(drops.x)


@kernel
def _evict(
    drops: Columns,
    first: int,
    solids: Solids,
    static: StaticColliders,
    edges: KinematicWalls,
    down: Vec,
) -> None:
    for row in range(np.uint32(first), np.uint32(len(drops.x))):
        at = drops.x[row], drops.y[row]
        index = _shape_at(solids, at[0], at[1])
        if index >= 0:
            out = _depth(solids.shapes, solids.shapes.records[index], at[0], at[1])[1:]
            drops.x[row], drops.y[row] = _new_place(solids, static, edges, at, out, down)
            drops.state[row] &= ~ASLEEP


@packed(RigidBody)
def _has_lines() -> bool:
    return bool(packed_bodies().shapes.records["thin"][:-1].any())


def evict(drops: Columns, static: StaticColliders, walls: KinematicWalls) -> None:
    """Before the bodies move in a tick. `drops` are the live rows."""
    bodies, field = packed_bodies(), surroundings()[0]
    shapes = bodies.shapes
    place_shapes(shapes, bodies.records[: bodies.ground], 0.0)
    masks = np.zeros((2, _STRIPS, len(shapes.boxes) // 64 + 1), np.uint64)
    solids = Solids(shapes, masks, np.empty((2, 2)))
    if (first := _first_inside(drops, solids)) < len(drops.x):
        if _has_lines():  # no other edge bars a way out
            walls = with_bodies(walls, bodies.records, moving=False)
        gravity = field.gravity or 1.0
        down = field.gravity_x / gravity, field.gravity_y / gravity
        _evict(drops, first, solids, static, walls, down)
