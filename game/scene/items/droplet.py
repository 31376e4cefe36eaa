"""A single droplet, and the size that it shares with the emitters."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from game.base import limits
from game.scene import shapes
from game.scene.items.item import (
    POOL_SLOTS,
    WATER_COLOR,
    Item,
    Launch,
)
from game.scene.params import Color, Number, Vec, Vector
from game.scene.settings import VELOCITY
from game.scene.table import ParamError, param

WATER_DENSITY = 1000.0  # kg/m³
MASS_PER_CUBED_DIAMETER = WATER_DENSITY * math.pi / 6
DEFAULT_MASS = 0.001  # kg


def _cube_root(value: float) -> float:
    """By Newton's method, because the C library's cube root differs between machines."""
    root = math.ldexp(1.0, math.frexp(value)[1] // 3)
    for _ in range(8):
        root = (2 * root + value / (root * root)) / 3
    return root


def _refuse_too_fast(velocity: Vec) -> None:
    if velocity[0] * velocity[0] + velocity[1] * velocity[1] > limits.SPEED * limits.SPEED:
        raise ParamError("velocity", f"the limit is a speed of {limits.SPEED:,.0f} m/s")


@dataclass(frozen=True, kw_only=True)
class Sized(Item):
    """An item whose droplets have a size, given as a mass or as a diameter."""

    position: Vec = param(Vector(), "Where it is.")
    mass: float | None = param(
        Number(1e-16, 1e6, "kg", slider=(1e-6, 0.1), log=True),
        "Mass of a droplet. Give this or diameter.",
        unset="0.001, or from diameter",
        advanced=True,
    )
    diameter: float | None = param(
        Number(1e-6, 10, "m", slider=(1e-4, 0.05), log=True),
        "Diameter of a droplet. Give this or mass.",
        unset="from mass",
    )
    color: str = param(Color(), "Colour of its water.", WATER_COLOR)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.mass is not None and self.diameter is not None:
            raise ParamError("diameter", "give mass or diameter, not both")
        if self.mass is None and self.diameter is None:
            object.__setattr__(self, "mass", DEFAULT_MASS)

    def changed(self, values: Mapping[str, Any]) -> Self:
        if values.get("mass") is not None or values.get("diameter") is not None:
            values = {"mass": None, "diameter": None, **values}
        return super().changed(values)

    @property
    def drop_mass(self) -> float:
        size = self.diameter or 0.0
        return self.mass or MASS_PER_CUBED_DIAMETER * size * size * size

    @property
    def drop_diameter(self) -> float:
        return self.diameter or _cube_root(self.drop_mass / MASS_PER_CUBED_DIAMETER)


@dataclass(frozen=True, kw_only=True)
class Droplet(Sized):
    """One droplet, released when it is added and at each restart. Removing it ends it."""

    table = "droplet"
    quota = POOL_SLOTS
    shape = shapes.Point("position", shapes.VectorArrow("velocity"))
    poured = True

    velocity: Vec = param(VELOCITY, "Its velocity at the start.", (0.0, 0.0))

    def __post_init__(self) -> None:
        super().__post_init__()
        _refuse_too_fast(self.velocity)

    def launches(self) -> list[Launch]:
        return [Launch(self.position, self.velocity, self.drop_mass)]
