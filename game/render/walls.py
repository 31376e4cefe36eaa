"""Walls. Those that stand still are cut into stencils once, so a frame only paints through them."""

import math
import operator
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

import numpy as np

from game.engine import queries
from game.engine.simulation import Simulation
from game.render import draw
from game.render.context import DrawContext
from game.render.palette import Palette, Rgb, faded
from game.render.pixels import pixels_of
from game.render.stencil import Floats, Stencil
from game.scene.items import Wall
from game.scene.scene import Scene

WIDTH = 4.0  # pixels
SPRINGY = 0.8  # a wall this elastic has a colour of its own
_PLAIN, _BOUNCY, _OWN = range(3)


def _finish(wall: Wall, own: Collection[str]) -> int:
    return _OWN if wall.name in own else _BOUNCY if wall.elasticity >= SPRINGY else _PLAIN


def _colors(palette: Palette) -> tuple[Rgb, Rgb, Rgb]:
    return palette.wall, palette.springy, palette.own


def wall_segments(wall: Wall) -> list[tuple[float, ...]]:
    ends = [*wall.points[1:], wall.points[0]]
    return [(*start, *end) for start, end in zip(wall.points, ends[: wall.segments], strict=False)]


def _differences(
    before: Sequence[Wall], after: Sequence[Wall]
) -> tuple[dict[int, Wall], dict[int, Wall]]:
    """The walls that have gone and those that have come, by id(). A drag keeps their order."""
    if len(before) == len(after):
        differs = list(map(operator.is_not, before, after))
        before, after = list(compress(before, differs)), list(compress(after, differs))
    old, new = (dict(zip(map(id, walls), walls, strict=True)) for walls in (before, after))
    gone = {key: wall for key, wall in old.items() if key not in new}
    return gone, {key: wall for key, wall in new.items() if key not in old}


class _Sheet:
    """Some walls, and their stencils for the last view that they were drawn in."""

    def __init__(self) -> None:
        self.walls: dict[int, Wall] = {}  # by id(); holding a wall keeps its id from being reused
        self._segments: Floats = np.empty((0, 4))
        self._owners = np.empty((0, 2), np.int64)  # of each segment: its wall's id and finish
        self._stencils: dict[int, Stencil] = {}
        self._cut_for: object = None

    def add(self, walls: Iterable[Wall], own: Collection[str]) -> None:
        added = {id(wall): wall for wall in walls}
        if added:
            segments = [segment for wall in added.values() for segment in wall_segments(wall)]
            owners = [(key, _finish(wall, own)) for key, wall in added.items()]
            repeated = np.repeat(owners, [wall.segments for wall in added.values()], axis=0)
            self.walls |= added
            self._segments = np.concatenate((self._segments, segments))
            self._owners = np.concatenate((self._owners, repeated))
            self._cut_for = None

    def remove(self, keys: Collection[int]) -> None:
        if keys:
            for key in keys:
                del self.walls[key]
            kept = ~np.isin(self._owners[:, 0], list(keys))
            self._segments, self._owners = self._segments[kept], self._owners[kept]
            self._cut_for = None

    def draw(self, context: DrawContext, opacity: float) -> None:
        if not self.walls:
            return
        with pixels_of(context.surface) as pixels:
            view = context.camera, context.scale, len(pixels.data), pixels[1:]
            if self._cut_for != view:
                self._cut_for = view
                ends = context.camera.to_pixels(self._segments).reshape(-1, 4)
                finishes = self._owners[:, 1]
                for finish in {*np.flatnonzero(np.bincount(finishes)).tolist(), *self._stencils}:
                    stencil = self._stencils.setdefault(finish, Stencil())
                    stencil.cut_segments(pixels, ends[finishes == finish], WIDTH * context.scale)
            for finish, stencil in sorted(self._stencils.items()):
                stencil.paint(pixels, faded(_colors(context.palette)[finish], opacity))


class WallLayer:
    """A wall in hand is a new object each frame. It stays on the fresh sheet, so that dragging it
    never cuts the others again. One that outlasts a change to the scene has settled.
    """

    def __init__(self) -> None:
        self._settled, self._fresh = _Sheet(), _Sheet()
        self._walls: Sequence[Wall] = ()
        self._displaced: frozenset[str] = frozenset()
        self._own: frozenset[str] = frozenset()
        self._turning: list[Wall] = []
        self._moving: dict[int, Floats] = {}  # the segments of displaced walls, by finish

    def draw(
        self, context: DrawContext, sim: Simulation, walls: Sequence[Wall], own: frozenset[str]
    ) -> None:
        displaced = queries.displaced_walls(sim)
        if own != self._own:
            self._settled, self._fresh, self._walls, self._own = _Sheet(), _Sheet(), (), own
            self._turning = []
        if walls is not self._walls or displaced != self._displaced:
            self._follow(sim.scene, walls, displaced)
        self._moving = self._displaced_segments(sim, context.alpha)
        self._paint(context, 1.0)

    def draw_again(self, context: DrawContext) -> None:
        """Thinly, over the drops. Water slides on a wall's very line, and would hide it."""
        self._paint(context, 0.6)
        for wall in self._turning:
            _draw_pivot(context, wall)

    def _paint(self, context: DrawContext, opacity: float) -> None:
        self._settled.draw(context, opacity)
        self._fresh.draw(context, opacity)
        for finish, ends in self._moving.items():
            context.stroke(ends, faded(_colors(context.palette)[finish], opacity), WIDTH)

    def _follow(self, scene: Scene, walls: Sequence[Wall], displaced: frozenset[str]) -> None:
        gone, come = _differences(self._walls, walls)
        self._turning = [wall for wall in self._turning if id(wall) not in gone]
        self._turning += [wall for wall in come.values() if wall.omega]
        for name in displaced ^ self._displaced:
            if name in scene and isinstance(wall := scene[name], Wall):
                gone[id(wall)] = come[id(wall)] = wall
        self._walls, self._displaced = walls, displaced
        self._settled.remove([key for key in gone if key in self._settled.walls])
        self._settled.add(
            (wall for key, wall in self._fresh.walls.items() if key not in gone), self._own
        )
        self._fresh.remove(list(self._fresh.walls))
        sheet = self._fresh if self._settled.walls else self._settled
        sheet.add((wall for wall in come.values() if wall.name not in displaced), self._own)

    def _displaced_segments(self, sim: Simulation, alpha: float) -> dict[int, Floats]:
        strokes: dict[int, list[Floats]] = {}
        for name in self._displaced:
            wall = sim.scene[name]
            assert isinstance(wall, Wall)
            ends = draw.joined(queries.wall_points(sim, name, alpha), wall.closed)
            strokes.setdefault(_finish(wall, self._own), []).append(ends)
        return {finish: np.concatenate(parts) for finish, parts in sorted(strokes.items())}


def _draw_pivot(context: DrawContext, wall: Wall) -> None:
    """A pin, with an arrow round it that shows which way the wall turns."""
    hub = wall.hub
    if not context.shows((*hub, *hub)):
        return
    surface, palette, scale = context.surface, context.palette, context.scale
    center, way = context.camera.to_pixel(hub), math.copysign(1, wall.omega)
    draw.disc(surface, center, 6.5 * scale, palette.metal)
    draw.disc(surface, center, 2.6 * scale, palette.outside)
    path = draw.arc_points(center, 13 * scale, 90 - 65 * way, 90 + 40 * way)
    tip = draw.arc_points(center, 13.5 * scale, 90, 90 + 72 * way)[-1]
    draw.polyline(surface, path, faded(palette.metal, 0.8), 1.3 * scale)
    draw.arrow(surface, tuple(path[-1]), tuple(tip), palette.metal, 1.3 * scale)
