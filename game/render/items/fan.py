"""Fans: a box with streaks that blow through it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.engine.frame import Frame
from game.render.context import DrawContext
from game.render.palette import Rgb, faded
from game.render.registry import Layer, drawing
from game.scene.items import Fan

_MOST_STREAKS = 160
_SMALLEST_STREAKED = 24  # pixels; a smaller fan is a plain patch
_STREAK_SECONDS = 0.9
# Roberts's low-discrepancy sequence in a cube steps by the powers of the root of x⁴ = x + 1.
_SPREAD = np.array((0.8191725134, 0.6710436067, 0.5497004779))


@drawing(Fan, Layer.FIELDS)
def draw_fans(context: DrawContext, frame: Frame, fans: Sequence[Fan]) -> None:
    for fan in fans:
        color = context.palette.own if fan.name in context.own else context.palette.fan
        _draw_fan(context, fan, frame.time_at(context.alpha), color)


def _draw_fan(context: DrawContext, fan: Fan, seconds: float, color: Rgb) -> None:
    """Its streaks are a function of the time alone, so they pause and rewind with the water."""
    if not context.shows(fan.bounds):
        return
    if not fan.on:
        context.outline(fan.bounds, faded(color, 0.25), dashed=True)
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
    streaks = np.hstack(
        (_slid_inside(tails, heading, low, high), _slid_inside(heads, heading, low, high))
    )
    inside = np.abs(streaks[:, 2:] - streaks[:, :2]).max(axis=1) > unit
    context.stroke(streaks[inside], faded(color, 0.42), 1.3)
    across, middle = heading[::-1] * (1, -1), (low + high) / 2
    size = min(8 * unit, (high - low).min() / 4)
    tips = [middle + heading * size * ahead for ahead in (0, 1)]
    wings = [(tip, tip - size * (heading + side * across)) for tip in tips for side in (1, -1)]
    context.stroke(np.array(wings), faded(color, 0.85), 2)


def _slid_inside(
    points: NDArray[np.float64], heading: NDArray[np.float64], low: Any, high: Any
) -> NDArray[np.float64]:
    """The points, slid along `heading` until they are inside the box."""
    for axis in range(2):
        if abs(heading[axis]) > 1e-6:
            excess = points[:, axis] - np.clip(points[:, axis], low[axis], high[axis])
            points = points - excess[:, None] * heading / heading[axis]
    return points
