"""sin, cos, exp and log from + − × ÷ alone.

The C library's versions give different bits on different CPUs. These are Taylor series on a
reduced range, good to a few units in the last place.
"""

import math

from game.numerics.jit import portable

RADIANS = math.pi / 180  # in a degree
DEGREES = 180 / math.pi  # in a radian

# ln 2 in two parts. The first has few bits, so its product with an exponent is exact.
_LN2_HIGH = 0.693145751953125
_LN2_LOW = 1.4286068203094173e-06

_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(9)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(9)))
_EXP = tuple(1 / math.factorial(n) for n in reversed(range(14)))
_ATANH = tuple(1 / (2 * n + 1) for n in reversed(range(11)))


@portable
def polynomial(x: float, coefficients: tuple[float, ...]) -> float:
    """Horner's rule; the highest power comes first."""
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@portable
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


@portable
def exp(x: float) -> float:
    if x < -700:
        return 0.0
    if x > 709:
        return math.inf
    twos = math.floor(x / (_LN2_HIGH + _LN2_LOW) + 0.5)
    return math.ldexp(polynomial(x - twos * _LN2_HIGH - twos * _LN2_LOW, _EXP), twos)


@portable
def log(x: float) -> float:
    """For x above zero."""
    fraction, twos = math.frexp(x)
    if fraction < 0.7071067811865476:
        fraction, twos = 2 * fraction, twos - 1
    z = (fraction - 1) / (fraction + 1)
    return twos * _LN2_HIGH + (twos * _LN2_LOW + 2 * z * polynomial(z * z, _ATANH))
