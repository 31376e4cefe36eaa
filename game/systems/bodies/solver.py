"""Takes the bodies through a tick: in one step, or in several if they are fast or small."""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline, kernel
from game.numerics.sorting import radix_sort
from game.scene.params import Box
from game.storage.bodies import CONTACT, Contacts
from game.systems.bodies import contact_solver, joint_solver
from game.systems.bodies.broad_phase import Integers, Sweep, find_pairs, sort_boxes
from game.systems.bodies.contacts import Previous, Walls, drive_walls, make_contacts
from game.systems.bodies.packing import PackedBodies, PackedJoints
from game.systems.bodies.shapes import SLOP, Shapes, place_shapes
from game.systems.bodies.soft_step import SUB_STEPS, Constraints, accelerate, advance
from game.systems.force.field import ForceField

_LONGEST_STEP = 1 / 120  # s
_FALL = 0.015  # of a body's radius: g·step² stays below this, so that it sinks into nothing
_TAME = 0.03  # of a body's radius: how far the pressure alone may move it in a tick
_TURN = 0.4  # radians in a step
_MOST_STEPS = 16  # in each 120th of a second; speculative contacts stop what is faster still
_MOST_PAIRS = 2_000_000  # as when thousands of bodies are put in one place; the rest are ignored


@inline
def _catch_up(system: Constraints) -> None:
    """Move each free body by what the last tick's hits, which came too late, should have moved it.

    That takes back the spin that stood in for this move, and kept the angular momentum.
    """
    bodies = system.bodies
    for joint in system.joints:
        for row in (joint.a, joint.b):
            bodies[row].lag_x = bodies[row].lag_y = 0.0
    for body in bodies[: system.ground]:
        size, most = abs(body.lag_x) + abs(body.lag_y), 2 * SLOP * body.radius
        if size > 0 and body.inv_mass > 0 and not body.touching:
            x, y = body.lag_x * min(most / size, 1.0), body.lag_y * min(most / size, 1.0)
            body.x, body.y = body.x + x, body.y + y
            body.omega -= (x * body.vy - y * body.vx) * body.inv_inertia / body.inv_mass
        body.lag_x = body.lag_y = 0.0


@inline
def _carry_liquid(body: Any, dt: float) -> None:
    """Make a body as hard to turn aside as it and the liquid round it are.

    Its load grows to match, so it reaches the velocity that the pressure solve expects unless a
    contact or joint does something unforeseen. Alone, a light body would be shot from between a
    great pressure and a wall. It takes only as much mass as tames that pressure, because with
    more a hull would be slow to feel its cargo.
    """
    body.own_inv_mass, body.own_inv_inertia = body.inv_mass, body.inv_inertia
    linear = (abs(body.load_x) + abs(body.load_y)) * body.inv_mass
    turning = abs(body.load_torque) * body.inv_inertia * body.radius
    needed = (linear + turning) * dt * dt / (_TAME * body.radius) - 1
    ratio = min(body.added_mass * body.inv_mass, needed)
    body.added_mass = ratio / body.inv_mass if ratio > 0 else 0.0
    if ratio > 0:
        body.load_x += body.added_mass * ((body.aim_x - body.vx) / dt - body.gravity_x)
        body.load_y += body.added_mass * ((body.aim_y - body.vy) / dt - body.gravity_y)
        body.load_torque += ratio / body.inv_inertia * (body.aim_omega - body.omega) / dt
        body.inv_mass, body.inv_inertia = (
            body.inv_mass / (1 + ratio),
            body.inv_inertia / (1 + ratio),
        )


@inline
def _shed_liquid(system: Constraints) -> None:
    bodies, carried = system.bodies, False
    for body in bodies[: system.ground]:
        carried |= body.added_mass > 0
        body.inv_mass, body.inv_inertia = body.own_inv_mass, body.own_inv_inertia
        body.load_x = body.load_y = body.load_torque = body.added_mass = 0.0
    if carried:
        for joint in system.joints:
            joint_solver.refresh(joint, bodies[joint.a], bodies[joint.b])
        for contact in system.contacts:
            contact_solver.refresh(contact, bodies[contact.a], bodies[contact.b])


@kernel
def _begin_tick(system: Constraints, field: ForceField) -> tuple[float, float]:
    """Returns the steps that the bodies need for their speed, and for their size."""
    for joint in system.joints:
        joint.total[:], joint.work = 0.0, 0.0
    for body in system.bodies[: system.ground]:
        body.start_x, body.start_y, body.start_angle = body.x, body.y, body.angle
        body.force_x, body.force_y, body.torque = body.load_x, body.load_y, body.load_torque
        body.swirl = body.pushed = 0.0
    _catch_up(system)
    pace, fall = 0.0, 0.0
    for body in system.bodies[: system.ground]:
        body.gain_x, body.gain_y, body.gain_omega = -body.vx, -body.vy, -body.omega
        accelerate(body, field)
        _carry_liquid(body, field.dt)
        accelerate(body, field)
        if body.inv_mass > 0:
            speed = math.sqrt(body.vx * body.vx + body.vy * body.vy)
            pace = max(pace, speed / body.radius, 0.0 if body.round else abs(body.omega) / _TURN)
            fall = max(fall, (abs(body.gravity_x) + abs(body.gravity_y)) / body.radius)
    return pace * field.dt, math.sqrt(fall / _FALL) * field.dt


@inline
def _forget_overflows(constraints: Records) -> None:
    """An impulse that is not finite would spoil every later warm start."""
    for each in constraints:
        for at in range(len(each.impulse)):
            if not math.isfinite(each.impulse[at] + each.total[at]):
                each.impulse[at] = each.total[at] = 0.0


@kernel
def _end_tick(system: Constraints, box: Box, staying: Integers) -> None:
    """A group of bodies that is all beyond `box`, and not coming back, is no longer simulated."""
    bodies = system.bodies[: system.ground]
    staying[:] = 0
    _shed_liquid(system)
    _forget_overflows(system.joints)
    _forget_overflows(system.contacts)
    ground = system.bodies[system.ground]
    ground.vx = ground.vy = ground.omega = 0.0  # no mass keeps out such an impulse
    for body in system.bodies:
        body.touching = False
    for contact in system.contacts:
        system.bodies[contact.a].touching = system.bodies[contact.b].touching = True
    for body in bodies:
        body.gain_x, body.gain_y = body.gain_x + body.vx, body.gain_y + body.vy
        body.gain_omega += body.omega
        body.fresh = False
        out = body.x + body.radius < box[0] and body.vx <= 0
        out |= body.y + body.radius < box[1] and body.vy <= 0
        out |= body.x - body.radius > box[2] and body.vx >= 0
        out |= body.y - body.radius > box[3] and body.vy >= 0
        staying[body.group] |= not out
    for body in bodies:
        if body.group >= 0 and not staying[body.group]:
            body.gone, body.inv_mass, body.inv_inertia = True, 0.0, 0.0
            body.vx = body.vy = body.omega = 0.0


class _Search(NamedTuple):
    """The broad phase's work space."""

    order: Integers  # of the shapes, which the last step left nearly right
    boxes: Floats
    pairs: Integers
    spare: Integers


@inline
def _find_pairs(
    shapes: Shapes, bodies: Records, links: Integers, walls: Walls, work: _Search
) -> int:
    for _ in range(2):
        sweep = Sweep(sort_boxes(shapes.boxes, work.order, work.boxes), work.order, work.boxes)
        count = find_pairs(shapes, bodies, links, sweep, walls.static, walls.kinematic, work.pairs)
        if not count > len(work.pairs) == _MOST_PAIRS:
            return count
        for at in range(len(work.order)):  # which are kept must not hang on the past
            work.order[at] = at
    return _MOST_PAIRS


@kernel
def _step(
    room: Constraints,
    shapes: Shapes,
    links: Integers,
    walls: Walls,
    work: _Search,
    previous: Previous,
    field: ForceField,
    step: float,
    last_h: float,
) -> tuple[int, int]:
    """Returns how many pairs and contacts there are. With too little room, nothing has moved."""
    place_shapes(shapes, room.bodies, step)
    found = _find_pairs(shapes, room.bodies, links, walls, work)
    if found > len(work.pairs):
        return found, 0
    pairs = work.pairs[:found]
    radix_sort(pairs, work.spare)
    count = make_contacts(shapes, room.bodies, walls, pairs, previous, step, room.contacts)
    system = Constraints(room.bodies, room.ground, room.contacts[:count], room.joints, room.h)
    advance(system, field, shapes, walls.static, last_h)
    return found, count


class BodySolver:
    """Holds only room to work in. What a run builds up is in the components."""

    def __init__(self) -> None:
        self._make_room(0, 256)

    def _make_room(self, shapes: int, pairs: int) -> None:
        lists = np.empty(pairs, np.int64), np.empty(pairs, np.int64)
        self._search = _Search(np.arange(shapes), np.empty((shapes, 4)), *lists)
        self._buffers = [np.zeros(pairs, CONTACT), np.zeros(pairs, CONTACT)]

    def tick(
        self,
        bodies: PackedBodies,
        joints: PackedJoints,
        contacts: Contacts,
        walls: Walls,
        field: ForceField,
        box: Box,
    ) -> Constraints:
        """Returns the constraints as the tick leaves them."""
        rows = bodies.records[: bodies.ground + 1 + len(walls.kinematic.records)]
        system = Constraints(rows, bodies.ground, contacts.records, joints.records, 0.0)
        fewest = math.ceil(field.dt / _LONGEST_STEP - 1e-9)
        needed = max(*_begin_tick(system, field), len(walls.kinematic.poses) - 1, fewest)
        steps = math.ceil(min(needed, _MOST_STEPS * fewest))
        step = field.dt / steps
        if len(self._search.order) != len(bodies.shapes.boxes):
            self._make_room(len(bodies.shapes.boxes), len(self._search.pairs))
        for number in range(steps):
            if len(walls.kinematic.records):
                drive_walls(walls, rows, number / steps, (number + 1) / steps, step)
            size, h = 1 << (2 * len(contacts.records)).bit_length(), step / SUB_STEPS
            previous = Previous(contacts.records, np.empty(size, np.int64), number > 0)
            self._buffers.reverse()  # the other holds the last step's contacts
            while True:
                made, search = self._buffers[0], self._search
                room = Constraints(rows, bodies.ground, made, joints.records, h)
                given = bodies.shapes, joints.links, walls, search, previous, field, step
                pairs, count = _step(room, *given, contacts.h or h)
                if pairs <= len(search.pairs):
                    break
                self._make_room(len(search.order), min(2 * pairs, _MOST_PAIRS))
            contacts.records, contacts.names, contacts.rows = made[:count], bodies.names, len(rows)
            system = Constraints(rows, bodies.ground, contacts.records, joints.records, h)
            contacts.h = h
        _end_tick(system, box, np.empty(bodies.ground + 1, np.int64))
        return system
