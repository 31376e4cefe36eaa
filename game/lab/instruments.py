"""All the instruments on one simulation, and which of them are on."""

from typing import Any

from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.export import Figures, drain_figures, flight_figures
from game.lab.flight import Flight, Samples
from game.lab.flow import FlowMeter
from game.lab.forces import forces_on
from game.lab.plots import Plot, drain_plots, flight_plots
from game.lab.rotating_frame import RotatingFrame, arm_of
from game.lab.ruler import Mark, RulerTool, flight_marks
from game.lab.shading import Shader, Shading
from game.lab.tracker import Retrace, Tracker
from game.scene.edits import Edit
from game.scene.items import Drain
from game.scene.lab import Lab
from game.scene.params import Vec


class Instruments:
    """Observes the simulation only while something is being recorded."""

    def __init__(self, sim: Simulation, retrace: Retrace) -> None:
        self.sim = sim
        self.tracker = Tracker(sim, retrace)
        self.switches = Lab()
        self.ruler = RulerTool()
        self._meter: FlowMeter | None = None
        self._shader = Shader()
        self._observing = False
        self._opened_with: Lab | None = None
        self.refresh()

    def switch(self, **values: Any) -> None:
        """Sets any keys of the [lab] table, for this look only: the scene keeps its own."""
        self.switches = self.switches.changed(values)
        if not self.switches.ruler:
            self.ruler = RulerTool()
        self._update()

    def follow(self, droplet: int | None) -> None:
        self.tracker.follow(droplet)
        self.switch(follow="")

    def measure_drain(self, name: str) -> None:
        self._meter = FlowMeter(name)
        self._update()

    def refresh(self) -> None:
        """Brings the readings up to the simulation's present tick, however it got there."""
        if (table := self.sim.scene.lab) != self._opened_with:
            self._opened_with, self.switches = table, table or Lab()
            self._update()
        elif self._observing:
            self._update()

    def close(self) -> None:
        self._observe(False)

    def ticked(self) -> None:
        self.tracker.ticked()
        self._run_meter()

    def edited(self, edit: Edit) -> None:
        self.tracker.edited()

    @property
    def drain(self) -> Drain | None:
        """The one that is measured."""
        return self.sim.scene.find(self._meter.drain, Drain) if self._meter else None

    @property
    def flow(self) -> float | None:
        """Into that drain, in droplets a second. None until it has been watched for a moment."""
        flows = self._meter.series()[2].tolist() if self._meter else None
        return flows[-1] if flows else None

    def arm(self) -> RotatingFrame | None:
        """The arm that the second view rides on."""
        followed = self.tracker.followed
        return arm_of(self.sim, followed.sprinkler if followed else self.switches.follow)

    def shown(self) -> list[tuple[Flight, Samples]]:
        """Each flight up to the present, the followed one first. A pinned one is shown whole."""
        tracker = self.tracker
        kept = set(tracker.pinned) - {tracker.followed}
        every = [(f, f.samples(None if f in kept else self.sim.tick)) for f in tracker.flights()]
        return [(flight, samples) for flight, samples in every if len(samples)]

    def is_alive(self, flight: Flight) -> bool:
        return queries.row_of(self.sim, flight.droplet) is not None

    def forces(self, flight: Flight) -> dict[str, Vec]:
        return forces_on(self.sim, flight)

    def shading(self) -> Shading | None:
        return self._shader.shade(self.sim, self.switches.color_by)

    def marks(self) -> list[Mark]:
        """The points of the shown flights that the ruler snaps to."""
        return [
            mark
            for flight, samples in self.shown()
            for mark in flight_marks(flight, int(samples["tick"][-1]))
        ]

    def plots(self) -> list[Plot]:
        if self.switches.plots == "droplet":
            return flight_plots(self.shown(), flat=self.sim.scene.forces.gravity[1] == 0)
        if self._meter and (drain := self.drain):
            return drain_plots(
                self._meter, drain, queries.drain_bins(self.sim, drain.name).tolist()
            )
        return []

    def figures(self) -> Figures:
        """The drain's if it is plotted, or else those of every trail."""
        if self._meter and (drain := self.drain):
            return drain_figures(
                self._meter, drain, queries.drain_bins(self.sim, drain.name).tolist()
            )
        return flight_figures(self.shown())

    def _update(self) -> None:
        self.tracker.source = self.switches.follow
        # The ruler needs trails, since it snaps to where they land.
        self.tracker.trace_sources(self.switches.trails or self.switches.ruler)
        self.tracker.catch_up()
        self._run_meter()
        self._observe(self.tracker.busy or self.switches.plots == "drain")

    def _run_meter(self) -> None:
        if self.switches.plots != "drain":
            self._meter = None
        elif self.drain is None:
            drains = self.sim.scene.of(Drain)
            self._meter = FlowMeter(drains[0].name) if drains else None
        if self._meter:
            self._meter.sample(self.sim)

    def _observe(self, wanted: bool) -> None:
        if wanted != self._observing:
            self._observing = wanted
            (self.sim.observers.append if wanted else self.sim.observers.remove)(self)
