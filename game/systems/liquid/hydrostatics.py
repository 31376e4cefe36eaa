"""How the pressure on a body's face varies within one cell, by the weight of the water there."""

import math
from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import inline
from game.scene.params import Vec
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import BOTTOM, LEFT, NONE, RIGHT, TOP


@inline
def add_push(impulse: Floats, x: float, y: float, push: Vec) -> None:
    impulse[0] += push[0]
    impulse[1] += push[1]
    impulse[2] += x * push[1] - y * push[0]


@inline
def _add_linear(impulse: Floats, patch: Any, along: Vec, span: Vec, pressures: Vec) -> None:
    """A pressure that is linear over part of a face, which runs from −½ to ½ of `along`."""
    for near, far in ((0, 1), (1, 0)):  # as two triangles
        at, size = (2 * span[near] + span[far]) / 3, pressures[near] * (span[1] - span[0]) / 2
        push = size * patch.push[0], size * patch.push[1]
        add_push(impulse, patch.x + at * along[0], patch.y + at * along[1], push)


@inline
def _above_zero(start: float, end: float) -> tuple[Vec, Vec]:
    """The span of a face over which a linear value is above zero, and its values at the ends."""
    if start <= 0 and end <= 0:
        return (0.0, 0.0), (0.0, 0.0)
    cross = start / (start - end) - 0.5 if start * end < 0 else 0.0
    span = cross if start < 0 else -0.5, cross if end < 0 else 0.5
    return span, (max(start, 0.0), max(end, 0.0))


@inline
def _depth_beside(pieces: Records, face: Any, fall: Vec) -> float:
    """That of a face's piece. In air an upright face reads it a cell away, clear of any corner.

    A corner biases the fill, and the push on a wetted side would set a light box skating.
    """
    piece, upright = pieces[np.uint32(face.piece)], abs(face.dy) > abs(face.dx)
    side = (LEFT if face.dy > 0 else RIGHT) if upright else (TOP if face.dx > 0 else BOTTOM)
    if (
        piece.unknown == NONE
        and piece.beyond[side] != NONE
        and upright == (abs(fall[1]) > abs(fall[0]))
    ):
        other = pieces[np.uint32(piece.beyond[side])]
        if other.shore and other.area == 1:
            level = fall[0 if upright else 1] / math.sqrt(fall[0] * fall[0] + fall[1] * fall[1])
            return float(depth_of(other) + (-level if side & 1 else level))
    return float(depth_of(piece))


@inline
def add_weight(
    impulse: Floats, patch: Any, face: Any, pieces: Records, fall: Vec, cell: float
) -> Vec:
    """What the pressure on a face has beyond that at its cell's centre. Returns its wetted span.

    Without this the upthrust would grow in steps of a cell.
    """
    start = fall[0] * (face.x - 0.5) + fall[1] * (face.y - 0.5)
    end = start + fall[0] * face.dx + fall[1] * face.dy
    piece = pieces[np.uint32(face.piece)]
    along, water = (face.dx * cell, face.dy * cell), piece.unknown != NONE
    if water:
        _add_linear(impulse, patch, along, (-0.5, 0.5), (start, end))
    if not piece.shore:
        return (-0.5, 0.5) if water else (0.0, 0.0)
    centre = _depth_beside(pieces, face, fall) * math.sqrt(fall[0] * fall[0] + fall[1] * fall[1])
    wetted, pressures = _above_zero(centre + start, centre + end)
    if water:  # above the surface the air presses, and nothing sucks
        dry, lacking = _above_zero(-centre - start, -centre - end)
        _add_linear(impulse, patch, along, dry, lacking)
    else:
        _add_linear(impulse, patch, along, wetted, pressures)
    return wetted
