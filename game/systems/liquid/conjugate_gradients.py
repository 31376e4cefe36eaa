"""Solves sparse symmetric equations by conjugate gradients, preconditioned with multigrid.

The matrix is a diagonal, less symmetric couplings, plus U Uᵀ for the ties to any rigid bodies. One
thread does each sum, so the bits never vary.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.intrinsics import plain
from game.numerics.jit import kernel, routine
from game.systems.liquid.coarsening import DRAFT, SOFTER, coarsen, tie_bodies
from game.systems.liquid.mesh import Scratch
from game.systems.liquid.multigrid import (
    COUPLING,
    LEVEL,
    STENCIL,
    TIE,
    Hierarchy,
    Singles,
    cycle,
    multiply,
)

_BEST_GAIN = 1 / 16  # an iteration is not expected to leave less than this of the error's energy
_MOST_ITERATIONS = 100


class Ties(NamedTuple):
    records: Records
    bodies: int


NO_TIES = Ties(np.zeros(0, TIE), 0)


class Equations:
    """A matrix, and work space that lasts until the next is made in the same `scratch`."""

    def __init__(
        self,
        scratch: Scratch,
        diagonal: Floats,
        couplings: Records,
        places: NDArray[np.uint32],
        ties: Ties = NO_TIES,
        *,
        masses: bool = False,
    ) -> None:
        """`places` are from `place_of`. With `masses`, the diagonal's excess is not a coupling."""
        self.pinned = scratch.zeros("pins", np.bool_, len(diagonal))  # these keep their guesses
        self._scratch, self._matrix, self._ties = scratch, (diagonal, couplings), ties
        self._places, self._grounding = places, 1.0 if masses else SOFTER
        size, nodes = len(diagonal), 2 * len(diagonal) + 2
        self._grids = Hierarchy(
            scratch.take("levels", LEVEL, nodes.bit_length() + 2),
            scratch.take("stencils", STENCIL, nodes),
            scratch.take("spills", COUPLING, 2 * len(couplings)),
            *self._room_for(ties),
            *scratch.rows("nodes", 2, nodes, np.uint32),
            scratch.take("tie heads", np.int32, nodes),
            *scratch.rows("vectors", 6, nodes, np.float32),
        )
        self._residual = scratch.take("residual", float, size)
        self._search = scratch.rows("search", 2, size, np.float32)
        self.rebuild()

    def use_ties(self, ties: Ties) -> None:
        records, motions = self._room_for(ties)
        self._ties, self._grids = ties, self._grids._replace(ties=records, motions=motions)
        tie_bodies(ties.records, self.pinned, self._depths, self._grids)

    def rebuild(self) -> None:
        """Call it after changing `pinned`."""
        drafts = self._scratch.take("drafts", DRAFT, len(self._grids.parents))
        left = self._scratch.take("left", COUPLING, len(self._matrix[1]))
        self._depths = coarsen(
            *self._matrix, self._places, self.pinned, self._grounding, drafts, left, self._grids
        )
        tie_bodies(self._ties.records, self.pinned, self._depths, self._grids)

    def residual(self, wanted: Floats, values: Floats) -> Floats:
        """`wanted` less the matrix times `values`. It lasts until the next call."""
        motions = np.zeros((self._ties.bodies, 3))
        find_residual(*self._matrix, self._ties.records, motions, wanted, values, self._residual)
        return self._residual

    def solve(self, wanted: Floats, values: Floats, share: float, enough: float = 0.0) -> int:
        """Set `values`, which start as zeros, and return how many iterations that took.

        It stops when the error's energy norm is about `enough`, or `share` of what it was.
        """
        return iterate(
            self._grids, self._depths, self.pinned, self._search, wanted, values, share, enough
        )

    def improve(self, wanted: Floats, values: Floats, share: float, enough: float = 0.0) -> int:
        """Solve, from the guess in `values`."""
        return self.solve(self.residual(wanted, values), values, share, enough)

    def _room_for(self, ties: Ties) -> tuple[Records, Singles]:
        most = len(ties.records) * (2 * len(self.pinned)).bit_length()
        motions = self._scratch.rows("motions", ties.bodies, 3, np.float32)
        return self._scratch.take("ties", TIE, most), motions


@kernel
def find_residual(
    diagonal: Floats,
    couplings: Records,
    ties: Records,
    motions: Floats,
    wanted: Floats,
    values: Floats,
    residual: Floats,
) -> None:
    """`motions` starts as zeros."""
    for index in range(len(diagonal)):
        residual[index] = wanted[index] - diagonal[index] * values[index]
    for pair in couplings:
        residual[pair.low] += pair.weight * values[pair.high]
        residual[pair.high] += pair.weight * values[pair.low]
    for tie in ties:
        for at in range(3):
            motions[tie.body, at] += tie.push[at] * values[tie.node]
    for tie in ties:
        for at in range(3):
            residual[tie.node] -= tie.push[at] * motions[tie.body, at]


@routine
def _dot(one: Singles, other: Singles, size: int) -> float:
    """Four sums side by side, so that no addition waits for the last."""
    a = b = c = d = 0.0
    for block in range(size // 4):
        i = 4 * block
        a, b = a + np.float64(one[i]) * other[i], b + np.float64(one[i + 1]) * other[i + 1]
        c, d = c + np.float64(one[i + 2]) * other[i + 2], d + np.float64(one[i + 3]) * other[i + 3]
    for i in range(size // 4 * 4, size):
        a += np.float64(one[i]) * other[i]
    return (a + b) + (c + d)


@kernel
def iterate(
    grids: Hierarchy,
    depths: int,
    pinned: NDArray[np.bool_],
    work: Singles,
    wanted: Floats,
    values: Floats,
    share: float,
    enough: float,
) -> int:
    """Add to `values` what gives `wanted`.

    A cycle measures the error, but is most of the cost. So the last step's gain is foreseen.
    """
    size, residual, search, product = len(values), grids.wanted, work[0], work[1]
    for i in range(size):
        residual[i], search[i] = 0.0 if pinned[i] else wanted[i], 0.0
    goal, last = enough * enough, np.inf
    for iterations in range(_MOST_ITERATIONS):
        cycle(grids, depths)
        error = _dot(residual, grids.values, size)
        if not error > goal:
            return iterations
        goal = goal if iterations else max(goal, error * share * share)
        kept = np.float32(error / last)
        for i in range(size):
            search[i] = grids.values[i] + kept * search[i]
        multiply(grids, plain(0), search, product)
        curvature = _dot(search, product, size)
        if not curvature > 0:
            return iterations
        step = np.float32(error / curvature)
        for i in range(size):
            values[i] += step * search[i]
        if error * max(kept, _BEST_GAIN) <= goal:
            return iterations + 1
        for i in range(size):
            residual[i] -= step * product[i]
        last = error
    return _MOST_ITERATIONS
