"""Measures how full each piece is, and so tells water from air.

A droplet's area is shared between the nearest four centres, but only along links, so none of it
counts through a wall. The samples are shared out in the same way, which gives the room there is.
"""

from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.mesh import NONE, SAMPLES, Grid, Indices, key_at
from game.systems.liquid.pieces import ALL, piece_at

DROPLET_AREA = 0.25  # cells; a cell is two spacings wide
SURFACE = 0.5  # the fill at the water's surface
_SLIVER = 0.5  # a piece with less room holds too few droplets to judge by, and asks its neighbours
_WATER, _ROOM = 0, 1
_WHOLE = (0.125, 0.75, 0.125)  # how an uncut cell shares out, along each axis


@inline
def _hidden(cell: Any, entries: Records, segments: Records, x: float, y: float, to: Any) -> bool:
    """Whether a wall lies between two points."""
    entry = cell.entry
    while entry != NONE:
        wall = segments[entries[entry].segment]
        entry = entries[entry].next
        here = wall.dx * (y - wall.y) - wall.dy * (x - wall.x)
        there = wall.dx * (to[1] - wall.y) - wall.dy * (to[0] - wall.x)
        if (here > 0) != (there > 0):
            start = (to[0] - x) * (wall.y - y) - (to[1] - y) * (wall.x - x)
            if (start > 0) != (start + here - there > 0):
                return True
    return False


@inline
def _in_the_clear(cell: Any, x: float, y: float) -> bool:
    """Whether a point lies among the samples of a cell that is all one piece."""
    off = max(abs(x - cell.column - 0.5), abs(y - cell.row - 0.5))
    return bool(cell.stop - cell.first == 1 and off < 0.5 - 0.5 / SAMPLES)


@routine
def _cell_and_sample(
    grid: Grid, chart: Indices, cell: Any, entries: Records, segments: Records, x: float, y: float
) -> tuple[int, int]:
    """A sample beside a point and on its side of every wall. It may be in the next cell."""
    column, row = int(x * SAMPLES), int(y * SAMPLES)
    for attempt in range(9):
        i, j = column + (attempt + 1) % 3 - 1, row + (attempt // 3 + 1) % 3 - 1
        if not _hidden(cell, entries, segments, x, y, ((i + 0.5) / SAMPLES, (j + 0.5) / SAMPLES)):
            found = chart[key_at(grid, i // SAMPLES, j // SAMPLES)] - 1
            return found, j % SAMPLES * SAMPLES + i % SAMPLES
    return NONE, 0


@inline
def _share_out(shares: Records, piece: int, kind: int, x: float, y: float, area: float) -> None:
    """Add to the 3 × 3 centres round a piece, for a point (x, y) of its cell."""
    column, row = int(x >= 0.5), int(y >= 0.5)
    right, up = x + 0.5 - column, (y + 0.5 - row) * area
    own = shares[np.uint32(piece)].area[kind]
    own[row, column] += np.float32((1 - right) * (area - up))
    own[row, column + 1] += np.float32(right * (area - up))
    own[row + 1, column] += np.float32((1 - right) * up)
    own[row + 1, column + 1] += np.float32(right * up)


@kernel
def place_droplets(
    grid: Grid,
    chart: Indices,
    cells: Records,
    entries: Records,
    segments: Records,
    pieces: Records,
    x: Floats,
    y: Floats,
    homes: Indices,
    places: Records,
    shares: Records,
) -> None:
    """Find each droplet's piece and share out its area. `shares` starts as zeros."""
    for drop in range(len(x)):
        place = places[drop]
        place.piece = NONE
        found = NONE if homes[drop] == NONE else chart[np.uint32(homes[drop])] - 1
        if found == NONE:
            continue
        at_x, at_y = (x[drop] - grid.left) * grid.scale, (y[drop] - grid.bottom) * grid.scale
        cell = cells[np.uint32(found)]
        piece = cell.first
        if cell.entry != NONE and not _in_the_clear(cell, at_x, at_y):
            found, sample = _cell_and_sample(grid, chart, cell, entries, segments, at_x, at_y)
            if found == NONE:
                continue
            cell = cells[found]
            piece = piece_at(cell, pieces, sample)
        at_x, at_y = min(max(at_x - cell.column, 0.0), 1.0), min(max(at_y - cell.row, 0.0), 1.0)
        place.piece, place.x, place.y = piece, at_x, at_y
        _share_out(shares, piece, _WATER, at_x, at_y, DROPLET_AREA)


@inline
def _share_room(shares: Records, piece: int, samples: int) -> None:
    if samples == ALL:
        for j in range(3):
            for i in range(3):
                shares[piece].area[_ROOM, j, i] = _WHOLE[j] * _WHOLE[i]
        return
    step = 1 / SAMPLES
    for j in range(SAMPLES):
        for i in range(SAMPLES):
            if samples >> (j * SAMPLES + i) & 1:
                _share_out(shares, piece, _ROOM, (i + 0.5) * step, (j + 0.5) * step, step * step)


@kernel
def measure_fill(pieces: Records, links: Records, shares: Records) -> None:
    """Pass the shares along the links, across and then up and down. What cannot pass stays."""
    for index in range(len(pieces)):
        _share_room(shares, index, pieces[index].samples)
        area, rows = shares[index].area, shares[index].rows
        for kind in range(2):
            for row in range(3):
                rows[kind, row] = area[kind, row, 0] + area[kind, row, 1] + area[kind, row, 2]
    for link in links:
        if link.axis == 0:
            left, right, opening = shares[link.low], shares[link.high], link.open
            for kind in range(2):
                for row in range(3):
                    passed = opening * (left.area[kind, row, 2] - right.area[kind, row, 0])
                    left.rows[kind, row] -= passed
                    right.rows[kind, row] += passed
    for index in range(len(pieces)):
        piece, rows = pieces[index], shares[index].rows
        piece.water = rows[_WATER, 0] + rows[_WATER, 1] + rows[_WATER, 2]
        piece.room = rows[_ROOM, 0] + rows[_ROOM, 1] + rows[_ROOM, 2]
    for link in links:
        if link.axis == 1:
            low, high = pieces[link.low], pieces[link.high]
            below, above = shares[link.low].rows, shares[link.high].rows
            water = link.open * (below[_WATER, 2] - above[_WATER, 0])
            room = link.open * (below[_ROOM, 2] - above[_ROOM, 0])
            low.water -= water
            low.room -= room
            high.water += water
            high.room += room


@inline
def _ask(pieces: Records, sums: Floats, own: int, other: int) -> None:
    if pieces[own].room < _SLIVER:
        borrowed = 1 - pieces[own].room / _SLIVER
        sums[own, _WATER] += borrowed * pieces[other].water
        sums[own, _ROOM] += borrowed * pieces[other].room


@inline
def _look_across(pieces: Records, side: Any, own: int, other: int, opening: float) -> None:
    piece, fill = pieces[own], pieces[other].fill
    side.open += opening
    side.fill += opening * (fill - piece.fill)
    side.beyond = other
    piece.near |= fill > SURFACE
    piece.shore |= fill <= SURFACE


@kernel
def find_water(pieces: Records, links: Records, sides: Records, sums: Floats) -> int:
    """Number the pieces that are water, and return how many. `sides` starts as zeros."""
    for index in range(len(pieces)):
        sums[index, _WATER], sums[index, _ROOM] = pieces[index].water, pieces[index].room
    for link in links:
        _ask(pieces, sums, link.low, link.high)
        _ask(pieces, sums, link.high, link.low)
    for index in range(len(pieces)):
        piece = pieces[index]
        piece.fill = sums[index, _WATER] / sums[index, _ROOM]
        if piece.rim:
            piece.fill = min(piece.fill, SURFACE)
        piece.shore = piece.near = False
    for link in links:
        _look_across(pieces, sides[link.low, 2 * link.axis + 1], link.low, link.high, link.open)
        _look_across(pieces, sides[link.high, 2 * link.axis], link.high, link.low, link.open)
    count = 0
    for piece in pieces:
        # A lone thin spot is noise. As air it would implode, and keep the pool boiling.
        bubble = piece.near and not piece.shore and not piece.rim and piece.fill > SURFACE / 2
        piece.unknown = NONE
        if piece.fill > SURFACE or bubble:
            piece.unknown = count
            count += 1
    return count
