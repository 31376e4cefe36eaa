"""A chain of segments, which may be closed and may turn about a pivot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from game.scene.geometry import Line
from game.scene.params import Vec
from game.scene.shapes.feature import Handed
from game.scene.shapes.shape import Shape
from game.scene.transform import Poses, Transform, at_rest

if TYPE_CHECKING:
    from game.scene.items import Item

_FEW_CORNERS = 24  # more points than this are a curve, and only its ends snap


class Polyline(Shape):
    """Its item has the parameters `points`, `closed`, `omega` and `pivot`."""

    keys = ("points", "pivot")

    def __init__(self) -> None:
        super().__init__(Handed("omega"))

    def anchor(self, item: Any) -> Vec:
        """The pivot in effect."""
        pivot: Vec | None = item.pivot
        if pivot is not None:
            return pivot
        xs, ys = [x for x, _ in item.points], [y for _, y in item.points]
        return math.fsum(xs) / len(xs), math.fsum(ys) / len(ys)

    def points(self, item: Any, poses: Poses = at_rest) -> Sequence[Vec]:
        points: Sequence[Vec] = item.points
        pose = poses(item.name)
        return [pose.now(point) for point in points] if pose.moved else points

    def closed(self, item: Any) -> bool:
        return bool(item.closed)

    def spins(self, item: Any) -> bool:
        return bool(item.omega)

    def turns(self, item: Item, poses: Poses) -> bool:
        """True also of one that was stopped, which stays at the angle that it had reached."""
        return self.spins(item) or poses(item.name).moved

    def path(self, item: Item, poses: Poses = at_rest) -> tuple[Vec, ...]:
        """Its points, with the first again if it is closed."""
        points = tuple(self.points(item, poses))
        return (*points, points[0]) if self.closed(item) and len(points) > 2 else points

    def lines(self, item: Item, poses: Poses) -> list[Line]:
        return list(pairwise(self.path(item, poses)))

    def snap_points(self, item: Item) -> Sequence[Vec]:
        points = self.points(item)
        return points if len(points) <= _FEW_CORNERS else (points[0], points[-1])

    def loose_ends(self, item: Item, poses: Poses) -> Sequence[Vec]:
        points = self.points(item)
        return () if self.closed(item) or self.turns(item, poses) else (points[0], points[-1])

    def framed(self, item: Item) -> bool:
        return not self.spins(item)

    def stretches(self, item: Item, poses: Poses) -> bool:
        return not self.turns(item, poses)

    def from_path(self, points: Sequence[Vec], closed: bool) -> dict[str, Any]:
        return {"points": points, "closed": closed}

    def as_seen(self, item: Item, poses: Poses) -> Item:
        pose = poses(item.name)
        return pose.transform.of(item) if pose.moved else item

    def moved(self, item: Any, transform: Transform) -> dict[str, Any]:
        moved = transform.mapping()
        return {"points": tuple(map(moved, item.points)), "pivot": item.pivot and moved(item.pivot)}

    def reshaped(self, item: Item, points: Sequence[Vec], poses: Poses) -> Item:
        """One that turns keeps its pivot, which would otherwise follow the mean of its points."""
        pivot = {"pivot": self.anchor(item)} if self.turns(item, poses) else {}
        return item.changed({"points": points, **pivot})
