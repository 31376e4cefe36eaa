"""Measures how full each piece is, and from that how deep it lies below the surface.

A droplet's area is shared between the nearest four centres by the bilinear kernel, but only along
links, so none of it counts through a wall. Each piece's own area is shared out in the same way,
which gives the capacity. Their ratio is 1 in water and 1/2 at its surface.
"""

import math
from typing import Any

import numpy as np

from game.components import NEWBORN, Columns, Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.cut_cells import piece_at
from game.systems.liquid.mesh import (
    BOTTOM,
    DROPLET_AREA,
    LEFT,
    NONE,
    RIGHT,
    TOP,
    Indices,
    LiquidGrid,
    record,
)

SURFACE = 0.5  # the fill at the water's surface
_SLIVER = 0.5  # a piece of less capacity sees too few droplets to judge by, and asks its neighbours
_WATER, _CAPACITY = 0, 1
_WHOLE = (0.125, 0.75, 0.125)  # how an uncut cell shares out, along each axis
_STEEP = 0.35  # a fall in fill towards a wall that is more than the noise
_STEPS = 4  # of the midpoint rule along a face

# What a piece gives the 3 × 3 centres round it, of water and of capacity, and each row's sum.
SHARE = record(area=("f4", (2, 3, 3)), rows=("f4", (2, 3)))


@inline
def _share_droplet(share: Any, x: Any, y: Any) -> None:
    half, area = np.float32(0.5), np.float32(DROPLET_AREA)
    column, row = np.uint32(x >= half), np.uint32(y >= half)
    right, up = x + half - np.float32(column), (y + half - np.float32(row)) * area
    left, down = np.float32(1) - right, area - up
    share.area[_WATER, row, column] += left * down
    share.area[_WATER, row, column + 1] += right * down
    share.area[_WATER, row + 1, column] += left * up
    share.area[_WATER, row + 1, column + 1] += right * up


@kernel
def place_droplets(
    grid: LiquidGrid,
    chart: Indices,
    cells: Records,
    pieces: Records,
    faces: Records,
    drops: Columns,
    homes: Indices,
    places: Records,
    shares: Records,
) -> None:
    """Find each droplet's piece and share out its area. `shares` starts as zeros.

    A newborn droplet has no piece: it is not there as the tick begins.
    """
    for drop in range(len(places)):
        place = places[drop]
        place.piece = NONE
        found = NONE if homes[drop] == NONE else chart[np.uint32(homes[drop])] - 1
        if found == NONE or drops.state[drop] & NEWBORN:
            continue
        cell = cells[np.uint32(found)]
        x = (drops.x[drop] - grid.left) * grid.scale - cell.column
        y = (drops.y[drop] - grid.bottom) * grid.scale - cell.row
        piece = piece_at(cell, pieces, faces, x, y)
        place.piece, place.x, place.y = piece, x, y
        _share_droplet(shares[np.uint32(piece)], np.float32(x), np.float32(y))


@inline
def _integrals(x: float) -> tuple[float, float, float]:
    """From 0 to x, of the weights of the centre before a cell, its own, and the one after."""
    before, after = max(0.5 - x, 0.0), max(x - 0.5, 0.0)
    before, after = 0.125 - before * before / 2, after * after / 2
    return before, x - before - after, after


@routine
def _share_strip(share: Any, x: float, start: float, stop: float) -> None:
    """Add the capacity of the strip from the cell's left edge to x, between two heights."""
    across, low, high = _integrals(x), _integrals(start), _integrals(stop)
    for row in range(3):
        for column in range(3):
            share.area[_CAPACITY, row, column] += across[column] * (high[row] - low[row])


@routine
def _share_cut_cell(
    cell: Any, arcs: Records, pieces: Records, faces: Records, shares: Records
) -> None:
    """By Green's theorem round each piece."""
    for arc in arcs[cell.first_arc : cell.stop_arc]:
        if arc.side == RIGHT:
            _share_strip(shares[cell.first + arc.piece], 1.0, arc.start, arc.stop)
    for face in faces[pieces[cell.first].first_face : pieces[cell.stop - 1].stop_face]:
        steps = 0 if face.dy == 0 else 1 if face.dx == 0 else _STEPS
        for step in range(steps):
            x, y = face.x + face.dx * (step + 0.5) / steps, face.y + face.dy * step / steps
            _share_strip(shares[face.piece], x, y, y + face.dy / steps)


@inline
def _passing(pieces: Records, link: Any, across: int) -> tuple[Any, Any]:
    """The share of each piece's breadth from which the other can be seen through their link."""
    one = np.float32(1)
    if link.aperture == one:
        return one, one
    low, high = pieces[link.low].size[across], pieces[link.high].size[across]
    return min(link.aperture / low, one), min(link.aperture / high, one)


@inline
def _spread(pieces: Records, links: Records, shares: Records) -> None:
    """Pass the shares along the links, across and then up and down. What cannot pass stays."""
    for share in shares:
        for kind in range(2):
            for row in range(3):
                area = share.area
                share.rows[kind, row] = area[kind, row, 0] + area[kind, row, 1] + area[kind, row, 2]
    for link in links:
        if link.axis == 0:
            left, right = shares[link.low], shares[link.high]
            forth, back = _passing(pieces, link, 1)
            for kind in range(2):
                for row in range(3):
                    passed = forth * left.area[kind, row, 2] - back * right.area[kind, row, 0]
                    left.rows[kind, row] -= passed
                    right.rows[kind, row] += passed
    for index in range(len(pieces)):
        piece, rows = pieces[index], shares[index].rows
        piece.water = rows[_WATER, 0] + rows[_WATER, 1] + rows[_WATER, 2]
        piece.capacity = rows[_CAPACITY, 0] + rows[_CAPACITY, 1] + rows[_CAPACITY, 2]
        rows[_WATER, 1] = rows[_CAPACITY, 1] = 0.0  # from here on, what a sliver borrows
    for link in links:
        if link.axis == 1:
            low, high = pieces[link.low], pieces[link.high]
            below, above = shares[link.low].rows, shares[link.high].rows
            forth, back = _passing(pieces, link, 0)
            water = forth * below[_WATER, 2] - back * above[_WATER, 0]
            capacity = forth * below[_CAPACITY, 2] - back * above[_CAPACITY, 0]
            low.water -= water
            low.capacity -= capacity
            high.water += water
            high.capacity += capacity


@inline
def _ask(piece: Any, share: Any, other: Any, aperture: float) -> None:
    if piece.capacity < _SLIVER:
        weight = (1 - piece.capacity / _SLIVER) * aperture
        share.rows[_WATER, 1] += weight * other.water
        share.rows[_CAPACITY, 1] += weight * other.capacity


@routine
def _rise(pieces: Records, index: int, x: float, y: float) -> float:
    """The fill's gradient at a piece, times a vector."""
    piece, rise = pieces[index], 0.0
    for axis in range(2):
        change = opening = 0.0
        for side in range(2 * axis, 2 * axis + 2):
            if piece.beyond[side] != NONE:
                step = pieces[piece.beyond[side]].fill - piece.fill
                change += piece.open[side] * (step if side & 1 else -step)
                opening += piece.open[side]
        rise += (y if axis else x) * change / opening if opening else 0.0
    return rise


@routine
def _fill_at_centre(pieces: Records, index: int) -> float:
    """What the fill would be if the water ran on into the wall.

    A cut piece sees only the open part of its kernel, about a cell from the hidden part. Left so,
    the surface would bend at a beach, and a film would be held back on a slope.
    """
    piece = pieces[index]
    x, y = piece.open[LEFT] - piece.open[RIGHT], piece.open[BOTTOM] - piece.open[TOP]
    length, hidden = math.sqrt(x * x + y * y), 1 - min(piece.capacity, 1.0)
    if length == 0:
        return float(piece.fill)
    x, y, rise, opening = x / length, y / length, 0.0, 0.0
    for side in range(4):
        if piece.beyond[side] != NONE:
            rise += piece.open[side] * _rise(pieces, plain(piece.beyond[side]), x, y)
            opening += piece.open[side]
    rise = hidden * rise / opening + (1 - hidden) * _rise(pieces, index, x, y)
    # A gap between water and wall is not carried on, and one under half a cell is taken as closed:
    # it is mostly noise, and air would creep along it and break a siphon.
    rise = max(rise, 0.0) + 2 * max(-rise - _STEEP, 0.0)
    behind = min(piece.fill + rise, max(piece.fill, 1.0))
    return float(piece.fill + hidden * (behind - piece.fill))


@inline
def _depth(fill: Any) -> Any:
    """A flat surface at a distance d from a centre cuts (1 − d)² / 2 off the kernel."""
    lesser = max(min(fill, np.float32(1) - fill), np.float32(0))
    distance = np.float32(1) - math.sqrt(lesser + lesser)
    return distance if fill > SURFACE else -distance


@kernel
def measure_fill(
    cells: Records, arcs: Records, pieces: Records, faces: Records, links: Records, shares: Records
) -> None:
    for cell in cells:
        if cell.first_arc:
            _share_cut_cell(cell, arcs, pieces, faces, shares)
        else:
            for row in range(3):
                for column in range(3):
                    whole = _WHOLE[row] * _WHOLE[column]
                    shares[np.uint32(cell.first)].area[_CAPACITY, row, column] = whole
    _spread(pieces, links, shares)
    for link in links:
        low, high = pieces[link.low], pieces[link.high]
        _ask(low, shares[link.low], high, link.aperture)
        _ask(high, shares[link.high], low, link.aperture)
    for index in range(len(pieces)):
        piece, borrowed = pieces[index], shares[index].rows
        capacity = max(piece.capacity + borrowed[_CAPACITY, 1], np.float32(1e-12))
        piece.fill = (piece.water + borrowed[_WATER, 1]) / capacity
    for index in range(len(pieces)):
        piece = pieces[index]
        cut = piece.stop_face > piece.first_face
        piece.depth = _fill_at_centre(pieces, index) if cut else piece.fill
    for piece in pieces:
        # Water needs a neighbour on every open side.
        piece.fill = min(piece.depth, np.float32(SURFACE)) if piece.rim else piece.depth
        piece.depth = _depth(piece.fill)
