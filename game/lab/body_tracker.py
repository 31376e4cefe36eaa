"""The forces on a followed body."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.forces import jostle_ticks
from game.scene.items import Body
from game.scene.params import Vec

_MOST_CONTACTS = 8  # the strongest


class BodyForce(NamedTuple):
    name: str
    force: Vec  # N
    arm: Vec = (0.0, 0.0)  # from the centre of mass to where it acts


class BodyTracker:
    """Water pushes in knocks, so its force is the mean of the last quarter second."""

    def __init__(self, sim: Simulation, name: str) -> None:
        self.sim = sim
        self.name = name
        self._pushes: deque[tuple[float, float, float]] = deque(maxlen=jostle_ticks(sim))
        self._sampled = -1, -1  # the restarts and the tick

    def sample(self) -> None:
        """Call after each tick, and after time has jumped."""
        now = self.sim.restarts, self.sim.tick
        if now != self._sampled and self.sim.scene.find(self.name, Body):
            if self._sampled != (now[0], now[1] - 1):
                self._pushes.clear()
            record, self._sampled = queries.body_record(self.sim, self.name), now
            self._pushes.append(record[["force_x", "force_y", "torque"]].item())

    def forces(self) -> list[BodyForce]:
        """Its weight first, then the water's, each contact's and each joint's. None is zero."""
        if (body := self.sim.scene.find(self.name, Body)) is None:
            return []
        record, mass = queries.body_record(self.sim, self.name), body.total_mass
        x, y, *gravity = record[["x", "y", "gravity_x", "gravity_y"]].item()
        contacts = queries.contact_forces(self.sim, self.name)
        contacts.sort(key=lambda contact: -math.hypot(*contact.force))
        named = [("contact", each) for each in contacts[:_MOST_CONTACTS]]
        named += queries.joint_forces(self.sim, self.name).items()
        every = [
            BodyForce("weight", (mass * gravity[0], mass * gravity[1])),
            self._water(body),
            *(BodyForce(name, force, (at[0] - x, at[1] - y)) for name, (at, force) in named),
        ]
        return [each for each in every if any(each.force)]

    def _water(self, body: Body) -> BodyForce:
        """On its line of action, which for a body afloat runs through the centre of buoyancy."""
        x, y, torque = np.mean(self._pushes or [(0, 0, 0)], axis=0).tolist()
        size, radius = math.hypot(x, y) or 1.0, body.geometry.radius
        offset = min(max(torque / size, -radius), radius) / size
        name = "upthrust" if self.sim.scene.liquid else "water"
        return BodyForce(name, (x, y), (y * offset, -x * offset))
