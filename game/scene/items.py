"""The things that a scene has any number of."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from game.base import limits
from game.scene.params import (
    Bounds,
    Box,
    Choice,
    Color,
    Flag,
    Number,
    ParamError,
    Points,
    Text,
    Vec,
    Vector,
    param,
)
from game.scene.settings import ACCELERATION, VELOCITY
from game.scene.table import Table

WATER_DENSITY = 1000.0  # kg/m³
MASS_PER_CUBED_DIAMETER = WATER_DENSITY * math.pi / 6
DEFAULT_MASS = 0.001  # kg
WATER_COLOR = "#4fc3f7"

_ANGLE = Number(-36_000, 36_000, "°", slider=(-180, 180))
_ELASTICITY = Number(0, 1, slider=(0, 1))
_FRICTION = Number(0, 100, slider=(0, 1))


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
class Item(Table):
    name: str = param(Text(100), "Unique, with no dot. Left out, it is numbered: wall-1.", "")

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(mark in self.name for mark in ".\n\t"):
            raise ParamError("name", f"{self.name!r} may not hold a dot, a tab or a line break")

    @property
    def anchor(self) -> Vec | None:
        """The Position of its entity, if it has a place."""
        return None


@dataclass(frozen=True, kw_only=True)
class Sized(Item):
    """An item whose droplets have a size, given as a mass or as a diameter."""

    position: Vec = param(Vector(), "Where it is.")
    mass: float | None = param(
        Number(1e-16, 1e6, "kg", slider=(1e-6, 0.1), log=True),
        "Mass of a droplet. Give this or diameter.",
        unset="0.001, or from diameter",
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
    def anchor(self) -> Vec:
        return self.position

    @property
    def drop_mass(self) -> float:
        size = self.diameter or 0.0
        return self.mass or MASS_PER_CUBED_DIAMETER * size * size * size

    @property
    def drop_diameter(self) -> float:
        return self.diameter or _cube_root(self.drop_mass / MASS_PER_CUBED_DIAMETER)


@dataclass(frozen=True, kw_only=True)
class Source(Sized):
    """What spouts and sprinklers share."""

    rate: float = param(
        Number(0, limits.RATE, "/s", slider=(1, 10_000), log=True), "Droplets a second.", 500.0
    )
    speed: float = param(
        Number(0, limits.SPEED, "m/s", slider=(0, 20)), "Speed of water from the nozzle.", 5.0
    )
    speed_spread: float = param(
        Number(0, limits.SPEED, "m/s", slider=(0, 3)), "Standard deviation of the speed.", 0.0
    )
    angle_spread: float = param(
        Number(0, 360, "°", slider=(0, 45)), "Standard deviation of the direction.", 0.0
    )
    jitter: float = param(
        Number(0, 10, slider=(0, 1)), "How much the gaps between births vary, as a fraction.", 0.0
    )
    lifetime: float | None = param(
        Number(0, 1e9, "s", slider=(0, 20)), "How long a droplet lasts.", unset="for ever"
    )
    lifetime_spread: float = param(
        Number(0, 1e9, "s", slider=(0, 5)), "Standard deviation of the lifetime.", 0.0
    )
    diameter_spread: float = param(
        Number(0, 10, "m", slider=(0, 0.003)),
        "Standard deviation of the diameter, which is log-normal.",
        0.0,
    )
    pool: int = param(
        Number(1, limits.POOL_SLOTS, slider=(10, 1_000_000), log=True, whole=True),
        "Most droplets alive from each outlet.",
        10_000,
    )
    on: bool = param(Flag(), "Whether water flows.", True)

    @property
    def outlets(self) -> int:
        return 1


@dataclass(frozen=True, kw_only=True)
class Spout(Source):
    """A nozzle that points one way."""

    table = "spout"
    angle: float = param(_ANGLE, "Direction of the jet, anticlockwise from the right.", 90.0)
    width: float = param(
        Number(0, limits.COORDINATE, "m"), "Width of the mouth. A wide one makes rain.", 0.0
    )


@dataclass(frozen=True, kw_only=True)
class Sprinkler(Source):
    """Turning arms with a nozzle at the end of each."""

    table = "sprinkler"
    rate: float = param(
        Number(0, limits.RATE, "/s", slider=(1, 2_000), log=True),
        "Droplets a second from each outlet.",
        15.0,
    )
    omega: float = param(
        Number(-1e4, 1e4, "rad/s", slider=(-2 * math.pi, 2 * math.pi)),
        "Rate of turn, anticlockwise. With jet drive, the rate at the start.",
        math.pi,
    )
    flow: str = param(Choice(("outward", "inward")), "Which way the nozzles point.", "outward")
    length: float = param(
        Number(0, limits.COORDINATE, "m"), "Tip to tip: outlets are half of it from the hub.", 1.0
    )
    arms: int = param(Number(1, limits.ARMS, slider=(1, 12), whole=True), "Number of outlets.", 2)
    angle: float = param(_ANGLE, "Direction of the first arm at the start.", 0.0)
    nozzle_angle: float = param(_ANGLE, "Turns each jet anticlockwise from its arm.", 0.0)
    drive: str = param(
        Choice(("motor", "jets")), "A motor holds omega; jets turn it by reaction.", "motor"
    )
    inertia: float = param(
        Number(1e-12, 1e9, "kg·m²", slider=(1e-4, 1), log=True),
        "Moment of inertia, for jet drive.",
        0.01,
    )
    friction_torque: float = param(
        Number(0, 1e9, "N·m", slider=(0, 2)), "Friction of the bearing, for jet drive.", 0.0
    )

    @property
    def outlets(self) -> int:
        return self.arms


@dataclass(frozen=True, kw_only=True)
class Wall(Item):
    """A two-sided polyline of no thickness, which nothing crosses."""

    table = "wall"
    points: Sequence[Vec] = param(Points(), "Its corners, in order.")
    closed: bool = param(Flag(), "Joins the last point to the first.", False)
    elasticity: float = param(_ELASTICITY, "Share of the impact speed given back.", 0.3)
    friction: float = param(_FRICTION, "Coulomb's coefficient.", 0.0)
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
    elasticity: float = param(_ELASTICITY, "Share of the impact speed given back.", 0.3)
    friction: float = param(_FRICTION, "Coulomb's coefficient.", 0.0)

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


@dataclass(frozen=True, kw_only=True)
class Droplet(Sized):
    """One droplet, released when it is added and at each restart. Removing it ends it."""

    table = "droplet"
    velocity: Vec = param(VELOCITY, "Its velocity at the start.", (0.0, 0.0))

    def __post_init__(self) -> None:
        super().__post_init__()
        _refuse_too_fast(self.velocity)


@dataclass(frozen=True, kw_only=True)
class Region(Item):
    """An item that is a box."""

    bounds: Box = param(Bounds(), "Its box.")

    @property
    def anchor(self) -> Vec:
        left, bottom, right, top = self.bounds
        return (left + right) / 2, (bottom + top) / 2


@dataclass(frozen=True, kw_only=True)
class Drain(Region):
    """Catches and counts the droplets whose path enters it."""

    table = "drain"
    bounds: Box = param(Bounds(), "The box that catches.")
    bins: int = param(
        Number(1, 1_000, slider=(1, 50), whole=True), "Gauges side by side, left to right.", 1
    )
    goal: int | None = param(
        Number(1, 10**12, slider=(10, 10_000), log=True, whole=True),
        "Droplets to catch. With a goal it is a bucket.",
        unset="none",
    )


@dataclass(frozen=True, kw_only=True)
class Fan(Region):
    """A region that accelerates droplets."""

    table = "fan"
    bounds: Box = param(Bounds(), "Where it blows.")
    acceleration: Vec = param(ACCELERATION, "Added to each droplet inside.", (0.0, 15.0))


@dataclass(frozen=True, kw_only=True)
class Water(Region):
    """A body of water, poured when added, given new bounds or restarted. Removing it ends it."""

    table = "water"
    bounds: Box = param(Bounds(), "The box to fill.")
    color: str = param(Color(), "Colour of its water.", WATER_COLOR)
