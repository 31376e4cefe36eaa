"""Finds the boxes that a point or another box meets, with no loop whose length is a guess.

Each axis is cut into strips, and each strip has a bit for every box that reaches it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.jit import inline

_COUNT = 256  # along each axis
_BEGUN, _UNENDED = range(2)


class Strips(NamedTuple):
    # By axis and strip: the boxes that have begun by there, and those that have not yet ended.
    masks: NDArray[np.uint64]
    frame: Floats  # for each axis, where its strips start and how many there are to a metre


def strips_for(boxes: int) -> Strips:
    return Strips(np.zeros((2, 2, _COUNT, boxes // 64 + 1), np.uint64), np.empty((2, 2)))


@inline
def strip_at(strips: Strips, axis: int, at: float) -> np.uint32:
    place = (at - strips.frame[axis, 0]) * strips.frame[axis, 1]
    return np.uint32(np.int32(min(place, _COUNT - 1.0) if place > 0 else 0.0))


@inline
def chart(strips: Strips, boxes: Floats) -> None:
    """Each is a row of left, bottom, right and top. The outermost strips stand for all beyond."""
    masks, frame = strips.masks, strips.frame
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


@inline
def meeting(strips: Strips, word: int, left: Any, bottom: Any, right: Any, top: Any) -> Any:
    """A bit for each of 64 boxes, set if it reaches those strips."""
    masks = strips.masks
    across = masks[0, _BEGUN, right, word] & masks[0, _UNENDED, left, word]
    return across & masks[1, _BEGUN, top, word] & masks[1, _UNENDED, bottom, word]
