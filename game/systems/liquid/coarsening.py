"""Builds the multigrid's levels, by merging the nodes of each block of 2 × 2 cells.

Only nodes that are coupled merge, so no level joins the water on two sides of a thin wall. Every
aggregate has two nodes or more, so the levels hold fewer than twice the finest one's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.arena import Arena, give_back, take, taken
from game.numerics.jit import inline, stage
from game.numerics.lanes import lanes, load, store
from game.systems.liquid.mesh import NONE, record
from game.systems.liquid.multigrid import COUPLING, Coupled, Hierarchy

# Work space for a node.
_DRAFT = record(
    place="u4",  # from `place_of`
    head="i4",  # of its list of couplings to later nodes
    group="u4",  # the first node of its aggregate
    size="u2",  # of the aggregate that it is the first of: none, one, or more
    earlier="u1",  # how many of its stencil's slots are in use
    later="u1",
)

# An aggregate is too stiff, since its values cannot slope. Braess (1995) makes up for that by 1.8.
SOFTER = 1 / 1.8
_LEAK = 1e-6  # of a node's diagonal, added to its aggregate's ground: sealed water has none
_LEAST_DIAGONAL = 1e-12


@inline
def _block_of(place: Any) -> np.uint32:
    """The place on the next level."""
    return np.uint32(place >> 1 & 0x7FFF_7FFF)


@inline
def _fill_stencils(grids: Hierarchy, drafts: Records, depth: int, couplings: Records) -> None:
    """It leaves the diagonal in `inverse`."""
    level, end, stencils = grids.levels[depth], grids.levels[depth + 1], grids.stencils
    diagonal, spills = grids.inverse, np.int64(level.spill)
    for node in range(level.node, end.node):
        for slot in range(4):
            stencils[node].near[slot] = len(stencils) - 1
        store(stencils[node].weight, lanes(0, 0, 0, 0))
        drafts[node].earlier, drafts[node].later, diagonal[node] = 0, 2, grids.ground[node]
    for pair in couplings:
        low, high, weight = pair.low, pair.high, pair.weight
        later, earlier = drafts[low].later, drafts[high].earlier
        if (later < 4) & (earlier < 2):
            stencils[low].near[later], stencils[low].weight[later] = high, weight
            stencils[high].near[earlier], stencils[high].weight[earlier] = low, weight
            drafts[low].later, drafts[high].earlier = later + 1, earlier + 1
        else:
            grids.spills[spills], spills = pair, spills + 1
            diagonal[low] += weight
            diagonal[high] += weight
    end.spill = spills


@inline
def _group(grids: Hierarchy, drafts: Records, first: Any, stop: Any) -> None:
    """Each node joins an earlier one of its block. One that is left alone joins its strongest."""
    for node in range(first, stop):
        draft, stencil = drafts[node], grids.stencils[node]
        group, block, weights = np.uint32(node), _block_of(draft.place), load(stencil.weight)
        grids.inverse[node] += (weights[0] + weights[2]) + (weights[1] + weights[3])
        for slot in range(2):
            other = drafts[stencil.near[slot]]
            group = min(group, np.uint32(other.group | -(_block_of(other.place) != block)))
        draft.group, drafts[group].size = group, 2 - (group == node)
    for node in range(first, stop):
        draft, stencil = drafts[node], grids.stencils[node]
        if (draft.size == 1) & (draft.group == node):
            best, draft.size = 0, 0
            for slot in range(1, 4):
                best = slot if stencil.weight[slot] > stencil.weight[best] else best
            if stencil.weight[best] > 0:
                draft.group = drafts[stencil.near[best]].group
                drafts[draft.group].size = 2


@inline
def _number(grids: Hierarchy, drafts: Records, first: Any, stop: Any, grounding: Any) -> int:
    """Make a node for each aggregate. Returns where those stop."""
    count, parents, ground = np.int64(stop), grids.parents, grids.ground
    for node in range(first, stop):
        leads = (drafts[node].group == node) & (drafts[node].size > 0)
        new = drafts[np.uint32(count)]  # written and then kept or not: a branch would be a guess
        new.place, new.head, ground[np.uint32(count)] = _block_of(drafts[node].place), NONE, 0.0
        parents[node] = count if leads else len(parents) - 1
        count += leads
    ground[-1] = 0.0
    for node in range(first, stop):
        parent = parents[node] = parents[drafts[node].group]
        ground[parent] += grounding * ground[node] + np.float32(_LEAK) * grids.inverse[node]
    for node in range(first, stop):
        grids.inverse[node] = np.float32(1) / max(grids.inverse[node], np.float32(_LEAST_DIAGONAL))
    return int(count)


@inline
def _merge(grids: Hierarchy, drafts: Records, couplings: Records, merged: Records) -> int:
    """Find the aggregates' couplings, which may overwrite the others. Returns how many."""
    crossing, count, nowhere = 0, 0, len(grids.parents) - 1
    for pair in couplings:
        one, other, new = grids.parents[pair.low], grids.parents[pair.high], merged[crossing]
        new.low, new.high, new.weight = min(one, other), max(one, other), pair.weight
        crossing += one != other
    for pair in merged[:crossing]:
        low, high, weight = pair.low, pair.high, np.float32(SOFTER) * pair.weight
        if high == nowhere:
            grids.ground[low] += weight
            continue
        at = drafts[low].head
        while at != NONE and merged[np.uint32(at)].high != high:
            at = merged[np.uint32(at)].next
        if at == NONE:
            new = merged[np.uint32(count)]
            new.low, new.high, new.weight, new.next = low, high, weight, drafts[low].head
            drafts[low].head, count = count, count + 1
        else:
            merged[np.uint32(at)].weight += weight
    return count


@stage
def coarsen(
    arena: Arena,
    ground: Floats,
    couplings: Records,
    places: NDArray[np.uint32],
    grounding: float,
    grids: Hierarchy,
) -> int:
    """Returns how many levels there are. An aggregate has `grounding` times its nodes' ground."""
    mark = taken(arena)
    drafts, left = take(arena, _DRAFT, len(grids.parents)), take(arena, COUPLING, len(couplings))
    for node in range(len(ground)):
        grids.ground[node], drafts[node].place = ground[node], places[node]
    drafts[-1].group = len(drafts) - 1
    levels, depth = grids.levels, 0
    levels[0].node, levels[0].spill, levels[1].node = 0, 0, len(ground)
    while levels[depth + 1].node > levels[depth].node:
        first, stop = levels[depth].node, levels[depth + 1].node
        _fill_stencils(grids, drafts, depth, couplings[: len(grids.spills) - levels[depth].spill])
        _group(grids, drafts, first, stop)
        levels[depth + 2].node = _number(grids, drafts, first, stop, np.float32(grounding))
        couplings, depth = left[: _merge(grids, drafts, couplings, left)], depth + 1
    give_back(arena, mark)
    return depth


@inline
def _add_tie(bodies: Coupled, count: int, node: Any, source: Any) -> int:
    """A node has one tie for each body. Returns the new count."""
    ties, heads = bodies.ties, bodies.free_heads
    at = heads[node]
    while at != NONE and ties[np.uint32(at)].body != source.body:
        at = ties[np.uint32(at)].next
    if at != NONE:
        store(ties[np.uint32(at)].push, load(ties[np.uint32(at)].push) + load(source.push))
        return count
    new = ties[np.uint32(count)]
    new.node, new.body, new.next, heads[node] = node, source.body, heads[node], count
    store(new.push, load(source.push))
    return count + 1


@stage
def list_ties(depths: int, free: Hierarchy, bodies: Coupled) -> None:
    """Put U on every level. Then call `weigh_ties`."""
    levels = free.levels
    for node in range(levels[depths].node):
        bodies.free_heads[node] = NONE
    count = levels[0].tie = 0
    for tie in bodies.given:
        count = _add_tie(bodies, count, tie.node, tie)
    for depth in range(depths):
        levels[depth + 1].tie = count
        for tie in bodies.ties[levels[depth].tie : levels[depth + 1].tie]:
            if free.parents[tie.node] != len(free.parents) - 1:
                count = _add_tie(bodies, count, free.parents[tie.node], tie)
    levels[depths + 1].tie = count


@stage
def weigh_ties(depths: int, grids: Hierarchy, bodies: Coupled) -> None:
    """Add them to the diagonal. Aggregates keep a pinned node's, which does no harm."""
    inverse, end = bodies.inverse, grids.levels[depths]
    for node in range(end.node):
        head = bodies.free_heads[node]
        bodies.heads[node] = head if grids.inverse[node] > 0 else NONE
        inverse[node] = np.float32(1) / grids.inverse[node]
    for tie in bodies.ties[: end.tie]:
        squares = load(tie.push) * load(tie.push)
        inverse[tie.node] += squares[0] + squares[1] + squares[2]
    for node in range(end.node):
        inverse[node] = np.float32(1) / inverse[node]


@stage
def pin_nodes(pinned: NDArray[np.bool_], free: Hierarchy, grids: Hierarchy) -> None:
    """Make `grids` from `free`: a pinned node stays 0, and is ground to the aggregates it was in.

    The two share all but their parents and inverses.
    """
    nowhere = len(free.parents) - 1
    for node in range(nowhere):
        grids.parents[node], grids.inverse[node] = free.parents[node], free.inverse[node]
    for node in range(len(pinned)):
        if pinned[node]:
            ground, above = 1 / free.inverse[node], free.parents[node]
            grids.parents[node], grids.inverse[node] = nowhere, 0.0
            while above != nowhere:
                ground *= SOFTER
                grids.inverse[above] = 1 / (1 / grids.inverse[above] + ground)
                above = free.parents[above]
