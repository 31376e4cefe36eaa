"""The broad phase: the pairs of a shape and a shape or wall whose boxes overlap.

A pair is one integer. Sorted, the pairs give the solver an order that depends on no search.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.systems.bodies.shapes import Shapes
from game.systems.collision.grid import Grid, column_at, entries_between, row_at
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders, height_above

Integers = NDArray[np.int64]

# What a shape is paired with. Walls come last, so the solver leaves their contacts best satisfied.
SHAPE_PAIR, KINEMATIC_PAIR, STATIC_PAIR = 0, 1, 2
_BITS = 30


class Sweep(NamedTuple):
    """The shapes in order along one axis, for sort and sweep."""

    axis: int
    order: Integers
    boxes: Floats  # in that order


@inline
def split_pair(pair: int) -> tuple[int, int, int]:
    """What the shape is paired with, the shape, and the other's index."""
    mask = (1 << _BITS) - 1
    return pair >> (2 * _BITS), (pair >> _BITS) & mask, pair & mask


@inline
def _note(pairs: Integers, count: int, kind: int, shape: int, other: int) -> int:
    """Pairs past the array's end are only counted."""
    if count < len(pairs):
        pairs[count] = (kind << (2 * _BITS)) | (shape << _BITS) | other
    return count + 1


def link(one: int, other: int) -> int:
    """Names two bodies that a joint links."""
    return (min(one, other) << _BITS) | max(one, other)


@inline
def _linked(links: Integers, one: int, other: int) -> bool:
    wanted, low, high = (min(one, other) << _BITS) | max(one, other), 0, len(links)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if links[middle] < wanted else (low, middle)
    return bool(low < len(links) and links[low] == wanted)


@inline
def _may_collide(bodies: Records, links: Integers, one: int, other: int) -> bool:
    a, b = bodies[one], bodies[other]
    if one == other or a.inv_mass + b.inv_mass == 0 or a.gone or b.gone:
        return False
    return not _linked(links, one, other)


@inline
def _shape_pairs(
    shapes: Shapes,
    bodies: Records,
    links: Integers,
    sweep: Sweep,
    pairs: Integers,
    count: int,
) -> int:
    boxes, along, across = sweep.boxes, sweep.axis, 1 - sweep.axis
    for first in range(len(boxes)):
        end, low, high = boxes[first, along + 2], boxes[first, across], boxes[first, across + 2]
        second = first + 1
        while second < len(boxes) and boxes[second, along] <= end:
            if (boxes[second, across] <= high) & (boxes[second, across + 2] >= low):
                one, other = sweep.order[first], sweep.order[second]
                one, other = min(one, other), max(one, other)
                a, b = shapes.records[one], shapes.records[other]
                if b.count == 1 < a.count:  # a circle comes first, so its contacts stay together
                    one, other = other, one
                if _may_collide(bodies, links, a.body, b.body):
                    count = _note(pairs, count, plain(SHAPE_PAIR), one, other)
            second += 1
        if count > len(pairs):
            break
    return count


@routine
def _wall_pairs(grid: Grid, box: Floats, kind: int, shape: int, pairs: Integers, count: int) -> int:
    """A segment that lies in several of the box's cells may be listed several times."""
    if len(grid.entries) == 0:
        return count
    first, last, previous = column_at(grid, box[0]), column_at(grid, box[2]), -1
    for row in range(row_at(grid, box[1]), row_at(grid, box[3]) + 1):
        start, stop = entries_between(grid, row, first, last)
        for entry in range(start, stop):
            if grid.entries[entry] != previous:
                previous = plain(grid.entries[entry])
                count = _note(pairs, count, kind, shape, previous)
    return count


@inline
def _reaches_plane(plane: Any, box: Floats) -> bool:
    x, y = box[2] if plane.ty > 0 else box[0], box[1] if plane.tx > 0 else box[3]
    return height_above(plane, x, y) <= 0


@routine
def find_pairs(
    shapes: Shapes,
    bodies: Records,
    links: Integers,
    sweep: Sweep,
    static: StaticColliders,
    kinematic: KinematicWalls,
    pairs: Integers,
) -> int:
    """Returns how many it found, which is more than `pairs` holds if that is too short."""
    count = plain(0)
    for shape in range(len(shapes.boxes)):
        box, body = shapes.boxes[shape], bodies[shapes.records[shape].body]
        if body.inv_mass == 0 or body.gone:
            continue
        for plane in range(static.planes):
            if _reaches_plane(static.records[plane], box):
                count = _note(pairs, count, plain(STATIC_PAIR), shape, plane)
        count = _wall_pairs(static.grid, box, plain(STATIC_PAIR), shape, pairs, count)
        count = _wall_pairs(kinematic.grid, box, plain(KINEMATIC_PAIR), shape, pairs, count)
    return _shape_pairs(shapes, bodies, links, sweep, pairs, count)


@inline
def _widest_axis(boxes: Floats) -> int:
    low_x, low_y, high_x, high_y = np.inf, np.inf, -np.inf, -np.inf
    for index in range(len(boxes)):
        low_x, high_x = min(low_x, boxes[index, 0]), max(high_x, boxes[index, 0])
        low_y, high_y = min(low_y, boxes[index, 1]), max(high_y, boxes[index, 1])
    return int(high_y - low_y > 2 * (high_x - low_x))


@routine
def sort_boxes(boxes: Floats, order: Integers, in_order: Floats) -> int:
    """Along the axis in which they are more spread out, which it returns.

    By Shell's method from the last step's `order`, which is nearly right.
    """
    axis, gap = _widest_axis(boxes), 1
    while 9 * gap < len(order):
        gap = 3 * gap + 1
    while gap:
        for place in range(gap, len(order)):
            index, at = order[place], place
            while at >= gap and boxes[order[at - gap], axis] > boxes[index, axis]:
                order[at], at = order[at - gap], at - gap
            order[at] = index
        gap //= 3
    for at in range(len(order)):
        for side in range(4):
            in_order[at, side] = boxes[order[at], side]
    return axis
