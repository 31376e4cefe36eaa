"""Flood fill over rows of points: which of them water could reach from a place, past no wall."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.jit import inline, kernel
from game.numerics.union_find import find_root
from game.scene.params import Box, Vec

Indices = NDArray[np.int64]

_SET = np.dtype([("parent", np.int64)])
_RIGHT, _UP = 1, 2  # bits for a site's two links
_SEED_REACH = 2  # rows and columns each way in which a site is sought for the starting place


class Lattice(NamedTuple):
    """Sites in rows that fill a box. Rows may differ in length by one."""

    bounds: Box
    starts: Indices  # of each row, and then the number of sites
    x: Floats
    y: Floats


def lattice(bounds: Box, count: int, rows: int) -> Lattice:
    left, bottom, right, top = bounds
    starts = np.arange(rows + 1) * count // rows
    lengths = np.diff(starts)
    wide, high = (right - left) / lengths, (top - bottom) / rows
    row = np.repeat(np.arange(rows), lengths)
    x = left + (np.arange(count) - starts[row] + 0.5) * wide[row]
    return Lattice(bounds, starts, x, bottom + (row + 0.5) * high)


def reachable(sites: Lattice, segments: Floats, start: Vec) -> NDArray[np.bool_]:
    """Which sites join `start` within the box. `segments` has rows of (ax, ay, bx, by)."""
    left, bottom, right, top = sites.bounds
    x, y = min(max(start[0], left), right), min(max(start[1], bottom), top)
    segments = np.array(segments, float, order="C")
    cut, roots = np.zeros(len(sites.x), np.uint8), np.arange(len(sites.x), dtype=np.int64)
    cut_links(sites, segments, cut)
    join_sites(sites, cut, roots.view(_SET))
    seed = nearest_in_sight(sites, segments, float(x), float(y))
    return np.asarray(roots == (roots[seed] if seed >= 0 else -1))


@inline
def _turn(ax: float, ay: float, bx: float, by: float, x: float, y: float) -> float:
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax)


@inline
def _meets(segment: Any, px: float, py: float, qx: float, qy: float) -> bool:
    """Whether a segment crosses or touches the line from p to q."""
    ax, ay, bx, by = segment[0], segment[1], segment[2], segment[3]
    apart = min(ax, bx) > max(px, qx) or max(ax, bx) < min(px, qx)
    apart = apart or min(ay, by) > max(py, qy) or max(ay, by) < min(py, qy)
    splits = _turn(ax, ay, bx, by, px, py) * _turn(ax, ay, bx, by, qx, qy) <= 0
    return bool(
        not apart and splits and _turn(px, py, qx, qy, ax, ay) * _turn(px, py, qx, qy, bx, by) <= 0
    )


@inline
def _span(low: float, high: float, start: float, end: float, count: int) -> tuple[int, int]:
    """Those of `count` cells from start to end that lie within _SEED_REACH of low to high."""
    per_metre = count / (end - start)
    first = min(max((low - start) * per_metre - _SEED_REACH, 0.0), count)
    return int(first), int(min(max((high - start) * per_metre + _SEED_REACH + 1, 0.0), count))


@inline
def _above(starts: Indices, row: int, site: int) -> int:
    """The nearest site in the next row."""
    length, next_length = starts[row + 1] - starts[row], starts[row + 2] - starts[row + 1]
    return int(starts[row + 1] + (2 * (site - starts[row]) + 1) * next_length // (2 * length))


@kernel
def cut_links(sites: Lattice, segments: Floats, cut: NDArray[np.uint8]) -> None:
    (left, bottom, right, top), starts, x, y = sites
    rows = len(starts) - 1
    for index in range(len(segments)):
        segment = segments[index]
        ax, ay, bx, by = segment[0], segment[1], segment[2], segment[3]
        first_row, last_row = _span(min(ay, by), max(ay, by), bottom, top, rows)
        for row in range(first_row, last_row):
            one, other = 0.0, 1.0  # the part of the segment between this row and the next
            if ay != by:
                one = min(max((y[starts[row]] - ay) / (by - ay), 0.0), 1.0)
                other = min(max((y[starts[min(row + 1, rows - 1)]] - ay) / (by - ay), 0.0), 1.0)
            one, other = ax + one * (bx - ax), ax + other * (bx - ax)
            length = starts[row + 1] - starts[row]
            first, last = _span(min(one, other), max(one, other), left, right, length)
            for site in range(starts[row] + first, starts[row] + last):
                beside = min(site + 1, starts[row + 1] - 1)
                over = _above(starts, row, site) if row + 1 < rows else site
                if _meets(segment, x[site], y[site], x[beside], y[beside]):
                    cut[site] |= _RIGHT
                if _meets(segment, x[site], y[site], x[over], y[over]):
                    cut[site] |= _UP


@kernel
def join_sites(sites: Lattice, cut: NDArray[np.uint8], sets: Records) -> None:
    """Union-find over the links that are whole. Joined sites end with the same root."""
    starts = sites.starts
    for row in range(len(starts) - 1):
        for site in range(starts[row], starts[row + 1]):
            if site + 1 < starts[row + 1] and not cut[site] & _RIGHT:
                sets[find_root(sets, site + 1)].parent = find_root(sets, site)
            if row + 2 < len(starts) and not cut[site] & _UP:
                sets[find_root(sets, _above(starts, row, site))].parent = find_root(sets, site)
    for site in range(len(sets)):
        sets[site].parent = find_root(sets, site)


@kernel
def nearest_in_sight(sites: Lattice, segments: Floats, x: float, y: float) -> int:
    """The nearest site around a place with no segment in between, or −1."""
    (left, bottom, right, top), starts = sites.bounds, sites.starts
    nearest, least = -1, np.inf
    first_row, last_row = _span(y, y, bottom, top, len(starts) - 1)
    for row in range(first_row, last_row):
        first, last = _span(x, x, left, right, starts[row + 1] - starts[row])
        for site in range(starts[row] + first, starts[row] + last):
            dx, dy = sites.x[site] - x, sites.y[site] - y
            clear = dx * dx + dy * dy < least
            for index in range(len(segments) if clear else 0):
                clear = clear and not _meets(segments[index], x, y, sites.x[site], sites.y[site])
            if clear:
                nearest, least = site, dx * dx + dy * dy
    return nearest
