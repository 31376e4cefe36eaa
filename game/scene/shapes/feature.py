"""Features: the parameters, beside its place, that give an item a direction or a size."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from game.scene.geometry import Line, minus, plus, polar
from game.scene.params import Vec
from game.scene.transform import Pose, Transform

if TYPE_CHECKING:
    from game.scene.items import Item


class Feature:
    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        """The values that turning or mirroring gives it."""
        return {}

    def lengths(self) -> tuple[str, ...]:
        """The parameters that grow when the item is scaled."""
        return ()

    def lines(self, item: Item, anchor: Vec, pose: Pose) -> list[Line]:
        return []

    def radius(self, item: Item) -> float:
        return 0.0

    def size(self, item: Item) -> Vec:
        """The width and the height that it takes up, centred on the anchor."""
        return 2 * self.radius(item), 2 * self.radius(item)

    def as_seen(self, item: Item, pose: Pose) -> Item:
        return item


class Handed(Feature):
    """Numbers that count anticlockwise, such as a rate of turn. A mirror reverses them."""

    def __init__(self, *keys: str) -> None:
        self.keys = keys

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        values = {key: getattr(item, key) for key in self.keys if transform.mirrored}
        return {key: -value for key, value in values.items() if value is not None}


@dataclass(frozen=True)
class HandedRange(Feature):
    """The least and the most of something that counts anticlockwise."""

    key: str

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        ends = getattr(item, self.key)
        return {self.key: (-ends[1], -ends[0])} if ends and transform.mirrored else {}


@dataclass(frozen=True)
class Heading(Feature):
    """A vector that turns with the item, and has no arrow to drag."""

    key: str

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.key: transform.vector(getattr(item, self.key))}


@dataclass(frozen=True)
class Mouth(Feature):
    """A line through the anchor, square to the way that the item points."""

    width: str
    angle: str

    def lengths(self) -> tuple[str, ...]:
        return (self.width,)

    def lines(self, item: Item, anchor: Vec, pose: Pose) -> list[Line]:
        half = polar(getattr(item, self.width) / 2, getattr(item, self.angle) + 90)
        return [(minus(anchor, half), plus(anchor, half))]

    def size(self, item: Item) -> Vec:
        width, height = polar(getattr(item, self.width), getattr(item, self.angle) + 90)
        return abs(width), abs(height)
