"""A tank's lowest standing wave, by linear theory: ω² = gk tanh kh, with k = π / width."""

import math
from typing import NamedTuple

import numpy as np

from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.laws.law import Guide, LawMeter, middle, theory
from game.lab.meters.meter import Readouts
from game.lab.plots import Curve, Plot, time_plot
from game.lab.units import Unit, fixed
from game.scene.items import Fan, Probe
from game.scene.lab import Lab

_PLOTTED_SECONDS = 10
_TIMED_CROSSINGS = 7  # of the still level: three periods
_CALM = 0.1  # spacings; a lower wave is not timed


class Slosh(NamedTuple):
    """The surface is depth + rise × cos kx, with x from the left wall."""

    depth: float
    omega: float
    rise: float
    predicted: float
    predicted_rate: float


class StandingWave(LawMeter[Slosh]):
    """The law gives no height or phase. Those are the water's when it was last disturbed."""

    needs = "liquid, and a probe that shows level and fits a rectangular tank from wall to wall"
    headings = (
        "depth (m)",
        "closed form omega (rad/s)",
        "rise at left wall (m)",
        "closed form rise (m)",
        "closed form rate of rise (m/s)",
    )
    rate = 30

    def __init__(self, sim: Simulation, chosen: str = "") -> None:
        super().__init__(sim, chosen)
        self._disturbed = True

    @property
    def watched(self) -> list[Probe]:
        return self.probes_showing("level")

    def edited(self) -> None:
        super().edited()
        self._disturbed = True

    def sample(self) -> None:
        before = self._latest_time()
        super().sample()
        if self._latest_time() != before:
            self._disturbed = any(fan.on for fan in self.scene.of(Fan))

    def _latest_time(self) -> list[float]:
        return list(self._clock.until(self.sim.time, 1)[-1:, 0])

    def measure(self) -> dict[str, Slosh]:
        return {probe.name: self._slosh(probe) for probe in self.watched}

    def _slosh(self, probe: Probe) -> Slosh:
        """The rise is a Fourier coefficient of the droplets' places, so ripples do not count."""
        (left, bottom, right, top), drops = probe.bounds, queries.columns(self.sim)
        inside = (drops.x >= left) & (drops.x <= right) & (drops.y >= bottom) & (drops.y <= top)
        k, layer = math.pi / (right - left), self.liquid.spacing**2 / (right - left)
        phases, depth = k * (drops.x[inside] - left), layer * int(inside.sum())
        omega = math.sqrt(self.gravity * k * math.tanh(k * depth))
        rise = 2 * layer * float(np.cos(phases).sum())
        past = self.past(probe.name, 1)
        if self._disturbed or not omega or not past.size:
            rate = -2 * layer * k * float(np.sin(phases) @ drops.vx[inside])
            return Slosh(depth, omega, rise, rise, rate)
        then, *_, start, rate = past[:, -1].tolist()
        turn = omega * (self.sim.time - then)
        cos, sin = math.cos(turn), math.sin(turn)
        predicted = start * cos + rate / omega * sin, rate * cos - start * omega * sin
        return Slosh(depth, omega, rise, *predicted)

    def timed_period(self, name: str) -> float | None:
        """From the latest times at which the wave passed through flat."""
        times, _, _, rises, *_ = self.past(name, 3 * _PLOTTED_SECONDS)
        clear = np.abs(rises) > _CALM * self.liquid.spacing
        times, rises = times[clear], rises[clear]
        at = np.flatnonzero(rises[:-1] * rises[1:] < 0)[-_TIMED_CROSSINGS:]
        if len(at) < 3:
            return None
        flat = times[at] + (times[at + 1] - times[at]) * rises[at] / (rises[at] - rises[at + 1])
        periods = (len(at) - 1) // 2
        return float(flat[-1] - flat[-1 - 2 * periods]) / periods

    def guides(self) -> list[Guide]:
        guides, along = [], np.linspace(0, 1, 40)
        for probe, slosh in zip(self.watched, self.read().values(), strict=True):
            left, bottom, right, _ = probe.bounds
            heights = bottom + slosh.depth + slosh.predicted * np.cos(math.pi * along)
            points = np.column_stack([left + (right - left) * along, heights])
            periods = self._periods(probe.name)
            words = f"period {periods['Period']}, in theory {periods['In theory']}"
            guides.append(Guide(points, words, (middle(probe)[0], bottom), (0, 1)))
        return guides

    def _periods(self, name: str) -> dict[str, str]:
        timed, omega = self.timed_period(name), self.read()[name].omega
        return {
            "Period": f"{fixed(timed, 2)} s" if timed else "not yet timed",
            "In theory": f"{fixed(math.tau / omega, 2)} s" if omega else "none",
        }

    def plots(self, switches: Lab) -> list[Plot]:
        plots = []
        for name in self.read():
            times, _, _, rises, predicted, _ = self.past(name, _PLOTTED_SECONDS)
            measured = Curve(times, rises, name=name, shade=self.shade_of(name))
            curves = [theory(times, predicted, "ω² = gk tanh kh"), measured]
            plots.append(time_plot("Rise at the left wall", Unit.METRES, curves))
        return plots

    def readouts(self, switches: Lab) -> list[Readouts]:
        return [
            Readouts(name, {"Depth h": Unit.METRES.words(each.depth), **self._periods(name)})
            for name, each in self.read().items()
        ]
