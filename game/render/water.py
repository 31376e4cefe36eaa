"""Draws the droplets, from one to millions, at a bounded cost.

Every droplet in view adds to a smooth mist. On top of it they are painted drop by drop, as many
as the frame can afford: all of them in a small scene, and in a large one all that fly alone and
a share of those in a crowd. Each measure changes smoothly with the count, so nothing pops.
"""

import bisect
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.components import Columns, Floats
from game.numerics import threads
from game.render import drops, mist
from game.render.camera import Camera, Size
from game.render.commands import submit
from game.render.halo import Halo, no_halo
from game.render.palette import Palette, Rgb
from game.render.pixels import pixels_of

ALL_DRAWN = 16_000  # up to so many droplets in view, every one is painted as a drop
FEWEST_DRAWN = 800
_THRIFTY_DROPS, _THRIFTY_SAMPLE = 5_000, 400_000
MIST_FROM = 300  # droplets in view; fewer leave no mist, and cost no pass over the screen
SHUTTER = 1 / 60  # s of its path that a drop's tail shows
RAMP_STEPS = 64
_TAIL_FADE, _BEAD_TAIL_FADE = 0.72, 0.25
_BEAD_GLARE = 0.2
_LEAST_BEAD = 1.0  # pixels
_OVERDRAW = 2  # drops may cover the view so many times; zoomed far in, each covers all of it
_PIXELS_A_ROW = 8  # that cost about as much as one row of a kernel that `threads` shares out
_MOST_CELLS = 16_000_000  # over all threads, at 8 bytes each

Sprites = NDArray[np.float32]  # a row for each drop, with the fields that `drops` lists


@dataclass(frozen=True, eq=False)
class Coloring:
    """Colours each droplet by a value, along the palette's ramp from `low` to `high`."""

    values: NDArray[Any]  # one for each row of the columns
    low: float
    high: float

    def shades(self) -> NDArray[np.int32]:
        steps = (self.values - self.low) * (RAMP_STEPS / ((self.high - self.low) or 1.0))
        shades: NDArray[np.int32] = np.fmin(np.fmax(steps, 0), RAMP_STEPS - 1).astype(np.int32)
        return shades


@dataclass(frozen=True, eq=False)
class Spray:
    """The droplets to draw."""

    columns: Columns
    shades: NDArray[np.int32]  # for each row, an index into `colors`, or -1 to leave it out
    colors: NDArray[np.int64]  # 0xRRGGBB
    tick_rate: float
    bead: float = 0.0  # m; the radius of an opaque drop of liquid. With 0 it is spray, which shines
    thrifty: bool = False  # fewer drops, and the mist of a great crowd from a sample of it

    def __post_init__(self) -> None:
        if len(self.shades) != len(self.columns.x):  # the kernels check no index
            raise ValueError(f"{len(self.shades)} shades for {len(self.columns.x)} droplets")


class Gathered(NamedTuple):
    """The droplets in view. It holds until the layer's next `gather`."""

    sprites: Sprites  # the drops to paint
    counts: NDArray[np.int64]  # in each tile
    parts: int  # threads that counted them
    stride: int  # droplets that each of those stands for
    beads: bool


_NOTHING = Gathered(np.empty((0, drops.FIELDS), np.float32), np.zeros(0, np.int64), 0, 1, False)


@functools.cache
def ramp_colors(palette: Palette) -> tuple[Rgb, ...]:
    return tuple(palette.ramp_at(at / (RAMP_STEPS - 1)) for at in range(RAMP_STEPS))


def _by_count(count: int, counts: tuple[int, ...], values: tuple[float, ...]) -> float:
    """Between values by the count's logarithm, and level beyond the ends."""
    at = min(max(bisect.bisect(counts, count), 1), len(counts) - 1)
    share = math.log(count / counts[at - 1]) / math.log(counts[at] / counts[at - 1])
    return values[at - 1] + (values[at] - values[at - 1]) * min(max(share, 0.0), 1.0)


def read_only(array: Any) -> Any:
    """numba would compile a kernel once for an array that can be written, and again for this."""
    view = array.view()
    view.flags.writeable = False
    return view


def _glare(palette: Palette) -> mist.Glare:
    return mist.Glare(0xFFFFFF, 0.66, True) if palette.dark else mist.Glare(0x041838, 0.5, False)


def _drops_a_tile(counts: NDArray[np.int64], budget: int) -> float:
    """The most that each tile may paint for all to fit the budget."""
    if (wet := np.count_nonzero(counts)) >= budget:
        return float(budget / wet)
    rising = np.sort(counts[counts > 0])
    spent = np.cumsum(rising) + rising * np.arange(len(rising) - 1, -1, -1)
    return float(np.interp(budget, np.append(0, spent), np.append(0, rising)))


def _rank_limits(counts: NDArray[np.int64], budget: int) -> NDArray[np.int32]:
    limits = np.full(len(counts), drops.RANKS, np.int32)
    if counts.sum() > budget:
        limits[:] = (
            np.minimum(_drops_a_tile(counts, budget) / np.maximum(counts, 1), 1) * drops.RANKS
        )
    limits[mist.UNSEEN] = 0
    return limits


class _Workspace:
    """The arrays that drawing at one size works in. Pages that are never used cost nothing."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.across, self.down = (math.ceil(side / mist.TILE) + 2 for side in size)
        tiles, line = self.across * self.down, self.across * 8
        self.threads = max(min(threads.available(), _MOST_CELLS // (tiles * 64)), 1)
        self.counts = mist.Histogram(
            np.zeros((self.threads, tiles * 64), np.int64),
            np.zeros((self.threads, tiles), np.int32),
            np.zeros((self.threads, mist.BLOCK + mist.LOOK_AHEAD), np.int32),
        )
        self.lines = mist.Lines(
            np.zeros((self.threads, 2, line), np.int64),
            np.zeros((self.threads, line), np.uint32),
            np.zeros((self.threads, 2, 2 * line), np.uint32),
        )
        self.no_halo = no_halo(self.across, self.down)
        self.chosen = np.empty((self.threads, 2 * ALL_DRAWN), np.int32)
        self.sprites = np.empty((*self.chosen.shape, drops.FIELDS), np.float32)

    def share(self, kernel: Any, rows: float, *args: Any) -> list[Any]:
        return threads.share(kernel, min(int(rows), self.threads * threads.ROWS_PER_THREAD), *args)


class WaterLayer:
    """Solids go between its mist and its drops: mist never hides them, and water on them shows."""

    def __init__(self) -> None:
        self._workspace = _Workspace((1, 1))
        self._tiles = np.empty(0, np.int32)
        self._halo = Halo()

    def gather(
        self, size: Size, spray: Spray, camera: Camera, alpha: float, scale: float = 1.0
    ) -> Gathered:
        """The only step that reads the droplets. `alpha` is the share of the last tick to show."""
        rows, beads = len(spray.shades), spray.bead > 0
        if not rows:
            return _NOTHING
        if self._workspace.size != size:
            self._workspace = _Workspace(size)
        if len(self._tiles) < rows:
            self._tiles = np.empty(2 * rows, np.int32)
        work, c = self._workspace, spray.columns
        columns = c.x, c.y, c.step_x, c.step_y, c.diameter, c.id, spray.shades
        droplets = mist.DrawnDroplets._make([*map(read_only, columns), self._tiles])
        thinned = spray.thrifty and not beads
        stride = max(rows // _THRIFTY_SAMPLE, 1) if thinned else 1
        view = mist.ScreenTransform(
            camera.matrix, float(camera.scale), 1.0 - alpha, *work.size, work.across, stride
        )
        ink = mist.inks(spray.colors if rows > MIST_FROM and not beads else spray.colors[:0])
        parts = len(work.share(mist.gather, rows, droplets, view, ink, work.counts))
        counts = work.counts.tiles[:parts].sum(axis=0, dtype=np.int64)
        seen = int(counts.sum()) * stride
        if not seen:
            return _NOTHING
        style = drops.DropStyle(
            least_radius=scale
            * _by_count(seen, (200, 3_000, 20_000, 500_000), (2.3, 1.35, 0.85, 0.7)),
            opacity=_by_count(seen, (200, 20_000, 500_000), (1.0, 0.65, 0.7)),
            shutter=SHUTTER * spray.tick_rate,
            longest_tail=scale * _by_count(seen, (20_000, 500_000), (16.0, 10.0)),
            turn=camera.omega / spray.tick_rate,
            pivot=camera.to_pixel(camera.pivot),
        )
        if beads:
            radius = max(spray.bead * camera.scale, _LEAST_BEAD * scale)
            style = style._replace(least_radius=radius, opacity=1.3, longest_tail=3 * radius)
        budget = max(round(ALL_DRAWN * min(ALL_DRAWN / seen, 1) ** 0.7), FEWEST_DRAWN)
        limits = _rank_limits(counts, min(budget, _THRIFTY_DROPS) if thinned else budget)
        made = work.share(
            drops.choose,
            rows,
            droplets,
            view,
            style,
            spray.colors,
            limits,
            work.chosen,
            work.sprites,
        )
        sprites = np.concatenate([work.sprites[part, :count] for part, count in enumerate(made)])
        return Gathered(sprites, counts, parts, stride, beads)

    def draw_mist(
        self,
        surface: pygame.Surface,
        gathered: Gathered,
        palette: Palette,
        walls: Callable[[], Floats] | None,
    ) -> None:
        """`walls` gives the segments, in pixels, that no glow shows through. None means no glow."""
        seen = int(gathered.counts.sum()) * gathered.stride
        if not gathered.beads and seen > MIST_FROM:
            glow = _by_count(seen, (MIST_FROM, 1_000, 50_000, 300_000), (0.0, 0.42, 0.42, 0.0))
            glow *= 1.0 if palette.dark else 0.5
            edges = walls() if glow and walls else None
            submit(self._shade, surface, gathered, palette, glow, edges)

    def _shade(
        self,
        surface: pygame.Surface,
        gathered: Gathered,
        palette: Palette,
        glow: float,
        walls: Floats | None,
    ) -> None:
        sprites, counts, parts, stride, _ = gathered
        work, seen = self._workspace, int(counts.sum()) * stride
        # Like a camera's exposure: the more water in view, the less each droplet counts.
        mean = 4 * seen / (work.size[0] * work.size[1])
        gain = _by_count(seen, (MIST_FROM, ALL_DRAWN, 80_000), (0.0, 0.85, 1.9)) / (1 + 1.5 * mean)
        light = work.no_halo
        if walls is not None:
            light = self._halo.of(sprites, work.across, work.down, glow, walls)
        style = mist.MistStyle(gain * stride, _glare(palette), light)
        spans = mist.wet_spans(counts.reshape(work.down, work.across))
        cells = work.counts.cells[:parts]
        area = int((spans[:, 2] - spans[:, 1]).sum()) * mist.TILE
        with pixels_of(surface) as pixels:
            work.share(mist.shade, area / _PIXELS_A_ROW, pixels, cells, spans, style, work.lines)

    def draw_drops(self, surface: pygame.Surface, gathered: Gathered, palette: Palette) -> None:
        if not len(sprites := gathered.sprites):
            return
        area = float(sprites[:, drops.AREA].sum())
        most = _OVERDRAW * max(self._workspace.size[0] * self._workspace.size[1], 1_500_000)
        if area > most:
            order = np.argsort(sprites[:, drops.RANK], kind="stable")
            afforded = np.searchsorted(np.cumsum(sprites[order, drops.AREA]), most)
            sprites = sprites[np.sort(order[: afforded + 1])]
        sprites = drops.from_the_top(sprites, surface.get_height())
        glare, fade = _glare(palette), _TAIL_FADE
        if gathered.beads:
            glare, fade = glare._replace(most=_BEAD_GLARE), _BEAD_TAIL_FADE
        with pixels_of(surface) as pixels:
            self._workspace.share(drops.paint, area / _PIXELS_A_ROW, pixels, sprites, glare, fade)
