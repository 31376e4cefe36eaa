"""Drains: a grate, a row of gauges or a bucket."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.engine.frame import Catch, Frame
from game.lab.units import Unit
from game.render import draw, text
from game.render.context import DrawContext
from game.render.palette import WHITE, Rgb, faded, mix
from game.render.registry import Layer, drawing
from game.scene.items import WATER_COLOR, Drain, Source
from game.scene.params import Box
from game.scene.scene import Scene
from game.storage.tints import CaughtColor


class _FirstColor:
    """Gauges do not know whose water they hold, so they show the first source's colour."""

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._color = WATER_COLOR

    def of(self, scene: Scene) -> str:
        if scene is not self._scene:
            colors = (source.color for source in scene.of(Source))
            self._scene, self._color = scene, next(colors, WATER_COLOR)
        return self._color


@drawing(Drain, Layer.GAUGES)
def draw_drains(context: DrawContext, frame: Frame, drains: Sequence[Drain]) -> None:
    usual = context.cache(_FirstColor).of(frame.scene)
    for drain in drains:
        if context.shows(drain.bounds):
            wanted = frame.scene.find(drain.accepts or "", Source)
            color = wanted.color if wanted else frame.of(CaughtColor).get(drain.name, usual)
            water = context.palette.water(color)
            empty = Catch(np.zeros(drain.bins, np.int64), np.zeros(drain.bins))
            _draw_drain(context, drain, frame.of(Catch).get(drain.name, empty), water)


def _draw_drain(context: DrawContext, drain: Drain, caught: Catch, water: Rgb) -> None:
    """`water` is the colour that it fills with."""
    count, volume = int(caught.counts.sum()), float(caught.volumes.sum())
    if not drain.on:
        context.outline(drain.bounds, faded(context.palette.drain, 0.35), 1.5, dashed=True)
    elif drain.goal is not None:
        _draw_bucket(context, drain.bounds, count, drain.goal, water, bool(drain.accepts))
    elif drain.bins > 1:
        # In droplets of the mean size, so that both measures fill the gauges alike.
        by_volume = context.by_volume and volume > 0
        bins = caught.volumes * (count / volume) if by_volume else caught.counts
        _draw_gauges(context, drain.bounds, bins, water)
    else:
        _draw_grate(context, drain.bounds)
        words = Unit.VOLUME.words(volume) if context.by_volume else f"{count:,}"
        _caption(context, drain.bounds, words, context.palette.drain)


def _uprights(bounds: Box, count: int) -> NDArray[np.float64]:
    """The lines that part a box into `count` columns."""
    left, bottom, right, top = bounds
    return np.array([(x, bottom, x, top) for x in np.linspace(left, right, count + 1)[1:-1]])


def _width(context: DrawContext, bounds: Box) -> float:
    """In pixels at a scale of 1."""
    return (bounds[2] - bounds[0]) * context.camera.scale / context.scale


def _caption(context: DrawContext, bounds: Box, words: str, color: Rgb) -> None:
    left, bottom, right, top = bounds
    at = context.camera.to_pixel(((left + right) / 2, (bottom + top) / 2))
    readable = context.captions and _width(context, bounds) > 24
    if readable and 0 <= at[0] < context.camera.size[0] and 0 <= at[1] < context.camera.size[1]:
        text.label(context.surface, words, at, context.palette, 12 * context.scale, color=color)


def _draw_grate(context: DrawContext, bounds: Box) -> None:
    color = context.palette.drain
    context.fill(bounds, faded(mix(context.palette.outside, color, 0.14), 0.85))
    bars = min(max(round(_width(context, bounds) / 9), 2), 400)
    context.stroke(_uprights(bounds, bars), faded(color, 0.3), 1.5)
    context.outline(bounds, faded(color, 0.9), 1.5)


def _draw_gauges(context: DrawContext, bounds: Box, bins: NDArray[Any], water: Rgb) -> None:
    left, bottom, right, top = bounds
    context.fill(bounds, faded(context.palette.drain, 0.1))
    # The fullest nears the brim and never reaches it, so the heights stay in proportion.
    levels = bottom + (top - bottom) * 0.94 * bins / (bins.max() + 20)
    sides = np.linspace(left, right, len(bins) + 1)
    each = _width(context, bounds) / len(bins)
    if each > 4:
        for at in np.flatnonzero(bins):
            context.fill((sides[at], bottom, sides[at + 1], levels[at]), faded(water, 0.7))
        context.stroke(_uprights(bounds, len(bins)), faded(context.palette.drain, 0.55), 1)
    else:
        middles = (sides[:-1] + sides[1:]) / 2
        bars = np.stack((middles, np.full(len(bins), bottom), middles, levels), axis=1)
        context.stroke(bars[bins > 0], faded(water, 0.7), each + 1)
    cup = np.roll(context.camera.corners(bounds), 1, axis=0)
    draw.polyline(context.surface, cup, context.palette.drain, 1.6 * context.scale)


def _draw_bucket(
    context: DrawContext, bounds: Box, caught: int, goal: int, water: Rgb, choosy: bool
) -> None:
    """It takes water from every side, so its outline is dashed, unlike a wall.

    A `choosy` one has the colour of the only water that it counts.
    """
    left, bottom, right, top = bounds
    color = context.palette.good if caught >= goal else water if choosy else context.palette.goal
    context.fill(bounds, faded(color, 0.09))
    if caught:
        level = bottom + (top - bottom) * min(caught / goal, 1)
        context.fill((left, bottom, right, level), faded(water, 0.8))
        context.stroke((left, level, right, level), mix(water, WHITE, 0.45), 1.6)
    marks = [bottom + (top - bottom) * share for share in (0.25, 0.5, 0.75)]
    reach = min(7 * context.scale / context.camera.scale, (right - left) / 4)
    context.stroke([(left, y, left + reach, y) for y in marks], faded(color, 0.7), 1.2)
    context.outline(bounds, color, 2, dashed=True)
    _caption(context, bounds, "Full" if caught >= goal else f"{caught:,} / {goal:,}", color)
