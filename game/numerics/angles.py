"""The direction of a vector, with the same bits on every machine."""

import math

from game.numerics.functions import DEGREES, polynomial

_ATAN = tuple((-1) ** n / (2 * n + 1) for n in reversed(range(12)))


def direction_degrees(x: float, y: float) -> float:
    """Anticlockwise from the right, above −180 and up to 180. Zero for no length."""
    small, large = sorted((abs(x), abs(y)))
    if large == 0:
        return 0.0
    slope = small / large
    for _ in range(2):  # halving the angle twice brings the series into its quick range
        slope /= 1 + math.sqrt(1 + slope * slope)
    angle = 45.0 if small == large else 4 * slope * polynomial(slope * slope, _ATAN) * DEGREES
    if abs(y) > abs(x):
        angle = 90 - angle
    if x < 0:
        angle = 180 - angle
    return -angle if y < 0 and 0 < angle < 180 else angle
