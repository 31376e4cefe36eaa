"""Keeps the volume: a second solve finds the drift that brings the droplets' density back.

After Kugelstadt and others, "Implicit density projection" (2019). The drift moves droplets without
changing their velocity; as a pressure it would add energy.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.air_pockets import compliance
from game.systems.liquid.mesh import DROPLET_AREA, NONE
from game.systems.liquid.tick import Tick, shortest_wave
from game.systems.liquid.velocity import average_sides, difference, faces_air, follow_walls

_SLACK = 0.02  # cells; an error that is left alone, so that a pool can come to rest
_MOST_ERROR = 0.5  # of the fill, corrected at once, so that overlapping water does not burst
_LEAST_STEP = math.sqrt(0.5)  # of depth, from a cell to the next along the steeper axis
_POCKET_RELAX = 0.25  # of a pocket's error; its true conductance is far less than the one used


@inline
def _relaxation(piece: Any, flow: Any, tick: Tick, kick: float) -> float:
    """As fast as the quickest motion that the mesh holds: its shortest wave, or the strain."""
    rate = shortest_wave(kick, tick) + flow.strain * tick.pace
    rate += max(piece.fill - 1 - _MOST_ERROR, 0.0)  # a heap spreads even where nothing moves
    return rate / (1 + rate)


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
            depth = min(depth, pieces[piece.beyond[side]].depth + _LEAST_STEP)
    return 1.0 if depth <= 0 or piece.area < 1 else (1 - depth) * (1 - depth) / 2


@kernel
def find_excess(
    pieces: Records,
    pockets: Records,
    pinned: NDArray[np.bool_],
    tick: Tick,
    kick: float,
    flows: Records,
    excess: Floats,
) -> None:
    """The area that the drift is to carry out of each unknown."""
    for index in range(len(pieces)):
        piece, flow = pieces[index], flows[index]
        if piece.unknown == NONE:
            continue
        error = min(piece.water - piece.capacity, _MOST_ERROR * piece.capacity)
        lack = error + (piece.capacity * _due_to_air(pieces, piece) if piece.shore else 0.0)
        error = max(error - _SLACK, 0.0) + min(lack + _SLACK, 0.0)
        flow.relax = _relaxation(piece, flow, tick, kick)
        flow.crowd = flow.relax * min(
            max(piece.water - piece.capacity - DROPLET_AREA / 2, 0.0) * 4, 0.5
        )
        torn = pinned[np.uint32(piece.unknown)]
        excess[np.uint32(piece.unknown)] = 0.0 if torn else flow.relax * error
    for index in range(len(pockets)):
        pocket = pockets[index]
        error = pocket.volume - pocket.measured
        error = math.copysign(max(abs(error) - _SLACK * pocket.shore, 0.0), error)
        stiffness = 1 + min(compliance(pocket, tick) / pocket.conductance, 1e3)
        excess[len(excess) - len(pockets) + index] = _POCKET_RELAX * error * stiffness


@kernel
def apply_drift(
    pieces: Records, faces: Records, links: Records, potential: Floats, waters: int, flows: Records
) -> None:
    for link in links:
        if link.reach > 0:
            flux = link.aperture * difference(pieces, link, potential, waters)
            if pieces[link.low].unknown != NONE:
                flows[link.low].drift[2 * link.axis + 1] += flux
            if pieces[link.high].unknown != NONE:
                flows[link.high].drift[2 * link.axis] += flux
    for index in range(len(pieces)):
        piece, flow = pieces[index], flows[index]
        if piece.unknown != NONE:
            average_sides(flow.drift, piece.open)
            if piece.stop_face > piece.first_face and not piece.gated:
                follow_walls(flow.drift, piece.open, faces[piece.first_face : piece.stop_face], 0.0)
