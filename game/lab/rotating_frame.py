"""The frame of reference that turns with a sprinkler's arm."""

import math
from typing import NamedTuple, Self

import numpy as np

from game.components import Floats
from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.closed_form import DropletState
from game.scene.items import Sprinkler
from game.scene.params import Vec


class RotatingFrame(NamedTuple):
    sprinkler: str
    hub: Vec
    angle: float  # of the first arm, degrees
    omega: float  # rad/s

    def earlier(self, seconds: float) -> Self:
        return self._replace(angle=self.angle - math.degrees(self.omega * seconds))

    def from_arm(self, point: Vec) -> Vec:
        """A point on the ground, measured from the hub with the first arm along x."""
        cos, sin = self._direction()
        x, y = point[0] - self.hub[0], point[1] - self.hub[1]
        return x * cos + y * sin, y * cos - x * sin

    def to_ground(self, points: Floats) -> Floats:
        """Where points that are fixed to the arm lie now."""
        cos, sin = self._direction()
        return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]) + self.hub)

    def velocity(self, motion: DropletState) -> Vec:
        """The velocity that a rider on the arm sees, v − ω × r, on the ground's axes."""
        (x, y), (vx, vy) = motion
        return vx + self.omega * (y - self.hub[1]), vy - self.omega * (x - self.hub[0])

    def apparent_forces(self, motion: DropletState, mass: float) -> dict[str, Vec]:
        """What the rider must add to the real forces to explain the path, at a steady omega."""
        (x, y), (vx, vy) = motion.position, self.velocity(motion)
        outward, sideways = mass * self.omega**2, 2 * mass * self.omega
        return {
            "centrifugal": (outward * (x - self.hub[0]), outward * (y - self.hub[1])),
            "Coriolis": (sideways * vy, -sideways * vx),
        }

    def _direction(self) -> Vec:
        return math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))


def arm_of(sim: Simulation, preferred: str = "") -> RotatingFrame | None:
    """The frame of the sprinkler of that name, or else of the first; None if there is none."""
    sprinklers = sim.scene.of(Sprinkler)
    item = min(sprinklers, key=lambda each: each.name != preferred, default=None)
    rotor = queries.rotor(sim, item.name) if item else None
    if item is None or rotor is None:
        return None
    return RotatingFrame(item.name, item.position, rotor.angle, rotor.omega)
