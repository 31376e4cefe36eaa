"""Kinematic walls, which turn or are dragged: their poses, and the time of impact with one.

A tick is cut into stages, and within a stage each end of a segment moves in a straight line. A
droplet on a straight path then has a height that is exactly quadratic, so a moving wall is tested
as strictly as a fixed one.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.functions import RADIANS, sin_cos_degrees
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, kernel, routine
from game.systems.collision.grid import EMPTY, Grid, clearance, column_at, entries_between, row_at
from game.systems.collision.recoil import Recoil
from game.systems.collision.static_colliders import Hit
from game.systems.collision.time_of_impact import (
    NEVER,
    ROUNDING,
    SKIN,
    Quadratic,
    segment_time_of_impact,
    stays_clear,
)

_COLLAPSED = 1e-4  # of its length; a segment dragged shorter than this stops nothing
CAPSULE = 9  # numbers
_BOX = 5
_BATCH = 32  # segments that are listed at a time

KINEMATIC_SEGMENT = np.dtype(
    [
        # ax, ay, bx, by and the pivot's x, y, with the wall unturned: at the tick's start and end.
        ("before", float, 6),
        ("after", float, 6),
        ("elasticity", float),
        ("friction", float),
        ("omega", float),  # rad/s in this tick
        ("rotor", np.int64),  # −1 for a wall that moves without turning
        ("wall", np.int64),
        ("body", np.int32),  # the rigid body that it is an edge of, or −1
        ("solid", np.int32),  # 1 if that lies on its left; a droplet inside is free to leave
    ]
)


class KinematicWalls(NamedTuple):
    records: Records
    poses: Floats  # [stage boundary, segment] holds ax, ay, bx, by
    capsules: Floats  # [segment] holds its first pose and how far it may get from it, then its box
    grid: Grid  # of the capsules
    recoil: Recoil | None = None  # given while droplets are swept past bodies


NO_KINEMATIC_WALLS = KinematicWalls(
    np.zeros(0, KINEMATIC_SEGMENT), np.zeros((2, 0, 4)), np.zeros((0, CAPSULE)), EMPTY
)


class SweptSegment(NamedTuple):
    """A segment from now to the end of the stage: its first end, its extent, and their changes."""

    x: float
    y: float
    ex: float
    ey: float
    dx: float
    dy: float
    dex: float
    dey: float


class Leg(NamedTuple):
    """A droplet's straight move through the rest of a stage."""

    x: float
    y: float
    dx: float
    dy: float
    stage: int
    done: float  # the share of the stage that has passed


@inline
def _unturned(segment: Any, at: int, share: float) -> tuple[float, float]:
    x, y = segment.before[at], segment.before[at + 1]
    return x + (segment.after[at] - x) * share, y + (segment.after[at + 1] - y) * share


@inline
def _bound(poses: Floats, index: int, rigid: bool, capsule: Floats) -> None:
    """Only a rigid edge gets a box. A wall that shrinks reaches further than its span."""
    travel, left, bottom, right, top = 0.0, math.inf, math.inf, -math.inf, -math.inf
    for stage in range(len(poses)):
        for end in range(0, 4, 2):
            x, y = poses[stage, index, end], poses[stage, index, end + 1]
            dx, dy = x - poses[0, index, end], y - poses[0, index, end + 1]
            travel = max(travel, dx * dx + dy * dy)
            left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
    for part in range(4):
        capsule[part] = poses[0, index, part]
    capsule[4], pad = math.sqrt(travel) + 10 * SKIN, 10 * SKIN if rigid else math.inf
    capsule[_BOX], capsule[_BOX + 1] = left - pad, bottom - pad
    capsule[_BOX + 2], capsule[_BOX + 3] = right + pad, top + pad


@kernel
def pose(records: Records, rotors: Records, dt: float, poses: Floats, capsules: Floats) -> None:
    """Place every segment at each stage boundary of the tick that the rotors have just made."""
    stages = len(poses) - 1
    for stage in range(stages + 1):
        rotor, turn, sine, cosine = -2, 0.0, 0.0, 1.0
        for index in range(len(records)):
            segment = records[index]
            if segment.rotor != rotor:
                rotor = segment.rotor
                start, turn = (
                    (rotors[rotor].start, rotors[rotor].turn) if rotor >= 0 else (0.0, 0.0)
                )
                sine, cosine = sin_cos_degrees(start + turn * (stage / stages))
            segment.omega = turn * RADIANS / dt
            pivot_x, pivot_y = _unturned(segment, plain(4), stage / stages)
            for end in range(0, 4, 2):
                x, y = _unturned(segment, end, stage / stages)
                x, y = x - pivot_x, y - pivot_y
                poses[stage, index, end] = pivot_x + cosine * x - sine * y
                poses[stage, index, end + 1] = pivot_y + sine * x + cosine * y
    for index in range(len(records)):
        _bound(poses, index, records[index].body >= 0, capsules[index])


@routine
def within_reach(kinematic: KinematicWalls, x: float, y: float, reach: float) -> bool:
    """Whether a moving wall comes within `reach` of a place during the tick."""
    grid = kinematic.grid
    if clearance(grid, x, y) > reach:
        return False
    first, last = column_at(grid, x - reach), column_at(grid, x + reach)
    for row in range(row_at(grid, y - reach), row_at(grid, y + reach) + 1):
        start, stop = entries_between(grid, row, first, last)
        for entry in range(start, stop):
            capsule = kinematic.capsules[grid.entries[entry]]
            ex, ey = capsule[2] - capsule[0], capsule[3] - capsule[1]
            rx, ry = x - capsule[0], y - capsule[1]
            share = min(max((rx * ex + ry * ey) / (ex * ex + ey * ey + 1e-300), 0.0), 1.0)
            rx, ry = rx - share * ex, ry - share * ey
            if rx * rx + ry * ry <= (reach + capsule[4]) * (reach + capsule[4]):
                return True
    return False


@inline
def swept_segment(poses: Floats, index: Any, stage: int, done: float) -> SweptSegment:
    old, new = poses[stage, index], poses[stage + 1, index]
    dx, dy = new[0] - old[0], new[1] - old[1]
    ex, ey = old[2] - old[0], old[3] - old[1]
    dex, dey = new[2] - new[0] - ex, new[3] - new[1] - ey
    left = 1 - done
    return SweptSegment(
        old[0] + dx * done,
        old[1] + dy * done,
        ex + dex * done,
        ey + dey * done,
        dx * left,
        dy * left,
        dex * left,
        dey * left,
    )


@inline
def _products(
    swept: SweptSegment, leg: Leg, ex: float, ey: float, dex: float, dey: float
) -> Quadratic:
    """The droplet's offset from the segment's first end, dotted with a changing vector."""
    rx, ry, drx, dry = leg.x - swept.x, leg.y - swept.y, leg.dx - swept.dx, leg.dy - swept.dy
    return rx * ex + ry * ey, drx * ex + dry * ey + rx * dex + ry * dey, drx * dex + dry * dey


@inline
def _time_of_impact(swept: SweptSegment, leg: Leg) -> tuple[float, float]:
    ex, ey, dex, dey = swept.ex, swept.ey, swept.dex, swept.dey
    longest = math.sqrt(max(ex * ex + ey * ey, (ex + dex) * (ex + dex) + (ey + dey) * (ey + dey)))
    if longest < 0.01 * SKIN:
        return NEVER, 0.0
    tx, ty, dtx, dty = ex / longest, ey / longest, dex / longest, dey / longest
    height = _products(swept, leg, -ty, tx, -dty, dtx)
    if stays_clear(height):
        return NEVER, 0.0
    from_a = _products(swept, leg, tx, ty, dtx, dty)
    from_b = (
        ex * tx + ey * ty - from_a[0],
        2 * (ex * dtx + ey * dty) - from_a[1],
        dex * dtx + dey * dty - from_a[2],
    )
    size = abs(leg.x) + abs(leg.y) + abs(leg.dx) + abs(leg.dy) + abs(swept.x) + abs(swept.y)
    s, side = segment_time_of_impact(height, from_a, from_b, 4 * ROUNDING * (size + longest))
    # These measures are in proportion to the length. As that passes zero, everything would touch.
    shrunk = abs(ex + dex * s) + abs(ey + dey * s) < _COLLAPSED * longest
    return (NEVER, 0.0) if shrunk else (s, side)


@inline
def _gap_along(offset: float, change: float, extent: float, growth: float) -> float:
    """How far a droplet stays outside a segment's span, on one axis and seen from its first end."""
    end, later = offset + change, extent + growth
    before = min(min(-offset, -end), min(extent - offset, later - end))
    return max(before, min(min(offset, end), min(offset - extent, end - later)))


@inline
def _is_apart(swept: SweptSegment, leg: Leg) -> bool:
    """A quick test for a rigid edge."""
    across = _gap_along(leg.x - swept.x, leg.dx - swept.dx, swept.ex, swept.dex)
    up = _gap_along(leg.y - swept.y, leg.dy - swept.dy, swept.ey, swept.dey)
    first, slope, curve = _products(swept, leg, -swept.ey, swept.ex, -swept.dey, swept.dex)
    middle, last = first + 0.5 * slope, first + slope + curve
    aside = max(min(first, middle, last), -max(first, middle, last))  # times its length
    length = abs(swept.ex) + abs(swept.ey) + abs(swept.dex) + abs(swept.dey)
    return max(max(across, up) * length, aside) > 10 * SKIN * length


@inline
def _earliest(
    kinematic: KinematicWalls, leg: Leg, crusher: int, listed: NDArray[np.uint32], hit: Hit
) -> Hit:
    """Of `hit` and those on the segments listed."""
    records, count = kinematic.records, 0
    for index in listed:
        apart = _is_apart(swept_segment(kinematic.poses, index, leg.stage, leg.done), leg)
        listed[np.uint32(count)] = index
        count += (records[index].wall != crusher) & ((records[index].body < 0) | (not apart))
    for index in listed[:count]:
        s, side = _time_of_impact(swept_segment(kinematic.poses, index, leg.stage, leg.done), leg)
        leaving = side * records[index].solid > 0
        if (s < hit.s or (s == hit.s and plain(index) < hit.surface)) and not leaving:
            hit = Hit(s, plain(index), side)
    return hit


@routine
def first_kinematic_hit(kinematic: KinematicWalls, leg: Leg, crusher: int, skip: int) -> Hit:
    """The earliest hit on a moving segment, but for `skip` and those of the wall `crusher`."""
    hit, grid, count = Hit(NEVER, -1, 0.0), kinematic.grid, 0
    left, right = leg.x + min(leg.dx, 0.0), leg.x + max(leg.dx, 0.0)
    bottom, top = leg.y + min(leg.dy, 0.0), leg.y + max(leg.dy, 0.0)
    first, last = column_at(grid, left), column_at(grid, right)
    listed, seen = on_stack(_BATCH, np.uint32), on_stack(_BATCH, np.int32)
    for at in range(_BATCH):  # a segment lies in several cells, and this spares most repeats
        seen[at] = -1
    for row in range(row_at(grid, bottom), row_at(grid, top) + 1):
        start, stop = entries_between(grid, row, first, last)
        for index in grid.entries[start:stop]:
            listed[np.uint32(count)], slot = index, np.uint32(index & _BATCH - 1)
            box = kinematic.capsules[np.uint32(index), _BOX:]
            near = (box[0] <= right) & (box[1] <= top) & (box[2] >= left) & (box[3] >= bottom)
            count, seen[slot] = count + (near & (seen[slot] != index) & (index != skip)), index
            if count == _BATCH:
                hit, count = _earliest(kinematic, leg, crusher, listed, hit), 0
    return _earliest(kinematic, leg, crusher, listed[:count], hit)


@inline
def normal_of(swept: SweptSegment) -> tuple[float, float]:
    length = math.sqrt(swept.ex * swept.ex + swept.ey * swept.ey)
    return (-swept.ey / length, swept.ex / length) if length > 0 else (0.0, 1.0)


@inline
def shortfall(swept: SweptSegment, leg: Leg, side: float) -> float:
    """How much further along the normal a leg must go so as never to get closer to the segment."""
    ex, ey, dex, dey = swept.ex, swept.ey, swept.dex, swept.dey
    square = ex * ex + ey * ey + 1e-300
    _, slope, curve = _products(swept, leg, -ey * side, ex * side, -dey * side, dex * side)
    agreement = max(1 + (ex * dex + ey * dey) / square, 0.1)  # of the first and last normals
    needed = max(0.0, max(-slope, -(slope + curve) / agreement)) / math.sqrt(square)
    # No straight leg stays clear of a segment that turns right round. It meets the droplet again.
    moves = abs(leg.dx) + abs(leg.dy) + abs(swept.dx) + abs(swept.dy) + abs(dex) + abs(dey)
    return min(needed, 2 * moves)


@inline
def wall_velocity(
    kinematic: KinematicWalls, index: int, leg: Leg, dt: float
) -> tuple[float, float]:
    """The true velocity of a place on a wall: along its circle, not the stage's chord."""
    segment = kinematic.records[index]
    swept = swept_segment(kinematic.poses, index, leg.stage, leg.done)
    share = (leg.stage + leg.done) / (len(kinematic.poses) - 1)
    pivot_x, pivot_y = _unturned(segment, plain(4), share)
    vx, vy = -segment.omega * (leg.y - pivot_y), segment.omega * (leg.x - pivot_x)

    # The move is known for the unturned wall, so turn it as the segment is turned.
    square = swept.ex * swept.ex + swept.ey * swept.ey + 1e-300
    along = ((leg.x - swept.x) * swept.ex + (leg.y - swept.y) * swept.ey) / square
    along = min(max(along, 0.0), 1.0)
    ax, ay = _unturned(segment, plain(0), share)
    bx, by = _unturned(segment, plain(2), share)
    cosine = ((bx - ax) * swept.ex + (by - ay) * swept.ey) / square
    sine = ((bx - ax) * swept.ey - (by - ay) * swept.ex) / square
    old, new = segment.before, segment.after
    hub_x, hub_y = new[4] - old[4], new[5] - old[5]
    gx = (new[0] - old[0]) * (1 - along) + (new[2] - old[2]) * along - hub_x
    gy = (new[1] - old[1]) * (1 - along) + (new[3] - old[3]) * along - hub_y
    return vx + (hub_x + cosine * gx - sine * gy) / dt, vy + (hub_y + sine * gx + cosine * gy) / dt
