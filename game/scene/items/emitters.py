"""The items that give out water."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from game.base import limits
from game.scene import proportions, shapes
from game.scene.geometry import plus, polar, to_figures
from game.scene.items.droplet import Sized
from game.scene.items.item import ANGLE, POOL_SLOTS, ROTOR_READINGS, Launch, Quota
from game.scene.params import Choice, Flag, Number, Reference
from game.scene.placing import ToolGroup, ToolSpec, icon_ring
from game.scene.table import param, params_of

if TYPE_CHECKING:
    from game.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class Source(Sized):
    """What spouts and sprinklers share."""

    quota = Quota("emitters", limits.EMITTERS)
    swept = True
    kept_in_world = True  # since water that is born outside it escapes unseen

    rate: float = param(
        Number(0, limits.RATE, "/s", slider=(1, 10_000), log=True), "Droplets a second.", 500.0
    )
    speed: float = param(
        Number(0, limits.SPEED, "m/s", slider=(0, 20)), "Speed of water from the nozzle.", 5.0
    )
    speed_spread: float = param(
        Number(0, limits.SPEED, "m/s", slider=(0, 3)),
        "Standard deviation of the speed.",
        0.0,
        advanced=True,
    )
    angle_spread: float = param(
        Number(0, 360, "°", slider=(0, 45)),
        "Standard deviation of the direction.",
        0.0,
        advanced=True,
    )
    jitter: float = param(
        Number(0, 10, slider=(0, 1)),
        "How much the gaps between births vary, as a fraction.",
        0.0,
        advanced=True,
    )
    lifetime: float | None = param(
        Number(0, 1e9, "s", slider=(0, 20)), "How long a droplet lasts.", unset="for ever"
    )
    lifetime_spread: float = param(
        Number(0, 1e9, "s", slider=(0, 5)),
        "Standard deviation of the lifetime.",
        0.0,
        advanced=True,
    )
    diameter_spread: float = param(
        Number(0, 10, "m", slider=(0, 0.003)),
        "Standard deviation of the diameter, which is log-normal.",
        0.0,
        advanced=True,
    )
    pool: int = param(
        Number(1, limits.POOL_SLOTS, slider=(10, 1_000_000), log=True, whole=True),
        "Most droplets alive from each outlet.",
        10_000,
        advanced=True,
    )
    on: bool = param(Flag(), "Whether water flows.", True)
    supply: str | None = param(
        Reference(tables=("drain",)),
        "A drain, which makes this a pump: it gives out only what that takes in.",
        unset="the mains",
    )
    amount: int | None = param(
        Number(0, 10**12, slider=(10, 100_000), log=True, whole=True),
        "Droplets in all from each outlet.",
        unset="no limit",
        advanced=True,
    )

    @property
    def outlets(self) -> int:
        return 1

    @property
    def droplets_a_second(self) -> float:
        return self.rate * self.outlets

    def idle_keys(self) -> tuple[str, ...]:
        return ("pool",) if self.supply else ()

    def usage(self) -> dict[Quota, int]:
        return {self.quota: 1, POOL_SLOTS: self.pool * self.outlets}

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        """Wind and drag are forces, tuned to the mass of the scene's droplets, so it takes that."""
        speed, size = proportions.jet_speed(scene), proportions.size(scene)
        values: dict[str, Any] = {"speed": speed, "lifetime": 20.0}
        if sources := scene.of(Source):
            values |= {"mass": sources[0].mass, "diameter": sources[0].diameter}
        elif size < 2:
            values["diameter"] = max(to_figures(size / 150, 1), 1e-6)
        rate = 2 * speed / scene.liquid.spacing if scene.liquid else 40 * speed
        ordinary = params_of(Source)["rate"].default
        return values | {"rate": to_figures(min(max(rate, 30), ordinary), 2)}


@dataclass(frozen=True, kw_only=True)
class Spout(Source):
    """A nozzle that points one way."""

    table = "spout"
    shape = shapes.Point("position", shapes.Arrow("speed", "angle"), shapes.Mouth("width", "angle"))
    tools = (
        ToolSpec(
            "spout",
            "4",
            ToolGroup.EMITTERS,
            help="Click to place, drag to aim",
            hint="Press to place a spout, and drag to aim it",
            icon="M4 21l2.5-6 3 1.2L7.5 21zM9.5 12C12 4 18 3 20 11"
            + icon_ring(20.6, 15)
            + icon_ring(21, 19),
        ),
    )

    angle: float = param(ANGLE, "Direction of the jet, anticlockwise from the right.", 90.0)
    width: float = param(
        Number(0, limits.COORDINATE, "m"), "Width of the mouth. A wide one makes rain.", 0.0
    )

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        values = super().starting_values(scene, direction)
        return values | {
            "angle_spread": 1.5,
            "speed_spread": to_figures(values["speed"] / 60, 1),
            "width": 2 * scene.liquid.spacing if scene.liquid else 0.0,
        }

    def launches(self) -> list[Launch]:
        return [Launch(self.position, polar(self.speed, self.angle), self.drop_mass, self.lifetime)]


@dataclass(frozen=True, kw_only=True)
class Sprinkler(Source):
    """Turning arms with a nozzle at the end of each."""

    table = "sprinkler"
    reported_in, reported = "rotors", ROTOR_READINGS
    shape = shapes.Point(
        "position", shapes.Arms("length", "angle", "arms"), shapes.Handed("omega", "nozzle_angle")
    )
    tools = (
        ToolSpec(
            "sprinkler",
            "5",
            ToolGroup.EMITTERS,
            help="Click to place, drag to set the arm",
            hint="Press to place a sprinkler, and drag out its arm",
            icon="M6 15l4-2M14 11l4-2M18 9c0-3-2-5-5-6M6 15c0 3 2 5 5 6" + icon_ring(12, 12, 2.2),
        ),
    )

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
    nozzle_angle: float = param(
        ANGLE, "Turns each jet anticlockwise from its arm.", 0.0, advanced=True
    )
    drive: str = param(
        Choice(("motor", "jets")), "A motor holds omega; jets turn it by reaction.", "motor"
    )
    inertia: float = param(
        Number(1e-12, 1e9, "kg·m²", slider=(1e-4, 1), log=True),
        "Moment of inertia, for jet drive.",
        0.01,
        advanced=True,
    )
    friction_torque: float = param(
        Number(0, 1e9, "N·m", slider=(0, 2)),
        "Friction of the bearing, for jet drive.",
        0.0,
        advanced=True,
    )

    @property
    def outlets(self) -> int:
        return self.arms

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        values = super().starting_values(scene, direction)
        length = to_figures(proportions.size(scene) / 10, 1)
        return values | {"length": length, "rate": values["rate"] / 2}

    def idle_keys(self) -> tuple[str, ...]:
        for_jets = () if self.drive == "jets" else ("inertia", "friction_torque")
        return (*super().idle_keys(), *for_jets)

    def launches(self) -> list[Launch]:
        speed = self.speed if self.flow == "outward" else -self.speed
        launches = []
        for arm in range(self.arms):
            angle = self.angle + 360 * arm / self.arms
            nozzle = plus(self.position, polar(self.length / 2, angle))
            swing = polar(self.omega * self.length / 2, angle + 90)
            velocity = plus(swing, polar(speed, angle + self.nozzle_angle))
            launches.append(Launch(nozzle, velocity, self.drop_mass, self.lifetime))
        return launches
