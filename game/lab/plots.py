"""What each live plot shows. Drawing it is the renderer's job."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from game.components import Floats
from game.lab.flight import Flight, Samples, speeds
from game.lab.units import Unit, prefixed

_MOST_POINTS = 600  # of one curve; more than its pixels
_ENERGY_SHADES = {"kinetic": 2, "potential": 4, "total": 5}


class Curve(NamedTuple):
    x: Floats  # for bars, their edges
    y: Floats
    flight: Flight | None = None  # whose colour it takes
    name: str = ""  # for the plot's legend
    shade: int | None = None  # which of the palette's series, if it is no flight's
    stroke: Literal["line", "wide", "dashed", "dots"] = "line"  # dashed is for theory


class Plot(NamedTuple):
    title: str  # what is on the y axis, with its unit
    across: str  # the same for the x axis
    curves: Sequence[Curve]
    bars: bool = False
    from_zero: bool = True  # whether the y axis must include 0
    least_span: float = 1  # of the x axis; a plot against time would otherwise rescale at once

    def without_theory(self) -> "Plot":
        return self._replace(curves=[each for each in self.curves if each.stroke != "dashed"])


def thinned(samples: Samples, most: int = _MOST_POINTS) -> Samples:
    """About `most` at most, evenly spaced, with both ends."""
    if len(samples) <= most:
        return samples
    return np.concatenate([samples[: -1 : math.ceil(len(samples) / most)], samples[-1:]])


def flight_plots(flights: Sequence[tuple[Flight, Samples]], flat: bool) -> list[Plot]:
    """Height, speed and energy against age. With no gravity (`flat`), height is just y."""
    shown = [(flight, thinned(samples)) for flight, samples in flights]
    heights = [Curve(each["age"], each["position"][:, 1], flight) for flight, each in shown]
    paces = [Curve(each["age"], speeds(each), flight) for flight, each in shown]
    return [
        Plot("y (m)" if flat else "Height (m)", "age (s)", heights),
        Plot("Speed (m/s)", "age (s)", paces),
        _energy_plot(*shown[0]) if shown else Plot("Energy (J)", "age (s)", ()),
    ]


def _energy_plot(flight: Flight, samples: Samples) -> Plot:
    kinetic, potential = samples["kinetic"], samples["potential"]
    parts = {"kinetic": kinetic, "potential": potential, "total": kinetic + potential}
    size, unit = prefixed(max(float(np.abs(part).max()) for part in parts.values()), "J")
    curves = [
        Curve(samples["age"], part / size, name=name, shade=_ENERGY_SHADES[name])
        for name, part in parts.items()
    ]
    curves[-1] = curves[-1]._replace(stroke="wide")  # so that it shows under a part that equals it
    return Plot(f"Energy ({unit}) of {flight.name}", "age (s)", curves)


def unit_plot(name: str, unit: Unit, across: str, curves: Sequence[Curve]) -> Plot:
    """Curves in SI, in the multiple of their unit that suits them."""
    most = max((float(np.abs(curve.y).max(initial=0)) for curve in curves), default=0)
    size, symbol = unit.suited(most)
    scaled = [curve._replace(y=curve.y / size) for curve in curves]
    return Plot(f"{name} ({symbol})", across, scaled, least_span=0)


def time_plot(name: str, unit: Unit, curves: Sequence[Curve], from_zero: bool = True) -> Plot:
    """The same against time."""
    plot = unit_plot(name, unit, "time (s)", curves)
    return plot._replace(from_zero=from_zero, least_span=1)
