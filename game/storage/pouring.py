"""Fills a [[water]] box with droplets."""

import numpy as np

from game.components import Floats
from game.scene.items import Droplet, Plane, Water
from game.scene.liquid_limits import droplets_in, spacing_of
from game.scene.scene import Scene
from game.storage import flood_fill
from game.storage.droplets import DropletTable
from game.storage.walls import WallIndex
from game.storage.world import singleton

_USUAL = Droplet(position=(0, 0))


def barriers() -> Floats:
    """Rows of (ax, ay, bx, by) that a filling does not pass, in the current world."""
    return singleton(WallIndex).segments_now()


def _sites(water: Water, scene: Scene, x: Floats, y: Floats) -> Floats:
    """Rows of points, but for those behind a plane or in a square that holds one of (x, y).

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
        free = flood_fill.reachable(sites, barriers(), water.inside)
    inside = (left <= x) & (x < right) & (bottom <= y) & (y < top)
    row = np.minimum((y[inside] - bottom) / high, rows - 1).astype(int)
    column = np.minimum((x[inside] - left) / wide[row], lengths[row] - 1).astype(int)
    free[starts[row] + column] = False
    for plane in scene.of(Plane):
        nx, ny = plane.unit_normal
        free &= (site_x - plane.point[0]) * nx >= (plane.point[1] - site_y) * ny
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
