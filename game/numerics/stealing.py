"""Work stealing: a thread that has finished its own share of rows helps with the others'.

Cores differ in speed, and one may be busy drawing. Each thread still starts on the same rows in
every pass, which its cache may hold.
"""

import numpy as np
from numpy.typing import NDArray

from game.numerics.blocks import BLOCK, share_of
from game.numerics.intrinsics import fetch_add
from game.numerics.jit import inline
from game.numerics.threads import MOST_THREADS

STRETCH = 16 * BLOCK  # rows that a thread claims at a time

Claims = NDArray[np.int64]  # how many rows of each thread's share have been claimed


def no_claims() -> Claims:
    """For one pass."""
    return np.zeros(MOST_THREADS, np.int64)


@inline
def claim(claims: Claims, rows: int, part: int, parts: int) -> tuple[int, int]:
    """A range of rows that no other call gets. It is empty once none are left."""
    for offset in range(parts):
        owner = (part + offset) % parts
        first, last = share_of(rows, owner, parts)
        first += fetch_add(claims, owner, STRETCH)
        if first < last:
            return first, min(first + STRETCH, last)
    return rows, rows
