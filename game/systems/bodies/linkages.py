"""Solves the joints of a linkage together, by conjugate gradients.

A linkage is two or more joints that share moving bodies. Taken one at a time, each undoes the
others where a light body carries heavy ones, as a Ferris wheel's hub does, and the warm start then
feeds that error until the wheel flies apart. So a pass over single joints only finds what each row
asks for, and whether a stop, a motor or a damper holds the axis. These rows are then met at once.
"""

import math
from typing import Any

from game.components import Records
from game.numerics.jit import inline, routine
from game.systems.bodies import joint_solver
from game.systems.bodies.contact_solver import Softness
from game.systems.bodies.joint_solver import AXIS, apply_impulse, bulk_ease, speed_along

END = -1  # the `next` of a linkage's last joint

# A change of impulse gives by this share of the bodies' inverse masses. Rows that repeat or
# contradict each other, as in a chain pulled straight, then have a solution too.
_PROXIMAL = 1e-3
_ERROR = 1e-3  # of the first error
_FINEST = 1e-5  # of the speeds that the impulses give
_ROUNDING = 1e-9  # of the bodies' speeds; a smaller push would be lost in them
_MOST_ITERATIONS = 40


@inline
def _slot(joint: Any, row: int) -> int:
    return int(joint.holder if row == AXIS else row)


@inline
def _lack(joint: Any, row: int, bodies: Records) -> float:
    """The speed that a row still asks for."""
    speed = speed_along(joint.rows[row], bodies[joint.a], bodies[joint.b])
    given = joint.impulse[_slot(joint, row)]
    return float(joint.aims[row] - speed - joint.gives[row] * given)


@inline
def _rounding(row: Any, body: Any, arm: float) -> float:
    linear = (abs(row[0]) + abs(row[1])) * (abs(body.vx) + abs(body.vy))
    return float(_ROUNDING * (linear + abs(arm * body.omega)))


@inline
def _begin(joints: Records, at: int, bodies: Records) -> float:
    """Weigh the rows that take part; the others weigh nothing. Returns an error that is fine."""
    fine = 0.0
    while at != END:
        joint = joints[at]
        a, b = bodies[joint.a], bodies[joint.b]
        for row in range(3):
            along = joint.rows[row]
            ease = bulk_ease(along, a, b)
            joint.weights[row] = joint.search[row] = 0.0
            if ease > 0 and (row != AXIS or joint.holder):
                given = joint.impulse[_slot(joint, row)]
                joint.aims[row] += _PROXIMAL * ease * given
                joint.gives[row] += _PROXIMAL * ease
                joint.weights[row] = 1 / (ease + joint.gives[row])
                speed = _FINEST * ease * abs(given)
                speed += _rounding(along, a, along[2]) + _rounding(along, b, along[3])
                fine += speed * speed / ease
        at = joint.next
    return fine


@inline
def _find_residuals(joints: Records, at: int, bodies: Records) -> float:
    """Returns the error, as an energy."""
    error = 0.0
    while at != END:
        joint = joints[at]
        for row in range(3):
            lack = _lack(joint, row, bodies) if joint.weights[row] else 0.0
            joint.residuals[row] = lack
            error += joint.weights[row] * lack * lack
        at = joint.next
    return error


@inline
def _try_search(joints: Records, at: int, bodies: Records, kept: float) -> None:
    """Find the next direction, and push the bodies by it: their answer is the matrix's product."""
    while at != END:
        joint = joints[at]
        for row in range(3):
            joint.search[row] = joint.weights[row] * joint.residuals[row] + kept * joint.search[row]
            apply_impulse(joint.rows[row], bodies[joint.a], bodies[joint.b], joint.search[row])
        at = joint.next


@inline
def _bound(joint: Any) -> float:
    return float(joint.most if joint.search[AXIS] > 0 else joint.least)


@inline
def _room(joint: Any) -> float:
    """The step at which the search takes the axis's impulse to its bound."""
    if joint.search[AXIS] == 0:
        return math.inf
    return float(max((_bound(joint) - joint.impulse[joint.holder]) / joint.search[AXIS], 0.0))


@inline
def _measure(joints: Records, at: int, bodies: Records) -> tuple[float, float, int]:
    """The curvature along the search, the step at which an axis lets go, and whose that is."""
    moved, giving, furthest, first = 0.0, 0.0, math.inf, END
    while at != END:
        joint = joints[at]
        for row in range(3):
            search = joint.search[row]
            moved += search * (joint.residuals[row] - _lack(joint, row, bodies))
            giving += search * search * joint.gives[row]
        room = _room(joint)
        first = at if room < furthest else first
        furthest = min(furthest, room)
        at = joint.next
    return max(moved, 0.0) + giving, furthest, first


@inline
def _take_step(joints: Records, at: int, bodies: Records, step: float) -> None:
    while at != END:
        joint = joints[at]
        for row in range(3):
            search = joint.search[row]
            if search != 0:
                joint.impulse[_slot(joint, row)] += step * search
                rest = (step - 1) * search
                apply_impulse(joint.rows[row], bodies[joint.a], bodies[joint.b], rest)
        at = joint.next


@inline
def _solve_linkage(joints: Records, first: int, bodies: Records) -> None:
    goal, last = _begin(joints, first, bodies), math.inf
    for iteration in range(_MOST_ITERATIONS):
        error = _find_residuals(joints, first, bodies)
        goal = goal if iteration else max(goal, _ERROR * _ERROR * error)
        if not goal < error < math.inf:
            return
        _try_search(joints, first, bodies, error / last)
        curvature, furthest, loosed = _measure(joints, first, bodies)
        step, last = error / curvature if curvature > 0 else 0.0, error
        _take_step(joints, first, bodies, min(step, furthest))
        if furthest < step:  # that axis stays at its bound, and the search starts afresh
            joint, last = joints[loosed], math.inf
            joint.impulse[joint.holder], joint.weights[AXIS] = _bound(joint), 0.0


@routine
def solve_joints(joints: Records, bodies: Records, soft: Softness, h: float, span: float) -> None:
    """One pass over them all."""
    for joint in joints:
        joint_solver.solve(joint, bodies[joint.a], bodies[joint.b], soft, h, span)
    for at in range(len(joints)):
        if joints[at].leads:
            _solve_linkage(joints, at, bodies)
