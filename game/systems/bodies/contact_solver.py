"""Contacts as constraints, solved by sequential impulses.

Both bodies take each impulse along one line, so a contact keeps momentum and angular momentum.
"""

import math
from typing import Any, NamedTuple

from game.numerics.jit import inline
from game.scene.params import Vec
from game.systems.bodies.shapes import turned


class Softness(NamedTuple):
    """A constraint that acts as a stiff, damped spring (Catto, "Solver2D", 2024)."""

    rate: float  # 1/s; the speed at which it closes each metre of error
    give: float  # added to the constraint's inverse mass, as a share of it


RIGID = Softness(0.0, 0.0)


@inline
def softness(radians: float, damping_ratio: float, h: float, span: float) -> Softness:
    """For a spring that swings through `radians` of its cycle in a sub-step of `h` seconds.

    Its impulse stands for `span` seconds.
    """
    stiff = 2 * damping_ratio + radians
    return Softness(radians / (stiff * h), h / (span * radians * stiff))


@inline
def refresh(contact: Any, a: Any, b: Any) -> None:
    """Find the gaps, lever arms and inverse masses for where the bodies are now."""
    apart_x, apart_y = b.x - a.x, b.y - a.y
    x1, y1 = turned(b, contact.x1, contact.y1)
    x2, y2 = turned(b, contact.x2, contact.y2)
    nx, ny = turned(a, contact.face_x, contact.face_y)
    offset = contact.offset
    if contact.round:
        px, py = nx, ny
        dx, dy = apart_x + x1 - px, apart_y + y1 - py
        distance = math.sqrt(dx * dx + dy * dy)
        nx, ny = (dx / distance, dy / distance) if distance > 0 else (0.0, 1.0)
        offset += px * nx + py * ny
    along, across = apart_x * nx + apart_y * ny, apart_x * ny - apart_y * nx
    height1, height2 = x1 * nx + y1 * ny - contact.radius, x2 * nx + y2 * ny - contact.radius
    b1, b2, bt = x1 * ny - y1 * nx, x2 * ny - y2 * nx, min(height1, height2)
    a1, a2, at = b1 + across, b2 + across, bt + along
    contact.nx, contact.ny = nx, ny
    contact.gap1, contact.gap2 = along + height1 - offset, along + height2 - offset
    contact.a1, contact.a2, contact.at, contact.b1, contact.b2, contact.bt = a1, a2, at, b1, b2, bt
    linear, spin_a, spin_b = a.inv_mass + b.inv_mass, a.inv_inertia, b.inv_inertia
    contact.k11 = linear + spin_a * a1 * a1 + spin_b * b1 * b1
    contact.k12 = linear + spin_a * a1 * a2 + spin_b * b1 * b2
    contact.k22 = linear + spin_a * a2 * a2 + spin_b * b2 * b2
    contact.tangent_mass = 1 / (linear + spin_a * at * at + spin_b * bt * bt)


@inline
def apply_impulses(contact: Any, a: Any, b: Any, first: float, second: float, rub: float) -> None:
    """Along the normal at each point, and along the tangent (−ny, nx)."""
    x = (first + second) * contact.nx - rub * contact.ny
    y = (first + second) * contact.ny + rub * contact.nx
    a.vx -= a.inv_mass * x
    a.vy -= a.inv_mass * y
    a.omega -= a.inv_inertia * (first * contact.a1 + second * contact.a2 + rub * contact.at)
    b.vx += b.inv_mass * x
    b.vy += b.inv_mass * y
    b.omega += b.inv_inertia * (first * contact.b1 + second * contact.b2 + rub * contact.bt)


@inline
def _parting(contact: Any, a: Any, b: Any) -> Vec:
    """The speed at which the gap opens at each point."""
    linear = (b.vx - a.vx) * contact.nx + (b.vy - a.vy) * contact.ny
    return (
        linear + b.omega * contact.b1 - a.omega * contact.a1,
        linear + b.omega * contact.b2 - a.omega * contact.a2,
    )


@inline
def _normal_impulses(contact: Any, k11: float, k22: float, need1: float, need2: float) -> Vec:
    """The least impulses, neither a pull, that add at least the needed speed at each point.

    Solving both at once keeps a box level where one after the other would rock it.
    """
    if contact.points == 1:
        return max(need1, 0.0) / k11, 0.0
    k12 = contact.k12
    determinant = k11 * k22 - k12 * k12
    first, second = k22 * need1 - k12 * need2, k11 * need2 - k12 * need1
    both = (first >= 0) & (second >= 0) & (determinant > 1e-9 * k11 * k22)
    if both:
        return first * (1 / determinant), second * (1 / determinant)
    if (second < 0) & (need1 > 0) | (need2 <= 0):
        return max(need1, 0.0) / k11, 0.0
    return 0.0, need2 / k22


@inline
def _push(
    contact: Any, a: Any, b: Any, old: Any, needs: Vec, gives: Vec
) -> tuple[float, float, float]:
    """Replace the impulses `old` by those that meet `needs`, with Coulomb's friction."""
    k11, k12, k22 = contact.k11, contact.k12, contact.k22
    need1, need2 = needs[0] + k11 * old[0] + k12 * old[1], needs[1] + k12 * old[0] + k22 * old[1]
    first, second = _normal_impulses(
        contact, k11 * (1 + gives[0]), k22 * (1 + gives[1]), need1, need2
    )
    more1, more2 = first - old[0], second - old[1]
    omega_a = a.omega - a.inv_inertia * (more1 * contact.a1 + more2 * contact.a2)
    omega_b = b.omega + b.inv_inertia * (more1 * contact.b1 + more2 * contact.b2)
    sliding = (b.vy - a.vy) * contact.nx - (b.vx - a.vx) * contact.ny
    sliding += omega_b * contact.bt - omega_a * contact.at
    grip = contact.friction * (first + second)
    rub = min(max(old[2] - sliding * contact.tangent_mass, -grip), grip)
    apply_impulses(contact, a, b, more1, more2, rub - old[2])
    return first, second, rub


@inline
def _least_speed(gap: float, soft: Softness, per_h: float, slop: float) -> float:
    """An open gap may just close in a sub-step. An overlap is undone by up to a slop in each."""
    return -gap * per_h if gap > 0 else min(-gap * soft.rate, slop * per_h)


@inline
def solve(contact: Any, a: Any, b: Any, impulses: Any, soft: Softness, per_h: float) -> None:
    """One iteration. `impulses` holds what the contact has given so far, and is updated."""
    parting1, parting2 = _parting(contact, a, b)
    gap1, gap2 = contact.gap1, contact.gap2
    needs = (
        _least_speed(gap1, soft, per_h, contact.slop) - parting1,
        _least_speed(gap2, soft, per_h, contact.slop) - parting2,
    )
    gives = 0.0 if gap1 > 0 else soft.give, 0.0 if gap2 > 0 else soft.give
    old = impulses[0], impulses[1], impulses[2]
    impulses[0], impulses[1], impulses[2] = _push(contact, a, b, old, needs, gives)


@inline
def bounce(contact: Any, a: Any, b: Any, h: float, lag: float) -> bool:
    """Newton's restitution, for points that would hit within a sub-step. Returns whether any did.

    The velocities are those of `lag` seconds ago. Allowing for that keeps an elastic ball's height.
    """
    parting1, parting2 = _parting(contact, a, b)
    # A hop that would be over in a few sub-steps is left out, so that bodies come to rest.
    slowest = 4 * h * max(abs(a.ax) + abs(a.ay), abs(b.ax) + abs(b.ay)) + 0.002 * contact.slop / h
    if -contact.elasticity * min(parting1, parting2) <= slowest:
        return False
    pressing = (a.ax - b.ax) * contact.nx + (a.ay - b.ay) * contact.ny
    hit1 = max(contact.gap1, 0.0) + (parting1 - pressing * h) * h < 0 and parting1 < 0
    hit2 = max(contact.gap2, 0.0) + (parting2 - pressing * h) * h < 0 and parting2 < 0
    if not (hit1 or hit2):
        return False
    back = 1 + contact.elasticity
    needs = (
        back * (pressing * lag - parting1) if hit1 else -max(contact.gap1, 0.0) / h - parting1,
        back * (pressing * lag - parting2) if hit2 else -max(contact.gap2, 0.0) / h - parting2,
    )
    impulses = _push(contact, a, b, (0.0, 0.0, 0.0), needs, (0.0, 0.0))
    for at in range(3):
        contact.total[at] += impulses[at]
    return True
