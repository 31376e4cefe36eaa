"""What lies under the pointer, or in a box."""

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.engine import queries
from game.scene import geometry
from game.scene.geometry import Line, distance
from game.scene.items import Item
from game.scene.params import Box, Vec
from game.scene.scene import Scene
from game.scene.shapes import Figure, Polyline
from game.scene.transform import AT_REST, Pose

if TYPE_CHECKING:
    from game.engine.simulation import Simulation

Array = NDArray[np.float64]

_MARK_REACH = 1.6  # times the usual reach: a nozzle is drawn larger than a wall is thick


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


def _strokes(lines: Sequence[Line]) -> Array:
    return np.array(lines, dtype=np.float64).reshape(-1, 4)


class Picker:
    """Finds items where they are now. It is only a cache: its answers depend on the scene alone.

    The segments of all polylines that stand still lie in one array, so a query is a few numpy
    passes however many walls there are.
    """

    def __init__(self, sim: "Simulation") -> None:
        self._sim = sim
        self._indexed: tuple[Sequence[Item] | None, set[str]] = None, set()
        self._arrays: dict[str, tuple[Item, Array]] = {}
        self._framed: tuple[tuple[str, ...], list[Vec], list[Item]] = (), [], []
        self._still: list[Item] = []  # polylines
        self._turning: list[Item] = []  # polylines
        self._others: list[Item] = []
        self._bodies: set[str] = set()  # among the others
        self._segments: Array = np.empty((0, 4))
        self._owners: NDArray[np.intp] = np.empty(0, np.intp)  # each segment's place in _still

    def poses(self, name: str) -> Pose:
        """How far the run has moved an item. A wall that glides is where it is going."""
        scene = self._sim.scene
        if name in scene and isinstance(shape := scene[name].shape, Figure):
            x, y, degrees = queries.body_pose(self._sim, name)
            start = shape.anchor(scene[name])
            return Pose(degrees, start, geometry.minus((x, y), start))
        rotor = queries.rotor(self._sim, name)
        if rotor is None:
            return AT_REST
        return Pose(float(rotor.angle), scene[name].anchor or geometry.ORIGIN)

    def item_at(self, point: Vec, reach: float, skip: Container[str] = ()) -> str | None:
        """The nearest mark, or else line, within reach; or else the smallest item around."""
        self._index(self._sim.scene)
        near, poses = self._others_near(geometry.square(point, reach)), self.poses
        others = [item for item in near if item.name not in skip]
        marks = [
            (distance(mark, point), item.name)
            for item in others
            if item.shape.marked
            for mark in item.shape.points(item, poses)
        ]
        if marks and min(marks)[0] <= _MARK_REACH * reach:
            return min(marks)[1]
        gaps = [(item.shape.gap(item, point, poses), item.name) for item in others]
        for segments, name in self._polylines_touching(geometry.square(point, reach)):
            if name not in skip:
                gaps.append((float(np.sqrt(_squared_gaps(segments, point).min())), name))
        if gaps and min(gaps)[0] <= reach:
            return min(gaps)[1]
        around = [item for item in others if item.shape.encloses(item, point, poses)]
        boxes = [(item.shape.extent(item), item.name) for item in around]
        return min((distance(box[:2], box[2:]), name) for box, name in boxes)[1] if boxes else None

    def items_in(self, box: Box) -> list[str]:
        """The items whose lines touch a box."""
        self._index(self._sim.scene)
        return [name for _, name in self._polylines_touching(box)] + [
            item.name
            for item in self._others_near(box)
            if len(_touching(_strokes(item.shape.lines(item, self.poses)), box))
        ]

    def bodies_at(self, point: Vec, reach: float) -> list[Item]:
        """Those that cover a point or have an edge or an axle's place near it, the front first."""
        self._index(self._sim.scene)
        poses = self.poses
        return [
            item
            for item in reversed(self._others_near(geometry.square(point, reach)))
            if isinstance(shape := item.shape, Figure)
            and (
                shape.encloses(item, point, poses)
                or shape.gap(item, point, poses) <= reach
                or any(distance(centre, point) <= reach for centre in shape.centres(item, poses))
            )
        ]

    def frame(self, names: tuple[str, ...]) -> Box | None:
        """The box around some items as they stand now, if any has a place. Every frame asks."""
        self._index(self._sim.scene)
        if self._framed[0] != names:
            chosen = set(names)
            still = np.array([item.name in chosen for item in self._still], dtype=bool)
            ends = self._segments[still[self._owners]].reshape(-1, 2)
            corners = [ends.min(axis=0).tolist(), ends.max(axis=0).tolist()] if len(ends) else []
            rest = [item for item in (*self._others, *self._turning) if item.name in chosen]
            self._framed = names, corners, rest
        _, corners, rest = self._framed
        points = [*corners, *(p for item in rest for p in item.shape.points(item, self.poses))]
        return geometry.box_around(points) if points else None

    def points(self, item: Item) -> Array:
        """An item's points as they stand now, (n, 2)."""
        self._index(self._sim.scene)
        points = item.shape.points(item, self.poses)
        if item.name not in self._arrays:
            return np.array(points)
        segments = self._arrays[item.name][1]
        return np.vstack([segments[:, :2], segments[-1:, 2:]])[: len(points)]

    def corner_near(
        self, scene: Scene, point: Vec, reach: float, skip: Container[str] = ()
    ) -> Vec | None:
        """The nearest end or corner of one of this scene's still polylines."""
        self._index(scene)
        rows = _touching(self._segments, geometry.square(point, reach))
        near = (self._still[owner] for owner in np.unique(self._owners[rows]))
        found = [
            (distance(corner, point), corner)
            for item in near
            if item.name not in skip
            for corner in item.shape.snap_points(item)
        ]
        return min(found)[1] if found and min(found)[0] <= reach else None

    def side_near(
        self, scene: Scene, point: Vec, reach: float, skip: Container[str] = ()
    ) -> Line | None:
        """The nearest straight piece of whatever in this scene stands still and stops water."""
        self._index(scene)
        rows = _touching(self._segments, geometry.square(point, reach))
        sides = [
            ((x0, y0), (x1, y1))
            for (x0, y0, x1, y1), owner in zip(
                self._segments[rows].tolist(), self._owners[rows], strict=True
            )
            if self._still[owner].name not in skip
        ]
        for item in self._others_near(geometry.square(point, reach)):
            if item.name not in skip:
                sides += item.shape.sides_near(item, point, reach, self.poses)
        found = [(distance(geometry.nearest_on(*side, point), point), side) for side in sides]
        return min(found)[1] if found and min(found)[0] <= reach else None

    def _others_near(self, box: Box) -> list[Item]:
        """All but the bodies that are far from a box, of which there may be thousands."""
        near = queries.bodies_near(self._sim, box) if self._bodies else ()
        return [each for each in self._others if each.name in near or each.name not in self._bodies]

    def _polylines_touching(self, box: Box) -> Iterator[tuple[Array, str]]:
        rows = _touching(self._segments, box)
        owners, starts = np.unique(self._owners[rows], return_index=True)
        for owner, own in zip(owners, np.split(rows, starts[1:]), strict=False):
            yield self._segments[own], self._still[owner].name
        for item in self._turning:
            segments = _strokes(item.shape.lines(item, self.poses))
            if len(own := _touching(segments, box)):
                yield segments[own], item.name

    def _index(self, scene: Scene) -> None:
        sim = self._sim
        turned = {
            name for name in queries.displaced_walls(sim) if queries.rotor(sim, name) is not None
        }
        if self._indexed[0] is scene.items and self._indexed[1] == turned:
            return
        self._indexed = scene.items, turned
        self._framed = (), [], []
        self._still, self._turning, self._others = [], [], []
        known, self._arrays = self._arrays, {}
        for item in scene.items:
            shape = item.shape
            if not isinstance(shape, Polyline):
                self._others.append(item)
            elif shape.spins(item) or item.name in turned:
                self._turning.append(item)
            else:
                entry = known.get(item.name)
                if entry is None or entry[0] is not item:
                    entry = item, _segments(shape.path(item))
                self._still.append(item)
                self._arrays[item.name] = entry
        self._bodies = {item.name for item in self._others if isinstance(item.shape, Figure)}
        arrays = [array for _, array in self._arrays.values()]
        self._segments = np.asfortranarray(np.concatenate([np.empty((0, 4)), *arrays]))
        self._owners = np.repeat(np.arange(len(arrays)), [len(array) for array in arrays])
