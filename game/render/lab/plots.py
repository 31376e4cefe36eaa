"""Live plots with axes and units, side by side."""

from collections.abc import Sequence

import numpy as np
import pygame

from game.lab.plots import Curve, Plot
from game.render import draw, text
from game.render.lab.axes import Axis, axis_over
from game.render.lab.view import Colors, color_of
from game.render.palette import Palette, Rgb, faded

_TITLE, _FIGURE = 12, 10  # pixels of text at scale 1
_LINE, _UNDER = 1.8, 4.5  # the total is wider, so that it shows under a part that equals it
_NAMED_SHADES = {"kinetic": 2, "potential": 4, "total": 5}


def draw_plots(
    surface: pygame.Surface, plots: Sequence[Plot], colors: Colors, palette: Palette, scale: float
) -> None:
    """Fills `surface`."""
    surface.fill(palette.panel)
    width, height = surface.get_size()
    for at, plot in enumerate(plots):
        left, right = width * at // len(plots), width * (at + 1) // len(plots)
        cell = surface.subsurface(left, 0, right - left, height)
        shades = [_shade(curve, colors, palette) for curve in plot.curves]
        _draw_plot(cell, plot, shades, palette, scale)
    surface.fill(palette.border, (0, 0, width, 1))


def _shade(curve: Curve, colors: Colors, palette: Palette) -> Rgb:
    if curve.flight:
        return color_of(curve.flight, colors, palette)
    return palette.series[_NAMED_SHADES[curve.name]] if curve.name else palette.drain


def _draw_plot(
    surface: pygame.Surface, plot: Plot, shades: list[Rgb], palette: Palette, scale: float
) -> None:
    width, height = surface.get_size()
    area = pygame.Rect(38 * scale, 28 * scale, width - 52 * scale, height - 62 * scale)
    if area.width < 20 or area.height < 20:
        return
    across, up = _axes(plot, area, scale)
    text.write(surface, plot.title, (8 * scale, 5 * scale), palette.text, _TITLE * scale)
    _draw_grid(surface, area, across, up, palette, scale)
    foot, small = height - 3 * scale, 11 * scale
    text.write(surface, plot.across, (area.right, foot), palette.muted, small, anchor="bottomright")
    key = 8 * scale
    for curve, shade in reversed(list(zip(plot.curves, shades, strict=True))):
        xs = across.place(curve.x, area.left, area.right)
        ys = up.place(curve.y, area.bottom, area.top)
        if plot.bars:
            for left, right, top in zip(xs, xs[1:], ys, strict=False):
                gap = min(scale, (right - left) / 4)
                draw.box(surface, (left + gap, top, right - left - gap, area.bottom - top), shade)
        elif len(xs):
            thick = (_UNDER if curve.name == "total" else _LINE) * scale
            draw.polyline(surface, np.column_stack([xs, ys]), shade, thick)
            draw.disc(surface, (xs[-1], ys[-1]), thick / 2 + 2 * scale, shade)
        if curve.name:
            named = text.write(surface, curve.name, (key, foot), shade, small, anchor="bottomleft")
            key = named.right + 7 * scale


def _axes(plot: Plot, area: pygame.Rect, scale: float) -> tuple[Axis, Axis]:
    xs = np.concatenate([[], *(curve.x for curve in plot.curves)])
    ys = np.concatenate([[0.0], *(curve.y for curve in plot.curves)])
    first, last = (float(xs.min()), float(xs.max())) if len(xs) else (0.0, 1.0)
    if not plot.bars:
        last = max(last, first + 1)  # seconds: a newborn's plot would otherwise rescale at once
    across = axis_over(first, last, int(area.width / (38 * scale)), widen=not plot.bars)
    return across, axis_over(float(ys.min()), float(ys.max()), int(area.height / (17 * scale)))


def _draw_grid(
    surface: pygame.Surface,
    area: pygame.Rect,
    across: Axis,
    up: Axis,
    palette: Palette,
    scale: float,
) -> None:
    size, faint = _FIGURE * scale, faded(palette.grid, 0.16)
    for value, figure in across.ticks():
        x = int(across.place(value, area.left, area.right)) + 0.5
        draw.line(surface, (x, area.top), (x, area.bottom), faint)
        at = x, area.bottom + 3 * scale
        text.write(surface, figure, at, palette.muted, size, anchor="midtop")
    for value, figure in up.ticks():
        y = int(up.place(value, area.bottom, area.top)) + 0.5
        draw.line(surface, (area.left, y), (area.right, y), faint if value else palette.muted)
        at = area.left - 5 * scale, y
        text.write(surface, figure, at, palette.muted, size, anchor="midright")
