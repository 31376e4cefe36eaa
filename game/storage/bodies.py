"""The components of bodies and joints: what a run builds up in each."""

import math
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import esper
import numpy as np

from game.components import Position, Recorded, Records, RunState, Velocity
from game.numerics.rng import stream_key
from game.scene.items import Body
from game.scene.params import Vec
from game.storage import packing

HINGE, SLIDER, SPRING, ROD, GRAB = range(5)  # the kinds of joint that the solver knows

_GRIP = (
    1_000.0  # m/s²; the most that the pointer gives a body, so it cannot force one through walls
)
_GRIP_DAMPING = 8.0  # 1/s; a body that is held stops swinging


def _floats(names: str) -> list[Any]:
    return [(name, float) for name in names.split()]


@dataclass(eq=False)
class RigidBody(Recorded):
    """Where a body is and how it moves. Its Position and Velocity are views of this."""

    dtype = np.dtype(
        [
            *_floats("vx vy omega inv_mass inv_inertia"),  # the inverses are 0 if nothing moves it
            *_floats("x y cos sin"),  # of its centre of mass, and of its angle
            *_floats("ax ay"),  # by gravity, attractors and the load
            ("angle", float),  # degrees since the start, not wrapped
            *_floats("gravity_x gravity_y"),  # m/s², with the attractors'
            *_floats("load_x load_y load_torque"),  # the liquid's pressure, held through a tick
            ("added_mass", float),  # kg, roughly, of the liquid that moves with it in this tick
            *_floats("aim_x aim_y aim_omega"),  # the velocity that the pressure solve expects
            *_floats("own_inv_mass own_inv_inertia"),  # kept here while those include added mass
            *_floats("force_x force_y torque"),  # the water's in the last tick: that and the hits
            *_floats("start_x start_y start_angle"),  # when the last tick began
            *_floats("gain_x gain_y gain_omega"),  # velocity gained in it, before any hit
            *_floats("step_x step_y step_angle step_cos step_sin"),  # when the solver's step began
            *_floats("lag_x lag_y"),  # m; how far the last tick's hits should have moved it
            *_floats("swirl pushed"),  # see collision/recoil.py
            ("burden", float),  # see systems/bodies/soft_step.py
            ("radius", float),  # from its centre to its furthest point
            ("group", np.int64),  # shared by bodies that joints link; −1 if tied to the world
            ("round", bool),  # one circle, whose turning changes no outline
            ("touching", bool),  # or nearly so, anything but water
            ("grain", bool),  # see systems/liquid/grains.py
            ("gone", bool),  # it has left the world for good
            ("fresh", bool),  # it was placed since the last tick, perhaps over droplets
        ],
        align=True,
    )
    key: int = 0  # names its contacts; placing it anew changes this, and a new name does not
    shapes: Any = None  # the solver's convex parts of it, made on first use
    edges: bytes = b""  # its outline as water meets it, likewise

    def view(self, column: str) -> Any:
        names = {"position": ("x", "y"), "velocity": ("vx", "vy")}.get(column)
        if names is None:
            return self.record[column].item()
        pair = np.array([self.record[name].item() for name in names])
        pair.flags.writeable = False
        return pair

    def views(self) -> list[Any]:
        return [Position(self), Velocity(self)]


class JointState(Recorded):
    """A joint as the solver has it. systems/bodies/joint_solver.py explains its rows."""

    dtype = np.dtype(
        [
            *((name, np.int64) for name in ("kind", "a", "b")),  # b is the body, a the other
            *_floats("ax ay bx by"),  # its anchor in the frame of each
            *_floats("tx ty"),  # a slider's direction, in a's frame
            *_floats("length stiffness damping friction"),
            *_floats("speed strongest"),  # of its motor, which is off if that is 0
            *_floats("lower upper"),  # radians or metres
            ("pace", float),  # m; the most of an error that one sub-step undoes
            ("slack", bool),
            ("rows", float, (3, 4)),  # each a direction, and the lever arms about a and b
            ("errors", float, 3),
            ("curves", float, 3),  # the errors' second derivatives
            *_floats("k11 k12 k22 axis_mass follow1 follow2"),
            ("impulse", float, 7),  # in the last sub-step
            ("total", float, 7),  # in the last tick
            ("pull", float),  # a soft spring's impulse in this sub-step
            ("work", float),  # J, taken by damping and friction in the last tick
            # The rest is for systems/bodies/linkages.py.
            ("leads", bool),  # it is the first joint of a linkage
            ("next", np.int64),  # joint of that
            ("holder", np.int64),  # which of `impulse` holds the axis in this pass, or 0
            *_floats("least most"),  # that it may be
            *((name, float, 3) for name in ("aims", "gives", "weights", "residuals", "search")),
        ],
        align=True,
    )


class Grip(JointState):
    """The pointer's hold on a body: a soft joint to a point of the world."""

    target: Vec = (0.0, 0.0)  # where that point will be in `ticks_left`
    ticks_left = 0
    released = False  # the hold ends when it gets there


CONTACT = np.dtype(
    [
        ("key", np.uint64),  # of its two shapes
        *((name, np.int32) for name in ("a", "b", "points")),  # a has the face, b the points
        ("flipped", bool),  # a has the second shape
        ("round", bool),  # a has a point or a circle in place of a face
        *_floats("nx ny gap1 gap2"),  # from a to b
        *_floats("a1 a2 at b1 b2 bt"),  # lever arms: of the normal at each point, and of friction
        *_floats("k11 k12 k22 tangent_mass friction elasticity slop"),
        ("impulse", float, 3),  # in the last sub-step: at each point, and of friction
        ("total", float, 3),  # in the last tick
        *_floats("face_x face_y offset"),  # in a's frame: the normal or the point, and its distance
        *_floats("x1 y1 x2 y2 radius"),  # in b's frame
        *_floats("x y"),  # a point of the face, when the step began
        ("reserve", float, 3),  # see systems/bodies/settling.py
    ],
    align=True,
)


class Contacts(RunState):
    """The last step's contacts, whose impulses warm-start the next."""

    def __init__(self) -> None:
        self.records: Records = np.zeros(0, CONTACT)
        self.h = 0.0  # s; that step's sub-step
        self.rows = 0  # in the solver's array, with the ground and the kinematic walls
        self.names: tuple[str, ...] = ()  # of the bodies that they number


def rigid_body(item: Body, had: RigidBody | None, changed: Container[str], tick: int) -> RigidBody:
    """New points put a body there afresh. Any other change leaves it where it has got to."""
    body = had
    if body is None or any(key in changed for key in ("polygons", "circles", "lines")):
        body, changed = _placed(item, tick), ("velocity", "omega")
    body.name, body.shapes, body.edges, record = item.name, None, b"", body.record[0]
    if "velocity" in changed:
        record["vx"], record["vy"] = item.velocity
    if "omega" in changed:
        record["omega"] = item.omega
    record["inv_mass"], record["gone"] = 0.0 if item.fixed else 1 / item.total_mass, False
    record["inv_inertia"] = record["inv_mass"] / item.geometry.gyration
    if item.fixed:
        record["vx"] = record["vy"] = record["omega"] = 0.0
    return body


def _placed(item: Body, tick: int) -> RigidBody:
    body = RigidBody(item.name, np.zeros(1, RigidBody.dtype), stream_key(tick, item.name) >> 8)
    record = body.record[0]
    record["x"], record["y"] = record["start_x"], record["start_y"] = item.geometry.centre
    record["cos"], record["fresh"], record["radius"] = 1.0, True, item.geometry.radius
    record["round"] = len(item.circles) == item.segments == 1
    return body


def grab(entity: int, at: Vec | None, to: Vec | None, ticks: int = 0) -> None:
    """Pull the point of a body that starts `at` towards `to`; or, with None, let go."""
    grip, item = esper.try_component(entity, Grip), esper.component_for_entity(entity, Body)
    if at is None or to is None:
        if grip is not None and grip.ticks_left:
            grip.released = True
        elif grip is not None:
            esper.remove_component(entity, Grip)
            packing.changed(Grip)
        return
    ticks = 0 if grip is None else ticks
    if grip is None:
        esper.add_component(entity, grip := Grip(item.name, np.zeros(1, Grip.dtype)))
        packing.changed(Grip)
    record, (x, y) = grip.record[0], item.geometry.centre
    record["bx"], record["by"] = at[0] - x, at[1] - y
    grip.target, grip.ticks_left, grip.released = to, ticks, False
    if not ticks:
        record["ax"], record["ay"] = to
    suited(grip, item)


def suited(grip: Grip, item: Body) -> Grip:
    """With the strength for its body's mass."""
    grip.name, record, mass = item.name, grip.record[0], item.total_mass
    arm = record["bx"] * record["bx"] + record["by"] * record["by"]
    record["kind"], record["lower"], record["upper"] = GRAB, -math.inf, math.inf
    record["strongest"] = _GRIP * mass
    record["damping"] = _GRIP_DAMPING * mass * (item.geometry.gyration + arm)
    return grip
