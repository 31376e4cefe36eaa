"""One V-cycle of aggregation multigrid, with a Gauss-Seidel sweep on the way down and up.

The matrix is a graph's: each *node* is coupled to others, and to the *ground*, whose value is 0.
Rigid bodies add U Uᵀ. A *tie* holds U's three entries for one node and one body, and the body's
*motion* is Uᵀ times the values. The levels lie end to end in each array, the finest first. The
last node of all stands for none, and its value stays 0.

Single precision is enough, since conjugate gradients ask only for a correction.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Records
from game.numerics.jit import inline
from game.numerics.lanes import lanes, load, store
from game.systems.liquid.mesh import NONE, Indices, record

Singles = NDArray[np.float32]

# Two nodes, the earlier first, and how strongly they are coupled.
COUPLING = record(low="u4", high="u4", weight="f4", next="i4")

# A node's couplings to two earlier nodes, and then to two later ones.
STENCIL = record(near=("u4", 4), weight=("f4", 4))

TIE = record(push=("f4", 4), node="u4", body="u4", next="i4")
MOTION = record(value=("f4", 4))

# Where a level's share of each array begins. It ends where the next level's begins.
LEVEL = record(node="u4", spill="u4", tie="u4")


class Hierarchy(NamedTuple):
    levels: Records
    stencils: Records
    spills: Records  # the couplings that found no room in a stencil
    parents: NDArray[np.uint32]  # each node's aggregate
    ground: Singles
    inverse: Singles  # of the diagonal, without the ties


class Coupled(NamedTuple):
    """The bodies' part of the matrix, on every level."""

    given: Records  # U
    ties: Records
    heads: Indices  # each node's list of them, or NONE while it is pinned
    free_heads: Indices
    inverse: Singles  # of the diagonal, with them
    motions: Records  # work space: a row for each level, and one more


@inline
def _pull(stencil: Any, slot: int, values: Singles) -> Any:
    near, weight = stencil.near, stencil.weight
    return weight[slot] * values[near[slot]] + weight[slot + 1] * values[near[slot + 1]]


@inline
def _displaced(tie: Any, motions: Records) -> Any:
    each = load(tie.push) * load(motions[tie.body].value)
    return each[0] + each[1] + each[2]


@inline
def _move(tie: Any, motions: Records, value: Any) -> None:
    motion = motions[tie.body].value
    store(motion, load(motion) + load(tie.push) * value)


@inline
def _stop(motions: Records) -> None:
    for motion in motions:
        store(motion.value, lanes(0, 0, 0, 0))


@inline
def _relax_tied(bodies: Coupled, depth: int, node: Any, lack: Any) -> Any:
    """A node's change. The motions follow it, so the sweep is exact for the bodies too."""
    ties, motions, at = bodies.ties, bodies.motions[depth], bodies.heads[node]
    first = ties[np.uint32(at)]
    if first.next == NONE:  # as most are
        change = (lack - _displaced(first, motions)) * bodies.inverse[node]
        _move(first, motions, change)
        return change
    while at != NONE:
        tie = ties[np.uint32(at)]
        lack, at = lack - _displaced(tie, motions), tie.next
    change, at = lack * bodies.inverse[node], bodies.heads[node]
    while at != NONE:
        tie = ties[np.uint32(at)]
        _move(tie, motions, change)
        at = tie.next
    return change


@inline
def multiply(grids: Hierarchy, bodies: Coupled | None, values: Singles, product: Singles) -> None:
    """The finest level's matrix times `values`: from differences, which rounding spares."""
    end = grids.levels[1]
    for node in range(end.node):
        own, stencil = values[node], grids.stencils[node]
        near = stencil.near
        flows = own - lanes(values[near[0]], values[near[1]], values[near[2]], values[near[3]])
        flows = flows * load(stencil.weight)
        product[node] = grids.ground[node] * own + ((flows[0] + flows[2]) + (flows[1] + flows[3]))
    for pair in grids.spills[: end.spill]:
        flow = pair.weight * (values[pair.low] - values[pair.high])
        product[pair.low] += flow
        product[pair.high] -= flow
    if bodies is not None:
        ties, motions = bodies.ties[: end.tie], bodies.motions[0]
        _stop(motions)
        for tie in ties:
            _move(tie, motions, values[tie.node])
        for tie in ties:
            product[tie.node] += _displaced(tie, motions)


@inline
def _descend(
    grids: Hierarchy, bodies: Coupled | None, depth: int, wanted: Singles, values: Singles
) -> None:
    """Sweep from zero, and sum over each aggregate what the later nodes have since left over."""
    level, end = grids.levels[depth], grids.levels[depth + 1]
    stencils, parents, inverse = grids.stencils, grids.parents, grids.inverse
    for node in range(end.node, grids.levels[depth + 2].node):
        wanted[node] = 0.0
    if bodies is not None:
        _stop(bodies.motions[depth])
        _stop(bodies.motions[depth + 1])
    for node in range(level.node, end.node):
        lack = wanted[node] + _pull(stencils[node], 0, values)
        if bodies is not None and bodies.heads[node] != NONE:
            values[node] = _relax_tied(bodies, depth, node, lack)
            wanted[parents[node]] += lack - values[node] / inverse[node]
        else:
            values[node] = inverse[node] * lack
    for node in range(level.node, end.node):
        wanted[parents[node]] += _pull(stencils[node], 2, values)
    for pair in grids.spills[level.spill : end.spill]:
        wanted[parents[pair.low]] += pair.weight * values[pair.high]
        wanted[parents[pair.high]] += pair.weight * values[pair.low]
    if bodies is not None:
        for tie in bodies.ties[end.tie : grids.levels[depth + 2].tie]:
            wanted[tie.node] -= _displaced(tie, bodies.motions[depth])


@inline
def _ascend(
    grids: Hierarchy,
    bodies: Coupled | None,
    depth: int,
    wanted: Singles,
    values: Singles,
    spare: Singles,
) -> None:
    """Add the aggregates' correction, and sweep in reverse, which makes the cycle symmetric."""
    level, end = grids.levels[depth], grids.levels[depth + 1]
    stencils, parents, inverse = grids.stencils, grids.parents, grids.inverse
    first, stop = level.node, end.node
    for node in range(first, stop):
        values[node] += values[parents[node]]
    for node in range(first, stop):
        spare[node] = wanted[node]
    for pair in grids.spills[level.spill : end.spill]:  # these lag, as in Jacobi's method
        spare[pair.low] += pair.weight * values[pair.high]
        spare[pair.high] += pair.weight * values[pair.low]
    if bodies is not None:
        own, coarse = bodies.motions[depth], bodies.motions[depth + 1]
        for body in range(len(own)):
            store(own[body].value, load(own[body].value) + load(coarse[body].value))
    for step in range(first, stop):
        at = np.uint32(first + stop - 1 - step)
        lack = spare[at] + _pull(stencils[at], 0, values) + _pull(stencils[at], 2, values)
        if bodies is not None and bodies.heads[at] != NONE:
            values[at] += _relax_tied(bodies, depth, at, lack - values[at] / inverse[at])
        else:
            values[at] = inverse[at] * lack


@inline
def cycle(
    grids: Hierarchy,
    bodies: Coupled | None,
    depths: int,
    wanted: Singles,
    values: Singles,
    spare: Singles,
) -> None:
    """Find `values` that nearly give `wanted` on the finest level."""
    values[-1] = wanted[-1] = 0.0
    for depth in range(depths):
        _descend(grids, bodies, depth, wanted, values)
    for depth in range(depths - 1, -1, -1):
        _ascend(grids, bodies, depth, wanted, values, spare)
