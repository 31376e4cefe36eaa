"""Water drop by drop: each is a soft bead with a tail that fades behind it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32
from numpy.typing import NDArray

from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.render.mist import DrawnDroplets, Glare, Projection, pixel_of
from game.render.pixels import OPAQUE, Pixels

# A sprite is one drop as it will be painted, in pixels. Its tail is measured from its centre.
X, Y, TAIL_X, TAIL_Y, RADIUS, OPACITY, COLOR, AREA, RANK = range(9)
FIELDS = 9

RANKS = 1 << 24  # a hash of its id ranks each droplet below this; low ranks are drawn first
_GOLDEN = 0x9E3779B1  # Fibonacci hashing, which spreads successive ids evenly
_USUAL_DIAMETER = 0.01  # m; a drop of this size gets just the least radius
_GLINT = float32(0.3)  # radii from the centre, each way
_LANES = 16


class DropStyle(NamedTuple):
    least_radius: float  # pixels
    opacity: float
    shutter: float  # a tail is the drop's path over so many ticks
    longest_tail: float  # pixels, beyond two radii
    # The view turns by `turn` radians a tick about this pixel, which bends the paths seen in it.
    turn: float
    pivot: tuple[float, float]


@inline
def _rank(droplet: Any) -> Any:
    return (droplet * _GOLDEN & 0xFFFFFFFF) >> 8


@kernel
def choose(
    drops: DrawnDroplets,
    view: Projection,
    style: DropStyle,
    colors: NDArray[np.int64],
    limits: NDArray[int32],
    chosen: NDArray[int32],
    sprites: NDArray[float32],
    part: int,
    parts: int,
) -> int:
    """Make a sprite of each droplet whose rank is under its tile's limit, and count them."""
    a, b, _, d, e, _ = view.matrix
    start, count = len(drops.x) * part // parts, 0
    stop = len(drops.x) * (part + 1) // parts
    ids, tiles = drops.id[start:stop], drops.tile[start:stop]
    for at in range(len(ids)):
        if _rank(ids[at]) < limits[np.uint32(tiles[at])] and count < chosen.shape[1]:
            chosen[part, count] = start + at
            count += 1
    # In a loop of their own, the reads of these scattered rows overlap.
    for index in range(count):
        row = np.uint32(chosen[part, index])
        rank, limit = _rank(drops.id[row]), limits[np.uint32(drops.tile[row])]
        step_x, step_y, diameter = drops.step_x[row], drops.step_y[row], drops.diameter[row]
        x, y = pixel_of(view, drops.x[row], drops.y[row], step_x, step_y)
        # Drops too small to see still rank by size.
        hint = min(max(math.sqrt(math.sqrt(diameter / _USUAL_DIAMETER)), 0.65), 1.15)
        radius = max(diameter * view.scale / 2, style.least_radius * hint)
        tail_x = (style.turn * (y - style.pivot[1]) - a * step_x - b * step_y) * style.shutter
        tail_y = (style.turn * (style.pivot[0] - x) - d * step_x - e * step_y) * style.shutter
        length, longest = math.sqrt(tail_x**2 + tail_y**2), style.longest_tail + 2 * radius
        kept = longest / math.sqrt(length * length + longest * longest)
        # A drop fades as its rank nears the limit, so that none pops in or out.
        fade = (limit - rank) / (0.5 * limit * (1 - limit / RANKS) + 1)
        sprite = sprites[part, index]
        sprite[X], sprite[Y], sprite[RADIUS] = x, y, radius
        sprite[TAIL_X], sprite[TAIL_Y] = tail_x * kept, tail_y * kept
        sprite[OPACITY] = min(style.opacity * (1 - (rank & 255) / 1024), 1.0) * min(fade, 1.0)
        sprite[COLOR] = colors[drops.shade[row]]
        wide = 2 * radius + 2
        sprite[AREA] = min(wide * (wide + length * kept), float(view.width * view.height))
        sprite[RANK] = rank / limit
    return count


@inline
def _channel(color: Any, shift: int, glare: Glare) -> tuple[float32, float32]:
    """Where one channel tends as drops pile up, and how far of the way there the first takes it."""
    own, most = float32(color >> shift & 255), float32(glare.color >> shift & 255)
    limit, sky = own + (most - own) * float32(glare.most), float32(0 if glare.brightens else 255)
    return limit, min(abs(own - sky) / max(abs(limit - sky), float32(1)), float32(1))


@inline
def _lit(under: Any, shift: int, channel: Any, cover: Any, glint: Any, glinting: Any) -> Any:
    limit, share = channel
    level = float32(int32(under >> shift & 255))
    level += (limit - level) * cover * (share + glint * (glinting - share))
    return int32(level + float32(0.5)) << shift


@kernel
def paint(
    pixels: Pixels, sprites: NDArray[float32], glare: Glare, tail_fade: float, part: int, parts: int
) -> None:
    """Drops add their light, up to a limit that keeps their colour. A thread paints one strip.

    `tail_fade` is how much fainter a tail's tip is.
    """
    width = pixels.right - pixels.left
    left = float32(pixels.left + width * part // parts)
    right = float32(pixels.left + width * (part + 1) // parts)
    top, bottom = float32(pixels.top), float32(pixels.bottom)
    zero, half, one = float32(0), float32(0.5), float32(1)
    glinting = one if glare.brightens else half  # the share that a channel takes at the glint
    red_at, green_at, blue_at = plain(16), plain(8), plain(0)
    for index in range(len(sprites)):
        sprite = sprites[index]
        x, y, radius, opacity = sprite[X], sprite[Y], sprite[RADIUS], sprite[OPACITY]
        tail_x, tail_y, color = sprite[TAIL_X], sprite[TAIL_Y], int32(sprite[COLOR])
        soft = max(float32(1.2), min(radius * float32(0.25), float32(2.5)))  # the edge's width
        reach = radius + half * soft
        start = int(min(max(x + min(tail_x, zero) - reach + half, left), right))
        stop = int(min(max(x + max(tail_x, zero) + reach + half, left), right))
        if start >= stop:
            continue
        # Whole vectors of pixels are several times quicker than a few odd ones.
        stop = min(start + (stop - start + _LANES - 1) // _LANES * _LANES, int(right))
        first = int(min(max(y + min(tail_y, zero) - reach + half, top), bottom))
        last = int(min(max(y + max(tail_y, zero) + reach + half, top), bottom))
        per_tail = one / max(tail_x * tail_x + tail_y * tail_y, radius * radius)
        per_soft, per_radius, offset = one / soft, one / radius, float32(start) + half - x
        red, green = _channel(color, red_at, glare), _channel(color, green_at, glare)
        blue = _channel(color, blue_at, glare)
        for line in range(first, last):
            down, row = float32(line) + half - y, np.uint64(line * pixels.pitch + start)
            for column in range(stop - start):
                across, at = float32(int32(column)) + offset, row + np.uint64(column)
                along = min(max((across * tail_x + down * tail_y) * per_tail, zero), one)
                off_x, off_y = across - along * tail_x, down - along * tail_y
                inside = reach - radius * half * along - np.sqrt(off_x * off_x + off_y * off_y)
                cover = min(max(inside * per_soft, zero), one) * (one - float32(tail_fade) * along)
                cover *= opacity
                # The light comes from the upper left.
                lit_x, lit_y = across * per_radius + _GLINT, down * per_radius + _GLINT
                glint = max(one - float32(2.2) * (lit_x * lit_x + lit_y * lit_y), zero)
                under = pixels.data[at]
                pixels.data[at] = (
                    _lit(under, red_at, red, cover, glint, glinting)
                    | _lit(under, green_at, green, cover, glint, glinting)
                    | _lit(under, blue_at, blue, cover, glint, glinting)
                    | OPAQUE
                )
