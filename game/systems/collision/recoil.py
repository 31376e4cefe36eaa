"""What a droplet's hit does to a rigid body, and what the body's recoil does to the hit.

A body's edges are kinematic segments: their path through the tick is already fixed. A hit changes
its velocity, which the next droplet meets, and drift keeps droplets clear of the path meanwhile.

A body that is hit goes on along its path, and a droplet drifts, with no momentum to show for it.
`swirl` sums the angular momentum that either would lose, for the body to take as spin.

Each function takes None for `recoil` in a scene with no bodies, and compiles to nothing there.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline
from game.scene.params import Vec


class Recoil(NamedTuple):
    bodies: Records
    given: Floats  # one number: the sum of each hit's droplet mass over the mass that it met
    least_radius: float  # m; the liquid sees a smaller body at this size

    @classmethod
    def of(cls, bodies: Records, least_radius: float = 0.0) -> Self:
        return cls(bodies, np.zeros(1), least_radius)


class Touch(NamedTuple):
    """Where and when a droplet touches a kinematic segment."""

    body: int  # −1 for a wall
    x: float
    y: float
    when: float  # the share of the tick that has passed


@inline
def _arm(body: Any, touch: Touch) -> Vec:
    left = 1 - touch.when
    x, y = body.x - (body.x - body.start_x) * left, body.y - (body.y - body.start_y) * left
    return touch.x - x, touch.y - y


@inline
def surface_velocity(recoil: Recoil | None, touch: Touch, ago: float, wall: Vec) -> Vec:
    """A body's velocity at a point, a share of the tick `ago` but with every hit so far.

    That is the instant whose velocity the droplet has. For a wall it returns `wall`.
    """
    if recoil is None:
        return wall
    if touch.body < 0:
        return wall
    body = recoil.bodies[touch.body]
    (x, y), omega = _arm(body, touch), body.omega - ago * body.gain_omega
    return body.vx - ago * body.gain_x - omega * y, body.vy - ago * body.gain_y + omega * x


@inline
def surface_normal(recoil: Recoil | None, touch: Touch, normal: Vec) -> Vec:
    """A ball's true normal, in place of its facet's."""
    if recoil is None:
        return normal
    if touch.body < 0 or not recoil.bodies[touch.body].round:
        return normal
    x, y = _arm(recoil.bodies[touch.body], touch)
    distance = math.sqrt(x * x + y * y)
    return x / distance, y / distance


@inline
def exchange(
    recoil: Recoil | None, touch: Touch, mass: float, dt: float, old: Vec, new: Vec
) -> Vec:
    """A droplet's velocity after a hit that would take it from `old` to `new` on a wall.

    The impulse is that of the two's reduced mass along it, so no hit can add energy.
    """
    if recoil is None:
        return new
    dx, dy = new[0] - old[0], new[1] - old[1]
    square = dx * dx + dy * dy
    if touch.body < 0 or square == 0:
        return new
    body = recoil.bodies[touch.body]
    if body.radius < recoil.least_radius and not body.grain:
        # It takes its share, as of the pressure. With more it would gain from the water it stirs.
        mass *= body.radius * body.radius / (recoil.least_radius * recoil.least_radius)
    x, y = _arm(body, touch)
    turn = x * dy - y * dx
    ratio = mass * (body.inv_mass + body.inv_inertia * turn * turn / square)
    share = 1 / (1 + ratio)
    push_x, push_y, twist = -mass * share * dx, -mass * share * dy, -mass * share * turn
    body.vx += body.inv_mass * push_x
    body.vy += body.inv_mass * push_y
    body.omega += body.inv_inertia * twist
    body.force_x += push_x / dt
    body.force_y += push_y / dt
    body.torque += twist / dt
    left = 1 - touch.when
    body.swirl -= ((body.x - body.start_x) * push_y - (body.y - body.start_y) * push_x) * left
    body.lag_x += body.inv_mass * push_x * left * dt
    body.lag_y += body.inv_mass * push_y * left * dt
    body.pushed += mass * share * math.sqrt(square)
    recoil.given[0] += ratio
    return old[0] + share * dx, old[1] + share * dy


@inline
def note_drift(recoil: Recoil | None, body: int, gained: float) -> None:
    """A droplet has gained this angular momentum by drifting clear of a body."""
    if recoil is None:
        return
    if body >= 0:
        recoil.bodies[body].swirl -= gained
