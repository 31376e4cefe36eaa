"""Passes over the table a block of rows at a time, in short loops that vectorise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.intrinsics import flag_bits, lowest_bit
from game.numerics.jit import inline

BLOCK = 512  # rows; a block's columns fit the first-level cache together
RUN = 64  # rows whose flags are read at once


class Block(NamedTuple):
    """The motion of some droplets that lie side by side in the table."""

    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    step_x: NDArray[np.float32]
    step_y: NDArray[np.float32]
    state: NDArray[np.uint8]


class BlockSteps(NamedTuple):
    """For each droplet of a block: its acceleration, and the terms of its integrator's Step."""

    ax: Floats
    ay: Floats
    keep: Floats
    gain: Floats
    glide: Floats
    fall: Floats


@inline
def share_of(rows: int, part: int, parts: int) -> tuple[int, int]:
    """One thread's range of rows: a whole number of blocks."""
    each = (rows + parts * BLOCK - 1) // (parts * BLOCK) * BLOCK
    return part * each, min((part + 1) * each, rows)


@inline
def any_flag(state: NDArray[np.uint8], flags: int) -> bool:
    """With no early exit, so that it vectorises."""
    seen = np.uint8(0)
    for row in range(len(state)):
        seen = np.uint8(seen | state[row])
    return bool(seen & flags)


@inline
def list_flagged(
    state: NDArray[np.uint8], start: int, stop: int, flags: int, rows: NDArray[np.int64], count: int
) -> int:
    """Add to `rows` those of one run that have any of the flags, and return the new count."""
    if stop - start < RUN:
        for row in range(start, stop):
            rows[np.uint64(count)] = row
            count += state[np.uint64(row)] & flags != 0
        return count
    bits = flag_bits(state, start, np.uint8(flags))
    while bits:
        rows[np.uint64(count)] = start + lowest_bit(bits)
        bits &= bits - np.uint64(1)
        count += 1
    return count
