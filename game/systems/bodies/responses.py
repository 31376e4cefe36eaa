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

_FURTHEST = 1.0  # radii that the liquid may move a body, with its added mass, in one tick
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
        movable = rows["inv_mass"][contacts["a"]] + rows["inv_mass"][contacts["b"]] > 0
        if not movable.all():  # a body has been fixed since, or has left the world
            contacts = contacts[movable]
        system = Constraints(_copy(rows), packed.ground, contacts, _copy(joints), self.field.dt)
        try_impulses(system, self.field, self.records)

    def load(self, impulses: Floats, velocities: Floats, added_masses: Floats) -> None:
        """Hand the pressure solve's result to the bodies' own solver."""
        added_masses = added_masses + self.records["borrowed"] * (added_masses > 0)
        impulses, velocities = self._bounded(impulses, velocities, added_masses)
        columns = (*(impulses.T / self.field.dt), *velocities.T, added_masses)
        for key, column in zip(_LOAD, columns, strict=True):
            self.bodies[key] = column

    def _bounded(
        self, impulses: Floats, velocities: Floats, added: Floats
    ) -> tuple[Floats, Floats]:
        """Water that is trapped between jammed bodies can ask for any pressure at all."""
        bodies, radii = self.bodies, self.bodies["radius"]
        impulses = np.where(np.isfinite(impulses), impulses, 0.0)
        sizes = np.abs(impulses[:, 0]) + np.abs(impulses[:, 1]) + np.abs(impulses[:, 2]) / radii
        moves = sizes * bodies["inv_mass"] / (1 + added * bodies["inv_mass"]) * self.field.dt
        excess = np.maximum(moves / (_FURTHEST * radii), 1.0)[:, None]
        sound = (excess == 1) & np.isfinite(velocities)
        return impulses / excess, np.where(sound, velocities, self.records["before"])
