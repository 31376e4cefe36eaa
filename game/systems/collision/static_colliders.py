"""Static colliders, which are planes, walls at rest and drains: what a path hits first."""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.scene.params import Box, Vec
from game.systems.collision.grid import Grid, column_at, entries_between, row_at
from game.systems.collision.time_of_impact import (
    CORE,
    NEVER,
    ROUNDING,
    SKIN,
    Quadratic,
    at,
    descent,
    plane_time_of_impact,
    segment_time_of_impact,
    stays_clear,
)

# From (x, y) along the unit tangent (tx, ty). Its normal is (−ty, tx); a plane's length is unused.
SURFACE = np.dtype(
    [(name, float) for name in ("x", "y", "tx", "ty", "length", "elasticity", "friction")]
)
DRAIN = np.dtype(
    [(name, float) for name in ("left", "bottom", "right", "top")]
    + [("bins", np.int64), ("first_bin", np.int64)]
)
NOT_CAUGHT = -1
_PUT_BACKS = 16  # rounds; each plane may put the droplet behind another
_CORNER = 1e-9  # m; a drain's edges overlap, so that rounding lets no path in by a corner unseen


class OpenBox(NamedTuple):
    """The box that the upright and level planes leave open: a quick stand-in for them."""

    left: float
    bottom: float
    right: float
    top: float
    slippery: bool  # its floor has no friction
    slopes: bool  # there are slanted planes too


class StaticColliders(NamedTuple):
    records: Records  # the planes, then every static wall's segments
    planes: int
    grid: Grid  # of the segments
    drains: Records
    open: OpenBox
    escape_box: Box  # a droplet outside it has escaped


class Path(NamedTuple):
    """The parabola (x, y) + (ux, uy)·s + (wx, wy)·s², for s from 0 to 1."""

    x: float
    y: float
    ux: float
    uy: float
    wx: float
    wy: float


class Hit(NamedTuple):
    s: float  # NEVER if the path is clear
    surface: int
    side: float  # as from segment_time_of_impact


@inline
def height_above(surface: Any, x: float, y: float) -> float:
    return float((y - surface.y) * surface.tx - (x - surface.x) * surface.ty)


@inline
def distance_along(surface: Any, x: float, y: float) -> float:
    return float((x - surface.x) * surface.tx + (y - surface.y) * surface.ty)


@inline
def _height(surface: Any, path: Path) -> tuple[float, float, float]:
    return (
        height_above(surface, path.x, path.y),
        path.uy * surface.tx - path.ux * surface.ty,
        path.wy * surface.tx - path.wx * surface.ty,
    )


@inline
def along(surface: Any, path: Path) -> tuple[float, float, float]:
    return (
        distance_along(surface, path.x, path.y),
        path.ux * surface.tx + path.uy * surface.ty,
        path.wx * surface.tx + path.wy * surface.ty,
    )


@inline
def _noise(surface: Any, path: Path) -> float:
    size = abs(path.x) + abs(path.y) + abs(path.ux) + abs(path.uy) + abs(path.wx) + abs(path.wy)
    return float(ROUNDING * (size + abs(surface.x) + abs(surface.y) + SKIN))


@inline
def clear_of_planes(box: OpenBox, left: float, bottom: float, right: float, top: float) -> bool:
    upright = (left >= box.left) & (right <= box.right)
    return upright & (bottom >= box.bottom) & (top <= box.top) & (not box.slopes)


@inline
def first_hit(static: StaticColliders, path: Path, planes: int, skip: int) -> Hit:
    """The earliest hit on a wall or on one of the first `planes` planes, other than `skip`."""
    hit = Hit(NEVER, -1, 0.0)
    middle_x, end_x = 0.5 * path.ux, path.ux + path.wx
    middle_y, end_y = 0.5 * path.uy, path.uy + path.wy
    left, right = path.x + min(0.0, min(middle_x, end_x)), path.x + max(0.0, max(middle_x, end_x))
    bottom, top = path.y + min(0.0, min(middle_y, end_y)), path.y + max(0.0, max(middle_y, end_y))
    for index in range(0 if clear_of_planes(static.open, left, bottom, right, top) else planes):
        plane = static.records[index]
        height = _height(plane, path)
        if height[0] + min(height[1], 0.0) + min(height[2], 0.0) < 0 and index != skip:
            s = plane_time_of_impact(
                (max(height[0], 0.0), height[1], height[2]), _noise(plane, path)
            )
            if s < hit.s:
                hit = Hit(s, index, 1.0)
    grid = static.grid
    if len(grid.entries) == 0:
        return hit
    first, last = column_at(grid, left), column_at(grid, right)
    low, high = row_at(grid, bottom), row_at(grid, top)
    previous = skip
    for row in range(low, high + 1):
        start, stop = entries_between(grid, row, first, last)
        for entry in range(start, stop):
            index = plain(grid.entries[np.uint32(entry)])
            if index == previous or index == skip:  # noqa: SIM109 (numba)
                continue
            previous = index
            segment = static.records[np.uint32(index)]
            height = _height(segment, path)
            if stays_clear(height):
                continue
            from_a = along(segment, path)
            from_b = (segment.length - from_a[0], -from_a[1], -from_a[2])
            s, side = segment_time_of_impact(height, from_a, from_b, _noise(segment, path))
            # Ties go to the lowest index, so that the order of the search cannot matter.
            if s < hit.s or (s == hit.s and index < hit.surface):
                hit = Hit(s, index, side)
    return hit


@routine
def first_hit_outlined(static: StaticColliders, path: Path, planes: int) -> Hit:
    """One compiled copy of `first_hit` for the callers that are not the hottest."""
    return first_hit(static, path, planes, plain(-1))


@routine
def _shift(
    static: StaticColliders, x: float, y: float, dx: float, dy: float
) -> tuple[float, float]:
    """A correction to a droplet's place goes through the sweep too, and stops at any wall."""
    hit = first_hit_outlined(static, Path(x, y, dx, dy, 0.0, 0.0), plain(0))
    s = min(hit.s, 1.0) if hit.side != 0 else 1.0
    return x + dx * s, y + dy * s


@routine
def _onto_plane(
    static: StaticColliders, index: int, on: int, x: float, y: float
) -> tuple[float, float]:
    """Straight out; or, if that leads behind the plane `on`, along that one to their corner."""
    plane, other = static.records[index], static.records[on]
    depth = -height_above(plane, x, y)
    rise = other.ty * plane.tx - other.tx * plane.ty
    if plane.tx * other.tx + plane.ty * other.ty < 0 and abs(rise) > 1e-6:
        return _shift(static, x, y, other.tx * depth / rise, other.ty * depth / rise)
    return _shift(static, x, y, -plane.ty * depth, plane.tx * depth)


@inline
def put_back(static: StaticColliders, x: float, y: float) -> tuple[float, float]:
    """Bring a droplet that is behind a plane back onto it."""
    if clear_of_planes(static.open, x, y, x, y):
        return x, y
    on = -1  # the last plane that it was put on
    for _ in range(_PUT_BACKS):
        start_x, start_y = x, y
        for index in range(static.planes):
            if height_above(static.records[index], x, y) < -1e-12:
                x, y = _onto_plane(static, index, index if on < 0 else on, x, y)
                on = index
        if x == start_x and y == start_y:
            break
    return x, y


@inline
def land(static: StaticColliders, hit: Hit, x: float, y: float) -> tuple[float, float]:
    """Tidy a stop: exactly on a plane, and far enough from a wall to slide over its joints."""
    surface = static.records[hit.surface]
    height = height_above(surface, x, y)
    if hit.surface < static.planes:
        if abs(height) < 0.01 * SKIN:
            return x + surface.ty * height, y - surface.tx * height
    elif height * hit.side <= CORE:
        lift = SKIN * hit.side - height
        return _shift(static, x, y, -surface.ty * lift, surface.tx * lift)
    return x, y


@routine
def step_off(static: StaticColliders, place: Vec, normal: Vec, velocity: Vec, pull: Vec) -> Vec:
    """Give a side to a droplet that is on a wall: the one it heads for, or the one to rest on."""
    (x, y), (nx, ny), (vx, vy) = place, normal, velocity
    heading = vx * nx + vy * ny
    if abs(heading) <= 1e-9 * (abs(vx) + abs(vy)):
        heading = -(pull[0] * nx + pull[1] * ny)
    # The first quarter is too short to reach another wall, and the rest stops at one.
    quarter = SKIN / 4 if heading >= 0 else -SKIN / 4
    dx, dy = nx * quarter, ny * quarter
    return _shift(static, x + dx, y + dy, 3 * dx, 3 * dy)


@inline
def bounce(
    vx: float, vy: float, nx: float, ny: float, elasticity: float, friction: float
) -> tuple[float, float]:
    """v − (1 + e)(v·N)N, less Coulomb friction along the surface, which never reverses it."""
    into = -(vx * nx + vy * ny)
    if into <= 0:
        return vx, vy
    slide = vx * ny - vy * nx
    slide = math.copysign(max(abs(slide) - friction * (1 + elasticity) * into, 0.0), slide)
    return slide * ny + elasticity * into * nx, elasticity * into * ny - slide * nx


@inline
def wedged(ax: float, ay: float, nx: float, ny: float, mx: float, my: float) -> bool:
    """Whether two surfaces that meet, with normals n and m, can together hold up against `a`."""
    cosine = nx * mx + ny * my
    on_n, on_m = -(ax * nx + ay * ny), -(ax * mx + ay * my)
    slack = -1e-14 * (abs(ax) + abs(ay))
    bent = abs(nx * my - ny * mx) > 1e-6
    return bent and on_n - cosine * on_m >= slack and on_m - cosine * on_n >= slack


@inline
def _spans(q: Quadratic, low: float, high: float) -> bool:
    """Whether a coordinate may come between two values. It lies within its ends and tangents."""
    middle, end = q[0] + 0.5 * q[1], q[0] + q[1] + q[2]
    return (min(q[0], min(middle, end)) <= high) & (max(q[0], max(middle, end)) >= low)


@inline
def _enters(q: Quadratic, low: float, high: float, other: Quadratic, ends: Vec) -> float:
    """The s at which `q` first comes between two edges, while `other` is between their ends."""
    first = NEVER
    for s in (descent(low - q[0], -q[1], -q[2]), descent(q[0] - high, q[1], q[2])):
        if 0 <= s < first and ends[0] - _CORNER <= at(other, s) <= ends[1] + _CORNER:
            first = s
    return first


@routine
def _entry(drain: Any, x: Quadratic, y: Quadratic) -> tuple[float, int]:
    """The s at which a path enters a drain, or NEVER, and the bin there."""
    left, bottom, right, top = drain.left, drain.bottom, drain.right, drain.top
    s = 0.0
    if not (left <= x[0] <= right and bottom <= y[0] <= top):
        s = min(
            _enters(x, left, right, y, (bottom, top)), _enters(y, bottom, top, x, (left, right))
        )
    across = (at(x, s) - left) / (right - left)
    return s, drain.first_bin + min(max(int(across * drain.bins), 0), drain.bins - 1)


@inline
def catch(drains: Records, path: Path) -> int:
    """The bin that a path first enters, counted over all drains, or NOT_CAUGHT."""
    earliest, caught = NEVER, NOT_CAUGHT
    x, y = (path.x, path.ux, path.wx), (path.y, path.uy, path.wy)
    for index in range(len(drains)):
        drain = drains[index]
        if _spans(y, drain.bottom, drain.top) & _spans(x, drain.left, drain.right):
            s, gauge = _entry(drain, x, y)
            if s <= 1 and s < earliest:
                earliest, caught = s, gauge
    return caught
