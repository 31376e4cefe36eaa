"""What all meters share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from game.components import Floats
from game.engine.simulation import Simulation
from game.lab.export import Figures
from game.lab.history import KEPT_SECONDS, TimeSeries
from game.lab.plots import Plot
from game.scene.items import Item
from game.scene.lab import Lab

PLOTTED_SECONDS = 30  # of a quick meter, so that a wave's crests stay apart


class Readouts(NamedTuple):
    heading: str
    values: Mapping[str, str]  # by label


class Meter(ABC):
    """Keeps a History for each of the things that it watches, by name."""

    kind: ClassVar[type[Item]]
    watches_one = True  # or else all of its kind
    rate = 30  # samples a second

    def __init__(self, sim: Simulation, chosen: str = "") -> None:
        self.sim = sim
        self.chosen = chosen  # the item to watch, for a meter that watches one
        self._clock = TimeSeries(0, self.rate)
        self._histories: dict[str, TimeSeries] = {}

    @property
    @abstractmethod
    def watched(self) -> Sequence[Item]:
        """The items that it records."""

    @abstractmethod
    def read(self) -> Mapping[str, Sequence[float]]:
        """The present values of each thing."""

    @abstractmethod
    def readouts(self, switches: Lab) -> list[Readouts]:
        """The present values, in words. This and the next two need something to be watched."""

    @abstractmethod
    def plots(self, switches: Lab) -> list[Plot]:
        """Side by side."""

    @abstractmethod
    def figures(self, switches: Lab) -> Figures:
        """What is exported."""

    def sample(self) -> None:
        """Call after each tick, and after time has jumped."""
        if not self._clock.is_due(self.sim):
            return
        self._clock.add(self.sim.time, ())
        readings, old, self._histories = self.read(), self._histories, {}
        for name, values in readings.items():
            history = self._histories[name] = old.get(name) or TimeSeries(len(values), self.rate)
            if history.is_due(self.sim):
                history.add(self.sim.time, values)

    def edited(self) -> None:
        for history in (self._clock, *self._histories.values()):
            history.forget_after(self.sim.time)

    def rows(self, name: str, seconds: float = KEPT_SECONDS) -> Floats | None:
        """Up to the present: the time, then the values that `read` gave."""
        history = self._histories.get(name)
        return history.until(self.sim.time, seconds) if history else None
