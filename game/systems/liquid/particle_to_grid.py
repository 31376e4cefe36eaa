"""Picks out the droplets that lie in the water, and carries their velocity to the links."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, WET, Columns, Records
from game.numerics.integrators import step_of
from game.numerics.intrinsics import prefetch
from game.numerics.jit import inline, routine
from game.numerics.lanes import lanes, load, store
from game.systems.force.field import ForceField, pull_on
from game.systems.liquid.mesh import HIGH, LOW, NONE, ahead, side_weights, within_piece

_HELD_FROM = 0.4  # the fill at a droplet above which the water holds it: just outside the surface
_NO_WEIGHT = 1e-3


@inline
def _is_held(pieces: Records, piece: Any, place: Any) -> bool:
    """For a droplet in a piece that is air."""
    fill = piece.fill
    for axis in range(2):
        off = (place.y if axis else place.x) - 0.5
        beyond = piece.beyond[2 * axis + (off > 0)]
        if beyond != NONE:
            fill += abs(off) * (pieces[beyond].fill - piece.fill)
    return bool(piece.shore and fill > _HELD_FROM)


@routine
def gather(
    drops: Columns,
    pressures: NDArray[np.float32],
    field: ForceField,
    pieces: Records,
    places: Records,
    simple: NDArray[np.bool_],
    sums: Records,
) -> None:
    """Set WET, add the tick's forces to wet droplets, and leave the others with no piece.

    `simple` is work space, a flag for each piece, which spares most droplets a look at theirs.
    """
    for index in range(len(pieces)):
        simple[index] = pieces[index].unknown != NONE and not pieces[index].gated
        total = sums[index]
        store(total.weight, lanes(0, 0, 0, 0))
        store(total.momentum, lanes(0, 0, 0, 0))
        total.kick[0] = total.kick[1] = total.pressure = total.count = 0.0
    for drop in range(len(places)):
        prefetch(sums, ahead(places, drop))
        place, was_wet = places[drop], drops.state[drop] & WET
        x, y = place.x, place.y
        if place.piece != NONE and not simple[np.uint32(place.piece)]:
            piece = pieces[np.uint32(place.piece)]
            x, y = within_piece(piece, place)
            if piece.unknown == NONE and not _is_held(pieces, piece, place):
                place.piece = NONE
        if place.piece == NONE:
            if was_wet:
                drops.state[drop] &= ~WET
                drops.contact[drop] = 0
            continue
        drops.state[drop] = drops.state[drop] & ~ASLEEP | WET

        ax, ay, k = pull_on(field, drops, drop, drops.x[drop], drops.y[drop])
        step, vx, vy = step_of(field.euler, k, field.dt), drops.vx[drop], drops.vy[drop]
        kick_x = (step.keep - 1) * vx + step.gain * ax
        kick_y = (step.keep - 1) * vy + step.gain * ay
        vx, vy = vx + kick_x, vy + kick_y
        drops.vx[drop], drops.vy[drop] = vx, vy

        total = sums[np.uint32(place.piece)]
        weights = side_weights(x, y)
        store(total.weight, load(total.weight) + weights)
        store(total.momentum, load(total.momentum) + weights * lanes(vx, vx, vy, vy))
        total.kick[0] += np.float32(kick_x)
        total.kick[1] += np.float32(kick_y)
        total.pressure += pressures[drop] if was_wet else np.float32(0)
        total.count += np.float32(1)


@inline
def _pooled(total: Any, axis: int) -> tuple[float, float, float]:
    return total.count, total.momentum[2 * axis] + total.momentum[2 * axis + 1], total.kick[axis]


@routine
def _nearby(pieces: Records, sums: Records, link: Any) -> tuple[float, float, float]:
    """The count, momentum and kick of the droplets in a link's pieces, and in those beside them."""
    count = momentum = kick = 0.0
    for own in (link.low, link.high):
        for beyond in pieces[own].beyond:
            if beyond != NONE:
                more = _pooled(sums[beyond], link.axis)
                count, momentum, kick = count + more[0], momentum + more[1], kick + more[2]
    return count, momentum, kick


@inline
def _shorten(link: Any, low: Any, high: Any, kick: float) -> None:
    """A gate adds a link to the way through a cell, so the links there share the cell's length.

    Pressures still lie at the cells' centres, so the weight between those and the pieces is borne.
    """
    if link.wet == LOW + HIGH:
        link.reach = max((low.size[link.axis] + high.size[link.axis]) / 2, 0.25)
    link.borne = -kick * (1 - (low.cell != high.cell) / link.reach)


@routine
def carry_to_links(pieces: Records, links: Records, sums: Records) -> float:
    """Give the links their flow. Returns the root mean square of the kicks."""
    count = kicks = all_x = all_y = 0.0
    for total in sums:
        if total.count > 0:
            count += total.count
            kicks += (total.kick[0] * total.kick[0] + total.kick[1] * total.kick[1]) / total.count
            all_x, all_y = all_x + _pooled(total, 0)[1], all_y + _pooled(total, 1)[1]
    count = max(count, 1.0)
    for link in links:
        before, after, side = sums[link.low], sums[link.high], 2 * link.axis
        weight = before.weight[side + 1] + after.weight[side]
        link.flow, link.borne = (before.momentum[side + 1] + after.momentum[side]) / weight, 0.0
        link.reach = 1.0
        if weight < _NO_WEIGHT or link.gated:
            near, momentum, kick = _nearby(pieces, sums, link)
            # A thin piece may hold no droplets. With no velocity it would miss gravity, and the
            # pressure would push water up along the wall.
            if weight < _NO_WEIGHT:
                link.flow = momentum / near if near else (all_y if link.axis else all_x) / count
            if link.gated:
                _shorten(link, pieces[link.low], pieces[link.high], kick / max(near, 1.0))
    return float(np.sqrt(kicks / count))
