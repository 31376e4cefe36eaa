"""Measures a piece of a cell from its outline, and finds the piece that holds a point."""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.jit import inline, routine
from game.systems.liquid.clipping import TINY
from game.systems.liquid.mesh import NONE, RIGHT, place_of

_SHRINK = 1e-3  # of a face at each end, so that of two which meet, the one facing a point is nearer


@inline
def start_piece(piece: Any, index: int, cell: Any, face: int) -> None:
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
def measure_piece(piece: Any, cell: Any, arcs: Records, faces: Records, segments: Records) -> None:
    """Its area by Green's theorem, its bounding box, and how fast its faces move."""
    area, left, right, bottom, top = 0.0, 1.0, 0.0, 1.0, 0.0
    for arc in arcs:
        area += (arc.stop - arc.start) * (arc.side == RIGHT)
        level, edge = np.float64(arc.side >> 1), np.float64(arc.side & 1)
        start, stop = level * (arc.start - edge), level * (arc.stop - edge)  # with no branch
        left, right = min(left, edge + start), max(right, edge + stop)
        bottom, top = min(bottom, arc.start - start), max(top, arc.stop - stop)
    for index, face in enumerate(faces):
        x, y = face.x + face.dx / 2, face.y + face.dy / 2
        area += x * face.dy
        left, right = min(left, face.x), max(right, face.x)
        bottom, top = min(bottom, face.y), max(top, face.y)
        face.u, face.v, face.column, face.row = 0.0, 0.0, cell.column, cell.row
        if face.segment < 0:
            piece.gated, piece.gate = True, piece.first_face + index
            continue
        wall = segments[np.uint32(face.segment)]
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
