"""The boxes that act on water: drains, gauges, buckets and fans."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.render import draw, text
from game.render.context import DrawContext
from game.render.palette import WHITE, Rgb, faded, mix
from game.scene.items import Drain, Fan
from game.scene.params import Box

_MOST_STREAKS = 160
_SMALLEST_STREAKED = 24  # pixels; a smaller fan is a plain patch
_STREAK_SECONDS = 0.9
# Steps of a sequence that spreads points evenly over a cube: powers of the root of x⁴ = x + 1.
_SPREAD = np.array((0.8191725134, 0.6710436067, 0.5497004779))


def draw_drain(context: DrawContext, drain: Drain, bins: NDArray[Any], water: Rgb) -> None:
    """`bins` is what each has caught, and `water` the colour it fills with."""
    if not context.shows(drain.bounds):
        return
    if drain.goal is not None:
        _draw_bucket(context, drain.bounds, int(bins.sum()), drain.goal, water)
    elif drain.bins > 1:
        _draw_gauges(context, drain.bounds, bins, water)
    else:
        _draw_grate(context, drain.bounds)
        _caption(context, drain.bounds, f"{bins.sum():,}", context.palette.drain)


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
    _draw_cup(context, bounds, context.palette.drain, 1.6)


def _draw_cup(context: DrawContext, bounds: Box, color: Rgb, width: float) -> None:
    corners = np.roll(context.camera.corners(bounds), 1, axis=0)
    draw.polyline(context.surface, corners, color, width * context.scale)


def _draw_bucket(context: DrawContext, bounds: Box, caught: int, goal: int, water: Rgb) -> None:
    left, bottom, right, top = bounds
    color = context.palette.good if caught >= goal else context.palette.goal
    context.fill(bounds, faded(color, 0.1))
    if caught:
        level = bottom + (top - bottom) * min(caught / goal, 1)
        context.fill((left, bottom, right, level), faded(water, 0.8))
        context.stroke((left, level, right, level), mix(water, WHITE, 0.45), 1.6)
    marks = [bottom + (top - bottom) * share for share in (0.25, 0.5, 0.75)]
    reach = min(7 * context.scale / context.camera.scale, (right - left) / 4)
    context.stroke([(left, y, left + reach, y) for y in marks], faded(color, 0.7), 1.2)
    context.stroke(
        [(left - reach / 2, top, left, top), (right, top, right + reach / 2, top)], color, 3
    )
    _draw_cup(context, bounds, color, 3)
    _caption(context, bounds, "Full" if caught >= goal else f"{caught:,} / {goal:,}", color)


def draw_fan(context: DrawContext, fan: Fan, seconds: float, color: Rgb) -> None:
    """Its streaks are a function of the time alone, so they pause and rewind with the water."""
    if not context.shows(fan.bounds):
        return
    left, bottom, right, top = fan.bounds
    if max(right - left, top - bottom) * context.camera.scale < _SMALLEST_STREAKED * context.scale:
        context.fill(fan.bounds, faded(color, 0.35), radius=2)
        return
    context.fill(fan.bounds, faded(color, 0.07), radius=3)
    context.outline(fan.bounds, faded(color, 0.5), dashed=True)
    strength = math.hypot(*fan.acceleration)
    if not strength:
        return
    heading = np.array(fan.acceleration) / strength
    low = np.maximum(fan.bounds[:2], context.camera.visible[:2])
    high = np.minimum(fan.bounds[2:], context.camera.visible[2:])
    if (high <= low).any():
        return
    unit = context.scale / context.camera.scale  # metres in a pixel at a scale of 1
    count = int(min(np.prod(high - low) / (unit * unit) / 750 + 4, _MOST_STREAKS))
    x, y, start = (np.arange(1, count + 1)[:, None] * _SPREAD % 1).T
    rounds, age = np.divmod(seconds / _STREAK_SECONDS + start, 1)
    places = np.stack((x + 0.382 * rounds, y + 0.236 * rounds), axis=1) % 1
    run = min(40 + 18 * math.sqrt(strength), 170) * unit
    heads = low + places * (high - low) + heading * run * (age[:, None] - 0.4)
    tails = heads - heading * run * 0.26 * np.sin(np.pi * age)[:, None]
    streaks = np.hstack((_held(tails, heading, low, high), _held(heads, heading, low, high)))
    inside = np.abs(streaks[:, 2:] - streaks[:, :2]).max(axis=1) > unit
    context.stroke(streaks[inside], faded(color, 0.42), 1.3)
    across, middle = heading[::-1] * (1, -1), (low + high) / 2
    size = min(8 * unit, (high - low).min() / 4)
    tips = [middle + heading * size * ahead for ahead in (0, 1)]
    wings = [(tip, tip - size * (heading + side * across)) for tip in tips for side in (1, -1)]
    context.stroke(np.array(wings), faded(color, 0.85), 2)


def _held(
    points: NDArray[np.float64], heading: NDArray[np.float64], low: Any, high: Any
) -> NDArray[np.float64]:
    """The points, slid along `heading` until they are inside the box."""
    for axis in range(2):
        if abs(heading[axis]) > 1e-6:
            excess = points[:, axis] - np.clip(points[:, axis], low[axis], high[axis])
            points = points - excess[:, None] * heading / heading[axis]
    return points
