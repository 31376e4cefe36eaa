"""The one sum of the forces on droplets. Flight, collision, liquid, previews and the lab use it.

Over one tick every force fits dv/dt = a − k·v, so the sum is an acceleration and a damping. It is
written for a block of droplets, in loops that vectorise, and one droplet is a block of one.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.base import limits
from game.components import Columns, Floats, Position, Records
from game.numerics.integrators import Pull
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, kernel, routine
from game.scene.items import Attractor, Fan
from game.scene.scene import Scene
from game.storage.acceleration import UserAcceleration
from game.storage.droplets import DropletTable
from game.storage.packing import by_name, packed, pairs_by_name
from game.storage.world import singleton, the
from game.systems.force.air import MovingAir, braking_rate, midway_rate, with_air

FAN = np.dtype([(name, float) for name in ("left", "bottom", "right", "top", "ax", "ay")])
ATTRACTOR = np.dtype([(name, float) for name in ("x", "y", "strength", "radius")])


class ForceField(NamedTuple):
    """The forces of a scene, and the tick for which they are held. By default there are none."""

    dt: float
    euler: bool = False
    gravity_x: float = 0.0
    gravity_y: float = 0.0
    wind_x: float = 0.0
    wind_y: float = 0.0
    drag: float = 0.0
    air_x: float = 0.0
    air_y: float = 0.0
    air_density: float = 0.0
    air_viscosity: float = 1.0
    fans: Records = np.zeros(0, FAN)
    attractors: Records = np.zeros(0, ATTRACTOR)
    added: Floats = np.zeros((2, 0))  # [axis, row]: what a user has put in Acceleration
    extremes: NDArray[np.bool_] = np.zeros(0, bool)  # Extremes.met, for a field that moves water
    mass: float = math.nan  # a mass for which `uniform_pull` serves every droplet, if there is one

    @property
    def gravity(self) -> float:
        """Its strength. Only Python can ask, not a kernel."""
        return math.sqrt(self.gravity_x * self.gravity_x + self.gravity_y * self.gravity_y)


# Each force by the name that the lab shows, with the members of ForceField that give it.
FORCES = {
    "gravity": ("gravity_x", "gravity_y"),
    "wind": ("wind_x", "wind_y"),
    "drag": ("drag",),
    "air": ("air_x", "air_y", "air_density", "air_viscosity"),
    "fan": ("fans",),
    "attractor": ("attractors",),
    "yours": ("added",),
}


@packed(Scene)
def force_field() -> ForceField:
    """The forces of the current world."""
    scene = the(Scene)
    forces, air, world = scene.forces, scene.air, scene.world
    fans = [(*fan.bounds, *fan.acceleration) for _, fan in by_name(Fan) if fan.on]
    attractors = [
        (at.x, at.y, each.strength, each.radius)
        for each, at in pairs_by_name(Attractor, Position)
        if each.on
    ]
    return ForceField(
        1 / world.tick_rate,
        world.integrator == "euler",
        *forces.gravity,
        *forces.wind,
        forces.drag,
        *((*air.velocity, air.density, air.viscosity) if air else (0.0, 0.0, 0.0, 1.0)),
        fans=np.array(fans, FAN),
        attractors=np.array(attractors, ATTRACTOR),
    )


@packed(Scene)
def _is_uniform() -> bool:
    """Whether the forces depend on nothing but a droplet's mass."""
    field = force_field()
    sources = (member for member in field if isinstance(member, np.ndarray))
    return not field.air_density and not any(each.size for each in sources)


class Extremes:
    """Whether any droplet has needed `braking_rate` or `_limit`, which older replays lack."""

    def __init__(self) -> None:
        self.met = np.zeros(1, bool)


def force_field_for(table: DropletTable) -> ForceField:
    """The field that moves a table: with `mass` set, if one pull serves all its droplets."""
    field, added = force_field(), the(UserAcceleration).columns()
    if added is not None and not np.isfinite(added).all():
        droplet = table.live().id[np.isfinite(added).all(axis=0).argmin()]
        raise ValueError(f"the Acceleration of droplet {droplet} is not a finite number")
    mass = table.one_mass if field.wind_x or field.wind_y or field.drag else 1.0
    if added is None and mass and _is_uniform():
        reach = (abs(field.wind_x) + abs(field.wind_y)) / mass * field.dt * field.dt
        if reach < limits.COORDINATE / 2:  # so that, with gravity, it needs no `_limit`
            return ForceField(*field[:-1], mass)
    return field._replace(
        added=field.added if added is None else added, extremes=singleton(Extremes).met
    )


class Subjects(NamedTuple):
    """What the forces on some droplets depend on."""

    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    mass: Floats
    diameter: NDArray[np.floating[Any]]
    first_row: int  # in the table


class Pulls(NamedTuple):
    """A Pull for each of some droplets."""

    ax: Floats
    ay: Floats
    k: Floats


@inline
def uniform_pull(field: ForceField, mass: float) -> Pull:
    """Gravity, wind and linear drag, which are the same everywhere."""
    per_mass = 1 / mass
    return (
        field.gravity_x + field.wind_x * per_mass,
        field.gravity_y + field.wind_y * per_mass,
        field.drag * per_mass,
    )


@inline
def _slab(start: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The range of s in which start + change·s lies from low to high."""
    if change == 0:
        return (0.0, 1.0) if low <= start <= high else (2.0, 0.0)
    one, other = (low - start) / change, (high - start) / change
    return min(one, other), max(one, other)


@inline
def _add_fans(field: ForceField, drops: Subjects, out: Pulls) -> None:
    """A fan counts for the share of the move inside it, so a stream does not split into bands."""
    for index in range(len(field.fans)):
        fan = field.fans[index]
        for row in range(len(drops.x)):
            enter_x, leave_x = _slab(drops.x[row], drops.vx[row] * field.dt, fan.left, fan.right)
            enter_y, leave_y = _slab(drops.y[row], drops.vy[row] * field.dt, fan.bottom, fan.top)
            share = max(min(min(leave_x, leave_y), 1.0) - max(max(enter_x, enter_y), 0.0), 0.0)
            out.ax[row] += fan.ax * share
            out.ay[row] += fan.ay * share


@inline
def _add_attractors(field: ForceField, drops: Subjects, out: Pulls) -> None:
    """strength / r², and inside the radius that of a uniform ball.

    Taken at the middle of the tick, it makes the exact step a leapfrog. Euler's takes it at the
    start. Both are then symplectic, so an orbit neither gains nor loses energy.
    """
    half = 0.0 if field.euler else 0.5 * field.dt
    for index in range(len(field.attractors)):
        attractor = field.attractors[index]
        x, y, strength, radius = attractor.x, attractor.y, attractor.strength, attractor.radius
        for row in range(len(drops.x)):
            dx = x - (drops.x[row] + drops.vx[row] * half)
            dy = y - (drops.y[row] + drops.vy[row] * half)
            distance = max(math.sqrt(dx * dx + dy * dy), radius)
            per_metre = strength / (distance * distance * distance)
            out.ax[row] += per_metre * dx
            out.ay[row] += per_metre * dy


@inline
def _add_users(field: ForceField, drops: Subjects, out: Pulls) -> None:
    if drops.first_row + len(drops.x) <= field.added.shape[1]:
        ax, ay = field.added[0, drops.first_row :], field.added[1, drops.first_row :]
        for row in range(len(drops.x)):
            out.ax[row] += ax[row]
            out.ay[row] += ay[row]


@inline
def _add_air(field: ForceField, drops: Subjects, out: Pulls) -> None:
    """It goes last, since the drag to hold for a tick depends on the other forces."""
    if not field.air_density:
        return
    air = MovingAir(field.air_x, field.air_y, field.air_density, field.air_viscosity)
    half, stiff_rows = 0.0 if field.euler else 0.5 * field.dt, 0
    for row in range(len(drops.x)):
        others, diameter = (out.ax[row], out.ay[row], out.k[row]), np.float64(drops.diameter[row])
        rate, stiff = midway_rate(air, diameter, drops.vx[row], drops.vy[row], others, half)
        ax, ay, k = with_air(air, 0.0 if stiff else rate, others)
        out.ax[row], out.ay[row], out.k[row] = ax, ay, -k if stiff else k  # the sign marks it
        stiff_rows += stiff
    for row in range(len(drops.x) if stiff_rows else 0):  # a loop apart, so the first vectorises
        if math.copysign(1.0, out.k[row]) < 0:
            others = out.ax[row], out.ay[row], -out.k[row]
            diameter = np.float64(drops.diameter[row])
            rate = braking_rate(air, diameter, drops.vx[row], drops.vy[row], others, field.dt)
            out.ax[row], out.ay[row], out.k[row] = with_air(air, rate, others)
            _note_extreme(field)


@inline
def _limit(field: ForceField, rows: int, out: Pulls) -> None:
    """Give more inertia to a droplet that would cross the largest world within the tick.

    On so long a path, rounding would pass the skin of a wall. Its terminal velocity is kept.
    """
    square, too_far = field.dt * field.dt, 0
    for row in range(rows):
        too_far += (abs(out.ax[row]) + abs(out.ay[row])) * square > limits.COORDINATE
    for row in range(rows if too_far else 0):
        reach = (abs(out.ax[row]) + abs(out.ay[row])) * square
        if reach > limits.COORDINATE * max(out.k[row] * field.dt, 1.0):
            share = limits.COORDINATE / reach
            out.ax[row], out.ay[row], out.k[row] = (
                out.ax[row] * share,
                out.ay[row] * share,
                out.k[row] * share,
            )
            _note_extreme(field)


@inline
def _note_extreme(field: ForceField) -> None:
    if len(field.extremes):
        field.extremes[0] = True


@inline
def sum_forces(field: ForceField, drops: Subjects, out: Pulls) -> None:
    """The pull that each droplet keeps for the coming tick. The order of terms fixes the bits."""
    for row in range(len(drops.x)):
        out.ax[row] = out.ay[row] = 0.0
    _add_fans(field, drops, out)
    _add_attractors(field, drops, out)
    _add_users(field, drops, out)
    for row in range(len(drops.x)):
        ax, ay, out.k[row] = uniform_pull(field, drops.mass[row])
        out.ax[row] += ax
        out.ay[row] += ay
    _add_air(field, drops, out)
    _limit(field, len(drops.x), out)


@routine
def pull_of_one(
    field: ForceField,
    x: float,
    y: float,
    vx: float,
    vy: float,
    mass: float,
    diameter: float,
    row: int,
) -> Pull:
    one = on_stack(9, np.float64)
    one[0], one[1], one[2], one[3], one[4], one[5] = x, y, vx, vy, mass, diameter
    out = Pulls(one[6:7], one[7:8], one[8:9])
    sum_forces(
        field, Subjects(one[0:1], one[1:2], one[2:3], one[3:4], one[4:5], one[5:6], row), out
    )
    return out.ax[0], out.ay[0], out.k[0]


@inline
def pull_on(field: ForceField, drops: Columns, row: Any, x: float, y: float) -> Pull:
    """The sum for one row of the table, were it at (x, y)."""
    if not math.isnan(field.mass):
        return uniform_pull(field, field.mass)
    diameter = np.float64(drops.diameter[row])
    return pull_of_one(
        field, x, y, drops.vx[row], drops.vy[row], drops.mass[row], diameter, plain(row)
    )


@kernel
def pull_at(
    field: ForceField,
    x: float,
    y: float,
    vx: float,
    vy: float,
    mass: float,
    diameter: float,
    row: int,
) -> Pull:
    """The sum for a droplet that need not exist. `row` only finds a user's Acceleration."""
    return pull_of_one(field, x, y, vx, vy, mass, diameter, row)
