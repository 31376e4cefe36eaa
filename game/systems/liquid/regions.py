"""Tells water from air, and trapped air from the air outside.

Pieces of air that are linked form a region. The mesh leaves out the cells that hold nothing but
air, so a region also runs along each row from one cell of the mesh to the next. Every wall and
surface is in the mesh, so those runs are enough to join up its parts and to measure it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Records
from game.numerics.arena import Arena, give_back, take, taken
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, stage
from game.numerics.union_find import find_root
from game.systems.liquid.cells import BORDER
from game.systems.liquid.level_set import SURFACE
from game.systems.liquid.mesh import (
    APERTURE,
    HIGH,
    LEFT,
    LINK,
    LOW,
    NONE,
    RIGHT,
    Indices,
    LiquidGrid,
    Mesh,
    Rows,
    join_groups,
    record,
    row_of,
)

# Kept at the index of a region's first piece.
REGION = record(
    volume="f8",  # cells of air; infinite for the outside
    shore="f4",  # the apertures of its links to water
    pocket="i4",
    parent="i4",  # towards the first piece that no wall parts from this one
    largest="i4",  # a vessel's largest region of air, or NONE
    fed="?",  # a vessel holds a drain or an outlet
    vented="?",
    drained="?",
)

# A closed void of fewer cells than this is too small for the kernel to tell from uneven droplets.
# As air it would implode and keep the pool boiling, so it counts as water that is too thin.
_LEAST_VOID = 2.0

_WATER, _GATED = 1, 2


class _Sorting(NamedTuple):
    """Work space. The passes over the links read these, and not the far larger pieces."""

    kinds: NDArray[np.uint8]  # _WATER and _GATED, for each piece
    rows: Indices  # `row_of` each
    airs: Indices  # the pieces that are air
    last: Indices  # for each row of cells, the last piece seen that opens to the right
    shore: Records  # the apertures between water and air


@inline
def _list_air(cells: Records, pieces: Records, regions: Records, work: _Sorting) -> int:
    count = 0
    for index in range(len(pieces)):
        piece = pieces[index]
        water = piece.fill > SURFACE
        piece.parent, piece.shore, work.kinds[index] = index, False, water
        work.airs[np.uint32(count)], count = index, count + (not water)
    for index in work.airs[:count]:
        region = regions[np.uint32(index)]
        region.volume, region.shore, region.pocket = 0.0, 0.0, NONE
        region.vented = region.drained = False
        work.last[np.uint32(cells[np.uint32(pieces[np.uint32(index)].cell)].row)] = NONE
    return count


@inline
def _join_along_links(pieces: Records, links: Records, work: _Sorting) -> int:
    """It lists the links between water and air, and returns how many."""
    count = 0
    for link in links:
        waters = work.kinds[link.low] + work.kinds[link.high]
        if waters == 0:
            join_groups(pieces, link.low, link.high)
        elif waters == 1:
            work.shore[np.uint32(count)], count = link, count + 1
    return count


@inline
def _join_along_rows(
    grid: LiquidGrid,
    cells: Records,
    pieces: Records,
    airs: Indices,
    regions: Records,
    last: Indices,
) -> None:
    at = before = NONE
    for index in airs:
        piece, region = pieces[np.uint32(index)], regions[np.uint32(index)]
        if not piece.rim:
            continue
        cell = cells[np.uint32(piece.cell)]
        if piece.cell != at:
            at, before = piece.cell, last[np.uint32(cell.row)]
        inset = min(cell.column, grid.columns - cell.column, cell.row, grid.rows - cell.row)
        if inset < BORDER or (piece.rim & 1 << LEFT and before == NONE):
            region.volume = math.inf
        elif piece.rim & 1 << LEFT:
            region.volume += cell.column - cells[pieces[before].cell].column - 1
            join_groups(pieces, index, before)
        if piece.rim & 1 << RIGHT:
            last[np.uint32(cell.row)] = index


@inline
def _measure(pieces: Records, airs: Indices, shore: Records, regions: Records) -> None:
    """A region's volume is the water that it lacks, and that its shore lacks."""
    for index in airs:
        piece, own = pieces[np.uint32(index)], regions[np.uint32(index)]
        piece.parent = pieces[piece.parent].parent
        volume, own.volume = own.volume + piece.capacity - piece.water, 0.0
        region = regions[piece.parent]
        region.volume += volume
        region.vented |= piece.vented | piece.ported
        region.drained |= piece.drain > 0
    for link in shore:
        up = pieces[link.low].fill > SURFACE
        water, air = pieces[link.low if up else link.high], pieces[link.high if up else link.low]
        regions[air.parent].shore += link.width
        if not water.shore:
            regions[air.parent].volume += water.capacity - water.water
        water.shore = True


@stage
def _vent_vessels(pieces: Records, links: Records, regions: Records) -> None:
    """A closed vessel with a drain or an outlet under water breathes through its largest air."""
    for index in range(len(pieces)):
        region = regions[index]
        region.parent, region.largest, region.fed = pieces[index].parent, NONE, False
        if pieces[index].fill > SURFACE:
            region.volume = 0.0
    for link in links:
        one, other = find_root(regions, plain(link.low)), find_root(regions, plain(link.high))
        regions[max(one, other)].parent = min(one, other)
    for index in range(len(pieces)):
        vessel = regions[find_root(regions, index)]
        vessel.fed |= pieces[index].ported
        most = 0.0 if vessel.largest == NONE else regions[vessel.largest].volume
        if regions[index].volume > most:
            vessel.largest = index
    for vessel in regions:
        if vessel.fed and vessel.largest != NONE:
            regions[vessel.largest].vented = True


@inline
def _number(
    pieces: Records, regions: Records, traps: bool, work: _Sorting, rows: Rows
) -> tuple[int, int]:
    """Returns how many pieces are water, and how many pockets there are."""
    waters = pockets = 0
    for index in range(len(pieces)):
        piece, water = pieces[index], work.kinds[index] != 0
        piece.pocket, piece.shore = NONE, False
        if not water:
            region = regions[piece.parent]
            closed = region.shore > 0 and region.volume < math.inf and not region.drained
            water = closed and region.volume < _LEAST_VOID and not piece.rim
            if traps and closed and not region.vented and region.volume >= _LEAST_VOID:
                if region.pocket == NONE:
                    region.pocket, pockets = pockets, pockets + 1
                piece.pocket = region.pocket
        piece.unknown = work.rows[index] = waters if water else NONE
        rows[np.uint32(waters)] = index
        work.kinds[index], waters = _WATER * water + _GATED * piece.gated, waters + water
    return waters, pockets


@inline
def _list_links(arena: Arena, cut: Mesh, work: _Sorting, links: Records) -> tuple[int, int]:
    """Those within the water come first, and then the shore. Returns where each part stops."""
    pieces, later, inner, shore = cut.pieces, take(arena, LINK, len(links)), 0, 0
    for gap in cut.apertures:
        low, high, axis, aperture = gap.low, gap.high, gap.axis, gap.width
        one, other = work.kinds[low], work.kinds[high]
        wet = LOW * (one & _WATER) + HIGH * (other & _WATER)
        if wet == LOW + HIGH:
            kept, inner = links[np.uint32(inner)], inner + 1
        elif wet:
            kept, shore = later[np.uint32(shore)], shore + 1
            pieces[low].shore = pieces[high].shore = True
        else:
            continue
        kept.low, kept.high, kept.axis, kept.aperture, kept.wet = low, high, axis, aperture, wet
        kept.before, kept.after = work.rows[low], work.rows[high]
        kept.gated = (one | other) & _GATED
    for at in range(shore):
        links[inner + at] = later[at]
    return inner, inner + shore


@stage
def find_regions(
    arena: Arena,
    cut: Mesh,
    ports: Records,
    traps: bool,
    regions: Records,
    rows: Rows,
    links: Records,
) -> tuple[int, int, int, int]:
    """Number the pieces of water, and the pockets if the air `traps`, and list the links.

    Returns how many of each, and where among the links the shore starts.
    """
    mark, grid, cells, pieces = taken(arena), cut.grid, cut.cells, cut.pieces
    work = _Sorting(
        take(arena, np.uint8, len(pieces)),
        take(arena, np.int32, len(pieces)),
        take(arena, np.int32, len(pieces)),
        take(arena, np.int32, grid.rows),
        take(arena, APERTURE, len(links)),
    )
    airs = work.airs[: _list_air(cells, pieces, regions, work)]
    shore = work.shore[: _join_along_links(pieces, cut.apertures, work)]
    _join_along_rows(grid, cells, pieces, airs, regions, work.last)
    _measure(pieces, airs, shore, regions)
    sunken = False
    for port in ports:
        sunken |= port.piece != NONE and pieces[port.piece].fill > SURFACE
    if traps and sunken:
        _vent_vessels(pieces, cut.apertures, regions)
    waters, pockets = _number(pieces, regions, traps, work, rows)
    for index in airs[: len(airs) if pockets else 0]:
        work.rows[index] = row_of(pieces[index], waters)
    inner, stop = _list_links(arena, cut, work, links)
    give_back(arena, mark)
    return waters, pockets, stop, inner
