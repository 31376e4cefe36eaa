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
from game.numerics.jit import inline, kernel
from game.numerics.rng import uniform
from game.numerics.sorting import counting_sort
from game.render.liquid.barriers import SQUARED, Tiles, find_nearby, hide_shadows, mirrors
from game.render.shader import LANES, Lanes, lanewise

# Each but the first is weighted by the density. Velocities are in units of `Brush.brisk`.
DENSITY, RED, GREEN, BLUE, VX, VY, SPEED_SQUARED, GLINT = range(8)
CHANNELS = 8
SURFACE = 0.46  # the density at the water's edge
MOST_STRETCH = 2.0  # of a fast droplet along its path
_BAND = 32  # rows of nodes that one thread takes at a time
_BLOCK = 32  # nodes each way, in a square that fits the first cache
STRIP = LANES  # columns of nodes that are stamped at a time

Nodes = NDArray[np.float32]  # [row, channel, column], so that a strip of a channel is one vector
Indices = NDArray[np.int32]
Order = NDArray[np.uint32]


class Brush(NamedTuple):
    matrix: tuple[float, float, float, float, float, float]  # from metres to nodes
    lag: float  # of a tick, by which the picture trails the droplets
    radius: float
    weight: float  # at a droplet's middle
    brisk: float  # m/s at which a droplet is stretched most


@inline
def _place(drops: Columns, row: int, brush: Brush) -> tuple[float, float]:
    a, b, c, d, e, f = brush.matrix
    x = drops.x[row] - brush.lag * drops.step_x[row]
    y = drops.y[row] - brush.lag * drops.step_y[row]
    return a * x + b * y + c, d * x + e * y + f


@inline
def _in_view(nodes: Nodes, x: float, y: float) -> bool:
    return bool(0 <= x < nodes.shape[2] - 1 and 0 <= y < nodes.shape[0] - 1)


@inline
def _density_at(nodes: Nodes, x: float, y: float) -> float:
    if not _in_view(nodes, x, y):
        return 0.0
    i, j = int(x), int(y)
    above = max(nodes[j, DENSITY, i], nodes[j, DENSITY, i + 1])
    return float(max(above, max(nodes[j + 1, DENSITY, i], nodes[j + 1, DENSITY, i + 1])))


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


@kernel
def _sort(drops: Columns, brush: Brush, size: tuple[int, int], work: Order, stops: Order) -> int:
    (rows, columns), reach = size, brush.radius * MOST_STRETCH
    across, keys = columns // _BLOCK + 1, work[0]
    for row in range(len(keys)):
        x, y = _place(drops, row, brush)
        keys[row] = len(stops) - 1
        if -reach < x < columns - 1 + reach and -reach < y < rows - 1 + reach:
            i, j = int(min(max(x, 0.0), columns)), int(min(max(y, 0.0), rows))
            keys[row] = j // _BLOCK * across + i // _BLOCK
    counting_sort(keys, stops, work[1])
    return int(stops[len(stops) - 2])


def in_reach(drops: Columns, brush: Brush, nodes: Nodes) -> Order:
    """The droplets that may touch a node, block by block, since the nodes do not fit the cache."""
    rows, columns = len(nodes), nodes.shape[2]
    work = np.empty((2, len(drops.x)), np.uint32)
    stops = np.empty((rows // _BLOCK + 1) * (columns // _BLOCK + 1) + 1, np.uint32)
    return work[1, : _sort(drops, brush, (rows, columns), work, stops)]


@inline
def _ours(row: int, part: int, parts: int) -> bool:
    return parts == 1 or bool(np.uint32(row // _BAND) % np.uint32(parts) == part)


@inline
def _ink(drops: Columns, row: int, colors: Floats, brush: Brush, ink: Nodes) -> float:
    """Note what a droplet adds at its middle. Returns its speed, from 0 to 1."""
    vx, vy = drops.vx[row] / brush.brisk, drops.vy[row] / brush.brisk
    squared, color, weight = vx * vx + vy * vy, colors[drops.pool[row]], brush.weight
    pace = min(math.sqrt(squared), 1.0)
    ink[DENSITY], ink[RED] = weight, weight * color[0]
    ink[GREEN], ink[BLUE] = weight * color[1], weight * color[2]
    ink[VX], ink[VY], ink[SPEED_SQUARED] = weight * vx, weight * vy, weight * squared
    # Each has a grain of its own, so glints travel with the water.
    ink[GLINT] = weight * (2 * uniform(np.uint64(0), drops.id[row]) - 1) * pace
    return pace


def _bump(dx: Lanes, rest: Lanes, inverse: Lanes) -> Lanes:
    """A kernel along a row. `rest` is the root of its height where `dx` is 0."""
    root = (rest - dx * dx * inverse).at_least(0)
    return root * root


@lanewise
def _set_bump(
    lane: Lanes, old: Lanes, x: Lanes, dy: Lanes, shear: Lanes, per_wide: Lanes, per_tall: Lanes
) -> Lanes:
    return _bump(lane - x - shear * dy, 1 - dy * dy * per_tall, per_wide)


@lanewise
def _set_mirrored(
    lane: Lanes, old: Lanes, own: Lanes, x: Lanes, dy: Lanes, images: Any, inverse: Lanes
) -> Lanes:
    """Add a round kernel's images to it, as far as it reaches itself."""
    (one_x, one_y, other_x, other_y), total = images, own
    for off_x, off_y in ((one_x, one_y), (other_x, other_y), (one_x + other_x, one_y + other_y)):
        total += _bump(lane - x - off_x, 1 - (dy - off_y) * (dy - off_y) * inverse, inverse)
    return total.at_most(own * 1e30)


@lanewise
def _add_soft(lane: Lanes, old: Lanes, weights: Lanes, ink: Lanes) -> Lanes:
    return old + weights * ink


@lanewise
def _add_sharp(lane: Lanes, old: Lanes, weights: Lanes, ink: Lanes) -> Lanes:
    return old + weights * weights * weights * ink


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
def _rows_crossed(
    first: float, wide: float, shear: float, tall: float, broad: float
) -> tuple[float, float]:
    """Bounds on an ellipse within the strip that starts at `first`, all from its middle."""
    half = (STRIP - 1) / 2
    slope, nearest = shear * (tall / broad) ** 2, max(abs(first + half) - half, 0.0) / broad
    reach = abs(slope) * half + wide * tall / broad * math.sqrt(max(1 - nearest * nearest, 0.0))
    return max(slope * (first + half) - reach, -tall), min(slope * (first + half) + reach, tall)


@kernel
def spread(
    drops: Columns,
    order: Order,
    colors: Floats,
    brush: Brush,
    tiles: Tiles,
    nodes: Nodes,
    spans: Indices,
    nearby: Floats,
    part: int,
    parts: int,
) -> None:
    """Add the droplets to `nodes`, and widen each row's span. Threads take bands in turn."""
    ink, weights, near = on_stack(CHANNELS, np.float32), on_stack(STRIP, np.float32), nearby[part]
    rows, _, columns = nodes.shape
    radius, reach = brush.radius, brush.radius * MOST_STRETCH
    for row in order:
        x, y = _place(drops, row, brush)
        top, bottom = max(math.ceil(y - reach), 0), min(math.floor(y + reach), rows - 1)
        if bottom - top < _BAND and not (_ours(top, part, parts) or _ours(bottom, part, parts)):
            continue
        stretch = 1 + (MOST_STRETCH - 1) * _ink(drops, row, colors, brush, ink)
        entry = tiles.heads[int(y / tiles.size + 1), int(x / tiles.size + 1)]
        count = find_nearby(tiles, entry, x, y, radius * stretch, near) if entry >= 0 else 0
        if count:  # it stretches no further than to the nearest wall
            stretch = max(math.sqrt(near[0, SQUARED]) / radius, 1.0)
            count *= stretch == 1
        images = mirrors(near, count, 4 * radius)
        wide, shear, tall = _ellipse(drops, row, brush, stretch)
        per_wide, per_tall = 1 / (wide * wide), 1 / (tall * tall)
        broad = math.sqrt(wide * wide + shear * shear * tall * tall)  # its half-width in all
        left, right = max(math.ceil(x - broad), 0), min(math.floor(x + broad) + 1, columns)
        for i in range(left - left % STRIP, right, STRIP):
            low, high = _rows_crossed(i - x, wide, shear, tall, broad)
            for j in range(max(math.ceil(y + low), 0), min(math.floor(y + high) + 1, rows)):
                if not _ours(j, part, parts):
                    continue
                span, first, down = spans[np.uint32(j)], j * CHANNELS * columns + i, j - y
                span[0], span[1] = min(span[0], i), max(span[1], i + STRIP)
                _set_bump(weights, 0, (x - i, down, shear, per_wide, per_tall))
                if count:
                    hide_shadows(weights, x - i, down, near, count)
                _add_sharp(nodes, first + GLINT * columns, (weights, ink[GLINT]))
                if count:
                    _set_mirrored(weights, 0, (weights, x - i, down, images, per_wide))
                for channel in range(GLINT):
                    _add_soft(nodes, first + channel * columns, (weights, ink[channel]))
