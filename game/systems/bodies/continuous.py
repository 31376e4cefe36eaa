"""The last guard against tunnelling: a shape's corners never go far through a static wall.

Speculative contacts stop nearly everything before it gets there. This catches a body that was
knocked or crushed within a step, after its contacts were made.
"""

import math
from typing import Any

from game.numerics.functions import sin_cos_degrees
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.scene.params import Vec
from game.systems.bodies.shapes import Shapes, turned
from game.systems.collision.grid import clearance
from game.systems.collision.static_colliders import (
    Path,
    StaticColliders,
    first_hit_outlined,
    height_above,
)

_WITHIN = 0.05  # of the way from a corner to the middle
_TRIES = 8  # pushed back from one wall, a body may cross another


@inline
def _at_start(body: Any, x: float, y: float) -> Vec:
    """Where a point of a body's frame was when the step began."""
    cos, sin = body.step_cos, body.step_sin
    return body.step_x + cos * x - sin * y, body.step_y + sin * x + cos * y


@routine
def _push_back(body: Any, shape: Any, point: Vec, static: StaticColliders) -> bool:
    """If a point of a shape crossed a wall, move the body back and stop that point there.

    A corner may cross towards the shape's middle, so that a body placed across a wall gets clear.
    """
    (from_x, from_y), (rx, ry) = (
        _at_start(body, point[0], point[1]),
        turned(body, point[0], point[1]),
    )
    x, y = body.x + rx, body.y + ry
    path = Path(from_x, from_y, x - from_x, y - from_y, 0.0, 0.0)
    hit = first_hit_outlined(static, path, plain(0))
    if hit.surface < 0:
        return False
    wall, middle = static.records[hit.surface], _at_start(body, shape.x, shape.y)
    if hit.side * height_above(wall, middle[0], middle[1]) <= 0:
        return False
    nx, ny = -wall.ty * hit.side, wall.tx * hit.side
    lift = max(0.1 * shape.slop, 1e-6) - hit.side * height_above(wall, x, y)
    body.x, body.y = body.x + nx * lift, body.y + ny * lift
    arm = rx * ny - ry * nx
    into = -(body.vx * nx + body.vy * ny + body.omega * arm)
    impulse = max(into, 0.0) / (body.inv_mass + body.inv_inertia * arm * arm)
    body.vx += body.inv_mass * impulse * nx
    body.vy += body.inv_mass * impulse * ny
    body.omega += body.inv_inertia * impulse * arm
    return True


@inline
def _guard(shapes: Shapes, shape: Any, body: Any, static: StaticColliders) -> bool:
    """Guard a line's two ends, a circle's centre, or the points just within a polygon's corners."""
    crossed = False
    for at in range(0, shape.count, 1 + shape.thin):
        corner = shapes.local[shape.first + at]
        point = corner.x + _WITHIN * (shape.x - corner.x), corner.y + _WITHIN * (shape.y - corner.y)
        if shape.thin:
            beside = shapes.local[shape.first + (at + 3) % 4]  # the two share an end's face
            skin = 0.5 * ((corner.x - beside.x) * corner.nx + (corner.y - beside.y) * corner.ny)
            point = (
                corner.x - skin * (corner.nx + beside.nx),
                corner.y - skin * (corner.ny + beside.ny),
            )
        crossed |= _push_back(body, shape, point, static)
    return crossed | _push_back(body, shape, (shape.x, shape.y), static)


@inline
def note_start(body: Any) -> None:
    body.step_x, body.step_y, body.step_angle = body.x, body.y, body.angle
    body.step_cos, body.step_sin = body.cos, body.sin


@inline
def _undo_step(body: Any) -> None:
    body.x, body.y, body.angle = body.step_x, body.step_y, body.step_angle
    body.sin, body.cos = sin_cos_degrees(body.angle)
    body.vx = body.vy = body.omega = 0.0


@routine
def keep_inside(shapes: Shapes, bodies: Any, static: StaticColliders) -> None:
    first, count = 0, len(shapes.boxes)
    while first < count:
        body, last = bodies[shapes.records[first].body], first + 1
        while last < count and shapes.records[last].body == shapes.records[first].body:
            last += 1
        reach = body.radius + abs(body.x - body.step_x) + abs(body.y - body.step_y)
        crossed = body.inv_mass > 0 and clearance(static.grid, body.x, body.y) <= reach
        if not math.isfinite(body.x + body.y + body.angle + body.vx + body.vy + body.omega):
            _undo_step(body)
        for _ in range(_TRIES):
            if crossed:
                crossed = False
                for index in range(first, last):
                    crossed |= _guard(shapes, shapes.records[index], body, static)
        if crossed:
            _undo_step(body)
        first = last
