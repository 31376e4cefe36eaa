"""The layer of a picture that holds the liquid."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Clock, Columns, Floats
from game.numerics import threads
from game.numerics.scratch import LINE, aligned
from game.render.camera import Camera
from game.render.context import DrawContext
from game.render.liquid import barriers, bubbles, field, painting, shading
from game.render.palette import DARK, Rgb
from game.render.pixels import Raster, new_surface, pixels_of
from game.render.stencil import cut_segments
from game.render.water import read_only
from game.scene.liquid_limits import spacing_of
from game.scene.scene import Scene
from game.storage.droplets import DropletTable

RADIUS = 2.6  # spacings over which a droplet is spread; less shows each one as a lump
_LEAST_RADIUS = 1.6  # nodes
_LEAST_TILE = 8  # nodes
_MURK = 0.09  # of the world's height
_BRISK = 0.3  # of √(9.81 m/s² · the world's height)
_LARGEST_BUBBLE = 0.25  # of the world's height, as the side of a square


class Ink(NamedTuple):
    shades: NDArray[np.int32]  # for each droplet, an index into `colors`
    colors: Sequence[Rgb]
    shaded: bool = True  # by depth and foam, which would falsify colours that stand for values


def _style(context: DrawContext, step: int, murk: float) -> shading.LiquidStyle:
    if context.palette.dark:
        return shading.LiquidStyle(
            step, murk, 0.04, 0.27, (0.0, 6.0, 46.0), 236, 0xEAFAFF, 1.7 * context.scale
        )
    return shading.LiquidStyle(
        step, murk, 0.42, 0.45, (0.0, 14.0, 62.0), 232, 0x0B4F8A, 1.5 * context.scale
    )


def _aligned_zeros(shape: tuple[int, ...]) -> field.Nodes:
    """It starts at a line of the cache, so that no strip straddles two."""
    size = 4 * math.prod(shape)
    return aligned(np.zeros(size + LINE, np.uint8), size).view(np.float32).reshape(shape)


class _Lattice:
    """The arrays that drawing at one size works in. Between frames they hold no water."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.shape = shape
        self.nodes = _aligned_zeros((shape[0], field.CHANNELS, shape[1]))
        self.spans = np.tile(np.array([shape[1], 0], np.int32), (shape[0], 1))
        self.tones = np.zeros(shape, np.uint32)
        self.bubbles = np.zeros(shape, np.uint32)
        self.runs = np.empty(shape[0] * (shape[1] // 2 + 2), bubbles.RUN)
        self.depths = np.zeros((2, shape[1] + 2 * shading.BLUR), np.float32)
        self.nearby = np.zeros((threads.MOST_THREADS, barriers.MOST_NEARBY + 1, barriers.FIELDS))
        self._entries = np.zeros((1024, 2), np.int32)

    def wall_cover(self, ends: Floats) -> NDArray[np.uint8]:
        """For each node, row after row. A wall is just so thick that no air passes it."""
        rows, columns = self.shape
        grid = Raster(columns, 0, 0, columns, rows)
        return cut_segments(grid, ends + 0.5, 1.1).dense(rows * columns)

    def tiles(self, ends: Floats, radius: float) -> barriers.Tiles:
        size = float(max(radius, _LEAST_TILE))
        while True:
            heads = np.full([int(side / size) + 3 for side in self.shape], -1, np.int32)
            tiles = barriers.Tiles(ends, size, heads, self._entries)
            needed = barriers.list_walls(tiles, radius)
            if needed <= len(self._entries):
                return tiles
            self._entries = np.zeros((2 * needed, 2), np.int32)


class LiquidLayer:
    def __init__(self) -> None:
        self._lattice = _Lattice((1, 1))

    def draw(
        self,
        context: DrawContext,
        scene: Scene,
        drops: Columns,
        walls: Floats,
        ink: Ink,
        coarse: bool = False,
    ) -> NDArray[np.bool_]:
        """Returns which rows it covered, which need no drawing as drops. `walls` are in pixels."""
        camera, height = context.camera, scene.world.bounds[3] - scene.world.bounds[1]
        spacing = spacing_of(scene.liquid) * camera.scale
        # Water may overlap a wall by half a step, which the wall's own stroke hides.
        step = min(max(round(spacing * 1.1), 2), max(round(3 * context.scale), 2))
        step += coarse * (step // 2)
        wide, tall = context.surface.get_size()
        shape = tall // step + 2, math.ceil((wide // step + 2) / field.STRIP) * field.STRIP
        if self._lattice.shape != shape:
            self._lattice = _Lattice(shape)
        lattice, nodes, spans = self._lattice, self._lattice.nodes, self._lattice.spans

        radius = max(RADIUS * spacing / step, _LEAST_RADIUS)
        a, b, c, d, e, f = (value / step for value in camera.matrix)
        brush = field.Brush(
            (a, b, c - 0.5 / step, d, e, f - 0.5 / step),  # a node is at its pixel's middle
            lag=1.0 - context.alpha,
            radius=radius,
            weight=3 / math.pi * (spacing / step / radius) ** 2,
            brisk=_BRISK * math.sqrt(9.81 * height),
        )
        tiles = lattice.tiles((walls - 0.5) / step, radius * field.MOST_STRETCH)
        style = _style(context, step, _MURK * height * camera.scale / step)
        if not ink.shaded:
            style = style._replace(murk=math.inf, lift=0.0, froth=0.0)
        drops = drops._replace(pool=read_only(ink.shades))
        covered = np.empty(len(drops.x), bool)
        largest = (_LARGEST_BUBBLE * height * camera.scale / step) ** 2
        load = int(len(covered) * min(radius * radius, 100) / 8)
        setting = field.in_reach(drops, brush, nodes), np.array(ink.colors, float), brush, tiles
        lines = np.empty((threads.available(), 3, shape[1] * step), np.uint32)
        tones, air, solid = lattice.tones, lattice.bubbles, lattice.wall_cover(tiles.ends)
        try:
            threads.share(field.spread, load, drops, *setting, nodes, spans, lattice.nearby)
            field.cover(drops, brush, nodes, covered)
            shading.shade(nodes, spans, style, lattice.depths, tones)
            bubbles.find_bubbles(nodes, spans, solid, largest, lattice.runs, air)
            with pixels_of(context.surface) as pixels:
                threads.share(painting.paint, load, pixels, nodes, spans, tones, air, style, lines)
        finally:
            painting.wipe(nodes, spans, air)
        return covered


def warm_up() -> None:
    """Compile or load each kernel. It shares nothing with a window, so any thread may call it."""
    context = DrawContext(new_surface((16, 16)), Camera((0, 0), 1, (16, 16)), DARK, 1.0)
    drops = DropletTable(Clock(120)).lend()
    LiquidLayer().draw(context, Scene(), drops, np.zeros((0, 4)), Ink(drops.pool, [DARK.wall]))
