"""Anti-aliased shapes, at a cost that follows the pixels they cover in the view.

A shape is first cut into a stencil, a coverage mask in which a pixel keeps the most that any part
covers it, and then painted through it. So a translucent line shows no joints, and a stencil can be
kept.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.render.palette import Color, packed
from game.render.pixels import Pixels, blend

Floats = NDArray[np.float64]

_SPARSE = 8  # with more than one pixel in so many to visit, it is quicker to sweep them all


class Cut(NamedTuple):
    cover: NDArray[np.uint8]  # for each pixel, from 0 to 255
    touched: NDArray[np.uint32]  # the pixels with any cover


class Stencil:
    def __init__(self) -> None:
        self._cut = Cut(np.zeros(0, np.uint8), np.zeros(0, np.uint32))
        self._count = 0

    @property
    def cover(self) -> NDArray[np.uint8]:
        """For each pixel that it was cut for, from 0 to 255."""
        return self._cut.cover

    def cut_segments(self, pixels: Pixels, segments: Floats, width: float) -> None:
        """Start again with strokes that have round ends. A row of `segments` is x0, y0, x1, y1."""
        self._count = _cut_segments(pixels, self._cleared(pixels), segments, float(width) / 2)

    def cut_polygon(self, pixels: Pixels, corners: Floats) -> None:
        """Start again with a convex polygon."""
        self._count = _cut_polygon(pixels, self._cleared(pixels), corners)

    def paint(self, pixels: Pixels, color: Color) -> None:
        """`pixels` must have the pitch and the clip that the shape was cut for."""
        _paint(pixels, self._cut, self._count, packed(color), _weight(color))

    def _cleared(self, pixels: Pixels) -> Cut:
        size = len(pixels.data)
        if len(self._cut.cover) < size:
            self._cut = Cut(np.zeros(size, np.uint8), np.empty(size, np.uint32))
        elif self._count * _SPARSE > size:
            self._cut.cover.fill(0)
        else:
            self._cut.cover.put(self._cut.touched[: self._count], 0)
        return self._cut


def paint_box(
    pixels: Pixels, sides: tuple[float, float, float, float], radius: float, color: Color
) -> None:
    """A filled box with round corners, which needs no stencil: left, top, right, bottom."""
    left, top, right, bottom = map(float, sides)
    _paint_box(pixels, left, top, right, bottom, float(radius), packed(color), _weight(color))


def _weight(color: Color) -> int:
    return 256 if len(color) == 3 else color[3] * 256 // 255


@inline
def _whole(value: float, low: int, high: int) -> int:
    """Rounded down, and held to the range even if it is NaN."""
    return (int(value) if value < high else high) if value > low else low


@inline
def _narrowed(
    enter: float, leave: float, start: float, step: float, low: float, high: float
) -> tuple[float, float]:
    """The part of enter <= t <= leave for which start + t * step lies from low to high."""
    if step == 0:
        return (enter, leave) if low <= start <= high else (1.0, 0.0)
    one, other = (low - start) / step, (high - start) / step
    return max(enter, min(one, other)), min(leave, max(one, other))


@inline
def _mark(cut: Cut, count: int, at: int, cover: float) -> int:
    amount = int(min(cover, 1.0) * 255 + 0.5)
    before = cut.cover[at]
    if amount > before:
        cut.cover[at] = amount
        if before == 0:
            cut.touched[count] = at
            return count + 1
    return count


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
def _cut_segments(pixels: Pixels, cut: Cut, segments: Floats, radius: float) -> int:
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
        enter, leave = _narrowed(0.0, 1.0, x, dx, pixels.left - reach, pixels.right + reach)
        enter, leave = _narrowed(enter, leave, y, dy, pixels.top - reach, pixels.bottom + reach)
        if enter > leave:
            continue
        x, y, dx, dy = x + enter * dx, y + enter * dy, (leave - enter) * dx, (leave - enter) * dy
        per_length = 1 / max(dx * dx + dy * dy, 1e-12)
        first = _whole(min(y, y + dy) - reach + 0.5, pixels.top, pixels.bottom)
        for line in range(first, _whole(max(y, y + dy) + reach + 0.5, first, pixels.bottom)):
            down = line + 0.5 - y
            enter, leave = _narrowed(0.0, 1.0, 0.0, dy, down - reach, down + reach)
            one, other = x + enter * dx, x + leave * dx
            start = _whole(min(one, other) - reach + 0.5, pixels.left, pixels.right)
            for column in range(start, _whole(max(one, other) + reach + 0.5, start, pixels.right)):
                across = column + 0.5 - x
                along = min(max((across * dx + down * dy) * per_length, 0.0), 1.0)
                off_x, off_y = across - along * dx, down - along * dy
                cover = reach - math.sqrt(off_x * off_x + off_y * off_y)
                if cover > 0:
                    count = _mark(cut, count, line * pixels.pitch + column, cover)
    return count


@kernel
def _cut_polygon(pixels: Pixels, cut: Cut, corners: Floats) -> int:
    sides = len(corners)
    area, highest, lowest = 0.0, math.inf, -math.inf
    for side in range(sides):
        x, y = corners[side, 0], corners[side, 1]
        after = (side + 1) % sides
        area += x * corners[after, 1] - y * corners[after, 0]
        highest, lowest = min(highest, y), max(lowest, y)
    if not 0 < abs(area) < math.inf:
        return 0
    count: int = plain(0)
    first = _whole(highest, pixels.top, pixels.bottom)
    for line in range(first, _whole(lowest + 1, first, pixels.bottom)):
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
        begin = _whole(start + 0.5, pixels.left, pixels.right)
        for column in range(begin, _whole(stop + 0.5, begin, pixels.right)):
            cover = min((column + 0.5 - start) * soft_start, (stop - column - 0.5) * soft_stop)
            count = _mark(cut, count, line * pixels.pitch + column, min(cover, most))
    return count


@inline
def _covered(under: Any, color: int, cover: Any, weight: int) -> Any:
    return blend(under, color, (cover + (cover >> 7)) * weight >> 8) if cover else under


@kernel
def _paint(pixels: Pixels, cut: Cut, count: int, color: int, weight: int) -> None:
    if count * _SPARSE < (pixels.right - pixels.left) * (pixels.bottom - pixels.top):
        for index in range(count):
            at = cut.touched[index]
            pixels.data[at] = _covered(pixels.data[at], color, cut.cover[at], weight)
        return
    for line in range(pixels.top, pixels.bottom):
        start = line * pixels.pitch + pixels.left
        row, cover = pixels.data[start:], cut.cover[start:]
        for column in range(pixels.right - pixels.left):
            row[column] = _covered(row[column], color, cover[column], weight)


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
