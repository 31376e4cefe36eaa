"""The walls of a world, sorted into those that stand still and those that turn or move."""

import bisect

import esper
import numpy as np

from game.components import Floats, KinematicMove, Rotor, WallOutline
from game.numerics.functions import sin_cos_degrees
from game.scene.items import Wall
from game.storage.packing import changed


def turned(outline: Floats, angle: float) -> Floats:
    """An outline's points, turned about its pivot."""
    if angle == 0:
        return outline[:-1]
    sine, cosine = sin_cos_degrees(angle)
    pivot = outline[-1]
    x, y = (outline[:-1] - pivot).T
    return np.column_stack([pivot[0] + cosine * x - sine * y, pivot[1] + sine * x + cosine * y])


def segment_ends(points: Floats, closed: bool) -> Floats:
    """A row of (ax, ay, bx, by) for each segment."""
    if closed and len(points) > 2:
        points = np.vstack([points, points[:1]])
    return np.hstack([points[:-1], points[1:]])


class StaticWalls:
    """The segments of the walls that stand still, in order of the walls' names."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._rows: list[bytes] = []  # thousands of these join far faster than arrays do

    def add(self, wall: WallOutline, angle: float) -> None:
        ends = segment_ends(turned(wall.outline, angle), wall.closed)
        rows = np.hstack([ends, np.full((len(ends), 2), (wall.elasticity, wall.friction))])
        at = bisect.bisect_left(self._names, wall.name)
        self._names.insert(at, wall.name)
        self._rows.insert(at, rows.tobytes())

    def discard(self, name: str) -> bool:
        """Returns whether there was such a wall."""
        at = bisect.bisect_left(self._names, name)
        if found := self._names[at : at + 1] == [name]:
            del self._names[at], self._rows[at]
        return found

    def segments(self) -> Floats:
        """Rows of (ax, ay, bx, by, elasticity, friction)."""
        return np.frombuffer(b"".join(self._rows)).reshape(-1, 6)


class WallIndex:
    """Which of the walls that are on are static, and which kinematic.

    They can be too many to sort at each edit.
    """

    def __init__(self) -> None:
        self.static = StaticWalls()
        self.kinematic: dict[str, int] = {}  # their entities, by name

    def add(self, entity: int) -> None:
        if not esper.component_for_entity(entity, Wall).on:
            return
        wall = esper.component_for_entity(entity, WallOutline)
        rotor = esper.try_component(entity, Rotor)
        if (rotor and rotor.omega) or esper.has_component(entity, KinematicMove):
            self.kinematic[wall.name] = entity
            changed(KinematicMove)
        else:
            self.static.add(wall, rotor.angle if rotor else 0.0)
            changed(StaticWalls)

    def discard(self, name: str) -> None:
        if self.kinematic.pop(name, None) is not None:
            changed(KinematicMove)
        elif self.static.discard(name):
            changed(StaticWalls)

    def segments_now(self) -> Floats:
        """Rows of (ax, ay, bx, by), where all of them stand."""
        moving = map(_segments_now, self.kinematic.values())
        return np.concatenate([self.static.segments()[:, :4], *moving])


def open_gates() -> list[Floats]:
    """The segments of each wall that is off."""
    return [_segments_now(entity) for entity, wall in esper.get_component(Wall) if not wall.on]


def _segments_now(entity: int) -> Floats:
    wall = esper.component_for_entity(entity, WallOutline)
    move = esper.try_component(entity, KinematicMove)
    rotor = esper.try_component(entity, Rotor)
    points = turned(move.now if move else wall.outline, rotor.angle if rotor else 0.0)
    return segment_ends(points, wall.closed)
