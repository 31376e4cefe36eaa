"""Walls. Those that stand still are cut into stencils once, so a frame only paints through them."""

import math
import operator
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

import numpy as np

from game.engine.frame import Frame, WallPose
from game.render import draw
from game.render.commands import submit
from game.render.context import DrawContext
from game.render.palette import Palette, Rgb, faded, rgb
from game.render.pixels import raster_of
from game.render.registry import Layer, barrier, drawing
from game.render.stencil import Floats, Stencil, cut_segments
from game.scene.items import Wall
from game.scene.params import Vec

WIDTH = 4.0  # pixels
SPRINGY = 0.8  # a wall this elastic has a colour of its own
_PLAIN, _BOUNCY, _OWN = -3, -2, -1  # any other finish is the wall's own colour, as a number
_OFF = 0.4  # the opacity of a wall that is off


def _finish(wall: Wall, own: Collection[str]) -> int:
    if wall.color:
        return int(wall.color[1:], 16)
    return _OWN if wall.name in own else _BOUNCY if wall.elasticity >= SPRINGY else _PLAIN


def _color(palette: Palette, finish: int) -> Rgb:
    themed = palette.wall, palette.springy, palette.own
    return themed[finish] if finish < 0 else rgb(f"#{finish:06x}")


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


class _Batch:
    """Some walls, and their stencils for the last view that they were drawn in."""

    def __init__(self) -> None:
        self.walls: dict[int, Wall] = {}  # by id(); holding a wall keeps its id from being reused
        self.segments: Floats = np.empty((0, 4))
        self._owners = np.empty((0, 2), np.int64)  # of each segment: its wall's id and finish
        self._stencils: dict[int, Stencil] = {}
        self._cut_for: object = None

    def add(self, walls: Iterable[Wall], own: Collection[str]) -> None:
        added = {id(wall): wall for wall in walls if wall.on}
        if added:
            segments = [segment for wall in added.values() for segment in wall_segments(wall)]
            owners = [(key, _finish(wall, own)) for key, wall in added.items()]
            repeated = np.repeat(owners, [wall.segments for wall in added.values()], axis=0)
            self.walls |= added
            self.segments = np.concatenate((self.segments, segments))
            self._owners = np.concatenate((self._owners, repeated))
            self._cut_for = None

    def remove(self, keys: Collection[int]) -> None:
        if keys:
            for key in keys:
                del self.walls[key]
            kept = ~np.isin(self._owners[:, 0], list(keys))
            self.segments, self._owners = self.segments[kept], self._owners[kept]
            self._cut_for = None

    def draw(self, context: DrawContext, opacity: float) -> None:
        if not self.walls:
            return
        raster = raster_of(context.surface)
        if self._cut_for != (view := (context.camera, context.scale, raster)):
            self._cut_for = view
            ends = context.camera.to_pixels(self.segments).reshape(-1, 4)
            finishes = self._owners[:, 1]
            self._stencils = {
                finish: cut_segments(raster, ends[finishes == finish], WIDTH * context.scale)
                for finish in np.unique(finishes).tolist()
            }
        for finish, stencil in self._stencils.items():
            submit(stencil.paint, context.surface, faded(_color(context.palette, finish), opacity))


class _WallCache:
    """A wall that is being dragged is a new object each frame. It stays in the fresh batch, so that
    dragging it never cuts the others again. One that outlasts a change to the scene has settled.
    """

    def __init__(self) -> None:
        self._settled, self._fresh = _Batch(), _Batch()
        self._walls: Sequence[Wall] = ()
        self._displaced: frozenset[str] = frozenset()
        self._own: frozenset[str] = frozenset()
        self._moving: dict[int, Floats] = {}  # the segments of displaced walls, by finish
        self._displaced_walls: list[Wall] = []
        self.turning: list[Wall] = []
        self.off: list[Wall] = []

    def update(self, context: DrawContext, frame: Frame, walls: Sequence[Wall]) -> None:
        poses = frame.of(WallPose)
        if context.own != self._own:
            self._settled, self._fresh, self._walls, self._own = _Batch(), _Batch(), (), context.own
            self.turning, self.off = [], []
        if walls is not self._walls or poses.keys() != self._displaced:
            self._follow(walls, frozenset(poses))
        strokes: dict[int, list[Floats]] = {}
        for wall in self._displaced_walls:
            ends = poses[wall.name].segments(context.alpha)
            strokes.setdefault(_finish(wall, self._own), []).append(ends)
        self._moving = {finish: np.concatenate(parts) for finish, parts in sorted(strokes.items())}

    def segments(self) -> Floats:
        return np.vstack([self._settled.segments, self._fresh.segments, *self._moving.values()])

    def paint(self, context: DrawContext, opacity: float) -> None:
        self._settled.draw(context, opacity)
        self._fresh.draw(context, opacity)
        for finish, ends in self._moving.items():
            context.stroke(ends, faded(_color(context.palette, finish), opacity), WIDTH)

    def _follow(self, walls: Sequence[Wall], displaced: frozenset[str]) -> None:
        gone, come = _differences(self._walls, walls)
        self.turning = [wall for wall in self.turning if id(wall) not in gone]
        self.turning += [wall for wall in come.values() if wall.omega]
        self.off = [wall for wall in self.off if id(wall) not in gone]
        self.off += [wall for wall in come.values() if not wall.on]
        either = displaced | self._displaced
        moved = [wall for wall in walls if wall.name in either] if either else []
        for wall in moved:
            if (wall.name in displaced) != (wall.name in self._displaced):
                gone[id(wall)] = come[id(wall)] = wall
        self._displaced_walls = [wall for wall in moved if wall.name in displaced and wall.on]
        self._walls, self._displaced = walls, displaced
        self._settled.remove([key for key in gone if key in self._settled.walls])
        self._settled.add(
            (wall for key, wall in self._fresh.walls.items() if key not in gone), self._own
        )
        self._fresh.remove(list(self._fresh.walls))
        batch = self._fresh if self._settled.walls else self._settled
        batch.add((wall for wall in come.values() if wall.name not in displaced), self._own)


@drawing(Wall, Layer.SOLIDS)
def draw_walls(context: DrawContext, frame: Frame, walls: Sequence[Wall]) -> None:
    cache = context.cache(_WallCache)
    cache.update(context, frame, walls)
    cache.paint(context, 1.0)
    for wall in cache.off:
        _draw_open_gate(context, wall, frame.of(WallPose).get(wall.name))


def _draw_open_gate(context: DrawContext, wall: Wall, pose: WallPose | None) -> None:
    points = context.camera.to_pixels(pose.points(context.alpha) if pose else wall.points)
    color, scale = faded(_color(context.palette, _finish(wall, context.own)), _OFF), context.scale
    draw.dashed(context.surface, points, color, 2.5 * scale, 5 * scale, 7 * scale, wall.closed)


@drawing(Wall, Layer.DROPS)
def draw_walls_over_drops(context: DrawContext, frame: Frame, walls: Sequence[Wall]) -> None:
    """Again, translucent: water slides on a wall's very line, and would hide it."""
    cache = context.cache(_WallCache)
    cache.paint(context, 0.6)
    for wall in cache.turning:
        _draw_pivot(context, wall)


@barrier(Wall)
def wall_edges(context: DrawContext, frame: Frame, walls: Sequence[Wall]) -> Floats:
    cache = context.cache(_WallCache)
    cache.update(context, frame, walls)
    return context.camera.to_pixels(cache.segments()).reshape(-1, 4)


def _draw_pivot(context: DrawContext, wall: Wall) -> None:
    """A pin, with an arrow round it that shows which way the wall turns."""
    hub = wall.hub
    if not context.shows((*hub, *hub)):
        return
    surface, palette, scale = context.surface, context.palette, context.scale
    center = context.camera.to_pixel(hub)
    draw.disc(surface, center, 6.5 * scale, palette.metal)
    draw.disc(surface, center, 2.6 * scale, palette.outside)
    draw_turn_arrow(context, center, wall.omega)


def draw_turn_arrow(context: DrawContext, center: Vec, omega: float) -> None:
    """Round a pixel, the way that a motor turns."""
    surface, palette, scale = context.surface, context.palette, context.scale
    way = math.copysign(1, omega)
    path = draw.arc_points(center, 13 * scale, 90 - 65 * way, 90 + 40 * way)
    tip = draw.arc_points(center, 13.5 * scale, 90, 90 + 72 * way)[-1]
    draw.polyline(surface, path, faded(palette.metal, 0.8), 1.3 * scale)
    draw.arrow(surface, tuple(path[-1]), tuple(tip), palette.metal, 1.3 * scale)
