"""The shape of a rigid body: polygons, circles and lines that move as one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

from game.scene import geometry
from game.scene.geometry import Line, distance
from game.scene.params import Vec
from game.scene.shapes.shape import Shape
from game.scene.transform import Poses, Transform, at_rest

if TYPE_CHECKING:
    from game.scene.items import Item


class Figure(Shape):
    """Its item has the parameters in `keys` and `fixed`, and a `geometry`."""

    keys = ("polygons", "circles", "lines")
    drifts = True

    def anchor(self, item: Any) -> Vec:
        centre: Vec = item.geometry.centre
        return centre

    def fixed(self, item: Any) -> bool:
        return bool(item.fixed)

    def points(self, item: Any, poses: Poses = at_rest) -> Sequence[Vec]:
        now = poses(item.name).now
        rims = (geometry.ring(now((x, y)), radius, 4) for x, y, radius in item.circles)
        return [*map(now, chain(*item.polygons, *item.lines)), *chain(*rims)]

    def centres(self, item: Any, poses: Poses) -> list[Vec]:
        """Its centre of mass and those of its circles: the places for an axle."""
        centres = (self.anchor(item), *((x, y) for x, y, _ in item.circles))
        return list(map(poses(item.name).now, centres))

    def lines(self, item: Any, poses: Poses) -> list[Line]:
        now = poses(item.name).now
        rings = (geometry.ring(now((x, y)), radius) for x, y, radius in item.circles)
        outlines = chain(([*map(now, polygon)] for polygon in item.polygons), rings)
        strokes = (pairwise(map(now, line)) for line in item.lines)
        return [*chain(*map(geometry.edges, outlines), *strokes)]

    def sides_near(self, item: Item, point: Vec, reach: float, poses: Poses) -> list[Line]:
        return self.lines(item, poses) if self.fixed(item) else []

    def encloses(self, item: Any, point: Vec, poses: Poses) -> bool:
        point = poses(item.name).at_start(point)
        in_circle = any(distance((x, y), point) <= radius for x, y, radius in item.circles)
        return in_circle or any(geometry.in_polygon(polygon, point) for polygon in item.polygons)

    def framed(self, item: Item) -> bool:
        return True

    def stretches(self, item: Any, poses: Poses) -> bool:
        return not item.circles

    def as_seen(self, item: Item, poses: Poses) -> Item:
        pose = poses(item.name)
        return item.changed(self.moved(item, pose.transform)) if pose.moved else item

    def moved(self, item: Any, transform: Transform) -> dict[str, Any]:
        moved, growth = transform.mapping(), transform.growth
        return {
            "polygons": [[*map(moved, polygon)] for polygon in item.polygons],
            "circles": [(*moved((x, y)), round(r * growth, 9)) for x, y, r in item.circles],
            "lines": [[*map(moved, line)] for line in item.lines],
        }

    def from_path(self, points: Sequence[Vec], closed: bool) -> dict[str, Any]:
        return {"polygons" if closed else "lines": [points]}

    def from_circle(self, middle: Vec, radius: float) -> dict[str, Any]:
        return {"circles": [(*middle, radius)]}
