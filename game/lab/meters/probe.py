"""The probes' readings over time."""

from collections.abc import Sequence

import numpy as np

from game.components import Floats
from game.engine import queries
from game.engine.probes import ProbeReading
from game.lab.export import Figures
from game.lab.meters.meter import PLOTTED_SECONDS, Meter, Readouts
from game.lab.plots import Curve, Plot, time_plot
from game.lab.units import Unit, fixed
from game.scene.items import Probe
from game.scene.items.probe import QUANTITIES
from game.scene.lab import Lab

MOST_PROBES = 24  # the first so many are recorded
_UNITS = {
    "level": Unit.METRES,
    "volume": Unit.VOLUME,
    "pressure": Unit.PASCALS,
    "velocity": Unit.SPEED,
    "flow": Unit.FLOW,
}
_VECTORS = {"velocity": ("vx", "vy"), "flow": ("flow_x", "flow_y")}
_HEADINGS = (
    "count",
    "volume (m3)",
    "level (m)",
    "vx (m/s)",
    "vy (m/s)",
    "flow x (m3/s)",
    "flow y (m3/s)",
    "pressure (Pa)",
)


def shown_value(quantity: str, readings: Floats) -> Floats:
    """From rows of a ProbeReading's fields, or from one.

    A velocity gives its speed. A flow gives its greater part: that of the way in which the stream
    crosses the whole box.
    """
    fields = _VECTORS.get(quantity, (quantity,))
    parts = [readings[..., ProbeReading._fields.index(field)] for field in fields]
    if quantity == "flow":
        return np.maximum(np.abs(parts[0]), np.abs(parts[1]))
    return np.hypot(parts[0], parts[1]) if quantity == "velocity" else parts[0]


def probe_words(quantity: str, reading: ProbeReading) -> str:
    """Such as 4.905 kPa."""
    return _UNITS[quantity].words(float(shown_value(quantity, np.array(reading))))


class ProbeMeter(Meter):
    kind, watches_one = Probe, False

    def read(self) -> dict[str, Sequence[float]]:
        readings = queries.probes(self.sim)
        return {probe.name: readings[probe.name] for probe in self.watched}

    @property
    def watched(self) -> list[Probe]:
        return self.sim.scene.of(Probe)[:MOST_PROBES]

    def readouts(self, switches: Lab) -> list[Readouts]:
        readings = queries.probes(self.sim)
        return [Readouts(each.name, _all_words(readings[each.name])) for each in self.watched]

    def plots(self, switches: Lab) -> list[Plot]:
        """One for each quantity that a probe shows, with a curve for each probe that shows it."""
        curves: dict[str, list[Curve]] = {}
        for shade, probe in enumerate(self.watched):
            shown = curves.setdefault(probe.shows, [])
            if (rows := self.rows(probe.name, PLOTTED_SECONDS)) is not None:
                values = shown_value(probe.shows, rows[:, 1:])
                shown.append(Curve(rows[:, 0], values, name=probe.name, shade=shade))
        return [
            time_plot(_title(each), _UNITS[each], curves[each], from_zero=each != "level")
            for each in QUANTITIES
            if each in curves
        ]

    def figures(self, switches: Lab) -> Figures:
        """Probe after probe, with every quantity."""
        rows = [
            (probe.name, round(time, 9), int(count), *rest)
            for probe in self.watched
            if (table := self.rows(probe.name)) is not None
            for time, count, *rest in table.tolist()
        ]
        return Figures(("probe", "time (s)", *_HEADINGS), rows)


def _all_words(reading: ProbeReading) -> dict[str, str]:
    words = {each.capitalize(): probe_words(each, reading) for each in QUANTITIES}
    return words | {"Velocity": f"({fixed(reading.vx)}, {fixed(reading.vy)}) m/s"}


def _title(quantity: str) -> str:
    return "Speed" if quantity == "velocity" else quantity.capitalize()
