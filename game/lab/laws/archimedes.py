"""The upthrust on a body is the weight of the liquid that it displaces."""

from typing import NamedTuple

import numpy as np

from game.engine import queries
from game.lab.laws import outlines
from game.lab.laws.law import MOST_WATCHED, Guide, LawMeter, dots, theory
from game.lab.meters.meter import Readouts
from game.lab.plots import Plot, unit_plot
from game.lab.units import Unit, fixed
from game.scene.items import Body
from game.scene.lab import Lab

_STEADYING = 0.5  # s over which the upthrust is a mean


class Displacement(NamedTuple):
    density: float
    share: float  # of its volume that is under the level
    predicted: float  # the same, at rest
    upthrust: float
    displaced: float  # the weight of that much liquid


class Archimedes(LawMeter[Displacement]):
    kind = Body
    needs = "liquid, a probe that shows level, and a body of polygons or circles"
    headings = (
        "density (kg/m3)",
        "share under",
        "closed form share",
        "upthrust (N)",
        "weight displaced (N)",
    )

    @property
    def watched(self) -> list[Body]:
        bodies = self.scene.of(Body) if self.probes_showing("level") else []
        return [body for body in bodies if body.geometry.area and not body.fixed][:MOST_WATCHED]

    def measure(self) -> dict[str, Displacement]:
        readings, found, liquid = self.read_probes(), {}, self.liquid.density
        for body in self.watched:
            record, area = queries.body_record(self.sim, body.name), body.geometry.area
            surface = readings[self.gauge_near(record["x"]).name].level
            under = float(outlines.area_under(outlines.solids(self.sim, body), surface))
            density = body.total_mass / area
            forces = float(record["force_y"]), liquid * self.gravity * under
            found[body.name] = Displacement(
                density, under / area, min(density / liquid, 1), *forces
            )
        return found

    def guides(self) -> list[Guide]:
        """On each body, the waterline at which it would displace its own weight."""
        return [self._waterline(body, self.read()[body.name].predicted) for body in self.watched]

    def _waterline(self, body: Body, share: float) -> Guide:
        solid = outlines.solids(self.sim, body)
        levels, areas = outlines.filling(solid)
        line = outlines.across(solid, float(np.interp(share * areas[-1], areas, levels)))
        words = f"{body.name}: {share:.0%} under" if share < 1 else f"{body.name}: does not float"
        return Guide(line if share < 1 else [], words, (line[:, 0].mean(), levels[-1]))

    def _forces(self, name: str) -> tuple[float, float]:
        lately = self.past(name, _STEADYING)
        upthrust, displaced = lately[4:].mean(axis=1) if lately.size else self.read()[name][3:]
        return upthrust, displaced

    def plots(self, switches: Lab) -> list[Plot]:
        now, liquid = self.read(), self.liquid.density
        densest = 1.1 * max(liquid, *(each.density for each in now.values()))
        shares = [theory([0, liquid, densest], [0, 100, 100], "its density over the liquid's")]
        most = 1.1 * liquid * self.gravity * max(body.geometry.area for body in self.watched)
        size, symbol = Unit.NEWTONS.suited(most)
        forces = [theory([0, most / size], [0, most], "equal")]
        for shade, (name, each) in enumerate(now.items()):
            upthrust, displaced = self._forces(name)
            shares.append(dots(each.density, 100 * each.share, "", shade))
            forces.append(dots(displaced / size, upthrust, name, shade))
        return [
            Plot("Under the surface (%)", "density (kg/m³)", shares, least_span=0),
            unit_plot("Upthrust", Unit.NEWTONS, f"weight displaced ({symbol})", forces),
        ]

    def readouts(self, switches: Lab) -> list[Readouts]:
        found = []
        for name, each in self.read().items():
            upthrust, displaced = map(Unit.NEWTONS.words, self._forces(name))
            values = {"Under": f"{fixed(100 * each.share, 1)}%", "Upthrust": upthrust}
            found.append(Readouts(name, values | {"Weight displaced": displaced}))
        return found
