"""The shapes of joints, which ride on the items in their `body` and `other`."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Any

from game.scene import geometry
from game.scene.geometry import Line, distance, minus, polar, tidy
from game.scene.params import Vec
from game.scene.shapes.arrows import Direction
from game.scene.shapes.basic import Point
from game.scene.shapes.feature import Handed, HandedRange
from game.scene.shapes.shape import Shape
from game.scene.transform import AT_REST, Pose, Poses, Transform, at_rest

if TYPE_CHECKING:
    from game.scene.items import Item


def _poses_of(joint: Any, poses: Poses) -> tuple[Pose, Pose]:
    """Those of its body and of the other. The world never moves."""
    return poses(joint.body), poses(joint.other) if joint.other else AT_REST


def _limits_from(joint: Any, reached: float) -> dict[str, Any]:
    """The same stops, measured from where it has got to."""
    return {"limits": joint.limits and tidy(minus(joint.limits, (reached, reached)))}


class Pin(Point):
    """A point that two bodies share, and turn about."""

    drifts = True

    def __init__(self) -> None:
        super().__init__("position", Handed("omega"), HandedRange("limits"))

    def points(self, item: Item, poses: Poses = at_rest) -> Sequence[Vec]:
        return (_poses_of(item, poses)[1].now(self.anchor(item)),)

    def as_seen(self, item: Item, poses: Poses) -> Item:
        own, other = _poses_of(item, poses)
        place = {self.key: tidy(self.points(item, poses)[0])} if other.moved else {}
        return item.changed(place | _limits_from(item, own.degrees - other.degrees))

    def carried(self, item: Any, transform: Transform, moved: Container[str]) -> dict[str, Any]:
        return self.transformed(item, transform) if item.body in moved else {}


class Rail(Shape):
    """A direction through the centre of its body. It has no place of its own."""

    marked = True
    drifts = True

    def __init__(self) -> None:
        super().__init__(Direction("angle"))

    def points(self, item: Item, poses: Poses = at_rest) -> Sequence[Vec]:
        own, _ = _poses_of(item, poses)
        return () if own is AT_REST else (own.now(own.about),)

    def as_seen(self, item: Any, poses: Poses) -> Item:
        own, other = _poses_of(item, poses)
        run = minus(other.at_start(own.now(own.about)), own.about)
        limits = _limits_from(item, geometry.dot(run, polar(1.0, item.angle)))
        seen: Item = item.changed(self.transformed(item, other.transform) | limits)
        return seen

    def carried(self, item: Any, transform: Transform, moved: Container[str]) -> dict[str, Any]:
        return self.transformed(item, transform) if (item.other or item.body) in moved else {}


class Link(Shape):
    """A line from a point of its body to a point of the other."""

    keys = ("points",)
    drifts = True

    def anchor(self, item: Item) -> Vec:
        return self.points(item)[0]

    def points(self, item: Any, poses: Poses = at_rest) -> Sequence[Vec]:
        own, other = _poses_of(item, poses)
        return own.now(item.points[0]), other.now(item.points[1])

    def lines(self, item: Item, poses: Poses) -> list[Line]:
        start, end = self.points(item, poses)
        return [(start, end)]

    def as_seen(self, item: Any, poses: Poses) -> Item:
        """One that has stretched or gone slack keeps the length that it had at rest."""
        seen: Item = item
        if any(pose.moved for pose in _poses_of(item, poses)):
            seen = item.changed({"points": [*map(tidy, self.points(item, poses))]})
            if item.length is None and (item.slack or item.stiffness is not None):
                seen = seen.changed({"length": round(distance(*item.points), 9)})
        return seen

    def moved(self, item: Any, transform: Transform) -> dict[str, Any]:
        length = item.length and round(item.length * transform.growth, 9)
        return {"points": [*map(transform.mapping(), item.points)], "length": length}

    def carried(self, item: Any, transform: Transform, moved: Container[str]) -> dict[str, Any]:
        mapped, ends = transform.mapping(), zip(item.points, (item.body, item.other), strict=True)
        return {"points": [mapped(end) if owner in moved else end for end, owner in ends]}
