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
from game.numerics.jit import inline, kernel
from game.numerics.rng import uniform
from game.systems.liquid.mesh import BOTTOM, LEFT, NONE, RIGHT, TOP, Grid, within_piece
from game.systems.liquid.tick import Tick, shortest_wave
from game.systems.liquid.wall_layer import beside_walls


@kernel
def find_blend(pieces: Records, tick: Tick, flows: Records) -> None:
    """Motion within a cell dies at the rate of the quickest that the mesh itself holds.

    That is its shortest wave, its turning in the strain, or its viscous decay. The wave is set by
    the pressure's gradient, which is the gravity that the water feels, so there is none in a fall.
    """
    for index in range(len(pieces)):
        flow = flows[index]
        if pieces[index].unknown != NONE:
            felt = math.sqrt(flow.slope[0] * flow.slope[0] + flow.slope[1] * flow.slope[1])
            rate = shortest_wave(felt, tick) + flow.strain * tick.pace / 2
            rate += math.pi * math.pi * tick.diffusion
            flow.blend = rate / (1 + rate)


@inline
def _between(values: Any, side: int, along: Any) -> Any:
    return values[side] + along * (values[side + 1] - values[side])


@inline
def _velocity(flow: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """Balsara's (2001) interpolation, which has no divergence anywhere if the sides have none."""
    half = np.float32(0.5)
    u = _between(flow.velocity, LEFT, x) + (y - half) * _between(flow.shear, LEFT, x)
    v = _between(flow.velocity, BOTTOM, y) + (x - half) * _between(flow.shear, BOTTOM, y)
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
    grid: Grid,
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
    for drop in range(
        np.uint32(len(places) * part // parts), np.uint32(len(places) * (part + 1) // parts)
    ):
        place = places[drop]
        if place.piece == NONE:
            continue
        piece, flow = pieces[np.uint32(place.piece)], flows[np.uint32(place.piece)]
        x, y = within_piece(piece, place)
        u, v = _velocity(flow, x, y)
        vx = drops.vx[drop] + _between(flow.change, LEFT, x)
        vy = drops.vy[drop] + _between(flow.change, BOTTOM, y)
        vx, vy = vx + flow.blend * (u - vx), vy + flow.blend * (v - vy)
        go_x = np.float64(u + haste * _between(flow.drift, LEFT, x))
        go_y = np.float64(v + haste * _between(flow.drift, BOTTOM, y))
        pressure = (
            flow.pressure + flow.slope[0] * (place.x - half) + flow.slope[1] * (place.y - half)
        )
        pressures[drop] = max(pressure, -tick.atmosphere) * tick.pascals
        if max(max(piece.entry, piece.port), piece.gate) != NONE:
            at = (
                (drops.x[drop] - grid.left) * grid.scale,
                (drops.y[drop] - grid.bottom) * grid.scale,
            )
            vx, vy, go_x, go_y = beside_walls(
                tick,
                entries,
                segments,
                faces,
                ports,
                piece,
                flow,
                at,
                np.float64(pressure),
                (vx, vy, go_x, go_y),
            )
        if flow.crowd > 0:  # droplets at one spot feel the same drift, which would never part them
            key = np.uint64(tick.number)
            go_x += haste * flow.crowd * (2 * uniform(key, 2 * drop) - 1)
            go_y += haste * flow.crowd * (2 * uniform(key, 2 * drop + 1) - 1)
        (vx, vy), (go_x, go_y) = _capped(vx, vy), _capped(go_x, go_y)
        drops.vx[drop], drops.vy[drop] = vx, vy
        drops.step_x[drop], drops.step_y[drop] = go_x - vx, go_y - vy
