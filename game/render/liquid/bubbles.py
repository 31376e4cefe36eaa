"""Finds the air that water and walls enclose, by connected-component labelling of runs of air."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.numerics.jit import inline, kernel
from game.numerics.union_find import find_root
from game.render.liquid.field import DENSITY, RED, SURFACE, Indices, Nodes

# Air along one row. Only a root's totals hold: its nodes, its runs, and their ends that are wet.
RUN = np.dtype(
    [
        *((name, np.int32) for name in ("row", "start", "stop", "parent", "area", "runs", "wet")),
        ("rgb", np.float32, 3),  # summed over the water at those ends
    ]
)

_OUTSIDE = 0  # the run that all open air is joined to
_PALE = 0.4  # the share of white in a bubble
_OPACITY = 190  # of 256
_WET_ENDS = (0.5, 0.9)  # for each run: from no bubble, as in a closed tank's top, to a whole one


@inline
def _join(runs: Any, one: int, other: int) -> None:
    one, other = find_root(runs, one), find_root(runs, other)
    if one != other:
        kept, joined = runs[min(one, other)], runs[max(one, other)]
        joined.parent = kept.parent
        kept.area += joined.area
        kept.runs += joined.runs
        kept.wet += joined.wet
        for channel in range(3):
            kept.rgb[channel] += joined.rgb[channel]


@inline
def _pale(whole: Any) -> int:
    color = 0
    for channel in range(3):
        own = min(whole.rgb[channel] / whole.wet, 255.0)
        color = color << 8 | int(own + (255 - own) * _PALE)
    return color


@inline
def _add_wet_end(run: Any, row: Nodes, i: int) -> None:
    run.wet += 1
    for channel in range(3):
        run.rgb[channel] += row[RED + channel, i] / row[DENSITY, i]


@inline
def _list_runs(nodes: Nodes, spans: Indices, walls: Any, j: int, runs: Any, count: int) -> int:
    """Add a row's runs. `walls` covers each of its nodes from 0 to 255."""
    rows, _, columns = nodes.shape
    start, first_wet, last_wet = 0, spans[j, 0], spans[j, 1] - 1
    for i in range(columns + 1):
        at = np.uint32(i)
        is_end = i == columns or walls[at] > 127
        if not (is_end or (first_wet <= i <= last_wet and nodes[j, DENSITY, at] > SURFACE)):
            continue
        if i > start:
            run, is_open = runs[count], start == 0 or i == columns or j == 0 or j == rows - 1
            run.row, run.start, run.stop, run.parent = j, start, i, _OUTSIDE if is_open else count
            run.area, run.runs, run.wet = i - start, 1, 0
            run.rgb[0] = run.rgb[1] = run.rgb[2] = 0
            for end in (start - 1, i):
                if not is_open and walls[end] <= 127:
                    _add_wet_end(run, nodes[j], end)
            count += 1
        start = i + 1
    return count


@kernel
def find_bubbles(
    nodes: Nodes,
    spans: Indices,
    walls: NDArray[np.uint8],
    largest: float,
    runs: NDArray[Any],
    bubbles: NDArray[np.uint32],
) -> None:
    """Give each node of a bubble a colour, as 0xAARRGGBB: that of the water round it, but pale.

    It fades as its area nears `largest`, so the gap under an arching jet is no bubble.
    """
    runs[_OUTSIDE].parent = _OUTSIDE
    above = first = count = _OUTSIDE + 1
    for j in range(len(nodes)):
        above, first = first, count
        count = _list_runs(nodes, spans, walls[j * nodes.shape[2] :], j, runs, count)
        here = first
        while above < first and here < count:
            if runs[above].start < runs[here].stop and runs[here].start < runs[above].stop:
                _join(runs, above, here)
            if runs[above].stop < runs[here].stop:
                above += 1
            else:
                here += 1
    for index in range(_OUTSIDE + 1, count):
        run, whole = runs[index], runs[find_root(runs, index)]
        if whole.parent == _OUTSIDE:
            continue
        wetness = (whole.wet / whole.runs - _WET_ENDS[0]) / (_WET_ENDS[1] - _WET_ENDS[0])
        opacity = int(_OPACITY * min(min(2 * (1 - whole.area / largest), wetness), 1.0))
        if opacity > 0:
            spans[run.row, 0] = min(spans[run.row, 0], run.start)
            spans[run.row, 1] = max(spans[run.row, 1], run.stop)
            color = opacity << 24 | _pale(whole)
            for i in range(run.start, run.stop):
                bubbles[run.row, i] = color
