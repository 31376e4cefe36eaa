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
from game.numerics.jit import inline, kernel, routine
from game.numerics.lanes import Lanes, lanes, load, pair_sums
from game.numerics.rng import mix
from game.systems.liquid.mesh import (
    BOTTOM,
    LEFT,
    NONE,
    RIGHT,
    TOP,
    LiquidGrid,
    side_weights,
    within_piece,
)
from game.systems.liquid.tick import Tick
from game.systems.liquid.viscosity import ripple_rate
from game.systems.liquid.wall_layer import Motion, beside_walls

Rows = NDArray[np.uint32]

_BLOCK = 128  # droplets, whose flows fit the first-level cache
_FELT = 0.01  # a viscosity that is less than this share of the blend gives no bias worth finding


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


@routine
def find_blend(pieces: Records, sums: Records, tick: Tick, flows: Records) -> None:
    """Motion within a cell dies at the rate of the quickest that the mesh itself holds.

    That is its shortest wave, its turning in the strain, or its viscous decay.
    """
    for index in range(len(pieces)):
        piece, flow = pieces[index], flows[index]
        flow.special = max(max(piece.entry, piece.port), piece.gate) != NONE
        if piece.unknown != NONE:
            rate = ripple_rate(flow, tick) + flow.strain * tick.pace / 2
            viscous = math.pi * math.pi * tick.diffusion
            flow.blend = (rate + viscous) / (1 + rate + viscous)
            if viscous > _FELT * rate and sums[index].count > 0:
                _find_bias(piece, sums[index], viscous / (rate + viscous), flow)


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
def _shake(number: int, drop: Any) -> tuple[Any, Any]:
    """Two random numbers from −1 to 1."""
    bits, scale = mix(np.uint64(number) << np.uint64(32) | np.uint64(drop)), np.float32(2**-31)
    return np.float32(np.int32(bits)) * scale, np.float32(np.int32(bits >> np.uint64(32))) * scale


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
def _motion(drops: Columns, drop: Any, number: int, flow: Any, at: Any, middle: Any) -> Motion:
    weights = side_weights(at[0], at[1])
    sides = _velocity(flow, weights, at[0] - middle[0], at[1] - middle[1])
    change, vx, vy = weights * load(flow.change), drops.vx[drop], drops.vy[drop]
    gains = pair_sums(change, weights * load(flow.drift) + sides)
    lacks = pair_sums(sides - change, sides) - lanes(flow.bias[0], flow.bias[1], 0, 0)
    lacks = lacks - lanes(vx, vy, 0, 0)
    # Droplets at one spot feel the same drift, which would never part them.
    shake_x, shake_y = _shake(number, drop)
    shares = lanes(flow.blend, flow.blend, flow.crowd, flow.crowd)
    gains = gains + shares * lanes(lacks[0], lacks[1], shake_x, shake_y)
    return vx + gains[0], vy + gains[1], np.float64(gains[2]), np.float64(gains[3])


@inline
def _set_motion(drops: Columns, drop: Any, motion: Motion) -> None:
    vx, vy, go_x, go_y = motion
    if abs(vx) + abs(vy) + abs(go_x) + abs(go_y) > limits.SPEED:
        (vx, vy), (go_x, go_y) = _capped(vx, vy), _capped(go_x, go_y)
    drops.vx[drop], drops.vy[drop] = vx, vy
    drops.step_x[drop], drops.step_y[drop] = go_x - vx, go_y - vy


@inline
def _sort_out(
    places: Records, flows: Records, first: int, stop: int, free: Rows, walled: Rows
) -> tuple[int, int]:
    """List the wet droplets of a block, with no branch: mixed water comes in no order."""
    frees = walleds = 0
    for drop in range(np.uint32(first), np.uint32(stop)):
        wet, piece = places[drop].piece != NONE, np.uint32(max(places[drop].piece, 0))
        prefetch(flows, piece)
        free[np.uint32(frees)] = walled[np.uint32(walleds)] = drop
        special = flows[piece].special
        frees, walleds = frees + (wet & (not special)), walleds + (wet & special)
    return frees, walleds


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
    places: Records,
    part: int,
    parts: int,
) -> None:
    """Set each wet droplet's velocity, its pressure, and in `step` what it adds to be carried."""
    least, pascals, half = np.float32(-tick.atmosphere), np.float32(tick.pascals), np.float32(0.5)
    free, walled = on_stack(_BLOCK, np.uint32), on_stack(_BLOCK, np.uint32)
    first, last = share_of(len(places), part, parts)
    for start in range(first, last, _BLOCK):
        frees, walleds = _sort_out(places, flows, start, min(start + _BLOCK, last), free, walled)
        for index in range(frees):
            drop, place = free[index], places[free[index]]
            flow = flows[np.uint32(place.piece)]
            pressures[drop] = max(_pressure_at(flow, place), least) * pascals
            motion = _motion(drops, drop, tick.number, flow, (place.x, place.y), (half, half))
            _set_motion(drops, drop, motion)
        for index in range(walleds):
            drop, place = walled[index], places[walled[index]]
            flow, piece = flows[np.uint32(place.piece)], pieces[np.uint32(place.piece)]
            pressure = _pressure_at(flow, place)
            pressures[drop] = max(pressure, least) * pascals
            motion = _motion(
                drops, drop, tick.number, flow, within_piece(piece, place), _middle(piece)
            )
            at = (
                (drops.x[drop] - grid.left) * grid.scale,
                (drops.y[drop] - grid.bottom) * grid.scale,
            )
            walls = entries, segments, faces
            motion = beside_walls(tick, walls, ports, piece, flow, at, pressure, motion)
            _set_motion(drops, drop, motion)
