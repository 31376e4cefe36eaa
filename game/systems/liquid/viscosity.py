"""Viscosity: the liquid's own, which sticks to walls, and that of eddies too small for the mesh.

Each piece's mean velocity diffuses to its neighbours by backward Euler, so any viscosity is stable.
"""

import math
from typing import Any

import numpy as np

from game.components import WET, Columns, Floats, Records
from game.numerics.jit import inline, kernel, portable
from game.systems.liquid.mesh import DROPLET_AREA, HIGH, LOW, NONE
from game.systems.liquid.tick import Tick, shortest_wave

# The eddy viscosity is (C · cell)² times the rate of strain (Smagorinsky, 1963), with Lilly's C.
# It is nothing in steady or turning motion, and next to nothing in a smooth wave.
_SMAGORINSKY = 0.17
# The surface's own noise feeds ripples too short for the mesh. So its cells have the viscosity that
# damps the shortest, whose wavenumber is π, in one radian. It falls with the cell to the power 1.5.
_RIPPLES = 1 / math.pi**2
THICK = 0.02  # cells² a tick; from here on, viscosity makes much of the flow
_CLINGS = 1e-4  # cells² a tick; with less, lone droplets are left exactly as spray
_LEAST_GAP = 1e-3  # cells


@inline
def mean_velocity(flow: Any, axis: int) -> float:
    return float(flow.velocity[2 * axis] + flow.velocity[2 * axis + 1]) / 2


@portable
def least_area(tick: Tick) -> float:
    """A sliver holds no droplets, so its speed along the wall is noise, unless the wall sets it."""
    return 0.0 if tick.diffusion > THICK else DROPLET_AREA / 2


@inline
def ripple_rate(flow: Any, tick: Tick) -> float:
    """That of the shortest wave, under the gravity that the water feels: none in a fall."""
    felt = math.sqrt(flow.slope[0] * flow.slope[0] + flow.slope[1] * flow.slope[1])
    return shortest_wave(felt, tick)


@inline
def wall_grip(piece: Any, face: Any, tick: Tick) -> float:
    """A wall's length over its distance from the middle of the piece, times the viscosity."""
    length = math.sqrt(face.dx * face.dx + face.dy * face.dy)
    # A thin liquid's boundary layer is not resolved: the wall acts on a droplet's middle.
    least = _LEAST_GAP if tick.diffusion > THICK else math.sqrt(DROPLET_AREA) / 2
    distance = min(max(piece.area / (2 * length), least), math.sqrt(0.5))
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
            mass = piece.area if tick.diffusion > THICK else max(piece.area, DROPLET_AREA)
            diagonal[row], forces[0, row], forces[1, row] = mass, 0.0, 0.0
    count, eddy = 0, _SMAGORINSKY * _SMAGORINSKY * tick.pace / 2
    for link in links:
        if link.wet != LOW + HIGH:
            continue
        low, high = pieces[link.low], pieces[link.high]
        if min(low.area, high.area) <= least_area(tick):
            continue
        before, after = flows[link.low], flows[link.high]
        one, other = np.uint32(low.unknown), np.uint32(high.unknown)
        gap = max((low.size[link.axis] + high.size[link.axis]) / 2, _LEAST_GAP)
        viscosity = tick.diffusion + eddy * (before.strain + after.strain)
        if low.shore or high.shore:
            viscosity += _RIPPLES * (ripple_rate(before, tick) + ripple_rate(after, tick)) / 2
        weight = np.float32(viscosity * link.aperture / gap)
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
def slow_links(links: Records, changes: Floats) -> None:
    """For a thick liquid, whose pressure is then found again."""
    for link in links:
        low = link.before if link.wet & LOW else link.after
        high = link.after if link.wet & HIGH else link.before
        link.borne += (changes[link.axis, low] + changes[link.axis, high]) / 2


@kernel
def slow_pieces(pieces: Records, changes: Floats, flows: Records) -> None:
    """For a thin liquid. The next tick's pressure takes out the little that this squeezes it."""
    for index in range(len(pieces)):
        if pieces[index].unknown != NONE:
            for side in range(4):
                flows[index].change[side] += changes[side >> 1, np.uint32(pieces[index].unknown)]


def slow_films(drops: Columns, floor: float, tick: Tick) -> None:
    """A lone droplet of a thick liquid clings to the fixed wall that it lies on, or to the floor.

    It is a film one spacing deep, whose drag is 3 ν v / depth² (Nusselt, 1916).
    """
    if tick.diffusion > _CLINGS:
        lying = (drops.contact != 0) | (drops.y == floor)
        rows = np.flatnonzero(lying & (drops.state & WET == 0))
        for velocity in (drops.vx, drops.vy):
            velocity[rows] /= 1 + 3 * tick.diffusion / DROPLET_AREA
