"""Fills a [[water]] box with droplets."""

import numpy as np

from game.components import Floats
from game.scene.items import Droplet, Plane, Water
from game.scene.liquid_limits import lattice_of, spacing_of
from game.scene.scene import Scene
from game.storage.droplets import DropletTable

_USUAL = Droplet(position=(0, 0))


def _sites(water: Water, scene: Scene, x: Floats, y: Floats) -> Floats:
    """Lattice points, but for those behind a plane or in a square that holds one of (x, y)."""
    left, bottom, right, top = water.bounds
    columns, rows = lattice_of(water, spacing_of(scene.liquid))
    wide, high = (right - left) / columns, (top - bottom) / rows
    site_x = left + (np.arange(columns) + 0.5) * wide
    site_y = bottom + (np.arange(rows)[:, None] + 0.5) * high

    free = np.ones((rows, columns), bool)
    inside = (left <= x) & (x < right) & (bottom <= y) & (y < top)
    row = np.minimum((y[inside] - bottom) / high, rows - 1).astype(int)
    column = np.minimum((x[inside] - left) / wide, columns - 1).astype(int)
    free[row, column] = False
    for plane in scene.of(Plane):
        nx, ny = plane.unit_normal
        free &= (site_x - plane.point[0]) * nx >= (plane.point[1] - site_y) * ny
    row, column = np.nonzero(free)
    return np.column_stack([site_x[column], site_y[row, 0]])


def pour(water: Water, scene: Scene, table: DropletTable, pool: int) -> None:
    """Its droplets are of the usual size, or as wide as the spacing if that is less."""
    spacing, live = spacing_of(scene.liquid), table.live()
    kind = _USUAL if spacing >= _USUAL.drop_diameter else _USUAL.changed({"diameter": spacing})
    sites = _sites(water, scene, live.x, live.y)
    table.release(pool, sites, np.zeros_like(sites), kind.drop_mass, kind.drop_diameter)
