"""The thin gaps beside a body: under a crate on the floor, or between two crates.

A film holds no droplets, so nothing carries its flow from one tick to the next. Started from rest
in every tick, it would hold a body down as glue does. So it is given the flow that the bodies'
present velocities need, and only a change in them costs pressure.
"""

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.intrinsics import on_stack
from game.numerics.jit import inline, kernel, routine
from game.scene.params import Vec
from game.systems.liquid.mesh import NONE
from game.systems.liquid.velocity import follow_walls

_SLIT = 0.5  # of a piece's side; a narrower opening counts in proportion
_SEEP = 1e-5  # of a link within a film, so that a film with no mouth has a solution too
_BESIDE, _ON_BODY = -2, -3  # marks for a film's pieces before they are numbered

Rows = NDArray[np.int64]


@inline
def _is_empty(pieces: Records, sums: Records, index: int) -> bool:
    piece = pieces[index]
    cut = piece.stop_face > piece.first_face
    return bool(cut and piece.unknown != NONE and not piece.shore and sums[index].count == 0)


@routine
def number_films(
    patches: Records,
    pieces: Records,
    faces: Records,
    links: Records,
    sums: Records,
    bodies: Records,
    rows: Rows,
) -> int:
    """Number the empty pieces on or beside a body, and give its faces its present velocity."""
    rows[:], found = NONE, False
    for patch in patches:
        face, body = faces[patch.face], bodies[patch.body]
        face.u, face.v = body.vx - body.omega * patch.y, body.vy + body.omega * patch.x
        if patch.row != NONE and _is_empty(pieces, sums, face.piece):
            rows[face.piece], found = _ON_BODY, True
    if not found:
        return 0
    for link in links:  # a sliver that lies broadside on to water is carried by that water
        for index, other in ((link.low, link.high), (link.high, link.low)):
            if rows[index] != NONE and link.aperture > _SLIT and not _is_empty(pieces, sums, other):
                rows[index] = NONE
    for link in links:
        if min(rows[link.low], rows[link.high]) == _ON_BODY:
            for index in (link.low, link.high):
                if rows[index] == NONE and _is_empty(pieces, sums, index):
                    rows[index] = _BESIDE
    count = 0
    for index in range(len(rows)):
        if rows[index] != NONE:
            rows[index], count = count, count + 1
    return count


@routine
def assemble(
    pieces: Records,
    faces: Records,
    links: Records,
    rows: Rows,
    fall: Vec,
    ground: Floats,
    couplings: Records,
    places: NDArray[np.uint32],
    inflow: Floats,
) -> int:
    """The pressure equations of the films alone, less this tick's `fall`. Returns the couplings."""
    for row in range(len(ground)):
        ground[row] = inflow[row] = 0.0
    count = 0
    for link in links:
        low, high = rows[link.low], rows[link.high]
        if low == NONE and high == NONE:
            continue
        flux = link.aperture * (link.flow - fall[link.axis])
        for row, sign in ((low, -1.0), (high, 1.0)):
            if row != NONE:
                ground[row] += link.aperture * (_SEEP if min(low, high) != NONE else 1.0)
                inflow[row] += sign * flux
        if low != NONE and high != NONE:
            pair, count = couplings[count], count + 1
            pair.low, pair.high, pair.weight = min(low, high), max(low, high), link.aperture
    for face in faces:
        if rows[face.piece] != NONE:
            inflow[rows[face.piece]] -= face.u * face.dy - face.v * face.dx
            places[rows[face.piece]] = pieces[face.piece].place
    for row in range(len(ground)):
        ground[row] += 1e-9
    return count


@kernel
def add_flow(links: Records, rows: Rows, potential: Floats, fastest: float) -> None:
    """This flow costs no energy, so what is past `fastest` is left to the pressure."""
    for link in links:
        low, high = rows[link.low], rows[link.high]
        flow = (potential[low] if low != NONE else 0.0) - (potential[high] if high != NONE else 0.0)
        link.flow += min(max(flow, -fastest), fastest)


@routine
def close_slits(patches: Records, pieces: Records, faces: Records, flows: Records) -> None:
    """Beside a body, a side that is nearly all wall moves its droplets nearly as the wall does.

    The flow through what is open of it may be fast, but reaches few of them.
    """
    closed, opening = on_stack(4, np.float32), on_stack(4, np.float32)
    for patch in patches:
        index = np.uint32(faces[np.uint32(patch.face)].piece)
        piece, flow, slits = pieces[index], flows[index], False
        if piece.unknown == NONE or not patch.leads:
            continue
        for side in range(4):
            narrow = piece.open[side] < _SLIT * piece.size[1 - (side >> 1)]
            opening[side] = piece.open[side] * (not narrow)
            slits |= narrow & (piece.open[side] > 0)
        if not slits:
            continue
        for side in range(4):
            closed[side] = flow.velocity[
                side if opening[side] or not opening[side ^ 1] else side ^ 1
            ]
        follow_walls(closed, opening, faces[piece.first_face : piece.stop_face], True)
        for side in range(4):
            if piece.open[side] and not opening[side]:
                shut = 1 - piece.open[side] / (_SLIT * piece.size[1 - (side >> 1)])
                behind = flow.change[side ^ 1] if opening[side ^ 1] else 0.0
                flow.velocity[side] += shut * (closed[side] - flow.velocity[side])
                flow.change[side] += shut * (behind - flow.change[side])
