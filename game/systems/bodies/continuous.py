"""The last guard against tunnelling: the middle of a shape never crosses a static wall.

Speculative contacts stop nearly everything before it gets there. This catches a body that was
knocked or crushed within a step, after its contacts were made.
"""

import math
from typing import Any

from game.numerics.functions import sin_cos_degrees
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.systems.bodies.shapes import Shapes, turned
from game.systems.collision.static_colliders import (
    Path,
    StaticColliders,
    first_hit_outlined,
    height_above,
)

_TRIES = 4  # pushed back from one wall, a body may cross another


@inline
def _push_back(body: Any, shape: Any, static: StaticColliders) -> bool:
    """If the shape's middle crossed a wall, move the body back and stop that point there."""
    from_x = body.step_x + body.step_cos * shape.x - body.step_sin * shape.y
    from_y = body.step_y + body.step_sin * shape.x + body.step_cos * shape.y
    rx, ry = turned(body, shape.x, shape.y)
    x, y = body.x + rx, body.y + ry
    hit = first_hit_outlined(
        static, Path(from_x, from_y, x - from_x, y - from_y, 0.0, 0.0), plain(0)
    )
    if hit.surface < 0 or hit.side == 0:
        return False
    wall = static.records[hit.surface]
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
        crossed = body.inv_mass > 0 and len(static.grid.entries) > 0
        if not math.isfinite(body.x + body.y + body.angle + body.vx + body.vy + body.omega):
            _undo_step(body)
        for _ in range(_TRIES):
            if crossed:
                crossed = False
                for index in range(first, last):
                    crossed |= _push_back(body, shapes.records[index], static)
        if crossed:
            _undo_step(body)
        first = last
