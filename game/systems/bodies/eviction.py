"""Moves droplets out of solid bodies: those that one was placed over, or that it crushed."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, Columns, Floats, Records
from game.numerics.arena import Arena, arena_in, take, zeros
from game.numerics.blocks import BLOCK
from game.numerics.functions import sin_cos_degrees
from game.numerics.intrinsics import lowest_bit, on_stack, plain
from game.numerics.jit import inline, kernel, routine
from game.numerics.scratch import Scratch
from game.scene.params import Vec
from game.storage.bodies import RigidBody
from game.storage.packing import packed
from game.storage.world import singleton
from game.systems.bodies.edges import with_bodies
from game.systems.bodies.packing import packed_bodies, surroundings
from game.systems.bodies.shapes import Shapes, place_shapes
from game.systems.bodies.strips import (
    COVER,
    Strips,
    chart,
    cover,
    is_covered,
    meeting,
    room_for_strips,
    strip_at,
)
from game.systems.collision.kinematic_walls import KinematicWalls, Leg, first_kinematic_hit
from game.systems.collision.static_colliders import Path, StaticColliders, first_hit_outlined

_WAYS = 16  # directions that are tried
_UPHILL = 3.0  # extra cost of rising, so that water is not put on deck
_CLEAR = 1e-6  # m beyond the surface
_CIRCLE_INSIDE, _CIRCLE_CLEAR = 0.998, 1.002  # of its radius: its edges lie between these
_MOST_SHAPES = 32  # that a way out may cross
_MOST_EDGES = 64


class Solids(NamedTuple):
    shapes: Shapes
    strips: Strips  # of their boxes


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
    shapes, strips = solids.shapes, solids.strips
    column, row = strip_at(strips, 0, x), strip_at(strips, 1, y)
    for word in range(strips.masks.shape[3]):
        bits = meeting(strips, word, column, row, column, row)
        while bits:
            index = 64 * word + lowest_bit(bits)
            shape = shapes.records[np.uint32(index)]
            if not shape.thin and _depth(shapes, shape, x, y)[0] > 0:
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


@inline
def _list_inside(
    arena: Arena, x: Floats, y: Floats, solids: Solids, inside: NDArray[np.uint32]
) -> int:
    strips, bits, found = solids.strips, zeros(arena, np.uint8, COVER), 0
    cover(strips, solids.shapes.boxes, bits)
    columns, rows = on_stack(BLOCK, np.uint32), on_stack(BLOCK, np.uint32)
    for start in range(0, len(x), BLOCK):
        xs, ys, count = x[start : start + BLOCK], y[start : start + BLOCK], 0
        for at in range(len(xs)):
            columns[at], rows[at] = strip_at(strips, 0, xs[at]), strip_at(strips, 1, ys[at])
        for at in range(len(xs)):  # with no branch, which would be a guess
            columns[np.uint32(count)], count = at, count + is_covered(bits, columns[at], rows[at])
        for at in columns[:count]:
            if _shape_at(solids, xs[at], ys[at]) >= 0:
                inside[found], found = start + at, found + 1
    return found


@kernel
def _evict(
    arena: Arena,
    drops: Columns,
    bodies: Records,
    shapes: Shapes,
    static: StaticColliders,
    edges: KinematicWalls,
    down: Vec,
    only_looks: bool,
) -> bool:
    """Returns whether any droplet was inside."""
    place_shapes(shapes, bodies, 0.0)
    solids = Solids(shapes, chart(arena, shapes.boxes))
    inside = take(arena, np.uint32, len(drops.x))
    count = _list_inside(arena, drops.x, drops.y, solids, inside)
    for row in inside[: 0 if only_looks else count]:
        at = drops.x[row], drops.y[row]
        shape = shapes.records[_shape_at(solids, at[0], at[1])]
        out = _depth(shapes, shape, at[0], at[1])[1:]
        drops.x[row], drops.y[row] = _new_place(solids, static, edges, at, out, down)
        drops.state[row] &= ~ASLEEP
    return count > 0


@packed(RigidBody)
def _has_lines() -> bool:
    return bool(packed_bodies().shapes.records["thin"][:-1].any())


def evict(drops: Columns, static: StaticColliders, walls: KinematicWalls) -> None:
    """Before the bodies move in a tick. `drops` are the live rows."""
    bodies, field = packed_bodies(), surroundings()[0]
    gravity = field.gravity or 1.0
    room = room_for_strips(len(bodies.shapes.boxes)) + 4 * len(drops.x)
    arena, lines = arena_in(singleton(Scratch), 2 * room), _has_lines()
    given = arena, drops, bodies.records[: bodies.ground], bodies.shapes, static
    down = field.gravity_x / gravity, field.gravity_y / gravity
    # Of the bodies' edges only lines bar a way out, and it costs much to pose them.
    if _evict(*given, walls, down, lines) and lines:
        _evict(*given, with_bodies(walls, bodies.records, moving=False), down, False)
