"""The rate of air drag that a droplet holds for a tick, though the true one follows its speed."""

import math
from typing import NamedTuple

from game.numerics.integrators import Pull, exact_step
from game.numerics.jit import inline, routine
from game.systems.force.drag import drag_rate

# A tick is stiff if the air takes this share of the speed in it, and its rate falls by this share.
# Short of either, the rate of mid-tick puts the distance to a stop within about 1%.
_STIFF_LOSS, _STIFF_FALL = 0.3, 0.02
_MOST_ROUNDS, _CLOSE = 16, 1.005
_SAMPLES = 24


class MovingAir(NamedTuple):
    vx: float
    vy: float
    density: float
    viscosity: float


@inline
def _rate_at(air: MovingAir, diameter: float, vx: float, vy: float) -> float:
    through_x, through_y = vx - air.vx, vy - air.vy
    speed = math.sqrt(through_x * through_x + through_y * through_y)
    return drag_rate(diameter, speed, air.density, air.viscosity)


@inline
def with_air(air: MovingAir, rate: float, others: Pull) -> Pull:
    ax, ay, k = others
    return ax + rate * air.vx, ay + rate * air.vy, k + rate


@inline
def midway_rate(
    air: MovingAir, diameter: float, vx: float, vy: float, others: Pull, half: float
) -> tuple[float, bool]:
    """The rate `half` a tick on, which makes the step second order; and whether the tick is stiff.

    The guess at that velocity is implicit, so it stays stable for mist, which reaches its terminal
    velocity within the tick. Euler's step takes the rate at the start, by a `half` of zero.
    """
    first = _rate_at(air, diameter, vx, vy)
    ax, ay, k = with_air(air, first, others)
    slowed = 1 / (1 + k * half)
    rate = _rate_at(air, diameter, (vx + ax * half) * slowed, (vy + ay * half) * slowed)
    return rate, (first * 2 * half > _STIFF_LOSS) & (rate < (1 - _STIFF_FALL) * first)


@inline
def _harmonic_mean(
    air: MovingAir, diameter: float, vx: float, vy: float, end_x: float, end_y: float
) -> float:
    """Of the rate between two velocities, by the midpoint rule, in closer steps near the end."""
    total = 0.0
    for sample in range(_SAMPLES):
        root = (sample + 0.5) / _SAMPLES
        at_x, at_y = end_x + (vx - end_x) * root * root, end_y + (vy - end_y) * root * root
        total += 2 * root / _rate_at(air, diameter, at_x, at_y)
    return _SAMPLES / total


@routine
def braking_rate(
    air: MovingAir, diameter: float, vx: float, vy: float, others: Pull, dt: float
) -> float:
    """For a stiff tick: the harmonic mean of the rate over the velocities that it passes through.

    A drop slows by its rate for each metre that it goes, so this gives the true distance for the
    speed that is lost, at any tick rate. A higher guess ends slower and so gives a lower mean: the
    answer lies between the two, and bisection finds it.
    """
    low, high = 0.0, math.inf
    rate = _rate_at(air, diameter, vx, vy)
    for _ in range(_MOST_ROUNDS):
        ax, ay, k = with_air(air, rate, others)
        step = exact_step(k, dt)
        end_x, end_y = step.keep * vx + step.gain * ax, step.keep * vy + step.gain * ay
        mean = _harmonic_mean(air, diameter, vx, vy, end_x, end_y)
        low, high = max(low, min(rate, mean)), min(high, max(rate, mean))
        rate = math.sqrt(low * high)
        if high < _CLOSE * low:
            break
    return rate
