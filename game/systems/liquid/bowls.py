"""Spares the droplets that are in a bowl, so that one fills however slowly they arrive.

A point is in a bowl if a chain of barriers runs from its level on one side, underneath it, to its
level on the other. Lengths are in cells, with y turned to point against gravity.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import WET, Columns, Floats, Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel, routine
from game.numerics.rng import uniform
from game.systems.liquid.mesh import LiquidGrid
from game.systems.liquid.runs import RUN, TOUCH, boxes_of, overlaps, touches

_REPRIEVE = 0.1  # s until a spared droplet is looked at again
_ON_THE_FLOOR = 0.5  # cells

# Barriers are joined in trees: each hangs from `parent` at every level from `joined` up.
_BARRIER = np.dtype(
    [
        *((name, "f8") for name in ("x", "y", "dx", "dy", "joined", "rank")),
        *((name, "i8") for name in ("parent", "seen")),
    ]
)
_LEFT, _RIGHT, _WALL = 1, 2, 4  # bits of `seen`
_ROOM = _LEFT | _RIGHT  # both sides are planes
_BOWL = _ROOM | _WALL


class Bowls(NamedTuple):
    up_x: float
    up_y: float
    planes: int  # they come first
    barriers: Records
    boxes: Floats


def bowls_among(segments: Records, planes: int, up_x: float, up_y: float) -> Bowls:
    barriers = np.zeros(len(segments), _BARRIER)
    for x, y in (("x", "y"), ("dx", "dy")):
        barriers[x] = segments[x] * up_y - segments[y] * up_x
        barriers[y] = segments[x] * up_x + segments[y] * up_y
    bowls = Bowls(up_x, up_y, planes, barriers, boxes_of(barriers))
    join_barriers(bowls)
    return bowls


@inline
def _root(barriers: Records, index: int, level: float) -> int:
    """The same for all barriers that hang together at or below a level."""
    while barriers[index].joined <= level:
        index = barriers[index].parent
    return index


@inline
def _join(barriers: Records, one: int, other: int, level: float) -> None:
    """A higher joint that this one displaces is made again. Random ranks keep trees shallow."""
    while level < math.inf:
        one, other = _root(barriers, one, level), _root(barriers, other, level)
        if one == other:
            return
        if barriers[one].rank > barriers[other].rank:
            one, other = other, one
        lower = barriers[one]
        one, displaced = lower.parent, lower.joined
        lower.parent, lower.joined = other, level
        level = displaced


@routine
def _joint(one: Any, other: Any) -> float:
    """The lowest level at which two barriers meet, or infinity."""
    level = math.inf
    for ending, wall in ((one, other), (other, one)):
        for end in range(2):
            x, y = ending.x + end * ending.dx, ending.y + end * ending.dy
            if touches(wall, x, y):
                level = min(level, y)
    turn, x, y = one.dx * other.dy - one.dy * other.dx, other.x - one.x, other.y - one.y
    along = (x * other.dy - y * other.dx) / turn
    if 0 <= along <= 1 and touches(other, one.x + along * one.dx, one.y + along * one.dy):
        level = min(level, one.y + along * one.dy)
    return level


@kernel
def join_barriers(bowls: Bowls) -> None:
    barriers = bowls.barriers
    for one in range(len(barriers)):
        wall = barriers[one]
        wall.joined, wall.rank = math.inf, uniform(np.uint64(0), one)
        left, bottom = wall.x + min(wall.dx, 0.0), wall.y + min(wall.dy, 0.0)
        for run in range(one // RUN + 1):
            if overlaps(bowls.boxes[run], left, bottom, left + abs(wall.dx), bottom + abs(wall.dy)):
                for other in range(run * RUN, min((run + 1) * RUN, one)):
                    _join(barriers, one, other, _joint(wall, barriers[other]))


@routine
def _sides(bowls: Bowls, x: float, level: float, marking: bool) -> int:
    """What holds a point in: _BOWL, _ROOM or nothing. Marks `seen`, or else clears those marks."""
    barriers, found = bowls.barriers, 0
    for run in range(len(bowls.boxes)):
        if not bowls.boxes[run, 1] <= level <= bowls.boxes[run, 3]:
            continue
        for index in range(run * RUN, min((run + 1) * RUN, len(barriers))):
            wall = barriers[index]
            if (wall.y > level) == (wall.y + wall.dy > level):
                continue
            root = barriers[_root(barriers, index, level)]
            side = _LEFT if wall.x + (level - wall.y) / wall.dy * wall.dx < x else _RIGHT
            side |= _WALL if index >= bowls.planes else 0
            root.seen = root.seen | side if marking else 0
            if root.seen & _ROOM == _ROOM:
                found |= root.seen
    return found


@routine
def _on_its_floor(bowls: Bowls, x: float, level: float) -> bool:
    """Whether a barrier that is joined to the marked room lies just beneath a point."""
    barriers = bowls.barriers
    for run in range(len(bowls.boxes)):
        if not overlaps(bowls.boxes[run], x, level - _ON_THE_FLOOR, x, level):
            continue
        for index in range(run * RUN, min((run + 1) * RUN, len(barriers))):
            wall = barriers[index]
            if (wall.x > x) == (wall.x + wall.dx > x):
                continue
            height = level - wall.y - (x - wall.x) / wall.dx * wall.dy
            root = barriers[_root(barriers, index, level)]
            if 0 <= height <= _ON_THE_FLOOR and root.seen & _ROOM == _ROOM:
                return True
    return False


@kernel
def spare(drops: Columns, grid: LiquidGrid, bowls: Bowls, deadline: float) -> None:
    """Put off the end of each droplet in a bowl that would expire by `deadline`."""
    for drop in range(len(drops.x)):
        if drops.expires[drop] > deadline or drops.state[drop] & WET:
            continue
        x, y = (drops.x[drop] - grid.left) * grid.scale, (drops.y[drop] - grid.bottom) * grid.scale
        x, level = x * bowls.up_y - y * bowls.up_x, x * bowls.up_x + y * bowls.up_y + TOUCH
        sides = _sides(bowls, x, level, plain(True))
        # A room has no rim, so all its spray would last. Only that on its floor does.
        if sides == _BOWL or (sides == _ROOM and _on_its_floor(bowls, x, level)):
            drops.expires[drop] = deadline + _REPRIEVE
        _sides(bowls, x, level, plain(False))
