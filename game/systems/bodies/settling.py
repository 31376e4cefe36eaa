"""Lets contacts and joints take up the water's hits, which come after the bodies have moved.

It is the solver's rigid pass over the whole tick. What a constraint gave in the tick counts as
already given, so friction that was not used up holds a body against a jet, and a jet that lifts
less than a body's weight only unloads the floor.
"""

from game.components import Records
from game.numerics.jit import inline, routine
from game.systems.bodies import contact_solver
from game.systems.bodies.contact_solver import RIGID
from game.systems.bodies.joint_solver import DAMPER, LOWER, UPPER
from game.systems.bodies.linkages import solve_joints
from game.systems.bodies.soft_step import Constraints


@inline
def _swap_totals(joints: Records) -> None:
    """While the reserves are open, a joint's `impulse` is that of the whole tick."""
    for joint in joints:
        for at in range(len(joint.impulse)):
            joint.impulse[at], joint.total[at] = joint.total[at], joint.impulse[at]


@routine
def open_reserves(system: Constraints) -> None:
    """A contact or stop may take back what it gave only if it still presses."""
    for joint in system.joints:
        for at in range(LOWER, UPPER + 1):
            if joint.impulse[at] == 0:  # the damper's total, which settling leaves alone, keeps it
                joint.total[DAMPER], joint.total[at] = joint.total[DAMPER] + joint.total[at], 0.0
    _swap_totals(system.joints)
    for contact in system.contacts:
        if contact.impulse[0] + contact.impulse[1] > 0:
            for at in range(3):
                contact.reserve[at], contact.total[at] = contact.total[at], 0.0


@routine
def settle(system: Constraints, dt: float) -> None:
    bodies, h = system.bodies, system.h
    solve_joints(system.joints, bodies, RIGID, h, dt)
    for contact in system.contacts:
        a, b = bodies[contact.a], bodies[contact.b]
        contact_solver.solve(contact, a, b, contact.reserve, RIGID, 1 / h)


@routine
def close_reserves(system: Constraints) -> None:
    _swap_totals(system.joints)
    for contact in system.contacts:
        for at in range(3):
            contact.total[at], contact.reserve[at] = contact.total[at] + contact.reserve[at], 0.0
