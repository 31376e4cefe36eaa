"""The bodies' side of one tick in liquid: how each answers an impulse, and its load."""

import numpy as np
from numpy.typing import ArrayLike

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
_LOAD = ("load_x", "load_y", "load_torque")


def _copy(records: Records) -> Records:
    """As bytes, which is far quicker than field by field."""
    return records.view(np.uint8).copy().view(records.dtype)


class Responses:
    """`records` starts from a trial under the water's force of the last tick."""

    def __init__(self, static: StaticColliders, walls: KinematicWalls) -> None:
        packing.make_room_for_walls(len(walls.records))
        packed, self._joints = packing.packed_bodies(), packing.packed_joints().records
        self._field = packing.surroundings()[0]
        self._rows = packed.records[: packed.ground + 1 + len(walls.records)]
        self.bodies = packed.records[: packed.ground]
        if len(walls.records):
            drive_walls(Walls(static, walls, packed.ground), self._rows, 0.0, 1.0, self._field.dt)
        last = singleton(Contacts)
        same = (last.names, last.rows) == (packed.names, len(self._rows))
        self._contacts = last.records if same else last.records[:0]
        forces = np.column_stack([self.bodies[key] for key in _FORCE])
        self.records = self._trial(forces * self._field.dt, np.zeros(packed.ground, bool))

    def loosen(self, impulses: Floats) -> bool:
        """Take each body that these impulses would tear from a support as free of it."""
        guess, holds = self.records, self.records["holds"]
        if not holds.any():
            return False
        torn = self._trial(impulses, guess["loose"])["holds"] < holds
        if torn.any():
            self.records = self._trial(guess["impulse"], torn | guess["loose"])
        return bool(torn.any())

    def load(self, impulses: Floats) -> None:
        for key, impulse in zip(_LOAD, impulses.T, strict=True):
            self.bodies[key] = impulse / self._field.dt

    def _trial(self, impulses: Floats, loose: ArrayLike) -> Records:
        responses = np.zeros(len(self.bodies), RESPONSE)
        responses["impulse"], responses["loose"] = impulses, loose
        rows, contacts, joints = map(_copy, (self._rows, self._contacts, self._joints))
        system = Constraints(rows, len(self.bodies), contacts, joints, self._field.dt)
        try_impulses(system, self._field, responses)
        return responses
