"""The integrators for dv/dt = a − k·v: the closed form, and semi-implicit Euler.

Every force fits that form over one tick: `a` is the acceleration at rest, and the damping `k` is
drag per unit of mass.
"""

import math
from typing import NamedTuple

from game.numerics.functions import exp, log, polynomial
from game.numerics.jit import inline

Pull = tuple[float, float, float]  # ax, ay and k

HEAVY = 0.2  # from this k·t on, 1 − exp(−k·t) does not cancel
_SERIES = tuple((-1) ** n / math.factorial(n + 2) for n in reversed(range(11)))
_SHORT_SERIES = _SERIES[-6:]


class Step(NamedTuple):
    """Over one span of time, v' = keep·v + gain·a, and the move is glide·v + fall·a + coast·v'."""

    keep: float
    gain: float
    glide: float
    fall: float
    coast: float


@inline
def light_step(k: float, span: float) -> Step:
    """The closed form as a series, for k·t below HEAVY."""
    z = k * span
    second = polynomial(z, _SHORT_SERIES) if z < 0.005 else polynomial(z, _SERIES)
    first = 1 - z * second
    return Step(1 - z * first, first * span, first * span, second * span * span, 0.0)


@inline
def exact_step(k: float, span: float) -> Step:
    """The closed form. With no damping it is v + a·t and v·t + a·t²/2."""
    z = k * span
    if z == 0:
        return Step(1.0, span, span, 0.5 * span * span, 0.0)
    if z < HEAVY:
        return light_step(k, span)
    keep = exp(-z)
    gain = (1 - keep) / k
    return Step(keep, gain, gain, (span - gain) / k, 0.0)


@inline
def time_to_stop(v: float, a: float, k: float) -> float:
    """Seconds until a speed `v` reaches zero; infinite unless `a` opposes it."""
    if a * v >= 0:
        return math.inf
    undamped = -v / a
    return log(1 + k * undamped) / k if k * undamped > 1e-8 else undamped


@inline
def euler_step(k: float, span: float) -> Step:
    """v += (a − k·v)·t, then x += v·t. Past k·t = 1 that would overshoot the terminal velocity."""
    keep, gain = (0.0, 1 / k) if k * span > 1 else (1 - k * span, span)
    return Step(keep, gain, 0.0, 0.0, span)


@inline
def step_of(euler: bool, k: float, span: float) -> Step:
    return euler_step(k, span) if euler else exact_step(k, span)


@inline
def advance(step: Step, v: float, a: float) -> tuple[float, float]:
    """Along one axis: the move, and the new velocity."""
    after = step.keep * v + step.gain * a
    return step.coast * after if step.coast else step.glide * v + step.fall * a, after


@inline
def longest_path(vx: float, vy: float, ax: float, ay: float, span: float) -> float:
    """No droplet goes further than this, however it bounces off fixed surfaces."""
    return (abs(vx) + abs(vy) + (abs(ax) + abs(ay)) * span) * span
