"""Solves sparse symmetric equations by conjugate gradients, preconditioned with multigrid.

multigrid.py describes the matrix. One thread does each sum, so the bits never vary.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.arena import Arena, give_back, take, taken, zeros
from game.numerics.jit import inline, routine, stage
from game.numerics.lanes import Lanes, lanes
from game.systems.liquid.coarsening import SOFTER, coarsen, list_ties, pin_nodes, weigh_ties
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
_MOST_LEVELS = 34


class Graph(NamedTuple):
    ground: Floats
    couplings: Records
    places: NDArray[np.uint32]  # from `place_of`


class Equations(NamedTuple):
    graph: Graph
    pinned: NDArray[np.bool_]  # these keep their guesses; call `pin` after changing it
    grids: Hierarchy
    free: Hierarchy  # the same, with no node pinned
    depths: int
    work: Singles


@stage
def equations_of(arena: Arena, graph: Graph, masses: bool) -> Equations:
    """With `masses` the ground is a mass in each node, and not a coupling at a boundary."""
    size, nodes = len(graph.ground), 2 * len(graph.ground) + 2
    levels, stencils = take(arena, LEVEL, _MOST_LEVELS), take(arena, STENCIL, nodes)
    spills = take(arena, COUPLING, 2 * len(graph.couplings))
    parents, singles = take(arena, np.uint32, (2, nodes)), take(arena, np.float32, (3, nodes))
    free = Hierarchy(levels, stencils, spills, parents[0], singles[0], singles[1])
    grids = Hierarchy(levels, stencils, spills, parents[1], singles[0], singles[2])
    grounding = 1.0 if masses else SOFTER
    depths = coarsen(arena, graph.ground, graph.couplings, graph.places, grounding, free)
    pinned = zeros(arena, np.bool_, size)
    pin_nodes(pinned[:0], free, grids)
    return Equations(graph, pinned, grids, free, depths, take(arena, np.float32, (5, nodes)))


@routine
def couple(arena: Arena, equations: Equations, ties: Records, count: int) -> Coupled:
    """The part that `count` bodies add to the matrix: U Uᵀ."""
    nodes, depths = len(equations.grids.parents), equations.depths
    bodies = Coupled(
        ties,
        take(arena, TIE, len(ties) * depths),
        take(arena, np.int32, nodes),
        take(arena, np.int32, nodes),
        take(arena, np.float32, nodes),
        take(arena, MOTION, (depths + 1, count)),
    )
    list_ties(depths, equations.free, bodies)
    weigh_ties(depths, equations.grids, bodies)
    return bodies


@inline
def pin(equations: Equations, bodies: Coupled | None) -> None:
    pin_nodes(equations.pinned, equations.free, equations.grids)
    if bodies is not None:
        weigh_ties(equations.depths, equations.grids, bodies)


@stage
def find_residual(
    arena: Arena,
    graph: Graph,
    bodies: Coupled | None,
    wanted: Floats,
    values: Floats,
    residual: Floats,
) -> None:
    """`wanted` less the matrix times `values`."""
    for index in range(len(values)):
        residual[index] = wanted[index] - graph.ground[index] * values[index]
    for pair in graph.couplings:
        flow = pair.weight * (values[pair.low] - values[pair.high])
        residual[pair.low] -= flow
        residual[pair.high] += flow
    if bodies is not None:
        mark = taken(arena)
        motions = zeros(arena, np.float64, (bodies.motions.shape[1], 3))
        for tie in bodies.given:
            for at in range(3):
                motions[tie.body, at] += tie.push[at] * values[tie.node]
        for tie in bodies.given:
            for at in range(3):
                residual[tie.node] -= tie.push[at] * motions[tie.body, at]
        give_back(arena, mark)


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


@stage
def solve(
    equations: Equations,
    bodies: Coupled | None,
    wanted: Floats,
    values: Floats,
    share: float,
    enough: float,
) -> int:
    """Add to `values` what gives `wanted`, and return how many iterations that took.

    It stops when the error's energy norm is about `enough`, or `share` of what it was. A cycle
    measures that, but is most of the cost. So the last step's gain is foreseen.
    """
    grids, depths = equations.grids, equations.depths
    pinned, work = equations.pinned, equations.work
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
