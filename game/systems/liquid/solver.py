"""One tick of the liquid, stage by stage."""

import math
from typing import NamedTuple

import numpy as np

from game.components import WET, Clock, Columns, Records
from game.numerics import threads
from game.scene.params import Box
from game.storage.droplets import DropletTable
from game.systems.force.field import ForceField
from game.systems.liquid import fill, flow, mesh, poisson, pressure
from game.systems.liquid.barriers import Barriers
from game.systems.liquid.bowls import bowls_among, spare
from game.systems.liquid.cells import BORDER, MOST_PER_DROPLET, chart_cells, list_cells
from game.systems.liquid.gates import gates_among
from game.systems.liquid.gathering import gather
from game.systems.liquid.mesh import Grid, Indices
from game.systems.liquid.pieces import cut_cells, link_pieces, push_by_walls
from game.systems.liquid.steering import steer, tick_of

_HEADROOM = 0.25  # of the world's size on each side, for water that gravity will bring back
# Cells by which the grid is shifted, so that no wall a person draws runs through a sample.
_SHIFT = (math.sqrt(2) * 1e-4, math.sqrt(7) * 1e-4)
# Of the solves for pressure and crowding. What either leaves undone the next tick takes up, but
# in still water it would show as a creep. Rough is a mean speed of half a cell a tick.
_STILL_TOLERANCES = (1e-3, 0.1)
_ROUGH_TOLERANCES = (0.03, 0.35)
_LEAST_REACH = 0.01  # cells from a centre to the surface
_WORK_PER_UNKNOWN = 3  # in rows of a pass over droplets, to judge whether a second thread will pay


def grid_for(bounds: Box, spacing: float) -> Grid:
    """Cells two spacings wide, with edges along the world's left and bottom."""
    left, bottom, right, top = bounds
    size = 2 * spacing
    across, up = math.ceil((right - left) / size), math.ceil((top - bottom) / size)
    beside, below = (BORDER + 1 + int(_HEADROOM * cells) for cells in (across, up))
    left, bottom = left - (beside + _SHIFT[0]) * size, bottom - (below + _SHIFT[1]) * size
    return Grid(left, bottom, 1 / size, across + 2 * beside, up + 2 * below)


class _Mesh(NamedTuple):
    cells: Records
    entries: Records
    segments: Records
    pieces: Records
    links: Records


class Solver:
    """Holds work space only: a tick's result follows from its arguments."""

    def __init__(self, bounds: Box, spacing: float) -> None:
        self.made_for = bounds, spacing
        self.grid = grid_for(bounds, spacing)
        self.barriers = Barriers(self.grid)
        self._chart = np.zeros((self.grid.columns + self.grid.rows) * self.grid.rows, np.int32)
        self._scratch = mesh.Scratch()

    def step(self, drops: Columns, segments: Records, field: ForceField, number: int) -> None:
        """Leave each wet droplet's velocity in `vx, vy` and its drift in `step_x, step_y`."""
        grid, chart, scratch, count = self.grid, self._chart, self._scratch, len(drops.x)
        homes = scratch.take("homes", np.int32, count)
        keys = scratch.take("keys", np.int32, min(MOST_PER_DROPLET * count, len(chart)) + 1)
        gravity = field.gravity
        slow = 4 * gravity / grid.scale  # the squared speed of a fall through two cells
        keys = keys[: list_cells(grid, drops, slow, chart, homes, keys)]
        if not len(keys):
            drops.state[:] &= np.uint8(255 - WET)
            return
        try:
            keys.sort()
            cut = self._cut(keys, segments)
            places = scratch.take("places", mesh.PLACE, count)
            shares = scratch.zeros("shares", mesh.SHARE, len(cut.pieces))
            fill.place_droplets(grid, chart, *cut[:4], drops.x, drops.y, homes, places, shares)
        finally:
            chart[keys] = 0
        pieces, links = cut.pieces, cut.links
        fill.measure_fill(pieces, links, shares)
        sides = scratch.zeros("sides", mesh.SIDE, len(pieces), 4)
        unknowns = fill.find_water(
            pieces, links, sides, scratch.take("sums", float, len(pieces), 2)
        )
        gather(drops, field, pieces, sides, places)
        self._project(cut, sides, unknowns, field, gravity)
        flow.complete(pieces, sides)
        tick = tick_of(number, field.dt, gravity)
        threads.share(steer, count, drops, grid, tick, *cut[1:4], sides, places)

    def _cut(self, keys: Indices, segments: Records) -> _Mesh:
        grid, chart, built = self.grid, self._chart, self._scratch.built
        cells = self._scratch.take("cells", mesh.CELL, len(keys))
        entries = built(
            "entries",
            mesh.ENTRY,
            0,
            lambda out: chart_cells(grid, keys, segments, chart, cells, out),
        )
        pieces = built(
            "pieces", mesh.PIECE, len(cells), lambda out: cut_cells(cells, entries, segments, out)
        )
        links = built(
            "links",
            mesh.LINK,
            2 * len(pieces),
            lambda out: link_pieces(grid, chart, cells, pieces, out),
        )
        push_by_walls(grid, chart, cells, entries, segments, pieces)
        return _Mesh(cells, entries, segments, pieces, links)

    def _project(
        self, cut: _Mesh, sides: Records, size: int, field: ForceField, gravity: float
    ) -> None:
        """Find the pressure and the crowding, and give the sides the flow that they make."""
        take, pieces, links, dt = self._scratch.take, cut.pieces, cut.links, field.dt
        diagonal, scale = take("diagonal", float, size), take("scale", float, size)
        values = take("values", float, 2 * size).reshape(2, size)
        work = take("work", float, 2 * poisson.WORK_ROWS * size).reshape(2, poisson.WORK_ROWS, size)
        couplings = take("couplings", mesh.COUPLING, len(links))
        bodies = self._scratch.zeros("bodies", float, len(pieces), 3)
        # A tick's fall is added to the reach, which keeps the shortest waves slower than a tick.
        reach = _LEAST_REACH + gravity * dt * dt * self.grid.scale
        fall = field.gravity_x * dt, field.gravity_y * dt

        count, speed = pressure.pose(
            pieces, links, sides, fall, reach, diagonal, couplings, *values
        )
        pressure.balance(pieces, values[0], values[1], bodies)
        poisson.factor(diagonal, couplings[:count], scale, work[0, 0])
        rough = min(2 * speed * dt * self.grid.scale, 1.0)
        tolerances = tuple(
            low + (high - low) * rough * rough
            for low, high in zip(_STILL_TOLERANCES, _ROUGH_TOLERANCES, strict=True)
        )
        load = min(_WORK_PER_UNKNOWN * size, 2 * threads.ROWS_PER_THREAD)
        threads.share(
            poisson.solve, load, diagonal, couplings[:count], scale, values, tolerances, work
        )
        pressure.press(pieces, links, sides, values[0], values[1], bodies)


def rehearse() -> None:
    """Run every kernel once, on a few droplets at one spot."""
    table = DropletTable(Clock(120))
    table.release(table.pools.open("", "#000000"), np.zeros((8, 2)), np.zeros((8, 2)), 1.0, 1.0)
    field = ForceField(0.01, gravity_y=-1.0)
    solver, segments = Solver((-1, -1, 1, 1), 0.1), np.zeros(0, mesh.SEGMENT)
    solver.step(table.live(), gates_among(segments), field, 0)
    spare(table.live(), solver.grid, bowls_among(segments, 0, 0.0, 1.0), 0.0)
