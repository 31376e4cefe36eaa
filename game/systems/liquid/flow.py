"""Completes the flow in each piece: on sides that face a wall or lie out in the air."""

import math
from typing import Any

from game.components import Records
from game.numerics.jit import inline, kernel
from game.systems.liquid.mesh import NONE


@inline
def _copy(side: Any, source: Any) -> None:
    side.flow, side.change, side.drift = source.flow, source.change, source.drift


@inline
def _has_flow(sides: Records, piece: int, axis: int) -> bool:
    return bool(sides[piece, 2 * axis].known + sides[piece, 2 * axis + 1].known > 0)


@inline
def _borrow(piece: Any, sides: Records, index: int, axis: int) -> None:
    """For an axis with no flow of its own: take that of the water beside the piece."""
    for across in range(2 - 2 * axis, 4 - 2 * axis):
        side = sides[index, across]
        if side.known > 0 and _has_flow(sides, side.beyond, axis):
            for end in range(2 * axis, 2 * axis + 2):
                _copy(sides[index, end], sides[side.beyond, end])
            return
    # A channel within one cell: the water in it moves with its walls.
    low, high = sides[index, 2 * axis], sides[index, 2 * axis + 1]
    own = (low.momentum + high.momentum) / max(low.weight + high.weight, 1e-9)
    low.flow = own if low.open + high.open > 0 else piece.wall_v if axis else piece.wall_u
    low.change = low.flow - own
    _copy(high, low)


@inline
def _follow_wall(piece: Any, sides: Records, index: int) -> None:
    """Bend the flow on the shut parts of the sides, so that none heads into the wall."""
    left, right, bottom, top = sides[index, 0], sides[index, 1], sides[index, 2], sides[index, 3]
    into_x, into_y = left.open - right.open, bottom.open - top.open
    length = math.sqrt(into_x * into_x + into_y * into_y)
    if length == 0:
        return
    into_x, into_y = into_x / length, into_y / length
    flow = into_x * ((left.flow + right.flow) / 2 - piece.wall_u)
    flow += into_y * ((bottom.flow + top.flow) / 2 - piece.wall_v)
    drift = into_x * (left.drift + right.drift) / 2 + into_y * (bottom.drift + top.drift) / 2
    if piece.pressure == 0:
        flow = max(flow, 0.0)
    for end in range(4):
        side = sides[index, end]
        share = (1 - side.open) * (into_x if end < 2 else into_y)
        side.flow -= share * flow
        side.change -= share * flow
        side.drift -= share * max(drift, 0.0)


@kernel
def complete(pieces: Records, sides: Records) -> None:
    for index in range(len(pieces)):
        for end in range(4):
            side = sides[index, end]
            if side.known > 0 and side.known != 1:
                side.flow /= side.known
                side.change /= side.known
                side.drift /= side.known
        for end in range(4):
            if sides[index, end].known == 0:
                _copy(sides[index, end], sides[index, end ^ 1])
    for index in range(len(pieces)):
        if pieces[index].near or pieces[index].unknown != NONE:
            for axis in range(2):
                if not _has_flow(sides, index, axis):
                    _borrow(pieces[index], sides, index, axis)
    for index in range(len(pieces)):
        if not pieces[index].rim:
            _follow_wall(pieces[index], sides, index)
    for index in range(len(pieces)):
        for end in range(4):
            before, after = sides[index, 2 - (end & 2)], sides[index, 3 - (end & 2)]
            if before.known > 0 and after.known > 0:
                rise = sides[after.beyond, end].flow - sides[before.beyond, end].flow
                sides[index, end].shear = rise / 2
