"""What every part of one picture is drawn with."""

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np
import pygame
from numpy.typing import ArrayLike

from game.components import Floats
from game.render import draw
from game.render.camera import Camera
from game.render.commands import submit
from game.render.palette import Color, Palette
from game.render.pixels import raster_of
from game.scene.items import Item
from game.scene.params import Box
from game.scene.scene import Scene

Kind = TypeVar("Kind", bound=Item)
Cache = TypeVar("Cache")
Subject = TypeVar("Subject")


class _Kept(dict[object, tuple[object, draw.Strokes]]):
    """For each function, what it last drew for, and its strokes."""


@dataclass(frozen=True)
class DrawContext:
    surface: pygame.Surface
    camera: Camera
    palette: Palette
    scale: float  # of lines and text; 1 suits 14 pixel text
    alpha: float = 1.0  # how far the picture stands from the last tick's start to its end
    captions: bool = True  # such as the counts on drains
    by_volume: bool = False  # whether gauges show that, and not their count
    own: frozenset[str] = frozenset()  # the parts that the player has added to a puzzle
    barriers: Callable[[], Floats] | None = None  # finds the solid edges, as `barrier_edges`
    caches: dict[type, Any] = field(default_factory=dict)  # a renderer passes the same each frame

    def cache(self, kind: type[Cache]) -> Cache:
        """This view's one instance of a class, for what a drawing keeps between frames."""
        if kind not in self.caches:
            self.caches[kind] = kind()
        found: Cache = self.caches[kind]
        return found

    def keep(self, paint: Callable[[Self, Subject], None], subject: Subject) -> None:
        """Paint lines and polygons that depend on nothing but this view and `subject`.

        They are worked out again only when one of those changes.
        """
        key = subject, self.camera, self.palette, self.scale, raster_of(self.surface)
        kept = self.cache(_Kept)
        if paint not in kept or kept[paint][0] != key:
            kept[paint] = key, draw.recorded(lambda: paint(self, subject))
        for stencil, color in kept[paint][1]:
            submit(stencil.paint, self.surface, color)

    def shows(self, bounds: Box, margin: float = 40) -> bool:
        """Whether any of a box, or of so many pixels round it, may be in view."""
        left, bottom, right, top = self.camera.visible
        spare = margin * self.scale / self.camera.scale
        return (
            bounds[0] - spare < right
            and bounds[2] + spare > left
            and bounds[1] - spare < top
            and bounds[3] + spare > bottom
        )

    def fill(self, bounds: Box, color: Color, radius: float = 0) -> None:
        """A box of the world."""
        if self.camera.angle:
            draw.polygon(self.surface, self.camera.corners(bounds), color)
            return
        left, top = self.camera.to_pixel((bounds[0], bounds[3]))
        right, bottom = self.camera.to_pixel((bounds[2], bounds[1]))
        draw.box(self.surface, (left, top, right - left, bottom - top), color, radius * self.scale)

    def outline(self, bounds: Box, color: Color, width: float = 1, dashed: bool = False) -> None:
        corners, width = self.camera.corners(bounds), width * self.scale
        if dashed:
            draw.dashed(self.surface, corners, color, width, 4 * self.scale, 5 * self.scale, True)
        else:
            draw.polyline(self.surface, corners, color, width, closed=True)

    def stroke(self, ends: ArrayLike, color: Color, width: float) -> None:
        """Segments of the world, two points each."""
        if np.size(ends):
            draw.segments(self.surface, self.camera.to_pixels(ends), color, width * self.scale)


class ItemsByKind:
    """A scene's items by kind, found once for as long as the scene stays the same."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._items: dict[str, list[Any]] = {}
        for table, items in itertools.groupby(scene.items, operator.attrgetter("table")):
            self._items.setdefault(table, []).extend(items)

    def of(self, kind: type[Kind]) -> list[Kind]:
        return self._items.setdefault(kind.table, [])
