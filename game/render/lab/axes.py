"""Round numbers for an axis."""

import math
from typing import NamedTuple

import numpy as np

from game.components import Floats
from game.lab.units import fixed


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next((step for step in (1, 2, 5) if step * decade >= least * (1 - 1e-9)), 10) * decade


class Axis(NamedTuple):
    low: float
    high: float
    step: float

    def ticks(self) -> list[tuple[float, str]]:
        decimals = max(-math.floor(math.log10(self.step) + 1e-9), 0)
        first = math.ceil(self.low / self.step - 1e-6)
        values = [n * self.step for n in range(first, math.floor(self.high / self.step + 1e-6) + 1)]
        plain = decimals <= 5 and self.step < 1e5
        return [(value, fixed(value, decimals) if plain else f"{value:.3g}") for value in values]

    def place(self, values: Floats | float, start: float, end: float) -> Floats:
        """Pixels, where the axis runs from `start` to `end`."""
        return np.asarray(start + (values - self.low) / (self.high - self.low) * (end - start))


def axis_over(low: float, high: float, steps: int, *, widen: bool = True) -> Axis:
    """With about `steps` steps at most. It is widened to round ends, so that it seldom moves."""
    if high - low <= 1e-9 * max(abs(low), abs(high), 1):
        high = low + 1
    step = round_step((high - low) / max(steps, 2))
    if widen:  # but not for a rounding error past a round number
        low, high = math.floor(low / step + 0.01) * step, math.ceil(high / step - 0.01) * step
    return Axis(low, high, step)
