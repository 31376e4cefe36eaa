"""How the bodies will answer the liquid's pressure in the coming tick.

The pressure solve needs each body's velocity as a linear function of the impulse on it. A trial
solve of the constraints, under a guess at that impulse, gives one point of it. The slope is the
body's mobility: its inverse mass, less every motion that the world forbids it. What one moving body
does to another is left at its trial value. That overstates the mobility, which is the stable way
to err, and costs nothing once the two are steady.
"""

from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, routine
from game.storage.bodies import GRAB
from game.systems.bodies import contact_solver, joint_solver
from game.systems.bodies.contact_solver import RIGID, Softness
from game.systems.bodies.joint_solver import AXIS, DAMPER, FRICTION, LOWER, MOTOR, UPPER
from game.systems.bodies.linkages import solve_joints
from game.systems.bodies.soft_step import Constraints, accelerate
from game.systems.force.field import ForceField

RESPONSE = np.dtype(
    [
        ("impulse", float, 3),  # the guess: along x and y, and of torque
        ("velocity", float, 3),  # at the tick's end, under it
        ("mobility", float, (3, 3)),  # velocity for each unit of further impulse
        ("before", float, 3),  # the velocity at the tick's start
        ("borrowed", float),  # kg; see `_steady`
    ]
)

_PASSES = 6
_LAYERS = 3  # a body that rests on one that cannot move is held too, so many deep
_DAMPED = Softness(0.0, 1e-12)  # rigid, but with springs and dampers
_HARDEST = 0.1  # of its radius: how far other bodies' push may seem to move one in a tick
_SPENT = 1e-9  # of a row's free mobility; with less left, the row is already forbidden


@inline
def _warm_start(system: Constraints, dt: float) -> None:
    bodies = system.bodies
    for joint in system.joints:
        a, b = bodies[joint.a], bodies[joint.b]
        joint_solver.refresh(joint, a, b)
        for at in range(len(joint.impulse)):
            joint.impulse[at] = joint.total[at] if at != DAMPER and joint.impulse[at] else 0.0
        joint_solver.warm_start(joint, a, b, 1.0, dt, dt)
    for contact in system.contacts:
        a, b = bodies[contact.a], bodies[contact.b]
        contact_solver.refresh(contact, a, b)
        pressed = contact.impulse[0] + contact.impulse[1] > 0
        for at in range(3):
            contact.impulse[at] = contact.total[at] * pressed
        first, second, rub = contact.impulse[0], contact.impulse[1], contact.impulse[2]
        contact_solver.apply_impulses(contact, a, b, first, second, rub)


@routine
def _forbid(response: Any, body: Any, x: float, y: float, arm: float, give: float) -> None:
    """Take one row out of a mobility, as far as a constraint with this `give` does.

    Along a rigid one the body keeps the velocity that it has. The trial's is less sure, and the
    liquid would have to follow it at any cost.
    """
    w, pushed, row = response.mobility, on_stack(3, np.float64), (x, y, arm)
    along = gained = 0.0
    for at in range(3):
        pushed[at] = w[at, 0] * x + w[at, 1] * y + w[at, 2] * arm
        along += pushed[at] * row[at]
        gained += (response.velocity[at] - response.before[at]) * row[at]
    if along > _SPENT * (body.inv_mass * (x * x + y * y) + body.inv_inertia * arm * arm):
        for at in range(3):
            response.velocity[at] -= 0.0 if give else pushed[at] * gained / along
            for column in range(3):
                w[at, column] -= pushed[at] * pushed[column] / (along + give)


@inline
def _is_still(system: Constraints, responses: Records, row: int) -> bool:
    if row >= system.ground:
        return True
    w, body = responses[row].mobility, system.bodies[row]
    moves = w[0, 0] + w[1, 1] > _SPENT * body.inv_mass
    return not (moves or w[2, 2] > _SPENT * body.inv_inertia)


@inline
def _hold_by_joint(joint: Any, response: Any, body: Any, arm: int, dt: float, first: bool) -> None:
    for locked in range(2):
        row = joint.rows[locked]
        _forbid(response, body, row[0], row[1], row[arm], 0.0)
    row, impulse = joint.rows[AXIS], joint.impulse
    stopped = (
        impulse[LOWER] != 0 or impulse[UPPER] != 0 or abs(impulse[FRICTION]) < joint.friction * dt
    )
    resistance = (joint.damping + joint.stiffness * dt * (impulse[DAMPER] != 0)) * dt
    if stopped or abs(impulse[MOTOR]) < joint.strongest * dt:
        _forbid(response, body, row[0], row[1], row[arm], 0.0)
    elif first and resistance > 0 and not joint.slack:
        _forbid(response, body, row[0], row[1], row[arm], 1 / resistance)


@inline
def _hold_by_contact(contact: Any, response: Any, body: Any, arms: tuple[float, ...]) -> None:
    nx, ny, impulse = contact.nx, contact.ny, contact.impulse
    touching = False
    for point, gap in enumerate((contact.gap1, contact.gap2)):
        if impulse[point] > 0 and gap < contact.slop:
            touching = True
            _forbid(response, body, nx, ny, arms[point], 0.0)
    if touching and abs(impulse[2]) < (1 - _SPENT) * contact.friction * (impulse[0] + impulse[1]):
        _forbid(response, body, -ny, nx, arms[2], 0.0)


@inline
def _find_mobilities(system: Constraints, responses: Records, dt: float) -> None:
    bodies = system.bodies
    for row in range(system.ground):
        w = responses[row].mobility
        w[:] = 0.0
        w[0, 0], w[1, 1], w[2, 2] = (
            bodies[row].inv_mass,
            bodies[row].inv_mass,
            bodies[row].inv_inertia,
        )
    for layer in range(_LAYERS):
        for joint in system.joints:
            for row, other, arm in ((joint.a, joint.b, 2), (joint.b, joint.a, 3)):
                if row < system.ground and bodies[other].inv_mass == 0 and joint.kind != GRAB:
                    _hold_by_joint(joint, responses[row], bodies[row], arm, dt, layer == 0)
        for contact in system.contacts:
            for row, other, arms in (
                (contact.a, contact.b, (contact.a1, contact.a2, contact.at)),
                (contact.b, contact.a, (contact.b1, contact.b2, contact.bt)),
            ):
                if row < system.ground and _is_still(system, responses, other):
                    _hold_by_contact(contact, responses[row], bodies[row], arms)


@inline
def _steady(response: Any, body: Any, dt: float) -> None:
    """Make a body that others press very hard seem heavier, as if they were part of it.

    Their push is held at its trial value. Should the liquid give way, that would fling it.
    """
    if body.inv_mass == 0:
        return
    w, weight = response.mobility, dt / body.inv_mass
    x, y = (
        response.impulse[0] + body.gravity_x * weight,
        response.impulse[1] + body.gravity_y * weight,
    )
    pushed = 0.0
    for at in range(3):
        free = w[at, 0] * x + w[at, 1] * y + w[at, 2] * response.impulse[2]
        lever = body.radius if at == 2 else 1.0
        pushed += abs(response.velocity[at] - response.before[at] - free) * lever
    heavier = max(pushed * dt / (_HARDEST * body.radius), 1.0)
    response.borrowed = (heavier - 1) / body.inv_mass
    for at in range(3 if heavier > 1 else 0):
        gain = response.velocity[at] - response.before[at]
        response.velocity[at] = response.before[at] + gain / heavier
        for column in range(3):
            w[at, column] /= heavier


@inline
def try_impulses(system: Constraints, field: ForceField, responses: Records) -> None:
    """Fill in each response from its `impulse`. `system` is a copy, whose `h` is the whole tick."""
    bodies, dt = system.bodies, system.h
    for row in range(system.ground):
        body, impulse, before = bodies[row], responses[row].impulse, responses[row].before
        before[0], before[1], before[2] = body.vx, body.vy, body.omega
        if body.inv_mass > 0:
            accelerate(body, field)
            body.vx += body.gravity_x * dt + body.inv_mass * impulse[0]
            body.vy += body.gravity_y * dt + body.inv_mass * impulse[1]
            body.omega += body.inv_inertia * impulse[2]
    _warm_start(system, dt)
    for _ in range(_PASSES):
        solve_joints(system.joints, bodies, _DAMPED, dt, dt)
        for contact in system.contacts:
            a, b = bodies[contact.a], bodies[contact.b]
            contact_solver.solve(contact, a, b, contact.impulse, RIGID, 1 / dt)
    for row in range(system.ground):
        velocity: Floats = responses[row].velocity
        velocity[0], velocity[1], velocity[2] = bodies[row].vx, bodies[row].vy, bodies[row].omega
    _find_mobilities(system, responses, dt)
    for row in range(system.ground):
        _steady(responses[row], bodies[row], dt)
