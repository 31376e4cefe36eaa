"""Fills a [[water]] box with droplets."""

import numpy as np

from game.components import Floats
from game.scene.items import Droplet, Plane, Water
from game.scene.liquid_limits import droplets_in, spacing_of
from game.scene.scene import Scene
from game.storage.droplets import DropletTable

_USUAL = Droplet(position=(0, 0))


def _sites(water: Water, scene: Scene, x: Floats, y: Floats) -> Floats:
    """Rows of points, but for those behind a plane or in a square that holds one of (x, y).

    Rows may differ in length by one, so that the volume is right at any spacing.
    """
    left, bottom, right, top = water.bounds
    spacing = spacing_of(scene.liquid)
    count, rows = droplets_in(water, spacing), max(round((top - bottom) / spacing), 1)
    starts = np.arange(rows + 1) * count // rows
    lengths = np.diff(starts)
    wide, high = (right - left) / lengths, (top - bottom) / rows
    row = np.repeat(np.arange(rows), lengths)
    site_x = left + (np.arange(count) - starts[row] + 0.5) * wide[row]
    site_y = bottom + (row + 0.5) * high

    free = np.ones(count, bool)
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
    sites = _sites(water, scene, live.x, live.y)
    table.release(pool, sites, np.zeros_like(sites), kind.drop_mass, kind.drop_diameter)
