"""What the droplets' colour shows, and the legend that says so."""

import math
from typing import NamedTuple

import numpy as np

from game.components import Floats
from game.engine import queries
from game.engine.simulation import Simulation
from game.scene.items import Source

_SAMPLE = 4_000  # droplets, which are enough to set a scale by
_SUCTION = 0.1  # of the scale's top; less suction than this gets no part of the scale


class Shading(NamedTuple):
    values: Floats  # one a row of the droplets' columns
    high: float  # the scale runs from `low` to this
    title: str
    names: tuple[str, ...] = ()  # of the values 0, 1, 2 and so on, when they are sources
    low: float = 0.0


class Shader:
    """Holds the scale steady, so that a colour means the same from one frame to the next."""

    def __init__(self) -> None:
        self._high: dict[str, float] = {}

    def shade(self, sim: Simulation, by: str) -> Shading | None:
        columns = queries.columns(sim)
        if by == "source":
            return _by_source(sim)
        if by == "speed":
            speeds = np.sqrt(columns.vx * columns.vx + columns.vy * columns.vy)
            return self._scaled(speeds, "Speed (m/s)")
        if by == "age":
            return self._scaled(sim.time - columns.born / sim.scene.world.tick_rate, "Age (s)")
        if by == "size":
            sizes = columns.diameter.astype(float) * 1000
            # Sizes are log-normal, and the few giants would leave all the rest one colour.
            usual = min(sizes.mean() + sizes.std(), sizes.max()) if len(sizes) else 0.0
            return self._scaled(sizes, "Diameter (mm)", float(usual))
        if by == "pressure":
            return self._by_pressure(queries.pressures(sim))
        return None

    def _by_pressure(self, pascals: Floats) -> Shading:
        """An impact's spike would leave all the rest one colour, so the extremes are left out."""
        sample = pascals[:: len(pascals) // _SAMPLE + 1] / 1000
        least, most = np.percentile(sample, (2, 98)).tolist() if len(sample) else (0, 0)
        shading = self._scaled(pascals / 1000, "Pressure (kPa)", most)
        if -least > _SUCTION * shading.high:
            return shading._replace(low=-self._scaled(sample, "suction", -least).high)
        return shading

    def _scaled(self, values: Floats, title: str, most: float | None = None) -> Shading:
        most = float(values.max(initial=0)) if most is None else most
        high = self._high.get(title, 1.0)
        if most > 1e-9 and not high / 3 < most <= high:
            high = self._high[title] = _round_up(most)
        return Shading(values, high, title)


def _round_up(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return (
        next((step for step in (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8) if step * decade >= value), 10)
        * decade
    )


def _by_source(sim: Simulation) -> Shading:
    pools = queries.columns(sim).pool
    flowing = [queries.pools(sim).names[pool] for pool in np.flatnonzero(np.bincount(pools))]
    names = dict.fromkeys([*(item.name for item in sim.scene.of(Source)), *flowing])
    rank = {name: at for at, name in enumerate(names)}
    ranks = np.array([rank.get(name, 0) for name in queries.pools(sim).names], float)
    labels = tuple(name or "loose" for name in names)
    return Shading(ranks[pools], max(len(names) - 1, 1), "Source", labels)
