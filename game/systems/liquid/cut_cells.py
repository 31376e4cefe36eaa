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
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.systems.liquid.clipping import TINY, find_cuts, on_edge
from game.systems.liquid.mesh import (
    BOTTOM,
    LEFT,
    NONE,
    RIGHT,
    TOP,
    Indices,
    LiquidGrid,
    key_at,
    place_of,
    record,
)

# Where a cut ends on the cell's edge: from 0 to 4, anticlockwise from the bottom left corner.
CROSSING = record(round="f8", end="f8", cut="i4", traced="?")

# How many of each kind of record the mesh holds so far.
COUNTS = record(pieces="i8", arcs="i8", faces="i8")

WHOLE_ARCS = 4  # the first arcs, which every uncut cell shares
_SIDES = (BOTTOM, RIGHT, TOP, LEFT)  # anticlockwise
_SHRINK = 1e-3  # of a face at each end, so that of two which meet, the one facing a point is nearer


@inline
def _round(x: float, y: float) -> float:
    if min(y, 1 - y) < min(x, 1 - x):
        return x if y < 0.5 else 3 - x
    return 4 - y if x < 0.5 else 1 + y


@routine
def _find_crossings(cuts: Records, count: int, crossings: Records) -> int:
    """In order, by insertion: a cell seldom has more than two."""
    found = 0
    for index in range(count):
        for end in range(2):
            x, y = cuts[index].x + end * cuts[index].dx, cuts[index].y + end * cuts[index].dy
            if on_edge(x, y):
                at, place = found, min(max(_round(x, y), 0.0), 4.0)
                while at > 0 and crossings[at - 1].round > place:
                    crossings[at] = crossings[at - 1]
                    at -= 1
                new = crossings[at]
                new.round, new.end, new.cut, new.traced = place, end, index, False
                found += 1
    return found


@routine
def _add_arcs(arcs: Records, counts: Any, piece: int, start: float, stop: float) -> float:
    """One for each side that a stretch of the edge lies on. Returns its length."""
    for quarter in range(int(start), math.ceil(stop)):
        low, high = max(start - quarter, 0.0), min(stop - quarter, 1.0)
        if high - low > TINY:
            arc = arcs[counts.arcs]
            arc.side, arc.piece = _SIDES[quarter & 3], piece
            arc.start, arc.stop = (1 - high, 1 - low) if quarter & 2 else (low, high)
            counts.arcs += 1
    return stop - start


@routine
def _add_face(faces: Records, counts: Any, cut: Any, start: float, stop: float) -> None:
    face = faces[counts.faces]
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
def _start_piece(piece: Any, index: int, cell: Any, face: int) -> None:
    """As a whole cell."""
    piece.cell, piece.entry, piece.first_face, piece.stop_face = index, cell.entry, face, face
    piece.place = place_of(cell.column, cell.row)
    piece.low[0] = piece.low[1] = piece.source = piece.drain = piece.suction = 0.0
    piece.size[0] = piece.size[1] = piece.area = 1.0
    piece.gate, piece.ported = NONE, False
    piece.port, piece.rim, piece.gated, piece.vented = NONE, 0, False, False
    for side in range(4):
        piece.beyond[side], piece.open[side] = NONE, 0.0


@routine
def _measure(piece: Any, cell: Any, arcs: Records, faces: Records, segments: Records) -> None:
    """Its area by Green's theorem, its bounding box, and how fast its faces move."""
    area, left, right, bottom, top = 0.0, 1.0, 0.0, 1.0, 0.0
    for arc in arcs:
        area += arc.stop - arc.start if arc.side == RIGHT else 0.0
        if arc.side < BOTTOM:
            left, right = min(left, arc.side), max(right, arc.side)
            bottom, top = min(bottom, arc.start), max(top, arc.stop)
        else:
            left, right = min(left, arc.start), max(right, arc.stop)
            bottom, top = min(bottom, arc.side - BOTTOM), max(top, arc.side - BOTTOM)
    for index, face in enumerate(faces):
        x, y = face.x + face.dx / 2, face.y + face.dy / 2
        area += x * face.dy
        left, right = min(left, face.x), max(right, face.x)
        bottom, top = min(bottom, face.y), max(top, face.y)
        face.u, face.v, face.column, face.row = 0.0, 0.0, cell.column, cell.row
        if face.segment < 0:
            piece.gated, piece.gate = True, piece.first_face + index
            continue
        wall = segments[face.segment]
        piece.vented |= wall.plane
        if not (wall.u or wall.v or wall.end_u or wall.end_v):
            continue
        along = (cell.column + x - wall.x) * wall.dx + (cell.row + y - wall.y) * wall.dy
        along /= wall.dx * wall.dx + wall.dy * wall.dy
        face.u, face.v = (
            wall.u + along * (wall.end_u - wall.u),
            wall.v + along * (wall.end_v - wall.v),
        )
    piece.area, piece.low[0], piece.low[1] = max(area, TINY), left, bottom
    piece.size[0], piece.size[1] = max(right - left, TINY), max(top - bottom, TINY)


@routine
def _trace(
    cuts: Records,
    crossings: Records,
    first: int,
    piece: int,
    arcs: Records,
    faces: Records,
    counts: Any,
) -> None:
    """Go round one piece, from the arc that starts at a crossing."""
    at, count = first, len(crossings)
    while not crossings[at].traced:
        crossings[at].traced = True
        end = at + 1 if at + 1 < count else 0
        _add_arcs(arcs, counts, piece, crossings[at].round, crossings[end].round + 4 * (end == 0))
        while cuts[crossings[at].cut].root != cuts[crossings[end].cut].root:
            at = (at if at else count) - 1
        _follow_walls(cuts, crossings[end], crossings[at], faces, counts)


@inline
def _is_surrounded(grid: LiquidGrid, chart: Indices, cell: Any) -> bool:
    key, across, up = key_at(grid, cell.column, cell.row), key_at(grid, 1, 0), key_at(grid, 0, 1)
    beside = min(chart[np.uint32(key - across)], chart[np.uint32(key + across)])
    return bool(min(beside, chart[np.uint32(key - up)], chart[np.uint32(key + up)]))


@inline
def _starts_in_solid(crossing: Any, cuts: Records, segments: Records) -> bool:
    segment = cuts[np.uint32(crossing.cut)].segment
    return bool(segment >= 0 and crossing.end == 1 and segments[np.uint32(segment)].solid)


@routine
def cut_cells(
    grid: LiquidGrid,
    chart: Indices,
    cells: Records,
    entries: Records,
    segments: Records,
    cuts: Records,
    crossings: Records,
    pieces: Records,
    arcs: Records,
    faces: Records,
    tally: Records,
) -> bool:
    """Count the records in `tally`. Returns False if there may be too little room for them.

    A piece inside a solid is left out, unless its cell would have none or is at the mesh's rim,
    where regions.py needs it.
    """
    counts = tally[0]
    counts.pieces = counts.arcs = counts.faces = 0
    _add_arcs(arcs, counts, plain(0), 0.0, 4.0)
    for index in range(len(cells)):
        cell, count, found = cells[index], plain(0), 0
        if cell.entry != NONE:
            count = find_cuts(cell, entries, segments, cuts)
            found = _find_crossings(cuts, count, crossings)
        if counts.pieces + found >= len(pieces):
            return False
        cell.first, cell.first_arc = counts.pieces, counts.arcs
        for turn in range(2 * found):
            if turn == found and counts.pieces > cell.first and _is_surrounded(grid, chart, cell):
                break
            first = turn if turn < found else turn - found
            if crossings[first].traced or (
                turn < found and _starts_in_solid(crossings[first], cuts, segments)
            ):
                continue
            # A piece passes each cut at most once on each side, and once more at each crossing.
            most = 2 * (count + found) + 4
            if counts.arcs + most > len(arcs) or counts.faces + most > len(faces):
                return False
            arc, face, piece = counts.arcs, counts.faces, pieces[np.uint32(counts.pieces)]
            _trace(cuts, crossings[:found], first, counts.pieces - cell.first, arcs, faces, counts)
            if counts.arcs == arc:  # between two walls that coincide
                counts.faces = face
                continue
            _start_piece(piece, index, cell, face)
            piece.stop_face = counts.faces
            _measure(piece, cell, arcs[arc : counts.arcs], faces[face : counts.faces], segments)
            counts.pieces += 1
        cell.stop_arc = counts.arcs
        if not found:
            _start_piece(pieces[np.uint32(counts.pieces)], index, cell, counts.faces)
            cell.first_arc, cell.stop_arc = 0, WHOLE_ARCS
            counts.pieces += 1
        cell.stop = counts.pieces
    return True


@routine
def piece_among(cell: Any, pieces: Records, faces: Records, x: float, y: float) -> int:
    """The piece of a cut cell that holds a point: that of the nearest face turned towards it."""
    found, least = cell.first, math.inf
    for index in range(pieces[cell.first].first_face, pieces[cell.stop - 1].stop_face):
        face = faces[index]
        off_x, off_y = x - face.x, y - face.y
        if face.dx * off_y >= face.dy * off_x:
            along = (off_x * face.dx + off_y * face.dy) / (face.dx * face.dx + face.dy * face.dy)
            along = min(max(along, _SHRINK), 1 - _SHRINK)
            off_x, off_y = off_x - along * face.dx, off_y - along * face.dy
            if off_x * off_x + off_y * off_y < least:
                found, least = face.piece, off_x * off_x + off_y * off_y
    return int(found)


@inline
def piece_at(cell: Any, pieces: Records, faces: Records, x: float, y: float) -> int:
    """The piece that holds a point, which is measured from the cell's corner."""
    if cell.stop - cell.first == 1:
        return int(cell.first)
    first, last = pieces[np.uint32(cell.first)], pieces[np.uint32(cell.stop - 1)]
    if last.stop_face - first.first_face == 2:  # one straight cut, as most are
        face = faces[np.uint32(first.first_face)]
        behind = face.dx * (y - face.y) < face.dy * (x - face.x)
        return int(faces[np.uint32(first.first_face + behind)].piece)
    return piece_among(cell, pieces, faces, x, y)
