"""Anti-aliased shapes, at a cost that follows the pixels they cover in the view.

A shape is first cut into a stencil, a coverage mask in which a pixel keeps the most that any part
covers it, and then painted through it. So a translucent line shows no joints, and a stencil can be
kept.
"""

import math
import threading
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.numerics.intrinsics import plain, prefetch
from game.numerics.jit import inline, kernel
from game.render.palette import Color, packed
from game.render.pixels import Pixels, Raster, blend, pixels_of
from game.render.shader import LANES, Lanes, lanewise, shader

Floats = NDArray[np.float64]

_AHEAD = 8  # blocks, whose pixels are loaded meanwhile


class Stencil(NamedTuple):
    """A block is LANES pixels that lie together in memory, and are worked on at once."""

    blocks: NDArray[np.uint32]  # those with any cover
    covers: NDArray[np.uint64]  # for each, a byte a pixel

    def paint(self, surface: pygame.Surface, color: Color) -> None:
        """The surface must have the raster that the shape was cut for."""
        with pixels_of(surface) as pixels:
            _paint(pixels, self.blocks, self.covers.view(np.uint8), packed(color), _weight(color))

    def dense(self, pixels: int) -> NDArray[np.uint8]:
        """The cover of each pixel that it was cut for, from 0 to 255."""
        covers = np.zeros(pixels // LANES + 1, np.uint64)
        covers[self.blocks] = self.covers
        return covers.view(np.uint8)


class Cut(NamedTuple):
    """What a stencil is cut in. Between cuts it has no cover."""

    cover: NDArray[np.uint8]  # for each pixel
    blocks: NDArray[np.uint64]  # the same memory
    touched: NDArray[np.uint32]  # the blocks with any cover
    lifted: NDArray[np.uint64]  # their covers, once the shape is whole

    def stencil(self, count: int) -> Stencil:
        return Stencil(self.touched[:count].copy(), self.lifted[:count].copy())


_scratch = threading.local()


def _blank(raster: Raster) -> Cut:
    """This thread's. Pages that are never used cost nothing."""
    cut: Cut | None = getattr(_scratch, "cut", None)
    size = raster.pitch * raster.bottom // LANES + 2
    if cut is None or len(cut.blocks) < size:
        blocks = np.zeros(size, np.uint64)
        touched, lifted = np.empty(size + 1, np.uint32), np.empty_like(blocks)
        cut = _scratch.cut = Cut(blocks.view(np.uint8), blocks, touched, lifted)
    return cut


def cut_segments(raster: Raster, segments: Floats, width: float) -> Stencil:
    """Strokes that have round ends. A row of `segments` is x0, y0, x1, y1."""
    cut = _blank(raster)
    return cut.stencil(_cut_segments(raster, cut, segments, float(width) / 2))


def cut_polygon(raster: Raster, corners: Floats) -> Stencil:
    """It must be convex."""
    cut = _blank(raster)
    return cut.stencil(_cut_polygon(raster, cut, corners))


def paint_box(
    surface: pygame.Surface, sides: tuple[float, float, float, float], radius: float, color: Color
) -> None:
    """A filled box with round corners, which needs no stencil: left, top, right, bottom."""
    left, top, right, bottom = map(float, sides)
    with pixels_of(surface) as pixels:
        _paint_box(pixels, left, top, right, bottom, float(radius), packed(color), _weight(color))


def _weight(color: Color) -> int:
    return 256 if len(color) == 3 else color[3] * 256 // 255


@inline
def _whole(value: float, low: int, high: int) -> int:
    """Rounded down, and held to the range even if it is NaN."""
    return (int(value) if value < high else high) if value > low else low


@inline
def narrowed(
    enter: float, leave: float, start: float, step: float, low: float, high: float
) -> tuple[float, float]:
    """The part of enter <= t <= leave for which start + t * step lies from low to high."""
    if step == 0:
        return (enter, leave) if low <= start <= high else (1.0, 0.0)
    one, other = (low - start) / step, (high - start) / step
    return max(enter, min(one, other)), min(leave, max(one, other))


@inline
def _lift(cut: Cut, count: int) -> int:
    for index in range(count):
        cut.lifted[index], cut.blocks[cut.touched[index]] = cut.blocks[cut.touched[index]], 0
    return count


@inline
def _blocks(raster: Raster, line: int, start: float, stop: float) -> range:
    """Those that hold a line's pixels whose middles lie from `start` to `stop`."""
    first = _whole(start + 0.5, raster.left, raster.right)
    last, origin = _whole(stop + 0.5, first, raster.right) - 1, line * raster.pitch
    return range((origin + first) // LANES, ((origin + last) // LANES + 1) * (last >= first))


def _covering(lane: Lanes, old: Lanes, cover: Lanes, clip: Any) -> Lanes:
    """`clip` is the first lane that may be written, and the one after the last."""
    left, right = clip
    return (cover.at_most(lane + 1 - left).at_most(right - lane).saturated() * 255).at_least(old)


@lanewise
def _cover_stroke(lane: Lanes, old: Lanes, place: Any, stroke: Any, clip: Any) -> Lanes:
    """`place` is the first pixel's, from the stroke's start."""
    (first, down), (dx, dy, per_length, reach) = place, stroke
    across = lane + first
    along = ((across * dx + down * dy) * per_length).saturated()
    off_x, off_y = across - along * dx, down - along * dy
    return _covering(lane, old, reach - (off_x * off_x + off_y * off_y).sqrt(), clip)


@lanewise
def _cover_span(lane: Lanes, old: Lanes, ends: Any, slopes: Any, most: Lanes, clip: Any) -> Lanes:
    """The cover rises from each of the `ends`, which are measured from the first pixel."""
    (start, stop), (rise, fall) = ends, slopes
    return _covering(
        lane, old, ((lane - start) * rise).at_most((stop - lane) * fall).at_most(most), clip
    )


@inline
def _listed(cut: Cut, count: int, block: int, before: Any) -> int:
    """Adds a block to those touched, if this was its first cover. Returns their new count."""
    cut.touched[np.uint32(count)] = block
    return count + int((before == 0) & (cut.blocks[np.uint32(block)] != 0))


@inline
def _leads_on(segments: Floats, row: int, x: float, y: float, within: float) -> bool:
    """Whether the next segment joins on, and both end so near (x, y) that one stroke will do."""
    if row + 1 == len(segments):
        return False
    end_x, end_y = segments[row, 2], segments[row, 3]
    joined = segments[row + 1, 0] == end_x and segments[row + 1, 1] == end_y
    near = abs(end_x - x) + abs(end_y - y) < within
    return bool(
        joined and near and abs(segments[row + 1, 2] - x) + abs(segments[row + 1, 3] - y) < within
    )


@kernel
def _cut_segments(raster: Raster, cut: Cut, segments: Floats, radius: float) -> int:
    count: int = plain(0)
    reach, first_row = radius + 0.5, 0
    for row in range(len(segments)):
        x, y = segments[first_row, 0], segments[first_row, 1]
        dx, dy = segments[row, 2] - x, segments[row, 3] - y
        if _leads_on(segments, row, x, y, min(radius, 2.0)):
            continue
        first_row = row + 1
        if not abs(dx) + abs(dy) < math.inf:
            continue
        enter, leave = narrowed(0.0, 1.0, x, dx, raster.left - reach, raster.right + reach)
        enter, leave = narrowed(enter, leave, y, dy, raster.top - reach, raster.bottom + reach)
        if enter > leave:
            continue
        x, y, dx, dy = x + enter * dx, y + enter * dy, (leave - enter) * dx, (leave - enter) * dy
        stroke = dx, dy, 1 / max(dx * dx + dy * dy, 1e-12), reach
        # Each line is visited only where it crosses the strip that holds the stroke.
        west, east = x + min(dx, 0.0) - reach, x + max(dx, 0.0) + reach
        slope = dx / dy if abs(dy) > 0.5 else 0.0
        wide = reach * math.sqrt(1 + slope * slope) if abs(dy) > 0.5 else math.inf
        first = _whole(min(y, y + dy) - reach + 0.5, raster.top, raster.bottom)
        for line in range(first, _whole(max(y, y + dy) + reach + 0.5, first, raster.bottom)):
            down = line + 0.5 - y
            middle = x + down * slope
            for block in _blocks(raster, line, max(middle - wide, west), min(middle + wide, east)):
                column, before = block * LANES - line * raster.pitch, cut.blocks[np.uint32(block)]
                clip = raster.left - column, raster.right - column
                _cover_stroke(cut.cover, block * LANES, ((column + 0.5 - x, down), stroke, clip))
                count = _listed(cut, count, block, before)
    return _lift(cut, count)


@kernel
def _cut_polygon(raster: Raster, cut: Cut, corners: Floats) -> int:
    sides, count = len(corners), plain(0)
    area, highest, lowest = 0.0, math.inf, -math.inf
    for side in range(sides):
        x, y = corners[side, 0], corners[side, 1]
        after = (side + 1) % sides
        area += x * corners[after, 1] - y * corners[after, 0]
        highest, lowest = min(highest, y), max(lowest, y)
    if not 0 < abs(area) < math.inf:
        return 0
    first = _whole(highest, raster.top, raster.bottom)
    for line in range(first, _whole(lowest + 1, first, raster.bottom)):
        # The side that bounds this line on each hand gives the cover there.
        start, stop, soft_start, soft_stop, most = -math.inf, math.inf, 1.0, 1.0, 1.0
        for side in range(sides):
            x, y = corners[side, 0], corners[side, 1]
            dx, dy = corners[(side + 1) % sides, 0] - x, corners[(side + 1) % sides, 1] - y
            length = math.copysign(max(math.sqrt(dx * dx + dy * dy), 1e-12), area)
            inward = -dy / length
            depth = (line + 0.5 - y) * dx / length + 0.5
            if inward > 1e-9:
                if x - depth / inward > start:
                    start, soft_start = x - depth / inward, inward
            elif inward < -1e-9:
                if x - depth / inward < stop:
                    stop, soft_stop = x - depth / inward, -inward
            elif dx != 0:
                most = min(most, depth)
        for block in _blocks(raster, line, start, stop):
            column, before = block * LANES - line * raster.pitch, cut.blocks[np.uint32(block)]
            ends = start - column - 0.5, stop - column - 0.5
            clip = raster.left - column, raster.right - column
            _cover_span(cut.cover, block * LANES, (ends, (soft_start, soft_stop), most, clip))
            count = _listed(cut, count, block, before)
    return _lift(cut, count)


@shader
def _tint(lane: Lanes, rgb: Any, cover: Lanes, opacity: Lanes, color: Any) -> Any:
    share = cover * opacity
    return [level + (new - level) * share for level, new in zip(rgb, color, strict=True)]


@kernel
def _paint(
    pixels: Pixels, blocks: NDArray[np.uint32], covers: NDArray[np.uint8], color: int, weight: int
) -> None:
    rgb, opacity = (color >> 16 & 255, color >> 8 & 255, color & 255), weight / (255 * 256)
    for index in range(len(blocks)):
        prefetch(pixels.data, blocks[min(index + _AHEAD, len(blocks) - 1)] * LANES)
        first, cover = blocks[index] * LANES, covers[index * LANES :]
        if first + LANES <= len(pixels.data):
            _tint(pixels.data, first, (cover, opacity, rgb))
            continue
        for at in range(first, len(pixels.data)):  # the picture ends within this block
            pixels.data[at] = blend(pixels.data[at], color, cover[at - first] * weight // 255)


@kernel
def _paint_box(
    pixels: Pixels,
    left: float,
    top: float,
    right: float,
    bottom: float,
    radius: float,
    color: int,
    weight: int,
) -> None:
    radius = max(min(radius, min(right - left, bottom - top) / 2), 0.5)
    start = _whole(left, pixels.left, pixels.right)
    stop = _whole(right + 1, start, pixels.right)
    first = _whole(top, pixels.top, pixels.bottom)
    before, after = (
        np.float32(left + radius - 0.5 - start),
        np.float32(right - radius - 0.5 - start),
    )
    reach, zero = np.float32(radius + 0.5), np.float32(0)
    for line in range(first, _whole(bottom + 1, first, pixels.bottom)):
        off_y = np.float32(max(max(top + radius - line - 0.5, line + 0.5 + radius - bottom), 0.0))
        row = pixels.data[line * pixels.pitch + start : line * pixels.pitch + stop]
        for column in range(len(row)):
            off_x = max(max(before - np.float32(column), np.float32(column) - after), zero)
            cover = min(max(reach - np.sqrt(off_x * off_x + off_y * off_y), zero), np.float32(1))
            row[column] = blend(row[column], color, plain(np.int32(cover * np.float32(weight))))
