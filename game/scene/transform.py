"""Moving, turning, scaling and mirroring items of any kind."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from game.scene import geometry
from game.scene.geometry import ORIGIN, tidy
from game.scene.params import Box, Vec

if TYPE_CHECKING:
    from game.scene.items import Item

Kind = TypeVar("Kind", bound="Item")


@dataclass(frozen=True)
class Transform:
    """Scales, mirrors left to right if asked, and turns, all about one point; then shifts."""

    shift: Vec = ORIGIN
    degrees: float = 0.0
    mirrored: bool = False
    about: Vec = ORIGIN
    scale: Vec = (1.0, 1.0)  # along x and y, both above zero

    @property
    def growth(self) -> float:
        """The factor for a length that has no direction, such as a radius."""
        return math.sqrt(self.scale[0] * self.scale[1])

    def of(self, item: Kind) -> Kind:
        return item.changed(item.shape.transformed(item, self))

    def mapping(self) -> Callable[[Vec], Vec]:
        """For points. The sine is taken once, since a wall may have thousands."""
        (xx, xy), (yx, yy) = self.vector((1, 0), 17), self.vector((0, 1), 17)
        (about_x, about_y), (to_x, to_y) = self.about, geometry.plus(self.about, self.shift)
        wider, taller = self.scale

        def mapped(point: Vec) -> Vec:
            x, y = (point[0] - about_x) * wider, (point[1] - about_y) * taller
            return tidy((to_x + x * xx + y * yx, to_y + x * xy + y * yy))

        return mapped

    def vector(self, vector: Vec, decimals: int = 9) -> Vec:
        mirrored = (-vector[0] if self.mirrored else vector[0], vector[1])
        return tidy(geometry.turned(mirrored, self.degrees), decimals)

    def angle(self, degrees: float) -> float:
        turned = (180 - degrees if self.mirrored else degrees) + self.degrees
        return round(180 - (180 - turned) % 360, 9)

    def box(self, box: Box) -> Box:
        """A box stays upright, so it turns by quarters about its moved centre."""
        width, height = (box[2] - box[0]) * self.scale[0], (box[3] - box[1]) * self.scale[1]
        if round(self.degrees / 90) % 2:
            width, height = height, width
        return geometry.box_at(self.mapping()(geometry.centre(box)), width, height)


@dataclass(frozen=True)
class Pose:
    """How far a run has turned an item about a point, and then moved it, from its own values."""

    degrees: float = 0.0
    about: Vec = ORIGIN
    shift: Vec = ORIGIN

    def now(self, point: Vec) -> Vec:
        """Where a point of the item has got to."""
        return geometry.plus(geometry.turned(point, self.degrees, self.about), self.shift)

    def at_start(self, point: Vec) -> Vec:
        """Which point of the item is here now."""
        return geometry.turned(geometry.minus(point, self.shift), -self.degrees, self.about)

    @property
    def moved(self) -> bool:
        return bool(self.degrees) or self.shift != ORIGIN

    @property
    def transform(self) -> Transform:
        return Transform(self.shift, self.degrees, about=self.about)


Poses = Callable[[str], Pose]  # of any item, by name
AT_REST = Pose()


def at_rest(_name: str) -> Pose:
    """The poses of a scene that has not run."""
    return AT_REST
