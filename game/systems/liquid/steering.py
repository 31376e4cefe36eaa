"""Hands the pressure's work back to the droplets, with friction and the drift that spaces them."""

import math
from typing import Any, NamedTuple

import numpy as np

from game.base import limits
from game.components import WET, Columns, Floats, Records
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, kernel
from game.numerics.rng import uniform
from game.systems.liquid.banks import Contact, apart, contact, funnel
from game.systems.liquid.gates import aim, between_sides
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

_BLOCK = 256  # droplets; each stage is a short loop over them, so that the arithmetic vectorises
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


class Block(NamedTuple):
    """A run of droplets: the mesh's flow where each is, the pressure's share of it, and so on."""

    u: Floats
    v: Floats
    change_u: Floats
    change_v: Floats
    drift_x: Floats
    drift_y: Floats
    borne: Floats  # the share of its weight that the pressure bears
    vx: Floats
    vy: Floats


_ROOM = _BLOCK * len(Block._fields)


@inline
def _between(low: Any, high: Any, along: float, across: float) -> tuple[float, float, float]:
    """Flow, change and drift between two facing sides. Such a flow has no divergence anywhere."""
    shear = (low.shear + along * (high.shear - low.shear)) * (across - np.float32(0.5))
    return (
        low.flow + along * (high.flow - low.flow) + shear,
        low.change + along * (high.change - low.change),
        low.drift + along * (high.drift - low.drift),
    )


@inline
def _capped(vx: float, vy: float) -> tuple[float, float]:
    """A piston can ask any speed of the water that it squeezes through a crack."""
    share = min(limits.SPEED / math.sqrt(vx * vx + vy * vy), 1.0)
    return vx * share, vy * share


@inline
def _read_mesh(block: Block, at: int, place: Any, piece: Any, sides: Records) -> None:
    own, (x, y) = sides[np.uint32(place.piece)], between_sides(piece, place)
    block.u[at], block.change_u[at], block.drift_x[at] = _between(own[0], own[1], x, y)
    block.v[at], block.change_v[at], block.drift_y[at] = _between(own[2], own[3], y, x)


@inline
def _follow_mesh(block: Block, tick: Tick, old_vx: Floats, old_vy: Floats) -> None:
    """Friction acts as far as the pressure bears the water's weight, so not in free fall."""
    lightness = 1 / (tick.weight * tick.weight)
    for at in range(len(old_vx)):
        change_u, change_v = block.change_u[at], block.change_v[at]
        vx, vy = old_vx[at] + change_u, old_vy[at] + change_v
        vx, vy = vx + tick.blend * (block.u[at] - vx), vy + tick.blend * (block.v[at] - vy)
        borne = min((change_u * change_u + change_v * change_v) * lightness, 1.0)
        speed = math.sqrt(vx * vx + vy * vy) + 1e-12
        kept = 1 - borne * (tick.settle + min(tick.calm, _CALM_FRICTION * tick.weight / speed))
        block.borne[at], block.vx[at], block.vy[at] = borne, vx * kept, vy * kept


@inline
def _rub(block: Block, at: int, grid: Grid, tick: Tick, wall: Contact, shore: bool) -> None:
    slip_x, slip_y = block.vx[at] - wall.u, block.vy[at] - wall.v
    slip = math.sqrt(slip_x * slip_x + slip_y * slip_y) + 1e-12
    lost = _SKIN_FRICTION * slip * tick.dt * grid.scale
    if shore:
        lost += min(tick.grip, _GRIP_FRICTION * block.borne[at] * tick.weight / slip)
    block.vx[at] -= slip_x * lost / (1 + lost)
    block.vy[at] -= slip_y * lost / (1 + lost)


@inline
def _crowd(piece: Any) -> float:
    return float(min(4 * (piece.water - piece.room - _CROWDED), 0.5))


@inline
def _hand_back(block: Block, pace: float, drops: Columns, first: int, stop: int) -> None:
    state, new_vx, new_vy = drops.state[first:stop], drops.vx[first:stop], drops.vy[first:stop]
    step_x, step_y = drops.step_x[first:stop], drops.step_y[first:stop]
    for at in range(len(state)):
        vx, vy = _capped(block.vx[at], block.vy[at])
        u, v = _capped(
            block.u[at] + pace * block.drift_x[at], block.v[at] + pace * block.drift_y[at]
        )
        if state[at] & WET:
            new_vx[at], new_vy[at], step_x[at], step_y[at] = vx, vy, u - vx, v - vy


@inline
def _block_in(room: Floats) -> Block:
    n = _BLOCK
    return Block(
        room[:n], room[n : 2 * n], room[2 * n : 3 * n],
        room[3 * n : 4 * n], room[4 * n : 5 * n], room[5 * n : 6 * n],
        room[6 * n : 7 * n], room[7 * n : 8 * n], room[8 * n :],
    )  # fmt: skip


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
    # `pressed` lists the few that lie by a wall or in a crowd.
    room, pressed = on_stack(_ROOM, np.float64), on_stack(_BLOCK, np.uint32)
    for at in range(_ROOM):  # dry droplets go through the arithmetic too, on whatever is there
        room[at] = 0.0
    block = _block_in(room)
    end = len(places) * (part + 1) // parts
    for first in range(len(places) * part // parts, end, _BLOCK):
        stop, count = min(first + _BLOCK, end), 0
        run = places[first:stop]
        for at in range(len(run)):
            fetch_ahead(run, at, pieces, sides)
            if run[at].piece != NONE:
                piece = pieces[np.uint32(run[at].piece)]
                _read_mesh(block, at, run[at], piece, sides)
                pressed[np.uint32(count)] = at
                count += (piece.entry != NONE) | (_crowd(piece) > 0)
        _follow_mesh(block, tick, drops.vx[first:stop], drops.vy[first:stop])
        for at in pressed[:count]:
            drop, piece = first + at, pieces[run[at].piece]
            if piece.entry != NONE:
                x = (drops.x[drop] - grid.left) * grid.scale
                y = (drops.y[drop] - grid.bottom) * grid.scale
                wall = contact(piece.entry, entries, segments, x, y)
                off_x, off_y = apart(places, drop, piece.droplet)
                block.drift_x[at] += wall.out_x + off_x
                block.drift_y[at] += wall.out_y + off_y
                pace = tick.dt * grid.scale
                move = block.u[at] * pace, block.v[at] * pace
                add_x, add_y = aim(piece.entry, entries, segments, x, y, *move)
                block.u[at] += add_x / pace
                block.v[at] += add_y / pace
                if piece.lanes and not piece.gated:
                    place, own = run[at], sides[run[at].piece]
                    block.v[at] += funnel(piece, own, plain(0), place.x, place.y)
                    block.u[at] += funnel(piece, own, plain(1), place.y, place.x)
                if wall.height < 1:
                    _rub(block, at, grid, tick, wall, piece.shore)
            # Droplets at one spot feel the same drift, and it alone would never part them.
            crowd, key = _crowd(piece), np.uint64(tick.number)
            if crowd > 0:
                block.drift_x[at] += crowd * (2 * uniform(key, 2 * drop) - 1)
                block.drift_y[at] += crowd * (2 * uniform(key, 2 * drop + 1) - 1)
        _hand_back(block, tick.correct / (grid.scale * tick.dt), drops, first, stop)
