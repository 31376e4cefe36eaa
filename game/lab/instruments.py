"""All the instruments on one simulation, and which of them are on."""

from typing import Any

from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.body_tracker import BodyTracker
from game.lab.export import Figures, flight_figures
from game.lab.flight import Flight, Samples
from game.lab.forces import forces_on
from game.lab.laws.archimedes import Archimedes
from game.lab.laws.boyle import Boyle
from game.lab.laws.hydrostatics import Hydrostatics
from game.lab.laws.law import Guide, LawMeter
from game.lab.laws.torricelli import Torricelli
from game.lab.laws.wave import StandingWave
from game.lab.laws.wheel import Wheel
from game.lab.meters.body import BodyMeter
from game.lab.meters.drain import DrainMeter
from game.lab.meters.meter import Meter
from game.lab.meters.probe import ProbeMeter
from game.lab.plots import Plot, flight_plots
from game.lab.rotating_frame import RotatingFrame, arm_of
from game.lab.ruler import Mark, RulerTool, flight_marks
from game.lab.shading import Shader, Shading
from game.lab.tracker import Retrace, Tracker
from game.scene.edits import Edit
from game.scene.items import Body
from game.scene.lab import Lab
from game.scene.params import Vec

METERS: dict[str, type[Meter]] = {  # by `Lab.plots`
    "drain": DrainMeter,
    "probe": ProbeMeter,
    "body": BodyMeter,
}
LAW_METERS: dict[str, type[LawMeter[Any]]] = {  # by `Lab.law`
    "hydrostatics": Hydrostatics,
    "torricelli": Torricelli,
    "wave": StandingWave,
    "boyle": Boyle,
    "archimedes": Archimedes,
    "wheel": Wheel,
}


class Instruments:
    """Observes the simulation only while something is being recorded."""

    def __init__(self, sim: Simulation, retrace: Retrace) -> None:
        self.sim = sim
        self.tracker = Tracker(sim, retrace)
        self.switches = Lab()
        self.ruler = RulerTool()
        self.meter: Meter | None = None
        self.law: LawMeter[Any] | None = None
        self.body: BodyTracker | None = None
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

    def choose(self, name: str) -> None:
        """The item for the meter to watch."""
        if self.meter and name != self.meter.chosen:
            self.meter = type(self.meter)(self.sim, name)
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
        if self.body:
            self.body.sample()
        for meter in filter(None, (self.meter, self.law)):
            meter.sample()

    def edited(self, edit: Edit) -> None:
        self.tracker.edited()
        for meter in filter(None, (self.meter, self.law)):
            meter.edited()

    def arm(self) -> RotatingFrame | None:
        """The arm that the second view rides on."""
        followed = self.tracker.followed
        return arm_of(self.sim, followed.sprinkler if followed else self.switches.follow)

    def shown(self, tick: int | None = None) -> list[tuple[Flight, Samples]]:
        """Each flight up to `tick` or now, the followed one first. A pinned one is shown whole."""
        tracker, tick = self.tracker, self.sim.tick if tick is None else tick
        kept = set(tracker.pinned) - {tracker.followed}
        every = [(f, f.samples(None if f in kept else tick)) for f in tracker.flights()]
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

    def meters(self) -> list[Meter]:
        """Those that are on and have something to watch, the law's last."""
        return [meter for meter in (self.meter, self.law) if meter and meter.watched]

    def guides(self) -> list[Guide]:
        return self.law.guides() if self.law and self.law.watched and self.switches.theory else []

    def plots(self) -> list[Plot]:
        plots = [plot for meter in self.meters() for plot in meter.plots(self.switches)]
        if not self.switches.theory:
            plots = [plot.without_theory() for plot in plots]
        if self.switches.plots == "droplet":
            return flight_plots(self.shown(), flat=self.sim.scene.forces.gravity[1] == 0) + plots
        return plots

    @property
    def is_plotting(self) -> bool:
        return self.switches.plots == "droplet" or bool(self.meters())

    def figures(self) -> Figures:
        """The first meter's if one is plotted, or else those of every trail."""
        if meters := self.meters():
            return meters[0].figures(self.switches)
        return flight_figures(self.shown())

    def _update(self) -> None:
        follow = self.switches.follow
        body = follow if self.sim.scene.find(follow, Body) else ""
        self.tracker.source = "" if body else follow
        # The ruler needs trails, since it snaps to where they land.
        self.tracker.trace_sources(self.switches.trails or self.switches.ruler)
        self.tracker.catch_up()
        kind = METERS.get(self.switches.plots)
        if kind is None or type(self.meter) is not kind:
            self.meter = kind(self.sim, follow) if kind else None
        law = LAW_METERS.get(self.switches.law)
        if law is None or type(self.law) is not law:
            self.law = law(self.sim) if law else None
        for meter in filter(None, (self.meter, self.law)):
            meter.sample()
        self._track_body(self.meter.chosen if self.meter and self.meter.kind is Body else body)
        self._observe(bool(self.tracker.busy or self.meter or self.law or self.body))

    def _track_body(self, name: str) -> None:
        if name != (self.body.name if self.body else ""):
            self.body = BodyTracker(self.sim, name) if name else None
        if self.body:
            self.body.sample()

    def _observe(self, wanted: bool) -> None:
        if wanted != self._observing:
            self._observing = wanted
            (self.sim.observers.append if wanted else self.sim.observers.remove)(self)
