"""Viscosity: the liquid's own, which sticks to walls, and that of eddies too small for the mesh.

Each piece's mean velocity diffuses to its neighbours by backward Euler, so any viscosity is stable.
"""

import math
from typing import Any

import numpy as np

from game.components import WET, Columns, Floats, Records
from game.numerics.arena import Arena, give_back, take, taken
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import lanes, load, pair_sums, store
from game.systems.liquid.conjugate_gradients import Graph, equations_of, find_residual, solve
from game.systems.liquid.mesh import DROPLET_AREA, HIGH, LOW, NONE, Mesh, Rows, WetMesh, record
from game.systems.liquid.multigrid import COUPLING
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
_ERROR = 1e-3  # of the change

# A piece of water, as viscosity sees it.
_LAYER = record(
    velocity=("f4", 4),  # its mean, along x and y
    sums=("f4", 4),  # the force along x and y, and the weights of its couplings
    size=("f4", 2),
    mass="f4",  # with the walls' grip
    viscosity="f4",  # half of it
    shore="?",
    sliver="?",
)


@inline
def mean_velocity(flow: Any, axis: int) -> float:
    return float(flow.velocity[2 * axis] + flow.velocity[2 * axis + 1]) / 2


@inline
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


@inline
def _first_guess(layers: Records, changes: Floats) -> None:
    """One step of Jacobi's method, which is enough for a thin liquid."""
    for row in range(len(layers)):
        sums = layers[row].sums
        share = np.float32(1) / (layers[row].mass + sums[2])
        changes[0, row], changes[1, row] = sums[0] * share, sums[1] * share


@stage
def _assemble(
    cut: Mesh, water: WetMesh, flows: Records, tick: Tick, layers: Records, couplings: Records
) -> int:
    """The equations for each velocity's change along x and y. Returns the couplings' count."""
    pieces, faces = cut.pieces, cut.faces
    half, least = np.float32(0.5), np.float32(least_area(tick))
    own, eddy = (
        np.float32(tick.diffusion / 2),
        np.float32(_SMAGORINSKY * _SMAGORINSKY * tick.pace / 2),
    )
    for row in range(len(layers)):
        piece, flow, layer = pieces[water.rows[row]], flows[water.rows[row]], layers[row]
        layer.mass = piece.area if tick.diffusion > THICK else max(piece.area, DROPLET_AREA)
        store(layer.sums, lanes(0, 0, 0, 0))
        store(layer.velocity, pair_sums(load(flow.velocity), lanes(0, 0, 0, 0)) * half)
        layer.size[0], layer.size[1] = piece.size[0], piece.size[1]
        layer.viscosity, layer.shore = own + eddy * flow.strain, piece.shore
        layer.sliver = piece.area <= least
    count = 0
    for link in water.inner:
        one, other = layers[np.uint32(link.before)], layers[np.uint32(link.after)]
        if one.sliver | other.sliver:
            continue
        gap = max((one.size[link.axis] + other.size[link.axis]) * half, np.float32(_LEAST_GAP))
        viscosity = one.viscosity + other.viscosity
        if one.shore | other.shore:
            rates = ripple_rate(flows[link.low], tick) + ripple_rate(flows[link.high], tick)
            viscosity += np.float32(_RIPPLES * rates / 2)
        pair, count = couplings[np.uint32(count)], count + 1
        pair.low, pair.high = min(link.before, link.after), max(link.before, link.after)
        weight = pair.weight = viscosity * link.aperture / gap
        force = (load(other.velocity) - load(one.velocity)) * weight
        store(one.sums, load(one.sums) + (lanes(0, 0, weight, 0) + force))
        store(other.sums, load(other.sums) + (lanes(0, 0, weight, 0) - force))
    for face in faces:
        piece = pieces[np.uint32(face.piece)]
        if piece.unknown != NONE and face.segment >= 0:
            layer, weight = layers[np.uint32(piece.unknown)], wall_grip(piece, face, tick)
            slip = lanes(face.u, face.v, 0, 0) - load(layer.velocity)
            store(layer.sums, load(layer.sums) + slip * weight)
            layer.mass += weight
    return count


@stage
def _improve(
    arena: Arena, layers: Records, couplings: Records, places: Rows, changes: Floats
) -> None:
    vectors = take(arena, np.float64, (3, len(layers)))
    masses, forces, residual = vectors[0], vectors[1], vectors[2]
    for row in range(len(layers)):
        masses[row] = layers[row].mass
    graph = Graph(masses, couplings, places)
    equations = equations_of(arena, graph, True)
    for axis in range(2):
        for row in range(len(layers)):
            forces[row] = layers[row].sums[axis]
        find_residual(arena, graph, None, forces, changes[axis], residual)
        solve(equations, None, residual, changes[axis], _ERROR, 0.0)


@routine
def find_slip(
    arena: Arena,
    cut: Mesh,
    water: WetMesh,
    places: Rows,
    flows: Records,
    tick: Tick,
    changes: Floats,
) -> None:
    """What viscosity adds to each unknown's velocity, along x and along y."""
    mark = taken(arena)
    layers = take(arena, _LAYER, len(water.rows))
    couplings = take(arena, COUPLING, len(water.inner))
    count = _assemble(cut, water, flows, tick, layers, couplings)
    _first_guess(layers, changes)
    if tick.diffusion > THICK:
        _improve(arena, layers, couplings[:count], places, changes)
    give_back(arena, mark)


@routine
def slow_links(links: Records, changes: Floats) -> None:
    """For a thick liquid, whose pressure is then found again."""
    for link in links:
        low = link.before if link.wet & LOW else link.after
        high = link.after if link.wet & HIGH else link.before
        link.borne += (changes[link.axis, low] + changes[link.axis, high]) / 2


@inline
def slow_piece(flow: Any, changes: Floats, row: int) -> None:
    """For a thin liquid. The next tick's pressure takes out the little that this squeezes it."""
    x, y = changes[0, row], changes[1, row]
    store(flow.change, load(flow.change) + lanes(x, x, y, y))


def slow_films(drops: Columns, floor: float, tick: Tick) -> None:
    """A lone droplet of a thick liquid clings to the fixed wall that it lies on, or to the floor.

    It is a film one spacing deep, whose drag is 3 ν v / depth² (Nusselt, 1916).
    """
    if tick.diffusion > _CLINGS:
        lying = (drops.contact != 0) | (drops.y == floor)
        rows = np.flatnonzero(lying & (drops.state & WET == 0))
        for velocity in (drops.vx, drops.vy):
            velocity[rows] /= 1 + 3 * tick.diffusion / DROPLET_AREA
