"""A body's motion, and the power that the loads on its joints take."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from game.engine import queries
from game.lab.export import Figures
from game.lab.meters.meter import PLOTTED_SECONDS, Meter, Readouts
from game.lab.plots import Curve, Plot, time_plot
from game.lab.units import Unit, fixed
from game.scene.items import Body, Hinge, Slider, Spring
from game.scene.lab import Lab

_FIELDS = {
    "x": "x (m)",
    "y": "y (m)",
    "angle": "angle (degrees)",
    "vx": "vx (m/s)",
    "vy": "vy (m/s)",
    "omega": "omega (rad/s)",
    "force_x": "water force x (N)",
    "force_y": "water force y (N)",
    "torque": "water torque (N m)",
}
_MOST_JOINTS = 6


class BodyMeter(Meter):
    kind = Body

    @property
    def watched(self) -> list[Body]:
        """The chosen one, or else the first that can move."""
        body = self.sim.scene.find(self.chosen, Body)
        body = body or min(self.sim.scene.of(Body), key=lambda each: each.fixed, default=None)
        self.chosen = body.name if body else ""
        return [body] if body else []

    def _loads(self) -> list[str]:
        """Its hinges, and its other joints that have damping."""
        scene = self.sim.scene
        damped: list[Hinge | Slider | Spring] = [*scene.of(Slider), *scene.of(Spring)]
        joints = [*scene.of(Hinge), *(each for each in damped if each.damping)]
        return [each.name for each in joints if self.chosen in (each.body, each.other)][
            :_MOST_JOINTS
        ]

    def read(self) -> dict[str, Sequence[float]]:
        if not self.watched:
            return {}
        motion = queries.body_record(self.sim, self.chosen)[list(_FIELDS)].item()
        return {self.chosen: motion, **{name: [self._power(name)] for name in self._loads()}}

    def _power(self, joint: str) -> float:
        return queries.number_at(self.sim, f"joints.{joint}.power")

    def readouts(self, switches: Lab) -> list[Readouts]:
        (body,), now = self.watched, queries.body_record(self.sim, self.chosen)
        values = {
            "Mass": f"{body.total_mass:,.5g} kg",
            "Centre": f"({fixed(now['x'])}, {fixed(now['y'])}) m",
            "Speed": Unit.SPEED.words(math.hypot(now["vx"], now["vy"])),
            "Turned": Unit.DEGREES.words(now["angle"]),
            "Omega": Unit.OMEGA.words(now["omega"]),
            **{f"Power of {name}": Unit.WATTS.words(self._power(name)) for name in self._loads()},
        }
        return [Readouts(body.name, values)]

    def plots(self, switches: Lab) -> list[Plot]:
        rows = self.rows(self.chosen, PLOTTED_SECONDS)
        times, *columns = np.zeros((1 + len(_FIELDS), 0)) if rows is None else rows.T
        now = dict(zip(_FIELDS, columns, strict=True))
        height = [Curve(times, now["y"], name=self.chosen, shade=0)]
        plots = [
            time_plot("Height", Unit.METRES, height, from_zero=False),
            time_plot("Speed", Unit.SPEED, [Curve(times, np.hypot(now["vx"], now["vy"]), shade=2)]),
        ]
        powers = [
            Curve(table[:, 0], table[:, 1], name=name, shade=3 + at)
            for at, name in enumerate(self._loads())
            if (table := self.rows(name, PLOTTED_SECONDS)) is not None
        ]
        if powers:
            plots.append(time_plot("Omega", Unit.OMEGA, [Curve(times, now["omega"], shade=1)]))
            plots.append(time_plot("Power", Unit.WATTS, powers))
        return plots[2:] if powers and self._is_wheel() else plots

    def _is_wheel(self) -> bool:
        """Whether it is pinned to the world at its centre, so that it can only turn."""
        shape, hinges = self.watched[0].geometry, self.sim.scene.of(Hinge)
        pins = (each.position for each in hinges if (each.body, each.other) == (self.chosen, None))
        return any(math.dist(pin, shape.centre) < 1e-3 * shape.radius for pin in pins)

    def figures(self, switches: Lab) -> Figures:
        tables = {name: self.rows(name) for name in (self.chosen, *self._loads())}
        lists: dict[str, list[Any]] = {
            name: [] if table is None else table.tolist() for name, table in tables.items()
        }
        motion = lists.pop(self.chosen)
        powers = {f"power of {name} (W)": dict(table) for name, table in lists.items()}
        rows = [
            (
                *(self.chosen, round(time, 9), *values, math.hypot(*values[3:5])),
                *(power.get(time) for power in powers.values()),
            )
            for time, *values in motion
        ]
        return Figures(("body", "time (s)", *_FIELDS.values(), "speed (m/s)", *powers), rows)
