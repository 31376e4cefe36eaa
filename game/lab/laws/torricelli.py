"""Liquid leaves an opening at √(2gh), as fast as if it had fallen from the surface."""

import math
from typing import NamedTuple

import numpy as np

from game.lab.laws.law import Guide, LawMeter, dots, middle, theory
from game.lab.meters.meter import PLOTTED_SECONDS, Readouts
from game.lab.plots import Curve, Plot, time_plot, unit_plot
from game.lab.units import Unit, fixed
from game.scene.items import Drain, Plane, Probe
from game.scene.lab import Lab

_STEADYING = 0.5  # s over which a dot is a mean, since a probe in a jet holds few droplets


class Outflow(NamedTuple):
    head: float
    speed: float
    predicted: float


class Torricelli(LawMeter[Outflow]):
    """A jet crosses its probe the short way: sideways through a tall one, or else down."""

    needs = "liquid, a probe that shows level across the tank, and one of velocity in each jet"
    headings = ("head (m)", "speed (m/s)", "sqrt(2 g h) (m/s)")

    @property
    def watched(self) -> list[Probe]:
        return self.probes_showing("velocity") if self.probes_showing("level") else []

    def measure(self) -> dict[str, Outflow]:
        readings, found = self.read_probes(), {}
        for probe in self.watched:
            (x, y), jet = middle(probe), readings[probe.name]
            tank = readings[self.gauge_near(x).name]
            head = max(tank.level - y, 0.0) if tank.count else 0.0
            predicted = math.sqrt(2 * self.gravity * head)
            found[probe.name] = Outflow(head, math.hypot(jet.vx, jet.vy), predicted)
        return found

    def guides(self) -> list[Guide]:
        guides = []
        for probe, outflow in zip(self.watched, self.read().values(), strict=True):
            left, bottom, right, top = probe.bounds
            if outflow.predicted:
                sideways = top - bottom > right - left
                guides.append((self._parabola if sideways else self._drop)(probe, outflow))
        return guides

    def _parabola(self, probe: Probe, outflow: Outflow) -> Guide:
        """It leaves the side of the probe of level, and is drawn from the jet's own probe on."""
        x, y = middle(probe)
        tank = self.gauge_near(x)
        way = 1 if x > middle(tank)[0] else -1
        start, fall = tank.bounds[2 if way > 0 else 0], y - self._floor_under(y)
        reach = 2 * math.sqrt(outflow.head * fall)
        along = np.linspace(abs(x - start) / reach if reach > abs(x - start) else 0, 1, 40)
        points = np.column_stack([start + way * reach * along, y - fall * along**2])
        words, end = f"range {fixed(reach, 2)} m", (start + way * reach, y - fall)
        return Guide(points, words, end, (way, -1), self.shade_of(probe.name))

    def _drop(self, probe: Probe, outflow: Outflow) -> Guide:
        """The head, as a bracket from the surface to the opening."""
        x, y = middle(probe)
        beside, level = probe.bounds[2], y + outflow.head
        points = [(middle(self.gauge_near(x))[0], level), (beside, level), (beside, y)]
        words = f"√(2gh) = {fixed(outflow.predicted, 2)} m/s"
        return Guide(points, words, (beside, (y + level) / 2), (1, 0), self.shade_of(probe.name))

    def _floor_under(self, y: float) -> float:
        """The highest level plane or drain, or else the bottom of the world."""
        planes = [each.point[1] for each in self.scene.of(Plane) if each.unit_normal == (0, 1)]
        floors = [*planes, *(each.bounds[3] for each in self.scene.of(Drain))]
        return max([min(self.scene.world.bounds[1], y), *(each for each in floors if each < y)])

    def plots(self, switches: Lab) -> list[Plot]:
        pasts = {name: self.past(name, PLOTTED_SECONDS) for name in self.read()}
        highest = max(past[1].max(initial=0) for past in pasts.values())
        heads = 1.1 * highest * np.linspace(0, 1, 40) ** 2
        by_head = [theory(heads, np.sqrt(2 * self.gravity * heads), "√(2gh)")]
        by_time = []
        for name, (times, head, *_) in pasts.items():
            shade = self.shade_of(name)
            by_time.append(Curve(times, head, shade=shade))
            lately = self.past(name, _STEADYING)[1:3]
            flowing = lately[1].all() and lately.size
            at_head, speed = lately.mean(axis=1) if flowing else ([], [])
            by_head.append(dots(at_head, speed, name, shade))
        return [
            unit_plot("Speed", Unit.SPEED, "head h (m)", by_head),
            time_plot("Head h", Unit.METRES, by_time),
        ]

    def readouts(self, switches: Lab) -> list[Readouts]:
        return [
            Readouts(
                name,
                {
                    "Head h": Unit.METRES.words(each.head),
                    "Speed": Unit.SPEED.words(each.speed),
                    "√(2gh)": Unit.SPEED.words(each.predicted),
                },
            )
            for name, each in self.read().items()
        ]
