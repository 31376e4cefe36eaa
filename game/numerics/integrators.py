"""Free flight under dv/dt = a − k·v.

Every force fits that form over one tick: `a` gathers gravity, wind, fans and the push of moving
air, and the damping `k` is drag per unit of mass.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Columns, Records
from game.numerics.functions import exp, log, polynomial
from game.numerics.jit import inline, kernel, routine
from game.systems.collision.time_of_impact import between
from game.systems.force.drag import drag_rate

FAN = np.dtype([(name, float) for name in ("left", "bottom", "right", "top", "ax", "ay")])

Pull = tuple[float, float, float]  # ax, ay and k

HEAVY = 0.2  # from this k·t on, 1 − exp(−k·t) does not cancel
_SERIES = tuple((-1) ** n / math.factorial(n + 2) for n in reversed(range(11)))
_SHORT_SERIES = _SERIES[-6:]


class Field(NamedTuple):
    """The forces of a scene, and how they are stepped."""

    gravity_x: float
    gravity_y: float
    wind_x: float
    wind_y: float
    drag: float
    air_x: float
    air_y: float
    air_density: float  # 0 with no air
    air_viscosity: float
    fans: Records
    fence: tuple[float, float, float, float]  # a droplet outside this box has escaped
    dt: float
    euler: bool
    mass: float = math.nan  # a mass for which steady_pull serves every droplet, if there is one

    @property
    def gravity(self) -> float:
        """Its strength. Only Python can ask, not a kernel."""
        return math.sqrt(self.gravity_x * self.gravity_x + self.gravity_y * self.gravity_y)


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


@inline
def steady_pull(field: Field, mass: float) -> Pull:
    """From gravity, wind and drag, which are the same everywhere."""
    lightness = 1 / mass
    return (
        field.gravity_x + field.wind_x * lightness,
        field.gravity_y + field.wind_y * lightness,
        field.drag * lightness,
    )


@inline
def fan_share(fan: Any, x: float, y: float, dx: float, dy: float) -> float:
    """A fan counts for the share of a move inside it, so a stream does not split into bands."""
    enter_x, leave_x = between(x, dx, fan.left, fan.right)
    enter_y, leave_y = between(y, dy, fan.bottom, fan.top)
    return max(min(min(leave_x, leave_y), 1.0) - max(max(enter_x, enter_y), 0.0), 0.0)


@inline
def fan_pull(fans: Records, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    ax, ay = 0.0, 0.0
    for index in range(len(fans)):
        fan = fans[index]
        share = fan_share(fan, x, y, dx, dy)
        ax += fan.ax * share
        ay += fan.ay * share
    return ax, ay


@inline
def air_damping(field: Field, diameter: float, vx: float, vy: float) -> float:
    through_x, through_y = vx - field.air_x, vy - field.air_y
    speed = math.sqrt(through_x * through_x + through_y * through_y)
    return drag_rate(diameter, speed, field.air_density, field.air_viscosity)


@inline
def with_air(field: Field, diameter: float, vx: float, vy: float, other: Pull) -> Pull:
    """Add the air's drag to the other forces."""
    ax, ay, k = other
    air = air_damping(field, diameter, vx, vy)
    # Taking the drag at mid-tick makes the step second order. The guess is implicit, so it stays
    # stable for mist, which reaches its terminal velocity within the tick. Euler's step takes
    # the drag at the start.
    half = 0.0 if field.euler else 0.5 * field.dt
    slowed = 1 / (1 + (k + air) * half)
    midway_x = (vx + (ax + air * field.air_x) * half) * slowed
    midway_y = (vy + (ay + air * field.air_y) * half) * slowed
    air = air_damping(field, diameter, midway_x, midway_y)
    return ax + air * field.air_x, ay + air * field.air_y, k + air


@routine
def pull(
    field: Field, x: float, y: float, vx: float, vy: float, mass: float, diameter: float
) -> Pull:
    """The forces on one droplet, held for the coming tick."""
    ax, ay, k = steady_pull(field, mass)
    fan_x, fan_y = fan_pull(field.fans, x, y, vx * field.dt, vy * field.dt)
    other = (ax + fan_x, ay + fan_y, k)
    return with_air(field, diameter, vx, vy, other) if field.air_density else other


@kernel
def pull_at(
    field: Field, x: float, y: float, vx: float, vy: float, mass: float, diameter: float
) -> Pull:
    """`pull`, for Python to call."""
    return pull(field, x, y, vx, vy, mass, diameter)


@kernel
def forces_apart(field: Field, drops: Columns, row: int) -> tuple[tuple[float, float], ...]:
    """Gravity, wind, drag, air and fans on one droplet now, in newtons."""
    mass, vx, vy = drops.mass[row], drops.vx[row], drops.vy[row]
    through_x, through_y = vx - field.air_x, vy - field.air_y
    air = air_damping(field, np.float64(drops.diameter[row]), vx, vy)
    fan_x, fan_y = fan_pull(field.fans, drops.x[row], drops.y[row], 0.0, 0.0)
    return (
        (mass * field.gravity_x, mass * field.gravity_y),
        (field.wind_x, field.wind_y),
        (-field.drag * vx, -field.drag * vy),
        (-mass * air * through_x, -mass * air * through_y),
        (mass * fan_x, mass * fan_y),
    )
