"""Picks out the droplets that lie in the water, and carries their velocity to the links."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, WET, Columns, Floats, Records
from game.numerics.arena import Arena, take
from game.numerics.blocks import BLOCK
from game.numerics.integrators import Pull, Step, step_of
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import lanes, load, store
from game.systems.force.field import ForceField, pull_on, uniform_pull
from game.systems.liquid.mesh import HIGH, LOW, NONE, Indices, Places, side_weights, within_piece

_HELD_FROM = 0.4  # the fill at a droplet above which the water holds it: just outside the surface
_NO_WEIGHT = 1e-3
# Kinds of piece. Plain water has no gate. A walled one is near a wall, a gate or a drain.
_PLAIN, _WALLED = 1, 2

Ends = tuple[int, int]  # where the first list of wet droplets stops, and the second starts


@inline
def _is_held(pieces: Records, piece: Any, x: Any, y: Any) -> bool:
    """For a droplet in a piece that is air."""
    fill = piece.fill
    for axis in range(2):
        off = (y if axis else x) - 0.5
        beyond = piece.beyond[2 * axis + (off > 0)]
        if beyond != NONE:
            fill += abs(off) * (pieces[beyond].fill - piece.fill)
    return bool(piece.shore and fill > _HELD_FROM)


@inline
def _list_wet(
    drops: Columns,
    pieces: Records,
    kinds: NDArray[np.uint8],
    places: Places,
    block: Any,
    wet: Records,
    ends: Ends,
) -> Ends:
    """The dry are left with no piece, and the wet with their places as `within_piece` has them."""
    front, back = ends
    for drop in range(np.uint32(block.start), np.uint32(block.stop)):
        index, x, y = places.piece[drop], places.x[drop], places.y[drop]
        kind = kinds[np.uint32(index + 1)]
        if not kind & _PLAIN:
            piece = pieces[np.uint32(max(index, 0))]
            if index == NONE or (piece.unknown == NONE and not _is_held(pieces, piece, x, y)):
                places.piece[drop] = NONE
                drops.contact[drop] = 0 if drops.state[drop] & WET else drops.contact[drop]
                drops.state[drop] &= ~WET
                continue
            places.x[drop], places.y[drop] = within_piece(piece, x, y)
        walled = kind // _WALLED
        place = wet[np.uint32(back - 1 if walled else front)]
        place.piece, place.x, place.y, place.drop = index, x, y, drop
        front, back = front + 1 - walled, back - walled
    return front, back


@inline
def _kick(step: Step, pull: Pull, vx: float, vy: float) -> tuple[float, float]:
    return (step.keep - 1) * vx + step.gain * pull[0], (step.keep - 1) * vy + step.gain * pull[1]


@inline
def _find_kicks(
    drops: Columns, field: ForceField, block: Any, own: Indices, x: Floats, y: Floats
) -> None:
    """What the tick's forces add to the velocity of each droplet that has its `own` piece."""
    vx, vy = drops.vx[block], drops.vy[block]
    if math.isnan(field.mass):
        for at in range(len(own)):
            if own[at] != NONE:
                drop = block.start + at
                pull = pull_on(field, drops, drop, drops.x[drop], drops.y[drop])
                x[at], y[at] = _kick(step_of(field.euler, pull[2], field.dt), pull, vx[at], vy[at])
        return
    pull = uniform_pull(field, field.mass)
    step = step_of(field.euler, pull[2], field.dt)
    for at in range(len(own)):
        x[at], y[at] = _kick(step, pull, vx[at], vy[at])


@stage
def gather(
    arena: Arena,
    drops: Columns,
    pressures: NDArray[np.float32],
    field: ForceField,
    pieces: Records,
    places: Places,
    sums: Records,
    wet: Records,
) -> Ends:
    """Set WET, add the tick's forces to wet droplets, and add those to `sums`, which are zeros.

    Their places are listed in `wet`: from its start, or from its end for those in walled pieces.
    """
    kinds = take(arena, np.uint8, len(pieces) + 1)  # most droplets need no more of their piece
    kinds[0] = 0  # for NONE
    for index in range(len(pieces)):
        piece = pieces[index]
        walled = max(piece.entry, piece.port, piece.gate) != NONE
        kinds[index + 1] = _PLAIN * ((piece.unknown != NONE) & (not piece.gated)) + _WALLED * walled
    kick_x, kick_y = on_stack(BLOCK, np.float64), on_stack(BLOCK, np.float64)
    last, ends = on_stack(BLOCK, np.float32), (plain(0), len(wet))
    for start in range(0, len(wet), BLOCK):
        block = slice(start, min(start + BLOCK, len(wet)))
        ends = _list_wet(drops, pieces, kinds, places, block, wet, ends)
        own, x, y = places.piece[block], places.x[block], places.y[block]
        vx, vy = drops.vx[block], drops.vy[block]
        state, before = drops.state[block], pressures[block]
        _find_kicks(drops, field, block, own, kick_x, kick_y)
        for at in range(len(own)):  # each store is made for every droplet, so that these vectorise
            vx[at] += kick_x[at] if own[at] != NONE else -0.0
            vy[at] += kick_y[at] if own[at] != NONE else -0.0
        for at in range(len(own)):
            pressure, flags = before[at], np.uint8(0xFF * (own[at] != NONE))
            last[at] = pressure if state[at] & WET else np.float32(0)
            state[at] = state[at] & ~(flags & ASLEEP) | flags & WET
        for at in range(len(own)):
            if own[at] != NONE:
                total, weights = sums[np.uint32(own[at])], side_weights(x[at], y[at])
                momentum = weights * lanes(vx[at], vx[at], vy[at], vy[at])
                store(total.weight, load(total.weight) + weights)
                store(total.momentum, load(total.momentum) + momentum)
                total.kick[0] += np.float32(kick_x[at])
                total.kick[1] += np.float32(kick_y[at])
                total.pressure += last[at]
                total.count += np.float32(1)
    return ends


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


@stage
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
