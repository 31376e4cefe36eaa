"""The layer of a picture that holds the liquid."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import WET, Clock, Columns, Floats
from game.engine.frame import Frame
from game.numerics import threads
from game.render.camera import Camera
from game.render.context import DrawContext, ItemsByKind
from game.render.liquid import field, painting
from game.render.palette import DARK, Rgb
from game.render.pixels import new_surface, pixels_of
from game.render.registry import barriers
from game.render.water import read_only
from game.scene.liquid_limits import spacing_of
from game.scene.scene import Scene
from game.storage.droplets import DropletTable

RADIUS = 2.6  # spacings over which a droplet is spread; less shows each one as a lump
_LEAST_RADIUS = 1.6  # nodes
_LEAST_TILE = 8  # nodes
_MURK = 0.09  # of the world's height
_FOAMS = (0.22, 0.8)  # from and to these shares of √(9.81 m/s² · the world's height)


class Ink(NamedTuple):
    shades: NDArray[np.int32]  # for each droplet, an index into `colors`
    colors: Sequence[Rgb]
    shaded: bool = True  # by depth and foam, which would falsify colours that stand for values


def _style(context: DrawContext, step: int, murk: float) -> painting.LiquidStyle:
    if context.palette.dark:
        return painting.LiquidStyle(
            step, murk, 0.04, 0.16, (2.0, 22.0, 74.0), 236, 0xEAFAFF, 1.7 * context.scale
        )
    return painting.LiquidStyle(
        step, murk, 0.42, 0.45, (0.0, 14.0, 62.0), 232, 0x0B4F8A, 1.5 * context.scale
    )


class _Lattice:
    """The arrays that drawing at one size works in. Between frames they hold no water."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.shape = shape
        self.nodes = np.zeros((*shape, field.CHANNELS), np.float32)
        self.spans = np.tile(np.array([shape[1], 0], np.int32), (shape[0], 1))
        self.tones = np.zeros(shape, np.uint32)
        self.depths = np.zeros((2, shape[1]), np.float32)
        self.nearby = np.zeros((threads.MOST_THREADS, field.MOST_NEARBY + 1, 8))
        self._entries = np.zeros((1024, 2), np.int32)

    def tiles(self, ends: Floats, radius: float) -> field.Tiles:
        size = float(max(radius, _LEAST_TILE))
        while True:
            heads = np.full([int(side / size) + 3 for side in self.shape], -1, np.int32)
            tiles = field.Tiles(ends, size, heads, self._entries)
            needed = field.list_walls(tiles, radius)
            if needed <= len(self._entries):
                return tiles
            self._entries = np.zeros((2 * needed, 2), np.int32)


class LiquidLayer:
    def __init__(self) -> None:
        self._lattice = _Lattice((1, 1))

    def draw(
        self, context: DrawContext, frame: Frame, items: ItemsByKind, ink: Ink
    ) -> NDArray[np.bool_] | None:
        """Returns which rows of the columns it covered, which need not be drawn as drops."""
        if not (frame.droplets.state & WET).any():
            return None
        edges = [find(context, frame, of) for kind, find in barriers() if (of := items.of(kind))]
        walls = np.vstack([np.zeros((0, 4)), *edges])
        return self._paint(context, frame.scene, frame.droplets, ink, walls)

    def _paint(
        self,
        context: DrawContext,
        scene: Scene,
        drops: Columns,
        ink: Ink,
        walls: Floats,
    ) -> NDArray[np.bool_]:
        """`walls` are in pixels."""
        camera, height = context.camera, scene.world.bounds[3] - scene.world.bounds[1]
        spacing = spacing_of(scene.liquid) * camera.scale
        # Water may overlap a wall by half a step, which the wall's own stroke hides.
        step = min(max(round(spacing * 1.1), 2), max(round(3 * context.scale), 2))
        shape = context.surface.get_height() // step + 2, context.surface.get_width() // step + 2
        if self._lattice.shape != shape:
            self._lattice = _Lattice(shape)
        lattice, nodes, spans = self._lattice, self._lattice.nodes, self._lattice.spans

        radius, pace = max(RADIUS * spacing / step, _LEAST_RADIUS), math.sqrt(9.81 * height)
        a, b, c, d, e, f = (value / step for value in camera.matrix)
        brush = field.Brush(
            (a, b, c - 0.5 / step, d, e, f - 0.5 / step),  # a node is at its pixel's middle
            lag=1.0 - context.alpha,
            radius=radius,
            weight=3 / math.pi * (spacing / step / radius) ** 2,
            calm=_FOAMS[0] * pace,
            wild=_FOAMS[1] * pace,
        )
        tiles = lattice.tiles((walls - 0.5) / step, radius)
        style = _style(context, step, _MURK * height * camera.scale / step)
        if not ink.shaded:
            style = style._replace(murk=math.inf, lift=0.0)
            brush = brush._replace(foam=0.0)
        drops = drops._replace(pool=read_only(ink.shades))
        shares, covered = np.empty(len(drops.x), np.float32), np.empty(len(drops.x), bool)
        load = int(len(shares) * min(radius * radius, 100) / 2)
        setting = np.array(ink.colors, float), brush, tiles
        arrays = nodes, nodes.reshape(len(nodes), -1), spans, lattice.nearby
        try:
            for spray in (False, True):
                field.weigh(drops, brush, nodes, spray, shares)
                threads.share(field.spread, 0 if spray else load, drops, shares, *setting, *arrays)
            field.cover(drops, brush, nodes, covered)
            painting.shade(nodes, spans, style, lattice.depths, lattice.tones)
            with pixels_of(context.surface) as pixels:
                threads.share(painting.paint, load, pixels, nodes, spans, lattice.tones, style)
        finally:
            painting.wipe(nodes, spans)
        return covered


def warm_up() -> None:
    """Compile or load each kernel. It shares nothing with a window, so any thread may call it."""
    context = DrawContext(new_surface((16, 16)), Camera((0, 0), 1, (16, 16)), DARK, 1.0)
    drops = DropletTable(Clock(120)).lend()
    LiquidLayer()._paint(context, Scene(), drops, Ink(drops.pool, [DARK.wall]), np.zeros((0, 4)))
