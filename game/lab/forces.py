"""Every force on a watched droplet, the push of whatever it touches included."""

import math

from game.components import WET
from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.flight import Flight
from game.scene.params import Vec

_JOSTLE = 0.25  # s; water and moving walls push in knocks, which are averaged over this time
_ROUNDING = 1e-6  # of the whole push


def forces_on(sim: Simulation, flight: Flight) -> dict[str, Vec]:
    """In newtons, at the present tick. Empty once the droplet has ended."""
    row = queries.row_of(sim, flight.droplet)
    if row is None:
        return {}
    return queries.forces_on(sim, flight.droplet) | _contact_forces(sim, flight, row)


def jostle_ticks(sim: Simulation) -> int:
    """How much of a flight the push of what it touches is measured from."""
    return max(round(_JOSTLE * sim.scene.world.tick_rate), 2)


def _contact_forces(sim: Simulation, flight: Flight, row: int) -> dict[str, Vec]:
    """Measured from the motion. A bounce takes no time, so it has no force to show."""
    lately = flight.samples(sim.tick)[-jostle_ticks(sim) :]
    pushes = lately["push"]
    if len(pushes) < 2 or not (pushes[-2].any() and pushes[-1].any()):
        return {}
    wet = queries.columns(sim).state[row] & WET
    if not wet and (normal := queries.normal_at(sim, tuple(lately["position"][-1]))):
        return _split(tuple(pushes[-1].tolist()), normal)
    x, y = pushes.mean(axis=0).tolist()
    return {"water" if wet else "wall": (x, y)}


def _split(push: Vec, normal: Vec) -> dict[str, Vec]:
    (x, y), (nx, ny) = push, normal
    out, along = x * nx + y * ny, y * nx - x * ny
    parts = {"normal": (out * nx, out * ny), "friction": (-along * ny, along * nx)}
    least = _ROUNDING * math.hypot(x, y)
    return {name: part for name, part in parts.items() if math.hypot(*part) > least}
