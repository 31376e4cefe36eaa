"""The air in a diving bell keeps pressure × volume, and its pressure is that of its depth."""

from typing import NamedTuple

import numpy as np

from game.components import Floats
from game.engine import queries
from game.lab.laws import outlines
from game.lab.laws.law import MOST_WATCHED, Guide, LawMeter, theory
from game.lab.meters.meter import Readouts
from game.lab.plots import Curve, Plot
from game.lab.units import Unit, fixed
from game.scene.items import Body
from game.scene.lab import Lab


class BellAir(NamedTuple):
    depth: float  # of the surface inside, under that outside
    share: float  # of the bell that is air
    predicted: float
    predicted_level: float


class Boyle(LawMeter[BellAir]):
    """It takes the bell to have been full of air at the surface."""

    kind = Body
    needs = "liquid, a probe that shows level, and a bell: a body of one line, open below"
    headings = ("depth (m)", "share of air", "closed form share", "closed form level (m)")

    @property
    def watched(self) -> list[Body]:
        bodies = self.scene.of(Body) if self.probes_showing("level") else []
        return [body for body in bodies if _is_bell(body)][:MOST_WATCHED]

    def measure(self) -> dict[str, BellAir]:
        readings, found = self.read_probes(), {}
        for body in self.watched:
            bell = outlines.hollows(self.sim, body)
            surface = readings[self.gauge_near(float(bell[0][:, 0].mean())).name].level
            found[body.name] = self._air(bell, surface)
        return found

    def _air(self, bell: list[Floats], surface: float) -> BellAir:
        drops, (levels, areas) = queries.columns(self.sim), outlines.filling(bell)
        water = int(outlines.encloses(bell[0], drops.x, drops.y).sum()) * self.liquid.spacing**2
        level, shares = float(np.interp(water, areas, levels)), 1 - areas / areas[-1]
        # The surface inside stands where the space above it is what the law leaves at that depth.
        predicted = float(np.interp(0, self._shares(surface - levels) - shares, levels))
        share, predicted_share = np.interp([level, predicted], levels, shares).tolist()
        return BellAir(max(surface - level, 0.0), share, predicted_share, predicted)

    def _shares(self, depths: Floats) -> Floats:
        squeeze, outside = self.liquid.density * self.gravity * depths, self.liquid.atmosphere
        return np.divide(outside, outside + squeeze, out=np.ones(len(depths)), where=squeeze > 0)

    def guides(self) -> list[Guide]:
        guides = []
        for body, air in zip(self.watched, self.read().values(), strict=True):
            line = outlines.across(outlines.hollows(self.sim, body), air.predicted_level)
            words = f"Boyle: {air.predicted:.0%} air"
            guides.append(Guide(line, words, tuple(line[1]), (1, 0)))
        return guides

    def plots(self, switches: Lab) -> list[Plot]:
        pasts = {name: self.past(name) for name in self.read()}
        _, bottom, _, top = self.scene.world.bounds
        depths = np.linspace(
            0, max((top - bottom) / 2, *(p[1].max(initial=0) for p in pasts.values()))
        )
        curves = [theory(depths, 100 * self._shares(depths), "pV constant")]
        for shade, (name, past) in enumerate(pasts.items(), 2):
            curves.append(Curve(past[1], 100 * past[2], name=name, shade=shade))
        return [Plot("Air (% of the bell)", "depth of the water inside (m)", curves)]

    def readouts(self, switches: Lab) -> list[Readouts]:
        weight, outside = self.liquid.density * self.gravity, self.liquid.atmosphere
        return [
            Readouts(
                name,
                {
                    "Depth h": Unit.METRES.words(air.depth),
                    "Atmosphere + ρgh": Unit.PASCALS.words(outside + weight * air.depth),
                    "Air": f"{fixed(100 * air.share, 1)}%",
                    "By Boyle's law": f"{fixed(100 * air.predicted, 1)}%",
                },
            )
            for name, air in self.read().items()
        ]


def _is_bell(body: Body) -> bool:
    lines = [np.array(line) for line in body.geometry.lines if len(line) > 2]
    return len(lines) == 1 and bool(outlines.area_under(lines, np.inf) > 0)
