"""A wheel of flat paddles in a jet, by Parent's theory (1704).

A jet at v, which passes r from the axle, is slowed to the paddles' ωr, so the torque is
ṁ (v − ωr) r. A load takes the most at half the free speed, and that is half the jet's power.
"""

import math
from typing import NamedTuple, TypeVar

import numpy as np

from game.components import Floats
from game.engine import queries
from game.lab.laws.law import Guide, LawMeter, dots, theory
from game.lab.meters.meter import PLOTTED_SECONDS, Readouts
from game.lab.plots import Curve, Plot, time_plot, unit_plot
from game.lab.units import Unit, fixed
from game.scene.items import Body, Hinge, Spout
from game.scene.lab import Lab

_SETTLING = 1.5  # s that a load must be held to keep its dot, which is the mean of the last half
_PLOTTED_LOADS = 6  # times the best

Load = TypeVar("Load", float, Floats)


class Drive(NamedTuple):
    """The wheel's torque is stall − slip × omega."""

    stall: float
    slip: float
    friction: float
    load: float
    omega: float
    power: float
    predicted: float


def steady_omega(drive: Drive, load: Load) -> Load:
    return max(drive.stall - drive.friction, 0.0) / (load + (drive.slip or math.inf))


def steady_power(drive: Drive, load: Load) -> Load:
    omega = steady_omega(drive, load)
    return (load * omega + drive.friction) * omega


class Wheel(LawMeter[Drive]):
    """It holds for paddles that catch all of the jet and do not bounce it."""

    kind = Hinge
    needs = "a spout, and a wheel on a hinge to the world"
    headings = (
        "closed form stall torque (N m)",
        "closed form best load (N m s)",
        "friction (N m)",
        "load (N m s)",
        "omega (rad/s)",
        "power (W)",
        "closed form power (W)",
    )

    @property
    def watched(self) -> list[Hinge]:
        hinges = self.scene.of(Hinge) if self.scene.has(Spout) else []
        return [hinge for hinge in hinges if hinge.other is None][:1]

    def measure(self) -> dict[str, Drive]:
        (hinge,) = self.watched
        rim, stall, slip = self._rim(hinge), 0.0, 0.0
        for spout in self.scene.of(Spout):
            x, y, vx, vy = self._nearest_pass(spout, hinge)
            if spout.on and (arm := math.hypot(x, y)) < rim:
                liquid = self.scene.liquid
                mass = liquid.density * liquid.spacing**2 if liquid else spout.drop_mass
                slip += spout.rate * mass * arm**2
                stall += spout.rate * mass * (x * vy - y * vx)
        omega = abs(float(queries.body_record(self.sim, hinge.body)["omega"]))
        power = queries.number_at(self.sim, f"joints.{hinge.name}.power")
        loads = hinge.friction_torque, hinge.damping
        drive = Drive(abs(stall), slip, *loads, omega, power, 0.0)
        return {hinge.name: drive._replace(predicted=steady_power(drive, drive.load))}

    def _rim(self, hinge: Hinge) -> float:
        body = self.scene.find(hinge.body, Body)
        return body.geometry.radius if body else 0.0

    def _nearest_pass(self, spout: Spout, hinge: Hinge) -> list[float]:
        """Where the jet's parabola comes nearest the axle, from the axle; and its velocity."""
        start, angle = np.subtract(spout.position, hinge.position), math.radians(spout.angle)
        launch = spout.speed * np.array([math.cos(angle), math.sin(angle)])
        pull = np.array(self.scene.forces.gravity)
        # The distance is least where position · velocity = 0, which is a cubic in time.
        cubic = pull @ pull / 2, 1.5 * launch @ pull, launch @ launch + start @ pull, start @ launch
        times = np.append(np.roots(cubic).real.clip(0), 0)[:, None]
        places = start + launch * times + pull * times**2 / 2
        nearest = np.hypot(*places.T).argmin()
        return [*map(float, places[nearest]), *map(float, launch + pull * times[nearest])]

    def tried(self) -> dict[float, float]:
        """The power at each load that has been held under the present jet."""
        ((name, now),) = self.read().items()
        past = self.past(name)
        times, settings, powers = past[0], past[1:5].T, past[6]
        changes = np.flatnonzero((settings[1:] != settings[:-1]).any(axis=1)) + 1
        found = {}
        for held in np.split(np.arange(len(times)), changes) if len(times) else []:
            *jet, load = settings[held[0]].tolist()
            settled = times[held[-1]] - times[held[0]] >= _SETTLING
            if tuple(jet) == now[:3] and (settled or held[-1] == len(times) - 1):
                found[load] = float(powers[held[len(held) // 2 :]].mean())
        return found

    def guides(self) -> list[Guide]:
        (hinge,), (drive,) = self.watched, self.read().values()
        if not (free := steady_omega(drive, 0.0)):
            return []
        top = hinge.position[0], hinge.position[1] + self._rim(hinge)
        words = f"{drive.omega / free:.0%} of its free speed; the best is 50%"
        return [Guide([], words, top)]

    def plots(self, switches: Lab) -> list[Plot]:
        ((name, now),), tried = self.read().items(), self.tried()
        loads = max(_PLOTTED_LOADS * now.slip, now.load, *tried) * np.linspace(0, 1, 60) ** 2
        by_load = [
            theory(loads, steady_power(now, loads), "theory"),
            dots(list(tried), list(tried.values()), "loads tried", 2),
        ]
        times, *_, powers, predicted = self.past(name, PLOTTED_SECONDS)
        by_time = [theory(times, predicted), Curve(times, powers, name=name, shade=2)]
        return [
            unit_plot("Power", Unit.WATTS, "load (N·m·s)", by_load),
            time_plot("Power", Unit.WATTS, by_time),
        ]

    def readouts(self, switches: Lab) -> list[Readouts]:
        ((name, now),) = self.read().items()
        values = {
            "Omega": Unit.OMEGA.words(now.omega),
            "Power": Unit.WATTS.words(now.power),
            "In theory": Unit.WATTS.words(now.predicted),
            "Best load": f"{fixed(now.slip)} N·m·s",
        }
        return [Readouts(name, values)]
