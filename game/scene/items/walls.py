"""The fixed and motor-driven surfaces that water cannot cross."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

from game.base import limits
from game.base.errors import SceneError
from game.scene import geometry, shapes
from game.scene.items.item import (
    ELASTICITY,
    FRICTION,
    ROTOR_READINGS,
    WALL_SEGMENTS,
    Item,
    PuzzlePart,
    Quota,
)
from game.scene.params import Color, Flag, Number, Points, Vec, Vector
from game.scene.placing import Stroke, ToolGroup, ToolSpec, icon_ring
from game.scene.table import ParamError, param

if TYPE_CHECKING:
    from game.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class Wall(Item):
    """A two-sided polyline of no thickness, which nothing crosses."""

    table = "wall"
    quota = WALL_SEGMENTS
    shape: ClassVar[shapes.Polyline] = shapes.Polyline()
    puzzle_part = PuzzlePart("walls")
    reported_in, reported = "rotors", ROTOR_READINGS
    tools = (
        ToolSpec(
            "wall",
            "2",
            ToolGroup.WALLS,
            help="Drag for one segment, or click point after point",
            hint="Drag to draw a wall, or click point after point. Shift snaps to 15°",
            icon="M6.5 17.5l11-11" + icon_ring(5, 19, 2) + icon_ring(19, 5, 2),
        ),
        ToolSpec(
            "pen",
            "3",
            ToolGroup.WALLS,
            help="Draw a wall freehand",
            hint="Drag to draw a wall freehand",
            icon="M3 17C5 6 9 3 10.5 7S9 19 13 19s4-10 8-10",
            stroke=Stroke.FREEHAND,
        ),
        ToolSpec(
            "rectangle",
            "Q",
            ToolGroup.WALLS,
            help="Drag a rectangle of wall",
            hint="Drag from corner to corner. Shift makes a square",
            icon="M4 6h16v12H4z",
            stroke=Stroke.RECTANGLE,
        ),
        ToolSpec(
            "circle",
            "D",
            ToolGroup.WALLS,
            help="Drag a circle of wall, from its centre",
            hint="Drag from the centre of the circle to its rim",
            icon=icon_ring(12, 12, 8),
            stroke=Stroke.CIRCLE,
        ),
        ToolSpec(
            "arc",
            "X",
            ToolGroup.WALLS,
            help="Drag across for a round basin, or along a curve",
            hint="Drag straight across for a round basin, or along a curve for any arc",
            icon="M3.5 8.5a8.5 8.5 0 0 0 17 0",
            stroke=Stroke.ARC,
        ),
    )

    points: Sequence[Vec] = param(Points(), "Its corners, in order.")
    closed: bool = param(Flag(), "Joins the last point to the first.", False)
    elasticity: float = param(ELASTICITY, "Share of the impact speed given back.", 0.3)
    friction: float = param(FRICTION, "Coulomb's coefficient.", 0.0)
    omega: float = param(
        Number(-200, 200, "rad/s", slider=(-10, 10)), "Rate of turn, anticlockwise.", 0.0
    )
    pivot: Vec | None = param(
        Vector(), "What it turns about.", unset="the mean of the points", advanced=True
    )
    on: bool = param(Flag(), "Whether it stops anything. One that is off is an open gate.", True)
    color: str | None = param(Color(), "Colour of its line.", unset="the theme's")

    @property
    def segments(self) -> int:
        return len(self.points) - 1 + (self.closed and len(self.points) > 2)

    @property
    def hub(self) -> Vec:
        """The pivot in effect."""
        return self.shape.anchor(self)

    def in_effect(self, key: str) -> Any:
        return self.hub if key == "pivot" else super().in_effect(key)

    def usage(self) -> dict[Quota, int]:
        return {self.quota: self.segments}

    def idle_keys(self) -> tuple[str, ...]:
        return () if self.omega else ("pivot",)

    def check_as_part(self, puzzle: "Scene") -> None:
        plain = Wall(name=self.name, points=self.points, closed=self.closed)
        if replace(self, pivot=None) != plain:
            raise SceneError("In a puzzle your walls are plain: they only have a shape")


@dataclass(frozen=True, kw_only=True)
class Plane(Item):
    """An endless surface that is solid behind."""

    table = "plane"
    quota = Quota("planes", limits.REGIONS)
    shape = shapes.HalfPlane("point", "normal")

    point: Vec = param(Vector(), "Any point on it.", advanced=True)
    normal: Vec = param(
        Vector(Number(-limits.COORDINATE, limits.COORDINATE, slider=(-1, 1))),
        "Faces the open side. Any length.",
        advanced=True,
    )
    elasticity: float = param(ELASTICITY, "Share of the impact speed given back.", 0.3)
    friction: float = param(FRICTION, "Coulomb's coefficient.", 0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.normal == (0, 0):
            raise ParamError("normal", "[0, 0] has no direction; a floor has [0, 1]")

    @property
    def unit_normal(self) -> Vec:
        return geometry.unit(self.normal)
