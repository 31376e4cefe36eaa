"""The surface beside water that lies under an overhang, such as a raft's bottom.

A piece there may be full although its cell's centre, where its pressure is held, is higher than the
surface beside it. The pressure at that centre is then below the air's. Were it tied to the air's as
elsewhere, the water under a light raft would be pumped out for ever.
"""

from typing import Any

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import LOW, NONE

_ROOFED = 0.25  # of a piece's breadth; a narrower roof counts in proportion


@inline
def _fall(pieces: Records, sums: Records, index: Any, axis: int) -> float:
    """The velocity that this tick's forces gave the droplets in and beside a piece."""
    kick, count = sums[index].kick[axis], sums[index].count
    for beyond in pieces[index].beyond:
        if beyond != NONE:
            kick, count = kick + sums[beyond].kick[axis], count + sums[beyond].count
    return float(kick / max(count, np.float32(1)))


@inline
def _roof(pieces: Records, sums: Records, index: Any, axis: int) -> float:
    """The fall along an axis, as far as a roof covers the piece from that way. Or else 0."""
    piece = pieces[index]
    if piece.stop_face == piece.first_face:
        return 0.0
    fall = _fall(pieces, sums, index, axis)
    cover = min(max((piece.open[2 * axis + 1] - piece.open[2 * axis]) / _ROOFED, -1.0), 1.0)
    return float(abs(cover) * fall if cover * fall > 0 else 0.0)


@inline
def _tops_a_pool(pieces: Records, index: Any, axis: int, fall: float) -> bool:
    """Whether it is air with water under it: the air beside a jet is not."""
    if index == NONE or pieces[index].unknown != NONE:
        return False
    below = pieces[index].beyond[2 * axis + (fall > 0)]
    return bool(below != NONE and pieces[below].unknown != NONE)


@inline
def lower_surface(pieces: Records, shore: Records, sums: Records) -> None:
    """Give each such piece its `suction`."""
    for link in shore:
        up, across = link.wet == LOW, 1 - link.axis
        water, air = plain(link.low if up else link.high), plain(link.high if up else link.low)
        fall, piece = _roof(pieces, sums, water, across), pieces[water]
        if fall != 0 and _tops_a_pool(pieces, air, across, fall):
            piece.suction = max(piece.suction, -depth_of(pieces[air]) * abs(fall))
