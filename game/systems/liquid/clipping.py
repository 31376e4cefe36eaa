"""The walls inside one cell: clips them to it, closes their free ends, and finds which touch.

Coordinates are measured from the cell's corner. A *cut* is a clipped segment or a *gate*. A gate
carries a wall's free end on to the cell's edge, or to the wall that it faces. It cuts the cell as
a wall does, but water crosses it, so the pressure feels a gap's true width.
"""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.systems.liquid.mesh import NONE, record

TINY = 1e-9  # cells; more than rounding, and less than anything that matters
_TOUCH = 3e-5  # cells; cuts this close are joined. It is more than planes are set back
_AHEAD = 0.5  # the cosine of the widest angle from an end's direction that counts as ahead of it

# Cuts that touch form a tree. Each meets its parent `at` of the way along itself, and `on_parent`.
CUT = record(
    x="f8",
    y="f8",
    dx="f8",
    dy="f8",
    at="f8",
    on_parent="f8",
    segment="i4",  # negative for a gate
    parent="i4",
    root="i4",
    level="i4",  # below the root
    queued="i4",  # work space for the breadth-first search
)
CUTS_PER_SEGMENT = 3  # itself, and a gate at each end


@inline
def _inside(start: float, change: float) -> tuple[float, float]:
    """The range of s in which start + change · s lies from 0 to 1."""
    if change == 0:
        return (-math.inf, math.inf) if 0 <= start < 1 else (math.inf, -math.inf)
    one, other = -start / change, (1 - start) / change
    return min(one, other), max(one, other)


@inline
def on_edge(x: float, y: float) -> bool:
    return min(min(x, 1 - x), min(y, 1 - y)) < TINY


@inline
def _clip(cell: Any, wall: Any, cut: Any) -> bool:
    """Liang and Barsky's method. Returns whether anything is left."""
    x, y = wall.x - cell.column, wall.y - cell.row
    if max(min(x, x + wall.dx), min(y, y + wall.dy)) > 1 + _TOUCH:
        return False
    if min(max(x, x + wall.dx), max(y, y + wall.dy)) < -_TOUCH:
        return False
    (enter_x, leave_x), (enter_y, leave_y) = _inside(x, wall.dx), _inside(y, wall.dy)
    enters, leaves = max(max(enter_x, enter_y), 0.0), min(min(leave_x, leave_y), 1.0)
    cut.x, cut.y = x + enters * wall.dx, y + enters * wall.dy
    cut.dx, cut.dy = (leaves - enters) * wall.dx, (leaves - enters) * wall.dy
    return bool(leaves > enters and abs(cut.dx) + abs(cut.dy) > TINY)


@routine
def _nearest(cut: Any, x: float, y: float) -> tuple[float, float, float]:
    """How far along a cut its nearest point to (x, y) is, and the way there."""
    x, y = x - cut.x, y - cut.y
    along = min(max((x * cut.dx + y * cut.dy) / (cut.dx * cut.dx + cut.dy * cut.dy), 0.0), 1.0)
    return along, along * cut.dx - x, along * cut.dy - y


@inline
def runs_on(one: Any, other: Any) -> bool:
    """Whether a cut starts where another ends, within the cell, at a corner that needs no gate."""
    meets = abs(one.x + one.dx - other.x) + abs(one.y + one.dy - other.y) < TINY
    back = min(one.dx * other.dx + one.dy * other.dy, 0.0)
    squares = (one.dx * one.dx + one.dy * one.dy) * (other.dx * other.dx + other.dy * other.dy)
    blunt = back * back < _AHEAD * _AHEAD * squares
    return bool(meets & blunt & (not on_edge(other.x, other.y)))


@inline
def _clearance(one: Any, other: Any) -> float:
    """It is above zero if `other` keeps well to one side of the line through `one`."""
    start = one.dx * (other.y - one.y) - one.dy * (other.x - one.x)
    end = start + one.dx * other.dy - one.dy * other.dx
    return float(max(min(start, end), -max(start, end)) - 2 * _TOUCH)


@routine
def _joint(one: Any, other: Any) -> tuple[bool, float, float]:
    """Whether two cuts touch, and how far along each."""
    if max(_clearance(one, other), _clearance(other, one)) > 0:
        return False, 0.0, 0.0
    for end in range(2):
        along, x, y = _nearest(other, one.x + end * one.dx, one.y + end * one.dy)
        if x * x + y * y < _TOUCH * _TOUCH:
            return True, float(end), along
        along, x, y = _nearest(one, other.x + end * other.dx, other.y + end * other.dy)
        if x * x + y * y < _TOUCH * _TOUCH:
            return True, along, float(end)
    turn, x, y = one.dx * other.dy - one.dy * other.dx, other.x - one.x, other.y - one.y
    first, second = (x * other.dy - y * other.dx) / turn, (x * one.dy - y * one.dx) / turn
    return abs(turn) > TINY * TINY and 0 <= first <= 1 and 0 <= second <= 1, first, second


@inline
def _lies_behind(x: float, y: float, tx: float, ty: float) -> bool:
    distance = math.sqrt(x * x + y * y)
    return distance < _TOUCH or x * tx + y * ty < -_AHEAD * distance


@routine
def _gate_from(
    cuts: Records, count: int, x: float, y: float, tx: float, ty: float
) -> tuple[float, float]:
    """The gate from an end that points along (tx, ty): zeros unless the end is free or sharp."""
    gate_x, gate_y, least = 0.0, 0.0, math.inf
    for index in range(count):
        cut = cuts[index]
        _, way_x, way_y = _nearest(cut, x, y)
        distance = math.sqrt(way_x * way_x + way_y * way_y)
        if distance < _TOUCH:
            for end in range(2):
                if not _lies_behind(cut.x + end * cut.dx - x, cut.y + end * cut.dy - y, tx, ty):
                    return 0.0, 0.0
        elif distance < least and way_x * tx + way_y * ty > _AHEAD * distance:
            gate_x, gate_y, least = way_x, way_y, distance
    if least < math.inf:
        return gate_x, gate_y
    length = min(_inside(x, tx)[1], _inside(y, ty)[1])
    return length * tx, length * ty


@routine
def _add_gates(cuts: Records, walls: int) -> int:
    count = walls
    for index in range(walls):
        cut = cuts[index]
        for end in range(2):
            x, y = cut.x + end * cut.dx, cut.y + end * cut.dy
            # A cell lists a wall's segments last first, so this spares most corners the search.
            other = cuts[max(index - 1, 0) if end else min(index + 1, walls - 1)]
            if on_edge(x, y) or (runs_on(cut, other) if end else runs_on(other, cut)):
                continue
            unit = (2 * end - 1) / math.sqrt(cut.dx * cut.dx + cut.dy * cut.dy)
            gate = cuts[count]
            gate.dx, gate.dy = _gate_from(cuts, count, x, y, unit * cut.dx, unit * cut.dy)
            gate.x, gate.y, gate.segment = x, y, -count
            count += abs(gate.dx) + abs(gate.dy) > TINY
    return count


@routine
def _grow_trees(cuts: Records, count: int) -> None:
    """Breadth first, so that the way from one cut to another through a tree is short."""
    for index in range(count):
        cuts[index].root = NONE
    head = tail = 0
    for root in range(count):
        if cuts[root].root != NONE:
            continue
        cuts[root].root, cuts[root].level, cuts[tail].queued = root, 0, root
        tail += 1
        while head < tail:
            parent, head = cuts[head].queued, head + 1
            for index in range(root + 1, count):
                cut = cuts[index]
                if cut.root != NONE:
                    continue
                touch, cut.at, cut.on_parent = _joint(cut, cuts[parent])
                if touch:
                    cut.root, cut.parent, cut.level = root, parent, cuts[parent].level + 1
                    cuts[tail].queued = index
                    tail += 1


@inline
def clip_walls(cell: Any, entries: Records, segments: Records, cuts: Records) -> int:
    """Returns how many cuts they make."""
    count, entry = plain(0), cell.entry
    while entry != NONE:
        listed, cut = entries[np.uint32(entry)], cuts[np.uint32(count)]
        cut.segment, entry = listed.segment, listed.next
        count += _clip(cell, segments[np.uint32(listed.segment)], cut)
    return int(count)


@inline
def join_cuts(cuts: Records, walls: int) -> int:
    """Add the gates, and make the trees. Returns the new count."""
    count = _add_gates(cuts, walls)
    _grow_trees(cuts, count)
    return count
