"""Keeps the volume: a second solve finds the drift that brings the droplets' density back.

After Kugelstadt and others, "Implicit density projection" (2019). The drift moves droplets without
changing their velocity; as a pressure it would add energy.

One error is known beforehand. Droplets go straight through a tick, so their area grows by
dt · div u + dt² · det ∇u. The *swell* is the pressure that cancels the second term, as in the SHAKE
method. With it a jet is right at a low tick rate too.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.intrinsics import prefetch
from game.numerics.jit import inline, kernel, routine
from game.numerics.lanes import lanes, load, store
from game.systems.liquid.air_pockets import compliance
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import DROPLET_AREA, HIGH, LOW, NONE
from game.systems.liquid.tick import Tick, shortest_wave
from game.systems.liquid.velocity import (
    average_sides,
    difference,
    faces_air,
    follow_walls,
    gradient,
)

_AHEAD = 16  # pieces
_SLACK = 0.02  # cells; an error that is left alone, so that a pool can come to rest
_MOST_ERROR = 0.5  # of the fill, corrected at once, so that overlapping water does not burst
_LEAST_STEP = math.sqrt(0.5)  # of depth, from a cell to the next along the steeper axis
_POCKET_RELAX = 0.25  # of a pocket's error; its true conductance is far less than the one used


@inline
def _relaxation(piece: Any, flow: Any, tick: Tick, kick: float) -> float:
    """As fast as the quickest motion that the mesh holds: its shortest wave, or the strain."""
    rate = shortest_wave(kick, tick) + flow.strain * tick.pace
    rate += max(piece.fill - 1 - _MOST_ERROR, 0.0)  # a heap spreads even where nothing moves
    return float(rate / (1 + rate))


@routine
def _due_to_air(pieces: Records, piece: Any) -> float:
    """The most of a piece's kernel that a sharp surface could leave empty, judged by the air.

    What it lacks beyond that is made good, or the surface would slowly turn to froth.
    """
    depth = 1.0
    for side in range(4):
        if faces_air(pieces, piece, side):
            if piece.beyond[side ^ 1] == NONE or faces_air(pieces, piece, side ^ 1):
                return 1.0  # a sheet or a film
            depth = min(depth, depth_of(pieces[piece.beyond[side]]) + _LEAST_STEP)
    return 1.0 if depth <= 0 or piece.area < 1 else (1 - depth) * (1 - depth) / 2


@kernel
def find_excess(
    pieces: Records,
    pockets: Records,
    pinned: NDArray[np.bool_],
    tick: Tick,
    kick: float,
    flows: Records,
    wanted: Floats,
) -> None:
    """The flows that the drift and the swell are to carry out of each unknown."""
    excess, swell = wanted[0], wanted[1]
    most, haste = _MOST_ERROR / tick.pace, 1 / tick.pace
    for index in range(len(pieces)):
        piece, flow = pieces[index], flows[index]
        if piece.unknown == NONE:
            continue
        error = min(piece.water - piece.capacity, _MOST_ERROR * piece.capacity)
        lack = error + (piece.capacity * _due_to_air(pieces, piece) if piece.shore else 0.0)
        error = max(error - _SLACK, 0.0) + min(lack + _SLACK, 0.0)
        flow.relax = _relaxation(piece, flow, tick, kick)
        crowd = min(max(piece.water - piece.capacity - DROPLET_AREA / 2, 0.0) * 4, 0.5)
        flow.crowd = flow.relax * crowd * haste
        row = np.uint32(piece.unknown)
        excess[row] = 0.0 if pinned[row] else flow.relax * error * haste
        u_x, u_y, v_x, v_y = gradient(flow)
        swell[row] = -piece.area * min(max((u_x * v_y - u_y * v_x) * tick.pace, -most), most)
    for index in range(len(pockets)):
        pocket = pockets[index]
        error = pocket.volume - pocket.measured
        error = math.copysign(max(abs(error) - _SLACK * pocket.shore, 0.0), error)
        stiffness = 1 + min(compliance(pocket, tick) / pocket.conductance, 1e3)
        row = np.uint32(len(excess) - len(pockets) + index)
        excess[row], swell[row] = _POCKET_RELAX * error * stiffness * haste, 0.0


@routine
def apply_corrections(
    pieces: Records, faces: Records, links: Records, drift: Floats, swell: Floats, flows: Records
) -> None:
    """Give each side of the water its drift, and the swell's flow, from their two potentials."""
    for link in links:
        # Links reach new pieces faster than the processor foresees.
        later = flows[np.uint32(min(link.high + _AHEAD, len(flows) - 1))]
        prefetch(later.drift, 0)
        prefetch(later.swell, 0)
        weight = link.aperture / link.reach
        move, flux = weight * difference(link, drift), weight * difference(link, swell)
        if link.wet & LOW:
            flows[link.low].drift[2 * link.axis + 1] += move
            flows[link.low].swell[2 * link.axis + 1] += flux
        if link.wet & HIGH:
            flows[link.high].drift[2 * link.axis] += move
            flows[link.high].swell[2 * link.axis] += flux
    for index in range(len(pieces)):
        piece, flow = pieces[index], flows[index]
        if piece.unknown == NONE:
            continue
        if piece.stop_face > piece.first_face:
            own = faces[piece.first_face : piece.first_face if piece.gated else piece.stop_face]
            for values in (flow.drift, flow.swell):
                average_sides(values, piece.open)
                follow_walls(values, piece.open, own, False)
        flow.pressure += swell[np.uint32(piece.unknown)]
        own, weight, one = load(flow.swell), flow.weight, np.float32(1)
        store(flow.velocity, load(flow.velocity) + own)
        if piece.area == 1:
            own = own * lanes(
                min(weight[0], one), min(weight[1], one), min(weight[2], one), min(weight[3], one)
            )
        store(flow.change, load(flow.change) + own)
