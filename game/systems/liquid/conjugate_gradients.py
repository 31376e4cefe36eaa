"""Solves sparse symmetric equations: conjugate gradients, with modified incomplete Cholesky.

The matrix is a diagonal, less symmetric couplings, plus U Uᵀ for a few sparse columns U. Couplings
are ordered so that every one into an unknown comes before every one out of it. With Eisenstat's
trick an iteration is two sweeps over them. One thread adds up each, so the bits never vary.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.jit import kernel, routine
from game.systems.liquid.mesh import Scratch, record

# Two unknowns, and how strongly they are tied.
COUPLING = record(low="u4", high="u4", weight="f8")

_MODIFIED = 0.99  # the share of the dropped fill-in that goes to the diagonal
_SAFE_PIVOT = 0.1  # of the diagonal; a smaller pivot is replaced
_STIFF = 1e12  # times the diagonal, which pins an unknown
_MOST_ITERATIONS = 1000


class LowRank(NamedTuple):
    """The columns of U. Column k has `values` in `rows`, from starts[k] up to starts[k + 1]."""

    starts: NDArray[np.int64]
    rows: NDArray[np.int64]
    values: Floats


NO_COLUMNS = LowRank(np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros(0))


class Equations:
    """A matrix, and work space that lasts until the next of the same name is made."""

    def __init__(
        self,
        scratch: Scratch,
        name: str,
        diagonal: Floats,
        couplings: Records,
        columns: LowRank = NO_COLUMNS,
    ) -> None:
        self.pinned = scratch.zeros(f"{name} pins", np.bool_, len(diagonal))  # keep their guesses
        self._matrix = diagonal, couplings, *columns
        self._scaled = scratch.take(f"{name} couplings", COUPLING, len(couplings))
        self._work = scratch.rows(f"{name} work", 6, len(diagonal))
        self.factor()

    def use_columns(self, columns: LowRank) -> None:
        self._matrix = *self._matrix[:2], *columns

    def factor(self) -> None:
        """Call it again after changing `pinned`."""
        factor(*self._matrix[:2], self.pinned, self._scaled, self._work)

    def residual(self, wanted: Floats, values: Floats) -> Floats:
        """`wanted` less the matrix times `values`. It lasts until the next call."""
        residual: Floats = self._work[2]
        find_residual(*self._matrix, wanted, values, residual)
        return residual

    def solve(self, wanted: Floats, values: Floats, share: float, enough: float = 0.0) -> int:
        """Improve the guess in `values`, and return how many iterations that took.

        It stops when the error's energy norm is about `enough`, or `share` of the guess's.
        """
        if values.any():
            self.residual(wanted, values)
        else:
            self._work[2] = wanted
        work, columns = self._work, self._matrix[2:]
        return improve(self._scaled, *columns, self.pinned, work, values, share, enough)


@kernel
def factor(
    diagonal: Floats, couplings: Records, pinned: NDArray[np.bool_], scaled: Records, work: Floats
) -> None:
    """Scale the matrix by its pivots. `work` gets 1 / √pivot, and then the scaled diagonal."""
    scale, middle, onward = work[0], work[1], work[2]
    for index in range(len(diagonal)):
        scale[index] = middle[index] = diagonal[index] * (_STIFF if pinned[index] else 1.0)
        onward[index] = 0.0
    for pair in couplings:
        onward[pair.low] += 0.0 if pinned[pair.high] else pair.weight
    for pair in couplings:
        pivot = scale[pair.low]
        if pivot < _SAFE_PIVOT * middle[pair.low]:
            pivot = middle[pair.low]
        dropped = _MODIFIED * (onward[pair.low] - pair.weight)
        scale[pair.high] -= pair.weight * (pair.weight + dropped) / pivot
    for index in range(len(diagonal)):
        pivot = middle[index] if scale[index] < _SAFE_PIVOT * middle[index] else scale[index]
        middle[index] /= pivot
        scale[index] = 1 / math.sqrt(pivot)
    for index in range(len(couplings)):
        pair, new = couplings[index], scaled[index]
        new.low, new.high = pair.low, pair.high
        new.weight = pair.weight * scale[pair.low] * scale[pair.high]


@kernel
def find_residual(
    diagonal: Floats,
    couplings: Records,
    starts: NDArray[np.int64],
    rows: NDArray[np.int64],
    entries: Floats,
    wanted: Floats,
    values: Floats,
    residual: Floats,
) -> None:
    for index in range(len(diagonal)):
        residual[index] = wanted[index] - diagonal[index] * values[index]
    for pair in couplings:
        residual[pair.low] += pair.weight * values[pair.high]
        residual[pair.high] += pair.weight * values[pair.low]
    for column in range(len(starts) - 1):
        total = 0.0
        for at in range(starts[column], starts[column + 1]):
            total += entries[at] * values[rows[at]]
        for at in range(starts[column], starts[column + 1]):
            residual[rows[at]] -= entries[at] * total


@routine
def _dot(one: Floats, other: Floats) -> float:
    """Four sums side by side, so that no addition waits for the last."""
    a = b = c = d = 0.0
    for block in range(len(one) // 4):
        i = 4 * block
        a, b = a + one[i] * other[i], b + one[i + 1] * other[i + 1]
        c, d = c + one[i + 2] * other[i + 2], d + one[i + 3] * other[i + 3]
    for i in range(len(one) // 4 * 4, len(one)):
        a += one[i] * other[i]
    return (a + b) + (c + d)


@kernel
def improve(
    couplings: Records,
    starts: NDArray[np.int64],
    rows: NDArray[np.int64],
    entries: Floats,
    pinned: NDArray[np.bool_],
    work: Floats,
    values: Floats,
    share: float,
    enough: float,
) -> int:
    """The iterations, on the scaled matrix. `work` is as `factor` left it, with the residual."""
    size = len(values)
    scale, middle, residual, search, back, forth = (
        work[0], work[1], work[2], work[3], work[4], work[5],
    )  # fmt: skip
    for i in range(size):
        residual[i], search[i] = 0.0 if pinned[i] else residual[i] * scale[i], 0.0
    for pair in couplings:
        residual[pair.high] += pair.weight * residual[pair.low]
    error = _dot(residual, residual)
    goal, kept, iterations = max(error * share * share, enough * enough), 0.0, 0
    while error > goal and iterations < _MOST_ITERATIONS:
        for i in range(size):
            search[i] = back[i] = residual[i] + kept * search[i]
        for pair in couplings[::-1]:
            back[pair.low] += pair.weight * back[pair.high]
        for i in range(size):
            forth[i] = search[i] + (middle[i] - 2) * back[i]
        for column in range(len(starts) - 1):
            total = 0.0
            for at in range(starts[column], starts[column + 1]):
                total += entries[at] * scale[rows[at]] * back[rows[at]]
            for at in range(starts[column], starts[column + 1]):
                forth[rows[at]] += entries[at] * scale[rows[at]] * total
        for pair in couplings:
            forth[pair.high] += pair.weight * forth[pair.low]
        for i in range(size):
            forth[i] += back[i]
        curvature = _dot(search, forth)
        if not curvature > 0:
            break
        step, last = error / curvature, error
        for i in range(size):
            values[i] += step * back[i] * scale[i]
            residual[i] -= step * forth[i]
        error = _dot(residual, residual)
        kept = error / last
        iterations += 1
    return iterations
