"""What every shape answers."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Any

from game.scene import geometry
from game.scene.geometry import Line, distance, tidy
from game.scene.params import Box, Vec
from game.scene.shapes.feature import Feature
from game.scene.transform import Poses, Transform, at_rest

if TYPE_CHECKING:
    from game.scene.items import Item


class Shape:
    """On its own, the shape of an item that has no place.

    Methods that take `poses` answer for the item as it stands in a run. The rest answer for the
    item as the scene holds it.
    """

    keys: tuple[str, ...] = ()  # the parameters that say where it is
    marked = False  # it is drawn as a mark of one size at any zoom, which is picked before a line
    erasable = True
    drifts = False  # a run carries it off, so it is edited where it has got to

    def __init__(self, *features: Feature) -> None:
        self.features = features

    def anchor(self, item: Item) -> Vec | None:
        return None

    def points(self, item: Item, poses: Poses = at_rest) -> Sequence[Vec]:
        """The points that say where it is. Its frame is the box around them."""
        anchor = self.anchor(item)
        return () if anchor is None else (anchor,)

    def arrow_base(self, item: Item, poses: Poses) -> Vec:
        """Where its arrows start."""
        return self.anchor(item) or self.points(item, poses)[0]

    def snap_points(self, item: Item) -> Sequence[Vec]:
        """Those of its points that snap to the grid when it is carried."""
        return self.points(item)

    def loose_ends(self, item: Item, poses: Poses) -> Sequence[Vec]:
        """Those that snap to a wall when it is carried."""
        return ()

    def sides_near(self, item: Item, point: Vec, reach: float, poses: Poses) -> list[Line]:
        """Its sides that a wall's end snaps to. Those out of reach may be left out."""
        return []

    def lines(self, item: Item, poses: Poses) -> list[Line]:
        """The lines that a click, a selection box or the eraser must touch."""
        return [(point, point) for point in self.points(item, poses)]

    def gap(self, item: Item, point: Vec, poses: Poses) -> float:
        """How far a point is from its lines."""
        feet = (geometry.nearest_on(a, b, point) for a, b in self.lines(item, poses))
        return min((distance(foot, point) for foot in feet), default=math.inf)

    def encloses(self, item: Item, point: Vec, poses: Poses) -> bool:
        """Whether a click here picks it, though it touches none of its lines."""
        return False

    def framed(self, item: Item) -> bool:
        """Whether, selected alone, it has a frame with handles to turn and scale it by."""
        return False

    def stretches(self, item: Item, poses: Poses) -> bool:
        """Whether it can be scaled by more one way than the other."""
        return True

    def radius(self, item: Item) -> float:
        """Of the circle about its anchor that it fills or sweeps; 0 if it has none."""
        return max((feature.radius(item) for feature in self.features), default=0.0)

    def extent(self, item: Item) -> Box:
        """The box around all that it covers or sweeps."""
        return geometry.box_around(self.points(item))

    def as_seen(self, item: Item, poses: Poses) -> Item:
        """An item that starts where this one stands now."""
        for feature in self.features:
            item = feature.as_seen(item, poses(item.name))
        return item

    def transformed(self, item: Item, transform: Transform) -> dict[str, Any]:
        """The values that a transform gives it."""
        values = self.moved(item, transform)
        if transform.degrees or transform.mirrored:
            for feature in self.features:
                values |= feature.turned(item, transform)
        if transform.growth != 1:
            for key in (key for feature in self.features for key in feature.lengths()):
                values[key] = round(getattr(item, key) * transform.growth, 9)
        return values

    def carried(self, item: Item, transform: Transform, moved: Container[str]) -> dict[str, Any]:
        """The values that it takes when, of the items that it names, these are transformed."""
        return {}

    def moved(self, item: Item, transform: Transform) -> dict[str, Any]:
        """The values that a transform gives its own keys, without those of its features."""
        return {}

    def from_path(self, points: Sequence[Vec], closed: bool) -> dict[str, Any]:
        """The values for one that was drawn as a path."""
        raise NotImplementedError

    def from_circle(self, middle: Vec, radius: float) -> dict[str, Any]:
        return self.from_path([tidy(point) for point in geometry.ring(middle, radius)], True)
