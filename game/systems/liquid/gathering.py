"""Picks out the droplets that lie in the water, and carries their velocity to the mesh."""

from typing import Any

import numpy as np

from game.components import ASLEEP, NEWBORN, WET, Columns, Records
from game.numerics.integrators import Field, pull, steady_pull, step_of
from game.numerics.jit import inline, kernel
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
def gather(drops: Columns, field: Field, pieces: Records, sides: Records, places: Records) -> None:
    """Set WET, add the tick's forces to wet droplets, and leave the others with no place."""
    plain = field.drag == 0 and field.air_density == 0 and len(field.fans) == 0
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

        vx, vy, mass = drops.vx[drop], drops.vy[drop], drops.mass[drop]
        if plain:
            ax, ay, _ = steady_pull(field, mass)
            vx, vy = vx + ax * field.dt, vy + ay * field.dt
        else:
            diameter = np.float64(drops.diameter[drop])
            ax, ay, k = pull(field, drops.x[drop], drops.y[drop], vx, vy, mass, diameter)
            step = step_of(field.euler, k, field.dt)
            vx, vy = step.keep * vx + step.gain * ax, step.keep * vy + step.gain * ay
        drops.vx[drop], drops.vy[drop] = vx, vy
        x, y = between_sides(piece, place)
        _weigh(sides[index, 0], 1.0 - x, vx)
        _weigh(sides[index, 1], x, vx)
        _weigh(sides[index, 2], 1.0 - y, vy)
        _weigh(sides[index, 3], y, vy)
