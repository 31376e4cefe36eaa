"""Rigid bodies: what water pushes."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from game.base import limits
from game.scene.body_geometry import (
    BodyGeometry,
    crosses_itself,
    distinct,
    geometry_of,
    signed_area,
)
from game.scene.items.item import ELASTICITY, FRICTION, WALL_SEGMENTS, Item, Quota
from game.scene.params import (
    Circle,
    Circles,
    Color,
    Flag,
    Number,
    ParamError,
    Polylines,
    Vec,
    param,
)
from game.scene.settings import VELOCITY

_DENSITY = 500.0  # kg/m³, as of pine
_LINE_MASS = 10.0  # kg a metre
_SMALLEST = 1e-6  # m


@dataclass(frozen=True, kw_only=True)
class Body(Item):
    """One rigid piece, which falls, floats and collides. It is given as it stands at the start."""

    table = "body"
    quota = Quota("bodies", 10_000)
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

    @property
    def anchor(self) -> Vec:
        return self.geometry.centre
