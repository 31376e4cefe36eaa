"""Contact response for the chord sweep: restitution, Coulomb friction, resting and crushing.

A droplet moves by its velocity plus a *drift*. The drift is geometry only: it carries the liquid's
volume correction, and keeps a straight path clear of a turning wall. It is gone after the tick, so
it adds no energy.
"""

import math
from typing import NamedTuple

from game.base import limits
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.scene.params import Vec
from game.systems.collision.arc_sweep import STILL
from game.systems.collision.carrying import carried_move
from game.systems.collision.kinematic_walls import (
    KinematicWalls,
    Leg,
    normal_of,
    shortfall,
    swept_segment,
    wall_velocity,
)
from game.systems.collision.recoil import Touch, exchange, surface_normal, surface_velocity
from game.systems.collision.static_colliders import (
    Hit,
    StaticColliders,
    bounce,
    land,
    step_off,
)

_SQUEEZE = 20.0  # closing walls shoot a droplet out at up to this many times their speed


class Particle(NamedTuple):
    """A droplet part of the way through its sweep."""

    x: float
    y: float
    vx: float
    vy: float
    drift_x: float
    drift_y: float


class Conditions(NamedTuple):
    """What stays the same for one droplet through a tick."""

    ax: float  # the acceleration that may press it to a surface
    ay: float
    heading_x: float  # its velocity before the tick's forces
    heading_y: float
    dt: float
    euler: bool
    wet: bool  # liquid does not bounce
    near: bool  # a kinematic wall can reach it
    mass: float  # kg, to a body that it hits


class Contact(NamedTuple):
    """A surface that a droplet has settled against."""

    key: int  # index + 1 if static, −(index + 1) if kinematic, 0 for none
    nx: float
    ny: float
    vx: float  # the surface's own velocity
    vy: float
    friction: float
    clear: float  # the speed along the normal that keeps the droplet's path off it


AIRBORNE = Contact(0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@inline
def bounce_off(contact: Contact, vx: float, vy: float, elasticity: float) -> tuple[float, float]:
    """A bounce in the frame of the surface."""
    vx, vy = bounce(
        vx - contact.vx, vy - contact.vy, contact.nx, contact.ny, elasticity, contact.friction
    )
    if abs(vx) + abs(vy) < STILL:
        return contact.vx, contact.vy
    return vx + contact.vx, vy + contact.vy


class Approach(NamedTuple):
    """How a droplet comes to a hit."""

    when: float  # the share of the tick that has passed
    along: Contact  # what it was sliding on


@inline
def _corrected_elasticity(
    elasticity: float, into: float, kick: float, when: float, euler: bool
) -> float:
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
    drop: Particle,
    conditions: Conditions,
    approach: Approach,
    surface: Contact,
    elasticity: float,
    omega: float,
) -> tuple[Particle, bool]:
    """The droplet after a hit, and whether it settled: whether a tick's force undoes the bounce."""
    nx, ny, under = surface.nx, surface.ny, approach.along
    borne = max(-(conditions.ax * under.nx + conditions.ay * under.ny), 0.0)
    pressing = max(-borne * (under.nx * nx + under.ny * ny), 0.0)
    pressing -= conditions.ax * nx + conditions.ay * ny
    relative_x, relative_y = drop.vx - surface.vx, drop.vy - surface.vy
    # In a turning wall's frame the centrifugal and Coriolis forces press too.
    turning = omega * ((surface.vx + 2 * relative_x) * ny - (surface.vy + 2 * relative_y) * nx)
    into = -(relative_x * nx + relative_y * ny)
    undone = max(pressing + turning, 0.0) * conditions.dt * (1 + 1e-9)
    settles = conditions.wet or elasticity * into <= undone
    if not settles:
        elasticity = _corrected_elasticity(
            elasticity, into, pressing * conditions.dt, approach.when, conditions.euler
        )
    vx, vy = bounce_off(surface, drop.vx, drop.vy, 0.0 if settles else elasticity)
    if surface.key < 0 and vx * vx + vy * vy > limits.SPEED * limits.SPEED:  # as in a crush
        slowed = limits.SPEED / math.sqrt(vx * vx + vy * vy)
        vx, vy = vx * slowed, vy * slowed
    return Particle(drop.x, drop.y, vx, vy, drop.drift_x, drop.drift_y), settles


@inline
def _meet(one: Contact, other: Contact, first: float, second: float) -> tuple[float, float]:
    """The velocity with these speeds along the two normals."""
    cross = one.nx * other.ny - one.ny * other.nx
    return (first * other.ny - second * one.ny) / cross, (
        second * one.nx - first * other.nx
    ) / cross


@inline
def squeezed(drop: Particle, one: Contact, other: Contact) -> tuple[Particle, bool]:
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
    return Particle(drop.x, drop.y, vx, vy, path_x - vx, path_y - vy), False


@routine
def carried(kinematic: KinematicWalls, index: int, leg: Leg, time: float, dt: float) -> Particle:
    dx, dy = carried_move(swept_segment(kinematic.poses, index, leg.stage, leg.done), leg.x, leg.y)
    vx, vy = wall_velocity(kinematic, index, leg, dt)
    return Particle(leg.x, leg.y, vx, vy, dx / time - vx, dy / time - vy)


@inline
def leg_of(drop: Particle, time: float, stage: int, done: float) -> Leg:
    dx, dy = (drop.vx + drop.drift_x) * time, (drop.vy + drop.drift_y) * time
    return Leg(drop.x, drop.y, dx, dy, stage, done)


@inline
def placed(drop: Particle, place: tuple[float, float]) -> Particle:
    return Particle(place[0], place[1], drop.vx, drop.vy, drop.drift_x, drop.drift_y)


@inline
def _kept_clear(drop: Particle, surface: Contact, extra: float) -> tuple[Particle, Contact]:
    """Add drift along the normal, and note the speed along it that results."""
    nx, ny = surface.nx, surface.ny
    drift_x, drift_y = drop.drift_x + extra * nx, drop.drift_y + extra * ny
    clear = (drop.vx + drift_x) * nx + (drop.vy + drift_y) * ny if surface.key < 0 else 0.0
    return (
        Particle(drop.x, drop.y, drop.vx, drop.vy, drift_x, drift_y),
        Contact(surface.key, nx, ny, surface.vx, surface.vy, surface.friction, clear),
    )


@inline
def _slowed(drop: Particle, by: float) -> Particle:
    speed = math.sqrt(drop.vx * drop.vx + drop.vy * drop.vy)
    kept = 1 - by / speed if speed > by else 0.0
    return Particle(drop.x, drop.y, drop.vx * kept, drop.vy * kept, drop.drift_x, drop.drift_y)


@routine
def waiting(drop: Particle, conditions: Conditions, time: float) -> Particle:
    """A droplet that is out of bounces gives back what the forces added for the time it waits.

    Otherwise one in a narrow wedge would gain in each tick what it loses, and never settle.
    """
    if conditions.wet or not conditions.euler:
        return drop
    return _slowed(
        drop, math.sqrt(conditions.ax * conditions.ax + conditions.ay * conditions.ay) * time
    )


@inline
def _over_joint(
    drop: Particle, conditions: Conditions, approach: Approach, onto: Contact
) -> Particle:
    """Take back what a sliding droplet gains from having the first slope's pull all tick.

    That gain would keep it rocking for ever at the bottom of a bowl.
    """
    under = approach.along
    cosine = under.nx * onto.nx + under.ny * onto.ny
    if under.key <= 0 or conditions.wet or cosine < 0.5:
        return drop
    before = conditions.ax * under.ny - conditions.ay * under.nx
    after = conditions.ax * onto.ny - conditions.ay * onto.nx
    excess = (before * cosine - after) * (0.5 - approach.when) * conditions.dt
    gained = excess if drop.vx * onto.ny - drop.vy * onto.nx > 0 else -excess
    return _slowed(drop, gained) if gained > STILL else drop


@inline
def _off_the_wall(
    static: StaticColliders, drop: Particle, conditions: Conditions, normal: Vec
) -> Particle:
    heading, pull = (conditions.heading_x, conditions.heading_y), (conditions.ax, conditions.ay)
    return placed(drop, step_off(static, (drop.x, drop.y), normal, heading, pull))


@inline
def hit_static(
    static: StaticColliders, hit: Hit, drop: Particle, conditions: Conditions, approach: Approach
) -> tuple[Particle, Contact]:
    record = static.records[hit.surface]
    if hit.side == 0:
        return _off_the_wall(static, drop, conditions, (-record.ty, record.tx)), AIRBORNE
    nx, ny = -record.ty * hit.side, record.tx * hit.side
    surface = Contact(hit.surface + 1, nx, ny, 0.0, 0.0, record.friction, 0.0)
    drop = placed(drop, land(static, hit, drop.x, drop.y))
    drop, settles = _rebound(drop, conditions, approach, surface, record.elasticity, 0.0)
    if settles and conditions.euler:
        drop = _over_joint(drop, conditions, approach, surface)
    into = -((drop.vx + drop.drift_x) * nx + (drop.vy + drop.drift_y) * ny)
    drifts = drop.drift_x != 0 or drop.drift_y != 0
    drop, surface = _kept_clear(drop, surface, max(into, 0.0) if drifts else 0.0)
    return drop, surface if settles else AIRBORNE


@inline
def _age_of_velocity(conditions: Conditions) -> float:
    """The share of the tick by which a leg's velocity comes before the tick's end."""
    return 0.0 if conditions.euler or conditions.wet else 0.5


@inline
def _as_met(kinematic: KinematicWalls, touch: Touch, surface: Contact, velocity: Vec) -> Contact:
    nx, ny = surface_normal(kinematic.recoil, touch, (surface.nx, surface.ny))
    return Contact(surface.key, nx, ny, velocity[0], velocity[1], surface.friction, surface.clear)


@inline
def last_bounce(
    kinematic: KinematicWalls, contact: Contact, drop: Particle, conditions: Conditions
) -> Vec:
    """The velocity at the end of the tick, once what a droplet rests on has had its say."""
    body = body_of(kinematic, contact.key)
    touch = Touch(body, drop.x, drop.y, 1.0)
    velocity = surface_velocity(kinematic.recoil, touch, 0.0, (contact.vx, contact.vy))
    new = bounce_off(_as_met(kinematic, touch, contact, velocity), drop.vx, drop.vy, 0.0)
    return exchange(
        kinematic.recoil, touch, conditions.mass, conditions.dt, (drop.vx, drop.vy), new
    )


@inline
def body_of(kinematic: KinematicWalls, key: int) -> int:
    """The body that a Contact is with, or −1."""
    return int(plain(kinematic.records[-key - 1].body) if key < 0 else -1)


@inline
def solid_edge(kinematic: KinematicWalls, key: int) -> int:
    """The segment that a Contact is with, if that is the edge of a solid body; or else −1."""
    return -key - 1 if key < 0 and kinematic.records[-key - 1].solid else -1


@inline
def steered(body: int, old: Particle, new: Particle) -> Particle:
    """`new`, as a corner moves a droplet. A body gives it only that path, and no free momentum."""
    if body < 0:
        return new
    path_x, path_y = new.vx + new.drift_x, new.vy + new.drift_y
    return Particle(new.x, new.y, old.vx, old.vy, path_x - old.vx, path_y - old.vy)


@routine
def hit_kinematic(
    static: StaticColliders,
    kinematic: KinematicWalls,
    hit: Hit,
    drop: Particle,
    conditions: Conditions,
    leg: Leg,
    time: float,
    approach: Approach,
) -> tuple[Particle, Contact]:
    record = kinematic.records[hit.surface]
    swept = swept_segment(kinematic.poses, hit.surface, leg.stage, leg.done)
    nx, ny = normal_of(swept)
    if hit.side == 0:
        if record.solid:
            place = step_off(static, (drop.x, drop.y), (nx, ny), (-nx, -ny), (0.0, 0.0))
            return placed(drop, place), AIRBORNE
        return _off_the_wall(static, drop, conditions, (nx, ny)), AIRBORNE
    touch = Touch(plain(record.body), drop.x, drop.y, approach.when)
    wall = wall_velocity(kinematic, hit.surface, leg, conditions.dt)
    vx, vy = surface_velocity(kinematic.recoil, touch, _age_of_velocity(conditions), wall)
    surface = Contact(-hit.surface - 1, nx * hit.side, ny * hit.side, vx, vy, record.friction, 0.0)
    met = _as_met(kinematic, touch, surface, (vx, vy))
    after, settles = _rebound(drop, conditions, approach, met, record.elasticity, record.omega)
    old, new = (drop.vx, drop.vy), (after.vx, after.vy)
    vx, vy = exchange(kinematic.recoil, touch, conditions.mass, conditions.dt, old, new)
    drop = Particle(drop.x, drop.y, vx, vy, drop.drift_x, drop.drift_y)
    extra = shortfall(swept, leg_of(drop, time, leg.stage, leg.done), hit.side) / time
    drop, surface = _kept_clear(drop, surface, extra)
    return drop, surface if settles else AIRBORNE
