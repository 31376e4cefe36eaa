"""Draws a whole frame, layer by layer."""

import functools
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pygame

from game.components import Floats
from game.engine.frame import Frame
from game.render.backdrop import Backdrop, draw_scale_bar
from game.render.camera import Camera
from game.render.commands import submit
from game.render.context import DrawContext, ItemsByKind
from game.render.liquid.layer import Ink, LiquidLayer
from game.render.palette import DARK, Palette, packed
from game.render.registry import Layer, barrier_edges, drawings
from game.render.water import Coloring, Gathered, Spray, WaterLayer, ramp_colors
from game.scene.lab import Lab
from game.scene.scene import Scene

_BEAD = 0.5  # spacings; a drop of liquid of this radius has about its true area


class Renderer:
    """For one view. It caches the slow parts between frames, which never changes a picture."""

    def __init__(self, palette: Palette = DARK, scale: float = 1.0) -> None:
        self.palette = palette
        self.scale = scale  # of lines and text; 1 suits 14 pixel text
        self.thrifty = False  # fewer drops, no glow and coarser liquid, for a machine that lags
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
        """Paint every pixel of `surface`. Queued commands must be run before the next `draw`.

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
        walls = functools.cache(lambda: barrier_edges(context, frame, self._items))
        self._draw_backdrop(context, frame, grid)
        self._draw_items(context, frame, Layer.FIELDS, Layer.MARKS)
        loose = self._draw_bulk(context, frame, self._ink(frame, coloring), walls)
        self._draw_items(context, frame, Layer.WATER, Layer.SOLIDS)
        submit(lambda: self._water.draw_drops(surface, loose(), context.palette))
        self._draw_items(replace(context, barriers=walls), frame, Layer.DROPS, Layer.GAUGES)
        if scale_bar:
            draw_scale_bar(context)
        self._draw_items(context, frame, Layer.FIXTURES, Layer.CAPTIONS)

    def _draw_bulk(
        self, context: DrawContext, frame: Frame, ink: Ink, walls: Callable[[], Floats]
    ) -> Callable[[], Gathered]:
        """Liquid or mist. Returns what tells a later command which drops are left to paint."""
        if frame.scene.liquid and frame.alive:
            pour = functools.partial(self._draw_liquid, context, frame, ink, walls())
            submit(loose := functools.cache(pour))
            return loose
        # Spray is read now, so that the simulation need not copy it: there may be millions.
        spray, glows = self._gather(context, frame, ink), not self.thrifty
        self._water.draw_mist(context.surface, spray, self.palette, walls if glows else None)
        return lambda: spray

    def _draw_liquid(self, context: DrawContext, frame: Frame, ink: Ink, walls: Floats) -> Gathered:
        covered = self._liquid.draw(context, frame.scene, frame.droplets, walls, ink, self.thrifty)
        return self._gather(context, frame, ink._replace(shades=np.where(covered, -1, ink.shades)))

    def _draw_items(self, context: DrawContext, frame: Frame, first: Layer, last: Layer) -> None:
        for kind, layer, draw, _ in self._drawings:
            if first <= layer <= last and (items := self._items.of(kind)):
                draw(context, frame, items)

    def _draw_backdrop(self, context: DrawContext, frame: Frame, grid: float | None) -> None:
        cached = (each for each in self._drawings if each.layer == Layer.BACKDROP)
        present = (each for each in cached if self._items.of(each.kind))
        shown = [self._items.of(kind) for each in present for kind in (each.kind, *each.reads)]
        if fresh := self._backdrop.repaint(context, frame.scene.world.bounds, grid, shown):
            self._draw_items(fresh, frame, Layer.BACKDROP, Layer.BACKDROP)
        submit(context.surface.blit, self._backdrop.picture, (0, 0))

    def _ink(self, frame: Frame, coloring: Coloring | None) -> Ink:
        if coloring is not None:
            return Ink(coloring.shades(), ramp_colors(self.palette), shaded=False)
        return Ink(frame.droplets.pool, [self.palette.water(each) for each in frame.pool_colors])

    def _gather(self, context: DrawContext, frame: Frame, ink: Ink) -> Gathered:
        scene, colors = frame.scene, np.array([packed(color) for color in ink.colors], np.int64)
        bead = _BEAD * scene.liquid.spacing if scene.liquid else 0.0
        spray = Spray(frame.droplets, ink.shades, colors, scene.world.tick_rate, bead, self.thrifty)
        size = context.surface.get_size()
        return self._water.gather(size, spray, context.camera, context.alpha, self.scale)
