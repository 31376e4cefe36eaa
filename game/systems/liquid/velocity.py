"""Turns the links' flow into a velocity on every side of each piece of water."""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.numerics.lanes import Lanes, lanes, load, pair_sums, store
from game.systems.liquid.mesh import BOTTOM, HIGH, LEFT, LOW, NONE, RIGHT, TOP, side_weights

_RUN = 64  # pieces
_SHUT = 1e-30  # stands for an opening of 0, through which the sum is 0 too
_LEAST_LEVER = 0.01  # keeps a side that has almost no say at a wall from being set wildly


@inline
def difference(link: Any, values: Floats) -> Any:
    """How far a solution falls along a link."""
    before = 0.0 if link.before == NONE else values[np.uint32(link.before)]
    after = 0.0 if link.after == NONE else values[np.uint32(link.after)]
    return np.float32(before - after)


@inline
def average_sides(values: Any, opening: Any) -> None:
    """From sums over links to means. A side with no link takes the value of the one opposite."""
    for side in range(0, 4, 2):
        low, high = side + (opening[side] == 0), side + (opening[side + 1] != 0)
        one = values[low] / max(opening[low], np.float32(_SHUT))
        values[side], values[side + 1] = one, values[high] / max(opening[high], np.float32(_SHUT))


@inline
def follow_walls(values: Any, opening: Any, faces: Records, moving: bool) -> None:
    """Set the sides that have no link so that no flow crosses a wall: one sweep of Kaczmarz's."""
    shut = lanes(opening[0] == 0, opening[1] == 0, opening[2] == 0, opening[3] == 0)
    now = load(values)
    for face in faces:
        weights = side_weights(face.x + face.dx / 2, face.y + face.dy / 2)
        levers = weights * lanes(face.dy, face.dy, -face.dx, -face.dx)
        sums = pair_sums(levers * now, levers * levers * shut)
        error = (face.u * face.dy - face.v * face.dx if moving else 0.0) - (sums[0] + sums[1])
        total = _LEAST_LEVER * (face.dx * face.dx + face.dy * face.dy) + (sums[2] + sums[3])
        now = now + levers * shut * (error / total)
    store(values, now)


@inline
def _clear(flows: Records, first: int, stop: int) -> int:
    zeros = lanes(0, 0, 0, 0)
    for flow in flows[first:stop]:
        for sides in (flow.velocity, flow.shear, flow.change, flow.drift, flow.swell, flow.weight):
            store(sides, zeros)
        flow.pressure = flow.slope[0] = flow.slope[1] = flow.blend = flow.bias[0] = 0.0
        flow.bias[1] = flow.crowd = flow.strain = flow.relax = 0.0
    return stop


@inline
def _add(flow: Any, side: int, flux: Lanes) -> None:
    flow.velocity[side] += flux[0]
    flow.change[side] += flux[1]
    flow.slope[side >> 1] -= flux[2]
    flow.weight[side] += flux[3]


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
    average_sides(flow.velocity, piece.open)
    average_sides(flow.change, piece.open)
    for axis in range(2):
        if piece.open[2 * axis] + piece.open[2 * axis + 1] == 0:
            _in_a_channel(flow, total, faces[0], axis)
    if not piece.gated:
        follow_walls(flow.velocity, piece.open, faces, True)


@routine
def apply_pressure(
    pieces: Records,
    faces: Records,
    links: Records,
    sums: Records,
    pressures: Floats,
    flows: Records,
) -> None:
    """Give each side of the water its velocity."""
    cleared = 0
    for link in links:
        if max(link.low, link.high) >= cleared:  # a run at a time, while it stays in the cache
            cleared = _clear(flows, cleared, max(link.low, link.high) + _RUN)
        fall = difference(link, pressures) / link.reach
        change, side = link.borne + fall, 2 * link.axis
        flux = lanes(link.flow + change, change, link.reach * fall, link.reach) * link.aperture
        if link.wet & LOW:
            _add(flows[link.low], side + 1, flux)
        if link.wet & HIGH:
            _add(flows[link.high], side, flux)
    _clear(flows, cleared, len(flows))
    for index in range(len(pieces)):
        piece, flow = pieces[index], flows[index]
        if piece.unknown == NONE:
            continue
        flow.pressure = pressures[np.uint32(piece.unknown)]
        for axis in range(2):
            weight = flow.weight[2 * axis] + flow.weight[2 * axis + 1]
            flow.slope[axis] = flow.slope[axis] / weight if weight > 0 else 0.0
        if piece.stop_face > piece.first_face:
            _close_sides(piece, faces[piece.first_face : piece.stop_face], sums[index], flow)
        elif piece.shore:
            _even_surface(pieces, piece, flow)


@inline
def _water_beyond(pieces: Records, index: int, side: int, least: float) -> int:
    """Or else the piece itself."""
    beyond = plain(pieces[index].beyond[side])
    other = pieces[np.uint32(max(beyond, 0))]
    return int(beyond if beyond != NONE and other.unknown != NONE and other.area > least else index)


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


@routine
def differentiate(pieces: Records, least: float, flows: Records) -> None:
    """Find the shear along each side of the water, and from it the rate of strain.

    Pieces with no more than the `least` area are not asked.
    """
    for index in range(len(pieces)):
        if pieces[index].unknown == NONE:
            continue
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
