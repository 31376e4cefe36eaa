"""The items that give out water."""

import math
from dataclasses import dataclass

from game.base import limits
from game.scene.items.droplet import Sized
from game.scene.items.item import ANGLE
from game.scene.params import (
    Choice,
    Flag,
    Number,
    param,
)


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
    angle: float = param(ANGLE, "Direction of the jet, anticlockwise from the right.", 90.0)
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
    angle: float = param(ANGLE, "Direction of the first arm at the start.", 0.0)
    nozzle_angle: float = param(ANGLE, "Turns each jet anticlockwise from its arm.", 0.0)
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
