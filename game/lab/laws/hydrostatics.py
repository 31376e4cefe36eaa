"""The pressure in still liquid is ρgh, whatever the shape of its vessel."""

from typing import NamedTuple

from game.lab.laws.law import Guide, LawMeter, dots, middle, theory
from game.lab.meters.meter import Readouts
from game.lab.plots import Plot, unit_plot
from game.lab.units import Unit
from game.scene.items import Probe
from game.scene.lab import Lab


class Sounding(NamedTuple):
    depth: float
    pressure: float
    predicted: float


class Hydrostatics(LawMeter[Sounding]):
    needs = "liquid, a probe that shows level, and probes that show pressure"
    headings = ("depth (m)", "pressure (Pa)", "rho g h (Pa)")

    @property
    def watched(self) -> list[Probe]:
        return self.probes_showing("pressure") if self.probes_showing("level") else []

    def measure(self) -> dict[str, Sounding]:
        readings, found = self.read_probes(), {}
        for probe in self.watched:
            x, y = middle(probe)
            depth = max(readings[self.gauge_near(x).name].level - y, 0.0)
            found[probe.name] = Sounding(depth, readings[probe.name].pressure, self._at(depth))
        return found

    def _at(self, depth: float) -> float:
        return self.liquid.density * self.gravity * depth

    def guides(self) -> list[Guide]:
        """A plumb line from the surface to each probe, which is labelled under its reading."""
        guides = []
        for probe, (depth, _, predicted) in zip(self.watched, self.read().values(), strict=True):
            x, y = middle(probe)
            words, foot = f"ρgh = {Unit.PASCALS.words(predicted)}", (x, probe.bounds[1])
            shade = self.shade_of(probe.name)
            guides.append(Guide([(x, y + depth), (x, y)], words, foot, (0, 1), shade))
        return guides

    def plots(self, switches: Lab) -> list[Plot]:
        now = self.read()
        deepest = 1.1 * max(each.depth for each in now.values())
        curves = [theory([0, deepest], [0, self._at(deepest)], "ρgh")]
        for name, each in now.items():
            curves.append(dots(each.depth, each.pressure, name, self.shade_of(name)))
        return [unit_plot("Pressure", Unit.PASCALS, "depth (m)", curves)]

    def readouts(self, switches: Lab) -> list[Readouts]:
        return [
            Readouts(
                name,
                {
                    "Depth": Unit.METRES.words(each.depth),
                    "Pressure": Unit.PASCALS.words(each.pressure),
                    "ρgh": Unit.PASCALS.words(each.predicted),
                },
            )
            for name, each in self.read().items()
        ]
