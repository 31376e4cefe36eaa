"""Water in bulk: a 2D histogram of the droplets, blurred and tone-mapped.

A cell is 2 pixels a side, and a tile is 8 cells. A rim of one tile lies round the view.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32, uint32
from numpy.typing import NDArray

from game.numerics.intrinsics import prefetch
from game.numerics.jit import inline, kernel
from game.render.pixels import OPAQUE, Pixels

TILE = 16  # pixels
UNSEEN = 0  # the tile of a droplet that is not drawn; it is a corner of the rim
_GLOW = 2  # tiles that the halo reaches
_LEAST_GAP = 64  # pixels; to skip less costs more than it saves
BLOCK = 1024  # droplets placed at a time, so that placing them vectorises
LOOK_AHEAD = 32  # droplets; `placed` has so many places to spare
_GROUP = 16  # rows of a narrow column in one line of the cache
# A cell is four sums of 16 bits: droplets, then their red, green and blue from 0 to 63.
_ONE_DROPLET = 1 << 48
_FULL = 1023 * _ONE_DROPLET
_EVEN_SUMS = 0x0000FFFF0000FFFF
_BRIGHT_AT = 9.0  # the depth at which water has turned half as bright as it gets


class DrawnDroplets(NamedTuple):
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    step_x: NDArray[float32]
    step_y: NDArray[float32]
    diameter: NDArray[float32]
    id: NDArray[np.int64]
    shade: NDArray[int32]  # which colour; below 0 it is not drawn
    tile: NDArray[int32]  # written by `gather`


class ScreenTransform(NamedTuple):
    matrix: tuple[float, float, float, float, float, float]
    scale: float  # pixels a metre
    lag: float  # the share of the last tick's step that has yet to be shown
    width: int
    height: int
    tiles_across: int
    stride: int  # one block of rows in so many is drawn


class Histogram(NamedTuple):
    """Each thread has a row of its own in each array."""

    cells: NDArray[np.int64]
    tiles: NDArray[int32]
    placed: NDArray[int32]  # the cells of one block


class Glare(NamedTuple):
    """What happens to water's colour where it crowds."""

    color: int  # 0xRRGGBB that it turns towards
    most: float  # how far it may turn, so that it never burns out
    brightens: bool  # on a light sky it deepens instead


class MistStyle(NamedTuple):
    gain: float  # depth of water for each droplet in a cell
    glare: Glare
    halo: NDArray[np.uint32]  # shows through the mist; premultiplied, on every fourth line of cells


class Lines(NamedTuple):
    """Each thread's scratch space for one line of cells."""

    sums: NDArray[np.int64]  # (threads, 2, cells): the even and the odd sums, 32 bits each
    toned: NDArray[np.uint32]  # (threads, cells), premultiplied 0xAARRGGBB
    widened: NDArray[np.uint32]  # (threads, 2, pixels): this line and the last


def inks(colors: NDArray[np.int64]) -> NDArray[np.int64]:
    """What a droplet of each 0xRRGGBB colour adds to its cell."""
    red, green, blue = colors >> 18 & 63, colors >> 10 & 63, colors >> 2 & 63
    return _ONE_DROPLET | red << 32 | green << 16 | blue


@inline
def pixel_of(
    view: ScreenTransform, x: Any, y: Any, step_x: Any, step_y: Any
) -> tuple[float, float]:
    a, b, c, d, e, f = view.matrix
    x, y = x - view.lag * step_x, y - view.lag * step_y
    return a * x + b * y + c, d * x + e * y + f


@inline
def rows_of(rows: int, view: ScreenTransform, part: int, parts: int) -> tuple[int, int]:
    """A thread's share. It starts at a block that is drawn, so those do not depend on `parts`."""
    period = BLOCK * view.stride
    periods = (rows + period - 1) // period
    return periods * part // parts * period, min(periods * (part + 1) // parts * period, rows)


@inline
def _place(drops: DrawnDroplets, view: ScreenTransform, start: int, stop: int, placed: Any) -> None:
    """The tile and the cell of each droplet in a block. A large one may lie outside the view."""
    right, bottom = float32(view.width), float32(view.height)
    across, half_scale = int32(view.tiles_across), float32(view.scale / 2)
    rim, edge, half = float32(TILE), float32(TILE / 2), float32(0.5)
    xs, ys, diameter = drops.x[start:stop], drops.y[start:stop], drops.diameter[start:stop]
    step_x, step_y = drops.step_x[start:stop], drops.step_y[start:stop]
    shade, tile = drops.shade[start:stop], drops.tile[start:stop]
    for at in range(len(xs)):
        exact_x, exact_y = pixel_of(view, xs[at], ys[at], step_x[at], step_y[at])
        x, y, reach = float32(exact_x), float32(exact_y), diameter[at] * half_scale + rim
        seen = (x > -reach) & (x < right + reach) & (y > -reach) & (y < bottom + reach)
        seen &= shade[at] >= 0
        column = int32((min(max(x, -edge), right + edge) + rim + half) * half)
        line = int32((min(max(y, -edge), bottom + edge) + rim + half) * half)
        placed[at] = line * across * 8 + column if seen else 0
        tile[at] = (line >> 3) * across + (column >> 3) if seen else UNSEEN


@inline
def _fetch(drops: DrawnDroplets, row: int) -> None:
    """Start loading a group of rows."""
    for half in (row, row + _GROUP // 2):
        prefetch(drops.x, half)
        prefetch(drops.y, half)
    for narrow in (drops.step_x, drops.step_y, drops.diameter):
        prefetch(narrow, row)
    prefetch(drops.shade, row)
    prefetch(drops.tile, row)


@inline
def _clear(cells: NDArray[np.int64], tiles: NDArray[int32], across: int) -> None:
    """Only a tile that has counted droplets has any in its cells."""
    for row in range(len(tiles) // across):
        for column in range(across):
            for line in range(8 if tiles[row * across + column] else 0):
                first = ((8 * row + line) * across + column) * 8
                for within in range(8):
                    cells[np.uint64(first + within)] = 0
            tiles[row * across + column] = 0


@kernel
def gather(
    drops: DrawnDroplets,
    view: ScreenTransform,
    ink: NDArray[np.int64],
    counts: Histogram,
    part: int,
    parts: int,
) -> None:
    """Find each droplet's tile and count it there. With any `ink`, add that to its cell."""
    cells, tiles, placed = counts.cells[part], counts.tiles[part], counts.placed[part]
    (first, end), across = rows_of(len(drops.x), view, part, parts), view.tiles_across
    _clear(cells, tiles, across)
    crowded = len(ink) > 0 and (end - first) // view.stride > 8 * len(tiles)
    for start in range(first, end, BLOCK * view.stride):
        rows = min(BLOCK, end - start)
        _place(drops, view, start, start + rows, placed)
        shade, tile = drops.shade[start:], drops.tile[start:]
        # This waits on memory, so the next block and the next cells are loaded meanwhile.
        for group in range(0, rows, _GROUP):
            _fetch(drops, start + BLOCK * view.stride + group)
            for index in range(np.uint64(group), np.uint64(min(group + _GROUP, rows))):
                prefetch(cells, placed[np.uint64(index + LOOK_AHEAD)])
                cell = uint32(placed[index])
                if cell and len(ink) and cells[cell] < _FULL:
                    cells[cell] += ink[uint32(shade[index])]
                    if crowded:
                        continue
                if cell:
                    tiles[uint32(tile[index])] += 1
    # It is quicker to count a crowd from its cells than one by one.
    for line in range(len(cells) // (8 * across) if crowded else 0):
        these, totals = cells[line * 8 * across :], tiles[(line >> 3) * across :]
        for at in range(across):
            total = 0
            for within in range(8):
                total += these[np.uint64(8 * at + within)] >> 48
            totals[at] += total


@inline
def _average(one: Any, other: Any) -> Any:
    """Of each of four bytes."""
    return uint32((one & other) + (((one ^ other) & 0xFEFEFEFE) >> 1))


@inline
def _sum_down(cells: Any, start: int, across: int, even: Any, odd: Any) -> None:
    """A binomial blur (1, 2, 1) down the lines round `start`, over every thread's cells."""
    for at in range(len(even)):
        even[at] = odd[at] = 0
    for part in range(len(cells)):
        above, level, below = (
            cells[part, start - across :],
            cells[part, start:],
            cells[part, start + across :],
        )
        for at in range(len(even)):
            a, b, c = above[at], level[at], below[at]
            even[at] += (a & _EVEN_SUMS) + 2 * (b & _EVEN_SUMS) + (c & _EVEN_SUMS)
            odd[at] += (a >> 16 & _EVEN_SUMS) + 2 * (b >> 16 & _EVEN_SUMS) + (c >> 16 & _EVEN_SUMS)


@inline
def _tone(even: Any, odd: Any, style: MistStyle, toned: Any) -> None:
    """The same blur along the line, and then the colour of water that deep.

    Its opacity is depth / (1 + depth), which rises at every depth and so never goes flat.
    """
    gain, most, one = float32(style.gain / 16), float32(style.glare.most), float32(1)
    glare_red, glare_green = (
        float32(style.glare.color >> 16),
        float32(style.glare.color >> 8 & 255),
    )
    glare_blue = float32(style.glare.color & 255)
    for at in range(len(toned)):
        red_blue = even[at] + 2 * even[at + 1] + even[at + 2]
        count_green = odd[at] + 2 * odd[at + 1] + odd[at + 2]
        count = float32(int32(count_green >> 32))
        depth = count * gain
        opacity = depth / (one + depth)
        glare = opacity * most * depth / (depth + float32(_BRIGHT_AT))
        own = (opacity - glare) * float32(255 / 63) / max(count, one)
        red = int32(own * float32(int32(red_blue >> 32)) + glare * glare_red)
        green = int32(own * float32(int32(count_green)) + glare * glare_green)
        blue = int32(own * float32(int32(red_blue)) + glare * glare_blue)
        toned[at] = (
            int32(opacity * float32(255) + float32(0.99)) << 24 | red << 16 | green << 8 | blue
        )


@inline
def _add_halo(toned: Any, above: Any, below: Any, quarters: int) -> None:
    """Behind the mist, from a line so many quarters of the way from `above` to `below`."""
    for at in range(len(toned)):
        clear = 255 - (toned[at] >> 24)
        upper, lower = uint32(clear * (4 - quarters)) >> 2, uint32(clear * quarters) >> 2
        low = uint32((above[at] & 0xFF00FF) * upper + (below[at] & 0xFF00FF) * lower)
        high = uint32((above[at] >> 8 & 0xFF00FF) * upper + (below[at] >> 8 & 0xFF00FF) * lower)
        toned[at] += (low >> 8 & 0xFF00FF) | (high & 0xFF00FF00)


@inline
def _lay(row: Any, one: Any, other: Any) -> None:
    """Lay the average of two premultiplied lines on a row of pixels."""
    for at in range(len(row)):
        over, under = _average(one[at], other[at]), row[at]
        clear = 255 - (over >> 24)
        red_blue = uint32((under & 0xFF00FF) * clear + 0xFF00FF)
        green = uint32((under & 0xFF00) * clear + 0xFF00)
        row[at] = (over + (((red_blue & 0xFF00FF00) | (green & 0xFF0000)) >> 8)) | OPAQUE


@kernel
def _list_spans(counts: NDArray[np.int64], spans: NDArray[np.int64]) -> int:
    (down, across), count = counts.shape, 0
    for band in range(down - 2):
        first = count
        for column in range(across):
            wet = 0
            for row in range(max(band + 1 - _GLOW, 0), min(band + 2 + _GLOW, down)):
                wet |= counts[row, column]
            if not wet:
                continue
            left, right = (column - 1 - _GLOW) * TILE, (column + _GLOW) * TILE
            if count == first or left > spans[count - 1, 2] + _LEAST_GAP:
                spans[count, 0], spans[count, 1], count = band, left, count + 1
            spans[count - 1, 2] = right
    return count


def wet_spans(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where there can be any mist: a row of the tiles in view, and the pixels at either end."""
    spans = np.empty((counts.size, 3), np.int64)
    return spans[: _list_spans(counts, spans)]


@kernel
def shade(
    pixels: Pixels,
    cells: NDArray[np.int64],
    spans: NDArray[np.int64],
    style: MistStyle,
    lines: Lines,
    part: int,
    parts: int,
) -> None:
    """Paint the mist within the `wet_spans`. Threads take rows of tiles in turn."""
    across = lines.toned.shape[1]
    for span in spans:
        band, left, right = span[0], max(span[1], pixels.left), min(span[2], pixels.right)
        if left >= right or band % parts != part:
            continue
        count = (right + 1) // 2 - left // 2 + 1
        even, odd = lines.sums[part, 0][: count + 2], lines.sums[part, 1][: count + 2]
        toned = lines.toned[part][:count]
        # A line of cells is centred on an even row of pixels; an odd row lies between two.
        for line in range(band * 8, band * 8 + 9):
            now, last = lines.widened[part, line & 1], lines.widened[part, ~line & 1]
            _sum_down(cells, (line + 8) * across + left // 2 + 7, across, even, odd)
            _tone(even, odd, style, toned)
            above, below = style.halo[line // 4 + 2], style.halo[line // 4 + 3]
            _add_halo(toned, above[left // 2 + 8 :], below[left // 2 + 8 :], line & 3)
            for at in range(count - 1):
                now[2 * at] = toned[at]
                now[2 * at + 1] = _average(toned[at], toned[at + 1])
            first = max(2 * line - 1, max(band * TILE, pixels.top))
            for y in range(first, min(2 * line + 1, min((band + 1) * TILE, pixels.bottom))):
                row = pixels.data[y * pixels.pitch + left : y * pixels.pitch + right]
                _lay(row, now[left & 1 :], (last if y & 1 else now)[left & 1 :])
