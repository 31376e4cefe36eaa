"""Moves the liquid that is near a body but touches nothing, which is most of it.

Water goes with a body, so it is nearly always within the reach of an edge and seldom meets one.
This test is made in the edge's frame, once for the whole tick. It spares those droplets the sweep,
which takes one at a time and each stage apart.
"""

import math
from typing import Any

import numpy as np

from game.components import CANDIDATE, WET, Columns, Floats, Records
from game.numerics.blocks import RUN, list_flagged
from game.numerics.intrinsics import lowest_bit, on_stack, plain
from game.numerics.jit import inline, kernel
from game.numerics.lanes import lanes, load
from game.numerics.scratch import Scratch
from game.storage.world import singleton
from game.systems.bodies.strips import Strips, chart, meeting, strip_at, strips_for
from game.systems.collision.grid import clearance
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import (
    NOT_CAUGHT,
    Path,
    StaticColliders,
    catch,
    first_hit_outlined,
)
from game.systems.collision.time_of_impact import SKIN

_GROUP = 4  # segments that follow one another, and are looked for together

# A segment whose ends go straight from their first poses to their last.
PASSAGE = np.dtype(
    [
        ("box", np.float32, 4),  # left, bottom, right and top; rounding keeps their order
        ("before", float, 4),  # its first end, and its extent
        ("after", float, 4),
        ("margin", float),  # how far the true one strays from it, times its length
    ]
)


def move_clear_liquid(
    drops: Columns, dt: float, static: StaticColliders, walls: KinematicWalls
) -> None:
    groups = -(-len(walls.records) // _GROUP)
    passages = singleton(Scratch).take("passages", PASSAGE, groups * _GROUP)
    _move(drops, dt, static, walls.poses, passages, np.empty((groups, 4)), strips_for(groups))


@inline
def _find_passages(poses: Floats, passages: Records, boxes: Floats) -> None:
    """And each group's box. The last segment fills up the last group."""
    stages = len(poses) - 1
    for at in range(len(passages)):
        index, passage, box = min(at, poses.shape[1] - 1), passages[at], boxes[at // _GROUP]
        first, last, stray = poses[0, index], poses[stages, index], 0.0
        for stage in range(1, stages):
            for part in range(4):
                straight = first[part] + (last[part] - first[part]) * (stage / stages)
                stray = max(stray, abs(poses[stage, index, part] - straight))
        stray = math.sqrt(2) * stray + 10 * SKIN
        for axis in range(2):
            ends = first[axis], first[axis + 2], last[axis], last[axis + 2]
            low = passage.box[axis] = min(ends[0], ends[1], ends[2], ends[3]) - stray
            high = passage.box[axis + 2] = max(ends[0], ends[1], ends[2], ends[3]) + stray
            box[axis] = min(box[axis], low) if at % _GROUP else low
            box[axis + 2] = max(box[axis + 2], high) if at % _GROUP else high
            passage.before[axis], passage.before[axis + 2] = ends[0], ends[1] - ends[0]
            passage.after[axis], passage.after[axis + 2] = ends[2], ends[3] - ends[2]
        old, new = passage.before, passage.after
        longest = max(old[2] * old[2] + old[3] * old[3], new[2] * new[2] + new[3] * new[3])
        passage.margin = stray * math.sqrt(longest)


@inline
def _range(
    old: tuple[float, float], new: tuple[float, float], start: Any, end: Any
) -> tuple[float, float]:
    """Bounds on the dot product of two vectors that both change steadily: its Bézier hull."""
    first, last = old[0] * start[0] + old[1] * start[1], new[0] * end[0] + new[1] * end[1]
    middle = (old[0] * end[0] + old[1] * end[1] + new[0] * start[0] + new[1] * start[1]) / 2
    return min(min(first, last), middle), max(max(first, last), middle)


@inline
def _passes(passage: Any, x: float, y: float, end_x: float, end_y: float) -> bool:
    """Whether a straight path keeps to one side of the segment, or beyond one end."""
    old, new = passage.before, passage.after
    start, end = (x - old[0], y - old[1]), (end_x - new[0], end_y - new[1])
    low, high = _range((-old[3], old[2]), (-new[3], new[2]), start, end)
    if max(low, -high) > passage.margin:
        return True
    along = (old[2], old[3]), (new[2], new[3])
    short = _range(along[0], along[1], start, end)[1]
    start, end = (start[0] - old[2], start[1] - old[3]), (end[0] - new[2], end[1] - new[3])
    return bool(max(-short, _range(along[0], along[1], start, end)[0]) > passage.margin)


@inline
def _passes_all(
    strips: Strips, passages: Records, x: float, y: float, dx: float, dy: float
) -> bool:
    left, right, bottom, top = min(x, x + dx), max(x, x + dx), min(y, y + dy), max(y, y + dy)
    first, last = strip_at(strips, 0, left), strip_at(strips, 0, right)
    low, high = strip_at(strips, 1, bottom), strip_at(strips, 1, top)
    path = lanes(right, top, left, bottom)
    for word in range(strips.masks.shape[3]):
        groups = meeting(strips, word, first, low, last, high)
        while groups:
            start, near = _GROUP * (64 * word + lowest_bit(groups)), np.uint64(0)
            for at in range(_GROUP):
                gaps = (load(passages[np.uint32(start + at)].box) - path) * lanes(1, 1, -1, -1)
                near |= np.uint64(
                    max(max(gaps[0], gaps[1]), max(gaps[2], gaps[3])) <= 0
                ) << np.uint64(at)
            while near:
                if not _passes(passages[np.uint32(start + lowest_bit(near))], x, y, x + dx, y + dy):
                    return False
                near &= near - np.uint64(1)
            groups &= groups - np.uint64(1)
    return True


@inline
def _within(box: Any, x: float, y: float) -> bool:
    return bool((x >= box[0]) & (x <= box[2]) & (y >= box[1]) & (y <= box[3]))


@inline
def _meets_nothing_fixed(static: StaticColliders, x: float, y: float, dx: float, dy: float) -> bool:
    box, path = static.open, Path(x, y, dx, dy, 0.0, 0.0)
    free = box.left, box.bottom, box.right, box.top
    if not (_within(free, x, y) & _within(free, x + dx, y + dy) & (not box.slopes)):
        return False
    if not _within(static.escape_box, x + dx, y + dy):
        return False
    near = len(static.grid.entries) and clearance(static.grid, x, y) <= max(abs(dx), abs(dy))
    if near and first_hit_outlined(static, path, plain(0)).surface >= 0:
        return False
    return not len(static.drains) or catch(static.drains, path) == NOT_CAUGHT


@kernel
def _move(
    drops: Columns,
    dt: float,
    static: StaticColliders,
    poses: Floats,
    passages: Records,
    boxes: Floats,
    strips: Strips,
) -> None:
    _find_passages(poses, passages, boxes)
    chart(strips, boxes)
    rows, last = on_stack(RUN, np.int64), len(drops.x)
    for start in range(0, last, RUN):
        count = list_flagged(drops.state, start, min(start + RUN, last), CANDIDATE, rows, plain(0))
        for index in range(count):
            row = np.uint64(rows[index])
            x, y = drops.x[row], drops.y[row]
            dx = (drops.vx[row] + drops.step_x[row]) * dt
            dy = (drops.vy[row] + drops.step_y[row]) * dt
            if (
                drops.state[row] == WET | CANDIDATE
                and _passes_all(strips, passages, x, y, dx, dy)
                and _meets_nothing_fixed(static, x, y, dx, dy)
            ):
                drops.x[row], drops.y[row], drops.state[row] = x + dx, y + dy, WET
                drops.step_x[row], drops.step_y[row] = dx, dy
