"""Compiles the drawing kernels ahead of the first frame."""

import numpy as np

from game.components import Clock, Columns
from game.render import draw
from game.render.camera import Camera
from game.render.palette import DARK
from game.render.pixels import new_surface
from game.render.solids import SOLID, fill_solids
from game.render.water import MIST_FROM, Spray, WaterLayer
from game.storage.droplets import DropletTable


def still_columns(rows: int) -> Columns:
    """Columns for droplets of no size, at rest at the origin."""
    return Columns._make(np.zeros(rows, column.dtype) for column in DropletTable(Clock(120)).live())


def warm_up() -> None:
    """Compile or load each kernel. It shares nothing with a window, so any thread may call it."""
    surface = new_surface((16, 16))
    draw.dashed(surface, [(0, 0), (1, 1)], DARK.wall)
    draw.polygon(surface, np.zeros((3, 2)), DARK.wall)
    draw.box(surface, (0, 0, 1, 1), DARK.wall)
    columns = still_columns(MIST_FROM + 1)
    spray = Spray(columns, columns.pool, np.zeros(1, np.int64), 120)
    water, camera = WaterLayer(), Camera((0, 0), 1, (16, 16))
    gathered = water.gather(camera.size, spray, camera, 1)
    water.draw_mist(surface, gathered, DARK, lambda: np.zeros((0, 4)))
    water.draw_drops(surface, gathered, DARK)


def warm_up_solids() -> None:
    fill_solids(new_surface((16, 16)), np.zeros(0, SOLID), np.zeros((0, 4)))
