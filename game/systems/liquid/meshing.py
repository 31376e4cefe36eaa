"""Builds a tick's mesh: the cells, their pieces, and the links between those."""

import math
from typing import NamedTuple

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import kernel
from game.numerics.scratch import Scratch
from game.numerics.sorting import radix_sort
from game.scene.params import Box
from game.systems.liquid import mesh
from game.systems.liquid.apertures import link_pieces
from game.systems.liquid.cells import (
    BORDER,
    MOST_PER_DROPLET,
    chart_cells,
    list_dry_cells,
    list_wet_cells,
)
from game.systems.liquid.clipping import CUT, CUTS_PER_SEGMENT
from game.systems.liquid.cut_cells import COUNTS, CROSSING, cut_cells
from game.systems.liquid.mesh import Indices, LiquidGrid, Mesh

_HEADROOM = 0.25  # of the world's size on each side, for water that gravity will bring back
# Cells by which the grid is shifted, so that no wall a person draws runs along an edge.
_SHIFT = (math.sqrt(2) * 1e-4, math.sqrt(7) * 1e-4)
_BUILT, _TOO_MANY_CELLS, _TOO_MANY_CUTS = range(3)


class _Work(NamedTuple):
    keys: Indices  # of the cells that the chart holds
    spare: Indices
    cuts: Records
    crossings: Records
    tally: Records


def grid_for(bounds: Box, spacing: float) -> LiquidGrid:
    """Cells two spacings wide, with edges along the world's left and bottom."""
    left, bottom, right, top = bounds
    size = 2 * spacing
    across, up = math.ceil((right - left) / size), math.ceil((top - bottom) / size)
    beside, below = (BORDER + 1 + int(_HEADROOM * cells) for cells in (across, up))
    left, bottom = left - (beside + _SHIFT[0]) * size, bottom - (below + _SHIFT[1]) * size
    return LiquidGrid(left, bottom, 1 / size, across + 2 * beside, up + 2 * below)


class Mesher:
    def __init__(self, grid: LiquidGrid) -> None:
        self._grid, self._scratch = grid, Scratch()
        self._chart = np.zeros((grid.columns + grid.rows) * grid.rows, np.int32)
        self._tally = np.zeros(1, COUNTS)
        self._spare = 64  # room for what walls add; it grows as needed
        self._room, self._work = self._make_room(0, np.zeros(0, mesh.SEGMENT))

    def round_water(
        self, x: Floats, y: Floats, segments: Records, ports: Records, traps: bool
    ) -> Mesh | None:
        """The mesh for droplets at (x, y), or None if they are all thin spray.

        If the air `traps`, it takes in every wall, drain and outlet too. It lasts until the next.
        """
        while lack := _build(self._room, self._work, x, y, segments, ports, traps):
            self._spare *= 2 if lack == _TOO_MANY_CUTS else 1
            self._chart[self._work.keys[: self._tally["cells"][0]]] = 0
            self._room, self._work = self._make_room(len(x), segments)
        room, (cells, pieces, arcs, faces, apertures) = self._room, self._tally.item()
        if not cells:
            return None
        listed = room.cells[:cells], room.entries, segments
        made = room.pieces[:pieces], room.arcs[:arcs], room.faces[:faces]
        return Mesh(*room[:3], *listed, *made, room.apertures[:apertures])

    def _make_room(self, droplets: int, segments: Records) -> tuple[Mesh, _Work]:
        room, spare = self._scratch.at_least, self._spare
        homes = room("homes", np.int32, droplets)
        cells = room("cells", mesh.CELL, self._tally["cells"][0] + 1)
        keys = max(min(MOST_PER_DROPLET * len(homes), len(self._chart)) + 1, len(cells))
        self._tally["cells"] = 0
        empty = Mesh(
            self._grid,
            self._chart,
            homes,
            cells,
            room("entries", mesh.ENTRY, spare),
            segments[:0],
            room("pieces", mesh.PIECE, len(cells) + spare),
            room("arcs", mesh.ARC, 4 * spare),
            room("faces", mesh.FACE, 2 * spare),
            room("apertures", mesh.APERTURE, 2 * (len(cells) + spare)),
        )
        lists = room("keys", np.int32, keys), room("spare", np.int32, len(cells))
        cuts = room("cuts", CUT, CUTS_PER_SEGMENT * len(segments) + 1)
        return empty, _Work(*lists, cuts, room("crossings", CROSSING, 2 * len(cuts)), self._tally)


@kernel
def _build(
    room: Mesh, work: _Work, x: Floats, y: Floats, segments: Records, ports: Records, traps: bool
) -> int:
    grid, chart, entries, counts = room.grid, room.chart, room.entries, work.tally[0]
    if len(x) > len(room.homes) or CUTS_PER_SEGMENT * len(segments) >= len(work.cuts):
        return _TOO_MANY_CELLS
    stale, homes = work.keys[: counts.cells], room.homes[: len(x)]
    counts.cells = list_wet_cells(grid, x, y, stale, chart, homes, work.keys)
    if not counts.cells:
        return _BUILT
    if traps:
        counts.cells = list_dry_cells(grid, segments, ports, chart, work.keys, counts.cells)
    if counts.cells >= len(room.cells):
        return _TOO_MANY_CELLS

    keys, cells = work.keys[: counts.cells], room.cells[: counts.cells]
    radix_sort(keys, work.spare)
    if chart_cells(grid, keys, segments, chart, cells, entries) > len(entries):
        return _TOO_MANY_CUTS
    pieces, arcs, faces = room.pieces, room.arcs, room.faces
    listed = Mesh(grid, chart, homes, cells, entries, segments, pieces, arcs, faces, room.apertures)
    if not cut_cells(listed, work.cuts, work.crossings, counts):
        return _TOO_MANY_CUTS
    counts.apertures = link_pieces(
        grid, chart, cells, segments, arcs, faces[: counts.faces], pieces, room.apertures
    )
    return _BUILT if counts.apertures <= len(room.apertures) else _TOO_MANY_CUTS
