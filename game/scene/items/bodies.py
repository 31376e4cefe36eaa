"""Rigid bodies: what water pushes."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from game.base import limits
from game.scene import proportions, shapes
from game.scene.body_geometry import (
    BodyGeometry,
    crosses_itself,
    distinct,
    geometry_of,
    signed_area,
)
from game.scene.geometry import to_figures
from game.scene.items.emitters import Source, Spout
from game.scene.items.item import ELASTICITY, FRICTION, WALL_SEGMENTS, Item, Quota
from game.scene.params import Circle, Circles, Color, Flag, Number, Polylines, Vec
from game.scene.placing import Stroke, ToolGroup, ToolSpec, icon_ring
from game.scene.settings import VELOCITY
from game.scene.table import ParamError, param

if TYPE_CHECKING:
    from game.scene.scene import Scene

_DENSITY = 500.0  # kg/m³, as of pine
_LINE_MASS = 10.0  # kg a metre
_SMALLEST = 1e-6  # m
_PLANK = 0.01  # of the scene's size: how thick a new body's lines are taken to be, for their mass
_COLORS = ("#d9a05b", "#ff8a80", "#a5e887", "#ffd166", "#c4a7ff")  # of new bodies, in turn

_TOOLS = (
    ToolSpec(
        "box",
        "B",
        ToolGroup.BODIES,
        help="Drag a box that falls and floats",
        hint="Drag a box, or click for an ordinary one. Shift makes a square",
        icon="M4.5 5h15v15h-15zM4.5 10h15M4.5 15h15",
        stroke=Stroke.RECTANGLE,
    ),
    ToolSpec(
        "ball",
        "O",
        ToolGroup.BODIES,
        help="Drag a ball, from its centre",
        hint="Drag from the centre of the ball to its rim, or click for an ordinary one",
        icon=icon_ring(12, 12, 8) + "M12 4c-3.5 5-3.5 11 0 16M4 12c5 3.5 11 3.5 16 0",
        stroke=Stroke.CIRCLE,
    ),
    ToolSpec(
        "outline",
        "N",
        ToolGroup.BODIES,
        help="Draw any body: closed it is solid, open it is a thin hull",
        hint="Drag freehand, or click point after point. Close it for a solid, or leave it a hull",
        icon="M3 13h18l-4 7H7zM11 13V3l7 10",
    ),
    ToolSpec(
        "paddles",
        "W",
        ToolGroup.BODIES,
        help="Drag a paddle wheel on a hinge, from its axle",
        hint="Drag from the axle of a paddle wheel to its rim",
        icon=icon_ring(12, 12, 4) + "M12 3v5M12 16v5M3 12h5M16 12h5M5.6 5.6l3.6 3.6"
        "M14.8 14.8l3.6 3.6M5.6 18.4l3.6-3.6M14.8 9.2l3.6-3.6",
        stroke=Stroke.PADDLE_WHEEL,
    ),
    ToolSpec(
        "buckets",
        "Shift+W",
        ToolGroup.BODIES,
        help="Drag a bucket wheel on a hinge, towards the side that fills",
        hint="Drag from the axle of a bucket wheel to its rim, on the side where water will fall",
        icon=icon_ring(12, 12, 4.5) + "M16.5 12H21V8M12 7.5V3H8M7.5 12H3v4M12 16.5V21h4",
        stroke=Stroke.BUCKET_WHEEL,
    ),
)


def _thrust(scene: "Scene") -> float:
    """In newtons, of the scene's strongest jet of spray, or with none of a new spout's."""
    jets = scene.of(Source) or [Spout(position=(0, 0), **Spout.starting_values(scene, 90))]
    least = proportions.jet_speed(scene) / 2  # which water that only falls soon gains
    return max(max(jet.rate, 1) * jet.drop_mass * max(jet.speed, least) for jet in jets)


@dataclass(frozen=True, kw_only=True)
class Body(Item):
    """One rigid piece, which falls, floats and collides. It is given as it stands at the start."""

    table = "body"
    quota = Quota("bodies", 10_000)
    shape: ClassVar[shapes.Figure] = shapes.Figure(
        shapes.Heading("velocity"), shapes.Handed("omega")
    )
    tools = _TOOLS
    reported_in = "bodies"
    reported: ClassVar[Mapping[str, str]] = {
        "y": "m",
        "x": "m",
        "angle": "°",
        "vx": "m/s",
        "vy": "m/s",
        "omega": "rad/s",
        "force_x": "N",
        "force_y": "N",
        "torque": "N·m",
    }

    polygons: Sequence[Sequence[Vec]] = param(Polylines(3), "Solid shapes, concave too.", ())
    circles: Sequence[Circle] = param(Circles(), "Solid discs.", ())
    lines: Sequence[Sequence[Vec]] = param(Polylines(2), "Open polylines of no thickness.", ())
    density: float = param(
        Number(1e-6, 1e9, "kg/m³", slider=(20, 8_000), log=True),
        "Of its polygons and circles. Give this or mass.",
        _DENSITY,
    )
    mass: float | None = param(
        Number(1e-12, 1e18, "kg", slider=(0.01, 10_000), log=True),
        "Give this or density. A body of lines alone is 10 kg a metre without it.",
        unset="from density",
    )
    velocity: Vec = param(VELOCITY, "Its velocity at the start.", (0.0, 0.0))
    omega: float = param(
        Number(-1e4, 1e4, "rad/s", slider=(-10, 10)), "Its rate of turn at the start.", 0.0
    )
    elasticity: float = param(ELASTICITY, "Share of the impact speed given back.", 0.1)
    friction: float = param(FRICTION, "Coulomb's coefficient.", 0.4)
    color: str = param(Color(), "Its colour.", "#d9a05b")
    fixed: bool = param(Flag(), "Makes it solid scenery, which nothing moves.", False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.polygons or self.circles or self.lines):
            raise ParamError("polygons", "a body needs polygons, circles or lines")
        if self.mass is not None and self.density != _DENSITY:
            raise ParamError("mass", "give mass or density, not both")
        if self.velocity[0] ** 2 + self.velocity[1] ** 2 > limits.SPEED**2:
            raise ParamError("velocity", f"the limit is a speed of {limits.SPEED:,.0f} m/s")
        for number, polygon in enumerate(self.polygons, 1):
            corners = distinct(polygon, closed=True)
            if len(corners) > 3 and crosses_itself(corners):
                raise ParamError("polygons", f"polygon {number} crosses itself")
            if abs(signed_area(corners)) < _SMALLEST * _SMALLEST:
                raise ParamError("polygons", f"polygon {number} has no area; is it one of lines?")
        for number, line in enumerate(self.lines, 1):
            if max(math.dist(line[0], point) for point in line) < _SMALLEST:
                raise ParamError("lines", f"line {number} has no length")

    def changed(self, values: Mapping[str, Any]) -> Self:
        if values.get("mass") is not None:
            values = {"density": _DENSITY, **values}
        elif "density" in values:
            values = {"mass": None, **values}
        return super().changed(values)

    @classmethod
    def plural(cls) -> str:
        return "bodies"

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        return {"color": _COLORS[len(scene.parts_named(cls.table)) % len(_COLORS)]}

    def suited_to(self, scene: "Scene") -> Self:
        """With liquid it is of wood. Spray is far lighter, so there it weighs what a jet lifts."""
        area = self.geometry.area or self.geometry.length * _PLANK * proportions.size(scene)
        if scene.liquid and self.geometry.area:
            return self.changed({"density": _DENSITY})
        mass, side = _DENSITY * area, proportions.ordinary_side(scene)
        if scene.liquid is None:
            share = min(max(area / (side * side), 0.1), 1)
            mass = share * _thrust(scene) / proportions.pull(scene)
        return self.changed({"mass": min(max(to_figures(mass, 2), 1e-12), 1e18)})

    def in_effect(self, key: str) -> Any:
        if key == "density" and self.mass and self.geometry.area:
            return self.mass / self.geometry.area
        return self.total_mass if key == "mass" else super().in_effect(key)

    def idle_keys(self) -> tuple[str, ...]:
        if self.fixed:
            return ("density", "mass", "velocity", "omega")
        return () if self.geometry.area else ("density",)

    def usage(self) -> dict[Quota, int]:
        return {self.quota: 1, WALL_SEGMENTS: self.segments}

    @functools.cached_property
    def geometry(self) -> BodyGeometry:
        return geometry_of(self.polygons, self.circles, self.lines)

    @property
    def total_mass(self) -> float:
        """The mass in effect, for 1 m of depth."""
        return self.mass or self.density * self.geometry.area or _LINE_MASS * self.geometry.length

    @property
    def segments(self) -> int:
        """Its edges. A circle is one."""
        lines = sum(len(line) - 1 for line in self.lines)
        return sum(map(len, self.polygons)) + len(self.circles) + lines
