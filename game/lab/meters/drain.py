"""A drain's flow and its gauges, in droplets or in litres."""

from collections.abc import Sequence

import numpy as np

from game.components import Floats
from game.engine import queries
from game.lab.export import Figures, tidy
from game.lab.meters.meter import Meter, Readouts
from game.lab.plots import Curve, Plot
from game.lab.units import Unit
from game.scene.items import Drain
from game.scene.lab import Lab

WINDOW_SECONDS = 1.0  # droplets arrive one at a time, so a flow is always a mean
COUNT, VOLUME = range(2)


class DrainMeter(Meter):
    kind, rate = Drain, 10

    @property
    def watched(self) -> list[Drain]:
        """The chosen one, or else the first."""
        drain = self.sim.scene.find(self.chosen, Drain)
        drains = [drain] if drain else self.sim.scene.of(Drain)[:1]
        self.chosen = drains[0].name if drains else ""
        return drains

    def gauges(self, drain: Drain) -> Floats:
        """A row for each: its count and its volume in m³."""
        return np.column_stack(queries.catch(self.sim, drain.name))

    def read(self) -> dict[str, Sequence[float]]:
        return {drain.name: self.gauges(drain).sum(axis=0).tolist() for drain in self.watched}

    def series(self) -> tuple[Floats, Floats, Floats]:
        """Times, then by COUNT and VOLUME: what was caught, and its rate over the last window."""
        rows = self.rows(self.chosen)
        rows = np.zeros((0, 3)) if rows is None else rows
        for emptied in np.flatnonzero(np.diff(rows[:, 1 + COUNT]) < 0)[-1:]:
            rows = rows[emptied + 1 :]
        times, caught = rows[:, 0], rows[:, 1:]
        since = np.searchsorted(times, times[1:] - WINDOW_SECONDS + 1e-9, side="right") - 1
        since = np.maximum(since, 0)
        flow = (caught[1:] - caught[since]) / (times[1:] - times[since])[:, None]
        return times[1:], caught[1:], flow

    def readouts(self, switches: Lab) -> list[Readouts]:
        (drain,), flows = self.watched, self.series()[2]
        caught = self.gauges(drain).sum(axis=0)
        values = {"Caught": f"{caught[COUNT]:,.0f}", "Flow": "…"}
        if switches.gauges == "volume":
            values["Caught"] = Unit.VOLUME.words(caught[VOLUME])
            values["Flow"] = Unit.FLOW.words(flows[-1, VOLUME]) if len(flows) else "…"
        elif len(flows):
            values["Flow"] = f"{flows[-1, COUNT]:,.1f} droplets/s"
        return [Readouts(drain.name, values)]

    def plots(self, switches: Lab) -> list[Plot]:
        (drain,) = self.watched
        times, _, flow = self.series()
        by = VOLUME if switches.gauges == "volume" else COUNT
        (flows, flow_unit), (bars, unit) = _shown(flow, by), _shown(self.gauges(drain), by)
        return [
            Plot(f"Flow ({flow_unit}/s)", "time (s)", [Curve(times, flows)]),
            Plot(f"Caught ({unit})", "x (m)", [Curve(_edges(drain), bars)], bars=True),
        ]

    def figures(self, switches: Lab) -> Figures:
        """The flow over time and the gauges, as two tables side by side."""
        (drain,) = self.watched
        times, caught, flow = self.series()
        gauges, edges = self.gauges(drain), tidy(_edges(drain))
        over_time = {
            "time (s)": tidy(times),
            "caught": caught[:, COUNT].astype(int),
            "flow (droplets/s)": tidy(flow[:, COUNT]),
        }
        by_gauge = {
            "gauge": np.arange(1, len(gauges) + 1),
            "left (m)": edges[:-1],
            "right (m)": edges[1:],
            "in gauge": gauges[:, COUNT].astype(int),
        }
        if switches.gauges == "volume":
            over_time |= {"caught (m3)": caught[:, VOLUME], "flow (m3/s)": flow[:, VOLUME]}
            by_gauge["in gauge (m3)"] = gauges[:, VOLUME]
        columns = {name: values.tolist() for name, values in (over_time | by_gauge).items()}
        rows = [
            (drain.name, *(each[at] if at < len(each) else None for each in columns.values()))
            for at in range(max(len(times), len(gauges)))
        ]
        return Figures(("drain", *columns), rows)


def _edges(drain: Drain) -> Floats:
    return np.linspace(drain.bounds[0], drain.bounds[2], drain.bins + 1)


def _shown(values: Floats, by: int) -> tuple[Floats, str]:
    """One column, in the unit that suits it."""
    if by == COUNT:
        return values[:, COUNT], "droplets"
    size, unit = Unit.VOLUME.suited(float(values[:, VOLUME].max(initial=0)))
    return values[:, VOLUME] / size, unit
