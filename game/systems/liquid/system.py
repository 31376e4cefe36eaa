"""The liquid's place in the schedule: after births, and before any droplet moves."""

from typing import TYPE_CHECKING

import esper

from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the

if TYPE_CHECKING:
    from game.systems.liquid.solver import Solver


class LiquidSystem(esper.Processor):
    """Marks the droplets that lie in a body of water as WET, and gives them its velocity."""

    def __init__(self) -> None:
        self._solver: Solver | None = None

    def process(self) -> None:
        from game.systems.liquid.solver import Solver

        parts, table = the(Parts), the(DropletTable)
        liquid, bounds = parts.scene.liquid, parts.scene.world.bounds
        assert liquid is not None, "the schedule holds this system only while there is liquid"
        if self._solver is None or self._solver.made_for != (bounds, liquid.spacing):
            self._solver = Solver(bounds, liquid.spacing)
        segments = self._solver.barriers.segments(parts.surfaces, parts.movers, parts.field.dt)
        self._solver.step(table.live(), segments, parts.field, table.clock.elapsed)
