"""What one hit does to a droplet on a straight leg.

A droplet moves by its velocity plus a *drift*. The drift is geometry only: it carries the liquid's
volume correction, and keeps a straight path clear of a turning wall. It is gone after the tick, so
it adds no energy.
"""

import math
from typing import NamedTuple

from game.base import limits
from game.numerics.jit import inline, routine
from game.scene.params import Vec
from game.systems.collision.arc_sweep import STILL
from game.systems.collision.carrying import ride
from game.systems.collision.kinematic import (
    Leg,
    Movers,
    normal_of,
    shortfall,
    stroke_of,
    wall_velocity,
)
from game.systems.collision.static import (
    Hit,
    Surfaces,
    bounce,
    land,
    step_off,
)

_SQUEEZE = 20.0  # closing walls shoot a droplet out at up to this many times their speed


class Runner(NamedTuple):
    """A droplet on its way."""

    x: float
    y: float
    vx: float
    vy: float
    drift_x: float
    drift_y: float


class Setting(NamedTuple):
    """What stays the same for one droplet through a tick."""

    ax: float  # the acceleration that may press it to a surface
    ay: float
    heading_x: float  # its velocity before the tick's forces
    heading_y: float
    dt: float
    euler: bool
    wet: bool  # liquid does not bounce
    near: bool  # a moving wall can reach it


class Support(NamedTuple):
    """A surface that a droplet has settled against."""

    key: int  # index + 1 if fixed, −(index + 1) if moving, 0 for none
    nx: float
    ny: float
    vx: float  # the surface's own velocity
    vy: float
    friction: float
    clear: float  # the speed along the normal that keeps the droplet's path off it


AIRBORNE = Support(0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@inline
def rub(support: Support, vx: float, vy: float, elasticity: float) -> tuple[float, float]:
    """A bounce in the frame of the surface."""
    vx, vy = bounce(
        vx - support.vx, vy - support.vy, support.nx, support.ny, elasticity, support.friction
    )
    if abs(vx) + abs(vy) < STILL:
        return support.vx, support.vy
    return vx + support.vx, vy + support.vy


class Approach(NamedTuple):
    """How a droplet comes to a hit."""

    when: float  # the share of the tick that has passed
    along: Support  # what it was sliding on


@inline
def _timed(elasticity: float, into: float, kick: float, when: float, euler: bool) -> float:
    """The elasticity that gives the right bounce for a hit `when` of the way through the tick.

    A straight leg has the velocity of mid-tick, so a hit before then gains energy and a later one
    loses it. Euler's step keeps that error, as the textbook's does, but for hops so low that the
    gain could keep them going for ever.
    """
    change = (1 + elasticity) * kick * (when - 0.5)
    if euler and (change > 0 or not 0 < (1 - elasticity) * into < 2 * kick):
        return elasticity
    return max(elasticity + change / into, 0.0)


@inline
def _rebound(
    drop: Runner,
    setting: Setting,
    approach: Approach,
    surface: Support,
    elasticity: float,
    omega: float,
) -> tuple[Runner, bool]:
    """The droplet after a hit, and whether it settled: whether a tick's force undoes the bounce."""
    nx, ny, under = surface.nx, surface.ny, approach.along
    borne = max(-(setting.ax * under.nx + setting.ay * under.ny), 0.0)
    pressing = max(-borne * (under.nx * nx + under.ny * ny), 0.0)
    pressing -= setting.ax * nx + setting.ay * ny
    relative_x, relative_y = drop.vx - surface.vx, drop.vy - surface.vy
    # In a turning wall's frame the centrifugal and Coriolis forces press too.
    turning = omega * ((surface.vx + 2 * relative_x) * ny - (surface.vy + 2 * relative_y) * nx)
    into = -(relative_x * nx + relative_y * ny)
    undone = max(pressing + turning, 0.0) * setting.dt * (1 + 1e-9)
    settles = setting.wet or elasticity * into <= undone
    if not settles:
        elasticity = _timed(elasticity, into, pressing * setting.dt, approach.when, setting.euler)
    vx, vy = rub(surface, drop.vx, drop.vy, 0.0 if settles else elasticity)
    if surface.key < 0 and vx * vx + vy * vy > limits.SPEED * limits.SPEED:  # as in a crush
        slowed = limits.SPEED / math.sqrt(vx * vx + vy * vy)
        vx, vy = vx * slowed, vy * slowed
    return Runner(drop.x, drop.y, vx, vy, drop.drift_x, drop.drift_y), settles


@inline
def _meet(one: Support, other: Support, first: float, second: float) -> tuple[float, float]:
    """The velocity with these speeds along the two normals."""
    cross = one.nx * other.ny - one.ny * other.nx
    return (first * other.ny - second * one.ny) / cross, (
        second * one.nx - first * other.nx
    ) / cross


@inline
def squeezed(drop: Runner, one: Support, other: Support) -> tuple[Runner, bool]:
    """A droplet in a corner follows the corner; or, if that runs away, it is crushed."""
    if abs(one.nx * other.ny - one.ny * other.nx) < 1e-6:
        return drop, True
    path_x, path_y = _meet(one, other, one.clear, other.clear)
    first, second = one.vx * one.nx + one.vy * one.ny, other.vx * other.nx + other.vy * other.ny
    vx, vy = _meet(one, other, first, second)
    walls = abs(one.vx) + abs(one.vy) + abs(other.vx) + abs(other.vy)
    fastest = max(abs(path_x) + abs(path_y), abs(vx) + abs(vy))
    if fastest > min(_SQUEEZE * walls + 1e-6, limits.SPEED):
        return drop, True
    return Runner(drop.x, drop.y, vx, vy, path_x - vx, path_y - vy), False


@routine
def carried(movers: Movers, index: int, leg: Leg, time: float, dt: float) -> Runner:
    dx, dy = ride(stroke_of(movers.poses, index, leg.stage, leg.done), leg.x, leg.y)
    vx, vy = wall_velocity(movers, index, leg, dt)
    return Runner(leg.x, leg.y, vx, vy, dx / time - vx, dy / time - vy)


@inline
def leg_of(drop: Runner, time: float, stage: int, done: float) -> Leg:
    dx, dy = (drop.vx + drop.drift_x) * time, (drop.vy + drop.drift_y) * time
    return Leg(drop.x, drop.y, dx, dy, stage, done)


@inline
def placed(drop: Runner, place: tuple[float, float]) -> Runner:
    return Runner(place[0], place[1], drop.vx, drop.vy, drop.drift_x, drop.drift_y)


@inline
def _kept_clear(drop: Runner, surface: Support, extra: float) -> tuple[Runner, Support]:
    """Add drift along the normal, and note the speed along it that results."""
    nx, ny = surface.nx, surface.ny
    drift_x, drift_y = drop.drift_x + extra * nx, drop.drift_y + extra * ny
    clear = (drop.vx + drift_x) * nx + (drop.vy + drift_y) * ny if surface.key < 0 else 0.0
    return (
        Runner(drop.x, drop.y, drop.vx, drop.vy, drift_x, drift_y),
        Support(surface.key, nx, ny, surface.vx, surface.vy, surface.friction, clear),
    )


@inline
def _slowed(drop: Runner, by: float) -> Runner:
    speed = math.sqrt(drop.vx * drop.vx + drop.vy * drop.vy)
    kept = 1 - by / speed if speed > by else 0.0
    return Runner(drop.x, drop.y, drop.vx * kept, drop.vy * kept, drop.drift_x, drop.drift_y)


@routine
def waiting(drop: Runner, setting: Setting, time: float) -> Runner:
    """A droplet that is out of bounces gives back what the forces added for the time it waits.

    Otherwise one in a narrow wedge would gain in each tick what it loses, and never settle.
    """
    if setting.wet or not setting.euler:
        return drop
    return _slowed(drop, math.sqrt(setting.ax * setting.ax + setting.ay * setting.ay) * time)


@inline
def _over_joint(drop: Runner, setting: Setting, approach: Approach, onto: Support) -> Runner:
    """Take back what a sliding droplet gains from having the first slope's pull all tick.

    That gain would keep it rocking for ever at the bottom of a bowl.
    """
    under = approach.along
    cosine = under.nx * onto.nx + under.ny * onto.ny
    if under.key <= 0 or setting.wet or cosine < 0.5:
        return drop
    before = setting.ax * under.ny - setting.ay * under.nx
    after = setting.ax * onto.ny - setting.ay * onto.nx
    excess = (before * cosine - after) * (0.5 - approach.when) * setting.dt
    gained = excess if drop.vx * onto.ny - drop.vy * onto.nx > 0 else -excess
    return _slowed(drop, gained) if gained > STILL else drop


@inline
def _off_the_wall(surfaces: Surfaces, drop: Runner, setting: Setting, normal: Vec) -> Runner:
    heading, pull = (setting.heading_x, setting.heading_y), (setting.ax, setting.ay)
    return placed(drop, step_off(surfaces, (drop.x, drop.y), normal, heading, pull))


@inline
def hit_fixed(
    surfaces: Surfaces, hit: Hit, drop: Runner, setting: Setting, approach: Approach
) -> tuple[Runner, Support]:
    record = surfaces.records[hit.surface]
    if hit.side == 0:
        return _off_the_wall(surfaces, drop, setting, (-record.ty, record.tx)), AIRBORNE
    nx, ny = -record.ty * hit.side, record.tx * hit.side
    surface = Support(hit.surface + 1, nx, ny, 0.0, 0.0, record.friction, 0.0)
    drop = placed(drop, land(surfaces, hit, drop.x, drop.y))
    drop, settles = _rebound(drop, setting, approach, surface, record.elasticity, 0.0)
    if settles and setting.euler:
        drop = _over_joint(drop, setting, approach, surface)
    into = -((drop.vx + drop.drift_x) * nx + (drop.vy + drop.drift_y) * ny)
    drifts = drop.drift_x != 0 or drop.drift_y != 0
    drop, surface = _kept_clear(drop, surface, max(into, 0.0) if drifts else 0.0)
    return drop, surface if settles else AIRBORNE


@routine
def hit_moving(
    surfaces: Surfaces,
    movers: Movers,
    hit: Hit,
    drop: Runner,
    setting: Setting,
    leg: Leg,
    time: float,
    approach: Approach,
) -> tuple[Runner, Support]:
    record = movers.records[hit.surface]
    stroke = stroke_of(movers.poses, hit.surface, leg.stage, leg.done)
    nx, ny = normal_of(stroke)
    if hit.side == 0:
        return _off_the_wall(surfaces, drop, setting, (nx, ny)), AIRBORNE
    vx, vy = wall_velocity(movers, hit.surface, leg, setting.dt)
    surface = Support(-hit.surface - 1, nx * hit.side, ny * hit.side, vx, vy, record.friction, 0.0)
    drop, settles = _rebound(drop, setting, approach, surface, record.elasticity, record.omega)
    extra = shortfall(stroke, leg_of(drop, time, leg.stage, leg.done), hit.side) / time
    drop, surface = _kept_clear(drop, surface, extra)
    return drop, surface if settles else AIRBORNE
