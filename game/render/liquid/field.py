"""Metaballs: splats droplets on a lattice of nodes a few pixels apart, never through a wall.

Lengths are in nodes. The density is 1 inside water and 0 in air, and its half-way line is smooth.
A moving droplet's kernel is an ellipse of the same area along its path (anisotropic kernels), which
makes a stream of a row of them.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import WET, Columns, Floats
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, kernel, routine
from game.numerics.rng import uniform

# Each but the first is weighted by the density. Velocities are in units of `Brush.brisk`.
DENSITY, RED, GREEN, BLUE, VX, VY, SPEED_SQUARED, GLINT = range(8)
CHANNELS = 8
SURFACE = 0.46  # the density at the water's edge
MOST_NEARBY = 24  # walls that one droplet takes account of
MOST_STRETCH = 2.0  # of a fast droplet along its path
_BAND = 32  # rows of nodes that one thread takes at a time
STRIP = 4  # columns of nodes that are stamped at a time
_LANES = STRIP * CHANNELS
_LANE_COLUMNS = np.repeat(np.arange(STRIP, dtype=np.float32), CHANNELS)
_LANE_IS_SHARP = np.tile(np.arange(CHANNELS) == GLINT, STRIP)

Nodes = NDArray[np.float32]  # [row, column, channel]
Indices = NDArray[np.int32]


class Brush(NamedTuple):
    matrix: tuple[float, float, float, float, float, float]  # from metres to nodes
    lag: float  # of a tick, by which the picture trails the droplets
    radius: float
    weight: float  # at a droplet's middle
    brisk: float  # m/s at which a droplet is stretched most


class Tiles(NamedTuple):
    """For each square of nodes, a list of the walls that a droplet in it can reach."""

    ends: Floats  # of each wall: ax, ay, bx, by
    size: float  # not less than a droplet's reach; the first lies just outside the picture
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
    return bool(0 <= x < nodes.shape[1] - STRIP - 1 and 0 <= y < nodes.shape[0] - 1)


@inline
def _density_at(nodes: Nodes, x: float, y: float) -> float:
    if not _in_view(nodes, x, y):
        return 0.0
    i, j = int(x), int(y)
    above = max(nodes[j, i, DENSITY], nodes[j, i + 1, DENSITY])
    return float(max(above, max(nodes[j + 1, i, DENSITY], nodes[j + 1, i + 1, DENSITY])))


@kernel
def cover(drops: Columns, brush: Brush, nodes: Nodes, covered: NDArray[np.bool_]) -> None:
    for row in range(len(covered)):
        x, y = _place(drops, row, brush)
        if _in_view(nodes, x, y):
            # A droplet that the water holds would look like a bead on its surface, and
            # a stream that only just shows is a sliver without its beads.
            share = 0.5 if drops.state[row] & WET else 1.3
            covered[row] = _density_at(nodes, x, y) > share * SURFACE
        else:  # as a drop, its tail could reach into the picture
            covered[row] = drops.state[row] & WET


@inline
def _ours(row: int, part: int, parts: int) -> bool:
    return parts == 1 or bool(np.uint32(row // _BAND) % np.uint32(parts) == part)


@inline
def _ink(drops: Columns, row: int, colors: Floats, brush: Brush, inks: Nodes) -> float:
    """Fill a strip with what a droplet adds at its middle. Returns its speed, from 0 to 1."""
    vx, vy = drops.vx[row] / brush.brisk, drops.vy[row] / brush.brisk
    squared, color, weight = vx * vx + vy * vy, colors[drops.pool[row]], brush.weight
    pace = min(math.sqrt(squared), 1.0)
    # Each has a grain of its own, so glints travel with the water.
    glint = (2 * uniform(np.uint64(0), drops.id[row]) - 1) * pace
    for lane in range(0, _LANES, CHANNELS):
        inks[lane + DENSITY], inks[lane + RED] = weight, weight * color[0]
        inks[lane + GREEN], inks[lane + BLUE] = weight * color[1], weight * color[2]
        inks[lane + VX], inks[lane + VY] = weight * vx, weight * vy
        inks[lane + SPEED_SQUARED], inks[lane + GLINT] = weight * squared, weight * glint
    return pace


@inline
def _stamp(line: Nodes, x: float, rest: float, inverse: float, inks: Nodes) -> None:
    """Add a droplet to a strip of one row. It is one loop, so that it vectorises.

    `x` is the kernel's middle along the strip, and `rest` the root of its height there.
    """
    for lane in range(_LANES):
        dx = _LANE_COLUMNS[lane] - np.float32(x)
        root = max(np.float32(rest) - dx * dx * np.float32(inverse), np.float32(0))
        bump = root * root
        line[lane] += inks[lane] * (bump * bump * bump if _LANE_IS_SHARP[lane] else bump)


@inline
def _ellipse(drops: Columns, row: int, brush: Brush, stretch: float) -> tuple[float, float, float]:
    """A kernel's half-width through its middle, its shear in x for each y, and its half-height."""
    a, b, _, d, e, _ = brush.matrix
    x, y = a * drops.vx[row] + b * drops.vy[row], d * drops.vx[row] + e * drops.vy[row]
    squared, long = x * x + y * y + 1e-300, stretch * stretch
    excess = (long - 1 / long) / squared
    tall = 1 / long + excess * y * y  # the covariance's yy, for a radius of 1
    return brush.radius / math.sqrt(tall), excess * x * y / tall, brush.radius * math.sqrt(tall)


@inline
def _add_near_walls(
    line: Nodes,
    x: float,
    dy: float,
    radius: float,
    near: Floats,
    count: int,
    images: Any,
    inks: Nodes,
) -> None:
    """Add a round kernel and its images to the nodes of one row that the droplet can see."""
    first_x, first_y, second_x, second_y = images
    inverse = 1 / (radius * radius)
    for i in range(max(math.ceil(x - radius), 0), min(math.floor(x + radius) + 1, len(line))):
        dx = i - x
        own = _bump(dx, dy, inverse)
        if own > 0 and not _hidden(near, count, dx, dy):
            bump = own + _bump(dx - first_x, dy - first_y, inverse)
            bump += _bump(dx - second_x, dy - second_y, inverse)
            bump += _bump(dx - first_x - second_x, dy - first_y - second_y, inverse)
            for channel in range(GLINT):
                line[np.uint32(i), channel] += np.float32(bump) * inks[channel]
            line[np.uint32(i), GLINT] += np.float32(own * own * own) * inks[GLINT]


@kernel
def spread(
    drops: Columns,
    colors: Floats,
    brush: Brush,
    tiles: Tiles,
    nodes: Nodes,
    flat: Nodes,
    spans: Indices,
    nearby: Floats,
    part: int,
    parts: int,
) -> None:
    """Add the droplets to `nodes`, and widen each row's span. Threads take bands in turn.

    `flat` is `nodes` with each row laid flat. Their last strip of columns takes what overruns.
    """
    inks, near = on_stack(_LANES, np.float32), nearby[part]
    rows, columns = len(nodes), nodes.shape[1] - STRIP
    radius, reach = brush.radius, brush.radius * MOST_STRETCH
    for row in range(len(drops.x)):
        x, y = _place(drops, row, brush)
        if not (-reach < x < columns - 1 + reach and -reach < y < rows - 1 + reach):
            continue
        top, bottom = max(math.ceil(y - reach), 0), min(math.floor(y + reach), rows - 1)
        if bottom - top < _BAND and not (_ours(top, part, parts) or _ours(bottom, part, parts)):
            continue
        stretch = 1 + (MOST_STRETCH - 1) * _ink(drops, row, colors, brush, inks)
        entry = tiles.heads[int(y / tiles.size + 1), int(x / tiles.size + 1)]
        count = _find_nearby(tiles, entry, x, y, radius * stretch, near) if entry >= 0 else 0
        if count:  # it stretches no further than to the nearest wall
            stretch = max(math.sqrt(near[0, 6]) / radius, 1.0)
            count *= stretch == 1
        images = _mirrors(near, count, 4 * radius)
        wide, shear, tall = _ellipse(drops, row, brush, stretch)
        per_wide, per_tall = 1 / (wide * wide), 1 / (tall * tall)
        for j in range(max(math.ceil(y - tall), 0), min(math.floor(y + tall) + 1, rows)):
            middle = x + shear * (j - y)
            left = max(math.ceil(middle - wide), 0)
            right = min(math.floor(middle + wide) + 1, columns)
            if left >= right or not _ours(j, part, parts):
                continue
            spans[j, 0], spans[j, 1] = min(spans[j, 0], left), max(spans[j, 1], right)
            if count:
                _add_near_walls(nodes[j, :columns], x, j - y, radius, near, count, images, inks)
                continue
            rest = 1 - (j - y) * (j - y) * per_tall
            for i in range(left, right, STRIP):
                strip = flat[np.uint32(j), np.uint32(i * CHANNELS) :]
                _stamp(strip, middle - i, rest, per_wide, inks)
