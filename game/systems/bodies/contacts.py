"""Makes a step's contacts from its pairs, and hands each the impulses that it had in the last."""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel, routine
from game.numerics.rng import mix
from game.scene.params import Vec
from game.systems.bodies.broad_phase import SHAPE_PAIR, STATIC_PAIR, Integers, split_pair
from game.systems.bodies.manifolds import Manifold, RelativePose, manifold_of
from game.systems.bodies.shapes import Shapes, place_segment, turned, unturned
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders, distance_along, height_above

_THIN_SLOP = 0.25  # well under a line's thickness, or its tip would slip through a wall's corner
_SAME_WAY = 0.7  # the cosine above which a new normal takes over the old one's impulses


class Walls(NamedTuple):
    """What bodies meet besides each other. To the solver each is a body that nothing can move."""

    static: StaticColliders
    kinematic: KinematicWalls
    ground: int  # the row that stands for the world; the kinematic segments' rows follow it


class Previous(NamedTuple):
    """The last step's contacts."""

    contacts: Records
    table: Integers  # room for a hash table of them; its length is a power of two
    same_tick: bool


@inline
def _slot(previous: Previous, key: Any) -> int:
    """Where a key is in the table, or else the empty slot where it would go."""
    mask = len(previous.table) - 1
    slot = np.int64(key >> np.uint64(1)) & mask
    while previous.table[slot] >= 0 and previous.contacts[previous.table[slot]].key != key:
        slot = (slot + 1) & mask
    return int(slot)


@inline
def _place_static(shapes: Shapes, shape: Any, box: Any, walls: Walls, index: int) -> None:
    """A plane becomes a segment that is far longer than the shape is wide or deep behind it."""
    wall, spare = walls.static.records[index], shapes.records[len(shapes.records) - 1]
    start, length = 0.0, wall.length
    if index < walls.static.planes:
        length = 8 * (box[2] - box[0] + box[3] - box[1] + abs(height_above(wall, box[0], box[1])))
        start = distance_along(wall, box[0], box[1]) - 0.5 * length
    x, y = wall.x + wall.tx * start, wall.y + wall.ty * start
    place_segment(shapes, x, y, wall.tx, wall.ty, length)
    spare.key = np.uint64(0)
    for value in (wall.x, wall.y, wall.tx, wall.ty):  # an edit elsewhere would change its index
        spare.key = mix(spare.key ^ np.uint64(np.int64(value * 1e9)))
    spare.body, spare.friction, spare.elasticity = walls.ground, wall.friction, wall.elasticity
    spare.move_x, spare.move_y, spare.margin = 0.0, 0.0, 4 * shape.slop


@inline
def _place_kinematic(
    shapes: Shapes, shape: Any, bodies: Records, walls: Walls, index: int, step: float
) -> None:
    wall, spare = walls.kinematic.records[index], shapes.records[len(shapes.records) - 1]
    row = bodies[walls.ground + 1 + index]
    x, y = row.x - row.cos * row.radius, row.y - row.sin * row.radius
    place_segment(shapes, x, y, row.cos, row.sin, 2 * row.radius)
    near = shapes.placed[shape.first]
    along = (near.x - row.x) * row.cos + (near.y - row.y) * row.sin
    swing = row.omega * min(max(along, -row.radius), row.radius)
    spare.key, spare.body = np.uint64(index), walls.ground + 1 + index
    spare.friction, spare.elasticity = wall.friction, wall.elasticity
    spare.move_x = (row.vx - swing * row.sin) * step
    spare.move_y = (row.vy + swing * row.cos) * step
    spare.margin = 4 * shape.slop + 2 * abs(row.omega) * step * (shape.reach + shape.radius)


@inline
def _side_of_wall(shapes: Shapes, shape: Any, body: Any) -> Vec:
    """The way from a shape's middle to the wall that is in the spare shape."""
    face = shapes.placed[len(shapes.placed) - 4]
    x, y = turned(body, shape.x, shape.y)
    height = (body.x + x - face.x) * face.nx + (body.y + y - face.y) * face.ny
    if abs(height) < 1e-6 * shape.slop:  # drawn exactly on the wall, it rests on it
        height = -(body.ax * face.nx + body.ay * face.ny)
    return (-face.nx, -face.ny) if height > 0 else (face.nx, face.ny)


@inline
def _fill(contact: Any, manifold: Manifold, bodies: Records, first: Any, second: Any) -> None:
    """Store the manifold in its bodies' frames, so that it follows them through the step."""
    reference, incident = (second, first) if manifold.flipped else (first, second)
    a, b = bodies[reference.body], bodies[incident.body]
    contact.a, contact.b, contact.points = reference.body, incident.body, manifold.points
    contact.flipped, contact.round = manifold.flipped, manifold.round
    contact.friction = max(first.friction, second.friction)
    contact.elasticity = max(first.elasticity, second.elasticity)
    contact.nx, contact.ny, contact.x, contact.y = manifold.nx, manifold.ny, manifold.x, manifold.y
    x, y = manifold.x - a.x, manifold.y - a.y
    if manifold.round:
        contact.face_x, contact.face_y = unturned(a, x, y)
        contact.offset = reference.radius
    else:
        contact.face_x, contact.face_y = unturned(a, manifold.nx, manifold.ny)
        contact.offset = x * manifold.nx + y * manifold.ny
    contact.radius = incident.radius
    contact.x1, contact.y1 = unturned(b, manifold.x1 - b.x, manifold.y1 - b.y)
    contact.x2, contact.y2 = unturned(b, manifold.x2 - b.x, manifold.y2 - b.y)
    for at in range(3):
        contact.impulse[at] = contact.total[at] = contact.reserve[at] = 0.0


@inline
def _carry(old: Any, new: Any, swap: bool, points: int) -> None:
    first, second = (old[1], old[0]) if swap else (old[0], old[1])
    new[0], new[1] = (first, second) if points == 2 else (first + second, 0.0)
    new[2] = old[2]


@inline
def _warm_start(contact: Any, old: Any, same_tick: bool) -> None:
    swap = contact.flipped != old.flipped
    if (contact.nx * old.nx + contact.ny * old.ny) * (-1 if swap else 1) > _SAME_WAY:
        _carry(old.impulse, contact.impulse, swap, contact.points)
        if same_tick:
            _carry(old.total, contact.total, swap, contact.points)


@routine
def _drop_hidden_corners(contacts: Records, first: int, last: int) -> int:
    """Of one circle's contacts, drop each with a corner that a face shields. Returns the new end.

    Such a corner is a joint in a surface, and would make a rolling ball hop.
    """
    at = first
    while at < last:
        corner, hidden = contacts[at], False
        for other in range(first, last if corner.round and corner.offset == 0 else first):
            face = contacts[other]
            height = (corner.x - face.x) * face.nx + (corner.y - face.y) * face.ny
            hidden |= not face.round and height < corner.slop
        if hidden:
            last -= 1
            contacts[at] = contacts[last]
        else:
            at += 1
    return last


@routine
def make_contacts(
    shapes: Shapes,
    bodies: Records,
    walls: Walls,
    pairs: Integers,
    previous: Previous,
    step: float,
    contacts: Records,
) -> int:
    """Returns how many it made. `pairs` must be sorted, and `contacts` as long."""
    previous.table[:] = -1
    for index in range(len(previous.contacts)):
        previous.table[_slot(previous, previous.contacts[index].key)] = index
    count, run = plain(0), plain(0)
    for at in range(len(pairs)):
        kind, index, other = split_pair(pairs[at])
        a, b = shapes.records[index], shapes.records[len(shapes.records) - 1]
        if at == 0 or pairs[at] != pairs[at - 1]:
            side, pressed, slop = (0.0, 0.0), False, a.slop
            if kind == SHAPE_PAIR:
                b = shapes.records[other]
                slop = min(a.slop, b.slop)
            elif kind == STATIC_PAIR:
                _place_static(shapes, a, shapes.boxes[index], walls, other)
            else:
                _place_kinematic(shapes, a, bodies, walls, other, step)
            key = mix(mix(a.key) + b.key)
            found = previous.table[_slot(previous, key)]
            if kind == STATIC_PAIR and other < walls.static.planes:
                plane = walls.static.records[other]
                side, pressed = (plane.ty, -plane.tx), True
            elif found >= 0 and _pressed(previous.contacts[found]):
                old = previous.contacts[found]
                side, pressed = (-old.nx, -old.ny) if old.flipped else (old.nx, old.ny), True
            elif kind != SHAPE_PAIR:
                side = _side_of_wall(shapes, a, bodies[a.body])
            move_x, move_y, margin = b.move_x - a.move_x, b.move_y - a.move_y, a.margin + b.margin
            graze = _THIN_SLOP * slop if a.thin or b.thin else slop
            approach = RelativePose(move_x, move_y, margin, graze, side[0], side[1], pressed)
            manifold = manifold_of(shapes, a, b, approach)
            if manifold.points:
                contact = contacts[count]
                contact.key, contact.slop, count = key, slop, count + 1
                _fill(contact, manifold, bodies, a, b)
                if found >= 0:
                    _warm_start(contact, previous.contacts[found], previous.same_tick)
        if at + 1 == len(pairs) or split_pair(pairs[at + 1])[:2] != (kind, index):
            run = count = _drop_hidden_corners(contacts, run, count) if a.count == 1 else count
    return int(count)


@inline
def _pressed(contact: Any) -> bool:
    return bool(contact.impulse[0] + contact.impulse[1] > 0 or contact.gap1 < 0 or contact.gap2 < 0)


@inline
def _segment_at(
    walls: KinematicWalls, index: int, share: float
) -> tuple[float, float, float, float]:
    """A kinematic segment's middle and half its extent, `share` of the way through the tick."""
    stages = len(walls.poses) - 1
    stage = min(int(share * stages), stages - 1)
    old, new, done = (
        walls.poses[stage, index],
        walls.poses[stage + 1, index],
        share * stages - stage,
    )
    ax, ay = old[0] + (new[0] - old[0]) * done, old[1] + (new[1] - old[1]) * done
    bx, by = old[2] + (new[2] - old[2]) * done, old[3] + (new[3] - old[3]) * done
    return 0.5 * (ax + bx), 0.5 * (ay + by), 0.5 * (bx - ax), 0.5 * (by - ay)


@kernel
def drive_walls(walls: Walls, bodies: Records, begin: float, end: float, step: float) -> None:
    """Give each kinematic segment's row its pose at `begin` and its motion to `end` of the tick."""
    for index in range(len(walls.kinematic.records)):
        row = bodies[walls.ground + 1 + index]
        row.x, row.y, ex, ey = _segment_at(walls.kinematic, index, begin)
        x, y, fx, fy = _segment_at(walls.kinematic, index, end)
        row.radius = math.sqrt(ex * ex + ey * ey)
        row.cos, row.sin = (ex / row.radius, ey / row.radius) if row.radius else (1.0, 0.0)
        row.vx, row.vy = (x - row.x) / step, (y - row.y) / step
        lengths = row.radius * math.sqrt(fx * fx + fy * fy)
        row.omega = (ex * fy - ey * fx) / lengths / step if lengths else 0.0
