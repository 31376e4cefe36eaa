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
from game.numerics.jit import inline, routine
from game.numerics.lanes import Lanes, lanes, load, store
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
_STEEP = 0.35  # a fall in fill towards a wall that is more than the noise
_STEPS = 4  # of the midpoint rule along a face

# What a piece gives the centres to its left, to its right, and in all. Each of those is by rows:
# below, in all, and above.
SHARE = record(left=("f4", 4), whole=("f4", 4), right=("f4", 4))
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


@routine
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
    """Find each droplet's piece and share out its area.

    A newborn droplet has no piece: it is not there as the tick begins.
    """
    for drop in range(len(places)):
        place = places[drop]
        found = NONE if homes[drop] == NONE else chart[np.uint32(homes[drop])] - 1
        if found == NONE or drops.state[drop] & NEWBORN:
            place.piece = NONE
            continue
        x, y = (drops.x[drop] - grid.left) * grid.scale, (drops.y[drop] - grid.bottom) * grid.scale
        x, y = x - np.floor(x), y - np.floor(y)
        place.piece, place.x, place.y = piece_at(cells[np.uint32(found)], pieces, faces, x, y), x, y
    for share in shares:
        _set(share, lanes(0, 0, 0, 0))
    for place in places:
        if place.piece != NONE:
            below, _, above = _weights(place.y)
            rows = lanes(below, 1, above, 0) * DROPLET_AREA
            _add(shares[np.uint32(place.piece)], _weights(place.x), rows)


@inline
def _integrals(x: float) -> Lanes:
    """Of `_weights`, from 0 to x."""
    before, _, after = _weights(np.float32(x))
    tails = lanes(before, 0, after, 0)
    return lanes(0.125, x, 0, 0) + tails * tails * lanes(-0.5, 0, 0.5, 0)


@routine
def share_capacity(
    cells: Records, arcs: Records, pieces: Records, faces: Records, shares: Records
) -> None:
    """A cut piece's is by Green's theorem: a sum of strips from the cell's left edge."""
    for cell in cells:
        if not cell.first_arc:
            _set(shares[np.uint32(cell.first)], lanes(0.125, 1, 0.125, 0))
            continue
        for index in range(np.uint32(cell.first), np.uint32(cell.stop)):
            _set(shares[index], lanes(0, 0, 0, 0))
        for arc in arcs[cell.first_arc : cell.stop_arc]:
            if arc.side == RIGHT:
                rows = _integrals(arc.stop) - _integrals(arc.start)
                _add(shares[np.uint32(cell.first + arc.piece)], _integrals(1.0), rows)
    for face in faces:
        if face.dy == 0:
            continue
        share, low = shares[np.uint32(face.piece)], _integrals(face.y)
        steps = 1 if face.dx == 0 else _STEPS
        dx, dy = (face.dx / _STEPS, face.dy / _STEPS) if steps > 1 else (0.0, face.dy)
        for step in range(steps):
            high = _integrals(face.y + dy * (step + 1))
            _add(share, _integrals(face.x + dx * (step + 0.5)), high - low)
            low = high


@inline
def _passing(pieces: Records, link: Any, across: int) -> tuple[Any, Any]:
    """The share of each piece's breadth from which the other can be seen through their link."""
    one = np.float32(1)
    if link.aperture == one:
        return one, one
    low, high = pieces[link.low].size[across], pieces[link.high].size[across]
    return min(link.aperture / low, one), min(link.aperture / high, one)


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
def _spread(pieces: Records, links: Records, water: Records, room: Records) -> None:
    """Pass the shares along the links, across and then up and down. What cannot pass stays."""
    for link in links:
        if link.axis == 0:
            low, high, (forth, back) = link.low, link.high, _passing(pieces, link, 1)
            _pass_across(water[low], water[high], forth, back)
            _pass_across(room[low], room[high], forth, back)
    for link in links:
        if link.axis == 1:
            low, high, (forth, back) = link.low, link.high, _passing(pieces, link, 0)
            _pass_up(water[low], water[high], forth, back)
            _pass_up(room[low], room[high], forth, back)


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


@routine
def measure_fill(
    pieces: Records,
    faces: Records,
    links: Records,
    water: Records,
    room: Records,
) -> None:
    """From the shares that `place_droplets` and `share_capacity` left."""
    _spread(pieces, links, water, room)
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
