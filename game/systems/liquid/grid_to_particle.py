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
from game.numerics.intrinsics import prefetch
from game.numerics.jit import inline, kernel
from game.numerics.rng import uniform
from game.systems.liquid.mesh import BOTTOM, LEFT, NONE, RIGHT, TOP, LiquidGrid, ahead, within_piece
from game.systems.liquid.tick import Tick
from game.systems.liquid.viscosity import ripple_rate
from game.systems.liquid.wall_layer import beside_walls


@inline
def _middle(piece: Any) -> tuple[Any, Any]:
    """Where its sides' velocities hold, as `within_piece` measures."""
    half = np.float32(0.5)
    if piece.gated:
        return half, half
    return piece.low[0] + half * piece.size[0], piece.low[1] + half * piece.size[1]


@kernel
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
            # Viscosity has already acted on the droplets' mean, and must leave it as it is.
            total, middle = sums[index], _middle(piece)
            for axis in range(2 if total.count > 0 else 0):
                off = total.weight[3 - 2 * axis] / total.count - middle[1 - axis]
                off *= viscous / (rate + viscous) if viscous else 0.0
                flow.bias[axis] = off * (flow.shear[2 * axis] + flow.shear[2 * axis + 1]) / 2


@inline
def _between(values: Any, side: int, along: Any) -> Any:
    return values[side] + along * (values[side + 1] - values[side])


@inline
def _velocity(flow: Any, x: Any, y: Any, middle_x: Any, middle_y: Any) -> tuple[Any, Any]:
    """Balsara's (2001) interpolation, which has no divergence anywhere if the sides have none."""
    half = np.float32(0.5)
    u = _between(flow.velocity, LEFT, x) + (y - middle_y) * _between(flow.shear, LEFT, x)
    v = _between(flow.velocity, BOTTOM, y) + (x - middle_x) * _between(flow.shear, BOTTOM, y)
    u += half * (x - x * x) * (flow.shear[TOP] - flow.shear[BOTTOM])
    v += half * (y - y * y) * (flow.shear[RIGHT] - flow.shear[LEFT])
    return u, v


@inline
def _capped(vx: float, vy: float) -> tuple[float, float]:
    """A piston can ask any speed of the water that it squeezes through a crack."""
    if vx * vx + vy * vy <= limits.SPEED * limits.SPEED:
        return vx, vy
    share = limits.SPEED / math.sqrt(vx * vx + vy * vy)
    return vx * share, vy * share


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
    haste, half = np.float32(1 / tick.pace), np.float32(0.5)
    least, pascals = np.float32(-tick.atmosphere), np.float32(tick.pascals)
    first, stop = len(places) * part // parts, len(places) * (part + 1) // parts
    for drop in range(np.uint32(first), np.uint32(stop)):
        prefetch(flows, ahead(places, drop))
        prefetch(flows[np.uint32(max(ahead(places, drop), 0))].slope, 0)  # its second line
        place = places[drop]
        if place.piece == NONE:
            continue
        flow, x, y = flows[np.uint32(place.piece)], place.x, place.y
        pressure = flow.pressure + flow.slope[0] * (x - half) + flow.slope[1] * (y - half)
        pressures[drop] = max(pressure, least) * pascals
        middle = half, half
        if flow.special:
            (x, y), middle = within_piece(pieces[place.piece], place), _middle(pieces[place.piece])
        u, v = _velocity(flow, x, y, middle[0], middle[1])
        vx = drops.vx[drop] + _between(flow.change, LEFT, x)
        vy = drops.vy[drop] + _between(flow.change, BOTTOM, y)
        vx += flow.blend * (u - flow.bias[0] - vx)
        vy += flow.blend * (v - flow.bias[1] - vy)
        go_x: Any = np.float64(u + haste * _between(flow.drift, LEFT, x))
        go_y: Any = np.float64(v + haste * _between(flow.drift, BOTTOM, y))
        if flow.special:
            column, row = drops.x[drop] - grid.left, drops.y[drop] - grid.bottom
            at, motion = (column * grid.scale, row * grid.scale), (vx, vy, go_x, go_y)
            walls, piece = (entries, segments, faces), pieces[place.piece]
            vx, vy, go_x, go_y = beside_walls(tick, walls, ports, piece, flow, at, pressure, motion)
        if flow.crowd > 0:  # droplets at one spot feel the same drift, which would never part them
            key = np.uint64(tick.number)
            go_x += haste * flow.crowd * (2 * uniform(key, 2 * drop) - 1)
            go_y += haste * flow.crowd * (2 * uniform(key, 2 * drop + 1) - 1)
        (vx, vy), (go_x, go_y) = _capped(vx, vy), _capped(go_x, go_y)
        drops.vx[drop], drops.vy[drop] = vx, vy
        drops.step_x[drop], drops.step_y[drop] = go_x - vx, go_y - vy
