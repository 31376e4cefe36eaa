"""A ruler with an angle, whose ends snap to the points worth measuring."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.flight import Flight, before_bounce
from game.scene.items import Sized, Wall
from game.scene.params import Vec

_ANGLE_STEP = 15  # degrees
_SAME_POINT = 5e-5  # m


class Mark(NamedTuple):
    point: Vec
    what: str = ""  # empty for a point that snapped to nothing
    sources: tuple[str, ...] = ()  # of the flights that share this point

    def __str__(self) -> str:
        return f"{self.what} of {' and '.join(self.sources)}" if self.sources else self.what


@dataclass(frozen=True)
class Ruler:
    start: Mark
    end: Mark

    @property
    def span(self) -> Vec:
        (x0, y0), (x1, y1) = self.start.point, self.end.point
        return x1 - x0, y1 - y0

    @property
    def length(self) -> float:
        return math.hypot(*self.span)

    @property
    def angle(self) -> float:
        """Degrees anticlockwise from the right, −180 to 180."""
        return math.degrees(math.atan2(self.span[1], self.span[0]))


def flight_marks(flight: Flight, tick: int | None) -> Iterator[Mark]:
    """Its launch, its highest point and its landing, as far as they have happened by `tick`."""
    free = before_bounce(flight.samples(tick))
    source = (flight.source or flight.name,)
    if len(free) and flight.release:
        yield Mark(flight.release.position, "launch")
    rise = free["velocity"][:, 1]
    for at in np.flatnonzero((rise[:-1] > 0) & (rise[1:] <= 0))[:1]:
        # Between two samples the acceleration is near enough steady.
        early, late = free[at], free[at + 1]
        share = rise[at] / (rise[at] - rise[at + 1])
        bulge = (late["velocity"] - early["velocity"]) * (late["age"] - early["age"]) / 2
        chord = early["position"] + share * (late["position"] - early["position"])
        x, y = (chord - share * (1 - share) * bulge).tolist()
        yield Mark((x, y), "top", source)
    if landing := flight.landed_by(flight.last_tick if tick is None else tick):
        yield Mark(landing, "landing", source)


def snap(sim: Simulation, marks: Iterable[Mark], point: Vec, reach: float) -> Mark:
    """The nearest of `marks` or source within `reach`, or else a wall's corner, or the point."""
    sources = [Mark(item.position, item.name) for item in sim.scene.of(Sized)]
    for candidates in ([*marks, *sources], _corners(sim, point)):
        near = [mark for mark in candidates if math.dist(mark.point, point) <= reach]
        if near:
            best = min(near, key=lambda mark: round(math.dist(mark.point, point), 6))
            alike = [mark for mark in near if math.dist(mark.point, best.point) <= _SAME_POINT]
            names = (name for mark in alike if mark.what == best.what for name in mark.sources)
            return best._replace(sources=tuple(dict.fromkeys(names)))
    return Mark(point)


def along_angle(start: Vec, point: Vec) -> Mark:
    """The point nearest to `point` that lies from `start` at a multiple of 15°."""
    free = Ruler(Mark(start), Mark(point))
    angle = math.radians(round(free.angle / _ANGLE_STEP) * _ANGLE_STEP)
    length = free.length * math.cos(angle - math.radians(free.angle))
    return Mark((start[0] + length * math.cos(angle), start[1] + length * math.sin(angle)))


def _corners(sim: Simulation, point: Vec) -> Iterator[Mark]:
    """The corner of any wall that is nearest to `point`."""
    walls = [queries.wall_points(sim, wall.name) for wall in sim.scene.of(Wall)]
    if walls:
        corners = np.vstack(walls)
        x, y = corners[np.hypot(*(corners - point).T).argmin()].tolist()
        yield Mark((x, y), "corner")


class RulerTool:
    """Drag from one point to another, or click each. The far end can be picked up again."""

    def __init__(self) -> None:
        self.measure: Ruler | None = None
        self.hover: Mark | None = None
        self._moving = False  # whether the end follows the pointer

    def press(self, mark: Mark, reach: float) -> None:
        old = self.measure
        if old and self._moving:
            self.move(mark)
        elif old and old.length > reach and math.dist(old.end.point, mark.point) <= reach:
            self._moving = True
        else:
            self.measure, self._moving = Ruler(mark, mark), True

    def move(self, mark: Mark) -> None:
        self.hover = mark
        if self.measure and self._moving:
            self.measure = Ruler(self.measure.start, mark)

    def release(self, reach: float) -> None:
        """After a click with no drag, the end goes on following the pointer."""
        if self.measure and self.measure.length > reach:
            self._moving = False

    @property
    def anchor(self) -> Vec | None:
        """The fixed end, while the other follows the pointer."""
        return self.measure.start.point if self.measure and self._moving else None
