"""Hands the grid's work back to the droplets.

A droplet keeps its own velocity and gains the grid's change (FLIP), but it moves with the grid's
velocity. What it has beyond the grid's is motion too small for the mesh, and dies away.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.base import limits
from game.components import Columns, Records
from game.numerics.blocks import share_of
from game.numerics.intrinsics import on_stack, prefetch
from game.numerics.jit import inline, kernel
from game.numerics.lanes import Lanes, lanes, load, pair_sums, store
from game.numerics.rng import mix
from game.systems.liquid.mesh import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    LiquidGrid,
    record,
    side_weights,
    within_piece,
)
from game.systems.liquid.tick import Tick
from game.systems.liquid.viscosity import ripple_rate
from game.systems.liquid.wall_layer import CONTACT, Motion, beside_walls, find_contact

_BATCH = 128  # droplets
_AHEAD = 12  # droplets
_FELT = 0.01  # a viscosity that is less than this share of the blend gives no bias worth finding

# The grid at a droplet. `gains` is the change in velocity, and then the velocity that carries it.
_SAMPLE = record(gains=("f4", 4), before=("f4", 4))  # `before` is the velocity without that change


@inline
def _middle(piece: Any) -> tuple[Any, Any]:
    """Where its sides' velocities hold, as `within_piece` measures."""
    half = np.float32(0.5)
    if piece.gated:
        return half, half
    return piece.low[0] + half * piece.size[0], piece.low[1] + half * piece.size[1]


@inline
def _find_bias(piece: Any, total: Any, share: float, flow: Any) -> None:
    """Viscosity has already acted on the droplets' mean, and must leave it as it is."""
    middle = _middle(piece)
    for axis in range(2):
        off = share * (total.weight[3 - 2 * axis] / total.count - middle[1 - axis])
        flow.bias[axis] = off * (flow.shear[2 * axis] + flow.shear[2 * axis + 1]) / 2


@inline
def find_blend(piece: Any, total: Any, tick: Tick, flow: Any) -> None:
    """Motion within a cell dies at the rate of the quickest that the mesh itself holds.

    That is its shortest wave, its turning in the strain, or its viscous decay.
    """
    rate = ripple_rate(flow, tick) + flow.strain * tick.pace / 2
    viscous = math.pi * math.pi * tick.diffusion
    flow.blend = (rate + viscous) / (1 + rate + viscous)
    if viscous > _FELT * rate and total.count > 0:
        _find_bias(piece, total, viscous / (rate + viscous), flow)


@inline
def _velocity(flow: Any, weights: Lanes, off_x: Any, off_y: Any) -> Lanes:
    """What each side adds, in Balsara's (2001) interpolation.

    That has no divergence anywhere if the sides have none.
    """
    shear = load(flow.shear)
    linear = weights * (load(flow.velocity) + lanes(off_y, off_y, off_x, off_x) * shear)
    bulge = weights * lanes(weights[RIGHT], weights[LEFT], weights[TOP], weights[BOTTOM])
    across = lanes(shear[BOTTOM], shear[TOP], shear[LEFT], shear[RIGHT])
    return linear + bulge * across * lanes(-0.5, 0.5, -0.5, 0.5)


@inline
def _shake(key: Any, drop: Any) -> Lanes:
    """Two random numbers from −1 to 1, in the last lanes: by multiply-shift hashing."""
    bits = key * np.uint64(drop + 1)
    return lanes(0, 0, np.int32(bits >> np.uint64(32)), np.int32(bits >> np.uint64(16))) * 2**-31


@inline
def _capped(vx: float, vy: float) -> tuple[float, float]:
    """A piston can ask any speed of the water that it squeezes through a crack."""
    share = min(limits.SPEED / math.sqrt(vx * vx + vy * vy), 1.0)
    return vx * share, vy * share


@inline
def _pressure_at(flow: Any, place: Any) -> Any:
    half = np.float32(0.5)
    return flow.pressure + flow.slope[0] * (place.x - half) + flow.slope[1] * (place.y - half)


@inline
def _interpolate(flow: Any, at: Any, middle: Any, sample: Any) -> None:
    weights = side_weights(at[0], at[1])
    sides = _velocity(flow, weights, at[0] - middle[0], at[1] - middle[1])
    change = weights * load(flow.change)
    store(sample.gains, pair_sums(change, weights * load(flow.drift) + sides))
    store(sample.before, pair_sums(sides - change, lanes(0, 0, 0, 0)))


@inline
def _motion(drops: Columns, drop: Any, key: Any, flow: Any, sample: Any) -> Motion:
    vx, vy = drops.vx[drop], drops.vy[drop]
    # Droplets at one spot feel the same drift, which would never part them.
    lacks = load(sample.before) - lanes(flow.bias[0], flow.bias[1], 0, 0) + _shake(key, drop)
    shares = lanes(flow.blend, flow.blend, flow.crowd, flow.crowd)
    gains = load(sample.gains) + shares * (lacks - lanes(vx, vy, 0, 0))
    return vx + gains[0], vy + gains[1], np.float64(gains[2]), np.float64(gains[3])


@inline
def _set_motion(drops: Columns, drop: Any, motion: Motion) -> None:
    vx, vy, go_x, go_y = motion
    if abs(vx) + abs(vy) + abs(go_x) + abs(go_y) > limits.SPEED:
        (vx, vy), (go_x, go_y) = _capped(vx, vy), _capped(go_x, go_y)
    drops.vx[drop], drops.vy[drop] = vx, vy
    drops.step_x[drop], drops.step_y[drop] = go_x - vx, go_y - vy


@inline
def _ahead(places: Records, index: int) -> np.uint32:
    """The piece of a later droplet."""
    return np.uint32(places[np.uint32(min(index + _AHEAD, len(places) - 1))].piece)


@inline
def _next(places: Records, flows: Records, index: int) -> Any:
    """A place. Meanwhile a later one's flow is loaded: mixed water comes in no order."""
    later = flows[_ahead(places, index)]
    prefetch(later.velocity, 0)
    prefetch(later.slope, 0)
    return places[np.uint32(index)]


@kernel
def scatter(
    drops: Columns,
    pressures: NDArray[np.float32],
    grid: LiquidGrid,
    tick: Tick,
    entries: Records,
    segments: Records,
    faces: Records,
    ports: Records,
    pieces: Records,
    flows: Records,
    free: Records,
    walled: Records,
    part: int,
    parts: int,
) -> None:
    """Set each wet droplet's velocity, its pressure, and in `step` what it adds to be carried.

    In short loops, so that the processor has several droplets in hand at once.
    """
    least, pascals, half = np.float32(-tick.atmosphere), np.float32(tick.pascals), np.float32(0.5)
    key = mix(np.uint64(tick.number + 1)) | np.uint64(1)
    samples, (first, last) = on_stack(_BATCH, _SAMPLE), share_of(len(free), part, parts)
    for start in range(first, last, _BATCH):
        batch = free[start : min(start + _BATCH, last)]
        for at in range(len(batch)):
            place = _next(free, flows, start + at)
            flow = flows[np.uint32(place.piece)]
            _interpolate(flow, (place.x, place.y), (half, half), samples[at])
        for at in range(len(batch)):
            place, flow = batch[at], flows[np.uint32(batch[at].piece)]
            pressures[place.drop] = max(_pressure_at(flow, place), least) * pascals
            _set_motion(drops, place.drop, _motion(drops, place.drop, key, flow, samples[at]))

    contacts, (first, last) = on_stack(_BATCH, CONTACT), share_of(len(walled), part, parts)
    for start in range(first, last, _BATCH):
        batch = walled[start : min(start + _BATCH, last)]
        for at in range(len(batch)):
            place = _next(walled, flows, start + at)
            piece, flow = pieces[np.uint32(place.piece)], flows[np.uint32(place.piece)]
            contact, drop = contacts[at], place.drop
            contact.x = (drops.x[drop] - grid.left) * grid.scale
            contact.y, contact.entry = (drops.y[drop] - grid.bottom) * grid.scale, piece.entry
            _interpolate(flow, within_piece(piece, place.x, place.y), _middle(piece), samples[at])
        for at in range(len(batch)):
            find_contact(entries, segments, contacts[at])
        for at in range(len(batch)):
            place = batch[at]
            piece, flow = pieces[np.uint32(place.piece)], flows[np.uint32(place.piece)]
            pressure = _pressure_at(flow, place)
            motion = _motion(drops, place.drop, key, flow, samples[at])
            pressures[place.drop] = max(pressure, least) * pascals
            motion = beside_walls(
                tick, (segments, faces), ports, piece, flow, contacts[at], pressure, motion
            )
            _set_motion(drops, place.drop, motion)
