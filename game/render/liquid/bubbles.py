"""Finds the air that water encloses, by connected-component labelling of each row's runs of air."""

import numpy as np
from numpy.typing import NDArray

from game.numerics.jit import inline, kernel
from game.render.liquid.field import BLUE, DENSITY, RED, SURFACE, Indices, Nodes

ROW, START, STOP, PARENT, AREA = range(5)  # the fields of a run; only a root's area holds
FIELDS = 5
_OUTSIDE = 0  # the run that all open air is joined to
_PALE = 0.4  # the share of white in a bubble
_OPACITY = 205  # of 256


@inline
def _root(runs: Indices, run: int) -> int:
    while runs[run, PARENT] != run:
        runs[run, PARENT] = runs[runs[run, PARENT], PARENT]
        run = runs[run, PARENT]
    return run


@inline
def _join(runs: Indices, one: int, other: int) -> None:
    one, other = _root(runs, one), _root(runs, other)
    if one != other:
        runs[max(one, other), PARENT] = min(one, other)
        runs[min(one, other), AREA] += runs[max(one, other), AREA]


@inline
def _list_runs(nodes: Nodes, spans: Indices, j: int, runs: Indices, count: int) -> int:
    """Add a row's runs. Its first and last reach past the picture, and so are outside."""
    start, stop = -1, max(spans[j, 1], spans[j, 0])
    for i in range(spans[j, 0], stop + 1):
        if i == stop or nodes[j, i, DENSITY] > SURFACE:
            end = nodes.shape[1] if i == stop else i
            if end > start:
                is_open = start < 0 or i == stop or j == 0 or j == len(nodes) - 1
                runs[count, ROW], runs[count, START], runs[count, STOP] = j, start, end
                runs[count, PARENT], runs[count, AREA] = _OUTSIDE if is_open else count, end - start
                count += 1
            start = i + 1
    return count


@inline
def _pale(node: Nodes) -> int:
    color = 0
    for channel in range(RED, BLUE + 1):
        own = min(node[channel] / node[DENSITY], 255.0)
        color = color << 8 | int(own + (255 - own) * _PALE)
    return color


@kernel
def find_bubbles(
    nodes: Nodes,
    spans: Indices,
    largest: float,
    runs: Indices,
    bubbles: NDArray[np.uint32],
) -> None:
    """Give each node of a bubble a colour, as 0xAARRGGBB: that of the water beside it, but pale.

    It fades as its area nears `largest`, so the gap under an arching jet is no bubble.
    """
    runs[_OUTSIDE, PARENT], runs[_OUTSIDE, AREA] = _OUTSIDE, 0
    above = first = count = _OUTSIDE + 1
    for j in range(len(nodes)):
        above, first = first, count
        count = _list_runs(nodes, spans, j, runs, count)
        here = first
        while above < first and here < count:
            if runs[above, START] < runs[here, STOP] and runs[here, START] < runs[above, STOP]:
                _join(runs, above, here)
            if runs[above, STOP] < runs[here, STOP]:
                above += 1
            else:
                here += 1
    for run in range(_OUTSIDE + 1, count):
        root = _root(runs, run)
        if root != _OUTSIDE and runs[root, AREA] < largest:
            opacity = int(_OPACITY * min(2 * (1 - runs[root, AREA] / largest), 1.0))
            color = _pale(nodes[runs[root, ROW], runs[root, START] - 1])
            for i in range(runs[run, START], runs[run, STOP]):
                bubbles[runs[run, ROW], i] = opacity << 24 | color
