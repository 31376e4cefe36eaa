"""One tick of the liquid, stage by stage. docs/liquid.md gives the method."""

from typing import TYPE_CHECKING

import numpy as np

from game.components import Clock, Columns, Emitter, Records, Rotor
from game.numerics import threads
from game.numerics.arena import arena_in
from game.numerics.scratch import Scratch
from game.scene.items import Body
from game.scene.params import Box
from game.scene.scene import Scene
from game.scene.settings import Liquid
from game.storage.droplets import DropletTable
from game.storage.emitters import emitter_arrays
from game.storage.world import singleton
from game.systems.collision.colliders import static_colliders
from game.systems.force.field import ForceField, force_field_for
from game.systems.kinematics import PosedWalls
from game.systems.liquid import mesh
from game.systems.liquid.air_pockets import MARKER
from game.systems.liquid.boundary import Boundary, nozzle_ports
from game.systems.liquid.bowls import bowls_among, spare
from game.systems.liquid.grid_to_particle import scatter
from game.systems.liquid.meshing import Mesher, grid_for
from game.systems.liquid.ports import PORT
from game.systems.liquid.stages import Given, Results, find_flow, room_for
from game.systems.liquid.system import TrappedAir
from game.systems.liquid.tick import Tick, tick_of
from game.systems.liquid.viscosity import slow_films
from game.systems.metering import sinks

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

    def follow(self, scene: Scene, liquid: Liquid, table: DropletTable, drops: Columns) -> None:
        """One tick of the current world."""
        boundary, clock, field = self.boundary, table.clock, force_field_for(table)
        static, moving, bodies = static_colliders(), singleton(PosedWalls).walls, None
        segments = boundary.segments(static, moving, field.dt)
        if scene.has(Body):
            from game.systems.liquid.immersion import Immersion

            bodies = Immersion(drops, self.grid, static, moving, segments)
            segments = bodies.segments
        emitters, rotors, _ = emitter_arrays()
        ports = boundary.ports(
            static, emitters, rotors, table.pools.records, sinks(drops, emitters)
        )
        tick = tick_of(liquid, clock.elapsed, field.dt)
        self.step(table, tick, field, segments, ports, singleton(TrappedAir), bodies)
        slow_films(drops, static.open.bottom, tick)
        if table.mortal and (bowls := boundary.bowls(static, field)):
            spare(drops, self.grid, bowls, (clock.elapsed + 1) / clock.tick_rate)

    def step(
        self,
        table: DropletTable,
        tick: Tick,
        field: ForceField,
        segments: Records,
        ports: Records,
        air: TrappedAir,
        bodies: "Immersion | None" = None,
    ) -> None:
        """Leave each wet droplet's velocity in `vx, vy`, and its drift in `step_x, step_y`."""
        drops, scratch, markers, air.markers = table.live(), self._scratch, air.markers, None
        cut = self._mesher.round_water(drops.x, drops.y, segments, ports, tick.atmosphere > 0)
        if cut is None:
            table.dry()
            return
        pressures = drops.contact.view(np.float32)
        given = Given(
            drops, pressures, field, tick, ports, _NO_MARKERS if markers is None else markers
        )
        wet, flows, markers = results = Results(
            scratch.take("wet", mesh.PLACE, len(pressures)),
            scratch.at_least("flows", mesh.FLOW, len(cut.pieces)),
            scratch.at_least("markers", MARKER, len(cut.pieces)),
        )
        if bodies:
            front, back, marked = bodies.find_flow(scratch, cut, given, results)
        else:
            front, back, marked = find_flow(
                arena_in(scratch, room_for(cut, given)), cut, given, results
            )
        walls = cut.entries, cut.segments, cut.faces, ports
        args = drops, pressures, cut.grid, tick, *walls, cut.pieces, flows, wet[:front], wet[back:]
        threads.share(scatter, len(wet), *args)
        if marked:
            air.markers = markers[:marked].view(np.uint8).copy().view(MARKER)  # not field by field


def rehearse() -> None:
    """Run once each kernel of a tick that has no bodies."""
    solver, table = LiquidSolver((-1, -1, 3, 3), 0.1), DropletTable(Clock(120))
    points = np.mgrid[0.05:1:0.1, 0.05:1:0.1].reshape(2, -1).T
    table.release(table.pools.open("", "#000000"), points, np.zeros_like(points), 1.0, 1.0)
    grid, segments, ports = solver.grid, np.zeros(0, mesh.SEGMENT), np.zeros(0, PORT)
    emitters, rotors = np.zeros(0, Emitter.dtype), np.zeros(0, Rotor.dtype)
    nozzle_ports(grid, emitters, np.zeros(0), rotors, table.pools.records, ports)
    field = ForceField(0.01, gravity_y=-1.0)
    tick = tick_of(Liquid(spacing=0.1), 0, field.dt)
    solver.step(table, tick, field, segments, ports, TrappedAir())
    spare(table.live(), grid, bowls_among(segments, 0, 0.0, 1.0), 0.0)
