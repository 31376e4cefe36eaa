"""The features that are set by dragging the tip of an arrow from the item's anchor."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from game.scene import geometry, proportions
from game.scene.geometry import Line, norm, plus, polar, tidy, to_figures
from game.scene.params import Number, Vec
from game.scene.shapes.feature import Feature
from game.scene.table import params_of
from game.scene.transform import Pose, Transform

if TYPE_CHECKING:
    from game.scene.items import Item
    from game.scene.scene import Scene

_ARROW = 0.1  # of the scene's size: the arrow for an ordinary amount


@dataclass(frozen=True)
class Quantity:
    """What the length of an arrow stands for, if not for a length."""

    unit: str
    ordinary: Callable[[Scene], float]
    most_in_puzzle: Callable[[Scene], float] | None = None

    def per_metre(self, scene: Scene) -> float:
        return self.ordinary(scene) / (_ARROW * proportions.size(scene))


SPEED = Quantity("m/s", proportions.jet_speed)
ACCELERATION = Quantity(
    "m/s²", lambda scene: 2 * proportions.fan_strength(scene), proportions.fan_strength
)
_DIRECTION = Quantity("", lambda scene: 2.0)


class Aim(Feature):
    hint = "Drag to aim. Shift snaps to 15°"
    quantity: Quantity | None = None  # None if the arrow is drawn to scale

    def reading(self, item: Item) -> tuple[float, float]:
        """The amount and the direction, in degrees, that the arrow shows."""
        raise NotImplementedError

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        """The values for an arrow that shows these."""
        raise NotImplementedError

    def label(self, item: Item) -> str:
        amount, angle = self.reading(item)
        unit = self.quantity.unit if self.quantity else "m"
        return f"{amount:.3g} {unit}  {angle:.1f}°" if unit else f"{angle:.1f}°"


@dataclass(frozen=True)
class Arrow(Aim):
    """A size and an angle, in a parameter each."""

    amount: str
    angle: str
    quantity: Quantity = SPEED

    def reading(self, item: Item) -> tuple[float, float]:
        return getattr(item, self.amount), getattr(item, self.angle)

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        return {self.angle: angle, self.amount: amount}

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.angle: transform.angle(getattr(item, self.angle))}


@dataclass(frozen=True)
class Direction(Aim):
    """An angle alone."""

    angle: str
    quantity: Quantity = _DIRECTION

    def reading(self, item: Item) -> tuple[float, float]:
        return 1.0, getattr(item, self.angle)

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        return {self.angle: angle}

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.angle: transform.angle(getattr(item, self.angle))}


@dataclass(frozen=True)
class VectorArrow(Aim):
    """A parameter that is a vector."""

    key: str
    quantity: Quantity = SPEED

    def vector(self, item: Item) -> Vec:
        vector: Vec = getattr(item, self.key)
        return vector

    def reading(self, item: Item) -> tuple[float, float]:
        return norm(self.vector(item)), geometry.heading(self.vector(item))

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        return {self.key: tidy(polar(amount, angle))}

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.key: transform.vector(self.vector(item))}


@dataclass(frozen=True)
class Normal(VectorArrow):
    """A vector of which only the direction counts."""

    quantity: Quantity = _DIRECTION

    def vector(self, item: Item) -> Vec:
        return geometry.unit(getattr(item, self.key))

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        return super().aimed(item, 1.0, angle)


@dataclass(frozen=True)
class Arms(Aim):
    """Evenly spaced arms. The pose's angle is that of the first, which starts at `angle`."""

    length: str  # tip to tip
    angle: str
    count: str

    def lengths(self) -> tuple[str, ...]:
        return (self.length,)

    def reading(self, item: Item) -> tuple[float, float]:
        return getattr(item, self.length), getattr(item, self.angle)

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        return {self.angle: angle, self.length: to_figures(2 * amount, 3)}

    def turned(self, item: Item, transform: Transform) -> dict[str, Any]:
        return {self.angle: transform.angle(getattr(item, self.angle))}

    def radius(self, item: Item) -> float:
        return float(getattr(item, self.length)) / 2

    def lines(self, item: Item, anchor: Vec, pose: Pose) -> list[Line]:
        arms = getattr(item, self.count)
        angles = (pose.degrees + 360 * arm / arms for arm in range(arms))
        return [(anchor, plus(anchor, polar(self.radius(item), angle))) for angle in angles]

    def as_seen(self, item: Item, pose: Pose) -> Item:
        if pose.degrees == getattr(item, self.angle) % 360:
            return item
        return item.changed({self.angle: Transform().angle(pose.degrees)})


@dataclass(frozen=True)
class Radius(Aim):
    """A circle about the anchor."""

    hint = "Drag to set the radius"
    key: str

    def lengths(self) -> tuple[str, ...]:
        return (self.key,)

    def radius(self, item: Item) -> float:
        return float(getattr(item, self.key))

    def reading(self, item: Item) -> tuple[float, float]:
        return self.radius(item), 0.0

    def aimed(self, item: Item, amount: float, angle: float) -> dict[str, Any]:
        allowed = params_of(type(item))[self.key].kind
        assert isinstance(allowed, Number)
        return {self.key: min(max(to_figures(amount, 3), allowed.low), allowed.high)}

    def label(self, item: Item) -> str:
        return f"{self.radius(item):.3g} m"

    def lines(self, item: Item, anchor: Vec, pose: Pose) -> list[Line]:
        return [(anchor, anchor), *geometry.edges(geometry.ring(anchor, self.radius(item)))]
