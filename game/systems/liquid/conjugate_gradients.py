"""Solves sparse symmetric equations by conjugate gradients, preconditioned with multigrid.

multigrid.py describes the matrix. One thread does each sum, so the bits never vary.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.jit import inline, kernel
from game.numerics.lanes import Lanes, lanes
from game.numerics.scratch import Scratch
from game.systems.liquid.coarsening import DRAFT, SOFTER, coarsen, pin_nodes, tie_bodies
from game.systems.liquid.multigrid import (
    COUPLING,
    LEVEL,
    MOTION,
    STENCIL,
    TIE,
    Coupled,
    Hierarchy,
    Singles,
    cycle,
    multiply,
)

_BEST_GAIN = 1 / 16  # an iteration is not expected to leave less than this of the error's energy
_MOST_ITERATIONS = 100
_NO_TIES = np.zeros(0, TIE)


class Graph(NamedTuple):
    ground: Floats
    couplings: Records
    places: NDArray[np.uint32]  # from `place_of`


class Equations:
    """A matrix, and work space that lasts until the next is made in the same `scratch`."""

    def __init__(self, scratch: Scratch, graph: Graph, *, masses: bool = False) -> None:
        """With `masses` the ground is a mass in each node, and not a coupling at a boundary."""
        size, nodes = len(graph.ground), 2 * len(graph.ground) + 2
        self.pinned = scratch.zeros("pins", np.bool_, size)  # these keep their guesses
        self._scratch, self._graph, self._nodes = scratch, graph, nodes
        self._grids = self._free = Hierarchy(
            scratch.take("levels", LEVEL, nodes.bit_length() + 2),
            scratch.take("stencils", STENCIL, nodes),
            scratch.take("spills", COUPLING, 2 * len(graph.couplings)),
            scratch.take("parents", np.uint32, nodes),
            scratch.take("ground", np.float32, nodes),
            scratch.take("inverse", np.float32, nodes),
        )
        drafts = scratch.take("drafts", DRAFT, nodes)
        left = scratch.take("left", COUPLING, len(graph.couplings))
        self._depths = coarsen(*graph, 1.0 if masses else SOFTER, drafts, left, self._grids)
        self._work = scratch.rows("work", 5, nodes, np.float32)
        self._ties: Records = _NO_TIES
        self._bodies: Coupled | None = None

    def tie(self, ties: Records, bodies: int) -> None:
        """Add the bodies' U Uᵀ."""
        take, nodes = self._scratch.take, self._nodes
        self._ties, self._bodies = (
            ties,
            Coupled(
                take("ties", TIE, len(ties) * nodes.bit_length()),
                take("tie heads", np.int32, nodes),
                take("tied inverse", np.float32, nodes),
                self._scratch.rows("motions", self._depths + 1, bodies, MOTION),
            ),
        )
        tie_bodies(ties, self._depths, self._grids, self._bodies)

    def pin(self) -> None:
        """Call it after changing `pinned`."""
        take = self._scratch.take
        self._grids = Hierarchy(
            *self._free[:3],
            take("pinned parents", np.uint32, self._nodes),
            self._free.ground,
            take("pinned inverse", np.float32, self._nodes),
        )
        pin_nodes(self.pinned, self._free, self._grids)
        if self._bodies:
            tie_bodies(self._ties, self._depths, self._grids, self._bodies)

    def residual(self, wanted: Floats, values: Floats) -> Floats:
        """`wanted` less the matrix times `values`. It lasts until the next call."""
        motions = np.zeros((self._bodies.motions.shape[1] if self._bodies else 0, 3))
        residual = self._scratch.take("residual", float, len(values))
        find_residual(*self._graph[:2], self._ties, motions, wanted, values, residual)
        return residual

    def solve(self, wanted: Floats, values: Floats, share: float, enough: float = 0.0) -> int:
        """Add to `values` what gives `wanted`, and return how many iterations that took.

        It stops when the error's energy norm is about `enough`, or `share` of what it was.
        """
        matrix = self._grids, self._bodies, self._depths, self.pinned
        return iterate(*matrix, self._work, wanted, values, share, enough)

    def solve_untied(self, wanted: Floats, values: Floats, share: float) -> int:
        """The same, as if no body could move."""
        matrix = self._grids, None, self._depths, self.pinned
        return iterate(*matrix, self._work, wanted, values, share, 0.0)

    def improve(self, wanted: Floats, values: Floats, share: float, enough: float = 0.0) -> int:
        """Solve, from the guess in `values`."""
        return self.solve(self.residual(wanted, values), values, share, enough)


@kernel
def find_residual(
    ground: Floats,
    couplings: Records,
    ties: Records,
    motions: Floats,
    wanted: Floats,
    values: Floats,
    residual: Floats,
) -> None:
    """`motions` starts as zeros."""
    for index in range(len(ground)):
        residual[index] = wanted[index] - ground[index] * values[index]
    for pair in couplings:
        flow = pair.weight * (values[pair.low] - values[pair.high])
        residual[pair.low] -= flow
        residual[pair.high] += flow
    for tie in ties:
        for at in range(3):
            motions[tie.body, at] += tie.push[at] * values[tie.node]
    for tie in ties:
        for at in range(3):
            residual[tie.node] -= tie.push[at] * motions[tie.body, at]


@inline
def _four(values: Singles, at: int) -> Lanes:
    return lanes(values[at], values[at + 1], values[at + 2], values[at + 3])


@inline
def _dot(one: Singles, other: Singles, size: int) -> float:
    sums = lanes(0, 0, 0, 0)
    for block in range(size // 4):
        sums = sums + _four(one, 4 * block) * _four(other, 4 * block)
    total = np.float64((sums[0] + sums[2]) + (sums[1] + sums[3]))
    for i in range(size // 4 * 4, size):
        total += one[i] * other[i]
    return float(total)


@kernel
def iterate(
    grids: Hierarchy,
    bodies: Coupled | None,
    depths: int,
    pinned: NDArray[np.bool_],
    work: Singles,
    wanted: Floats,
    values: Floats,
    share: float,
    enough: float,
) -> int:
    """A cycle measures the error, but is most of the cost. So the last step's gain is foreseen."""
    residual, guess, spare, search, product = work[0], work[1], work[2], work[3], work[4]
    size, search[-1] = len(values), 0.0
    for i in range(size):
        residual[i], search[i] = 0.0 if pinned[i] else wanted[i], 0.0
    goal, last = enough * enough, np.inf
    for iterations in range(_MOST_ITERATIONS):
        cycle(grids, bodies, depths, residual, guess, spare)
        error = _dot(residual, guess, size)
        if not error > goal:
            return iterations
        goal = goal if iterations else max(goal, error * share * share)
        kept = np.float32(error / last)
        for i in range(size):
            search[i] = guess[i] + kept * search[i]
        multiply(grids, bodies, search, product)
        curvature = _dot(search, product, size)
        if not 0 < curvature < np.inf:
            return iterations
        step = np.float32(error / curvature)
        for i in range(size):
            values[i] += step * search[i]
        if error * max(error / last, _BEST_GAIN) <= goal:
            return iterations + 1
        for i in range(size):
            residual[i] -= step * product[i]
        last = error
    return _MOST_ITERATIONS
