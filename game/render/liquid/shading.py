"""Colours the liquid's nodes: darker with depth, and white with foam."""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.render.liquid.field import (
    BLUE,
    DENSITY,
    GLINT,
    GREEN,
    RED,
    SPEED_SQUARED,
    SURFACE,
    VX,
    VY,
    Indices,
    Nodes,
)

BLUR = 2  # nodes each way, over which depth is averaged as it is passed down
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
def _foam(line: Nodes, node: Any, share: Any) -> Any:
    """Water whitens where currents meet: by the velocity's variance, so never in a clean jet."""
    vx, vy = line[VX, node] * share, line[VY, node] * share
    excess = line[SPEED_SQUARED, node] * share - vx * vx - vy * vy - float32(_CLEAN)
    variance = max(excess, float32(0))
    return variance / (variance + float32(_FOAMING))


@inline
def _run_end(line: Nodes, start: int, stop: int) -> int:
    end = start + 1
    while end < stop and line[DENSITY, np.uint32(end)] > 1e-6:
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
    line: Nodes,
    start: int,
    kept: float32,
    style: LiquidStyle,
    depths: Nodes,
    tones: NDArray[np.uint32],
) -> None:
    """Deepens a run of wet nodes by one row, and colours them."""
    one, froth = float32(1), float32(style.froth)
    for i in range(len(tones)):
        node = np.uint64(start + i)
        wet = min(line[DENSITY, node] * float32(1 / SURFACE), one)
        depth = (depths[i] * kept + one) * wet
        depths[i] = depth if wet > float32(0.5) else float32(0)
        depth /= depth + float32(style.murk)
        share = one / line[DENSITY, node]
        glint = line[GLINT, node] * share * froth
        foam = _foam(line, node, share) * froth * (one + float32(3) * glint)
        foam = min(max(foam * (one - float32(0.8) * depth), float32(0)), float32(0.8))
        light = one + float32(0.2) * glint * min(float32(3) * depth, one)
        red = _tone(line[RED, node] * share, style.deep[0], style, depth, light, foam)
        green = _tone(line[GREEN, node] * share, style.deep[1], style, depth, light, foam)
        blue = _tone(line[BLUE, node] * share, style.deep[2], style, depth, light, foam)
        tones[i] = 1 << 24 | red << 16 | green << 8 | blue


@kernel
def shade(
    nodes: Nodes,
    spans: Indices,
    style: LiquidStyle,
    depths: Nodes,
    tones: NDArray[np.uint32],
) -> None:
    """Give each wet node a colour. Depth is passed down the picture and blurs as it goes.

    It leaks away in narrow water, so that a falling stream stays clear. `depths` is two rows, with
    a margin at each end.
    """
    rows, _, columns = nodes.shape
    for i in range(depths.shape[1]):
        depths[0, i] = 0.0
    for j in range(rows):
        above, here = depths[j & 1], depths[1 - (j & 1)]
        for i in range(len(here)):
            here[i] = 0.0
        start = plain(spans[j, 0])
        while start < spans[j, 1]:
            if nodes[j, DENSITY, start] <= 1e-6:
                start += 1
                continue
            end = _run_end(nodes[j], start, spans[j, 1])
            is_cut = start == 0 or end >= columns  # by the picture's edge
            kept = float32(1.0 if is_cut else _depth_kept(end - start, style.murk))
            run = here[BLUR + start : BLUR + end]
            _blur_depths(above[start:], run)
            _color_run(nodes[j], start, kept, style, run, tones[j, start:end])
            start = end
