"""Turns the liquid's nodes into pixels, with a bright and smooth edge."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.numerics.jit import inline, kernel
from game.render.liquid.field import (
    CHANNELS,
    DENSITY,
    SURFACE,
    Indices,
    Nodes,
)
from game.render.liquid.shading import LiquidStyle
from game.render.pixels import Pixels, blend
from game.render.shader import LANES, Lanes, shader

_INSIDE = 0.7  # a density that the edge and its rim never reach
_THIN = 0.6  # and one past which the rim fades


@inline
def _level(nodes: Nodes, j: int, i: int) -> float:
    return float(min(nodes[j, DENSITY, i], 1.0))


@inline
def _tone_at(nodes: Nodes, tones: NDArray[np.uint32], j: int, i: int, otherwise: int) -> int:
    return int(tones[j, i]) if nodes[j, DENSITY, i] > 1e-6 else otherwise


@inline
def _is_inside(nodes: Nodes, j: int, i: int) -> bool:
    """Whether a node and the one below it lie well inside the water."""
    at = np.uint32(i)
    return bool(min(nodes[j, DENSITY, at], nodes[j + 1, DENSITY, at]) > _INSIDE)


@inline
def _widen(tones: NDArray[np.uint32], step: int, line: NDArray[np.uint32], spare: Any) -> None:
    """A colour for each pixel between a row of nodes. They are blended side by side in `spare`."""
    whole, after = 256 // step, tones[1:]
    for within in range(step):
        for i in range(len(after)):
            spare[i] = blend(tones[i], after[i], within * whole)
        for i in range(len(after)):
            line[np.uint32(i * step + within)] = spare[i]


@inline
def _paint_inside(
    pixels: Pixels, tones: Any, style: LiquidStyle, j: int, first: int, last: int, lines: Any
) -> None:
    """The pixels between a run of nodes that are inside, in long lines so that it vectorises."""
    step, opacity = style.step, np.uint8(style.opacity)
    left, right = max(first * step, pixels.left), min(last * step, pixels.right)
    for side in range(2):
        _widen(tones[j + side, first : last + 1], step, lines[side], lines[2])
    upper, lower = lines[0, left - first * step :], lines[1, left - first * step :]
    for y in range(max(j * step, pixels.top), min((j + 1) * step, pixels.bottom)):
        down = np.uint8((y - j * step) * (256 // step))
        row = pixels.data[y * pixels.pitch + left : y * pixels.pitch + max(right, left)]
        for at in range(len(row)):
            row[at] = blend(row[at], blend(upper[at], lower[at], down), opacity)


@inline
def _paint_bubble(pixels: Pixels, bubbles: NDArray[np.uint32], step: int, j: int, i: int) -> None:
    """Under the water's edge, which hides its steps."""
    upper, lower = (
        max(bubbles[j, i], bubbles[j, i + 1]),
        max(bubbles[j + 1, i], bubbles[j + 1, i + 1]),
    )
    color = np.int64(max(upper, lower))
    if color == 0:
        return
    for y in range(max(j * step, pixels.top), min((j + 1) * step, pixels.bottom)):
        for x in range(max(i * step, pixels.left), min((i + 1) * step, pixels.right)):
            at = np.uint32(y * pixels.pitch + x)
            pixels.data[at] = blend(pixels.data[at], color, color >> 24)


@inline
def _channels(color: Any) -> tuple[int, int, int]:
    return color >> 16 & 255, color >> 8 & 255, color & 255


@shader
def _edge(lane: Lanes, rgb: Any, place: Any, corners: Any, edge: Any, rim: Any) -> Any:
    """`place` is the first pixel's in the square, its share of a side, and the lanes to paint."""
    first, down, share, skipped, count = place
    (per_level, opacity), (rim_width, shine, rim_color) = edge, rim
    u, v = (lane + first) * share, down * share
    level, *water = (
        (a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v
        for a, b, c, d in zip(*corners, strict=True)
    )
    within = (level - SURFACE) * per_level  # pixels from the edge
    within += (level - _THIN).at_least(0) * 30  # a thin patch inside is no edge
    lit = (rim_width - within).saturated() * shine
    cover = (within + 0.5).at_most(lane + 1 - skipped).at_most(count - lane).saturated() * opacity
    return [
        old + (own + (bright - own) * lit - old) * cover
        for old, own, bright in zip(rgb, water, rim_color, strict=True)
    ]


@inline
def _paint_edge(
    pixels: Pixels, style: LiquidStyle, j: int, i: int, corners: Any, per_level: float, shine: float
) -> None:
    """One square of nodes. Each of the `corners` is a level, and then red, green and blue."""
    step, edge = style.step, (per_level, style.opacity / 256)
    rim = style.rim_width, shine, _channels(style.rim)
    stop = min((i + 1) * step, pixels.right) if pixels.right - pixels.left >= LANES else 0
    for start in range(max(i * step, pixels.left), stop, LANES):
        x = min(start, pixels.right - LANES)
        for y in range(max(j * step, pixels.top), min((j + 1) * step, pixels.bottom)):
            place = x - i * step, y - j * step, 1 / step, start - x, stop - x
            _edge(pixels.data, y * pixels.pitch + x, (place, corners, edge, rim))


@kernel
def paint(
    pixels: Pixels,
    nodes: Nodes,
    spans: Indices,
    tones: NDArray[np.uint32],
    bubbles: NDArray[np.uint32],
    style: LiquidStyle,
    lines: NDArray[np.uint32],
    part: int,
    parts: int,
) -> None:
    """Paint the pixels between each four nodes. The node (0, 0) is at the pixel (0, 0)."""
    rows, _, columns = nodes.shape
    step, inverse = style.step, 1 / style.step
    for j in range(part, rows - 1, parts):
        first = max(min(spans[j, 0], spans[j + 1, 0]) - 1, 0)
        stop, painted = min(max(spans[j, 1], spans[j + 1, 1]), columns - 1), 0
        for i in range(first, stop):
            if i >= painted and _is_inside(nodes, j, i):
                painted = i
                while painted < stop and _is_inside(nodes, j, painted + 1):
                    painted += 1
                if painted > i:
                    _paint_inside(pixels, tones, style, j, i, painted, lines[part])
            if i < painted:
                continue
            a, b = _level(nodes, j, i), _level(nodes, j, i + 1)
            c, d = _level(nodes, j + 1, i), _level(nodes, j + 1, i + 1)
            most = max(max(a, b), max(c, d))
            if min(min(a, b), min(c, d)) <= SURFACE:
                _paint_bubble(pixels, bubbles, step, j, i)
            if most < 0.7 * SURFACE:
                continue
            fullest = tones[j + (max(c, d) == most), i + (b == most or d == most)]
            upper = _tone_at(nodes, tones, j, i, fullest), _tone_at(nodes, tones, j, i + 1, fullest)
            lower_left = _tone_at(nodes, tones, j + 1, i, fullest)
            lower_right = _tone_at(nodes, tones, j + 1, i + 1, fullest)
            slope_x, slope_y = (b - a + d - c) * inverse / 2, (c - a + d - b) * inverse / 2
            per_level = 1 / math.sqrt(slope_x * slope_x + slope_y * slope_y + 1e-12)
            shine = 0.55 + 0.35 * slope_y * per_level  # lit from above
            corners = (
                (a, *_channels(upper[0])),
                (b, *_channels(upper[1])),
                (c, *_channels(lower_left)),
                (d, *_channels(lower_right)),
            )
            _paint_edge(pixels, style, j, i, corners, per_level, shine)


@inline
def _clear(line: NDArray[Any]) -> None:
    for at in range(len(line)):
        line[at] = 0


@kernel
def wipe(nodes: Nodes, spans: Indices, bubbles: NDArray[np.uint32]) -> None:
    """Leave the nodes and bubbles as zeros and the spans empty."""
    for j in range(len(spans)):
        start, stop = spans[j, 0], spans[j, 1]
        _clear(bubbles[j, start:stop])
        for channel in range(CHANNELS):
            _clear(nodes[j, channel, start:stop])
        spans[j, 0], spans[j, 1] = nodes.shape[2], 0
