"""Where, within a tick, a flight first met something."""

from typing import NamedTuple

import numpy as np

from game.components import Floats
from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.closed_form import DropletState, Law
from game.scene.items import Drain, Plane, Wall
from game.scene.params import Box

_CHORDS = 32  # of one tick's arc; even at 10 ticks a second they stray from it by 0.01 mm


class Landing(NamedTuple):
    motion: DropletState  # just before the hit
    seconds: float  # into the tick


def find_landing(sim: Simulation, law: Law, start: DropletState) -> Landing | None:
    """The first surface on the path that `law` gives for one tick."""
    seconds = 1 / sim.scene.world.tick_rate
    instants = [seconds * chord / _CHORDS for chord in range(_CHORDS + 1)]
    path = np.array([law.after(start, instant).position for instant in instants])
    starts, ends = _surfaces(sim, path)
    along = ends - starts
    for chord in range(_CHORDS):
        step, offset = path[chord + 1] - path[chord], starts - path[chord]
        with np.errstate(divide="ignore", invalid="ignore"):
            on_step = _cross(offset, along) / _cross(step, along)
            on_surface = _cross(offset, step) / _cross(step, along)
        hits = on_step[(on_step > 0) & (on_step <= 1) & (np.abs(on_surface - 0.5) <= 0.5 + 1e-9)]
        if len(hits):
            instant = seconds * (chord + float(hits.min())) / _CHORDS
            return Landing(law.after(start, instant), instant)
    return None


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _outline(box: Box) -> Floats:
    left, bottom, right, top = box
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])


def _surfaces(sim: Simulation, path: Floats) -> tuple[Floats, Floats]:
    """The two ends of every segment that can stop a droplet on `path`."""
    lines = [_outline(sim.scene.world.bounds)]
    lines += [_outline(drain.bounds) for drain in sim.scene.of(Drain)]
    for wall in sim.scene.of(Wall):
        points = np.asarray(queries.wall_points(sim, wall.name), float)
        lines.append(np.vstack([points, points[:1]]) if wall.closed else points)
    for plane in sim.scene.of(Plane):
        nx, ny = plane.unit_normal
        reach = float(np.abs(path - plane.point).sum(axis=1).max()) + 1
        lines.append(plane.point + reach * np.array([(-ny, nx), (ny, -nx)]))
    return np.vstack([line[:-1] for line in lines]), np.vstack([line[1:] for line in lines])
