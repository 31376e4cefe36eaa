"""The tables that a scene has at most one of."""

from dataclasses import dataclass

from game.base import limits
from game.scene.params import Bounds, Box, Choice, Number, Text, Vec, Vector
from game.scene.table import Table, param

ACCELERATION = Vector(Number(-1e4, 1e4, "m/s²", slider=(-20, 20)))
VELOCITY = Vector(Number(-limits.SPEED, limits.SPEED, "m/s", slider=(-20, 20)))


@dataclass(frozen=True, kw_only=True)
class World(Table):
    """The extent of the scene and how time is stepped."""

    table = "world"
    bounds: Box = param(
        Bounds(), "Droplets that leave this box escape.", (-8.0, 0.0, 8.0, 9.0), advanced=True
    )
    tick_rate: int = param(
        Number(*limits.TICK_RATES, "ticks/s", slider=(10, 480), whole=True),
        "Steps in a simulated second. Changing it restarts.",
        120,
        advanced=True,
    )
    integrator: str = param(
        Choice(("exact", "euler")), "The closed form, or the textbook step.", "exact", advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class Forces(Table):
    """What acts on every droplet: F = mass · gravity + wind − drag · v."""

    table = "forces"
    gravity: Vec = param(ACCELERATION, "Acceleration of free fall.", (0.0, -9.81))
    wind: Vec = param(
        Vector(Number(-1e3, 1e3, "N", slider=(-0.01, 0.01))),
        "A steady force on each droplet.",
        (0.0, 0.0),
    )
    drag: float = param(
        Number(0, 1e6, "kg/s", slider=(0, 0.005)),
        "Force against motion, for each m/s.",
        0.0,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class Air(Table):
    """Real drag, from each drop's size and its speed through the air."""

    table = "air"
    velocity: Vec = param(VELOCITY, "How the air moves.", (0.0, 0.0))
    density: float = param(
        Number(0, 100, "kg/m³", slider=(0, 5)),
        "Mass of a cubic metre of the air.",
        1.204,
        advanced=True,
    )
    viscosity: float = param(
        Number(1e-7, 1, "Pa·s", slider=(1e-6, 1e-3), log=True),
        "Dynamic viscosity.",
        1.82e-5,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class Liquid(Table):
    """Makes droplets act on each other, so that they pool, slosh and overflow."""

    table = "liquid"
    spacing: float = param(
        Number(1e-5, 1e4, "m", slider=(0.005, 0.2), log=True),
        "A droplet stands for a square of water this wide.",
        0.05,
    )
    viscosity: float = param(
        Number(0, 1e3, "m²/s", slider=(1e-6, 1), log=True),
        "Kinematic viscosity: 1e-6 for water, 1e-4 for oil and 0.007 for honey.",
        1e-6,
    )
    density: float = param(
        Number(1e-3, 1e6, "kg/m³", slider=(500, 14_000), log=True),
        "Mass of a cubic metre of the liquid.",
        1000.0,
    )
    atmosphere: float = param(
        Number(0, 1e9, "Pa", slider=(0, 200_000)),
        "The air's pressure, which makes suction and trapped air. 0 gives neither.",
        101_325.0,
    )


@dataclass(frozen=True, kw_only=True)
class Puzzle(Table):
    """Locks the scene and gives the player a budget. It is solved when every goal is met."""

    table = "puzzle"
    hint: str = param(Text(2_000), "Shown when the player asks.", "")
    walls: int = param(Number(0, 1_000, slider=(0, 10), whole=True), "Walls the player may add.", 3)
    wall_length: float | None = param(
        Number(0, limits.COORDINATE, "m", slider=(0, 30)),
        "Their length in all.",
        unset="no limit",
    )
    fans: int = param(Number(0, 100, slider=(0, 5), whole=True), "Fans the player may add.", 0)
    solution: str = param(
        Text(100_000), 'The parts that "Show me" places, as the text of a scene file.', ""
    )
