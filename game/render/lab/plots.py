"""Live plots with axes and units, side by side."""

import functools
from collections.abc import Sequence

import numpy as np
import pygame

from game.components import Floats
from game.lab.plots import Curve, Plot
from game.render import draw, text
from game.render.commands import submit
from game.render.lab.axes import Axis, axis_over
from game.render.lab.view import Colors, color_of
from game.render.palette import Palette, Rgb, faded

_TITLE, _FIGURE = 12, 10  # pixels of text at scale 1
_WIDTHS = {"line": 1.8, "wide": 4.5, "dashed": 1.8, "dots": 9}
_LEAST_SPAN = 0.02  # of the largest value; a narrower y axis would only magnify noise


def draw_plots(
    surface: pygame.Surface, plots: Sequence[Plot], colors: Colors, palette: Palette, scale: float
) -> None:
    """Fills `surface`."""
    if not plots:
        submit(surface.fill, palette.panel)
    width, height = surface.get_size()
    for at, plot in enumerate(plots):
        left, right = width * at // len(plots), width * (at + 1) // len(plots)
        cell = surface.subsurface(left, 0, right - left, height)
        shades = [_shade(curve, colors, palette) for curve in plot.curves]
        _draw_plot(cell, plot, shades, palette, scale)
    submit(surface.fill, palette.border, (0, 0, width, 1))


def _shade(curve: Curve, colors: Colors, palette: Palette) -> Rgb:
    if curve.flight:
        return color_of(curve.flight, colors, palette)
    if curve.shade is None:
        return palette.text if curve.stroke == "dashed" else palette.drain
    return palette.shade(curve.shade)


def _draw_plot(
    surface: pygame.Surface, plot: Plot, shades: list[Rgb], palette: Palette, scale: float
) -> None:
    width, height = surface.get_size()
    area = _plotted_area((width, height), scale)
    if area.width < 20 or area.height < 20:
        submit(surface.fill, palette.panel)
        return
    across, up = _axes(plot, area, scale)
    widest = max(text.measure(figure, _FIGURE * scale)[0] for _, figure in up.ticks())
    shift = min(max(round(widest + 8 * scale) - area.left, 0), area.width // 2)
    area.update(area.left + shift, area.top, area.width - shift, area.height)
    submit(surface.blit, _grid((width, height), across, up, palette, scale))
    text.write(surface, plot.title, (8 * scale, 5 * scale), palette.text, _TITLE * scale)
    foot, small = height - 3 * scale, 11 * scale
    corner = area.right, foot
    end = text.write(surface, plot.across, corner, palette.muted, small, anchor="bottomright").left
    layers = reversed(list(zip(plot.curves, shades, strict=True)))
    for curve, shade in sorted(layers, key=lambda layer: layer[0].stroke == "dots"):
        xs = across.place(curve.x, area.left, area.right)
        ys = up.place(curve.y, area.bottom, area.top)
        if plot.bars:
            for left, right, top in zip(xs, xs[1:], ys, strict=False):
                gap = min(scale, (right - left) / 4)
                draw.box(surface, (left + gap, top, right - left - gap, area.bottom - top), shade)
        elif len(xs):
            _draw_curve(surface, np.column_stack([xs, ys]), curve.stroke, shade, scale)
    key = 8 * scale
    for curve, shade in zip(plot.curves, shades, strict=True):
        if curve.name and key + text.measure(curve.name, small)[0] < end - 7 * scale:
            named = text.write(surface, curve.name, (key, foot), shade, small, anchor="bottomleft")
            key = named.right + 7 * scale


def _draw_curve(
    surface: pygame.Surface, pixels: Floats, stroke: str, color: Rgb, scale: float
) -> None:
    width = _WIDTHS[stroke] * scale
    if stroke == "dots":
        draw.dots(surface, pixels, width / 2, color)
    elif stroke == "dashed":
        draw.dashed(surface, pixels, color, width, 6 * scale, 6 * scale)
    else:
        draw.polyline(surface, pixels, color, width)
        draw.disc(surface, tuple(pixels[-1]), width / 2 + 2 * scale, color)


def _axes(plot: Plot, area: pygame.Rect, scale: float) -> tuple[Axis, Axis]:
    xs = np.concatenate([[], *(curve.x for curve in plot.curves)])
    ys = np.concatenate([[0.0] if plot.from_zero else [], *(curve.y for curve in plot.curves)])
    first, last = (float(xs.min()), float(xs.max())) if len(xs) else (0.0, 1.0)
    if not plot.bars:
        last = max(last, first + plot.least_span)
    across = axis_over(first, last, int(area.width / (38 * scale)), widen=not plot.bars)
    low, high = (float(ys.min()), float(ys.max())) if len(ys) else (0.0, 1.0)
    spare = max(_LEAST_SPAN * max(abs(low), abs(high)) - (high - low), 0) / 2
    return across, axis_over(low - spare, high + spare, int(area.height / (17 * scale)))


def _plotted_area(cell: tuple[int, int], scale: float) -> pygame.Rect:
    return pygame.Rect(38 * scale, 28 * scale, cell[0] - 52 * scale, cell[1] - 62 * scale)


@functools.lru_cache(maxsize=8)
def _grid(
    cell: tuple[int, int], across: Axis, up: Axis, palette: Palette, scale: float
) -> pygame.Surface:
    """Kept, since axes seldom move and cost more to draw than the curves."""
    surface, area = pygame.Surface(cell, depth=32), _plotted_area(cell, scale)
    submit(surface.fill, palette.panel)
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
    return surface
