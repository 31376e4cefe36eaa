"""The thin gaps beside a body: under a crate on the floor, or between two crates.

A film holds no droplets, so nothing carries its flow from one tick to the next. Started from rest
in every tick, it would hold a body down as glue does. So it is given the flow that the bodies'
present velocities need, and only a change in them costs pressure.
"""

from typing import NamedTuple

import numpy as np

from game.components import Floats, Records
from game.numerics.arena import Arena, take
from game.numerics.jit import inline, stage
from game.numerics.lanes import lanes, lesser, load, positives, store, where
from game.scene.params import Vec
from game.systems.liquid.mesh import NONE, Indices, Mesh, WetMesh
from game.systems.liquid.multigrid import COUPLING
from game.systems.liquid.velocity import follow_walls, opposite

_SLIT = 0.5  # of a piece's side; a narrower opening counts in proportion
_SEEP = 1e-5  # of each link, so that a film with no mouth has a solution too
# Marks for the cut pieces of water that hold no droplet, before those of the films are numbered.
_EMPTY, _BESIDE, _ON_BODY = -2, -3, -4
_DIAGONAL, _INFLOW, _POTENTIAL, _SEARCH, _PRODUCT = range(5)  # the vectors
_ERROR = 1e-3
_MOST_ITERATIONS = 500


class _Films(NamedTuple):
    """Work space."""

    rows: Indices  # each piece's unknown, or NONE
    near: Indices  # the links of the empty pieces
    couplings: Records
    vectors: Floats


@inline
def _number(
    cut: Mesh, water: WetMesh, patches: Records, bodies: Records, films: _Films
) -> tuple[int, int]:
    """Number the empty pieces on or beside a body, and give its faces its present velocity.

    Returns how many there are, and how many links are near.
    """
    rows, count, listed = films.rows, 0, 0
    for index in range(len(cut.pieces)):
        rows[index] = NONE
    for face in cut.faces:
        own = np.uint32(face.piece)
        empty = (cut.pieces[own].unknown != NONE) & (not cut.pieces[own].shore)
        rows[own] = _EMPTY if empty & (water.sums[own].count == 0) else NONE
    for patch in patches:
        face, body = cut.faces[patch.face], bodies[patch.body]
        face.u, face.v = body.vx - body.omega * patch.y, body.vy + body.omega * patch.x
        if patch.row != NONE and rows[np.uint32(face.piece)] != NONE:
            rows[np.uint32(face.piece)] = _ON_BODY
    for at in range(len(water.links)):
        link, films.near[np.uint32(listed)] = water.links[at], at
        listed += min(rows[link.low], rows[link.high]) != NONE
    for at in films.near[:listed]:  # a sliver that lies broadside on to water is carried by that
        link = water.links[at]
        if link.aperture > _SLIT and max(rows[link.low], rows[link.high]) == NONE:
            rows[link.low if rows[link.low] != NONE else link.high] = _EMPTY
    for at in films.near[:listed]:
        low, high = water.links[at].low, water.links[at].high
        if min(rows[low], rows[high]) == _ON_BODY and max(rows[low], rows[high]) == _EMPTY:
            rows[low if rows[low] == _EMPTY else high] = _BESIDE
    for face in cut.faces:
        own = np.uint32(face.piece)
        if rows[own] < _EMPTY:
            rows[own], count = count, count + 1
        elif rows[own] == _EMPTY:
            rows[own] = NONE
    return count, listed


@inline
def _assemble(cut: Mesh, water: WetMesh, films: _Films, size: int, listed: int, fall: Vec) -> int:
    """The pressure equations of the films alone, less this tick's `fall`. Returns the couplings."""
    rows, diagonal, inflow, count = films.rows, films.vectors[_DIAGONAL], films.vectors[_INFLOW], 0
    for row in range(size):
        diagonal[row], inflow[row] = 1e-9, 0.0
    for at in films.near[:listed]:
        link = water.links[at]
        low, high = rows[link.low], rows[link.high]
        flux = link.aperture * (link.flow - fall[link.axis])
        for row, sign in ((low, -1.0), (high, 1.0)):
            if row != NONE:
                diagonal[row] += link.aperture * (1 + _SEEP)
                inflow[row] += sign * flux
        if low != NONE and high != NONE:
            pair, count = films.couplings[count], count + 1
            pair.low, pair.high, pair.weight = min(low, high), max(low, high), link.aperture
    for face in cut.faces:
        row = rows[np.uint32(face.piece)]
        if row != NONE:
            inflow[row] -= face.u * face.dy - face.v * face.dx
    return count


@inline
def _solve(couplings: Records, vectors: Floats, size: int) -> None:
    """Conjugate gradients, scaled by the diagonal: films are too small to repay a multigrid."""
    diagonal, residual, potential = vectors[_DIAGONAL], vectors[_INFLOW], vectors[_POTENTIAL]
    search, product, goal, last = vectors[_SEARCH], vectors[_PRODUCT], 0.0, np.inf
    for row in range(size):
        potential[row] = search[row] = 0.0
    for _ in range(_MOST_ITERATIONS):
        error = curvature = 0.0
        for row in range(size):
            error += residual[row] * residual[row] / diagonal[row]
        goal = goal or _ERROR * _ERROR * error
        if not error > goal:
            return
        for row in range(size):
            search[row] = residual[row] / diagonal[row] + error / last * search[row]
            product[row] = diagonal[row] * search[row]
        for pair in couplings:
            product[pair.low] -= pair.weight * search[pair.high]
            product[pair.high] -= pair.weight * search[pair.low]
        for row in range(size):
            curvature += search[row] * product[row]
        for row in range(size):
            potential[row] += error / curvature * search[row]
            residual[row] -= error / curvature * product[row]
        last = error


@stage
def carry_films(
    arena: Arena,
    cut: Mesh,
    water: WetMesh,
    patches: Records,
    bodies: Records,
    fall: Vec,
    fastest: float,
) -> None:
    """This flow costs no energy, so what is past `fastest` is left to the pressure."""
    films = _Films(
        take(arena, np.int32, len(cut.pieces)),
        take(arena, np.int32, len(water.links)),
        take(arena, COUPLING, len(water.links)),
        take(arena, np.float64, (5, len(cut.faces))),
    )
    size, listed = _number(cut, water, patches, bodies, films)
    if not size:
        return
    _solve(films.couplings[: _assemble(cut, water, films, size, listed, fall)], films.vectors, size)
    potential = films.vectors[_POTENTIAL]
    for at in films.near[:listed]:
        link = water.links[at]
        low, high = films.rows[link.low], films.rows[link.high]
        flow = (potential[low] if low != NONE else 0.0) - (potential[high] if high != NONE else 0.0)
        link.flow += min(max(flow, -fastest), fastest)


@stage
def close_slits(patches: Records, pieces: Records, faces: Records, flows: Records) -> None:
    """Beside a body, a side that is nearly all wall moves its droplets nearly as the wall does.

    The flow through what is open of it may be fast, but reaches few of them.
    """
    zero, one = lanes(0, 0, 0, 0), lanes(1, 1, 1, 1)
    for patch in patches:
        index = np.uint32(faces[np.uint32(patch.face)].piece)
        piece, flow = pieces[index], flows[index]
        width, height, sides = piece.size[0], piece.size[1], load(piece.open)
        narrow = one - sides / (lanes(height, height, width, width) * _SLIT)
        slits = lesser(narrow, sides)
        if not (positives(slits) != 0) & (piece.unknown != NONE) & patch.leads:
            continue
        opening, velocity = where(narrow, zero, sides), load(flow.velocity)
        change = load(flow.change)
        closed = where(opening, velocity, where(opposite(opening), opposite(velocity), velocity))
        closed = follow_walls(closed, opening, faces[piece.first_face : piece.stop_face])
        shut, behind = where(slits, narrow, zero), where(opposite(opening), opposite(change), zero)
        store(flow.velocity, velocity + shut * (closed - velocity))
        store(flow.change, change + shut * (behind - change))
