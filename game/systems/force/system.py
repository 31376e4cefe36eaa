"""Finds the forces of each tick.

It makes no pass over the droplets. The field that it leaves is summed inside the passes that move
them, so a scene pays nothing for a force that it does not have.
"""

import esper

from game.components import Clock
from game.storage.droplets import moving_droplets
from game.storage.world import singleton, the
from game.systems.force.field import ForceField, force_field_for


class TickForces:
    """The field that MotionSystem and CollisionSystem move the droplets in."""

    def __init__(self) -> None:
        self.field = ForceField(1 / the(Clock).tick_rate)


class ForceSystem(esper.Processor):
    def process(self) -> None:
        for table, _ in moving_droplets():
            singleton(TickForces).field = force_field_for(table)
