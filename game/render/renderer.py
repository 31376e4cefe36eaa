"""Draws a whole simulation, layer by layer."""

from collections.abc import Collection

import numpy as np
import pygame

from game.engine import queries
from game.engine.simulation import Simulation
from game.render import emitters, regions
from game.render.backdrop import Backdrop, draw_scale_bar
from game.render.camera import Camera
from game.render.context import DrawContext, ItemsByKind
from game.render.liquid.layer import LiquidLayer
from game.render.palette import DARK, Palette, Rgb, packed
from game.render.walls import WallLayer
from game.render.water import Coloring, Spray, Sprites, WaterLayer, ramp_colors
from game.scene.items import WATER_COLOR, Drain, Droplet, Fan, Plane, Spout, Sprinkler, Wall
from game.scene.scene import Scene


class Renderer:
    """For one view, whose slow parts it keeps from frame to frame. They never show in a picture."""

    def __init__(self, palette: Palette = DARK, scale: float = 1.0) -> None:
        self.palette = palette
        self.scale = scale  # of lines and text; 1 suits 14 pixel text
        self._cast = ItemsByKind(Scene())
        self._backdrop = Backdrop()
        self._water = WaterLayer()
        self._liquid = LiquidLayer()
        self._walls = WallLayer()

    def draw(
        self,
        surface: pygame.Surface,
        sim: Simulation,
        camera: Camera,
        alpha: float = 1.0,
        *,
        grid: float | None = None,
        coloring: Coloring | None = None,
        own: Collection[str] = (),
        scale_bar: bool = True,
        captions: bool = True,
    ) -> None:
        """Paint every pixel of `surface`.

        `alpha` runs from 0 at the last tick's start to 1 at its end. `grid` is the metres between
        its lines. `own` names the parts that the player has added to a puzzle.
        """
        if not surface.get_width() or not surface.get_height():
            return
        if self._cast.scene is not sim.scene:
            self._cast = ItemsByKind(sim.scene)
        context, items = (
            DrawContext(surface, camera, self.palette, self.scale, alpha, captions),
            self._cast,
        )
        world = sim.scene.world
        self._backdrop.draw(context, world.bounds, items.of(Plane), grid)
        for fan in items.of(Fan):
            color = self.palette.own if fan.name in own else self.palette.fan
            regions.draw_fan(context, fan, sim.time - (1 - alpha) / world.tick_rate, color)
        emitters.draw_droplet_starts(context, items.of(Droplet))
        sprites = self._draw_water(context, sim, coloring)
        self._walls.draw(context, sim, items.of(Wall), frozenset(own))
        self._water.draw_drops(surface, sprites, self.palette)
        self._walls.draw_again(context)
        for drain in items.of(Drain):
            regions.draw_drain(
                context, drain, queries.drain_bins(sim, drain.name), self._caught_color()
            )
        if scale_bar:
            draw_scale_bar(context)
        emitters.draw_spouts(context, items.of(Spout))
        rotors = ((each, queries.rotor(sim, each.name)) for each in items.of(Sprinkler))
        turned = ((each, rotor.angle - (1 - alpha) * rotor.turn) for each, rotor in rotors if rotor)
        emitters.draw_sprinklers(context, turned)

    def _draw_water(
        self, context: DrawContext, sim: Simulation, coloring: Coloring | None
    ) -> Sprites:
        """All but the drops that go over the walls, which it returns."""
        columns, palette = queries.columns(sim), self.palette
        if coloring is None:
            covered = self._liquid.draw(context, sim, self._cast) if sim.scene.liquid else None
            shades = columns.pool if covered is None else np.where(covered, -1, columns.pool)
            colors = np.array(
                [packed(palette.water(color)) for color in queries.pools(sim).colors], np.int64
            )
        else:
            shades, colors = coloring.shades(), ramp_colors(palette)
        spray = Spray(columns, shades, colors, sim.scene.world.tick_rate)
        return self._water.draw_mist(
            context.surface, spray, context.camera, context.alpha, palette, self.scale
        )

    def _caught_color(self) -> Rgb:
        """Drains do not know whose water they hold, so they show the first source's colour."""
        sources = [*self._cast.of(Spout)[:1], *self._cast.of(Sprinkler)[:1]]
        return self.palette.water(sources[0].color if sources else WATER_COLOR)
