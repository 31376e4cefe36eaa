"""Sine, cosine and direction from + − × ÷ √ alone, with the same bits on every machine.

They are plain Python, so that a scene can use them without loading numba. Kernels take them from
`numerics/functions.py`.
"""

import math

RADIANS = math.pi / 180  # in a degree
DEGREES = 180 / math.pi  # in a radian

_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(9)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(9)))
_ATAN = tuple((-1) ** n / (2 * n + 1) for n in reversed(range(12)))


def polynomial(x: float, coefficients: tuple[float, ...]) -> float:
    """Horner's rule; the highest power comes first."""
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


def sin_cos_degrees(angle: float) -> tuple[float, float]:
    """Exact at every multiple of 90°."""
    quarters = math.floor(angle / 90 + 0.5)
    x = (angle - 90.0 * quarters) * RADIANS
    sine = x * polynomial(x * x, _SINE)
    cosine = polynomial(x * x, _COSINE)
    if quarters & 1:
        sine, cosine = cosine, 0.0 - sine
    if quarters & 2:
        sine, cosine = 0.0 - sine, 0.0 - cosine
    return sine, cosine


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
