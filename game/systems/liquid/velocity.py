"""Turns the links' flow into a velocity on every side of each piece of water."""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.arena import Arena, give_back, taken, zeros
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import Lanes, greater, lanes, load, store, where
from game.systems.liquid.mesh import (
    BOTTOM,
    LEFT,
    LOW,
    NONE,
    RIGHT,
    TOP,
    Mesh,
    Rows,
    WetMesh,
    record,
    side_weights,
)

_SHUT = 1e-30  # stands for an opening of 0, through which the sum is 0 too
_LEAST_LEVER = 0.01  # keeps a side that has almost no say at a wall from being set wildly


# What a piece's links add up to: for each side, its flux, how much of that is new, and its weight.
_SIDE = record(sums=("f4", 4))


@inline
def difference(link: Any, values: Floats) -> Any:
    """How far a solution falls along a link."""
    before = 0.0 if link.before == NONE else values[np.uint32(link.before)]
    after = 0.0 if link.after == NONE else values[np.uint32(link.after)]
    return np.float32(before - after)


@inline
def inner_difference(link: Any, values: Floats) -> Any:
    """The same, for a link within the water."""
    return np.float32(values[np.uint32(link.before)] - values[np.uint32(link.after)])


@inline
def opposite(sides: Lanes) -> Lanes:
    return lanes(sides[RIGHT], sides[LEFT], sides[TOP], sides[BOTTOM])


@inline
def average_sides(sums: Lanes, opening: Lanes) -> Lanes:
    """From sums over links to means. A side with no link takes the value of the one opposite."""
    means = sums / greater(opening, lanes(_SHUT, _SHUT, _SHUT, _SHUT))
    return where(opening, means, opposite(means))


@inline
def levers_on(face: Any, opening: Lanes) -> tuple[Lanes, Lanes]:
    """Each side's share in the flow across a face, and its change for a unit of error in that.

    Only the sides that have no link change.
    """
    dx, dy = np.float32(face.dx), np.float32(face.dy)
    weights = side_weights(face.x + face.dx / 2, face.y + face.dy / 2)
    levers = weights * lanes(dy, dy, -dx, -dx)
    shut = where(opening, lanes(0, 0, 0, 0), levers)
    return levers, shut / (total_of(shut * shut) + np.float32(_LEAST_LEVER) * (dx * dx + dy * dy))


@inline
def total_of(sides: Lanes) -> Any:
    return (sides[0] + sides[2]) + (sides[1] + sides[3])


@inline
def follow_walls(values: Lanes, opening: Lanes, faces: Records) -> Lanes:
    """Set the sides that have no link so that no flow crosses a wall: one sweep of Kaczmarz's."""
    for face in faces:
        levers, changes = levers_on(face, opening)
        own = np.float32(face.u * face.dy - face.v * face.dx)
        values = values + changes * (own - total_of(levers * values))
    return values


@inline
def clear(flow: Any) -> None:
    zeros = lanes(0, 0, 0, 0)
    for sides in (flow.velocity, flow.shear, flow.change, flow.drift, flow.weight):
        store(sides, zeros)
    flow.pressure = flow.slope[0] = flow.slope[1] = flow.blend = flow.bias[0] = 0.0
    flow.bias[1] = flow.crowd = flow.strain = flow.relax = 0.0


@inline
def _flux(link: Any, fall: Any) -> Lanes:
    fall = fall / link.reach
    change = link.borne + fall
    return lanes(link.flow + change, change, link.reach * fall, link.reach) * link.aperture


@inline
def _add(sides: Records, slopes: Any, row: Any, side: int, flux: Lanes) -> None:
    sums = sides[np.uint32(row), side].sums
    store(sums, load(sums) + flux)
    slopes[np.uint32(row), side >> 1] -= flux[2]


@inline
def _across(sides: Records, at: int) -> Lanes:
    return lanes(sides[0].sums[at], sides[1].sums[at], sides[2].sums[at], sides[3].sums[at])


@inline
def faces_air(pieces: Records, piece: Any, side: int) -> bool:
    return bool(piece.beyond[side] != NONE and pieces[piece.beyond[side]].unknown == NONE)


@inline
def _inner_change(pieces: Records, piece: Any, flow: Any, side: int) -> float:
    """The change along a side's axis, as the water behind it has it."""
    return float(
        -flow.slope[side >> 1] if faces_air(pieces, piece, side ^ 1) else flow.change[side ^ 1]
    )


@routine
def _even_surface(pieces: Records, piece: Any, flow: Any) -> None:
    """Make a whole piece's sides that face the air act as one surface.

    Each finds the surface at a slightly different height, so still water would circle in at one
    and out at another for ever. They keep the net flow, and take the rest from the water behind.
    A side with little water on it gets a large change from a small impulse, and the droplets, which
    have more mass than it, get only their share.
    """
    surplus = ease = 0.0
    for side in range(4):
        if faces_air(pieces, piece, side):
            own = flow.change[side] - _inner_change(pieces, piece, flow, side)
            surplus += own if side & 1 else -own
            ease += 1 / flow.weight[side]
    for side in range(4):
        if faces_air(pieces, piece, side):
            inner = _inner_change(pieces, piece, flow, side)
            own = (surplus if side & 1 else -surplus) / (ease * flow.weight[side])
            flow.velocity[side] += inner + own - flow.change[side]
            flow.change[side] = inner + own * min(flow.weight[side], 1.0)


@routine
def _in_a_channel(flow: Any, total: Any, face: Any, axis: int) -> None:
    """With no link along an axis, the water moves with its walls."""
    own = (total.momentum[2 * axis] + total.momentum[2 * axis + 1]) / max(total.count, 1.0)
    for side in range(2 * axis, 2 * axis + 2):
        flow.velocity[side] = face.v if axis else face.u
        flow.change[side] = flow.velocity[side] - own


@routine
def _close_sides(piece: Any, faces: Records, total: Any, flow: Any) -> None:
    opening = load(piece.open)
    store(flow.velocity, average_sides(load(flow.velocity), opening))
    store(flow.change, average_sides(load(flow.change), opening))
    for axis in range(2):
        if piece.open[2 * axis] + piece.open[2 * axis + 1] == 0:
            _in_a_channel(flow, total, faces[0], axis)
    if not piece.gated:
        store(flow.velocity, follow_walls(load(flow.velocity), opening, faces))


@stage
def apply_pressure(
    arena: Arena, cut: Mesh, water: WetMesh, pressures: Floats, flows: Records
) -> None:
    """Give each side of the water its velocity."""
    mark, pieces, count = taken(arena), cut.pieces, len(water.rows)
    sides, slopes = zeros(arena, _SIDE, (count, 4)), zeros(arena, np.float32, (count, 2))
    for link in water.inner:
        flux = _flux(link, inner_difference(link, pressures))
        _add(sides, slopes, link.before, 2 * link.axis + 1, flux)
        _add(sides, slopes, link.after, 2 * link.axis, flux)
    for link in water.shore:
        up, flux = link.wet == LOW, _flux(link, difference(link, pressures))
        _add(sides, slopes, link.before if up else link.after, 2 * link.axis + up, flux)
    for row in range(count):
        index = water.rows[row]
        piece, flow = pieces[index], flows[index]
        clear(flow)
        store(flow.velocity, _across(sides[row], plain(0)))
        store(flow.change, _across(sides[row], plain(1)))
        store(flow.weight, _across(sides[row], plain(3)))
        flow.pressure = pressures[row]
        for axis in range(2):
            weight = flow.weight[2 * axis] + flow.weight[2 * axis + 1]
            flow.slope[axis] = slopes[row, axis] / weight if weight > 0 else 0.0
        if piece.stop_face > piece.first_face:
            own = cut.faces[piece.first_face : piece.stop_face]
            _close_sides(piece, own, water.sums[index], flow)
        elif piece.shore:
            _even_surface(pieces, piece, flow)
    give_back(arena, mark)


@inline
def _water_beyond(pieces: Records, index: Any, side: int, least: float) -> int:
    """Or else the piece itself."""
    beyond = plain(pieces[index].beyond[side])
    other = pieces[np.uint32(max(beyond, 0))]
    return int(
        beyond if beyond != NONE and other.unknown != NONE and other.area > least else plain(index)
    )


@inline
def gradient(flow: Any) -> tuple[Any, Any, Any, Any]:
    """∂u/∂x, ∂u/∂y, ∂v/∂x and ∂v/∂y."""
    half = np.float32(0.5)
    return (
        flow.velocity[RIGHT] - flow.velocity[LEFT],
        half * (flow.shear[LEFT] + flow.shear[RIGHT]),
        half * (flow.shear[BOTTOM] + flow.shear[TOP]),
        flow.velocity[TOP] - flow.velocity[BOTTOM],
    )


@stage
def differentiate(pieces: Records, rows: Rows, least: float, flows: Records) -> None:
    """Find the shear along each side of the water, and from it the rate of strain.

    Pieces with no more than the `least` area are not asked.
    """
    for index in rows:
        flow = flows[index]
        for axis in range(2):
            before = _water_beyond(pieces, index, 2 - 2 * axis, least)
            after = _water_beyond(pieces, index, 3 - 2 * axis, least)
            own, apart = pieces[index].size[1 - axis], np.float32(0)
            for other in (before, after):
                if other != index:
                    apart += max(own + pieces[np.uint32(other)].size[1 - axis], np.float32(1))
            scale = np.float32(2) / max(apart, np.float32(1))
            low, high = flows[np.uint32(before)], flows[np.uint32(after)]
            for side in range(2 * axis, 2 * axis + 2):
                flow.shear[side] = scale * (high.velocity[side] - low.velocity[side])
        u_x, u_y, v_x, v_y = gradient(flow)
        flow.strain = math.sqrt(2 * (u_x * u_x + v_y * v_y) + (u_y + v_x) * (u_y + v_x))
