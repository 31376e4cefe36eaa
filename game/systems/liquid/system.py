"""The liquid's place in the schedule: after births, and before any droplet moves."""

from typing import TYPE_CHECKING

import esper

from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the

if TYPE_CHECKING:
    from game.systems.liquid.solver import Solver


class LiquidSystem(esper.Processor):
    """Marks the droplets that lie in a body of water as WET, and gives them its velocity.

    It also keeps those in a bowl from expiring.
    """

    def __init__(self) -> None:
        self._solver: Solver | None = None

    def process(self) -> None:
        from game.systems.liquid.bowls import spare
        from game.systems.liquid.solver import Solver

        parts, table = the(Parts), the(DropletTable)
        liquid, bounds = parts.scene.liquid, parts.scene.world.bounds
        assert liquid is not None, "the schedule holds this system only while there is liquid"
        if self._solver is None or self._solver.made_for != (bounds, liquid.spacing):
            self._solver = Solver(bounds, liquid.spacing)
        solver, drops, clock = self._solver, table.live(), table.clock
        segments = solver.barriers.segments(parts.surfaces, parts.movers, parts.field.dt)
        solver.step(drops, segments, parts.field, clock.elapsed)
        if table.mortal and (bowls := solver.barriers.bowls(parts.surfaces, parts.field)):
            spare(drops, solver.grid, bowls, (clock.elapsed + 1) / clock.tick_rate)
