"""Links the pieces, across the open parts of cells' edges and across gates."""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine, stage
from game.systems.liquid.clipping import TINY, on_edge
from game.systems.liquid.mesh import DROPLET_AREA, NONE, Indices, LiquidGrid, key_at

# A jet leaves a sharp edge and narrows to this share of its gap (Kirchhoff, 1869). The mesh finds
# that across whole cells, but not within the one that holds the edge.
_CONTRACTION = math.pi / (math.pi + 2)


@inline
def _open_side(piece: Any, side: int, other: int, aperture: float) -> None:
    if aperture > piece.open[side]:
        piece.beyond[side] = other
    piece.open[side] += aperture


@inline
def _link(
    pieces: Records, links: Records, count: int, low: int, high: int, axis: int, aperture: float
) -> int:
    """Returns the new count."""
    before, after, one = pieces[np.uint32(low)], pieces[np.uint32(high)], np.float32(1)
    if count < len(links):
        link = links[np.uint32(count)]
        link.low, link.high, link.axis, link.width = low, high, axis, aperture
        link.forth = min(link.width / before.size[1 - axis], one)
        link.back = min(link.width / after.size[1 - axis], one)
    _open_side(before, 2 * axis + 1, high, aperture)
    _open_side(after, 2 * axis, low, aperture)
    return count + 1


@inline
def _link_wholes(
    pieces: Records, links: Records, count: int, low: Any, high: Any, axis: int
) -> int:
    """The same for two uncut cells, as most are."""
    if count < len(links):
        link = links[np.uint32(count)]
        link.low, link.high, link.axis = low, high, axis
        link.width = link.forth = link.back = 1.0
    pieces[low].beyond[2 * axis + 1], pieces[low].open[2 * axis + 1] = high, 1.0
    pieces[high].beyond[2 * axis], pieces[high].open[2 * axis] = low, 1.0
    return count + 1


@inline
def _link_arcs(
    cell: Any, other: Any, axis: int, arcs: Records, pieces: Records, links: Records, count: int
) -> int:
    """Link two cells of which one is cut, wherever their arcs overlap."""
    one = arcs[np.uint32(cell.first_arc)].heads[2 * axis + 1]
    while one != NONE:
        before, across = arcs[np.uint32(one)], arcs[np.uint32(other.first_arc)].heads[2 * axis]
        while across != NONE:
            after = arcs[np.uint32(across)]
            aperture = min(before.stop, after.stop) - max(before.start, after.start)
            if aperture > TINY:
                low, high = cell.first + before.piece, other.first + after.piece
                count = _link(pieces, links, count, low, high, axis, aperture)
            across = after.next
        one = before.next
    return count


@routine
def _link_gates(
    faces: Records, segments: Records, pieces: Records, links: Records, count: int
) -> int:
    """Link the pieces of one cell. A slanted gate is a link along each axis."""
    share = _CONTRACTION
    for face in faces:
        if face.segment >= 0 and segments[face.segment].mover != NONE:
            share = 1.0  # or water that moves with the wall would be squeezed
    for index in range(len(faces)):
        one = faces[index]
        if one.segment >= 0:
            continue
        for other in faces[index + 1 :]:
            if other.segment != one.segment or other.piece == one.piece:
                continue
            squared = one.dx * one.dx + one.dy * one.dy
            stop = ((other.x - one.x) * one.dx + (other.y - one.y) * one.dy) / squared
            start = stop + (other.dx * one.dx + other.dy * one.dy) / squared
            # A gap within one cell loses some of its head to the mesh, so it narrows less.
            spans = not (on_edge(one.x, one.y) or on_edge(one.x + one.dx, one.y + one.dy))
            spans &= min(pieces[one.piece].area, pieces[other.piece].area) > DROPLET_AREA / 2
            for axis in range(2):
                out = max(min(stop, 1.0) - max(start, 0.0), 0.0) * (-one.dx if axis else one.dy)
                out *= (1 + share) / 2 if spans else share
                low, high = (one.piece, other.piece) if out > 0 else (other.piece, one.piece)
                if abs(out) > TINY:
                    count = _link(pieces, links, count, plain(low), plain(high), axis, abs(out))
    return count


@stage
def link_pieces(
    grid: LiquidGrid,
    chart: Indices,
    cells: Records,
    segments: Records,
    arcs: Records,
    faces: Records,
    pieces: Records,
    links: Records,
) -> int:
    """Returns how many links there are, even if `links` is too short for them."""
    count = 0
    for cell in cells:
        whole = cell.first_arc == 0
        if cell.gated:
            own = faces[pieces[cell.first].first_face : pieces[cell.stop - 1].stop_face]
            count = _link_gates(own, segments, pieces, links, plain(count))
        rim = 0
        for axis in range(2):
            key = key_at(grid, cell.column, cell.row)
            stride = key_at(grid, 1 - axis, axis)
            rim |= (chart[np.uint32(key - stride)] == 0) << 2 * axis
            found = chart[np.uint32(key + stride)] - 1
            if found == NONE:
                rim |= 2 << 2 * axis
                continue
            other = cells[np.uint32(found)]
            if whole and other.first_arc == 0:
                low, high = np.uint32(cell.first), np.uint32(other.first)
                count = _link_wholes(pieces, links, count, low, high, axis)
            else:
                count = _link_arcs(cell, other, plain(axis), arcs, pieces, links, plain(count))
        if whole:
            pieces[np.uint32(cell.first)].rim = rim
        elif rim:
            for arc in arcs[cell.first_arc : cell.stop_arc]:
                pieces[cell.first + arc.piece].rim |= rim & 1 << arc.side
    for face in faces:
        piece = pieces[np.uint32(face.piece)]
        if face.segment < 0 and piece.area < 0.5:
            for beyond in piece.beyond:
                if beyond != NONE and pieces[beyond].gate == NONE:
                    pieces[beyond].gate = piece.gate
    return count
