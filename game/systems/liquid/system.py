"""The liquid's place in the schedule: after births, and before any droplet moves."""

from typing import TYPE_CHECKING

import esper

from game.components import Records, RunState
from game.scene.scene import Scene
from game.storage.droplets import moving_droplets
from game.storage.world import the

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
        scene = the(Scene)
        assert scene.liquid is not None, "the schedule holds this system only while there is liquid"
        made_for = scene.world.bounds, scene.liquid.spacing
        if self._solver is None or self._solver.made_for != made_for:
            from game.systems.liquid.solver import LiquidSolver

            self._solver = LiquidSolver(*made_for)
        for table, drops in moving_droplets():
            self._solver.follow(scene, scene.liquid, table, drops)
