"""Fills a [[water]] box with droplets."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.scene import geometry
from game.scene.items import Body, Droplet, Plane, Water
from game.scene.liquid_limits import droplets_in, spacing_of
from game.scene.params import Box, Vec
from game.scene.scene import Scene
from game.storage import flood_fill
from game.storage.bodies import RigidBody
from game.storage.droplets import DropletTable
from game.storage.flood_fill import Lattice
from game.storage.walls import WallIndex, open_gates, segment_ends
from game.storage.world import singleton

_USUAL = Droplet(position=(0, 0))
_RIM = np.array([geometry.polar(1, degrees) for degrees in range(0, 360, 5)])


def barriers(scene: Scene, box: Box, start: Vec) -> Floats:
    """Rows of (ax, ay, bx, by) that a filling of a box does not pass, in the current world.

    A loose body that covers the filling's start is left out: a float must not shut the water in.
    """
    planes = [_across(plane, box) for plane in scene.of(Plane)]
    placed = _poses()
    x, y = np.array(start, float)[:, None]
    bodies = [
        ends
        for body in scene.of(Body)
        if body.fixed or not _in_solids([body], placed, x, y)[0]
        for ends in _edges(body, placed.get(body.name))
    ]
    return np.vstack([singleton(WallIndex).segments_now(), *planes, *bodies])


def flood(box: Box, step: float, walls: Floats, start: Vec) -> tuple[Lattice, NDArray[np.bool_]]:
    """Sites a step apart in a box, and the rows of those that water reaches from `start`."""
    left, bottom, right, top = box
    columns, rows = math.ceil((right - left) / step), math.ceil((top - bottom) / step)
    sites = flood_fill.lattice(box, columns * rows, rows)
    return sites, flood_fill.reachable(sites, walls, start).reshape(rows, columns)


def spills(wet: NDArray[np.bool_]) -> bool:
    """Whether a flood has reached the bottom or a side of its box."""
    return bool(wet[0].any() or wet[:, 0].any() or wet[:, -1].any())


def _vessel_walls(scene: Scene, box: Box, start: Vec, spacing: float) -> Floats:
    """The barriers, with the open gates if it is they that would keep the water within its box.

    Otherwise a basin whose gate stands open would also fill the corners of the box outside it.
    """
    walls, gates = barriers(scene, box, start), open_gates()
    if not gates:
        return walls
    wider = box[0] - spacing, box[1] - spacing, box[2] + spacing, box[3]
    around = barriers(scene, wider, start)

    def holds(segments: Floats) -> bool:
        return not spills(flood(wider, spacing, segments, start)[1])

    shut = not holds(around) and holds(np.vstack([around, *gates]))
    return np.vstack([walls, *gates]) if shut else walls


def _poses() -> dict[str, Any]:
    return {body.name: body.record[0] for _, body in esper.get_component(RigidBody)}


def _across(plane: Plane, box: Box) -> Floats:
    """A stretch of a plane that reaches past both ends of a box."""
    (nx, ny), reach = plane.unit_normal, geometry.distance(box[:2], box[2:])
    x, y = geometry.minus(geometry.centre(box), plane.point)
    along = x * ny - y * nx + np.array([[-reach], [reach]])
    return np.asarray(plane.point + along * (ny, -nx)).reshape(1, 4)


def _edges(body: Body, pose: Any) -> Iterator[Floats]:
    """Where a body stands, by its record. At a restart it has none yet, and is at its start."""
    x, y, cos, sin = (
        (*body.geometry.centre, 1, 0) if pose is None else pose[["x", "y", "cos", "sin"]]
    )
    parts = body.geometry
    rims = (_RIM * radius + (cx, cy) for cx, cy, radius in parts.circles)
    for outlines, closed in (((*parts.polygons, *rims), True), (parts.lines, False)):
        for own_x, own_y in (np.array(outline).T for outline in outlines):
            points = [x + cos * own_x - sin * own_y, y + sin * own_x + cos * own_y]
            yield segment_ends(np.column_stack(points), closed)


def _in_solids(
    bodies: Iterable[Body], placed: dict[str, Any], x: Floats, y: Floats
) -> NDArray[np.bool_]:
    """Which of these points, in order of height, lie in a body's polygons or circles."""
    solid = np.zeros(len(x), bool)
    for body in bodies:
        outlines = _edges(body, placed.get(body.name))
        for ends in itertools.islice(outlines, len(body.polygons) + len(body.circles)):
            first, last = np.searchsorted(y, (ends[:, 1].min(), ends[:, 1].max()))
            crossed = np.zeros(last - first, bool)  # by the even-odd rule, along a ray to the right
            for ax, ay, bx, by in ends.tolist() if last > first else ():
                cut = slice(np.searchsorted(y, min(ay, by)), np.searchsorted(y, max(ay, by)))
                left = (x[cut] - ax) * abs(by - ay) < abs(y[cut] - ay) * (bx - ax)
                crossed[cut.start - first : cut.stop - first] ^= left
            solid[first:last] |= crossed
    return solid


def _in_standing_water(sites: Lattice, spacing: float, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Which sites have more than half the droplets round them that liquid would put there."""
    left, bottom, right, top = sites.bounds
    edges = [
        np.arange(a - spacing, b + 2 * spacing, spacing) for a, b in ((left, right), (bottom, top))
    ]
    counts = np.histogram2d(x, y, edges)[0]
    around = np.lib.stride_tricks.sliding_window_view(counts, (3, 3)).sum(axis=(2, 3))
    columns = np.minimum((sites.x - left) // spacing, around.shape[0] - 1).astype(int)
    rows = np.minimum((sites.y - bottom) // spacing, around.shape[1] - 1).astype(int)
    return np.asarray(around[columns, rows] > 9 / 2)


def _sites(water: Water, scene: Scene, x: Floats, y: Floats) -> Floats:
    """Rows of points, but for those behind a plane, in a solid, or in the square of one of (x, y).

    Rows may differ in length by one, so that the volume is right at any spacing.
    """
    left, bottom, right, top = water.bounds
    spacing = spacing_of(scene.liquid)
    count, rows = droplets_in(water, spacing), max(round((top - bottom) / spacing), 1)
    _, starts, site_x, site_y = sites = flood_fill.lattice(water.bounds, count, rows)
    lengths = np.diff(starts)
    wide, high = (right - left) / lengths, (top - bottom) / rows

    free = np.ones(count, bool)
    if water.inside is not None:
        walls = _vessel_walls(scene, water.bounds, water.inside, spacing)
        free = flood_fill.reachable(sites, walls, water.inside)
        free &= ~_in_standing_water(sites, spacing, x, y)
    inside = (left <= x) & (x < right) & (bottom <= y) & (y < top)
    row = np.minimum((y[inside] - bottom) / high, rows - 1).astype(int)
    column = np.minimum((x[inside] - left) / wide[row], lengths[row] - 1).astype(int)
    free[starts[row] + column] = False
    for plane in scene.of(Plane):
        nx, ny = plane.unit_normal
        free &= (site_x - plane.point[0]) * nx >= (plane.point[1] - site_y) * ny
    free &= ~_in_solids(scene.of(Body), _poses(), site_x, site_y)
    return np.column_stack([site_x[free], site_y[free]])


def pour(water: Water, scene: Scene, table: DropletTable, pool: int) -> None:
    """Its droplets are of the usual size, or as wide as the spacing if that is less."""
    spacing, live = spacing_of(scene.liquid), table.live()
    kind = _USUAL if spacing >= _USUAL.drop_diameter else _USUAL.changed({"diameter": spacing})
    if water.droplets is None:
        sites = _sites(water, scene, live.x, live.y)
        velocities = np.zeros_like(sites)
    else:
        rows = np.reshape(water.droplets, (-1, 4))
        in_box = (water.bounds[:2] <= rows[:, :2]) & (rows[:, :2] <= water.bounds[2:])
        sites, velocities = np.hsplit(rows[in_box.all(axis=1)], 2)
    table.release(pool, sites, velocities, kind.drop_mass, kind.drop_diameter)
