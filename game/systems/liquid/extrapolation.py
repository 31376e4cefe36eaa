"""Carries the flow on into the air beside the water, where the outermost droplets lie."""

from typing import Any

from game.components import Records
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import load, store
from game.systems.liquid.mesh import LOW, NONE
from game.systems.liquid.velocity import average_sides, clear


@inline
def _borrow(flow: Any, side: int, source: Any, end: int, share: float) -> None:
    flow.velocity[side] += share * source.velocity[end]
    flow.change[side] += share * source.change[end]
    flow.drift[side] += share * source.drift[end]
    flow.weight[side] += share


@inline
def _faces_water(pieces: Records, piece: Any, side: int) -> bool:
    return bool(piece.beyond[side] != NONE and pieces[piece.beyond[side]].unknown != NONE)


@routine
def _extend(pieces: Records, piece: Any, flow: Any, side: int, source: Any, share: float) -> None:
    """Add what the water beyond one side gives. Across that axis it counts if no other does."""
    axis, across = side >> 1, 2 - (side & 2)
    _borrow(flow, side, source, side ^ 1, share)
    if not (_faces_water(pieces, piece, across) or _faces_water(pieces, piece, across + 1)):
        for end in range(across, across + 2):
            _borrow(flow, end, source, end, share)
    flow.pressure += share * (source.pressure + (-1 if side & 1 else 1) * source.slope[axis])
    flow.blend += share * source.blend
    flow.slope[0] += share * source.slope[0]
    flow.slope[1] += share * source.slope[1]
    flow.strain += share  # air has no strain, so this holds the sum of the shares


@stage
def extrapolate(pieces: Records, shore: Records, flows: Records) -> None:
    for link in shore:
        clear(flows[link.high if link.wet == LOW else link.low])
    for link in shore:
        up = link.wet == LOW
        water, air = (link.low, link.high) if up else (link.high, link.low)
        side = 2 * link.axis + (not up)
        _extend(pieces, pieces[air], flows[air], side, flows[water], link.aperture)
    for link in shore:
        flow = flows[link.high if link.wet == LOW else link.low]
        if flow.strain:
            for sides in (flow.velocity, flow.change, flow.drift):
                store(sides, average_sides(load(sides), load(flow.weight)))
            flow.pressure /= flow.strain
            flow.blend /= flow.strain
            flow.slope[0] /= flow.strain
            flow.slope[1] /= flow.strain
            flow.strain = 0.0
