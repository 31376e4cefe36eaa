"""Tells water from air, and trapped air from the air outside.

Pieces of air that are linked form a region. The mesh leaves out the cells that hold nothing but
air, so a region also runs along each row from one cell of the mesh to the next. Every wall and
surface is in the mesh, so those runs are enough to join up its parts and to measure it.
"""

import math

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.cells import BORDER
from game.systems.liquid.level_set import SURFACE
from game.systems.liquid.mesh import (
    HIGH,
    LEFT,
    LOW,
    NONE,
    RIGHT,
    Indices,
    LiquidGrid,
    join_groups,
    record,
    row_of,
)

# Kept at the index of a region's first piece.
REGION = record(
    volume="f8",  # cells of air; infinite for the outside
    shore="f4",  # the apertures of its links to water
    pocket="i4",
    vessel="i4",  # towards the first piece that no wall parts from this one
    largest="i4",  # a vessel's largest region of air, or NONE
    fed="?",  # a vessel holds a drain or an outlet
    vented="?",
    drained="?",
)

# A closed void of fewer cells than this is too small for the kernel to tell from uneven droplets.
# As air it would implode and keep the pool boiling, so it counts as water that is too thin.
_LEAST_VOID = 2.0


@inline
def _join_along_rows(
    grid: LiquidGrid, cells: Records, pieces: Records, regions: Records, last: Indices
) -> None:
    """`last` holds, for each row, the last piece seen that opens to the right."""
    for cell in cells:
        last[np.uint32(cell.row)] = NONE
    for cell in cells:
        before = last[np.uint32(cell.row)]
        for index in range(np.uint32(cell.first), np.uint32(cell.stop)):
            rim = pieces[index].rim
            if not rim:
                continue
            inset = min(cell.column, grid.columns - cell.column, cell.row, grid.rows - cell.row)
            if inset < BORDER or (rim & 1 << LEFT and before == NONE):
                regions[index].volume = math.inf
            elif rim & 1 << LEFT:
                regions[index].volume += cell.column - cells[pieces[before].cell].column - 1
                join_groups(pieces, index, before)
            if rim & 1 << RIGHT:
                last[cell.row] = index


@inline
def _measure(pieces: Records, links: Records, regions: Records) -> None:
    """A region's volume is the water that it lacks, and that its shore lacks."""
    for index in range(len(pieces)):
        piece = pieces[index]
        piece.group = pieces[np.uint32(piece.group)].group
        if piece.fill <= SURFACE:
            own, regions[index].volume = regions[index].volume, 0.0
            region = regions[np.uint32(piece.group)]
            region.volume += own + piece.capacity - piece.water
            region.vented |= piece.vented | piece.ported
            region.drained |= piece.drain > 0
    for link in links:
        low, high = pieces[link.low], pieces[link.high]
        if (low.fill > SURFACE) != (high.fill > SURFACE):
            water, air = (low, high) if low.fill > SURFACE else (high, low)
            regions[air.group].shore += link.aperture
            if not water.shore:
                regions[air.group].volume += water.capacity - water.water
            water.shore = True


@inline
def _vessel_of(regions: Records, index: int) -> int:
    while regions[index].vessel != index:
        regions[index].vessel = regions[regions[index].vessel].vessel
        index = regions[index].vessel
    return index


@routine
def _vent_vessels(pieces: Records, links: Records, regions: Records) -> None:
    """A closed vessel with a drain or an outlet under water breathes through its largest air."""
    for index in range(len(pieces)):
        region = regions[index]
        region.vessel, region.largest, region.fed = pieces[index].group, NONE, False
    for link in links:
        one, other = _vessel_of(regions, plain(link.low)), _vessel_of(regions, plain(link.high))
        regions[max(one, other)].vessel = min(one, other)
    for index in range(len(pieces)):
        vessel = regions[_vessel_of(regions, index)]
        vessel.fed |= pieces[index].ported
        most = 0.0 if vessel.largest == NONE else regions[vessel.largest].volume
        if regions[index].volume > most:
            vessel.largest = index
    for vessel in regions:
        if vessel.fed and vessel.largest != NONE:
            regions[vessel.largest].vented = True


@inline
def _keep_wet_links(pieces: Records, links: Records, waters: int) -> int:
    count = 0
    for link in links:
        low, high, kept = pieces[link.low], pieces[link.high], links[np.uint32(count)]
        wet = LOW * (low.unknown != NONE) + HIGH * (high.unknown != NONE)
        kept.low, kept.high, kept.axis, kept.aperture = (
            link.low,
            link.high,
            link.axis,
            link.aperture,
        )
        kept.wet, kept.before, kept.after = wet, row_of(low, waters), row_of(high, waters)
        count += wet != 0
        if 0 < wet < LOW + HIGH:
            low.shore = high.shore = True
    return count


@kernel
def find_regions(
    grid: LiquidGrid,
    cells: Records,
    pieces: Records,
    links: Records,
    traps: bool,
    regions: Records,
    last: Indices,
) -> tuple[int, int, int]:
    """Number the pieces of water, and the pockets if the air `traps`, and keep the water's links.

    Returns how many of each.
    """
    for index in range(len(pieces)):
        piece, region = pieces[index], regions[index]
        piece.group, piece.shore = index, False
        region.volume, region.shore, region.pocket = 0.0, 0.0, NONE
        region.vented = region.drained = False
    for link in links:
        if pieces[link.low].fill <= SURFACE and pieces[link.high].fill <= SURFACE:
            join_groups(pieces, link.low, link.high)
    _join_along_rows(grid, cells, pieces, regions, last)
    _measure(pieces, links, regions)

    sunken = False
    for piece in pieces:
        sunken |= piece.ported and piece.fill > SURFACE
    if traps and sunken:
        _vent_vessels(pieces, links, regions)

    waters = pockets = 0
    for piece in pieces:
        region = regions[np.uint32(piece.group)]
        closed = region.shore > 0 and region.volume < math.inf and not region.drained
        piece.unknown = piece.pocket = NONE
        piece.shore = False
        if piece.fill > SURFACE or (closed and region.volume < _LEAST_VOID and not piece.rim):
            piece.unknown = waters
            waters += 1
        elif traps and closed and not region.vented and region.volume >= _LEAST_VOID:
            if region.pocket == NONE:
                region.pocket = pockets
                pockets += 1
            piece.pocket = region.pocket
    return waters, pockets, _keep_wet_links(pieces, links, waters)
