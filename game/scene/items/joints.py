"""Joints: each ties a body to another, or to the world. Places are given as at the start."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from game.base import limits as most
from game.scene import proportions, shapes
from game.scene.geometry import to_figures
from game.scene.items.item import ANGLE, Item, Quota
from game.scene.params import COORDINATE, Flag, Number, Points, Reference, Vec, Vector
from game.scene.placing import ToolGroup, ToolSpec, icon_ring
from game.scene.table import ParamError, param

if TYPE_CHECKING:
    from game.scene.scene import Scene

_BODY = Reference(tables=("body",), binding=True)
_STRONGEST = 1e18
_SAG = 0.03  # of the scene's size
_DAMPING_RATIO = 0.05
_ENDS = ("lower", "upper")


def _check_limits(limits: Vec | None) -> None:
    if limits is not None and limits[0] > limits[1]:
        raise ParamError("limits", f"the lower comes first, as in [{limits[1]:g}, {limits[0]:g}]")


@dataclass(frozen=True, kw_only=True)
class Joint(Item):
    """What all joints share. The two bodies do not collide."""

    quota = Quota("joints", 10_000)
    reported_in = "joints"
    reported: ClassVar[Mapping[str, str]] = {"force": "N", "power": "W"}

    body: str = param(_BODY, "The body that it holds.")
    other: str | None = param(_BODY, "The body that it holds it to.", unset="the world")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.body == self.other:
            raise ParamError("other", f"{self.body!r} cannot be joined to itself")


@dataclass(frozen=True, kw_only=True)
class Hinge(Joint):
    """A pin that a body turns about."""

    table = "hinge"
    shape = shapes.Pin()
    tools = (
        ToolSpec(
            "hinge",
            "J",
            ToolGroup.JOINTS,
            help="Click a body to pin it, to the world or to the body behind",
            hint="Click a body to pin it there. Where two overlap, it pins them together",
            icon=icon_ring(8, 16, 4.5) + icon_ring(8, 16) + "M9.5 11.8L17 4l3 3-7.8 7.5",
        ),
    )

    position: Vec = param(Vector(), "Where the pin is.")
    damping: float = param(
        Number(0, _STRONGEST, "N·m·s", slider=(0.001, 100_000), log=True),
        "A load: the torque against each rad/s.",
        0.0,
    )
    friction_torque: float = param(
        Number(0, _STRONGEST, "N·m", slider=(0.001, 100_000), log=True),
        "A load: a steady torque against turning.",
        0.0,
    )
    omega: float | None = param(
        Number(-1e4, 1e4, "rad/s", slider=(-10, 10)),
        "A motor holds this rate of turn, anticlockwise.",
        unset="no motor",
    )
    max_torque: float | None = param(
        Number(0, _STRONGEST, "N·m", slider=(0.01, 100_000), log=True),
        "The most that the motor gives.",
        unset="no limit",
    )
    limits: Vec | None = param(
        Vector(ANGLE, _ENDS), "The least and the most that it turns from the start.", unset="none"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_limits(self.limits)

    def idle_keys(self) -> tuple[str, ...]:
        return ("max_torque",) if self.omega is None else ()


@dataclass(frozen=True, kw_only=True)
class Slider(Joint):
    """A rail that a body runs along, without turning."""

    table = "slider"
    shape = shapes.Rail()
    tools = (
        ToolSpec(
            "slider",
            "K",
            ToolGroup.JOINTS,
            help="Drag from a body, the way that it may slide",
            hint="Press on a body, and drag the way that it may slide. Shift snaps to 15°",
            icon="M8 8h8v8H8zM2 12h6M16 12h6M4.5 9.5L2 12l2.5 2.5M19.5 9.5L22 12l-2.5 2.5",
        ),
    )

    angle: float = param(ANGLE, "Direction of the rail, anticlockwise from the right.", 90.0)
    damping: float = param(
        Number(0, _STRONGEST, "N·s/m", slider=(0.01, 100_000), log=True),
        "A load: the force against each m/s.",
        0.0,
    )
    speed: float | None = param(
        Number(-most.SPEED, most.SPEED, "m/s", slider=(-5, 5)),
        "A motor holds this speed along the rail.",
        unset="no motor",
    )
    max_force: float | None = param(
        Number(0, _STRONGEST, "N", slider=(0.1, 100_000), log=True),
        "The most that the motor gives.",
        unset="no limit",
    )
    limits: Vec | None = param(
        Vector(Number(COORDINATE.low, COORDINATE.high, "m", slider=(-5, 5)), _ENDS),
        "The least and the most that it runs from the start.",
        unset="none",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_limits(self.limits)

    def idle_keys(self) -> tuple[str, ...]:
        return ("max_force",) if self.speed is None else ()


@dataclass(frozen=True, kw_only=True)
class Spring(Joint):
    """A spring, a rod or a rope between two points. It has no mass, and water passes through it."""

    table = "spring"
    shape = shapes.Link()
    tools = (
        ToolSpec(
            "spring",
            "S",
            ToolGroup.JOINTS,
            help="Drag a spring from a body to another, or to any point",
            hint="Drag from a body to another body, or to any point",
            icon="M12 2v3.5l5 2-10 3 10 3-10 3 5 2V22",
        ),
        ToolSpec(
            "rope",
            "Y",
            ToolGroup.JOINTS,
            help="Drag a rope from a body to another, or to any point",
            hint="Drag from a body to another body, or to any point",
            icon=icon_ring(4.5, 5.5, 1.8)
            + "M5 7.5C6 18 12 20 17.6 17.8"
            + icon_ring(19.5, 17, 1.8),
            values={"slack": True},
        ),
    )

    points: Sequence[Vec] = param(Points(), "Its end on the body, then its end on the other.")
    length: float | None = param(
        Number(0, most.COORDINATE, "m"), "Its length at rest.", unset="as it starts"
    )
    stiffness: float | None = param(
        Number(0, _STRONGEST, "N/m", slider=(0.1, 1_000_000), log=True),
        "The force for each metre of stretch.",
        unset="rigid",
    )
    damping: float = param(
        Number(0, _STRONGEST, "N·s/m", slider=(0.01, 100_000), log=True),
        "The force against each m/s of stretching.",
        0.0,
    )
    slack: bool = param(Flag(), "Makes it a rope, which pulls but never pushes.", False)

    def __post_init__(self) -> None:
        if isinstance(self.points, Sequence) and len(self.points) != 2:
            raise ParamError("points", "a spring has two: its end on the body, then on the other")
        super().__post_init__()

    def suited_to(self, scene: "Scene") -> Self:
        """A new spring sags a little under its body, and bobs a few times."""
        if self.slack:
            return self
        mass = scene.part(self.body).in_effect("mass")
        stiffness = mass * proportions.pull(scene) / (_SAG * proportions.size(scene))
        damping = 2 * _DAMPING_RATIO * math.sqrt(stiffness * mass)
        return self.changed(
            {"stiffness": to_figures(stiffness, 2), "damping": to_figures(damping, 1)}
        )
