"""The fixed and motor-driven surfaces that water cannot cross."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from game.base import limits
from game.scene.items.item import ELASTICITY, FRICTION, Item
from game.scene.params import (
    Flag,
    Number,
    ParamError,
    Points,
    Vec,
    Vector,
    param,
)


@dataclass(frozen=True, kw_only=True)
class Wall(Item):
    """A two-sided polyline of no thickness, which nothing crosses."""

    table = "wall"
    points: Sequence[Vec] = param(Points(), "Its corners, in order.")
    closed: bool = param(Flag(), "Joins the last point to the first.", False)
    elasticity: float = param(ELASTICITY, "Share of the impact speed given back.", 0.3)
    friction: float = param(FRICTION, "Coulomb's coefficient.", 0.0)
    omega: float = param(
        Number(-200, 200, "rad/s", slider=(-10, 10)), "Rate of turn, anticlockwise.", 0.0
    )
    pivot: Vec | None = param(Vector(), "What it turns about.", unset="the mean of the points")

    @property
    def segments(self) -> int:
        return len(self.points) - 1 + (self.closed and len(self.points) > 2)

    @property
    def hub(self) -> Vec:
        """The pivot in effect."""
        if self.pivot is not None:
            return self.pivot
        xs, ys = [x for x, _ in self.points], [y for _, y in self.points]
        return math.fsum(xs) / len(xs), math.fsum(ys) / len(ys)

    @property
    def anchor(self) -> Vec:
        return self.hub


@dataclass(frozen=True, kw_only=True)
class Plane(Item):
    """An endless surface that is solid behind."""

    table = "plane"
    point: Vec = param(Vector(), "Any point on it.")
    normal: Vec = param(
        Vector(Number(-limits.COORDINATE, limits.COORDINATE, slider=(-1, 1))),
        "Faces the open side. Any length.",
    )
    elasticity: float = param(ELASTICITY, "Share of the impact speed given back.", 0.3)
    friction: float = param(FRICTION, "Coulomb's coefficient.", 0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.normal == (0, 0):
            raise ParamError("normal", "[0, 0] has no direction; a floor has [0, 1]")

    @property
    def unit_normal(self) -> Vec:
        largest = max(map(abs, self.normal))  # so that the squares cannot underflow
        x, y = self.normal[0] / largest, self.normal[1] / largest
        length = math.sqrt(x * x + y * y)
        return x / length, y / length

    @property
    def anchor(self) -> Vec:
        return self.point
