"""What lies under the pointer, or in a box."""

from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.editor import geometry
from game.editor.geometry import distance, outline
from game.engine import queries
from game.scene.items import Drain, Fan, Item, Plane, Sized, Spout, Sprinkler, Wall, Water
from game.scene.params import Box, Vec
from game.scene.scene import Scene

if TYPE_CHECKING:
    from game.engine.simulation import Simulation

Region = Drain | Fan | Water
Array = NDArray[np.float64]

_NOZZLE_REACH = 1.6  # times the usual reach: a nozzle is drawn larger than a wall is thick
_FEW_CORNERS = 24  # the points of a wall with more are a curve, and only its ends are snapped to


def pose(sim: "Simulation", wall: Wall) -> Sequence[Vec]:
    """A wall's points as far as it has turned. A wall that glides is where it is going."""
    if angle := turn_of(sim, wall):
        hub = wall.hub
        return [geometry.turned(point, angle, hub) for point in wall.points]
    return wall.points


def turn_of(sim: "Simulation", item: Item) -> float:
    rotor = queries.rotor(sim, item.name)
    return 0.0 if rotor is None else float(rotor.angle)


def turns(sim: "Simulation", wall: Wall) -> bool:
    """True also of a wall that was stopped, which stays at the angle that it had reached."""
    return bool(wall.omega or turn_of(sim, wall))


def _segments(path: Sequence[Vec]) -> Array:
    """Rows of x0, y0, x1, y1."""
    points = np.array(path, dtype=np.float64)
    return np.hstack([points[:-1], points[1:]])


def _squared_gaps(segments: Array, point: Vec) -> Array:
    x0, y0, x1, y1 = segments.T
    dx, dy, px, py = x1 - x0, y1 - y0, point[0] - x0, point[1] - y0
    along = np.clip((px * dx + py * dy) / np.maximum(dx * dx + dy * dy, 1e-200), 0, 1)
    gap_x, gap_y = px - along * dx, py - along * dy
    gaps: Array = gap_x * gap_x + gap_y * gap_y
    return gaps


def _touching(segments: Array, box: Box) -> NDArray[np.intp]:
    """The rows of the segments that touch a box: no axis, nor their own line, parts the two."""
    x0, y0, x1, y1 = segments.T
    left, bottom, right, top = box
    rows = np.flatnonzero((np.maximum(x0, x1) >= left) & (np.minimum(x0, x1) <= right))
    x0, y0, x1, y1 = segments[rows].T
    overlap = (np.maximum(y0, y1) >= bottom) & (np.minimum(y0, y1) <= top)
    sides = [(x - x0) * (y1 - y0) - (y - y0) * (x1 - x0) for x, y in geometry.corners(box)]
    touching: NDArray[np.intp] = rows[overlap & (np.min(sides, 0) <= 0) & (np.max(sides, 0) >= 0)]
    return touching


def _square(point: Vec, reach: float) -> Box:
    return point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach


class Picker:
    """Finds items where they are now. It is only a cache: its answers depend on the scene alone.

    The segments of all walls that stand still lie in one array, so a query is a few numpy passes.
    """

    def __init__(self, sim: "Simulation") -> None:
        self._sim = sim
        self._indexed: tuple[Sequence[Item] | None, set[str]] = None, set()
        self._arrays: dict[str, tuple[Wall, Array]] = {}
        self._framed: tuple[tuple[str, ...], list[Vec], list[Wall]] = (), [], []
        self._still: list[Wall] = []
        self._turning: list[Wall] = []
        self._others: list[Item] = []
        self._segments: Array = np.empty((0, 4))
        self._owners: NDArray[np.intp] = np.empty(0, np.intp)  # each segment's place in _still

    def item_at(self, point: Vec, reach: float, skip: Container[str] = ()) -> str | None:
        """The nearest item within reach, or else the smallest drain or fan around the point."""
        self._index(self._sim.scene)
        gaps = [(self._gap(item, point), item.name) for item in self._others]
        for segments, name in self._walls_touching(_square(point, reach)):
            gaps.append((float(np.sqrt(_squared_gaps(segments, point).min())), name))
        near = [(gap, name) for gap, name in gaps if gap <= reach and name not in skip]
        nozzles = [
            (distance(item.position, point), item.name)
            for item in self._others
            if isinstance(item, Sized) and item.name not in skip
        ]
        around = [
            (distance(item.bounds[:2], item.bounds[2:]), item.name)
            for item in self._others
            if isinstance(item, Drain | Fan)
            and geometry.inside(item.bounds, point)
            and item.name not in skip
        ]
        best = [each for each in nozzles if each[0] <= _NOZZLE_REACH * reach] or near or around
        return min(best)[1] if best else None

    def items_in(self, box: Box) -> list[str]:
        """The items that touch a box. A plane is endless, so it counts only by its point."""
        self._index(self._sim.scene)
        walls = [name for _, name in self._walls_touching(box)]
        return walls + [
            item.name for item in self._others if len(_touching(self._strokes(item), box))
        ]

    def frame(self, names: tuple[str, ...]) -> Box:
        """The box around some items as they stand now. It is asked for on every frame."""
        scene = self._sim.scene
        self._index(scene)
        if self._framed[0] != names:
            chosen = set(names)
            still = np.array([wall.name in chosen for wall in self._still], dtype=bool)
            ends = self._segments[still[self._owners]].reshape(-1, 2)
            points = [p for item in self._others if item.name in chosen for p in key_points(item)]
            if len(ends):
                points += [ends.min(axis=0).tolist(), ends.max(axis=0).tolist()]
            self._framed = names, points, [wall for wall in self._turning if wall.name in chosen]
        _, points, turning = self._framed
        return geometry.box_around(chain(points, *(pose(self._sim, wall) for wall in turning)))

    def points(self, wall: Wall) -> Array:
        """A wall's points as they stand now, (n, 2)."""
        self._index(self._sim.scene)
        if wall.name not in self._arrays:
            return np.array(pose(self._sim, wall))
        segments = self._arrays[wall.name][1]
        return np.vstack([segments[:, :2], segments[-1:, 2:]])[: len(wall.points)]

    def corner_near(
        self, scene: Scene, point: Vec, reach: float, skip: Container[str] = ()
    ) -> Vec | None:
        """The nearest end or corner of one of this scene's still walls."""
        self._index(scene)
        rows = _touching(self._segments, _square(point, reach))
        walls = (self._still[owner] for owner in np.unique(self._owners[rows]))
        found = [
            (distance(corner, point), corner)
            for wall in walls
            if wall.name not in skip
            for corner in snap_points(wall)
        ]
        return min(found)[1] if found and min(found)[0] <= reach else None

    def _walls_touching(self, box: Box) -> Iterator[tuple[Array, str]]:
        rows = _touching(self._segments, box)
        owners, starts = np.unique(self._owners[rows], return_index=True)
        for owner, own in zip(owners, np.split(rows, starts[1:]), strict=False):
            yield self._segments[own], self._still[owner].name
        for wall in self._turning:
            segments = _segments(outline(wall, pose(self._sim, wall)))
            if len(own := _touching(segments, box)):
                yield segments[own], wall.name

    def _gap(self, item: Item, point: Vec) -> float:
        if isinstance(item, Plane):
            return abs(geometry.dot(geometry.minus(point, item.point), item.unit_normal))
        return min(distance(geometry.nearest_on(a, b, point), point) for a, b in self.lines(item))

    def _strokes(self, item: Item) -> Array:
        return np.array([(*a, *b) for a, b in self.lines(item)])

    def lines(self, item: Item) -> list[tuple[Vec, Vec]]:
        """The few lines that stand for an item other than a wall."""
        if isinstance(item, Region):
            corners = geometry.corners(item.bounds)
            return [(corners[at - 1], corners[at]) for at in range(4)]
        if isinstance(item, Sprinkler):
            first = turn_of(self._sim, item)
            angles = (first + 360 * arm / item.arms for arm in range(item.arms))
            arms = (geometry.polar(item.length / 2, angle) for angle in angles)
            return [(item.position, geometry.plus(item.position, arm)) for arm in arms]
        if isinstance(item, Spout):
            half = geometry.polar(item.width / 2, item.angle + 90)
            return [(geometry.minus(item.position, half), geometry.plus(item.position, half))]
        return [(key_points(item)[0],) * 2]

    def _index(self, scene: Scene) -> None:
        sim = self._sim
        turned = {
            name for name in queries.displaced_walls(sim) if queries.rotor(sim, name) is not None
        }
        if self._indexed[0] is scene.items and self._indexed[1] == turned:
            return
        walls = scene.of(Wall)
        self._indexed = scene.items, turned
        self._framed = (), [], []
        self._others = [item for item in scene.items if not isinstance(item, Wall)]
        self._turning = [wall for wall in walls if wall.omega or wall.name in turned]
        self._still = [wall for wall in walls if not (wall.omega or wall.name in turned)]
        known, self._arrays = self._arrays, {}
        for wall in self._still:
            entry = known.get(wall.name)
            if entry is None or entry[0] is not wall:
                entry = wall, _segments(outline(wall))
            self._arrays[wall.name] = entry
        arrays = [array for _, array in self._arrays.values()]
        self._segments = np.asfortranarray(np.concatenate([np.empty((0, 4)), *arrays]))
        self._owners = np.repeat(np.arange(len(arrays)), [len(array) for array in arrays])


def snap_points(wall: Wall) -> Sequence[Vec]:
    return wall.points if len(wall.points) <= _FEW_CORNERS else (wall.points[0], wall.points[-1])


def key_points(item: Item) -> Sequence[Vec]:
    """The points that say where an item is."""
    if isinstance(item, Wall):
        return item.points
    if isinstance(item, Region):
        return geometry.corners(item.bounds)
    if isinstance(item, Plane):
        return (item.point,)
    assert isinstance(item, Sized)
    return (item.position,)
