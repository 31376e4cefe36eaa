"""What each live plot shows. Drawing it is the renderer's job."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.components import Floats
from game.lab.flight import Flight, Samples, speeds
from game.lab.flow import FlowMeter, gauge_edges
from game.lab.units import prefixed
from game.scene.items import Drain

_MOST_POINTS = 600  # of one curve; more than its pixels


class Curve(NamedTuple):
    x: Floats  # for bars, their edges
    y: Floats
    flight: Flight | None = None  # whose colour it takes
    name: str = ""  # for the plot's legend


class Plot(NamedTuple):
    title: str  # what is on the y axis, with its unit
    across: str  # the same for the x axis
    curves: Sequence[Curve]
    bars: bool = False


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
    curves = [Curve(samples["age"], part / size, name=name) for name, part in parts.items()]
    return Plot(f"Energy ({unit}) of {flight.name}", "age (s)", curves)


def drain_plots(meter: FlowMeter, drain: Drain, bins: Sequence[int]) -> list[Plot]:
    times, _, flow = meter.series()
    edges = gauge_edges(drain)
    return [
        Plot("Flow (droplets/s)", "time (s)", [Curve(times, flow)]),
        Plot("Caught (droplets)", "x (m)", [Curve(edges, np.array(bins, float))], bars=True),
    ]
