"""Sets up the two pressure equations, and turns their solutions into flow across each side.

The pressure stops water from being squeezed. The crowding moves droplets, without changing their
velocity, until the density is right again; as a pressure it would add energy.
"""

from typing import Any

from game.components import Floats, Records
from game.numerics.jit import inline, kernel
from game.systems.liquid.fill import SURFACE
from game.systems.liquid.mesh import NONE

SLACK = 0.02  # cells of area; an error that is left alone, so that a pool can come to rest
_MOST_ERROR = 0.5  # the error in fill corrected at once, so that overlapping water does not burst
_SEALED = 1e-9  # keeps the equations solvable for water that touches no air


@inline
def _body(pieces: Records, index: int) -> int:
    while pieces[index].body != index:
        pieces[index].body = pieces[pieces[index].body].body
        index = pieces[index].body
    return index


@inline
def _carried(sides: Records, link: Any, fall: float) -> float:
    """The droplets' velocity across a link."""
    first = 2 * link.axis
    before, after = sides[link.low, first + 1], sides[link.high, first]
    momentum, weight = before.momentum + after.momentum, before.weight + after.weight
    if weight < 1e-3:
        # A sliver along a wall may hold none. Given no weight, it would rise like a chimney.
        for piece in (link.low, link.high):
            for end in range(4):
                if sides[piece, end].open > 0:
                    for other in range(first, first + 2):
                        momentum += sides[sides[piece, end].beyond, other].momentum
                        weight += sides[sides[piece, end].beyond, other].weight
    return float(momentum / weight) if weight > 0 else fall


@kernel
def pose(
    pieces: Records,
    links: Records,
    sides: Records,
    fall: tuple[float, float],
    least_reach: float,
    diagonal: Floats,
    couplings: Records,
    squeeze: Floats,
    excess: Floats,
) -> tuple[int, float]:
    """Fill in the matrix and both right-hand sides.

    Returns the number of couplings, and the mean speed across them before this tick's fall.
    """
    for index in range(len(pieces)):
        piece = pieces[index]
        piece.body, piece.shore = index, piece.unknown == NONE
        if piece.unknown != NONE:
            diagonal[piece.unknown] = _SEALED
    count, speeds = 0, 0.0
    for link in links:
        low, high = pieces[link.low], pieces[link.high]
        link.reach = 0.0
        if low.unknown == NONE and high.unknown == NONE:
            continue
        link.flow = _carried(sides, link, fall[link.axis])
        under_water = low.unknown != NONE and high.unknown != NONE
        # The pieces of one cell have their pressures at the same depth, with no weight between.
        link.borne = (
            -fall[link.axis] if under_water and low.gated and low.entry == high.entry else 0.0
        )
        low.outflow += link.open * (link.flow + link.borne)
        high.outflow -= link.open * (link.flow + link.borne)
        if under_water:
            link.reach = 1.0
            pair = couplings[count]
            pair.low, pair.high = min(low.unknown, high.unknown), max(low.unknown, high.unknown)
            pair.weight = link.open
            count, speeds = count + 1, speeds + abs(link.flow - fall[link.axis])
            diagonal[low.unknown] += link.open
            diagonal[high.unknown] += link.open
            one, other = _body(pieces, link.low), _body(pieces, link.high)
            pieces[max(one, other)].body = min(one, other)
        else:
            # The pressure is zero at the surface, which lies part of the way to the air.
            water, air = (low, high) if high.unknown == NONE else (high, low)
            link.reach = least_reach + (water.fill - SURFACE) / (water.fill - air.fill)
            diagonal[water.unknown] += link.open / link.reach
            water.shore = True
    for index in range(len(pieces)):
        piece = pieces[index]
        piece.body = pieces[piece.body].body
        if piece.unknown != NONE:
            error = piece.room * min(piece.fill - 1, _MOST_ERROR)
            error = max(error - SLACK, 0.0) + (0.0 if piece.shore else min(error + SLACK, 0.0))
            squeeze[piece.unknown] = -piece.outflow
            excess[piece.unknown] = error
    return count, speeds / max(count, 1)


@kernel
def balance(pieces: Records, squeeze: Floats, excess: Floats, bodies: Floats) -> None:
    """Water that touches no air cannot change its volume: take out what asks it to.

    `bodies` starts as zeros, and is left with the room of each such body in its first column.
    """
    for piece in pieces:
        if piece.unknown != NONE:
            bodies[piece.body, 0] += piece.room
            bodies[piece.body, 1] += squeeze[piece.unknown]
            bodies[piece.body, 2] += excess[piece.unknown]
    for piece in pieces:
        if piece.shore:
            bodies[piece.body, 0] = 0.0
    for piece in pieces:
        if piece.unknown != NONE and bodies[piece.body, 0] > 0:
            share = piece.room / bodies[piece.body, 0]
            squeeze[piece.unknown] -= share * bodies[piece.body, 1]
            excess[piece.unknown] -= share * bodies[piece.body, 2]
    for index in range(len(pieces)):
        bodies[index, 1] = 0.0


@inline
def _add(side: Any, share: float, flow: float, change: float, drift: float) -> None:
    side.known += share
    side.flow += share * flow
    side.change += share * change
    side.drift += share * drift


@kernel
def press(
    pieces: Records,
    links: Records,
    sides: Records,
    pressure: Floats,
    crowding: Floats,
    bodies: Floats,
) -> None:
    """Give the sides that water lies on their flow. Water pushes, and never pulls."""
    for piece in pieces:
        if piece.unknown != NONE and bodies[piece.body, 0] > 0:
            bodies[piece.body, 1] = min(bodies[piece.body, 1], pressure[piece.unknown])
    for piece in pieces:
        piece.pressure = piece.crowding = 0.0
        if piece.unknown != NONE:
            piece.pressure = max(pressure[piece.unknown] - bodies[piece.body, 1], 0.0)
            piece.crowding = crowding[piece.unknown]
    for link in links:
        if link.reach > 0:
            low, high = pieces[link.low], pieces[link.high]
            change = (low.pressure - high.pressure) / link.reach + link.borne
            drift = (low.crowding - high.crowding) / link.reach
            _add(sides[link.low, 2 * link.axis + 1], link.open, link.flow + change, change, drift)
            _add(sides[link.high, 2 * link.axis], link.open, link.flow + change, change, drift)
