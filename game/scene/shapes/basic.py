"""The shapes of a few numbers: a point, an upright box and a half-plane."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from game.scene import geometry
from game.scene.geometry import Line, minus, plus
from game.scene.params import Box, Vec
from game.scene.shapes.arrows import Normal
from game.scene.shapes.feature import Feature
from game.scene.shapes.shape import Shape
from game.scene.transform import Poses, Transform, at_rest

if TYPE_CHECKING:
    from game.scene.items import Item


class Point(Shape):
    marked = True

    def __init__(self, key: str, *features: Feature) -> None:
        super().__init__(*features)
        self.key, self.keys = key, (key,)

    def anchor(self, item: Item) -> Vec:
        point: Vec = getattr(item, self.key)
        return point

    def lines(self, item: Item, poses: Poses) -> list[Line]:
        anchor, pose = self.anchor(item), poses(item.name)
        drawn = [line for feature in self.features for line in feature.lines(item, anchor, pose)]
        return drawn or super().lines(item, poses)

    def extent(self, item: Item) -> Box:
        sizes = [geometry.ORIGIN, *(feature.size(item) for feature in self.features)]
        return geometry.box_at(self.anchor(item), *geometry.box_around(sizes)[2:])

    def moved(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.key: transform.mapping()(self.anchor(item))}


class HalfPlane(Point):
    """It is endless, so a selection box must touch its point, and the eraser spares it."""

    marked = False
    erasable = False

    def __init__(self, point: str, normal: str) -> None:
        self.normal = Normal(normal)
        super().__init__(point, self.normal)

    def gap(self, item: Item, point: Vec, poses: Poses) -> float:
        return abs(geometry.dot(minus(point, self.anchor(item)), self.normal.vector(item)))

    def sides_near(self, item: Item, point: Vec, reach: float, poses: Poses) -> list[Line]:
        normal = self.normal.vector(item)
        foot = plus(point, normal, geometry.dot(minus(self.anchor(item), point), normal))
        along = geometry.scaled((-normal[1], normal[0]), 4 * reach)
        return [(minus(foot, along), plus(foot, along))]


class Rectangle(Shape):
    """An upright box. A `hollow` one is picked only by its edge."""

    def __init__(self, key: str, *features: Feature, hollow: bool = False) -> None:
        super().__init__(*features)
        self.key, self.keys, self.hollow = key, (key,), hollow

    def extent(self, item: Item) -> Box:
        box: Box = getattr(item, self.key)
        return box

    def anchor(self, item: Item) -> Vec:
        return geometry.centre(self.extent(item))

    def points(self, item: Item, poses: Poses = at_rest) -> Sequence[Vec]:
        return geometry.corners(self.extent(item))

    def lines(self, item: Item, poses: Poses) -> list[Line]:
        return geometry.edges(self.points(item))

    def encloses(self, item: Item, point: Vec, poses: Poses) -> bool:
        return not self.hollow and geometry.inside(self.extent(item), point)

    def moved(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.key: transform.box(self.extent(item))}
