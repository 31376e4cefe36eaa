"""The bodies' side of one tick in liquid: how each answers an impulse, and its load."""

import numpy as np

from game.components import Floats, Records
from game.storage.bodies import Contacts
from game.storage.world import singleton
from game.systems.bodies import packing
from game.systems.bodies.contacts import Walls, drive_walls
from game.systems.bodies.mobility import RESPONSE, try_impulses
from game.systems.bodies.soft_step import Constraints
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders

_FORCE = ("force_x", "force_y", "torque")
_LOAD = ("load_x", "load_y", "load_torque", "aim_x", "aim_y", "aim_omega", "added_mass")


def _copy(records: Records) -> Records:
    """As bytes, which is far quicker than field by field."""
    return records.view(np.uint8).copy().view(records.dtype)


class Responses:
    """`records` comes from a trial under the water's force of the last tick."""

    def __init__(self, static: StaticColliders, walls: KinematicWalls) -> None:
        packing.make_room_for_walls(len(walls.records))
        packed, joints = packing.packed_bodies(), packing.packed_joints().records
        self.field = packing.surroundings()[0]
        rows = packed.records[: packed.ground + 1 + len(walls.records)]
        self.bodies = packed.records[: packed.ground]
        if len(walls.records):
            drive_walls(Walls(static, walls, packed.ground), rows, 0.0, 1.0, self.field.dt)
        last = singleton(Contacts)
        same = (last.names, last.rows) == (packed.names, len(rows))
        self.records = np.zeros(packed.ground, RESPONSE)
        for at, key in enumerate(_FORCE):
            self.records["impulse"][:, at] = self.bodies[key] * self.field.dt
        contacts = _copy(last.records if same else last.records[:0])
        system = Constraints(_copy(rows), packed.ground, contacts, _copy(joints), self.field.dt)
        try_impulses(system, self.field, self.records)

    def load(self, impulses: Floats, velocities: Floats, added_masses: Floats) -> None:
        """Hand the pressure solve's result to the bodies' own solver."""
        added_masses = added_masses + self.records["borrowed"] * (added_masses > 0)
        columns = (*(impulses.T / self.field.dt), *velocities.T, added_masses)
        for key, column in zip(_LOAD, columns, strict=True):
            self.bodies[key] = column
