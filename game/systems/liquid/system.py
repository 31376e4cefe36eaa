"""The liquid's place in the schedule: after births, and before any droplet moves."""

from typing import TYPE_CHECKING

import esper

from game.components import Columns, Records, RunState
from game.scene.items import Body
from game.scene.scene import Scene
from game.storage.droplets import DropletTable, moving_droplets
from game.storage.emitters import emitter_arrays
from game.storage.world import singleton, the
from game.systems.collision.colliders import static_colliders
from game.systems.force.field import force_field_for
from game.systems.kinematics import PosedWalls
from game.systems.metering import sinks

if TYPE_CHECKING:
    from game.systems.liquid.solver import LiquidSolver


class TrappedAir(RunState):
    """The pockets of air, as the markers that they left in the last tick."""

    markers: Records | None = None


class LiquidSystem(esper.Processor):
    """Marks the droplets that lie in a body of water as WET, and gives them its velocity.

    It also keeps those in a bowl from expiring.
    """

    def __init__(self) -> None:
        self._solver: LiquidSolver | None = None

    def process(self) -> None:
        for table, drops in moving_droplets():
            self._solve(table, drops)

    def _solve(self, table: DropletTable, drops: Columns) -> None:
        from game.systems.liquid.bowls import spare
        from game.systems.liquid.solver import LiquidSolver
        from game.systems.liquid.tick import tick_of
        from game.systems.liquid.viscosity import slow_films

        liquid, bounds = the(Scene).liquid, the(Scene).world.bounds
        assert liquid is not None, "the schedule holds this system only while there is liquid"
        if self._solver is None or self._solver.made_for != (bounds, liquid.spacing):
            self._solver = LiquidSolver(bounds, liquid.spacing)
        solver, clock = self._solver, table.clock
        field, static = force_field_for(table), static_colliders()
        segments = solver.boundary.segments(static, singleton(PosedWalls).walls, field.dt)
        bodies = None
        if the(Scene).has(Body):
            from game.systems.liquid.immersion import immerse

            bodies = immerse(table, solver.grid, static, singleton(PosedWalls).walls)
            segments = bodies.with_edges(segments)
        emitters, rotors, _ = emitter_arrays()
        drawn = sinks(drops, emitters)
        ports = solver.boundary.ports(static, emitters, rotors, table.pools.records, drawn)
        solver.step(table, liquid, field, segments, ports, singleton(TrappedAir), bodies)
        slow_films(drops, static.open.bottom, tick_of(liquid, clock.elapsed, field.dt))
        if table.mortal and (bowls := solver.boundary.bowls(static, field)):
            spare(drops, solver.grid, bowls, (clock.elapsed + 1) / clock.tick_rate)
