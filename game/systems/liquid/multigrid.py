"""One V-cycle of aggregation multigrid, with a Gauss-Seidel sweep on the way down and up.

The matrix is a graph's: each *node* is coupled to others, and to the *ground*, whose value is 0.
Rigid bodies add U Uᵀ. A *tie* holds U's three entries for one node and one body, and the body's
*motion* is Uᵀ times the values. The levels lie end to end in each array, the finest first.

Single precision is enough, since conjugate gradients ask only for a correction.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Records
from game.numerics.jit import inline, routine
from game.systems.liquid.mesh import NONE, Indices, record

Singles = NDArray[np.float32]
Nodes = NDArray[np.uint32]

# Two nodes, the earlier first, and how strongly they are coupled.
COUPLING = record(low="u4", high="u4", weight="f4", next="i4")

# A node's first couplings. A slot that is not in use has the node itself, with no weight.
SLOTS = 4
STENCIL = record(near=("u4", SLOTS), weight=("f4", SLOTS))

TIE = record(node="u4", body="u4", push=("f4", 3), next="i4")

# Where a level's share of each array begins. It ends where the next level's begins.
LEVEL = record(node="u4", spill="u4", tie="u4", first_tied="u4")


class Hierarchy(NamedTuple):
    levels: Records
    stencils: Records
    spills: Records  # the couplings that found no free slot
    ties: Records
    motions: Singles  # a row for each body
    parents: Nodes  # each node's aggregate. The last node of all, always 0, stands for none
    order: Nodes  # of the sweep: the nodes with no tie, and from `first_tied` the others
    tie_heads: Indices  # each node's list of ties
    ground: Singles
    diagonal: Singles  # without the ties
    inverse: Singles  # of the diagonal with them
    wanted: Singles
    values: Singles
    spare: Singles


@inline
def _pull(stencil: Any, values: Singles) -> Any:
    near, weight = stencil.near, stencil.weight
    first = weight[0] * values[near[0]] + weight[1] * values[near[1]]
    return first + (weight[2] * values[near[2]] + weight[3] * values[near[3]])


@inline
def _outflow(stencil: Any, values: Singles, own: Any) -> Any:
    """From differences, so that a large even value loses nothing to rounding."""
    near, weight = stencil.near, stencil.weight
    first = weight[0] * (own - values[near[0]]) + weight[1] * (own - values[near[1]])
    return first + (weight[2] * (own - values[near[2]]) + weight[3] * (own - values[near[3]]))


@inline
def _displaced(tie: Any, motions: Singles) -> Any:
    push, body = tie.push, tie.body
    return push[0] * motions[body, 0] + push[1] * motions[body, 1] + push[2] * motions[body, 2]


@inline
def _move(tie: Any, motions: Singles, value: Any) -> None:
    for at in range(3):
        motions[tie.body, at] += tie.push[at] * value


@inline
def _stop_bodies(motions: Singles) -> None:
    for body in range(len(motions)):
        motions[body, 0] = motions[body, 1] = motions[body, 2] = 0.0


@routine
def _find_motions(ties: Records, motions: Singles, values: Singles) -> None:
    _stop_bodies(motions)
    for tie in ties:
        _move(tie, motions, values[tie.node])


@routine
def multiply(grids: Hierarchy, depth: int, values: Singles, product: Singles) -> None:
    """One level's matrix times `values`."""
    level, end = grids.levels[depth], grids.levels[depth + 1]
    stencils, ground = grids.stencils, grids.ground
    for node in range(level.node, end.node):
        own = values[node]
        product[node] = ground[node] * own + _outflow(stencils[node], values, own)
    for pair in grids.spills[level.spill : end.spill]:
        flow = pair.weight * (values[pair.low] - values[pair.high])
        product[pair.low] += flow
        product[pair.high] -= flow
    ties = grids.ties[level.tie : end.tie]
    _find_motions(ties, grids.motions, values)
    for tie in ties:
        product[tie.node] += _displaced(tie, grids.motions)


@routine
def _sweep(grids: Hierarchy, nodes: Nodes, wanted: Singles, backwards: bool) -> None:
    stencils, inverse, values = grids.stencils, grids.inverse, grids.values
    for step in range(len(nodes)):
        node = nodes[np.uint32(len(nodes) - 1 - step if backwards else step)]
        values[node] = inverse[node] * (wanted[node] + _pull(stencils[node], values))


@routine
def _sweep_tied(grids: Hierarchy, nodes: Nodes, wanted: Singles, backwards: bool) -> None:
    """It keeps the motions up to date, and so is exact for the bodies too."""
    ties, motions, values = grids.ties, grids.motions, grids.values
    for step in range(len(nodes)):
        node = nodes[np.uint32(len(nodes) - 1 - step if backwards else step)]
        lack = wanted[node] + _pull(grids.stencils[node], values)
        lack -= grids.diagonal[node] * values[node]
        at = grids.tie_heads[node]
        while at != NONE:
            lack, at = lack - _displaced(ties[np.uint32(at)], motions), ties[np.uint32(at)].next
        change, at = lack * grids.inverse[node], grids.tie_heads[node]
        values[node] += change
        while at != NONE:
            _move(ties[np.uint32(at)], motions, change)
            at = ties[np.uint32(at)].next


@inline
def _descend(grids: Hierarchy, depth: int) -> None:
    """Smooth from zero, and sum what is left over each aggregate."""
    level, end = grids.levels[depth], grids.levels[depth + 1]
    wanted, spare, parents = grids.wanted, grids.spare, grids.parents
    for node in range(level.node, end.node):
        grids.values[node] = 0.0
    _stop_bodies(grids.motions)
    _sweep(grids, grids.order[level.node : level.first_tied], wanted, np.bool_(False))
    _sweep_tied(grids, grids.order[level.first_tied : end.node], wanted, np.bool_(False))
    multiply(grids, depth, grids.values, spare)
    for node in range(end.node, grids.levels[depth + 2].node):
        wanted[node] = 0.0
    for node in range(level.node, end.node):
        wanted[parents[node]] += wanted[node] - spare[node]


@inline
def _ascend(grids: Hierarchy, depth: int) -> None:
    """Add the aggregates' correction, and smooth in reverse, which makes the cycle symmetric."""
    level, end = grids.levels[depth], grids.levels[depth + 1]
    values, wanted = grids.values, grids.spare
    for node in range(level.node, end.node):
        values[node] += values[grids.parents[node]]
        wanted[node] = grids.wanted[node]
    for pair in grids.spills[level.spill : end.spill]:  # these lag, as in Jacobi's method
        wanted[pair.low] += pair.weight * values[pair.high]
        wanted[pair.high] += pair.weight * values[pair.low]
    _find_motions(grids.ties[level.tie : end.tie], grids.motions, values)
    _sweep_tied(grids, grids.order[level.first_tied : end.node], wanted, np.bool_(True))
    _sweep(grids, grids.order[level.node : level.first_tied], wanted, np.bool_(True))


@inline
def cycle(grids: Hierarchy, depths: int) -> None:
    """Turn the finest level's `wanted` into `values` that nearly give it."""
    grids.values[-1] = grids.wanted[-1] = 0.0
    for depth in range(depths):
        _descend(grids, depth)
    for depth in range(depths - 1, -1, -1):
        _ascend(grids, depth)
