"""One step of the bodies: Box2D v3's soft step, with its kicks placed as in velocity Verlet.

Each sub-step applies the forces and the last sub-step's impulses, solves the constraints as soft
springs, moves the bodies, and solves them again as rigid ones. That second pass takes back the
speed that undoing an overlap gave. A step begins and ends with half a kick, so a free fall is exact
and velocities belong to the same instant as positions.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from game.base import limits
from game.components import Records
from game.numerics.functions import DEGREES, sin_cos_degrees
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.systems.bodies import contact_solver, joint_solver
from game.systems.bodies.contact_solver import RIGID, Softness, softness
from game.systems.bodies.continuous import keep_inside, note_start
from game.systems.bodies.linkages import solve_joints
from game.systems.bodies.shapes import Shapes
from game.systems.collision.static_colliders import StaticColliders
from game.systems.force.field import ForceField, pull_of_one

SUB_STEPS = 4
LAST_SPAN = 1.5  # sub-steps that the impulses stand for when a step ends

# Radians of a constraint's spring in a sub-step, and its damping ratio. π/2 is 120 Hz at 120 ticks.
_BETWEEN_BODIES = (math.pi / 2, 10.0)
_AGAINST_WALLS = (math.pi, 10.0)
_JOINTS = (math.pi / 2, 2.0)
_SOFT, _RELAXING = range(2)  # the two passes
_BOUNCE_PASSES = 4  # a blow passes along a row of touching bodies
_HEAVIER, _BURDEN_A_SWEEP, _MOST_SWEEPS = 1.5, 4.0, 32
_FASTEST_SPIN = 1e4  # rad/s


class Constraints(NamedTuple):
    bodies: Records  # then the ground, and the kinematic walls' segments
    ground: int
    contacts: Records
    joints: Records
    h: float  # s; a sub-step


@inline
def accelerate(body: Any, field: ForceField) -> None:
    """Note a body's acceleration where it is now. `field` holds only what acts on bodies."""
    body.gravity_x, body.gravity_y = field.gravity_x, field.gravity_y
    if len(field.attractors):
        pull = pull_of_one(field, body.x, body.y, 0.0, 0.0, 1.0, 1.0, plain(0))
        body.gravity_x, body.gravity_y = pull[:2]
    body.ax = body.gravity_x + body.inv_mass * body.load_x if body.inv_mass else 0.0
    body.ay = body.gravity_y + body.inv_mass * body.load_y if body.inv_mass else 0.0


@routine
def _kick(system: Constraints, field: ForceField, span: float, given: float, kept: float) -> None:
    """Apply the forces for `span` seconds, and the warm start: `given` times the last impulses.

    The constraints then count `kept` times those impulses as what they have given.
    """
    bodies = system.bodies
    for body in bodies[: system.ground]:
        accelerate(body, field)
        body.vx += body.ax * span
        body.vy += body.ay * span
        body.omega += body.inv_inertia * body.load_torque * span
    for joint in system.joints:
        joint_solver.warm_start(joint, bodies[joint.a], bodies[joint.b], given, system.h, span)
        for at in range(len(joint.impulse)):
            joint.impulse[at] *= kept
    for contact in system.contacts:
        first, second, rub = contact.impulse[0], contact.impulse[1], contact.impulse[2]
        a, b = bodies[contact.a], bodies[contact.b]
        contact_solver.apply_impulses(contact, a, b, given * first, given * second, given * rub)
        for at in range(3):
            contact.impulse[at] *= kept


@inline
def _find_burdens(system: Constraints) -> float:
    """Note how many times its own mass of heavier bodies each one touches. Returns the most."""
    bodies, most = system.bodies, 0.0
    for body in bodies:
        body.burden = 0.0
    for contact in system.contacts:
        a, b = bodies[contact.a], bodies[contact.b]
        for light, heavy in ((a, b), (b, a)):
            if light.inv_mass > _HEAVIER * heavy.inv_mass > 0:
                light.burden += light.inv_mass / heavy.inv_mass
                most = max(most, light.burden)
    return min(most, _MOST_SWEEPS * _BURDEN_A_SWEEP)


@routine
def _solve(system: Constraints, span: float, kind: int, burden: float) -> None:
    """One pass over the constraints, whose impulses stand for `span` seconds.

    A light body passes on only a little of a heavy one's push at a time, and would tremble under
    it. So its contacts are swept again, to and fro.
    """
    bodies, h = system.bodies, system.h
    joints, walls, between = RIGID, RIGID, RIGID
    if kind == _SOFT:
        joints = softness(_JOINTS[0], _JOINTS[1], h, span)
        walls = softness(_AGAINST_WALLS[0], _AGAINST_WALLS[1], h, span)
        between = softness(_BETWEEN_BODIES[0], _BETWEEN_BODIES[1], h, span)
    solve_joints(system.joints, bodies, joints, h, span)
    per_h, count = 1 / h, len(system.contacts)
    for sweep in range(1 + int(burden / _BURDEN_A_SWEEP)):
        for at in range(count):
            contact = system.contacts[np.uint64(count - 1 - at if sweep & 1 else at)]
            a, b = bodies[contact.a], bodies[contact.b]
            if not sweep or max(a.burden, b.burden) >= sweep * _BURDEN_A_SWEEP:
                spring: Softness = between if a.inv_mass * b.inv_mass > 0 else walls
                contact_solver.solve(contact, a, b, contact.impulse, spring, per_h)


@inline
def _drift(system: Constraints) -> None:
    h = system.h
    for body in system.bodies[: system.ground]:
        square = body.vx * body.vx + body.vy * body.vy
        if square > limits.SPEED * limits.SPEED:
            slowed = limits.SPEED / math.sqrt(square)
            body.vx, body.vy = body.vx * slowed, body.vy * slowed
        body.omega = min(max(body.omega, -_FASTEST_SPIN), _FASTEST_SPIN)
        body.x, body.y = body.x + body.vx * h, body.y + body.vy * h
        body.angle += body.omega * h * DEGREES
        body.sin, body.cos = sin_cos_degrees(body.angle)
    for wall in system.bodies[system.ground + 1 :]:
        wall.x, wall.y = wall.x + wall.vx * h, wall.y + wall.vy * h
        sin, cos = sin_cos_degrees(wall.omega * h * DEGREES)
        wall.cos, wall.sin = wall.cos * cos - wall.sin * sin, wall.sin * cos + wall.cos * sin


@routine
def _refresh_and_bounce(system: Constraints, lag: float) -> None:
    bodies, contacts = system.bodies, system.contacts
    for joint in system.joints:
        joint_solver.refresh(joint, bodies[joint.a], bodies[joint.b])
    for turn in range(_BOUNCE_PASSES):
        bounced = False
        for at in range(len(contacts)):
            contact = contacts[len(contacts) - 1 - at if turn & 1 else at]
            a, b = bodies[contact.a], bodies[contact.b]
            if turn == 0:
                contact_solver.refresh(contact, a, b)
            bounced |= contact_solver.bounce(contact, a, b, system.h, lag)
        if not bounced:
            break


@inline
def _tally(system: Constraints) -> None:
    for joint in system.joints:
        joint_solver.tally(joint, system.bodies[joint.a], system.bodies[joint.b], system.h)
    for contact in system.contacts:
        for at in range(3):
            contact.total[at] += contact.impulse[at]


@routine
def advance(
    system: Constraints, field: ForceField, shapes: Shapes, static: StaticColliders, last_h: float
) -> None:
    """Move the bodies through one step, in which their contacts stay the same."""
    h, last_span = system.h, LAST_SPAN * last_h
    for body in system.bodies[: system.ground]:
        note_start(body)
    _refresh_and_bounce(system, 0.0)
    burden = _find_burdens(system)
    for sub_step in range(SUB_STEPS):
        span = h if sub_step else 0.5 * h
        _kick(system, field, span, span / last_span, span / last_span)
        _solve(system, span, plain(_SOFT), burden)
        _drift(system)
        _refresh_and_bounce(system, 0.5 * h)
        if sub_step == SUB_STEPS - 1:
            _kick(system, field, 0.5 * h, 0.5, LAST_SPAN)
            span = LAST_SPAN * h
        _solve(system, span, plain(_RELAXING), burden)
        _tally(system)
        last_span = span
    keep_inside(shapes, system.bodies, static)
