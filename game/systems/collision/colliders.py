"""Planes, walls and drains, packed into the arrays that the broad phase and the sweeps read."""

import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import DrainCounts, Floats, KinematicMove, Records, Rotor, WallOutline
from game.scene.items import Drain, Plane
from game.scene.params import Box, Vec
from game.scene.scene import Scene
from game.scene.settings import World
from game.storage.emitters import FlowLimit, emitter_arrays
from game.storage.packing import by_name, packed, pairs_by_name
from game.storage.walls import StaticWalls, WallIndex, segment_ends
from game.storage.world import singleton, the
from game.systems.collision.grid import Grid, build_grid, with_near
from game.systems.collision.kinematic_walls import KINEMATIC_SEGMENT, NO_KINEMATIC_WALLS
from game.systems.collision.static_colliders import DRAIN, SURFACE, OpenBox, StaticColliders
from game.systems.collision.time_of_impact import SKIN

_SHORTEST = 0.01 * SKIN  # m; the neighbours of a shorter segment reach across it
_CELLS_PER_SEGMENT = 600
_CELLS = (4_096, 200_000)  # finer grids leave fewer candidates, but take longer to build
_ESCAPE_MARGIN = 1e-6  # m; water that rests on the bounds is inside them


class DrainArrays(NamedTuple):
    every: Records  # in order of name
    bins: NDArray[np.int64]  # all theirs, end to end, and a last one for water that none counts
    masses: Floats  # kg in each of those
    accepts: NDArray[np.object_] | None  # whose water each bin counts: "" for any. None if all do


@packed(Plane, StaticWalls, Drain, Scene)
def static_colliders() -> StaticColliders:
    records, planes, grid, box = _surfaces()
    return StaticColliders(records, planes, grid, _open_drains(), box, _escape_box(the(Scene)))


@packed(Plane, StaticWalls, World)
def _surfaces() -> tuple[Records, int, Grid, OpenBox]:
    planes = [plane for _, plane in by_name(Plane)]
    segments = singleton(WallIndex).static.segments()
    records, grid = _pack_surfaces(planes, segments, the(Scene).world.bounds)
    return records, len(planes), grid, _open_box(planes)


@packed(Drain)
def drain_arrays() -> DrainArrays:
    """Each DrainCounts becomes a view of its own bins."""
    drains = pairs_by_name(Drain, DrainCounts)
    bins = np.concatenate([*(caught.counts for _, caught in drains), np.zeros(1, np.int64)])
    masses = np.concatenate([*(caught.masses for _, caught in drains), np.zeros(1)])
    records, accepts, first = np.zeros(len(drains), DRAIN), np.full(len(bins), "", object), 0
    for index, (drain, caught) in enumerate(drains):
        records[index] = (*drain.bounds, drain.bins, first)
        caught.counts = bins[first : first + drain.bins]
        caught.masses = masses[first : first + drain.bins]
        accepts[first : first + drain.bins] = drain.accepts or ""
        first += drain.bins
    return DrainArrays(records, bins, masses, accepts if any(accepts) else None)


@packed(Drain, FlowLimit)
def _open_drains() -> Records:
    """Those that take all that enters them. A pump's takes only what the pump asks for."""
    supplies = {meter.supply for _, meter in esper.get_component(FlowLimit)}
    are_open = [drain.on and drain.name not in supplies for _, drain in by_name(Drain)]
    return np.compress(np.array(are_open, bool), drain_arrays().every)


@packed(WallOutline, Rotor, KinematicMove)
def kinematic_segments() -> Records:
    """The segments of the walls that turn or move, in order of the walls' names."""
    walls = [
        _segments_of(
            esper.component_for_entity(entity, WallOutline),
            esper.try_component(entity, KinematicMove),
            emitter_arrays().rotor_index.get(entity, -1),
            number,
        )
        for number, (_, entity) in enumerate(sorted(singleton(WallIndex).kinematic.items()))
    ]
    return np.concatenate(walls, dtype=KINEMATIC_SEGMENT) if walls else NO_KINEMATIC_WALLS.records


def _escape_box(scene: Scene) -> Box:
    """The bounds, less each edge that gravity pulls droplets back across."""
    left, bottom, right, top = scene.world.bounds
    gx, gy = scene.forces.gravity
    far = sys.float_info.max
    return (
        -far if gx > 0 else left - _ESCAPE_MARGIN,
        -far if gy > 0 else bottom - _ESCAPE_MARGIN,
        far if gx < 0 else right + _ESCAPE_MARGIN,
        far if gy < 0 else top + _ESCAPE_MARGIN,
    )


def _open_box(planes: Sequence[Plane]) -> OpenBox:
    def limits(normal: Vec, axis: int) -> list[float]:
        return [plane.point[axis] for plane in planes if plane.unit_normal == normal]

    bottom = max(limits((0, 1), 1), default=-math.inf)
    floors = [plane for plane in planes if plane.unit_normal == (0, 1) and plane.point[1] == bottom]
    return OpenBox(
        left=max(limits((1, 0), 0), default=-math.inf),
        bottom=bottom,
        right=min(limits((-1, 0), 0), default=math.inf),
        top=min(limits((0, -1), 1), default=math.inf),
        slippery=bool(floors) and not any(plane.friction for plane in floors),
        slopes=any(0 not in plane.unit_normal for plane in planes),
    )


def _pack_surfaces(planes: Sequence[Plane], segments: Floats, bounds: Box) -> tuple[Records, Grid]:
    dx, dy = segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1]
    length = np.sqrt(dx * dx + dy * dy)
    if not (real := length >= _SHORTEST).all():
        segments, dx, dy, length = segments[real], dx[real], dy[real], length[real]

    records = np.zeros(len(planes) + len(segments), SURFACE)
    for index, plane in enumerate(planes):
        nx, ny = plane.unit_normal
        records[index] = (*plane.point, ny, -nx, 0, plane.elasticity, plane.friction)
    columns = (*segments.T[:2], dx / length, dy / length, length, *segments.T[4:])
    for name, column in zip(SURFACE.names or (), columns, strict=True):
        records[name][len(planes) :] = column

    capsules = np.hstack([segments[:, :4], np.full((len(segments), 1), 10 * SKIN)])
    cells = min(max(_CELLS_PER_SEGMENT * len(segments), _CELLS[0]), _CELLS[1])
    grid = build_grid(capsules, bounds, cells, first=len(planes))
    return records, with_near(grid, capsules, len(planes))


def _segments_of(wall: WallOutline, move: KinematicMove | None, rotor: int, number: int) -> Records:
    outlines = (move.before, move.now) if move else (wall.outline, wall.outline)
    before, after = (segment_ends(outline[:-1], wall.closed) for outline in outlines)
    records = np.zeros(len(before), KINEMATIC_SEGMENT)
    records["before"][:, :4], records["before"][:, 4:] = before, outlines[0][-1]
    records["after"][:, :4], records["after"][:, 4:] = after, outlines[1][-1]
    records["elasticity"], records["friction"] = wall.elasticity, wall.friction
    records["rotor"], records["wall"], records["body"] = rotor, number, -1
    return records
