"""One tick of the liquid, stage by stage. docs/liquid.md gives the method."""

from typing import TYPE_CHECKING

import numpy as np

from game.components import Clock, Emitter, Records, Rotor
from game.numerics import threads
from game.numerics.scratch import Scratch
from game.scene.params import Box
from game.scene.settings import Liquid
from game.storage.droplets import DropletTable
from game.systems.force.field import ForceField
from game.systems.liquid import air_pockets, mesh, stages
from game.systems.liquid.air_pockets import MARKER, POCKET
from game.systems.liquid.boundary import Boundary, nozzle_ports
from game.systems.liquid.bowls import bowls_among, spare
from game.systems.liquid.grid_to_particle import scatter
from game.systems.liquid.level_set import SHARE
from game.systems.liquid.mesh import Mesh
from game.systems.liquid.meshing import Mesher, grid_for
from game.systems.liquid.ports import PORT
from game.systems.liquid.projection import Projection
from game.systems.liquid.regions import REGION, Sorting
from game.systems.liquid.system import TrappedAir
from game.systems.liquid.tick import Tick, tick_of

if TYPE_CHECKING:
    from game.systems.liquid.immersion import Immersion

_NO_MARKERS = np.zeros(0, MARKER)


class LiquidSolver:
    """Holds work space only: a tick's result follows from its arguments."""

    def __init__(self, bounds: Box, spacing: float) -> None:
        self.made_for = bounds, spacing
        self.grid = grid_for(bounds, spacing)
        self.boundary = Boundary(self.grid)
        self._mesher = Mesher(self.grid)
        self._scratch = Scratch()

    def step(
        self,
        table: DropletTable,
        liquid: Liquid,
        field: ForceField,
        segments: Records,
        ports: Records,
        air: TrappedAir,
        bodies: "Immersion | None" = None,
    ) -> None:
        """Leave each wet droplet's velocity in `vx, vy`, and its drift in `step_x, step_y`."""
        drops, tick = table.live(), tick_of(liquid, table.clock.elapsed, field.dt)
        markers, air.markers, traps = air.markers, None, tick.atmosphere > 0
        scratch, pressures = self._scratch, drops.contact.view(np.float32)
        cut = self._mesher.round_water(drops.x, drops.y, segments, ports, traps)
        if cut is None:
            table.dry()
            return
        places = scratch.take("places", mesh.PLACE, len(drops.x))
        shares = scratch.rows("shares", 2, len(cut.pieces), SHARE)
        regions = scratch.take("regions", REGION, len(cut.pieces))
        waters, trapped, links, inner = stages.find_water(
            cut, drops, ports, traps, places, shares, regions, self._sorting(cut)
        )
        if not waters:
            table.dry()
            return
        cut = Mesh(*cut[:-2], cut.links[:links], cut.links[inner:links])
        sums = scratch.take("sums", mesh.SUMS, len(cut.pieces))
        simple = scratch.take("simple", np.bool_, len(cut.pieces))
        kick = stages.to_grid(
            drops, pressures, field, places, cut.pieces, cut.links, ports, simple, sums
        )
        pockets = scratch.zeros("pockets", POCKET, trapped)
        if trapped:
            self._inherit(cut, regions, sums, markers, tick, pockets)

        projection = Projection(scratch, cut, sums, waters, pockets, tick, kick, bodies)
        projection.run()
        walls = cut.entries, cut.segments, cut.faces, ports
        given = drops, pressures, cut.grid, tick, *walls, cut.pieces, projection.flows, places
        threads.share(scatter, len(places), *given)
        if trapped:
            markers = np.empty(len(cut.pieces), MARKER)
            state = pockets, projection.pressures[waters:], tick
            count = air_pockets.leave_markers(cut.grid, cut.cells, cut.pieces, *state, markers)
            air.markers = markers[:count]

    def _sorting(self, cut: Mesh) -> Sorting:
        room, pieces = self._scratch.at_least, len(cut.pieces)
        return Sorting(
            room("kinds", np.uint8, pieces),
            room("rows", np.int32, pieces),
            room("airs", np.int32, pieces),
            room("last", np.int32, self.grid.rows),
            room("shore", mesh.LINK, len(cut.links)),
        )

    def _inherit(
        self,
        cut: Mesh,
        regions: Records,
        sums: Records,
        markers: Records | None,
        tick: Tick,
        pockets: Records,
    ) -> None:
        markers = _NO_MARKERS if markers is None else markers
        heirs = self._scratch.take("heirs", np.int32, markers["pocket"].max(initial=0) + 1)
        air_pockets.inherit(*cut.atlas, cut.shore, regions, sums, markers, tick, heirs, pockets)


def rehearse() -> None:
    """Run every kernel once: a closed box, full of honey but for a pocket, beside a sealed one."""
    solver, table = LiquidSolver((-1, -1, 3, 3), 0.1), DropletTable(Clock(120))
    points = np.mgrid[0.05:2:0.1, 0.05:1:0.1].reshape(2, -1).T
    points = points[(points[:, 0] < 1) | (points[:, 1] < 0.5)]
    table.release(table.pools.open("", "#000000"), points, np.zeros_like(points), 1.0, 1.0)
    grid, segments = solver.grid, np.zeros(5, mesh.SEGMENT)
    ends = np.array([(0, 0, 2, 0), (0, 1, 2, 0), (0, 0, 0, 1), (1, 0, 0, 1), (2, 0, 0, 1)], float)
    ends = (ends - (grid.left, grid.bottom, 0, 0)) * grid.scale
    segments["x"], segments["y"], segments["dx"], segments["dy"] = ends.T
    ports = np.zeros(0, PORT)
    nozzle_ports(
        grid,
        np.zeros(0, Emitter.dtype),
        np.zeros(0),
        np.zeros(0, Rotor.dtype),
        table.pools.records,
        ports,
    )
    field = ForceField(0.01, gravity_y=-1.0)
    for liquid in (Liquid(spacing=0.1, viscosity=1), Liquid(spacing=0.1, atmosphere=0)):
        solver.step(table, liquid, field, segments, ports, TrappedAir())
    spare(table.live(), grid, bowls_among(segments, 0, 0.0, 1.0), 0.0)
