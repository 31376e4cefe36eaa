"""Cuts cells into pieces along the walls, and links the pieces.

Two neighbouring samples are parted if a wall passes between them. A piece is a set of a cell's
samples that hang together, so the two sides of a wall never share a pressure, at any slant.
"""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.mesh import NONE, SAMPLES, Grid, Indices, key_at

ALL = -1  # every sample; bit 8 · row + column stands for one
_NOT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F
_NOT_LAST_ROW = 0x00FFFFFFFFFFFFFF


@inline
def piece_at(cell: Any, pieces: Records, sample: int) -> int:
    piece: int = cell.first
    while not pieces[piece].samples >> sample & 1:
        piece += 1
    return piece


@routine
def _crossing(cell: Any, wall: Any, axis: int, lane: int) -> tuple[int, float]:
    """Where a wall crosses one of a cell's lines of samples that run along `axis`.

    Gives the sample before the crossing, or NONE, and how far along the wall it is. Cells agree
    about the lines they share, because each works this out from the same numbers.
    """
    if axis == 0:
        start, span, level, rise, place, line = (
            wall.x,
            wall.dx,
            wall.y,
            wall.dy,
            cell.column,
            cell.row,
        )
    else:
        start, span, level, rise, place, line = (
            wall.y,
            wall.dy,
            wall.x,
            wall.dx,
            cell.row,
            cell.column,
        )
    height = line + (lane + 0.5) / SAMPLES
    if (level > height) == (level + rise > height):
        return NONE, 0.0
    along = (height - level) / rise
    step = math.floor((start + along * span) * SAMPLES - 0.5) - place * SAMPLES
    if not 0 <= step < SAMPLES:
        return NONE, 0.0
    return (lane * SAMPLES + step if axis == 0 else step * SAMPLES + lane), along


@inline
def _flood(seed: int, open_x: int, open_y: int) -> int:
    reached = 0
    while seed != reached:
        reached = seed
        seed |= (seed & open_x) << 1 | (seed >> 1) & open_x
        seed |= (seed & open_y) << SAMPLES | (seed >> SAMPLES) & open_y
    return reached


@inline
def _mark_crossings(cell: Any, entries: Records, segments: Records) -> None:
    cell.shut_x = cell.shut_y = cell.gate_x = cell.gate_y = 0
    entry = cell.entry
    while entry != NONE:
        wall, entry = segments[entries[entry].segment], entries[entry].next
        across = up = 0
        for line in range(2 * SAMPLES):
            axis = line // SAMPLES
            sample, _ = _crossing(cell, wall, axis, line % SAMPLES)
            if sample != NONE:
                across, up = across | (1 - axis) << sample, up | axis << sample
        if wall.gate:
            cell.gate_x, cell.gate_y = cell.gate_x | across, cell.gate_y | up
        else:
            cell.shut_x, cell.shut_y = cell.shut_x | across, cell.shut_y | up


@kernel
def cut_cells(cells: Records, entries: Records, segments: Records, pieces: Records) -> int:
    """Returns how many pieces there are, even if `pieces` is too short for them."""
    count = 0
    for cell in cells:
        _mark_crossings(cell, entries, segments)
        cell.first = count
        cut_x, cut_y = cell.shut_x | cell.gate_x, cell.shut_y | cell.gate_y
        rest = ALL
        while rest:
            samples = ALL
            if cut_x | cut_y:
                open_x, open_y = ~cut_x & _NOT_LAST_COLUMN, ~cut_y & _NOT_LAST_ROW
                samples = _flood(rest & -rest, open_x, open_y)
            rest &= ~samples
            if count < len(pieces):
                piece = pieces[count]
                piece.samples, piece.entry, piece.droplet = samples, cell.entry, NONE
                piece.outflow = piece.wall_u = piece.wall_v = 0.0
                piece.lanes, piece.gated = 0, False
            count += 1
        cell.stop = count
    return count


@inline
def _next_sample(sample: int, axis: int) -> tuple[int, bool]:
    """The next sample along an axis, and whether it is in the next cell."""
    stride = SAMPLES if axis else 1
    if sample // stride % SAMPLES == SAMPLES - 1:
        return sample - (SAMPLES - 1) * stride, True
    return sample + stride, False


@inline
def _cell_beside(grid: Grid, chart: Indices, cell: Any, axis: int, steps: int) -> int:
    key = key_at(grid, cell.column + steps * (1 - axis), cell.row + steps * axis)
    found: int = chart[np.uint32(key)] - 1
    return found


@routine
def _link_lanes(
    cell: Any, other: Any, axis: int, pieces: Records, links: Records, count: int
) -> int:
    """Link two cells of which one is cut, a line of samples at a time. Returns the new count."""
    shut = cell.shut_y if axis else cell.shut_x
    last_low = last_high = NONE
    for lane in range(SAMPLES):
        sample = SAMPLES * (SAMPLES - 1) + lane if axis else SAMPLES * (lane + 1) - 1
        if shut >> sample & 1:
            continue
        low = piece_at(cell, pieces, sample)
        high = piece_at(other, pieces, lane if axis else SAMPLES * lane)
        pieces[low].lanes |= 1 << (2 * axis + 1) * SAMPLES + lane
        pieces[high].lanes |= 1 << 2 * axis * SAMPLES + lane
        fresh = low != last_low or high != last_high
        last_low, last_high = low, high
        count += fresh
        if count <= len(links):
            link = links[count - 1]
            link.low, link.high, link.axis = low, high, axis
            link.open = (0.0 if fresh else link.open) + 1 / SAMPLES
    return count


@inline
def _lanes_across(cell: Any, axis: int, low: int, high: int) -> int:
    """How many lines of samples run from one set to another through a gate inside the cell."""
    if axis:
        samples = cell.gate_y & ~cell.shut_y & _NOT_LAST_ROW & low & high >> SAMPLES
    else:
        samples = cell.gate_x & ~cell.shut_x & _NOT_LAST_COLUMN & low & high >> 1
    lanes = 0
    while samples:
        samples, lanes = samples & samples - 1, lanes + 1
    return lanes


@routine
def _link_gates(cell: Any, pieces: Records, links: Records, count: int) -> int:
    """Link the pieces of one cell. Returns the new count."""
    for one in range(cell.first, cell.stop):
        for other in range(one + 1, cell.stop):
            for way in range(4):
                axis, (low, high) = way & 1, (one, other) if way < 2 else (other, one)
                lanes = _lanes_across(cell, axis, pieces[low].samples, pieces[high].samples)
                if lanes:
                    pieces[low].gated = pieces[high].gated = True
                    if count < len(links):
                        link = links[count]
                        link.low, link.high, link.axis, link.open = low, high, axis, lanes / SAMPLES
                    count += 1
    return count


@kernel
def link_pieces(grid: Grid, chart: Indices, cells: Records, pieces: Records, links: Records) -> int:
    """Returns how many links there are, even if `links` is too short for them.

    A piece's links to earlier pieces come before its links to later ones.
    """
    count = 0
    for cell in cells:
        if cell.gate_x | cell.gate_y:
            count = _link_gates(cell, pieces, links, plain(count))
        rim = _cell_beside(grid, chart, cell, 0, -1) == NONE
        rim |= _cell_beside(grid, chart, cell, 1, -1) == NONE
        for axis in range(2):
            found = _cell_beside(grid, chart, cell, axis, 1)
            if found == NONE:
                rim = True
                continue
            other = cells[np.uint32(found)]
            shut = cell.shut_y if axis else cell.shut_x
            if shut == 0 and cell.stop - cell.first == 1 and other.stop - other.first == 1:
                if count < len(links):
                    link = links[np.uint32(count)]
                    link.low, link.high, link.axis, link.open = cell.first, other.first, axis, 1.0
                count += 1
            else:
                count = _link_lanes(cell, other, plain(axis), pieces, links, plain(count))
        for piece in range(np.uint32(cell.first), np.uint32(cell.stop)):
            pieces[piece].rim = rim
    return count


@kernel
def push_by_walls(
    grid: Grid, chart: Indices, cells: Records, entries: Records, segments: Records, pieces: Records
) -> None:
    """Give each piece the room that its moving walls make or take, and their velocity."""
    for cell in cells:
        for axis in range(0 if cell.entry == NONE else 2):
            done = 0  # two walls between the same samples push once
            entry = cell.entry
            while entry != NONE:
                wall = segments[entries[entry].segment]
                entry = entries[entry].next
                if wall.u == 0 and wall.v == 0 and wall.end_u == 0 and wall.end_v == 0:
                    continue
                for lane in range(SAMPLES):
                    sample, along = _crossing(cell, wall, axis, lane)
                    if sample == NONE or done >> sample & 1:
                        continue
                    done |= 1 << sample
                    u = wall.u + along * (wall.end_u - wall.u)
                    v = wall.v + along * (wall.end_v - wall.v)
                    before = pieces[piece_at(cell, pieces, sample)]
                    before.outflow += (v if axis else u) / SAMPLES
                    before.wall_u, before.wall_v = u, v
                    sample, leaves = _next_sample(sample, axis)
                    found = _cell_beside(grid, chart, cell, axis, int(leaves))
                    if found != NONE:
                        after = pieces[piece_at(cells[found], pieces, sample)]
                        after.outflow -= (v if axis else u) / SAMPLES
                        after.wall_u, after.wall_v = u, v
