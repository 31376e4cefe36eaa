"""What every shape answers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from game.scene import geometry
from game.scene.geometry import Line, distance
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

    def __init__(self, *features: Feature) -> None:
        self.features = features

    def anchor(self, item: Item) -> Vec | None:
        return None

    def points(self, item: Item, poses: Poses = at_rest) -> Sequence[Vec]:
        """The points that say where it is. Its frame is the box around them."""
        anchor = self.anchor(item)
        return () if anchor is None else (anchor,)

    def snap_points(self, item: Item) -> Sequence[Vec]:
        """Those of its points that snap to the grid when it is carried."""
        return self.points(item)

    def loose_ends(self, item: Item, poses: Poses) -> Sequence[Vec]:
        """Those that snap to a wall when it is carried."""
        return ()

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

    def has_knob(self, item: Item) -> bool:
        """Whether, selected alone, it has a frame with a knob to turn it by."""
        return False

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
        return values

    def moved(self, item: Item, transform: Transform) -> dict[str, Any]:
        """The values that a transform gives its own keys, without those of its features."""
        return {}
