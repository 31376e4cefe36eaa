"""Builds a tick's mesh: the cells, their pieces, and the links between those."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from game.components import Floats, Records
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
from game.systems.liquid.scratch import Scratch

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

    @contextmanager
    def round_water(
        self, x: Floats, y: Floats, segments: Records, ports: Records, traps: bool
    ) -> Iterator[Mesh | None]:
        """The unlinked mesh for droplets at (x, y), or None if they are all thin spray.

        If the air `traps`, it takes in every wall, drain and outlet too.
        """
        grid, chart, scratch = self._grid, self._chart, self._scratch
        homes = scratch.take("homes", np.int32, len(x))
        keys = scratch.at_least("keys", np.int32, min(MOST_PER_DROPLET * len(x), len(chart)) + 1)
        count = list_wet_cells(grid, x, y, chart, homes, keys)
        try:
            while count and traps:
                count = list_dry_cells(grid, segments, ports, chart, keys, count)
                if count < len(keys):
                    break
                listed, keys = keys, scratch.at_least("keys", np.int32, 2 * count)
                keys[:count] = listed
            keys[:count].sort()
            yield self._cut(keys[:count], homes, segments) if count else None
        finally:
            chart[keys[:count]] = 0

    def _cut(self, keys: Indices, homes: Indices, segments: Records) -> Mesh:
        grid, chart, scratch = self._grid, self._chart, self._scratch
        cells = scratch.take("cells", mesh.CELL, len(keys))
        entries = scratch.built(
            "entries",
            mesh.ENTRY,
            0,
            lambda out: chart_cells(grid, keys, segments, chart, cells, out),
        )
        pieces, arcs, faces = self._pieces(cells, entries, segments)
        return Mesh(
            grid, chart, homes, cells, entries, segments, pieces, arcs, faces, _NO_LINKS, _NO_LINKS
        )

    def link(self, cut: Mesh) -> Mesh:
        """The mesh with its links. Droplets can be placed in its pieces meanwhile."""
        parts = cut.grid, cut.chart, cut.cells, cut.segments, cut.arcs, cut.faces, cut.pieces
        # Each link but a gate's ends an arc, and a gate's face has one for each axis at most.
        most = 2 * len(cut.cells) + len(cut.arcs) + len(cut.faces)
        links = self._scratch.built("links", mesh.LINK, most, lambda out: link_pieces(*parts, out))
        return Mesh(*cut[:-2], links, _NO_LINKS)

    def _pieces(self, cells: Records, entries: Records, segments: Records) -> list[Records]:
        scratch, most = self._scratch, CUTS_PER_SEGMENT * len(segments) + 1
        cuts = scratch.take("cuts", CUT, most)
        crossings = scratch.take("crossings", CROSSING, 2 * most)
        spare = 2 * len(entries) + 8
        while True:
            pieces = scratch.at_least("pieces", mesh.PIECE, len(cells) + spare)
            arcs = scratch.at_least("arcs", mesh.ARC, 2 * spare)
            faces = scratch.at_least("faces", mesh.FACE, spare)
            made = pieces, arcs, faces
            if cut_cells(
                self._grid,
                self._chart,
                cells,
                entries,
                segments,
                cuts,
                crossings,
                *made,
                self._counts,
            ):
                return [each[:count] for each, count in zip(made, self._counts.item(), strict=True)]
            spare *= 2
