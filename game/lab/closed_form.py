"""Motion under a steady force and linear drag, worked out apart from the engine."""

import bisect
import math
from typing import NamedTuple, Self

from game.scene.params import Vec
from game.scene.settings import Forces


class DropletState(NamedTuple):
    position: Vec
    velocity: Vec


class Law(NamedTuple):
    """dv/dt = push − rate · v."""

    push: Vec  # m/s²
    rate: float  # 1/s

    @classmethod
    def of(cls, forces: Forces, mass: float) -> Self:
        (gx, gy), (wx, wy) = forces.gravity, forces.wind
        return cls((gx + wx / mass, gy + wy / mass), forces.drag / mass)

    def acceleration(self, velocity: Vec) -> Vec:
        return self.push[0] - self.rate * velocity[0], self.push[1] - self.rate * velocity[1]

    def after(self, start: DropletState, seconds: float) -> DropletState:
        """Where a droplet is `seconds` later, or earlier if that is negative."""
        (x, y), (vx, vy) = start
        ax, ay = self.acceleration(start.velocity)
        first, second = self.gains(seconds)
        return DropletState(
            (x + vx * seconds + ax * second, y + vy * seconds + ay * second),
            (vx + ax * first, vy + ay * first),
        )

    def gains(self, seconds: float) -> tuple[float, float]:
        """The velocity and the distance that a push of 1 m/s² adds: t and t²/2 with no drag."""
        z = self.rate * seconds
        if abs(z) < 1e-4:  # the exponential forms lose their digits as drag vanishes
            return seconds * (1 - z / 2 + z * z / 6), seconds**2 * (1 / 2 - z / 6 + z * z / 24)
        first = -math.expm1(-z) / self.rate
        return first, (seconds - first) / self.rate


class Prediction:
    """The closed form for one droplet. When the forces change, it goes on from its own state."""

    def __init__(self, age: float, start: DropletState, law: Law) -> None:
        self._spans = [(age, start, law)]

    def continue_under(self, law: Law, age: float) -> None:
        if law != self._spans[-1][2]:
            self._spans.append((age, self.at(age), law))

    def at(self, age: float) -> DropletState:
        span = max(bisect.bisect_right(self._spans, age, key=lambda span: span[0]) - 1, 0)
        since, start, law = self._spans[span]
        return law.after(start, age - since)
