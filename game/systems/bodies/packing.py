"""Bodies and joints, packed into the arrays that the solver runs over."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from game.components import Records
from game.numerics.functions import RADIANS, sin_cos_degrees
from game.scene.items import Body, Hinge, Joint, Slider, Spring
from game.scene.params import Box, Vec
from game.scene.scene import Scene
from game.storage.bodies import HINGE, ROD, SLIDER, SPRING, Grip, JointState, RigidBody
from game.storage.packing import by_name, changed, packed, pairs_by_name, share_records
from game.storage.world import singleton, the
from game.systems.bodies.broad_phase import Integers, link
from game.systems.bodies.linkages import END
from game.systems.bodies.shapes import Shapes, pack_shapes, shapes_of
from game.systems.collision.colliders import static_colliders
from game.systems.force.field import ForceField, force_field

_WIDEST_ORBIT = 10.0  # sizes of the world; an attractor may bring a body back from this far out
_PACE = 0.02  # of a body's radius in a sub-step: how fast a joint that is far apart pulls together


class PackedBodies(NamedTuple):
    names: tuple[str, ...]
    records: Records  # the bodies, the ground, and room for the kinematic walls' segments
    shapes: Shapes

    @property
    def ground(self) -> int:
        return len(self.names)


class PackedJoints(NamedTuple):
    records: Records  # the joints, then the grips
    links: Integers  # sorted; the pairs of bodies that do not collide


class _WallRows:
    """How many kinematic segments the bodies' array has room for."""

    count = 0


def make_room_for_walls(segments: int) -> None:
    if segments > (rows := singleton(_WallRows)).count:
        rows.count = 2 * segments
        changed(RigidBody)


@packed(RigidBody)
def packed_bodies() -> PackedBodies:
    """Each RigidBody becomes a view of its row."""
    pairs = pairs_by_name(RigidBody, Body)
    records = np.zeros(len(pairs) + 1 + singleton(_WallRows).count, RigidBody.dtype)
    records["cos"] = 1.0
    rows = b"".join(body.record.tobytes() for body, _ in pairs)
    records[: len(pairs)] = np.frombuffer(rows, RigidBody.dtype)
    for index, (body, item) in enumerate(pairs):
        body.record = records[index : index + 1]
        body.shapes = body.shapes or shapes_of(item, body.key)
    shapes = pack_shapes([body.shapes for body, _ in pairs])
    names = tuple(body.name for body, _ in pairs)
    return PackedBodies(names, records, shapes)


@packed(Scene)
def surroundings() -> tuple[ForceField, Box]:
    """The forces that act on bodies, and the box that one has left for good once it is outside."""
    field, (left, bottom, right, top) = force_field(), static_colliders().escape_box
    bounds = the(Scene).world.bounds
    orbit = (
        _WIDEST_ORBIT
        * max(bounds[2] - bounds[0], bounds[3] - bounds[1])
        * bool(len(field.attractors))
    )
    return (
        ForceField(
            field.dt,
            gravity_x=field.gravity_x,
            gravity_y=field.gravity_y,
            attractors=field.attractors,
        ),
        (left - orbit, bottom - orbit, right + orbit, top + orbit),
    )


def _motor(record: Any, speed: float | None, strongest: float | None) -> None:
    record["speed"] = speed or 0.0
    record["strongest"] = 0.0 if speed is None else math.inf if strongest is None else strongest


def _describe_spring(record: Any, spring: Spring) -> None:
    (ax, ay), (bx, by) = spring.points
    length = math.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
    record["length"] = length if spring.length is None else spring.length
    record["kind"], record["slack"], record["stiffness"] = (
        SPRING,
        spring.slack,
        spring.stiffness or 0,
    )
    if spring.stiffness is None:
        record["damping"] = 0.0
        if record["length"] == 0:
            record["kind"], record["slack"] = HINGE, False
        elif spring.slack:
            record["upper"] = 0.0
        else:
            record["kind"] = ROD


def _describe(record: Any, joint: Joint, centre: Vec) -> tuple[Vec, Vec]:
    """Write what a joint does into its record. Returns where its anchors start: on b, and on a."""
    assert isinstance(joint, Hinge | Slider | Spring)
    record["damping"], record["lower"], record["upper"] = joint.damping, -math.inf, math.inf
    if isinstance(joint, Spring):
        _describe_spring(record, joint)
        return joint.points[0], joint.points[1]
    if joint.limits:
        unit = RADIANS if isinstance(joint, Hinge) else 1.0
        record["lower"], record["upper"] = joint.limits[0] * unit, joint.limits[1] * unit
    if isinstance(joint, Hinge):
        record["kind"], record["friction"] = HINGE, joint.friction_torque
        _motor(record, joint.omega, joint.max_torque)
        return joint.position, joint.position
    record["kind"] = SLIDER
    record["ty"], record["tx"] = sin_cos_degrees(joint.angle)
    _motor(record, joint.speed, joint.max_force)
    return centre, centre


def _anchor(record: Any, joint: Joint, scene: Scene) -> None:
    body, other = scene[joint.body], None if joint.other is None else scene[joint.other]
    assert isinstance(body, Body)
    centre = body.geometry.centre
    origin = other.geometry.centre if isinstance(other, Body) else (0.0, 0.0)
    on_b, on_a = _describe(record, joint, centre)
    record["bx"], record["by"] = on_b[0] - centre[0], on_b[1] - centre[1]
    record["ax"], record["ay"] = on_a[0] - origin[0], on_a[1] - origin[1]
    record["pace"] = _PACE * max(body.geometry.radius, record["length"])


def _roots(count: int, pairs: Iterable[tuple[int, int]]) -> list[int]:
    """For each of `count` rows, a number that it shares with those it is paired with."""
    parents = list(range(count))

    def root(row: int) -> int:
        while parents[row] != row:
            parents[row] = parents[parents[row]]
            row = parents[row]
        return row

    for a, b in pairs:
        parents[root(a)] = root(b)
    return [root(row) for row in range(count)]


def _groups(moves: list[bool], ends: list[tuple[int, int]]) -> list[int]:
    """Each body's `group`."""
    roots = _roots(len(moves), ends)
    fixed = {root for root, free in zip(roots, moves, strict=True) if not free}
    return [-1 if root in fixed else root for root in roots[:-1]]


def _list_linkages(moves: list[bool], ends: list[tuple[int, int]], joints: Records) -> None:
    """Chain together the joints that share moving bodies."""
    roots = _roots(len(moves), ((a, b) for a, b in ends if moves[a] and moves[b]))
    firsts: dict[int, int] = {}
    for at, (a, b) in reversed(list(enumerate(ends))):
        root = roots[a if moves[a] else b]
        joints["next"][at], firsts[root] = firsts.get(root, END), at
    joints["leads"] = False
    for at in firsts.values():
        joints["leads"][at] = joints["next"][at] != END


@packed(RigidBody, JointState, Grip)
def packed_joints() -> PackedJoints:
    """Each JointState and Grip becomes a view of its row."""
    bodies, scene = packed_bodies(), the(Scene)
    row_of = {name: row for row, name in enumerate(bodies.names)}
    states, grips = ([each for _, each in by_name(kind)] for kind in (JointState, Grip))
    records = share_records([*states, *grips], JointState.dtype)
    links = set()
    for state, record in zip(states, records, strict=False):
        joint = scene[state.name]
        assert isinstance(joint, Joint)
        a, b = bodies.ground if joint.other is None else row_of[joint.other], row_of[joint.body]
        record["a"], record["b"] = a, b
        _anchor(record, joint, scene)
        links.add(link(a, b))
    for grip in grips:
        grip.record["a"], grip.record["b"] = bodies.ground, row_of[grip.name]
    moves = (bodies.records["inv_mass"][: bodies.ground + 1] > 0).tolist()
    ends = list(zip(records["a"].tolist(), records["b"].tolist(), strict=True))
    bodies.records["group"][: bodies.ground] = _groups(moves, ends)
    _list_linkages(moves, ends[: len(states)], records)
    return PackedJoints(records, np.array(sorted(links), np.int64))
