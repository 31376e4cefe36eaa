"""Moving, turning and mirroring items of any kind."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from game.editor import geometry
from game.editor.geometry import ORIGIN, tidy
from game.editor.picking import Region
from game.scene.items import Droplet, Fan, Item, Plane, Sized, Spout, Sprinkler, Wall
from game.scene.params import Box, Vec


@dataclass(frozen=True)
class Transform:
    """Mirrors left to right if asked, then turns, both about one point; then shifts."""

    shift: Vec = ORIGIN
    degrees: float = 0.0
    mirrored: bool = False
    about: Vec = ORIGIN

    def of(self, item: Item) -> Item:
        values = _place_values(item, self)
        if self.degrees or self.mirrored:
            values |= _direction_values(item, self)
        return item.changed(values)

    def mapping(self) -> Callable[[Vec], Vec]:
        """For points. The sine is taken once, since a wall may have thousands."""
        (xx, xy), (yx, yy) = self.vector((1, 0), 17), self.vector((0, 1), 17)
        (about_x, about_y), (to_x, to_y) = self.about, geometry.plus(self.about, self.shift)

        def mapped(point: Vec) -> Vec:
            x, y = point[0] - about_x, point[1] - about_y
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
        width, height = box[2] - box[0], box[3] - box[1]
        if round(self.degrees / 90) % 2:
            width, height = height, width
        return geometry.box_at(self.mapping()(geometry.centre(box)), width, height)


def _place_values(item: Item, transform: Transform) -> dict[str, Any]:
    moved = transform.mapping()
    if isinstance(item, Wall):
        return {"points": tuple(map(moved, item.points)), "pivot": item.pivot and moved(item.pivot)}
    if isinstance(item, Plane):
        return {"point": moved(item.point)}
    if isinstance(item, Region):
        return {"bounds": transform.box(item.bounds)}
    assert isinstance(item, Sized)
    return {"position": moved(item.position)}


def _direction_values(item: Item, transform: Transform) -> dict[str, Any]:
    sense = -1 if transform.mirrored else 1
    match item:
        case Wall():
            return {"omega": sense * item.omega}
        case Sprinkler():
            return {
                "angle": transform.angle(item.angle),
                "omega": sense * item.omega,
                "nozzle_angle": sense * item.nozzle_angle,
            }
        case Spout():
            return {"angle": transform.angle(item.angle)}
        case Plane():
            return {"normal": transform.vector(item.unit_normal)}
        case Droplet():
            return {"velocity": transform.vector(item.velocity)}
        case Fan():
            return {"acceleration": transform.vector(item.acceleration)}
        case _:
            return {}
