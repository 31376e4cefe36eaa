"""Builds a tick's mesh: the cells, their pieces, and the links between those."""

import math

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import kernel
from game.numerics.scratch import Scratch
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
from game.systems.liquid.mesh import NONE, Indices, LiquidGrid, Mesh

_HEADROOM = 0.25  # of the world's size on each side, for water that gravity will bring back
# Cells by which the grid is shifted, so that no wall a person draws runs along an edge.
_SHIFT = (math.sqrt(2) * 1e-4, math.sqrt(7) * 1e-4)
_NO_LINKS = np.zeros(0, mesh.LINK)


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
        self._counts = np.zeros(1, COUNTS)
        self._listed: Indices = np.zeros(0, np.int32)  # the keys that the chart holds
        self._spare = 64  # room for what walls add; it grows as needed

    def round_water(
        self, x: Floats, y: Floats, segments: Records, ports: Records, traps: bool
    ) -> Mesh | None:
        """The mesh for droplets at (x, y), or None if they are all thin spray.

        If the air `traps`, it takes in every wall, drain and outlet too. It lasts until the next.
        """
        grid, chart, scratch = self._grid, self._chart, self._scratch
        homes = scratch.take("homes", np.int32, len(x))
        keys = scratch.at_least("keys", np.int32, min(MOST_PER_DROPLET * len(x), len(chart)) + 1)
        # Until the count is known all the keys are stale, in case of an interrupt.
        stale, self._listed = self._listed, keys
        count = list_wet_cells(grid, x, y, stale, chart, homes, keys)
        while count and traps:
            count = list_dry_cells(grid, segments, ports, chart, keys, count)
            if count < len(keys):
                break
            listed, keys = keys, scratch.at_least("keys", np.int32, 2 * count)
            keys[:count], self._listed = listed, keys
        self._listed = keys[:count]
        self._listed.sort()
        return self._cut(self._listed, homes, segments) if count else None

    def _cut(self, keys: Indices, homes: Indices, segments: Records) -> Mesh:
        scratch, most = self._scratch, CUTS_PER_SEGMENT * len(segments) + 1
        cuts = scratch.take("cuts", CUT, most), scratch.take("crossings", CROSSING, 2 * most)
        given = self._grid, self._chart, homes, scratch.take("cells", mesh.CELL, len(keys))
        while True:
            entries = scratch.at_least("entries", mesh.ENTRY, self._spare)
            pieces = scratch.at_least("pieces", mesh.PIECE, len(keys) + self._spare)
            arcs = scratch.at_least("arcs", mesh.ARC, 4 * self._spare)
            faces = scratch.at_least("faces", mesh.FACE, 2 * self._spare)
            links = scratch.at_least("links", mesh.LINK, 2 * (len(keys) + self._spare))
            room = Mesh(*given, entries, segments, pieces, arcs, faces, links, _NO_LINKS)
            count = _build(keys, room, *cuts, self._counts)
            if count != NONE:
                stops = self._counts.item()
                made = pieces[: stops[0]], arcs[: stops[1]], faces[: stops[2]], links[:count]
                return Mesh(*given, entries, segments, *made, _NO_LINKS)
            self._spare *= 2


@kernel
def _build(keys: Indices, room: Mesh, cuts: Records, crossings: Records, tally: Records) -> int:
    """Returns how many links there are, or NONE if any array was too short."""
    grid, chart, cells, segments = room.grid, room.chart, room.cells, room.segments
    if chart_cells(grid, keys, segments, chart, cells, room.entries) > len(room.entries):
        return NONE
    pieces, arcs, faces = room.pieces, room.arcs, room.faces
    if not cut_cells(
        grid, chart, cells, room.entries, segments, cuts, crossings, pieces, arcs, faces, tally
    ):
        return NONE
    count = link_pieces(
        grid, chart, cells, segments, arcs, faces[: tally[0].faces], pieces, room.links
    )
    return count if count <= len(room.links) else NONE
