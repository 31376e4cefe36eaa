"""Gates: segments that span the narrow gaps at fixed walls' ends and corners. Lengths are in cells.

A cell with a gap inside it would be all one piece, as if it had no wall. A gate cuts the cell as a
wall does, but the pieces are linked across it, so the pressure feels how narrow the gap is.
"""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.mesh import NONE, SAMPLES, SEGMENT
from game.systems.liquid.runs import RUN, TOUCH, boxes_of, overlaps, touches, way_to

_WIDEST = 2.1  # the cells themselves resolve a wider gap
_GENTLE = 0.5  # the tangent of the sharpest bend that is not a corner
_MARGIN = 0.1  # inside a gate's ends, where droplets are aimed


def gates_among(segments: Records) -> Records:
    gates = np.zeros(2 * len(segments), SEGMENT)
    return gates[: find_gates(segments, boxes_of(segments), gates)].copy()


@inline
def _runs_on(one: Any, other: Any) -> bool:
    """Whether the second segment carries on from the end of the first with no corner."""
    along, across = one.dx * other.dx + one.dy * other.dy, one.dx * other.dy - one.dy * other.dx
    return bool(abs(across) <= _GENTLE * along) and touches(other, one.x + one.dx, one.y + one.dy)


@routine
def _juts(segments: Records, boxes: Floats, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether every barrier that meets at a point stays behind it, seen from a direction."""
    for run in range(len(boxes)):
        if not overlaps(boxes[run], x, y, x, y):
            continue
        for wall in segments[run * RUN : (run + 1) * RUN]:
            start, along = (wall.x - x) * dx + (wall.y - y) * dy, wall.dx * dx + wall.dy * dy
            length = math.sqrt(wall.dx * wall.dx + wall.dy * wall.dy)
            if max(start, start + along) > TOUCH * length and touches(wall, x, y):
                return False
    return True


@routine
def _gap_from(segments: Records, boxes: Floats, x: float, y: float) -> tuple[float, float]:
    """From an end or a corner to the nearest barrier that it juts towards: zeros if none."""
    least, gap_x, gap_y = _WIDEST * _WIDEST, 0.0, 0.0
    for run in range(len(boxes)):
        if not overlaps(boxes[run], x - _WIDEST, y - _WIDEST, x + _WIDEST, y + _WIDEST):
            continue
        for wall in segments[run * RUN : (run + 1) * RUN]:
            dx, dy = way_to(wall, x, y)
            squared = dx * dx + dy * dy
            if TOUCH * TOUCH <= squared < least and _juts(segments, boxes, x, y, dx, dy):
                least, gap_x, gap_y = squared, dx, dy
    return gap_x, gap_y


@kernel
def find_gates(segments: Records, boxes: Floats, gates: Records) -> int:
    count = 0
    for own in range(len(segments)):
        wall = segments[own]
        for end in range(2):
            joint = own + end
            if 0 < joint < len(segments) and _runs_on(segments[joint - 1], segments[joint]):
                continue
            x, y = wall.x + end * wall.dx, wall.y + end * wall.dy
            dx, dy = _gap_from(segments, boxes, x, y)
            if dx != 0 or dy != 0:
                gate = gates[count]
                gate.x, gate.y, gate.dx, gate.dy, gate.gate = x, y, dx, dy, True
                count += 1
    return count


@routine
def _stretched(samples: int, axis: int, along: float, across: float) -> float:
    lane, first, stop = min(int(across * SAMPLES), SAMPLES - 1), SAMPLES, 0
    for step in range(SAMPLES):
        if samples >> (step * SAMPLES + lane if axis else lane * SAMPLES + step) & 1:
            first, stop = min(first, step), step + 1
    return min(max((along * SAMPLES - first) / (stop - first), 0.0), 1.0) if stop else along


@inline
def between_sides(piece: Any, place: Any) -> tuple[Any, Any]:
    """How far a droplet is across and up its piece, 0 to 1. A gate is one of the piece's sides."""
    if not piece.gated:
        return place.x, place.y
    return (
        np.float32(_stretched(piece.samples, plain(0), place.x, place.y)),
        np.float32(_stretched(piece.samples, plain(1), place.y, place.x)),
    )


@routine
def aim(
    entry: int, entries: Records, segments: Records, x: float, y: float, dx: float, dy: float
) -> tuple[float, float]:
    """What to add to a tick's move, so that a droplet which is closing on a gate will go through.

    The mesh spreads a gate's flow over a whole side, so most droplets would meet the wall.
    """
    nearest, add_x, add_y = math.inf, 0.0, 0.0
    while entry != NONE:
        gate, entry = segments[entries[entry].segment], entries[entry].next
        if not gate.gate:
            continue
        way_x, way_y = way_to(gate, x, y)
        if way_x * way_x + way_y * way_y >= nearest:
            continue
        nearest, add_x, add_y = way_x * way_x + way_y * way_y, 0.0, 0.0
        width = math.sqrt(gate.dx * gate.dx + gate.dy * gate.dy)
        tx, ty, margin = gate.dx / width, gate.dy / width, min(_MARGIN, width / 2)
        height = (y - gate.y) * tx - (x - gate.x) * ty
        closing = (dx * ty - dy * tx) * (1 if height > 0 else -1)
        if closing > 0:
            ticks = max(abs(height) / closing, 1.0)
            lands = (x + ticks * dx - gate.x) * tx + (y + ticks * dy - gate.y) * ty
            add = (min(max(lands, margin), width - margin) - lands) / ticks
            # No more than gathers a cell's flow into one lane, so a stream passing by is let be.
            add = min(max(add, -SAMPLES * closing), SAMPLES * closing)
            add_x, add_y = add * tx, add * ty
    return add_x, add_y
