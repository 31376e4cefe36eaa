"""Draws a whole frame, layer by layer."""

import functools
from collections.abc import Collection
from typing import Any

import numpy as np
import pygame

from game.engine.frame import Frame
from game.render.backdrop import Backdrop, draw_scale_bar
from game.render.camera import Camera
from game.render.context import DrawContext, ItemsByKind
from game.render.liquid.layer import Ink, LiquidLayer
from game.render.palette import DARK, Palette, packed
from game.render.registry import Layer, barrier_edges, drawings
from game.render.water import Coloring, Spray, Sprites, WaterLayer, ramp_colors
from game.scene.lab import Lab
from game.scene.scene import Scene

_BEAD = 0.5  # spacings; a drop of liquid of this radius has about its true area


class Renderer:
    """For one view. It caches the slow parts between frames, which never changes a picture."""

    def __init__(self, palette: Palette = DARK, scale: float = 1.0) -> None:
        self.palette = palette
        self.scale = scale  # of lines and text; 1 suits 14 pixel text
        self._items = ItemsByKind(Scene())
        self._drawings = drawings()
        self._caches: dict[type, Any] = {}
        self._backdrop = Backdrop()
        self._water = WaterLayer()
        self._liquid = LiquidLayer()

    def draw(
        self,
        surface: pygame.Surface,
        frame: Frame,
        camera: Camera,
        alpha: float = 1.0,
        *,
        grid: float | None = None,
        coloring: Coloring | None = None,
        own: Collection[str] = (),
        scale_bar: bool = True,
        captions: bool = True,
        switches: Lab | None = None,
    ) -> None:
        """Paint every pixel of `surface`.

        `alpha` runs from 0 at the last tick's start to 1 at its end. `grid` is the metres between
        its lines. `own` names the parts that the player has added to a puzzle. `switches` are
        the lab's, if they may differ from the scene's.
        """
        if not surface.get_width() or not surface.get_height():
            return
        if self._items.scene is not frame.scene:
            self._items = ItemsByKind(frame.scene)
        switches = switches or frame.scene.lab
        context = DrawContext(
            surface,
            camera,
            self.palette,
            self.scale,
            alpha,
            captions,
            by_volume=switches is not None and switches.gauges == "volume",
            own=frozenset(own),
            caches=self._caches,
        )
        self._draw_backdrop(context, frame, grid)
        self._draw_items(context, frame, Layer.FIELDS, Layer.MARKS)
        sprites = self._draw_water(context, frame, coloring)
        self._draw_items(context, frame, Layer.WATER, Layer.SOLIDS)
        self._water.draw_drops(surface, sprites, self.palette)
        self._draw_items(context, frame, Layer.DROPS, Layer.GAUGES)
        if scale_bar:
            draw_scale_bar(context)
        self._draw_items(context, frame, Layer.FIXTURES, Layer.CAPTIONS)

    def _draw_items(self, context: DrawContext, frame: Frame, first: Layer, last: Layer) -> None:
        for kind, layer, draw in self._drawings:
            if first <= layer <= last and (items := self._items.of(kind)):
                draw(context, frame, items)

    def _draw_backdrop(self, context: DrawContext, frame: Frame, grid: float | None) -> None:
        kinds = (each.kind for each in self._drawings if each.layer == Layer.BACKDROP)
        shown = [self._items.of(kind) for kind in kinds]
        if fresh := self._backdrop.repaint(context, frame.scene.world.bounds, grid, shown):
            self._draw_items(fresh, frame, Layer.BACKDROP, Layer.BACKDROP)
        context.surface.blit(self._backdrop.picture, (0, 0))

    def _draw_water(self, context: DrawContext, frame: Frame, coloring: Coloring | None) -> Sprites:
        """All but the drops that go over the solids, which it returns."""
        columns, palette = frame.droplets, self.palette
        if coloring is None:
            shades, colors = columns.pool, [palette.water(each) for each in frame.pool_colors]
        else:
            shades, colors = coloring.shades(), ramp_colors(palette)
        walls = functools.partial(barrier_edges, context, frame, self._items)
        if frame.scene.liquid and len(shades):
            ink = Ink(shades, colors, shaded=coloring is None)
            covered = self._liquid.draw(context, frame.scene, columns, walls(), ink)
            shades = np.where(covered, -1, shades)
        bead = _BEAD * frame.scene.liquid.spacing if frame.scene.liquid else 0.0
        packed_colors = np.array([packed(color) for color in colors], np.int64)
        spray = Spray(columns, shades, packed_colors, frame.scene.world.tick_rate, bead)
        return self._water.draw_mist(
            context.surface, spray, context.camera, context.alpha, palette, self.scale, walls
        )
