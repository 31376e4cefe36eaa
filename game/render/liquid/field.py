"""Metaballs: splats droplets on a lattice of nodes a few pixels apart, never through a wall.

Lengths are in nodes. The density is 1 inside water and 0 in air, and its half-way line is smooth.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import WET, Columns, Floats
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, kernel, routine
from game.numerics.rng import uniform

DENSITY, RED, GREEN, BLUE, FOAM, GLINT = range(6)
CHANNELS = 6
SURFACE = 0.46  # the density at the water's edge
MOST_NEARBY = 24  # walls that one droplet takes account of
_BAND = 32  # rows of nodes that one thread takes at a time
_STRIP = 8  # columns of nodes that are stamped at a time
_LANES = _STRIP * CHANNELS
_LANE_COLUMNS = np.repeat(np.arange(_STRIP, dtype=np.float32), CHANNELS)
_LANE_IS_SHARP = np.tile(np.arange(CHANNELS) >= FOAM, _STRIP)

Nodes = NDArray[np.float32]  # [row, column, channel]
Indices = NDArray[np.int32]


class Brush(NamedTuple):
    matrix: tuple[float, float, float, float, float, float]  # from metres to nodes
    lag: float  # of a tick, by which the picture trails the droplets
    radius: float
    weight: float  # at a droplet's middle
    calm: float  # m/s below which there is no foam
    wild: float  # and at which there is most
    foam: float = 1.0  # how much of it shows, and of the glints


class Tiles(NamedTuple):
    """For each square of nodes, a list of the walls that a droplet in it can reach."""

    ends: Floats  # of each wall: ax, ay, bx, by
    size: float  # not less than a droplet's radius; the first lies just outside the picture
    heads: Indices  # [row, column]: an entry, or −1
    entries: Indices  # the wall, and the next entry


@inline
def _foot(ends: Floats, wall: int, x: float, y: float) -> tuple[float, float, bool]:
    """From a point to the nearest point of a wall, and whether that is on its face."""
    ax, ay = ends[wall, 0] - x, ends[wall, 1] - y
    dx, dy = ends[wall, 2] - ends[wall, 0], ends[wall, 3] - ends[wall, 1]
    along = -(ax * dx + ay * dy) / (dx * dx + dy * dy + 1e-300)
    clamped = min(max(along, 0.0), 1.0)
    return ax + clamped * dx, ay + clamped * dy, abs(along - clamped) < 0.5


@kernel
def list_walls(tiles: Tiles, radius: float) -> int:
    """Returns the entries needed: with too few, the lists are not whole."""
    ends, size, count = tiles.ends, tiles.size, 0
    rows, columns = tiles.heads.shape
    reach = radius + 0.71 * size
    for wall in range(len(ends)):
        left, right = min(ends[wall, 0], ends[wall, 2]), max(ends[wall, 0], ends[wall, 2])
        top, bottom = min(ends[wall, 1], ends[wall, 3]), max(ends[wall, 1], ends[wall, 3])
        for row in range(int(max(top / size, 0.0)), int(min(bottom / size + 3, rows))):
            for column in range(int(max(left / size, 0.0)), int(min(right / size + 3, columns))):
                dx, dy, _ = _foot(ends, wall, (column - 0.5) * size, (row - 0.5) * size)
                if dx * dx + dy * dy < reach * reach:
                    if count < len(tiles.entries):
                        tiles.entries[count, 0] = wall
                        tiles.entries[count, 1] = tiles.heads[row, column]
                        tiles.heads[row, column] = count
                    count += 1
    return count


@routine
def _find_nearby(tiles: Tiles, entry: int, x: float, y: float, radius: float, near: Floats) -> int:
    """Fill `near` with the walls in reach, nearest first: both ends, then the foot, from (x, y)."""
    count = 0
    while entry >= 0:
        wall, entry = tiles.entries[entry, 0], tiles.entries[entry, 1]
        dx, dy, face = _foot(tiles.ends, wall, x, y)
        squared = dx * dx + dy * dy
        if squared >= radius * radius:
            continue
        at = count
        while at > 0 and near[at - 1, 6] > squared:
            for field in range(8):
                near[at, field] = near[at - 1, field]
            at -= 1
        count = min(count + 1, MOST_NEARBY)
        for end in range(2):
            near[at, 2 * end] = tiles.ends[wall, 2 * end] - x
            near[at, 2 * end + 1] = tiles.ends[wall, 2 * end + 1] - y
        near[at, 4], near[at, 5], near[at, 6], near[at, 7] = dx, dy, squared, face
    return count


@inline
def _mirrors(near: Floats, count: int, far: float) -> tuple[float, float, float, float]:
    """Mirror particles: a droplet's images in the nearest wall, and the nearest across that.

    They make up for the water that cannot lie beyond a wall, so the surface meets it squarely.
    """
    first_x = first_y = second_x = second_y = far
    for at in range(count):
        x, y = 2 * near[at, 4], 2 * near[at, 5]
        if not near[at, 7]:
            continue
        if first_x == far:
            first_x, first_y = x, y
        elif x * first_x + y * first_y < 0.5 * abs(x * first_y - y * first_x):
            second_x, second_y = x, y
            break
    return first_x, first_y, second_x, second_y


@inline
def _hidden(near: Floats, count: int, x: float, y: float) -> bool:
    for at in range(count):
        ax, ay, bx, by = near[at, 0], near[at, 1], near[at, 2], near[at, 3]
        start, end, turn = ax * y - ay * x, x * by - y * bx, ax * by - ay * bx
        if start * turn >= 0 and end * turn >= 0 and abs(start + end) > abs(turn) > 0:
            return True
    return False


@inline
def _bump(dx: float, dy: float, inverse: float) -> float:
    rest = max(1 - (dx * dx + dy * dy) * inverse, 0.0)
    return rest * rest


@inline
def _place(drops: Columns, row: int, brush: Brush) -> tuple[float, float]:
    a, b, c, d, e, f = brush.matrix
    x = drops.x[row] - brush.lag * drops.step_x[row]
    y = drops.y[row] - brush.lag * drops.step_y[row]
    return a * x + b * y + c, d * x + e * y + f


@inline
def _in_view(nodes: Nodes, x: float, y: float) -> bool:
    return bool(0 <= x < nodes.shape[1] - 1 and 0 <= y < nodes.shape[0] - 1)


@inline
def _density_at(nodes: Nodes, x: float, y: float) -> float:
    if not _in_view(nodes, x, y):
        return 0.0
    i, j = int(x), int(y)
    above = max(nodes[j, i, DENSITY], nodes[j, i + 1, DENSITY])
    return float(max(above, max(nodes[j + 1, i, DENSITY], nodes[j + 1, i + 1, DENSITY])))


@kernel
def weigh(drops: Columns, brush: Brush, nodes: Nodes, spray: bool, shares: Nodes) -> None:
    """How much each droplet counts: first the wet ones, then the `spray`.

    Spray counts as far as it touches their water, so nothing jumps when a droplet lands.
    """
    for row in range(len(shares)):
        if drops.state[row] & WET:
            shares[row] = 0.0 if spray else 1.0
        elif spray:
            x, y = _place(drops, row, brush)
            shares[row] = min(_density_at(nodes, x, y) * 4, 1.0)
        else:
            shares[row] = 0.0


@kernel
def cover(drops: Columns, brush: Brush, nodes: Nodes, covered: NDArray[np.bool_]) -> None:
    for row in range(len(covered)):
        x, y = _place(drops, row, brush)
        if _in_view(nodes, x, y):
            # A slow droplet that the water holds would look like a bead on its surface.
            held = drops.state[row] & WET and abs(drops.vx[row]) + abs(drops.vy[row]) < brush.calm
            covered[row] = _density_at(nodes, x, y) > (0.5 * SURFACE if held else SURFACE)
        else:  # as a drop, its tail could reach into the picture
            covered[row] = drops.state[row] & WET


@inline
def _ours(row: int, part: int, parts: int) -> bool:
    return parts == 1 or bool(np.uint32(row // _BAND) % np.uint32(parts) == part)


@inline
def _ink(drops: Columns, row: int, colors: Floats, brush: Brush, weight: float) -> Any:
    """What a droplet adds to each channel at its middle."""
    # Each has a grain of its own, so foam and glints travel with the water.
    grain = uniform(np.uint64(0), drops.id[row])
    speed = math.sqrt(drops.vx[row] * drops.vx[row] + drops.vy[row] * drops.vy[row])
    foam = min(max((speed - brush.calm) / (brush.wild - brush.calm), 0.0), 1.0)
    pool = drops.pool[row]
    return (
        np.float32(weight),
        np.float32(weight * colors[pool, 0]),
        np.float32(weight * colors[pool, 1]),
        np.float32(weight * colors[pool, 2]),
        np.float32(weight * brush.foam * foam * (1.0 + 3.6 * grain * grain * grain)),
        np.float32(weight * brush.foam * (2 * grain - 1) * min(speed / brush.calm, 1.0)),
    )


@inline
def _add(line: Nodes, i: Any, bump: Any, own: Any, ink: Any) -> None:
    """Foam and glints have a narrower bump, and no images."""
    sharp = own * own * own
    line[i, DENSITY] += bump * ink[DENSITY]
    line[i, RED] += bump * ink[RED]
    line[i, GREEN] += bump * ink[GREEN]
    line[i, BLUE] += bump * ink[BLUE]
    line[i, FOAM] += sharp * ink[FOAM]
    line[i, GLINT] += sharp * ink[GLINT]


@inline
def _stamp(line: Nodes, x: float, rest: float, inverse: float, inks: Nodes) -> None:
    """`_add` for a strip of one row, with no wall in reach. It is one loop, so that it vectorises.

    `x` is the droplet's place along the strip, and `rest` is 1 less its squared distance from it.
    """
    for lane in range(_LANES):
        dx = _LANE_COLUMNS[lane] - np.float32(x)
        root = max(np.float32(rest) - dx * dx * np.float32(inverse), np.float32(0))
        bump = root * root
        line[lane] += inks[lane] * (bump * bump * bump if _LANE_IS_SHARP[lane] else bump)


@kernel
def spread(
    drops: Columns,
    shares: Nodes,
    colors: Floats,
    brush: Brush,
    tiles: Tiles,
    nodes: Nodes,
    lines: Nodes,
    spans: Indices,
    nearby: Floats,
    part: int,
    parts: int,
) -> None:
    """Add the droplets to `nodes`, and widen each row's span. Threads take bands in turn.

    `lines` is `nodes` with each row laid flat.
    """
    inks = on_stack(_LANES, np.float32)
    rows, columns, _ = nodes.shape
    radius, inverse, near = brush.radius, 1 / (brush.radius * brush.radius), nearby[part]
    for row in range(len(shares)):
        if shares[row] == 0:
            continue
        x, y = _place(drops, row, brush)
        if not (-radius < x < columns - 1 + radius and -radius < y < rows - 1 + radius):
            continue
        top, bottom = max(math.ceil(y - radius), 0), min(math.floor(y + radius), rows - 1)
        if bottom - top < _BAND and not (_ours(top, part, parts) or _ours(bottom, part, parts)):
            continue
        entry = tiles.heads[int(y / tiles.size + 1), int(x / tiles.size + 1)]
        count = _find_nearby(tiles, entry, x, y, radius, near) if entry >= 0 else 0
        ink = _ink(drops, row, colors, brush, brush.weight * shares[row])
        left, right = max(math.ceil(x - radius), 0), min(math.floor(x + radius) + 1, columns)
        for j in range(top, bottom + 1):
            if _ours(j, part, parts):
                spans[j, 0], spans[j, 1] = min(spans[j, 0], left), max(spans[j, 1], right)

        if count == 0 and right + _STRIP <= columns:
            for lane in range(0, _LANES, CHANNELS):
                for channel in range(CHANNELS):
                    inks[lane + channel] = ink[channel]
            for j in range(top, bottom + 1):
                rest = 1 - (j - y) * (j - y) * inverse
                for i in range(left, right if _ours(j, part, parts) else left, _STRIP):
                    _stamp(
                        lines[np.uint32(j), np.uint32(i * CHANNELS) :], x - i, rest, inverse, inks
                    )
            continue

        first_x, first_y, second_x, second_y = _mirrors(near, count, 4 * radius)
        for j in range(top, bottom + 1):
            for i in range(left, right if _ours(j, part, parts) else left):
                dx, dy = i - x, j - y
                own = _bump(dx, dy, inverse)
                if own > 0 and not _hidden(near, count, dx, dy):
                    images = _bump(dx - first_x, dy - first_y, inverse)
                    images += _bump(dx - second_x, dy - second_y, inverse)
                    images += _bump(dx - first_x - second_x, dy - first_y - second_y, inverse)
                    _add(nodes[j], np.uint32(i), np.float32(own + images), np.float32(own), ink)
