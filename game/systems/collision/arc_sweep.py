"""Continuous collision for the exact integrator: parabolic legs from one event to the next.

A leg ends at a hit, where friction stops a sliding droplet, or where it slides off a segment.
Since hits lie on the true path, a bounce with elasticity 1 keeps the energy.
"""

import math
from typing import Any, NamedTuple

from game.numerics.integrators import Step, exact_step, time_to_stop
from game.numerics.jit import inline
from game.systems.collision.static_colliders import (
    NOT_CAUGHT,
    Path,
    StaticColliders,
    along,
    bounce,
    catch,
    distance_along,
    first_hit,
    height_above,
    land,
    step_off,
    wedged,
)
from game.systems.collision.time_of_impact import CORE, NEVER, SKIN, descent

MOST_LEGS = 256  # in a tick; a droplet that needs more waits where it is
STILL = 1e-9  # m/s; a bounce slower than this is a stop


class SweepState(NamedTuple):
    """A droplet at the end of a tick."""

    x: float
    y: float
    vx: float
    vy: float
    contact: int  # what it rests on: ±(index + 1), signed by the side; 0 in the air
    caught: int  # the drain bin it entered, or NOT_CAUGHT


@inline
def _normal(static: StaticColliders, contact: int) -> tuple[float, float]:
    surface = static.records[abs(contact) - 1]
    return (-surface.ty, surface.tx) if contact > 0 else (surface.ty, -surface.tx)


@inline
def _still_rests(static: StaticColliders, drop: SweepState, ax: float, ay: float) -> bool:
    """A remembered contact is only a hint: walls and forces may have changed since."""
    index = abs(drop.contact) - 1
    if not 0 <= index < len(static.records):
        return False
    surface = static.records[index]
    nx, ny = _normal(static, drop.contact)
    if ax * nx + ay * ny >= 0 or abs(drop.vx * nx + drop.vy * ny) > STILL:
        return False
    height = height_above(surface, drop.x, drop.y)
    if index < static.planes:
        return drop.contact > 0 and height <= SKIN
    inside = -CORE <= distance_along(surface, drop.x, drop.y) <= surface.length + CORE
    return bool(inside and CORE / 2 <= (height if drop.contact > 0 else -height) <= 2 * SKIN)


@inline
def _slide(surface: Any, speed: float, ax: float, ay: float, k: float) -> tuple[float, float]:
    """Acceleration along a surface, and the time until friction stops the droplet."""
    driving = ax * surface.tx + ay * surface.ty
    grip = surface.friction * abs(ay * surface.tx - ax * surface.ty)
    if grip == 0:
        return driving, math.inf
    if speed == 0:
        return math.copysign(max(abs(driving) - grip, 0.0), driving), math.inf
    net = driving - math.copysign(grip, speed)
    return net, time_to_stop(speed, net, k)


@inline
def _slides_off(surface: Any, path: Path) -> float:
    start, slope, curve = along(surface, path)
    reach = abs(slope) + abs(curve)
    if reach < start < surface.length - reach:
        return NEVER
    return min(
        descent(max(start + SKIN, 0.0), slope, curve),
        descent(max(surface.length + SKIN - start, 0.0), -slope, -curve),
    )


@inline
def _lead(step: Step) -> float:
    """The time along the first tangent to where it meets the last: half the span, if undamped.

    With damping the path is no parabola. We take the one with the same ends and end tangents.
    """
    return step.glide - step.keep * step.fall / step.glide


@inline
def _settles(into: float, pressing: float, elasticity: float, dt: float) -> bool:
    """Whether the next hop would be too short to see. With nothing pressing, it never is."""
    shortest = dt if elasticity < 1 else dt / 8
    return elasticity == 0 or 2 * elasticity * into < pressing * shortest


@inline
def sweep_arcs(
    static: StaticColliders,
    drop: SweepState,
    ax: float,
    ay: float,
    k: float,
    span: float,
    dt: float,
) -> SweepState:
    """Carry a droplet through `span` seconds of dv/dt = a − k·v."""
    x, y, vx, vy = drop.x, drop.y, drop.vx, drop.vy
    contact = drop.contact if _still_rests(static, drop, ax, ay) else 0
    caught = NOT_CAUGHT
    for _ in range(MOST_LEGS):
        under = abs(contact) - 1
        leg_ax, leg_ay, stops_in = ax, ay, math.inf
        if contact:
            surface = static.records[under]
            speed = vx * surface.tx + vy * surface.ty
            net, stops_in = _slide(surface, speed, ax, ay, k)
            vx, vy = speed * surface.tx, speed * surface.ty
            leg_ax, leg_ay = net * surface.tx, net * surface.ty

        time = min(span, stops_in)
        step = exact_step(k, time)
        dx, dy = step.glide * vx + step.fall * leg_ax, step.glide * vy + step.fall * leg_ay
        rate = 2 * _lead(step) if k * time > 0 else time  # of time with s, at the start
        path = Path(x, y, rate * vx, rate * vy, dx - rate * vx, dy - rate * vy)
        hit = first_hit(static, path, static.planes, under)
        off = _slides_off(static.records[under], path) if under >= static.planes else NEVER

        s = min(hit.s, off)
        if s <= 1:
            time = (rate + (time - rate) * s) * s
            dx, dy = (path.ux + path.wx * s) * s, (path.uy + path.wy * s) * s
            vx, vy = vx + leg_ax * time - k * dx, vy + leg_ay * time - k * dy
        elif stops_in <= span:
            vx, vy = 0.0, 0.0
        else:
            vx, vy = step.keep * vx + step.gain * leg_ax, step.keep * vy + step.gain * leg_ay
        if len(static.drains):
            ux, uy = path.ux * min(s, 1.0), path.uy * min(s, 1.0)
            caught = catch(static.drains, Path(x, y, ux, uy, dx - ux, dy - uy))
        x, y, span = x + dx, y + dy, max(span - time, 0.0)
        if caught != NOT_CAUGHT or (s > 1 and span == 0):
            break
        if s > 1:
            continue
        if off < hit.s:
            contact = 0
            continue

        surface = static.records[hit.surface]
        if hit.side == 0:
            x, y = step_off(static, (x, y), (-surface.ty, surface.tx), (vx, vy), (ax, ay))
            continue
        x, y = land(static, hit, x, y)
        nx, ny = -surface.ty * hit.side, surface.tx * hit.side
        pressing = -(ax * nx + ay * ny)
        hardest = max(pressing, -(leg_ax * nx + leg_ay * ny))
        settles = _settles(-(vx * nx + vy * ny), hardest, surface.elasticity, dt)
        vx, vy = bounce(vx, vy, nx, ny, 0.0 if settles else surface.elasticity, surface.friction)
        pace = abs(vx) + abs(vy)
        if pace < STILL:
            vx, vy = 0.0, 0.0
        if settles and contact and pace <= 0.5 * (abs(ax) + abs(ay)) * dt:
            mx, my = _normal(static, contact)
            if wedged(ax, ay, nx, ny, mx, my):
                vx, vy = 0.0, 0.0
                break
        contact = int(hit.side) * (hit.surface + 1) if settles and pressing > 0 else 0
    return SweepState(x, y, vx, vy, contact, caught)
