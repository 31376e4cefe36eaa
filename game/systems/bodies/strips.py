"""Finds the boxes that a point or another box meets, with no loop whose length is a guess.

Each axis is cut into strips, and each strip has a bit for every box that reaches it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.arena import Arena, take, zeros
from game.numerics.intrinsics import plain
from game.numerics.jit import inline

_COUNT = 256  # along each axis
_BEGUN, _UNENDED = range(2)
COVER = _COUNT * _COUNT // 8  # bytes


class Strips(NamedTuple):
    # By axis and strip: the boxes that have begun by there, and those that have not yet ended.
    masks: NDArray[np.uint64]
    frame: Floats  # for each axis, where its strips start and how many there are to a metre


def room_for_strips(boxes: int) -> int:
    """Bytes of an arena."""
    return 32 * _COUNT * (boxes // 64 + 3)


@inline
def strip_at(strips: Strips, axis: int, at: float) -> np.uint32:
    place = (at - strips.frame[axis, 0]) * strips.frame[axis, 1]
    return np.uint32(np.int32(min(place, _COUNT - 1.0) if place > 0 else 0.0))


@inline
def chart(arena: Arena, boxes: Floats) -> Strips:
    """Each is a row of left, bottom, right and top. The outermost strips stand for all beyond."""
    masks = zeros(arena, np.uint64, (2, 2, _COUNT, len(boxes) // 64 + 1))
    frame = take(arena, np.float64, (2, 2))
    strips = Strips(masks, frame)
    for axis in range(2):
        low, high = math.inf, -math.inf
        for index in range(len(boxes)):
            low, high = min(low, boxes[index, axis]), max(high, boxes[index, axis + 2])
        frame[axis, 1] = (_COUNT - 4) / (high - low)
        frame[axis, 0] = low - 2 / frame[axis, 1]
        begun, unended = masks[axis, _BEGUN], masks[axis, _UNENDED]
        for index in range(len(boxes)):
            bit = np.uint64(1) << np.uint64(index & 63)
            begun[strip_at(strips, axis, boxes[index, axis]), index >> 6] |= bit
            unended[strip_at(strips, axis, boxes[index, axis + 2]), index >> 6] |= bit
        for word in range(masks.shape[3]):
            rising = falling = np.uint64(0)
            for strip in range(_COUNT):
                rising = begun[strip, word] = rising | begun[strip, word]
                back = _COUNT - 1 - strip
                falling = unended[back, word] = falling | unended[back, word]
    return strips


@inline
def cover(strips: Strips, boxes: Floats, bits: NDArray[np.uint8]) -> None:
    """Set the bit of each row and column that a box reaches. `is_covered` reads them."""
    for index in range(len(boxes)):
        left = plain(strip_at(strips, 0, boxes[index, 0]))
        right = plain(strip_at(strips, 0, boxes[index, 2]))
        bottom, top = strip_at(strips, 1, boxes[index, 1]), strip_at(strips, 1, boxes[index, 3])
        for byte in range(left >> 3, (right >> 3) + 1):
            own = 0xFF << max(left - 8 * byte, 0) & 0xFF >> max(8 * byte + 7 - right, 0)
            for row in range(bottom, top + 1):
                bits[np.uint32(row * (_COUNT // 8) + byte)] |= own


@inline
def is_covered(bits: NDArray[np.uint8], column: Any, row: Any) -> int:
    return int(bits[np.uint32(row * (_COUNT // 8) + (column >> 3))] >> (column & 7) & 1)


@inline
def meeting(strips: Strips, word: int, left: Any, bottom: Any, right: Any, top: Any) -> Any:
    """A bit for each of 64 boxes, set if it reaches those strips."""
    masks = strips.masks
    across = masks[0, _BEGUN, right, word] & masks[0, _UNENDED, left, word]
    return across & masks[1, _BEGUN, top, word] & masks[1, _UNENDED, bottom, word]
