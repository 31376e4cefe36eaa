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
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import lanes, lesser, load, store
from game.systems.liquid.air_pockets import compliance
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import DROPLET_AREA, LOW, NONE, WetMesh, record
from game.systems.liquid.tick import Tick, shortest_wave
from game.systems.liquid.velocity import (
    average_sides,
    difference,
    faces_air,
    gradient,
    inner_difference,
    levers_on,
    total_of,
)

_SLACK = 0.02  # cells; an error that is left alone, so that a pool can come to rest
_MOST_ERROR = 0.5  # of the fill, corrected at once, so that overlapping water does not burst
_LEAST_STEP = math.sqrt(0.5)  # of depth, from a cell to the next along the steeper axis
_POCKET_RELAX = 0.25  # of a pocket's error; its true conductance is far less than the one used

# The flux of each through each side of a piece. The swell's is the share of the change in velocity
# that allows for going straight.
CORRECTION = record(drift=("f4", 4), swell=("f4", 4))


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


@stage
def find_excess(
    pieces: Records,
    water: WetMesh,
    pinned: NDArray[np.bool_],
    tick: Tick,
    flows: Records,
    wanted: Floats,
) -> None:
    """The flows that the drift and the swell are to carry out of each unknown."""
    excess, swell, pockets = wanted[0], wanted[1], water.pockets
    most, haste = _MOST_ERROR / tick.pace, 1 / tick.pace
    for row in range(len(water.rows)):
        piece, flow = pieces[water.rows[row]], flows[water.rows[row]]
        error = min(piece.water - piece.capacity, _MOST_ERROR * piece.capacity)
        lack = error + (piece.capacity * _due_to_air(pieces, piece) if piece.shore else 0.0)
        error = max(error - _SLACK, 0.0) + min(lack + _SLACK, 0.0)
        flow.relax = _relaxation(piece, flow, tick, water.kick)
        crowd = min(max(piece.water - piece.capacity - DROPLET_AREA / 2, 0.0) * 4, 0.5)
        flow.crowd = flow.relax * crowd * haste
        excess[row] = 0.0 if pinned[row] else flow.relax * error * haste
        u_x, u_y, v_x, v_y = gradient(flow)
        swell[row] = -piece.area * min(max((u_x * v_y - u_y * v_x) * tick.pace, -most), most)
    for index in range(len(pockets)):
        pocket = pockets[index]
        error = pocket.volume - pocket.measured
        error = math.copysign(max(abs(error) - _SLACK * pocket.shore, 0.0), error)
        stiffness = 1 + min(compliance(pocket, tick) / pocket.conductance, 1e3)
        row = len(water.rows) + index
        excess[row], swell[row] = _POCKET_RELAX * error * stiffness * haste, 0.0


@inline
def _add(correction: Any, side: int, move: Any, flux: Any) -> None:
    correction.drift[side] += move
    correction.swell[side] += flux


@stage
def sum_corrections(water: WetMesh, drift: Floats, swell: Floats, corrections: Records) -> None:
    """From their two potentials. `corrections` has one for each row, and starts as zeros."""
    for link in water.inner:
        weight, side = link.aperture / link.reach, 2 * link.axis
        move, flux = weight * inner_difference(link, drift), weight * inner_difference(link, swell)
        _add(corrections[np.uint32(link.before)], side + 1, move, flux)
        _add(corrections[np.uint32(link.after)], side, move, flux)
    for link in water.shore:
        weight, up = link.aperture / link.reach, link.wet == LOW
        move, flux = weight * difference(link, drift), weight * difference(link, swell)
        row = np.uint32(link.before if up else link.after)
        _add(corrections[row], 2 * link.axis + up, move, flux)


@inline
def apply_correction(piece: Any, faces: Records, correction: Any, flow: Any) -> None:
    drift, swell, opening = load(correction.drift), load(correction.swell), load(piece.open)
    if piece.stop_face > piece.first_face:
        own = faces[piece.first_face : piece.first_face if piece.gated else piece.stop_face]
        drift, swell = average_sides(drift, opening), average_sides(swell, opening)
        for face in own:  # as `follow_walls` does, were they at rest
            levers, changes = levers_on(face, opening)
            drift = drift - changes * total_of(levers * drift)
            swell = swell - changes * total_of(levers * swell)
    store(flow.drift, drift)
    store(flow.velocity, load(flow.velocity) + swell)
    if piece.area == 1:
        swell = swell * lesser(load(flow.weight), lanes(1, 1, 1, 1))
    store(flow.change, load(flow.change) + swell)
