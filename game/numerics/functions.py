"""sin, cos, exp and log from + − × ÷ alone.

The C library's versions give different bits on different CPUs. These are Taylor series on a
reduced range, good to a few units in the last place.
"""

import math

from game.base import trigonometry
from game.numerics.jit import portable

RADIANS = trigonometry.RADIANS
DEGREES = trigonometry.DEGREES

# ln 2 in two parts. The first has few bits, so its product with an exponent is exact.
_LN2_HIGH = 0.693145751953125
_LN2_LOW = 1.4286068203094173e-06

_EXP = tuple(1 / math.factorial(n) for n in reversed(range(14)))
_ATANH = tuple(1 / (2 * n + 1) for n in reversed(range(11)))


polynomial = portable(trigonometry.polynomial)
sin_cos_degrees = portable(trigonometry.sin_cos_degrees)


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
