"""Cuts cells into pieces along the walls, exactly, so that no pressure acts through a thin wall.

The walls' crossings divide a cell's edge into arcs. A piece's outline runs anticlockwise along an
arc, turns in along the wall that ends it, and comes out at the last crossing before that one of
the same tree of walls. So the pieces depend only on the crossings' order and on which walls touch,
and a tangle of walls cannot upset them. A loop of wall that lies wholly in a cell cuts nothing.
"""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.jit import inline, routine, stage
from game.systems.liquid.clipping import TINY, clip_walls, join_cuts, on_edge, runs_on
from game.systems.liquid.mesh import (
    BOTTOM,
    LEFT,
    NONE,
    RIGHT,
    TOP,
    Indices,
    LiquidGrid,
    Mesh,
    key_at,
    record,
)
from game.systems.liquid.pieces import measure_piece, start_piece

# Where a cut ends on the cell's edge: from 0 to 4, anticlockwise from the bottom left corner.
CROSSING = record(round="f8", end="f8", cut="i4", traced="?")

# How many of each kind of record the mesh holds so far.
COUNTS = record(cells="i8", pieces="i8", arcs="i8", faces="i8", apertures="i8")

WHOLE_ARCS = 4  # the first arcs, which every uncut cell shares
_SIDES = BOTTOM | RIGHT << 2 | TOP << 4 | LEFT << 6  # anticlockwise
_APART = 1e-6  # cells


@inline
def _round(x: float, y: float) -> float:
    level, upright = x if y < 0.5 else 3 - x, 4 - y if x < 0.5 else 1 + y
    return min(max(level if min(y, 1 - y) < min(x, 1 - x) else upright, 0.0), 4.0)


@routine
def _find_crossings(cuts: Records, count: int, crossings: Records) -> int:
    """In order, by insertion: a cell seldom has more than two."""
    found = 0
    for index in range(count):
        for end in range(2):
            x, y = cuts[index].x + end * cuts[index].dx, cuts[index].y + end * cuts[index].dy
            if on_edge(x, y):
                at, place = found, _round(x, y)
                while at > 0 and crossings[at - 1].round > place:
                    crossings[at] = crossings[at - 1]
                    at -= 1
                new = crossings[at]
                new.round, new.end, new.cut, new.traced = place, end, index, False
                found += 1
    return found


@inline
def _start_arcs(cell: Any, arcs: Records, counts: Any) -> None:
    cell.first_arc = counts.arcs
    for side in range(4):
        arcs[np.uint32(counts.arcs)].heads[side] = NONE


@inline
def _add_arcs(cell: Any, arcs: Records, counts: Any, start: float, stop: float) -> None:
    """Give the next piece one for each side that a stretch of the edge lies on."""
    heads = arcs[np.uint32(cell.first_arc)].heads
    for quarter in range(int(start), math.ceil(stop)):
        low, high = max(start - quarter, 0.0), min(stop - quarter, 1.0)
        if high - low > TINY:
            arc, side = arcs[np.uint32(counts.arcs)], np.uint32(_SIDES >> 2 * (quarter & 3) & 3)
            arc.side, arc.piece = side, counts.pieces - cell.first
            arc.start, arc.stop = (1 - high, 1 - low) if quarter & 2 else (low, high)
            arc.next, heads[side] = heads[side], counts.arcs
            counts.arcs += 1


@routine
def _add_face(faces: Records, counts: Any, cut: Any, start: float, stop: float) -> None:
    face = faces[np.uint32(counts.faces)]
    face.x, face.y = cut.x + start * cut.dx, cut.y + start * cut.dy
    face.dx, face.dy = (stop - start) * cut.dx, (stop - start) * cut.dy
    face.piece, face.segment = counts.pieces, cut.segment
    counts.faces += abs(face.dx) + abs(face.dy) > TINY


@routine
def _follow_walls(cuts: Records, into: Any, out: Any, faces: Records, counts: Any) -> None:
    """Add the faces on the way through a tree from one crossing to another, from both ends."""
    one, start, other, stop = into.cut, into.end, out.cut, out.end
    while one != other:
        if cuts[one].level >= cuts[other].level:
            _add_face(faces, counts, cuts[one], start, cuts[one].at)
            one, start = cuts[one].parent, cuts[one].on_parent
        else:
            _add_face(faces, counts, cuts[other], cuts[other].at, stop)
            other, stop = cuts[other].parent, cuts[other].on_parent
    _add_face(faces, counts, cuts[one], start, stop)


@inline
def _trace(
    room: Mesh, cell: Any, cuts: Records, crossings: Records, first: int, counts: Any
) -> None:
    """Go round one piece, from the arc that starts at a crossing."""
    at, count = first, len(crossings)
    while not crossings[at].traced:
        crossings[at].traced = True
        end = at + 1 if at + 1 < count else 0
        _add_arcs(
            cell, room.arcs, counts, crossings[at].round, crossings[end].round + 4 * (end == 0)
        )
        while cuts[crossings[at].cut].root != cuts[crossings[end].cut].root:
            at = (at if at else count) - 1
        _follow_walls(cuts, crossings[end], crossings[at], room.faces, counts)


@inline
def _is_surrounded(grid: LiquidGrid, chart: Indices, cell: Any) -> bool:
    key, across, up = key_at(grid, cell.column, cell.row), key_at(grid, 1, 0), key_at(grid, 0, 1)
    beside = min(chart[np.uint32(key - across)], chart[np.uint32(key + across)])
    return bool(min(beside, chart[np.uint32(key - up)], chart[np.uint32(key + up)]))


@inline
def _starts_in_solid(crossing: Any, cuts: Records, segments: Records) -> bool:
    segment = cuts[np.uint32(crossing.cut)].segment
    return bool(segment >= 0 and crossing.end == 1 and segments[np.uint32(segment)].solid)


@inline
def _end_piece(room: Mesh, index: int, arc: int, face: int, counts: Any) -> None:
    """Its arcs and faces are those from `arc` and `face` on."""
    cell, piece = room.cells[index], room.pieces[np.uint32(counts.pieces)]
    start_piece(piece, index, cell, face)
    piece.stop_face = counts.faces
    arcs, faces = room.arcs[arc : counts.arcs], room.faces[face : counts.faces]
    measure_piece(piece, cell, arcs, faces, room.segments)
    counts.pieces += 1


@inline
def _split(room: Mesh, index: int, cuts: Records, count: int, counts: Any) -> bool:
    """Make the two pieces of a cell that one wall crosses, with at most one blunt corner.

    Most cut cells are like that. Returns False, and does nothing, for any other.
    """
    backwards = count == 2 and runs_on(cuts[1], cuts[0])
    if not (count == 1 or backwards or (count == 2 and runs_on(cuts[0], cuts[1]))):
        return False
    cell = room.cells[index]
    first, last = cuts[np.uint32(backwards)], cuts[np.uint32(count - 1 - backwards)]
    x, y, solid = last.x + last.dx, last.y + last.dy, room.segments[np.uint32(last.segment)].solid
    enters, leaves = _round(first.x, first.y), _round(x, y)
    apart = abs(abs(leaves - enters) - 2) < 2 - _APART
    crosses = on_edge(first.x, first.y) & on_edge(x, y) & apart
    if not crosses or solid != room.segments[np.uint32(first.segment)].solid:
        return False
    sides = 1 if solid and _is_surrounded(room.grid, room.chart, cell) else 2
    for side in range(sides):  # right, then left
        arc, face = counts.arcs, counts.faces
        start, stop = (leaves, enters) if side else (enters, leaves)
        _add_arcs(cell, room.arcs, counts, start, stop + 4 * (stop < start))
        for at in range(count):
            _add_face(room.faces, counts, cuts[at], 1.0 - side, np.float64(side))
        _end_piece(room, index, arc, face, counts)
    cell.gated = False
    return True


@stage
def _cut_anyhow(
    room: Mesh, index: int, cuts: Records, count: int, crossings: Records, counts: Any
) -> bool:
    """Returns False if there may be too little room."""
    cell, walls, count = room.cells[index], count, join_cuts(cuts, count)
    cell.gated = count > walls
    found = _find_crossings(cuts, count, crossings)
    if counts.pieces + found >= len(room.pieces):
        return False
    for turn in range(2 * found):
        if (
            turn == found
            and counts.pieces > cell.first
            and _is_surrounded(room.grid, room.chart, cell)
        ):
            break
        first = turn if turn < found else turn - found
        if crossings[first].traced or (
            turn < found and _starts_in_solid(crossings[first], cuts, room.segments)
        ):
            continue
        # A piece passes each cut at most once on each side, and once more at each crossing.
        arc, face, most = counts.arcs, counts.faces, 2 * (count + found) + 4
        if arc + most > len(room.arcs) or face + most > len(room.faces):
            return False
        _trace(room, cell, cuts, crossings[:found], first, counts)
        if counts.arcs == arc:  # between two walls that coincide
            counts.faces = face
        else:
            _end_piece(room, index, arc, face, counts)
    return True


@stage
def cut_cells(room: Mesh, cuts: Records, crossings: Records, counts: Any) -> bool:
    """Count the records in `counts`. Returns False if there may be too little room for them.

    A piece inside a solid is left out, unless its cell would have none or is at the mesh's rim,
    where regions.py needs it.
    """
    counts.pieces = counts.arcs = counts.faces = room.cells[0].first = 0
    _start_arcs(room.cells[0], room.arcs, counts)
    _add_arcs(room.cells[0], room.arcs, counts, 0.0, 4.0)
    for index in range(len(room.cells)):
        cell = room.cells[index]
        cell.first, count = counts.pieces, clip_walls(cell, room.entries, room.segments, cuts)
        if counts.pieces + 2 > len(room.pieces):
            return False
        if count:
            if counts.arcs + 2 * WHOLE_ARCS > len(room.arcs) or counts.faces + 4 > len(room.faces):
                return False
            _start_arcs(cell, room.arcs, counts)
            if not (
                _split(room, index, cuts, count, counts)
                or _cut_anyhow(room, index, cuts, count, crossings, counts)
            ):
                return False
            cell.stop_arc = counts.arcs
        if counts.pieces == cell.first:
            cell.gated = False
            start_piece(room.pieces[np.uint32(counts.pieces)], index, cell, counts.faces)
            cell.first_arc, cell.stop_arc = 0, WHOLE_ARCS
            counts.pieces += 1
        cell.stop = counts.pieces
    return True
