"""Water drop by drop: each is a soft bead with a tail that fades behind it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32
from numpy.typing import NDArray

from game.numerics.intrinsics import plain, prefetch
from game.numerics.jit import inline, kernel
from game.numerics.sorting import counting_sort
from game.render.mist import BLOCK, DrawnDroplets, Glare, ScreenTransform, pixel_of, rows_of
from game.render.pixels import Pixels
from game.render.shader import LANES, Lanes, shader

# A sprite is one drop as it will be painted, in pixels. Its tail is measured from its centre.
X, Y, TAIL_X, TAIL_Y, RADIUS, OPACITY, COLOR, AREA, RANK = range(9)
FIELDS = 9

RANKS = 1 << 24  # a hash of its id ranks each droplet below this; low ranks are drawn first
_GOLDEN = 0x9E3779B1  # Fibonacci hashing, which spreads successive ids evenly
_USUAL_DIAMETER = 0.01  # m; a drop of this size gets just the least radius
_GLINT = 0.3  # radii from the centre, each way
_AHEAD = 2  # drops, whose pixels are loaded meanwhile
_SORTED_LINES = 16  # drops within so many keep their order
_BAND = 64  # lines that one thread takes at a time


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
    view: ScreenTransform,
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
    (first, end), count = rows_of(len(drops.x), view, part, parts), 0
    for start in range(first, end, BLOCK * view.stride):
        ids, tiles = drops.id[start : start + BLOCK], drops.tile[start : start + BLOCK]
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


@kernel
def _sort(sprites: NDArray[float32], work: NDArray[np.uint32], stops: NDArray[np.uint32]) -> None:
    for at in range(len(sprites)):
        work[0, at] = _whole(sprites[at, Y] / float32(_SORTED_LINES), 0, len(stops) - 1)
    counting_sort(work[0], stops, work[1])


def from_the_top(sprites: NDArray[float32], height: int) -> NDArray[float32]:
    """In that order, the pixels that a drop paints are mostly in the cache already."""
    work = np.empty((2, len(sprites)), np.uint32)
    _sort(sprites, work, np.empty(height // _SORTED_LINES + 1, np.uint32))
    ordered: NDArray[float32] = sprites.take(work[1], axis=0)
    return ordered


@inline
def _channel(color: Any, shift: int, glare: Glare) -> tuple[float32, float32]:
    """Where one channel tends as drops pile up, and how far of the way there the first takes it."""
    own, most = float32(color >> shift & 255), float32(glare.color >> shift & 255)
    limit, sky = own + (most - own) * float32(glare.most), float32(0 if glare.brightens else 255)
    return limit, min(abs(own - sky) / max(abs(limit - sky), float32(1)), float32(1))


class _Brush(NamedTuple):
    """What is the same for every pixel of a drop."""

    tail_x: float32
    tail_y: float32
    per_tail: float32  # 1 / its length²
    reach: float32  # from the centre to where the soft edge ends
    taper: float32  # how much less that is at the tail's tip
    per_soft: float32
    per_radius: float32
    opacity: float32
    fade: float32  # how much less that is at the tail's tip


@shader
def _stamp(lane: Lanes, rgb: Any, place: Any, brush: Any, inks: Any, glinting: Lanes) -> Any:
    """`place` is the first pixel's, from the drop's centre, and how many pixels to leave alone."""
    first, down, skipped = place
    across = lane + first
    along = ((across * brush.tail_x + down * brush.tail_y) * brush.per_tail).saturated()
    off_x, off_y = across - along * brush.tail_x, down - along * brush.tail_y
    inside = brush.reach - brush.taper * along - (off_x * off_x + off_y * off_y).sqrt()
    cover = (inside * brush.per_soft).at_most(lane + 1 - skipped).saturated()
    cover *= brush.opacity - brush.fade * along
    # The light comes from the upper left.
    lit_x, lit_y = across * brush.per_radius + _GLINT, down * brush.per_radius + _GLINT
    glint = (1 - (lit_x * lit_x + lit_y * lit_y) * 2.2).at_least(0)
    return [
        level + (limit - level) * cover * (share + glint * (glinting - share))
        for level, (limit, share) in zip(rgb, inks, strict=True)
    ]


@inline
def _brush(sprite: Any, tail_fade: float) -> _Brush:
    radius, tail_x, tail_y, one = sprite[RADIUS], sprite[TAIL_X], sprite[TAIL_Y], float32(1)
    soft = max(float32(1.2), min(radius * float32(0.25), float32(2.5)))  # the edge's width
    return _Brush(
        tail_x,
        tail_y,
        one / max(tail_x * tail_x + tail_y * tail_y, radius * radius),
        radius + float32(0.5) * soft,
        radius * float32(0.7 * tail_fade),
        one / soft,
        one / radius,
        sprite[OPACITY],
        sprite[OPACITY] * float32(tail_fade),
    )


@inline
def _whole(value: float32, low: int, high: int) -> int:
    return int(min(max(value + float32(0.5), float32(low)), float32(high)))


@inline
def _corner(sprite: Any, pixels: Pixels) -> int:
    """About the first pixel that a drop paints."""
    top = sprite[Y] + min(sprite[TAIL_Y], float32(0)) - sprite[RADIUS]
    line = _whole(top, pixels.top, pixels.bottom)
    return line * pixels.pitch + _whole(sprite[X], pixels.left, pixels.right)


@inline
def _is_ours(line: int, bands: int) -> bool:
    """`bands` has a bit for each, and repeats after the last."""
    return bool(bands >> (line // _BAND & 63) & 1)


@kernel
def paint(
    pixels: Pixels, sprites: NDArray[float32], glare: Glare, tail_fade: float, part: int, parts: int
) -> None:
    """Drops add their light, up to a limit that keeps their colour. Threads take bands in turn.

    `tail_fade` is how much fainter, and narrower, a tail's tip is.
    """
    zero, half, middle = float32(0), float32(0.5), float32((LANES - 1) / 2)
    glinting = float32(1) if glare.brightens else half  # a channel's share at the glint
    ours = 0
    for band in range(part, 64, parts):
        ours |= 1 << band
    for index in range(len(sprites) if pixels.right - pixels.left >= LANES else 0):
        sprite = sprites[index]
        x, y, color, brush = sprite[X], sprite[Y], int32(sprite[COLOR]), _brush(sprite, tail_fade)
        tail_x, tail_y, reach = brush.tail_x, brush.tail_y, brush.reach
        first = _whole(y + min(tail_y, zero) - reach, pixels.top, pixels.bottom)
        last = _whole(y + max(tail_y, zero) + reach, pixels.top, pixels.bottom)
        if first // _BAND == last // _BAND and not _is_ours(first, ours):
            continue
        red, green = _channel(color, plain(16), glare), _channel(color, plain(8), glare)
        inks = red, green, _channel(color, plain(0), glare)
        ahead = _corner(sprites[min(index + _AHEAD, len(sprites) - 1)], pixels)
        start = _whole(x + min(tail_x, zero) - reach, pixels.left, pixels.right)
        stop = _whole(x + max(tail_x, zero) + reach, pixels.left, pixels.right)
        # Each strip of columns is visited only where it crosses the drop and its tail.
        slope = tail_y / tail_x if abs(tail_x) > half else zero
        spread = reach * np.sqrt(float32(1) + slope * slope) + abs(slope) * middle
        spread = spread if abs(tail_x) > half else float32(last - first)
        while start < stop:
            column = min(start, pixels.right - LANES)
            across, skipped = float32(int32(column)) + half - x, int32(start - column)
            level = y + (across + middle) * slope
            top, bottom = _whole(level - spread, first, last), _whole(level + spread, first, last)
            for line in range(top, bottom):
                if _is_ours(line, ours):
                    prefetch(pixels.data, ahead + (line - first) * pixels.pitch)
                    place = across, float32(line) + half - y, skipped
                    at = line * pixels.pitch + column
                    _stamp(pixels.data, at, (place, brush, inks, glinting))
            start += LANES
