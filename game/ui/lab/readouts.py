"""The lab's numbers, as rows of the side panel."""

import math

from game.engine.simulation import Simulation
from game.lab.body_tracker import BodyTracker
from game.lab.captions import gap_caption
from game.lab.flight import Flight, Samples, before_bounce, gaps
from game.lab.instruments import Instruments
from game.lab.ruler import Ruler
from game.lab.units import fixed, length, millimetres, quantity
from game.scene.params import Vec
from game.ui.rows import HeadingRow, Note, Readout, Row

_ENDINGS = ("alive", "expired", "escaped", "drained", "reused")


def _pair(vector: Vec, unit: str) -> str:
    return f"({fixed(vector[0])}, {fixed(vector[1])}) {unit}"


def ruler_rows(ruler: Ruler | None) -> list[Row]:
    if ruler is None:
        hint = "Drag between two points. The ends snap to nozzles, corners and the rings on trails."
        return [HeadingRow("Ruler"), Note(hint)]
    ends = " to ".join(str(mark) or "a free point" for mark in (ruler.start, ruler.end))
    return [
        HeadingRow("Ruler"),
        Readout("Length", length(ruler.length)),
        Readout("Angle", f"{fixed(ruler.angle, 1)}°"),
        Readout("Across, up", _pair(ruler.span, "m")),
        Note(f"From {ends}."),
    ]


def droplet_rows(lab: Instruments) -> list[Row]:
    flight = lab.tracker.followed
    if flight is None or not len(samples := flight.samples(lab.sim.tick)):
        start = "Put the ruler down, then click" if lab.switches.ruler else "Click"
        hint = f"{start} a droplet to follow it. Pause first if it is fast."
        return [HeadingRow("Droplet"), Note(hint)]
    now = samples[-1]
    ended = not lab.is_alive(flight)
    kinetic, potential = float(now["kinetic"]), float(now["potential"])
    energy = max(kinetic, abs(potential), abs(kinetic + potential))
    return [
        HeadingRow(flight.name + (" (ended)" if ended else "")),
        *_release_rows(flight),
        Readout("Age", f"{fixed(now['age'])} s"),
        Readout("Position", _pair(now["position"], "m")),
        Readout("Velocity", _pair(now["velocity"], "m/s")),
        Readout("Speed", f"{fixed(math.hypot(*now['velocity']))} m/s"),
        Readout(f"Gap {gap_caption(flight.scene)}", _gap(samples)),
        Readout("Kinetic energy", quantity(kinetic, "J", energy)),
        Readout("Potential energy", quantity(potential, "J", energy)),
        Readout("Total energy", quantity(kinetic + potential, "J", energy)),
        Readout(
            "Size",
            f"{quantity(flight.size.diameter, 'm')}, {quantity(flight.size.mass * 1e3, 'g')}",
        ),
    ]


def _release_rows(flight: Flight) -> list[Row]:
    if flight.split is None:
        return [Readout("Released", flight.launch or "not seen")]
    return [
        Readout("Release speed", f"{fixed(flight.split.speed)} m/s"),
        Readout("Angle from radial", f"{fixed(flight.split.from_radial, 1)}°"),
        Readout("Radial part", f"{fixed(flight.split.radial)} m/s"),
        Readout("Tangential part", f"{fixed(flight.split.tangential)} m/s"),
    ]


def _gap(samples: Samples) -> str:
    free = before_bounce(samples)
    if len(free) == len(samples):
        return millimetres(float(gaps(free)[-1]))
    return f"{millimetres(float(gaps(free)[-1]))} at the hit" if len(free) > 1 else "not in flight"


def force_rows(lab: Instruments) -> list[Row]:
    flight = lab.tracker.followed
    if flight is None or not lab.is_alive(flight):
        return []
    rows: list[Row] = []
    for name, (x, y) in lab.forces(flight).items():
        rows.append(Readout(name.capitalize(), _force_words(x, y)))
    return [HeadingRow("Forces"), *(rows or [Note("None act.")])]


def _force_words(x: float, y: float) -> str:
    return f"{quantity(math.hypot(x, y), 'N')} at {fixed(math.degrees(math.atan2(y, x)), 1)}°"


def body_force_rows(body: BodyTracker) -> list[Row]:
    """Contacts come and go, so they are summed."""
    sums: dict[str, Vec] = {}
    for name, (x, y), _ in body.forces():
        so_far = sums.get(name, (0, 0))
        sums[name] = so_far[0] + x, so_far[1] + y
    rows: list[Row] = [
        Readout(name.capitalize(), _force_words(*force)) for name, force in sums.items()
    ]
    return [HeadingRow(f"Forces on {body.name}"), *(rows or [Note("None act.")])]


def meter_rows(lab: Instruments) -> list[Row]:
    rows: list[Row] = []
    for heading, values in (
        each for meter in lab.meters() for each in meter.readouts(lab.switches)
    ):
        rows += [HeadingRow(heading), *(Readout(label, value) for label, value in values.items())]
    return rows


def balance_rows(sim: Simulation) -> list[Row]:
    counts = sim.counts
    parts = {name: getattr(counts, name) for name in _ENDINGS}
    return [
        HeadingRow("Count balance"),
        *(Readout(name.capitalize(), f"{count:,}") for name, count in parts.items()),
        Readout("Their sum", f"{sum(parts.values()):,}"),
        Readout("Emitted", f"{counts.emitted:,}"),
    ]
