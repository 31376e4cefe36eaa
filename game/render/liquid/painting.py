"""Turns the liquid's nodes into pixels: darker with depth, white with foam, bright at the edge."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.render.liquid.field import (
    BLUE,
    CHANNELS,
    DENSITY,
    GLINT,
    GREEN,
    RED,
    SPEED_SQUARED,
    STRIP,
    SURFACE,
    VX,
    VY,
    Indices,
    Nodes,
)
from game.render.pixels import Pixels, blend
from game.render.shader import LANES, Lanes, shader

BLUR = 2  # nodes each way, over which depth is averaged as it is passed down
_INSIDE = 0.7  # a density that the edge and its rim never reach
_THIN = 0.6  # and one past which the rim fades
_CLEAN, _FOAMING = 0.02, 0.3  # variances of velocity: with no foam, and with half of the most


class LiquidStyle(NamedTuple):
    step: int  # pixels between nodes
    murk: float  # the depth in nodes at which water is half way to its deepest shade
    lift: float  # the share of white in water at the surface
    keep: float  # the share of its own colour in the deepest water
    deep: tuple[float, float, float]  # and what is added to that
    opacity: int  # of 256
    rim: int  # 0xRRGGBB
    rim_width: float  # pixels
    froth: float = 1.0  # how much of the foam and the glints shows


@inline
def _tone(own: Any, deep: float, style: LiquidStyle, depth: Any, light: Any, foam: Any) -> Any:
    shallow = own + (float32(255) - own) * float32(style.lift)
    value = (shallow + (own * float32(style.keep) + float32(deep) - shallow) * depth) * light
    return np.int32(min(value + (float32(250) - value) * foam, float32(255)))


@inline
def _foam(line: Nodes, node: int, share: Any) -> Any:
    """Water whitens where currents meet: by the velocity's variance, so never in a clean jet."""
    vx, vy = line[node + VX] * share, line[node + VY] * share
    excess = line[node + SPEED_SQUARED] * share - vx * vx - vy * vy - float32(_CLEAN)
    variance = max(excess, float32(0))
    return variance / (variance + float32(_FOAMING))


@inline
def _run_end(line: Nodes, start: int, stop: int) -> int:
    end = start + 1
    while end < stop and line[np.uint32(end), DENSITY] > 1e-6:
        end += 1
    return end


@inline
def _depth_kept(width: int, murk: float) -> float:
    """From one row to the next. Water that is two murks wide keeps all."""
    return width * width / (width * width + max(2 * murk - width, 0.0))


@inline
def _blur_depths(above: Nodes, here: Nodes) -> None:
    """The mean of those that are wet near the node over each. `above` starts BLUR sooner."""
    for i in range(len(here)):
        total = count = float32(0)
        for k in range(2 * BLUR + 1):
            total += above[i + k]
            count += float32(above[i + k] > 0)
        here[i] = total / max(count, float32(1))


@inline
def _color_run(
    line: Nodes, kept: float32, style: LiquidStyle, depths: Nodes, tones: NDArray[np.uint32]
) -> None:
    """Deepens a run of wet nodes, which `line` holds flat, by one row, and colours them."""
    one, froth = float32(1), float32(style.froth)
    for i in range(len(tones)):
        node = i * CHANNELS
        wet = min(line[node + DENSITY] * float32(1 / SURFACE), one)
        depth = (depths[i] * kept + one) * wet
        depths[i] = depth if wet > float32(0.5) else float32(0)
        depth /= depth + float32(style.murk)
        share = one / line[node + DENSITY]
        glint = line[node + GLINT] * share * froth
        foam = _foam(line, node, share) * froth * (one + float32(3) * glint)
        foam = min(max(foam * (one - float32(0.8) * depth), float32(0)), float32(0.8))
        light = one + float32(0.2) * glint * min(float32(3) * depth, one)
        red = _tone(line[node + RED] * share, style.deep[0], style, depth, light, foam)
        green = _tone(line[node + GREEN] * share, style.deep[1], style, depth, light, foam)
        blue = _tone(line[node + BLUE] * share, style.deep[2], style, depth, light, foam)
        tones[i] = 1 << 24 | red << 16 | green << 8 | blue


@kernel
def shade(
    nodes: Nodes,
    flat: Nodes,
    spans: Indices,
    style: LiquidStyle,
    depths: Nodes,
    tones: NDArray[np.uint32],
) -> None:
    """Give each wet node a colour. Depth is passed down the picture and blurs as it goes.

    It leaks away in narrow water, so that a falling stream stays clear. `depths` is two rows, with
    a margin at each end.
    """
    rows, columns, _ = nodes.shape
    for i in range(depths.shape[1]):
        depths[0, i] = 0.0
    for j in range(rows):
        above, here = depths[j & 1], depths[1 - (j & 1)]
        for i in range(len(here)):
            here[i] = 0.0
        start = plain(spans[j, 0])
        while start < spans[j, 1]:
            if nodes[j, start, DENSITY] <= 1e-6:
                start += 1
                continue
            end = _run_end(nodes[j], start, spans[j, 1])
            is_cut = start == 0 or end >= columns - STRIP  # by the picture's edge
            kept = float32(1.0 if is_cut else _depth_kept(end - start, style.murk))
            run = here[BLUR + start : BLUR + end]
            _blur_depths(above[start:], run)
            _color_run(flat[j, start * CHANNELS :], kept, style, run, tones[j, start:end])
            start = end


@inline
def _level(nodes: Nodes, j: int, i: int) -> float:
    return float(min(nodes[j, i, DENSITY], 1.0))


@inline
def _tone_at(nodes: Nodes, tones: NDArray[np.uint32], j: int, i: int, otherwise: int) -> int:
    return int(tones[j, i]) if nodes[j, i, DENSITY] > 1e-6 else otherwise


@inline
def _is_inside(nodes: Nodes, j: int, i: int) -> bool:
    """Whether a node and the one below it lie well inside the water."""
    at = np.uint32(i)
    return bool(min(nodes[j, at, DENSITY], nodes[j + 1, at, DENSITY]) > _INSIDE)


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
    rows, columns, _ = nodes.shape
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


@kernel
def wipe(nodes: Nodes, spans: Indices, bubbles: NDArray[np.uint32]) -> None:
    """Leave the nodes and bubbles as zeros and the spans empty."""
    for j in range(len(spans)):
        for i in range(spans[j, 0], min(spans[j, 1] + STRIP, nodes.shape[1])):
            bubbles[j, i] = 0
            for channel in range(CHANNELS):
                nodes[j, i, channel] = 0.0
        spans[j, 0], spans[j, 1] = nodes.shape[1], 0
