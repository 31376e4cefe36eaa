"""What all laws share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from game.components import Floats
from game.engine import queries
from game.engine.probes import ProbeReading
from game.engine.simulation import Simulation
from game.lab.export import Figures
from game.lab.history import KEPT_SECONDS
from game.lab.meters.meter import Meter
from game.lab.plots import Curve
from game.scene.items import Item, Probe
from game.scene.lab import Lab
from game.scene.params import Vec
from game.scene.scene import Scene
from game.scene.settings import Liquid

MOST_WATCHED = 8  # items that one law is applied to

Reading = TypeVar("Reading", bound=tuple[float, ...])


class Guide(NamedTuple):
    """A dashed line of theory in the scene, with words beside one place."""

    points: ArrayLike
    words: str
    at: Vec
    side: Vec = (0, -1)  # of `at`, as on the screen
    shade: int | None = None  # which of the palette's series


class LawMeter(Meter, Generic[Reading]):
    """A meter whose readings hold what a law predicts beside what the run does.

    The laws of liquid take gravity to point down, and use only that part of it.
    """

    kind: ClassVar[type[Item]] = Probe
    watches_one, rate = False, 10
    needs: ClassVar[str]  # what the scene must hold, for when it does not
    headings: ClassVar[Sequence[str]]  # of a reading's fields, for export

    def __init__(self, sim: Simulation, chosen: str = "") -> None:
        super().__init__(sim, chosen)
        self._probes: Mapping[str, ProbeReading] | None = None
        self._measured: tuple[Any, Scene, Mapping[str, Reading]] | None = None
        self._held_a_surface: dict[str, int] = {}  # by a probe's name: after which restart

    @abstractmethod
    def measure(self) -> Mapping[str, Reading]:
        """Of each watched item, of which there is at least one."""

    @abstractmethod
    def guides(self) -> list[Guide]:
        """Like the plots, these need something to be watched."""

    def read(self) -> Mapping[str, Reading]:
        """Measured once, though the plots, the guides and the readouts all ask."""
        now, kept = (self.sim.restarts, self.sim.tick), self._measured
        if kept is None or kept[0] != now or kept[1] is not self.scene:
            kept = self._measured = now, self.scene, self.measure() if self.watched else {}
        return kept[2]

    def figures(self, switches: Lab) -> Figures:
        rows = [
            (name, round(time, 9), *values)
            for name in self.read()
            for time, *values in self.past(name).T.tolist()
        ]
        return Figures((self.kind.table, "time (s)", *self.headings), rows)

    def past(self, name: str, seconds: float = KEPT_SECONDS) -> Floats:
        """A row of times, and then one for each field."""
        rows = self.rows(name, seconds)
        return np.zeros((1 + len(self.headings), 0)) if rows is None else rows.T

    @property
    def scene(self) -> Scene:
        """With what rules have set."""
        return self.sim.running_scene

    @property
    def liquid(self) -> Liquid:
        return self.scene.liquid or Liquid()

    @property
    def gravity(self) -> float:
        return max(-self.scene.forces.gravity[1], 0.0)

    def probes_showing(self, quantity: str) -> list[Probe]:
        """None without liquid, since spray has no surface and no pressure."""
        probes = self.scene.of(Probe) if self.scene.liquid else []
        return [probe for probe in probes if probe.shows == quantity][:MOST_WATCHED]

    def read_with(self, probes: Mapping[str, ProbeReading]) -> None:
        """Given what the probes read now, as a frame holds it, they are not read a second time."""
        self._probes = probes
        try:
            self.read()
        finally:
            self._probes = None

    def read_probes(self) -> Mapping[str, ProbeReading]:
        """Also notes which of them hold a surface, for `gauge_near`."""
        readings = self._probes or queries.probes(self.sim)
        for probe in self.probes_showing("level"):
            reading = readings[probe.name]
            if reading.count and reading.level < probe.bounds[3] - self.liquid.spacing:
                self._held_a_surface[probe.name] = self.sim.restarts
        return readings

    def gauge_near(self, x: float) -> Probe:
        """The probe of level that is nearest across: its level is the surface there.

        A new probe shows level until it is told otherwise, so one that has held no surface since
        the restart, being dry or inside a pipe, counts only if no other has.
        """
        probes, run = self.probes_showing("level"), self.sim.restarts
        gauges = [probe for probe in probes if self._held_a_surface.get(probe.name) == run]
        return min(gauges or probes, key=lambda probe: abs(middle(probe)[0] - x))

    def shade_of(self, probe: str) -> int:
        """The colour that the probe is drawn in."""
        return self.scene.place_of(probe)


def middle(probe: Probe) -> Vec:
    left, bottom, right, top = probe.bounds
    return (left + right) / 2, (bottom + top) / 2


def theory(x: ArrayLike, y: ArrayLike, name: str = "", shade: int | None = None) -> Curve:
    return Curve(np.asarray(x, float), np.asarray(y, float), None, name, shade, "dashed")


def dots(x: ArrayLike, y: ArrayLike, name: str, shade: int) -> Curve:
    return Curve(
        np.array(x, float, ndmin=1), np.array(y, float, ndmin=1), None, name, shade, "dots"
    )
