"""Finds the forces of each tick.

It makes no pass over the droplets. The field that it leaves is summed inside the passes that move
them, so a scene pays nothing for a force that it does not have.
"""

from typing import NamedTuple

import esper

from game.scene.scene import Scene
from game.storage.droplets import DropletTable, moving_droplets
from game.storage.world import singleton, the
from game.systems.force.field import ForceField, force_field_for


class _Found(NamedTuple):
    field: ForceField
    scene: Scene
    when: tuple[int, int]


class _TickForces:
    found: _Found | None = None


class ForceSystem(esper.Processor):
    def process(self) -> None:
        for table, _ in moving_droplets():
            found = _Found(force_field_for(table), the(Scene), _now(table))
            singleton(_TickForces).found = found


def tick_forces(table: DropletTable) -> ForceField:
    """The field to move the droplets in: what ForceSystem found in this tick, or else none."""
    found = singleton(_TickForces).found
    if found is None or found.when != _now(table):
        return ForceField(1 / table.clock.tick_rate)
    edited = found.scene is not the(Scene)  # by a user's processor, since ForceSystem ran
    return force_field_for(table) if edited else found.field


def _now(table: DropletTable) -> tuple[int, int]:
    return table.first_id, table.clock.elapsed
