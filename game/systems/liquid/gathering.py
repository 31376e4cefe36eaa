"""Picks out the droplets that lie in the water, and carries their velocity to the mesh."""

from typing import Any

import numpy as np

from game.components import ASLEEP, NEWBORN, WET, Columns, Records
from game.numerics.integrators import step_of
from game.numerics.jit import inline, kernel
from game.systems.force.field import ForceField, pull_on
from game.systems.liquid.gates import between_sides
from game.systems.liquid.mesh import NONE, fetch_ahead

_HELD_FROM = 0.45  # the fill round a droplet above which the water holds it
_HELD_ASHORE_FROM = 0.25  # beside a wall, where it would else slide in and be pushed out for ever


@inline
def _is_held(pieces: Records, sides: Records, place: Any, ashore: bool) -> bool:
    """For a droplet in a piece that is air."""
    piece = pieces[place.piece]
    fill = piece.fill + abs(place.x - 0.5) * sides[place.piece, int(place.x > 0.5)].fill
    fill += abs(place.y - 0.5) * sides[place.piece, 2 + int(place.y > 0.5)].fill
    return bool(piece.near and fill > (_HELD_ASHORE_FROM if ashore else _HELD_FROM))


@inline
def _weigh(side: Any, weight: float, velocity: float) -> None:
    side.weight += np.float32(weight)
    side.momentum += np.float32(weight) * np.float32(velocity)


@kernel
def gather(
    drops: Columns, field: ForceField, pieces: Records, sides: Records, places: Records
) -> None:
    """Set WET, add the tick's forces to wet droplets, and leave the others with no place."""
    for drop in range(len(places)):
        fetch_ahead(places, drop, pieces, sides)
        place = places[drop]
        drops.state[drop] &= ~WET
        if drops.state[drop] & NEWBORN:  # it flies for only part of this tick
            place.piece = NONE
        if place.piece == NONE:
            continue
        index = np.uint32(place.piece)
        piece = pieces[index]
        ashore = piece.entry != NONE
        if piece.unknown == NONE and not _is_held(pieces, sides, place, ashore):
            place.piece = NONE
            continue
        drops.state[drop] = drops.state[drop] & ~ASLEEP | WET
        drops.contact[drop] = 0
        place.next, piece.droplet = piece.droplet, drop

        ax, ay, k = pull_on(field, drops, drop, drops.x[drop], drops.y[drop])
        step = step_of(field.euler, k, field.dt)
        vx = step.keep * drops.vx[drop] + step.gain * ax
        vy = step.keep * drops.vy[drop] + step.gain * ay
        drops.vx[drop], drops.vy[drop] = vx, vy
        x, y = between_sides(piece, place)
        _weigh(sides[index, 0], 1.0 - x, vx)
        _weigh(sides[index, 1], x, vx)
        _weigh(sides[index, 2], 1.0 - y, vy)
        _weigh(sides[index, 3], y, vy)
