"""What lies behind the water: the sky, the world's bounds and the grid."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pygame

from game.render import draw, text
from game.render.camera import Camera, Size
from game.render.commands import submit
from game.render.context import DrawContext
from game.render.palette import Palette, Rgb, faded
from game.render.pixels import new_surface
from game.scene.params import Box, Vec

_CLOSEST_LINES = 7  # pixels; a finer grid shows only every fifth line


class Backdrop:
    """A cached picture, which is painted again only when something in it changes."""

    def __init__(self) -> None:
        self.picture = self._sky = new_surface((1, 1))
        self._picture_of: object = None
        self._sky_of: object = None

    def repaint(
        self, context: DrawContext, bounds: Box, grid: float | None, items: object
    ) -> DrawContext | None:
        """None if the picture still holds. Otherwise, a context for drawing `items` on it."""
        size = context.surface.get_size()
        if self._sky_of != (size, context.palette):
            self._sky_of = size, context.palette
            self._sky, self.picture = _sky(size, context.palette), new_surface(size)
        shown = size, context.camera, context.palette, context.scale, bounds, items, grid
        if self._picture_of == shown:
            return None
        self._picture_of = shown
        submit(self.picture.blit, self._sky, (0, 0))
        fresh = replace(context, surface=self.picture)
        _paint(fresh, bounds, grid)
        return fresh


def _sky(size: Size, palette: Palette) -> pygame.Surface:
    """A glow that rises from the middle of the bottom edge."""
    x, y = np.meshgrid(np.linspace(-1, 1, 96), np.linspace(1, 0, 54), indexing="ij")
    glow = np.exp(-0.7 * x * x - 1.9 * (y - 0.1) ** 2)[..., None]
    top, bottom = np.array(palette.sky_top), np.array(palette.sky_bottom)
    small = new_surface((96, 54))
    pygame.surfarray.blit_array(small, np.rint(top + (bottom - top) * glow).astype(np.uint8))
    return pygame.transform.smoothscale(small, size)


def _paint(context: DrawContext, bounds: Box, grid: float | None) -> None:
    palette = context.palette
    left, bottom, right, top = bounds
    edges = [((left, bottom), (1, 0)), ((left, bottom), (0, 1))]
    edges += [((right, top), (-1, 0)), ((right, top), (0, -1))]
    fill_behind(context, edges, palette.outside)
    if grid:
        _draw_grid(context, grid)
    context.outline(bounds, palette.border)


def fill_behind(
    context: DrawContext, sides: Sequence[tuple[Vec, Vec]], color: Rgb
) -> list[tuple[Vec, Vec, Vec]]:
    """Fill what lies behind any of the lines, each a point and a normal.

    The view is clipped by each in turn (Sutherland and Hodgman).
    Returns the faces that bound what is left open, in pixels: start, end and normal.
    """
    width, height = context.surface.get_size()
    # Each corner carries the normal of the face that starts at it; the view's own have none.
    view = [
        (-20.0, -20.0),
        (width + 20.0, -20.0),
        (width + 20.0, height + 20.0),
        (-20, height + 20),
    ]
    corners: list[tuple[Vec, Vec | None]] = [(corner, None) for corner in view]
    for point, facing in sides:
        (x, y), normal = context.camera.to_pixel(point), context.camera.direction(facing)
        depths = [(at[0] - x) * normal[0] + (at[1] - y) * normal[1] for at, _ in corners]
        kept: list[tuple[Vec, Vec | None]] = []
        behind = []
        for index, (at, face) in enumerate(corners):
            after, here, there = (
                corners[index + 1 - len(corners)][0],
                depths[index],
                depths[index + 1 - len(corners)],
            )
            if here >= 0:
                kept.append((at, face))
            else:
                behind.append(at)
            if (here >= 0) != (there >= 0):
                share = here / (here - there)
                crossing = at[0] + share * (after[0] - at[0]), at[1] + share * (after[1] - at[1])
                kept.append((crossing, normal if here >= 0 else face))
                behind.append(crossing)
        if len(behind) > 2:
            submit(pygame.draw.polygon, context.surface, color, behind)
        corners = kept
    pairs = itertools.pairwise(corners + corners[:1])
    return [(start, end, face) for (start, face), (end, _) in pairs if face]


def _draw_grid(context: DrawContext, spacing: float) -> None:
    while spacing * context.camera.scale < _CLOSEST_LINES * context.scale:
        spacing *= 5
    left, bottom, right, top = context.camera.visible
    for step, opacity in ((spacing, 0.09), (5 * spacing, 0.12)):
        xs = range(math.ceil(left / step), math.floor(right / step) + 1)
        ys = range(math.ceil(bottom / step), math.floor(top / step) + 1)
        lines = [(x * step, bottom, x * step, top) for x in xs]
        lines += [(left, y * step, right, y * step) for y in ys]
        # On the middle of a pixel, a line one pixel wide is sharp.
        ends = np.floor(context.camera.to_pixels(lines)) + 0.5
        draw.segments(context.surface, ends, faded(context.palette.grid, opacity))


def scale_bar_length(camera: Camera, longest: float) -> float:
    """The longest round length, in metres, that is no more than so many pixels."""
    most = longest / camera.scale
    decade = 10.0 ** math.floor(math.log10(most))
    return max((step * decade for step in (2, 5) if step * decade <= most), default=decade)


def draw_scale_bar(context: DrawContext) -> None:
    scale, color = context.scale, context.palette.muted
    length = scale_bar_length(context.camera, 130 * scale)
    left, y = round(16 * scale) + 0.5, round(context.surface.get_height() - 11 * scale) + 0.5
    right, tick = left + length * context.camera.scale, y - 5 * scale
    words = text.metres(length)
    width = right - left + text.measure(words, 12 * scale)[0] + 21 * scale
    backing = left - 7 * scale, y - 12 * scale, width, 19 * scale
    draw.box(context.surface, backing, faded(context.palette.outside, 0.75), 5 * scale)
    draw.polyline(
        context.surface, [(left, tick), (left, y), (right, y), (right, tick)], color, scale
    )
    at = right + 7 * scale, y - 3 * scale
    text.write(context.surface, words, at, color, 12 * scale, anchor="midleft")
