"""Hands the pressure's work back to the droplets, with friction and the drift that spaces them."""

import math
from typing import Any, NamedTuple

import numpy as np

from game import limits
from game.components import Columns, Records
from game.numerics.jit import inline, kernel, routine
from game.numerics.streams import uniform
from game.systems.liquid.mesh import NONE, Grid, fetch_ahead

# Rates, a second.
BLEND = 15.0  # towards the mesh's velocity. This is the viscosity; less leaves droplets jittering
CORRECT = 30.0  # of errors in density; near the tick rate it overshoots
SETTLE = 0.12  # of the velocity of water that rests on something; more drags on a carried bowl
CALM = 2.0  # the same for slow water, which ends the last ripples
GRIP = 20.0  # of sliding at the waterline, where the surface is least well known

# The most that CALM and GRIP take, as a share of the water's weight.
_CALM_FRICTION = 0.008
_GRIP_FRICTION = 0.1
_SKIN_FRICTION = 0.01  # a wall's stress over density · speed², as on a rough river bed

_CLEARANCE = 0.2  # cells that droplets keep from a wall: a little under half a spacing
_ELBOW_ROOM = 0.35  # cells that droplets beside a wall keep from each other
_MOST_NEIGHBOURS = 8
_CROWDED = 0.12  # cells of water too many, above which droplets are shaken apart


class Tick(NamedTuple):
    """The rates as shares of one tick."""

    number: int
    dt: float
    weight: float  # m/s that gravity adds
    blend: float
    correct: float
    settle: float
    calm: float
    grip: float


def tick_of(number: int, dt: float, gravity: float) -> Tick:
    shares = (rate * dt / (1 + rate * dt) for rate in (BLEND, CORRECT, SETTLE, CALM, GRIP))
    return Tick(number, dt, max(gravity * dt, 1e-12), *shares)


class Contact(NamedTuple):
    """A droplet and the walls near it."""

    out_x: float  # the way to where it is clear of them
    out_y: float
    height: float  # above the nearest
    u: float  # that one's velocity
    v: float


@inline
def _between(low: Any, high: Any, along: float, across: float) -> tuple[float, float, float]:
    """Flow, change and drift between two facing sides. Such a flow has no divergence anywhere."""
    shear = (low.shear + along * (high.shear - low.shear)) * (across - np.float32(0.5))
    return (
        low.flow + along * (high.flow - low.flow) + shear,
        low.change + along * (high.change - low.change),
        low.drift + along * (high.drift - low.drift),
    )


@routine
def _contact(entry: int, entries: Records, segments: Records, x: float, y: float) -> Contact:
    """Only the faces of walls count, not their ends, so that a small gap stays open."""
    out_x, out_y, nearest, u, v = 0.0, 0.0, math.inf, 0.0, 0.0
    while entry != NONE:
        wall = segments[entries[entry].segment]
        entry = entries[entry].next
        squared = wall.dx * wall.dx + wall.dy * wall.dy
        along = ((x - wall.x) * wall.dx + (y - wall.y) * wall.dy) / squared
        if 0 <= along <= 1:
            length = math.sqrt(squared)
            height = (wall.dx * (y - wall.y) - wall.dy * (x - wall.x)) / length
            up_x, up_y = -wall.dy / length, wall.dx / length
            if height < 0:
                height, up_x, up_y = -height, -up_x, -up_y
            short = max(_CLEARANCE - height - out_x * up_x - out_y * up_y, 0.0)
            out_x, out_y = out_x + short * up_x, out_y + short * up_y
            if height < nearest:
                nearest = height
                u, v = (
                    wall.u + along * (wall.end_u - wall.u),
                    wall.v + along * (wall.end_v - wall.v),
                )
    return Contact(out_x, out_y, nearest, u, v)


@routine
def _apart(places: Records, drop: int, other: int) -> tuple[float, float]:
    """The way out from the droplets listed from `other` on. Walls press droplets into clumps."""
    out_x = out_y = 0.0
    for _ in range(_MOST_NEIGHBOURS):
        if other == NONE:
            break
        x = np.float64(places[drop].x) - places[other].x
        y = np.float64(places[drop].y) - places[other].y
        if x == 0 and y == 0:
            x = y = (drop - other) * 1e-12
        distance = math.sqrt(x * x + y * y)
        if 0 < distance < _ELBOW_ROOM:
            push = (_ELBOW_ROOM - distance) / (2 * distance)
            out_x, out_y = out_x + push * x, out_y + push * y
        other = places[other].next
    return out_x, out_y


@inline
def _capped(vx: float, vy: float) -> tuple[float, float]:
    """A piston can ask any speed of the water that it squeezes through a crack."""
    if abs(vx) + abs(vy) <= limits.SPEED:
        return vx, vy
    share = min(limits.SPEED / math.sqrt(vx * vx + vy * vy), 1.0)
    return vx * share, vy * share


@kernel
def steer(
    drops: Columns,
    grid: Grid,
    tick: Tick,
    entries: Records,
    segments: Records,
    pieces: Records,
    sides: Records,
    places: Records,
    part: int,
    parts: int,
) -> None:
    """Set each wet droplet's velocity, and its drift: what it must add to move with the water."""
    pace, lightness = tick.correct / (grid.scale * tick.dt), 1 / tick.weight
    for drop in range(len(places) * part // parts, len(places) * (part + 1) // parts):
        fetch_ahead(places, drop, pieces, sides)
        place = places[drop]
        if place.piece == NONE:
            continue
        index = np.uint32(place.piece)
        piece = pieces[index]
        u, change_u, drift_x = _between(sides[index, 0], sides[index, 1], place.x, place.y)
        v, change_v, drift_y = _between(sides[index, 2], sides[index, 3], place.y, place.x)
        vx, vy = drops.vx[drop] + change_u, drops.vy[drop] + change_v
        vx, vy = vx + tick.blend * (u - vx), vy + tick.blend * (v - vy)

        # Friction acts as far as the pressure bears the water's weight, so not in free fall.
        borne = min((change_u * change_u + change_v * change_v) * lightness * lightness, 1.0)
        speed = math.sqrt(vx * vx + vy * vy) + 1e-12
        kept = 1 - borne * (tick.settle + min(tick.calm, _CALM_FRICTION * tick.weight / speed))
        vx, vy = vx * kept, vy * kept

        if piece.entry != NONE:
            x, y = (
                (drops.x[drop] - grid.left) * grid.scale,
                (drops.y[drop] - grid.bottom) * grid.scale,
            )
            wall = _contact(piece.entry, entries, segments, x, y)
            off_x, off_y = _apart(places, drop, piece.droplet)
            drift_x, drift_y = drift_x + wall.out_x + off_x, drift_y + wall.out_y + off_y
            if wall.height < 1:
                slip_x, slip_y = vx - wall.u, vy - wall.v
                slip = math.sqrt(slip_x * slip_x + slip_y * slip_y) + 1e-12
                lost = _SKIN_FRICTION * slip * tick.dt * grid.scale
                if piece.shore:
                    lost += min(tick.grip, _GRIP_FRICTION * borne * tick.weight / slip)
                vx, vy = vx - slip_x * lost / (1 + lost), vy - slip_y * lost / (1 + lost)
        crowd = min(4 * (piece.water - piece.room - _CROWDED), 0.5)
        if (
            crowd > 0
        ):  # droplets at one spot feel the same drift, and it alone would never part them
            drift_x += crowd * (2 * uniform(np.uint64(tick.number), 2 * drop) - 1)
            drift_y += crowd * (2 * uniform(np.uint64(tick.number), 2 * drop + 1) - 1)

        vx, vy = _capped(vx, vy)
        u, v = _capped(u + pace * drift_x, v + pace * drift_y)
        drops.vx[drop], drops.vy[drop] = vx, vy
        drops.step_x[drop], drops.step_y[drop] = u - vx, v - vy
