"""The bodies' side of one tick in liquid: how each answers an impulse, and its load."""

import math

from game.components import Floats, Records
from game.numerics.arena import Arena, take
from game.numerics.jit import routine, stage
from game.numerics.scratch import LINE
from game.storage.bodies import Contacts
from game.storage.world import singleton
from game.systems.bodies import packing
from game.systems.bodies.contacts import Walls, drive_walls
from game.systems.bodies.mobility import try_impulses
from game.systems.bodies.soft_step import Constraints
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.force.field import ForceField

_FURTHEST = 1.0  # radii that the liquid may move a body, with its added mass, in one tick


def system_for_trial(static: StaticColliders, walls: KinematicWalls, dt: float) -> Constraints:
    """As the last tick left it, with the kinematic walls driven through this one."""
    packing.make_room_for_walls(len(walls.records))
    packed, joints = packing.packed_bodies(), packing.packed_joints().records
    rows = packed.records[: packed.ground + 1 + len(walls.records)]
    if len(walls.records):
        drive_walls(Walls(static, walls, packed.ground), rows, 0.0, 1.0, dt)
    last = singleton(Contacts)
    same = (last.names, last.rows) == (packed.names, len(rows))
    return Constraints(rows, packed.ground, last.records if same else last.records[:0], joints, dt)


def room_for_trial(system: Constraints) -> int:
    """Bytes of an arena."""
    return system.bodies.nbytes + system.contacts.nbytes + system.joints.nbytes + 3 * LINE


@stage
def find_responses(arena: Arena, given: Constraints, field: ForceField, responses: Records) -> None:
    """By a trial on a copy, under the water's force of the last tick. They start as zeros."""
    bodies, contacts, joints = given.bodies, given.contacts, given.joints
    trial = Constraints(
        take(arena, bodies.dtype, len(bodies)),
        given.ground,
        take(arena, contacts.dtype, len(contacts)),
        take(arena, joints.dtype, len(joints)),
        given.h,
    )
    for row in range(len(bodies)):
        trial.bodies[row] = bodies[row]
    for row in range(len(joints)):
        trial.joints[row] = joints[row]
    count = 0
    for contact in contacts:
        # A body may have been fixed since, or have left the world.
        if bodies[contact.a].inv_mass + bodies[contact.b].inv_mass > 0:
            trial.contacts[count], count = contact, count + 1
    for row in range(len(responses)):
        body, impulse = bodies[row], responses[row].impulse
        impulse[0], impulse[1] = body.force_x * field.dt, body.force_y * field.dt
        impulse[2] = body.torque * field.dt
    system = Constraints(trial.bodies, trial.ground, trial.contacts[:count], trial.joints, trial.h)
    try_impulses(system, field, responses)
    for row in range(len(responses)):  # a new body has not had its gravity found yet
        bodies[row].gravity_x = trial.bodies[row].gravity_x
        bodies[row].gravity_y = trial.bodies[row].gravity_y


@routine
def load_bodies(
    responses: Records,
    impulses: Floats,
    velocities: Floats,
    added: Floats,
    dt: float,
    bodies: Records,
) -> None:
    """Hand the pressure solve's result to the bodies' own solver.

    It is bounded, since water that is trapped between jammed bodies can ask for any pressure.
    """
    for row in range(len(bodies)):
        body, response = bodies[row], responses[row]
        body.added_mass = added[row] + response.borrowed * (added[row] > 0)
        x, y, torque = impulses[row, 0], impulses[row, 1], impulses[row, 2]
        if not math.isfinite(x + y + torque):
            x = y = torque = 0.0
        size = abs(x) + abs(y) + abs(torque) / body.radius
        move = size * body.inv_mass / (1 + body.added_mass * body.inv_mass) * dt
        excess = max(move / (_FURTHEST * body.radius), 1.0)
        body.load_x, body.load_y = x / excess / dt, y / excess / dt
        body.load_torque = torque / excess / dt
        aim = velocities[row]
        if excess == 1 and math.isfinite(aim[0] + aim[1] + aim[2]):
            body.aim_x, body.aim_y, body.aim_omega = aim[0], aim[1], aim[2]
        else:
            before = response.before
            body.aim_x, body.aim_y, body.aim_omega = before[0], before[1], before[2]
