"""Measures how full each piece is, and from that how deep it lies below the surface.

A droplet's area is shared between the nearest four centres by the bilinear kernel, but only along
links, so none of it counts through a wall. Each piece's own area is shared out in the same way,
which gives the capacity. Their ratio is 1 in water and 1/2 at its surface.
"""

import math
from typing import Any

import numpy as np

from game.components import NEWBORN, Columns, Records
from game.numerics.arena import Arena, give_back, take, taken, zeros
from game.numerics.blocks import BLOCK
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import Lanes, greater, lanes, load, pair_sums, store
from game.systems.liquid.mesh import (
    BOTTOM,
    DROPLET_AREA,
    LEFT,
    NONE,
    RIGHT,
    TOP,
    Mesh,
    Places,
    record,
)
from game.systems.liquid.pieces import piece_at

SURFACE = 0.5  # the fill at the water's surface
_SLIVER = 0.5  # a piece of less capacity sees too few droplets to judge by, and asks its neighbours
_STEEP = 0.35  # a fall in fill towards a wall that is more than the noise

# What a piece gives the centres to its left, to its right, and in all. Each of those is by rows:
# below, in all, and above.
_SHARE = record(left=("f4", 4), whole=("f4", 4), right=("f4", 4))
_BELOW, _ALL, _ABOVE = range(3)


@inline
def _add(share: Any, across: Any, rows: Lanes) -> None:
    store(share.left, load(share.left) + rows * across[0])
    store(share.whole, load(share.whole) + rows * across[1])
    store(share.right, load(share.right) + rows * across[2])


@inline
def _set(share: Any, rows: Lanes) -> None:
    """To that of something which is spread evenly across the cell."""
    store(share.left, rows * 0.125)
    store(share.whole, rows)
    store(share.right, rows * 0.125)


@inline
def _weights(x: Any) -> tuple[Any, Any, Any]:
    off, zero = x - np.float32(0.5), np.float32(0)
    return max(zero, -off), np.float32(1), max(zero, off)


@inline
def _within_cell(at: float, edge: float, scale: float) -> float:
    at = (at - edge) * scale
    return float(at - np.floor(at))


@stage
def _place_droplets(cut: Mesh, drops: Columns, places: Places, shares: Records) -> None:
    """Find each droplet's piece and share out its area, in short loops with no branch to guess.

    A newborn droplet has no piece: it is not there as the tick begins.
    """
    grid, cells, split = cut.grid, on_stack(BLOCK, np.int32), on_stack(BLOCK, np.uint32)
    for start in range(0, len(drops.x), BLOCK):
        block = slice(start, min(start + BLOCK, len(drops.x)))
        x, y, homes, state = drops.x[block], drops.y[block], cut.homes[block], drops.state[block]
        pieces, across, up, count = places.piece[block], places.x[block], places.y[block], 0
        for at in range(len(x)):
            across[at] = _within_cell(x[at], grid.left, grid.scale)
            up[at] = _within_cell(y[at], grid.bottom, grid.scale)
        for at in range(len(x)):  # the chart's first cell is never in the mesh
            cells[at] = cut.chart[np.uint32(0 if state[at] & NEWBORN else max(homes[at], 0))] - 1
        for at in range(len(x)):
            cell = cut.cells[np.uint32(max(cells[at], 0))]
            pieces[at], split[np.uint32(count)] = cell.first | cells[at] >> 31, at
            count += (cells[at] != NONE) & (cell.stop - cell.first > 1)
        for own in split[:count]:
            exact_x = _within_cell(x[own], grid.left, grid.scale)
            exact_y = _within_cell(y[own], grid.bottom, grid.scale)
            cell = cut.cells[np.uint32(cells[own])]
            pieces[own] = piece_at(cell, cut.pieces, cut.faces, exact_x, exact_y)
        for at in range(len(x)):
            if pieces[at] != NONE:
                below, _, above = _weights(up[at])
                rows = lanes(below, 1, above, 0) * DROPLET_AREA
                _add(shares[np.uint32(pieces[at])], _weights(across[at]), rows)


@inline
def _integrals(x: float) -> Lanes:
    """Of `_weights`, from 0 to x."""
    before, _, after = _weights(np.float32(x))
    tails = lanes(before, 0, after, 0)
    return lanes(0.125, x, 0, 0) + tails * tails * lanes(-0.5, 0, 0.5, 0)


@inline
def _integrals_at(x: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The same three, at four places."""
    zero = lanes(0, 0, 0, 0)
    before, after = greater(0.5 - x, zero), greater(x - 0.5, zero)
    return 0.125 - before * before * 0.5, x, after * after * 0.5


@inline
def _dots(one: Lanes, others: tuple[Lanes, Lanes, Lanes]) -> Lanes:
    last = pair_sums(one * others[2], lanes(0, 0, 0, 0))
    return pair_sums(pair_sums(one * others[0], one * others[1]), last)


@stage
def _share_capacity(
    cells: Records, arcs: Records, pieces: Records, faces: Records, shares: Records
) -> None:
    """A cut piece's is by Green's theorem: a sum of strips from the cell's left edge."""
    for cell in cells:
        if not cell.first_arc:
            _set(shares[np.uint32(cell.first)], lanes(0.125, 1, 0.125, 0))
            continue
        for index in range(np.uint32(cell.first), np.uint32(cell.stop)):
            _set(shares[index], lanes(0, 0, 0, 0))
        at = arcs[np.uint32(cell.first_arc)].heads[RIGHT]
        while at != NONE:
            arc = arcs[np.uint32(at)]
            rows, at = _integrals(arc.stop) - _integrals(arc.start), arc.next
            _add(shares[np.uint32(cell.first + arc.piece)], _integrals(1.0), rows)
    for face in faces:  # a step of the midpoint rule in each lane
        if face.dy == 0:
            continue
        middles = _integrals_at(lanes(0.125, 0.375, 0.625, 0.875) * face.dx + face.x)
        starts = _integrals_at(lanes(0, 0.25, 0.5, 0.75) * face.dy + face.y)
        stops = _integrals_at(lanes(0.25, 0.5, 0.75, 1) * face.dy + face.y)
        rises = stops[0] - starts[0], stops[1] - starts[1], stops[2] - starts[2]
        share = shares[np.uint32(face.piece)]
        store(share.left, load(share.left) + _dots(middles[0], rises))
        store(share.whole, load(share.whole) + _dots(middles[1], rises))
        store(share.right, load(share.right) + _dots(middles[2], rises))


@inline
def _pass_across(left: Any, right: Any, forth: Any, back: Any) -> None:
    passed = load(left.right) * forth - load(right.left) * back
    store(left.whole, load(left.whole) - passed)
    store(right.whole, load(right.whole) + passed)


@inline
def _pass_up(low: Any, high: Any, forth: Any, back: Any) -> None:
    passed = low.whole[_ABOVE] * forth - high.whole[_BELOW] * back
    low.whole[_ALL] -= passed
    high.whole[_ALL] += passed


@inline
def _spread(apertures: Records, water: Records, room: Records) -> None:
    """Pass the shares through them, across and then up and down. What cannot pass stays."""
    for gap in apertures:
        if gap.axis == 0:
            _pass_across(water[gap.low], water[gap.high], gap.forth, gap.back)
            _pass_across(room[gap.low], room[gap.high], gap.forth, gap.back)
    for gap in apertures:
        if gap.axis == 1:
            _pass_up(water[gap.low], water[gap.high], gap.forth, gap.back)
            _pass_up(room[gap.low], room[gap.high], gap.forth, gap.back)


@inline
def _own_fill(piece: Any, water: Records, room: Records) -> Any:
    held, capacity = piece.water, piece.capacity
    if capacity < _SLIVER:
        trust = np.float32(1) - capacity / np.float32(_SLIVER)
        for side in range(4):
            weight, other = trust * piece.open[side], np.uint32(max(piece.beyond[side], 0))
            held += weight * water[other].whole[_ALL]
            capacity += weight * room[other].whole[_ALL]
    return held / max(capacity, np.float32(1e-12))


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
def _is_at_surface(pieces: Records, piece: Any) -> bool:
    """Whether it has both water and air within reach. If not, its exact fill does not matter."""
    least = most = piece.fill
    for beyond in piece.beyond:
        fill = piece.fill if beyond == NONE else pieces[np.uint32(beyond)].fill
        least, most = min(least, fill), max(most, fill)
    return bool((least <= SURFACE) & (most > 0))


@inline
def depth_of(piece: Any) -> Any:
    """Of the cell's centre below the surface, and negative above it.

    A flat surface at a distance d from a centre cuts (1 − d)² / 2 off the kernel.
    """
    lesser = max(min(piece.fill, np.float32(1) - piece.fill), np.float32(0))
    distance = np.float32(1) - math.sqrt(lesser + lesser)
    return distance if piece.fill > SURFACE else -distance


@stage
def measure_fill(arena: Arena, cut: Mesh, drops: Columns, places: Places) -> None:
    """Find each droplet's place too."""
    mark, pieces, faces = taken(arena), cut.pieces, cut.faces
    water, room = zeros(arena, _SHARE, len(pieces)), take(arena, _SHARE, len(pieces))
    _place_droplets(cut, drops, places, water)
    _share_capacity(cut.cells, cut.arcs, pieces, faces, room)
    _spread(cut.apertures, water, room)
    for index in range(len(pieces)):
        piece = pieces[index]
        piece.water, piece.capacity = water[index].whole[_ALL], room[index].whole[_ALL]
        fill = _own_fill(piece, water, room)
        # Water needs a neighbour on every open side.
        piece.fill = min(fill, np.float32(SURFACE)) if piece.rim else fill
    for at in range(len(faces)):
        own = np.uint32(faces[at].piece)
        piece, result = pieces[own], room[own].whole
        if piece.first_face == at:
            near = _is_at_surface(pieces, piece)
            result[_ALL] = _fill_at_centre(pieces, plain(own)) if near else piece.fill
    for face in faces:
        piece, fill = pieces[np.uint32(face.piece)], room[np.uint32(face.piece)].whole[_ALL]
        piece.fill = min(fill, np.float32(SURFACE)) if piece.rim else fill
    give_back(arena, mark)
