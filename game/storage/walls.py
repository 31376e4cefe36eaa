"""From walls and planes to the arrays that the sweeps read."""

import bisect
import math
from collections.abc import Sequence

import numpy as np

from game.components import Boundary, Floats, Glide, Polyline, Records
from game.numerics.functions import sin_cos_degrees
from game.scene.params import Box, Vec
from game.systems.collision.grid import Grid, build_grid, with_near
from game.systems.collision.kinematic import MOVER
from game.systems.collision.static import SURFACE, Open
from game.systems.collision.time_of_impact import SKIN

_SHORTEST = 0.01 * SKIN  # m; the neighbours of a shorter segment reach across it
_CELLS_PER_SEGMENT = 600
_CELLS = (4_096, 200_000)  # finer grids hold fewer droplets back, but take longer to build


def turned(outline: Floats, angle: float) -> Floats:
    """An outline's points, turned about its pivot."""
    if angle == 0:
        return outline[:-1]
    sine, cosine = sin_cos_degrees(angle)
    pivot = outline[-1]
    x, y = (outline[:-1] - pivot).T
    return np.column_stack([pivot[0] + cosine * x - sine * y, pivot[1] + sine * x + cosine * y])


def _ends(points: Floats, closed: bool) -> Floats:
    """A row of (ax, ay, bx, by) for each segment."""
    if closed and len(points) > 2:
        points = np.vstack([points, points[:1]])
    return np.hstack([points[:-1], points[1:]])


class FixedWalls:
    """The segments of the walls that stand still, in order of the walls' names."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._rows: list[bytes] = []  # thousands of these join far faster than arrays do

    def add(self, wall: Polyline, angle: float) -> None:
        ends = _ends(turned(wall.outline, angle), wall.closed)
        rows = np.hstack([ends, np.full((len(ends), 2), (wall.elasticity, wall.friction))])
        at = bisect.bisect_left(self._names, wall.name)
        self._names.insert(at, wall.name)
        self._rows.insert(at, rows.tobytes())

    def discard(self, name: str) -> bool:
        """Returns whether there was such a wall."""
        at = bisect.bisect_left(self._names, name)
        if found := self._names[at : at + 1] == [name]:
            del self._names[at], self._rows[at]
        return found

    def segments(self) -> Floats:
        """Rows of (ax, ay, bx, by, elasticity, friction)."""
        return np.frombuffer(b"".join(self._rows)).reshape(-1, 6)


def open_box(planes: Sequence[Boundary]) -> Open:
    def limits(normal: Vec, axis: int) -> list[float]:
        return [plane.point[axis] for plane in planes if plane.normal == normal]

    bottom = max(limits((0, 1), 1), default=-math.inf)
    floors = [plane for plane in planes if plane.normal == (0, 1) and plane.point[1] == bottom]
    return Open(
        left=max(limits((1, 0), 0), default=-math.inf),
        bottom=bottom,
        right=min(limits((-1, 0), 0), default=math.inf),
        top=min(limits((0, -1), 1), default=math.inf),
        slippery=bool(floors) and not any(plane.friction for plane in floors),
        slopes=any(0 not in plane.normal for plane in planes),
    )


def pack_surfaces(
    planes: Sequence[Boundary], segments: Floats, bounds: Box
) -> tuple[Records, Grid]:
    dx, dy = segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1]
    length = np.sqrt(dx * dx + dy * dy)
    if not (real := length >= _SHORTEST).all():
        segments, dx, dy, length = segments[real], dx[real], dy[real], length[real]

    records = np.zeros(len(planes) + len(segments), SURFACE)
    for index, plane in enumerate(planes):
        nx, ny = plane.normal
        records[index] = (*plane.point, ny, -nx, 0, plane.elasticity, plane.friction)
    columns = (*segments.T[:2], dx / length, dy / length, length, *segments.T[4:])
    for name, column in zip(SURFACE.names or (), columns, strict=True):
        records[name][len(planes) :] = column

    capsules = np.hstack([segments[:, :4], np.full((len(segments), 1), 10 * SKIN)])
    cells = min(max(_CELLS_PER_SEGMENT * len(segments), _CELLS[0]), _CELLS[1])
    grid = build_grid(capsules, bounds, cells, first=len(planes))
    return records, with_near(grid, capsules, len(planes))


def moving_segments(wall: Polyline, glide: Glide | None, rotor: int, number: int) -> Records:
    outlines = (glide.before, glide.now) if glide else (wall.outline, wall.outline)
    before, after = (_ends(outline[:-1], wall.closed) for outline in outlines)
    records = np.zeros(len(before), MOVER)
    records["before"][:, :4], records["before"][:, 4:] = before, outlines[0][-1]
    records["after"][:, :4], records["after"][:, 4:] = after, outlines[1][-1]
    records["elasticity"], records["friction"] = wall.elasticity, wall.friction
    records["rotor"], records["wall"] = rotor, number
    return records
