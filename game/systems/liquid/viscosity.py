"""Viscosity: the liquid's own, which sticks to walls, and that of eddies too small for the mesh.

Each piece's mean velocity diffuses to its neighbours by backward Euler, so any viscosity is stable.
"""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline, kernel
from game.systems.liquid.mesh import NONE
from game.systems.liquid.tick import Tick

# The eddy viscosity is (C · cell)² times the rate of strain (Smagorinsky, 1963), with Lilly's C.
# It is nothing in steady or turning motion, and next to nothing in a smooth wave.
_SMAGORINSKY = 0.17
_LEAST_GAP = 1e-3  # cells


@inline
def mean_velocity(flow: Any, axis: int) -> float:
    return float(flow.velocity[2 * axis] + flow.velocity[2 * axis + 1]) / 2


@inline
def wall_grip(piece: Any, face: Any, tick: Tick) -> float:
    """A wall's length over its distance from the middle of the piece, times the viscosity."""
    length = math.sqrt(face.dx * face.dx + face.dy * face.dy)
    distance = min(max(piece.area / (2 * length), _LEAST_GAP), math.sqrt(0.5))
    return tick.diffusion * length / distance


@kernel
def assemble_viscosity(
    pieces: Records,
    faces: Records,
    links: Records,
    flows: Records,
    tick: Tick,
    diagonal: Floats,
    couplings: Records,
    forces: Floats,
) -> int:
    """The equations for each velocity's change, along x and y. Returns the couplings' count."""
    for piece in pieces:
        if piece.unknown != NONE:
            row = np.uint32(piece.unknown)
            diagonal[row], forces[0, row], forces[1, row] = piece.area, 0.0, 0.0
    count, eddy = 0, _SMAGORINSKY * _SMAGORINSKY * tick.pace / 2
    for link in links:
        low, high = pieces[link.low], pieces[link.high]
        if low.unknown == NONE or high.unknown == NONE:
            continue
        before, after = flows[link.low], flows[link.high]
        one, other = np.uint32(low.unknown), np.uint32(high.unknown)
        gap = max((low.size[link.axis] + high.size[link.axis]) / 2, _LEAST_GAP)
        weight = (tick.diffusion + eddy * (before.strain + after.strain)) * link.aperture / gap
        pair = couplings[np.uint32(count)]
        pair.low, pair.high, pair.weight = min(one, other), max(one, other), weight
        diagonal[one] += weight
        diagonal[other] += weight
        count += 1
        for axis in range(2):
            force = weight * (mean_velocity(after, axis) - mean_velocity(before, axis))
            forces[axis, one] += force
            forces[axis, other] -= force
    for face in faces:
        piece = pieces[face.piece]
        if piece.unknown != NONE and face.segment >= 0:
            weight = wall_grip(piece, face, tick)
            diagonal[piece.unknown] += weight
            forces[0, piece.unknown] += weight * (face.u - mean_velocity(flows[face.piece], 0))
            forces[1, piece.unknown] += weight * (face.v - mean_velocity(flows[face.piece], 1))
    return count


@kernel
def slow_links(pieces: Records, links: Records, changes: Floats) -> None:
    for link in links:
        low, high = pieces[link.low].unknown, pieces[link.high].unknown
        if link.reach > 0:
            low, high = high if low == NONE else low, low if high == NONE else high
            link.borne += (changes[link.axis, low] + changes[link.axis, high]) / 2
