"""What can be read from the bodies and joints of the current world. Each function only looks."""

import math
from typing import NamedTuple

import esper
import numpy as np

from game.base.trigonometry import sin_cos_degrees
from game.components import Clock, Records
from game.scene.items.joints import Joint
from game.scene.params import Vec
from game.scene.scene import Scene
from game.storage.bodies import Contacts, Grip, JointState, RigidBody
from game.storage.extraction import extracts
from game.storage.packing import by_name
from game.storage.world import the

_SUMMARY = ("x", "y", "angle", "vx", "vy", "omega", "force_x", "force_y", "torque")


class ContactForce(NamedTuple):
    point: Vec
    force: Vec  # N, the mean over the last tick


class BodyPose(NamedTuple):
    """Its centre of mass and the degrees that it has turned: a tick ago, and now."""

    start_x: float
    start_y: float
    start_angle: float
    x: float
    y: float
    angle: float

    def at(self, alpha: float) -> tuple[float, float, float]:
        """x, y and the angle, `alpha` of the way through the last tick."""
        x, y, angle = (
            now + (old - now) * (1 - alpha) for old, now in zip(self, self[3:], strict=False)
        )
        return x, y, angle

    def point_at(self, point: Vec, alpha: float = 1.0) -> Vec:
        """Where a point lies that is given about the centre, unturned."""
        x, y, angle = self.at(alpha)
        sin, cos = sin_cos_degrees(angle)
        return x + cos * point[0] - sin * point[1], y + sin * point[0] + cos * point[1]


class JointEnds(NamedTuple):
    """Its anchors in the frames of its body and of the other: about their centres, unturned."""

    on_body: Vec
    on_other: Vec  # in the world's frame if that is the other


def body_records() -> tuple[tuple[str, ...], Records]:
    """The bodies' names in order, and their live RigidBody records. Copy those to keep them."""
    if not esper.get_component(RigidBody):
        return (), np.zeros(0, RigidBody.dtype)
    from game.systems.bodies.packing import packed_bodies

    bodies = packed_bodies()
    return bodies.names, bodies.records[: bodies.ground]


@extracts(BodyPose)
def body_poses() -> dict[str, BodyPose]:
    names, records = body_records()
    poses = records[list(BodyPose._fields)].tolist() if names else []
    return dict(zip(names, map(BodyPose._make, poses), strict=True))


@extracts(JointEnds)
def joint_ends() -> dict[str, JointEnds]:
    """For each joint; and by its own name for each body that the pointer holds."""
    if not esper.get_component(RigidBody):
        return {}
    from game.systems.bodies.packing import packed_joints

    packed_joints()  # which works out the anchors
    ends = {each.name: each.record[0] for kind in (JointState, Grip) for _, each in by_name(kind)}
    return {
        name: JointEnds(*((float(record[f"{end}x"]), float(record[f"{end}y"])) for end in "ba"))
        for name, record in ends.items()
    }


def contact_forces(name: str) -> list[ContactForce]:
    """What walls, planes and other bodies did to a body in the last tick."""
    found = esper.get_component(Contacts)
    names, records = body_records()
    if not found or name not in found[0][1].names or name not in names:
        return []
    contacts, row = found[0][1].records, found[0][1].names.index(name)
    body, forces = records[names.index(name)], []
    for side, sign in (("a", -1), ("b", 1)):
        for contact in contacts[contacts[side] == row]:
            nx, ny, (first, second, rub) = contact["nx"], contact["ny"], contact["total"]
            if (push := first + second) > 0:
                arm = (first * contact[f"{side}1"] + second * contact[f"{side}2"]) / push
                depth, rate = contact[f"{side}t"], sign * the(Clock).tick_rate
                x, y = body["x"] + depth * nx + arm * ny, body["y"] + depth * ny - arm * nx
                fx, fy = rate * (push * nx - rub * ny), rate * (push * ny + rub * nx)
                forces.append(ContactForce((float(x), float(y)), (float(fx), float(fy))))
    return forces


def _joint_force(state: JointState) -> Vec:
    """On its body, in the last tick."""
    record, rate = state.record[0], the(Clock).tick_rate
    first, second, *axial = record["total"].tolist()
    impulses = (first, second, math.fsum(axial))
    x, y = (math.fsum(record["rows"][:, axis] * impulses) * rate for axis in (0, 1))
    return x, y


def joint_forces(name: str) -> dict[str, ContactForce]:
    """What each of its joints did to a body in the last tick."""
    scene, pose, ends, forces = the(Scene), body_poses()[name], joint_ends(), {}
    for _, state in by_name(JointState):
        joint = scene.find(state.name, Joint)
        if joint and name in (joint.body, joint.other):
            (x, y), (on_body, on_other) = _joint_force(state), ends[state.name]
            end, force = (on_body, (x, y)) if name == joint.body else (on_other, (-x, -y))
            forces[state.name] = ContactForce(pose.point_at(end), force)
    return forces


def joint_summary(entity: int) -> dict[str, float]:
    """The size of its force, and the power that its damping and friction took, in the last tick."""
    state = esper.component_for_entity(entity, JointState)
    (x, y), work = _joint_force(state), float(state.record[0]["work"])
    return {"force": math.sqrt(x * x + y * y), "power": work * the(Clock).tick_rate}


def body_summary(entity: int) -> dict[str, float]:
    record = esper.component_for_entity(entity, RigidBody).record[0]
    return {key: float(record[key]) + 0.0 for key in _SUMMARY}


def state() -> list[str]:
    """The bodies' part of the checksum."""
    names, records = body_records()
    return [(records[key] + 0.0).astype("<f8").tobytes().hex() for key in _SUMMARY[:6] if names]
