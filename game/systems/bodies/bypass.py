"""Moves the liquid that is near a body but touches nothing, which is most of it.

Water goes with a body, so it is nearly always within the reach of an edge and seldom meets one.
This test is made in the edge's frame, once for the whole tick. It spares those droplets the sweep,
which takes one at a time and each stage apart.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import CANDIDATE, WET, Columns, Floats, Records
from game.numerics.arena import Arena, take
from game.numerics.blocks import BLOCK, RUN, list_flagged
from game.numerics.intrinsics import lowest_bit, on_stack, plain
from game.numerics.jit import inline, stage
from game.numerics.lanes import Lanes, greater, lesser, load, positives
from game.systems.bodies.strips import Strips, chart, meeting, room_for_strips, strip_at
from game.systems.collision.grid import clearance
from game.systems.collision.static_colliders import (
    NOT_CAUGHT,
    Path,
    StaticColliders,
    catch,
    clear_of_planes,
    first_hit_outlined,
)
from game.systems.collision.time_of_impact import SKIN

_GROUP = 4  # segments that follow one another, and are tested together, one in each lane
_ROUNDING = 1e-6  # of the distances in a test, which is made in single precision

# A group whose ends go straight from their first poses to their last.
_PASSAGE = np.dtype(
    [
        ("origins", float, 4),  # the first segment's start, before and after
        *((name, np.float32, _GROUP) for name in ("x", "y", "ex", "ey")),  # before
        *((name, np.float32, _GROUP) for name in ("end_x", "end_y", "end_ex", "end_ey")),
        ("length", np.float32, _GROUP),  # the longest that each gets
        ("margin", np.float32, _GROUP),  # how far the true one strays from it
    ]
)


class _Paths(NamedTuple):
    """Of the candidates in a block."""

    x: Floats
    y: Floats
    dx: Floats
    dy: Floats


def room_for_bypass(segments: int) -> int:
    """Bytes of an arena."""
    return room_for_strips(segments) + (_PASSAGE.itemsize + 64) * (segments // _GROUP + 2)


@inline
def _find_passages(poses: Floats, passages: Records, boxes: Floats) -> None:
    """And each group's box. The last segment fills up the last group."""
    stages = len(poses) - 1
    for at in range(_GROUP * len(passages)):
        index, lane = min(at, poses.shape[1] - 1), at % _GROUP
        passage, box = passages[at // _GROUP], boxes[at // _GROUP]
        origins, first, last, stray = passage.origins, poses[0, index], poses[stages, index], 0.0
        for between in range(1, stages):
            for part in range(4):
                straight = first[part] + (last[part] - first[part]) * (between / stages)
                stray = max(stray, abs(poses[between, index, part] - straight))
        stray = math.sqrt(2) * stray + 10 * SKIN
        for axis in range(2):
            ends = first[axis], first[axis + 2], last[axis], last[axis + 2]
            low = min(ends[0], ends[1], ends[2], ends[3]) - stray
            high = max(ends[0], ends[1], ends[2], ends[3]) + stray
            box[axis] = min(box[axis], low) if lane else low
            box[axis + 2] = max(box[axis + 2], high) if lane else high
            if not lane:
                origins[axis], origins[axis + 2] = ends[0], ends[2]
        x, y = first[0] - origins[0], first[1] - origins[1]
        ex, ey = first[2] - first[0], first[3] - first[1]
        passage.x[lane], passage.y[lane], passage.ex[lane], passage.ey[lane] = x, y, ex, ey
        size, square = abs(x) + abs(y), ex * ex + ey * ey
        x, y = last[0] - origins[2], last[1] - origins[3]
        ex, ey = last[2] - last[0], last[3] - last[1]
        passage.end_x[lane], passage.end_y[lane] = x, y
        passage.end_ex[lane], passage.end_ey[lane] = ex, ey
        passage.length[lane] = length = math.sqrt(max(square, ex * ex + ey * ey))
        passage.margin[lane] = stray + _ROUNDING * (size + abs(x) + abs(y) + length)


@inline
def _range(first: Lanes, middle: Lanes, last: Lanes) -> tuple[Lanes, Lanes]:
    """Bounds on the product of two vectors that both change steadily: its Bézier hull."""
    return lesser(lesser(first, last), middle), greater(greater(first, last), middle)


@inline
def _passes(passage: Any, x: float, y: float, end_x: float, end_y: float) -> bool:
    """Whether a straight path keeps to one side of each segment, or beyond one end."""
    origins = passage.origins
    x, y, end_x, end_y = x - origins[0], y - origins[1], end_x - origins[2], end_y - origins[3]
    margin = load(passage.margin) + _ROUNDING * (abs(x) + abs(y) + abs(end_x) + abs(end_y))
    px, py, ax, ay = x - load(passage.x), y - load(passage.y), load(passage.ex), load(passage.ey)
    qx, qy = end_x - load(passage.end_x), end_y - load(passage.end_y)
    bx, by, length = load(passage.end_ex), load(passage.end_ey), load(passage.length)
    low, high = _range(
        ax * py - ay * px, (ax * qy - ay * qx + (bx * py - by * px)) * 0.5, bx * qy - by * qx
    )
    near, far = _range(
        ax * px + ay * py, (ax * qx + ay * qy + (bx * px + by * py)) * 0.5, bx * qx + by * qy
    )
    gap = greater(greater(low, near - length * length), 0 - lesser(high, far))
    return bool(positives(gap - margin * length) == (1 << _GROUP) - 1)


@inline
def _test_paths(strips: Strips, passages: Records, paths: _Paths, clear: NDArray[np.bool_]) -> None:
    """A round tests one more group for each path that has any left, so no branch is a guess."""
    x, y, dx, dy = paths
    left, bottom = on_stack(BLOCK, np.uint32), on_stack(BLOCK, np.uint32)
    right, top = on_stack(BLOCK, np.uint32), on_stack(BLOCK, np.uint32)
    for at in range(len(clear)):
        left[at] = strip_at(strips, 0, x[at] + min(dx[at], 0.0))
        right[at] = strip_at(strips, 0, x[at] + max(dx[at], 0.0))
        bottom[at] = strip_at(strips, 1, y[at] + min(dy[at], 0.0))
        top[at] = strip_at(strips, 1, y[at] + max(dy[at], 0.0))
    waiting, groups = on_stack(BLOCK, np.uint32), on_stack(BLOCK, np.uint64)
    for word in range(strips.masks.shape[3]):
        count = 0
        for at in range(len(clear)):
            bits = meeting(strips, word, left[at], bottom[at], right[at], top[at])
            waiting[np.uint32(count)], groups[np.uint32(count)] = at, bits
            count += bits != 0
        while count:
            listed, count = count, 0
            for index in range(listed):
                own, bits = waiting[index], groups[index]
                passage = passages[np.uint32(64 * word + lowest_bit(bits))]
                clear[own] &= _passes(passage, x[own], y[own], x[own] + dx[own], y[own] + dy[own])
                bits &= bits - np.uint64(1)
                waiting[np.uint32(count)], groups[np.uint32(count)] = own, bits
                count += bits != 0


@inline
def _meets_nothing_fixed(static: StaticColliders, x: float, y: float, dx: float, dy: float) -> bool:
    box, path, end_x, end_y = static.escape_box, Path(x, y, dx, dy, 0.0, 0.0), x + dx, y + dy
    stays = (end_x >= box[0]) & (end_x <= box[2]) & (end_y >= box[1]) & (end_y <= box[3])
    left, bottom, right, top = min(x, end_x), min(y, end_y), max(x, end_x), max(y, end_y)
    if not (stays & clear_of_planes(static.open, left, bottom, right, top)):
        return False
    near = len(static.grid.entries) and clearance(static.grid, x, y) <= max(abs(dx), abs(dy))
    if near and first_hit_outlined(static, path, plain(0)).surface >= 0:
        return False
    return not len(static.drains) or catch(static.drains, path) == NOT_CAUGHT


@stage
def move_clear_liquid(
    arena: Arena, drops: Columns, dt: float, static: StaticColliders, poses: Floats
) -> None:
    groups = (poses.shape[1] + _GROUP - 1) // _GROUP
    passages, boxes = take(arena, _PASSAGE, groups), take(arena, np.float64, (groups, 4))
    _find_passages(poses, passages, boxes)
    strips, rows, clear = chart(arena, boxes), on_stack(BLOCK, np.int64), on_stack(BLOCK, np.bool_)
    x, y = on_stack(BLOCK, np.float64), on_stack(BLOCK, np.float64)
    dx, dy = on_stack(BLOCK, np.float64), on_stack(BLOCK, np.float64)
    start, last = 0, len(drops.x)
    while start < last:
        count = plain(0)
        while start < last and count <= BLOCK - RUN:
            count = list_flagged(drops.state, start, min(start + RUN, last), CANDIDATE, rows, count)
            start += RUN
        for at in range(count):
            row = np.uint64(rows[at])
            x[at], y[at] = drops.x[row], drops.y[row]
            clear[at] = drops.state[row] == WET | CANDIDATE
            dx[at] = (drops.vx[row] + drops.step_x[row]) * dt
            dy[at] = (drops.vy[row] + drops.step_y[row]) * dt
        _test_paths(strips, passages, _Paths(x, y, dx, dy), clear[:count])
        for at in range(count):
            if clear[at] and _meets_nothing_fixed(static, x[at], y[at], dx[at], dy[at]):
                row = np.uint64(rows[at])
                drops.x[row], drops.y[row], drops.state[row] = x[at] + dx[at], y[at] + dy[at], WET
                drops.step_x[row], drops.step_y[row] = dx[at], dy[at]
