"""Turns the liquid's nodes into pixels: darker with depth, white with foam, bright at the edge."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.numerics.jit import inline, kernel
from game.render.liquid.field import (
    BLUE,
    CHANNELS,
    DENSITY,
    FOAM,
    GLINT,
    GREEN,
    RED,
    SURFACE,
    Indices,
    Nodes,
)
from game.render.pixels import Pixels, blend

_INSIDE = 0.7  # a density that the edge and its rim never reach
_THIN = 0.6  # and one past which the rim fades


class LiquidStyle(NamedTuple):
    step: int  # pixels between nodes
    murk: float  # the depth in nodes at which water is half way to its deepest shade
    lift: float  # the share of white in water at the surface
    keep: float  # the share of its own colour in the deepest water
    deep: tuple[float, float, float]  # and what is added to that
    opacity: int  # of 256
    rim: int  # 0xRRGGBB
    rim_width: float  # pixels


@inline
def _tone(
    own: float, deep: float, style: LiquidStyle, depth: float, light: float, foam: float
) -> int:
    shallow = own + (255 - own) * style.lift
    value = (shallow + (own * style.keep + deep - shallow) * depth) * light
    return int(min(value + (250 - value) * foam, 255.0))


@kernel
def shade(
    nodes: Nodes, spans: Indices, style: LiquidStyle, depths: Nodes, tones: NDArray[np.uint32]
) -> None:
    """Give each node a colour. Depth is passed down the picture and blurs as it goes."""
    rows, columns, _ = nodes.shape
    for i in range(columns):
        depths[0, i] = 0.0
    for j in range(rows):
        above, here = depths[j & 1], depths[1 - (j & 1)]
        for i in range(columns):
            here[i] = 0.0
        for i in range(spans[j, 0], spans[j, 1]):
            node = nodes[j, i]
            density = node[DENSITY]
            if density <= 1e-6:
                tones[j, i] = 0
                continue
            total = count = 0.0
            for k in range(max(i - 2, 0), min(i + 3, columns)):
                total += above[k]
                count += above[k] > 0
            wet = min(density / SURFACE, 1.0)
            depth = (total / max(count, 1.0) + 1) * wet
            here[i] = depth if wet > 0.5 else 0.0
            depth /= depth + style.murk
            share = 1 / density
            afloat = (1 - depth) * (1 - depth)  # foam gathers at the top
            foam = node[FOAM] * share * (0.1 + 2.6 * afloat * afloat)
            foam /= math.sqrt(1 + foam * foam)
            light = 1 + 0.22 * node[GLINT] * share
            red = _tone(node[RED] * share, style.deep[0], style, depth, light, foam)
            green = _tone(node[GREEN] * share, style.deep[1], style, depth, light, foam)
            blue = _tone(node[BLUE] * share, style.deep[2], style, depth, light, foam)
            tones[j, i] = 1 << 24 | red << 16 | green << 8 | blue


@inline
def _level(nodes: Nodes, j: int, i: int) -> float:
    return float(min(nodes[j, i, DENSITY], 1.0))


@inline
def _tone_at(nodes: Nodes, tones: NDArray[np.uint32], j: int, i: int, otherwise: int) -> int:
    return int(tones[j, i]) if nodes[j, i, DENSITY] > 1e-6 else otherwise


@inline
def _paint_inside(
    pixels: Pixels, tones: NDArray[np.uint32], style: LiquidStyle, j: int, i: int
) -> None:
    """The pixels between four nodes that all lie well inside the water."""
    step, whole = style.step, 256 // style.step
    upper, lower = (tones[j, i], tones[j, i + 1]), (tones[j + 1, i], tones[j + 1, i + 1])
    for y in range(max(j * step, pixels.top), min((j + 1) * step, pixels.bottom)):
        down = (y - j * step) * whole
        left, right = blend(upper[0], lower[0], down), blend(upper[1], lower[1], down)
        for x in range(max(i * step, pixels.left), min((i + 1) * step, pixels.right)):
            at, color = np.uint32(y * pixels.pitch + x), blend(left, right, (x - i * step) * whole)
            pixels.data[at] = blend(pixels.data[at], color, style.opacity)


@kernel
def paint(
    pixels: Pixels,
    nodes: Nodes,
    spans: Indices,
    tones: NDArray[np.uint32],
    style: LiquidStyle,
    part: int,
    parts: int,
) -> None:
    """Paint the pixels between each four nodes. The node (0, 0) is at the pixel (0, 0)."""
    rows, columns, _ = nodes.shape
    step, inverse, whole = style.step, 1 / style.step, 256 // style.step
    for j in range(part, rows - 1, parts):
        first = max(min(spans[j, 0], spans[j + 1, 0]) - 1, 0)
        for i in range(first, min(max(spans[j, 1], spans[j + 1, 1]), columns - 1)):
            a, b = _level(nodes, j, i), _level(nodes, j, i + 1)
            c, d = _level(nodes, j + 1, i), _level(nodes, j + 1, i + 1)
            most = max(max(a, b), max(c, d))
            if most < 0.7 * SURFACE:
                continue
            if min(min(a, b), min(c, d)) > _INSIDE:
                _paint_inside(pixels, tones, style, j, i)
                continue
            fullest = tones[j + (max(c, d) == most), i + (b == most or d == most)]
            upper = _tone_at(nodes, tones, j, i, fullest), _tone_at(nodes, tones, j, i + 1, fullest)
            lower_left = _tone_at(nodes, tones, j + 1, i, fullest)
            lower_right = _tone_at(nodes, tones, j + 1, i + 1, fullest)
            slope_x, slope_y = (b - a + d - c) * inverse / 2, (c - a + d - b) * inverse / 2
            per_level = 1 / math.sqrt(slope_x * slope_x + slope_y * slope_y + 1e-12)
            shine = 0.55 + 0.35 * slope_y * per_level  # lit from above
            for y in range(max(j * step, pixels.top), min((j + 1) * step, pixels.bottom)):
                down = y - j * step
                left = blend(upper[0], lower_left, down * whole)
                right = blend(upper[1], lower_right, down * whole)
                for x in range(max(i * step, pixels.left), min((i + 1) * step, pixels.right)):
                    u, v = (x - i * step) * inverse, down * inverse
                    level = (a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v
                    within = (level - SURFACE) * per_level  # pixels from the edge
                    within += max(level - _THIN, 0.0) * 30  # a thin patch inside is no edge
                    rim = min(max(style.rim_width - within, 0.0), 1.0) * shine
                    color = blend(
                        blend(left, right, (x - i * step) * whole), style.rim, int(256 * rim)
                    )
                    opacity = int(style.opacity * min(max(within + 0.5, 0.0), 1.0))
                    at = np.uint32(y * pixels.pitch + x)
                    pixels.data[at] = blend(pixels.data[at], color, opacity)


@kernel
def wipe(nodes: Nodes, spans: Indices) -> None:
    """Leave the nodes as zeros and the spans empty."""
    for j in range(len(spans)):
        for i in range(spans[j, 0], spans[j, 1]):
            for channel in range(CHANNELS):
                nodes[j, i, channel] = 0.0
        spans[j, 0], spans[j, 1] = nodes.shape[1], 0
