"""Builds the multigrid's levels, by merging the nodes of each block of 2 × 2 cells.

Only nodes that are coupled merge, so no level joins the water on two sides of a thin wall. Every
aggregate has two nodes or more, so the levels hold fewer than twice the finest one's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.jit import inline, kernel, routine
from game.systems.liquid.mesh import NONE, Indices, record
from game.systems.liquid.multigrid import SLOTS, Hierarchy

# Work space for a node.
DRAFT = record(
    ground="f8",
    place="u4",  # from `place_of`
    used="u4",  # of its slots
    head="i4",  # of its list of couplings to later nodes
    group="u4",  # the first node of its aggregate
    size="u4",  # of the aggregate that it is the first of
)

# An aggregate is too stiff, since its values cannot slope. Braess (1995) makes up for that by 1.8.
SOFTER = 1 / 1.8
_LEAK = 1e-6  # of a node's couplings, added to its aggregate's ground: sealed water has none


@inline
def _block_of(place: Any) -> np.uint32:
    """The place on the next level."""
    return np.uint32(place >> 1 & 0x7FFF_7FFF)


@inline
def _clear(grids: Hierarchy, drafts: Records, node: Any) -> None:
    stencil, drafts[node].used, drafts[node].head = grids.stencils[node], 0, NONE
    for slot in range(SLOTS):
        stencil.near[slot], stencil.weight[slot] = node, 0.0
    grids.diagonal[node] = 0.0


@inline
def _put(grids: Hierarchy, drafts: Records, node: Any, other: Any, weight: Any) -> None:
    stencil, slot = grids.stencils[node], drafts[node].used
    stencil.near[slot], stencil.weight[slot], drafts[node].used = other, weight, slot + 1


@inline
def _fill_stencils(grids: Hierarchy, drafts: Records, depth: int, couplings: Records) -> None:
    level, end = grids.levels[depth], grids.levels[depth + 1]
    spills = np.int64(level.spill)
    for pair in couplings:
        low, high, weight = pair.low, pair.high, pair.weight
        if max(drafts[low].used, drafts[high].used) < SLOTS:
            _put(grids, drafts, low, high, weight)
            _put(grids, drafts, high, low, weight)
        else:
            grids.spills[spills], spills = pair, spills + 1
            grids.diagonal[low] += weight
            grids.diagonal[high] += weight
    end.spill = spills
    for node in range(level.node, end.node):
        weights, ground = grids.stencils[node].weight, np.float32(max(drafts[node].ground, 0.0))
        grids.ground[node] = ground
        grids.diagonal[node] += ground + (weights[0] + weights[1]) + (weights[2] + weights[3])


@inline
def _group(grids: Hierarchy, drafts: Records, first: Any, stop: Any) -> None:
    """Each node joins an earlier one of its block. One that is left alone joins its strongest."""
    for node in range(first, stop):
        draft, near = drafts[node], grids.stencils[node].near
        leader, block = np.uint32(node), _block_of(draft.place)
        draft.group, draft.size = node, 0
        for slot in range(SLOTS):
            inside = _block_of(drafts[near[slot]].place) == block
            leader = min(leader, near[slot] if inside else leader)
        draft.group = drafts[leader].group
        drafts[draft.group].size += 1
    for node in range(first, stop):
        draft, stencil = drafts[node], grids.stencils[node]
        if draft.size == 1:
            best = 0
            for slot in range(1, SLOTS):
                best = slot if stencil.weight[slot] > stencil.weight[best] else best
            draft.group = drafts[stencil.near[best]].group
            drafts[draft.group].size += 1
            draft.size = 0  # so one with no couplings is in no aggregate


@inline
def _number(grids: Hierarchy, drafts: Records, first: Any, stop: Any, grounding: float) -> int:
    """Make a node for each aggregate. Returns where those stop."""
    count, parents = np.int64(stop), grids.parents
    for node in range(first, stop):
        new = drafts[np.uint32(count)]  # written and then kept or not: a branch would be a guess
        new.place, new.ground = _block_of(drafts[node].place), 0.0
        parents[node] = count if drafts[node].size else len(parents) - 1
        count += drafts[node].size > 0
    drafts[-1].ground = 0.0
    for node in range(first, stop):
        parents[node] = parents[drafts[node].group]
        ground = grounding * grids.ground[node] + _LEAK * grids.diagonal[node]
        drafts[parents[node]].ground += ground
    for node in range(stop, np.uint32(count)):
        _clear(grids, drafts, node)
    return int(count)


@inline
def _merge(grids: Hierarchy, drafts: Records, couplings: Records) -> int:
    """Replace the couplings by those of the aggregates. Returns how many there are."""
    count, nowhere = 0, len(grids.parents) - 1
    for pair in couplings:
        one, other = grids.parents[pair.low], grids.parents[pair.high]
        low, high, weight = min(one, other), max(one, other), np.float32(SOFTER) * pair.weight
        if low == high:
            continue
        if high == nowhere:
            drafts[low].ground += weight
            continue
        at = drafts[low].head
        while at != NONE and couplings[np.uint32(at)].high != high:
            at = couplings[np.uint32(at)].next
        if at == NONE:
            new = couplings[np.uint32(count)]
            new.low, new.high, new.weight, new.next = low, high, weight, drafts[low].head
            drafts[low].head, count = count, count + 1
        else:
            couplings[np.uint32(at)].weight += weight
    return count


@kernel
def coarsen(
    diagonal: Floats,
    couplings: Records,
    places: NDArray[np.uint32],
    pinned: NDArray[np.bool_],
    grounding: float,
    drafts: Records,
    left: Records,
    grids: Hierarchy,
) -> int:
    """Returns how many levels there are. `left` is work space, as long as `couplings`.

    A pinned node is ground to the others. An aggregate has `grounding` times its nodes' ground.
    """
    for node in range(np.uint32(len(diagonal))):
        drafts[node].ground, drafts[node].place = diagonal[node], places[node]
        _clear(grids, drafts, node)
    count = 0
    for pair in couplings:
        if not (pinned[pair.low] | pinned[pair.high]):
            left[np.uint32(count)], count = pair, count + 1
            drafts[pair.low].ground -= pair.weight
            drafts[pair.high].ground -= pair.weight
    levels, depth = grids.levels, 0
    levels[0].node, levels[0].spill, levels[1].node = 0, 0, len(diagonal)
    while levels[depth + 1].node > levels[depth].node:
        first, stop = levels[depth].node, levels[depth + 1].node
        room = len(grids.spills) - levels[depth].spill
        _fill_stencils(grids, drafts, depth, left[: min(count, room)])
        _group(grids, drafts, first, stop)
        levels[depth + 2].node = _number(grids, drafts, first, stop, grounding)
        count, depth = _merge(grids, drafts, left[:count]), depth + 1
    return depth


@inline
def _add_tie(ties: Records, heads: Indices, count: int, node: Any, source: Any) -> int:
    """A node has one tie for each body. Returns the new count."""
    at = heads[node]
    while at != NONE and ties[np.uint32(at)].body != source.body:
        at = ties[np.uint32(at)].next
    if at == NONE:
        at, new = np.int32(count), ties[np.uint32(count)]
        new.node, new.body, new.next, heads[node] = node, source.body, heads[node], at
        new.push[0] = new.push[1] = new.push[2] = 0.0
        count += 1
    for part in range(3):
        ties[np.uint32(at)].push[part] += source.push[part]
    return count


@routine
def _plan_sweep(grids: Hierarchy, depth: int) -> None:
    level, end, inverse = grids.levels[depth], grids.levels[depth + 1], grids.inverse
    for node in range(level.node, end.node):
        inverse[node] = grids.diagonal[node]
    for tie in grids.ties[level.tie : end.tie]:
        for part in range(3):
            inverse[tie.node] += tie.push[part] * tie.push[part]
    for node in range(level.node, end.node):
        inverse[node] = np.float32(1) / max(inverse[node], np.float32(1e-12))
    untied, tied = np.int64(level.node), np.int64(end.node)
    for node in range(level.node, end.node):
        free = grids.tie_heads[node] == NONE
        grids.order[np.uint32(untied if free else tied - 1)] = node
        untied, tied = untied + free, tied - (not free)
    level.first_tied = untied


@kernel
def tie_bodies(given: Records, pinned: NDArray[np.bool_], depths: int, grids: Hierarchy) -> None:
    """Put U on every level, in place of any that was there. Call it after `coarsen`."""
    ties, heads, levels = grids.ties, grids.tie_heads, grids.levels
    for node in range(levels[depths].node):
        heads[node] = NONE
    count = levels[0].tie = 0
    for tie in given:
        if not pinned[tie.node]:
            count = _add_tie(ties, heads, count, tie.node, tie)
    for depth in range(depths):
        levels[depth + 1].tie = count
        _plan_sweep(grids, depth)
        for tie in ties[levels[depth].tie : levels[depth + 1].tie]:
            if grids.parents[tie.node] != len(grids.parents) - 1:
                count = _add_tie(ties, heads, count, grids.parents[tie.node], tie)
