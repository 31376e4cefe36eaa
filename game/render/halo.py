"""The wide, faint light round a stream: the drops in view, blurred on a coarse grid."""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from game.components import Floats
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, kernel
from game.render import drops, mist
from game.render.pixels import Raster
from game.render.stencil import cut_segments

_STEP = mist.TILE // 2  # pixels between the grid's points
_REACH = 2  # points; that of the blur
_HALF_AT = 1.0  # drops at a point for which the halo is half as strong as it gets
_CHANNELS = 4  # blue, green, red and opacity

Grid = NDArray[float32]  # flat: by row, then column, then channel


def no_halo(across: int, down: int) -> NDArray[np.uint32]:
    return np.zeros((2 * down + 1, 8 * across), np.uint32)


class Halo:
    def __init__(self) -> None:
        self._lines = no_halo(0, 0)
        self._grids = np.zeros((2, 0), float32)
        self._shadow = np.zeros(0, np.uint8)  # the points whose light would reach a wall
        self._walls: Floats | None = None  # that it was cut for

    def of(
        self, sprites: NDArray[float32], across: int, down: int, strength: float, walls: Floats
    ) -> NDArray[np.uint32]:
        """Premultiplied 0xAARRGGBB for a view of so many tiles: every fourth line of mist's cells.

        `strength` is its opacity where the drops are thickest. `walls` are segments in pixels.
        """
        width, height = 2 * across + 1, 2 * down + 1
        if self._lines.shape != (height, 8 * across):
            self._lines, self._walls = no_halo(across, down), None
            self._grids = np.zeros((2, width * height * _CHANNELS), float32)
        if self._walls is None or not np.array_equal(walls, self._walls):
            self._walls = walls
            points = Raster(width, 0, 0, width, height)
            shadow = cut_segments(points, (walls + mist.TILE) / _STEP + 0.5, 2 * _REACH)
            self._shadow = shadow.dense(width * height)
        (grid, spare), packed = self._grids, np.empty(width, np.uint32)
        _light(sprites, self._shadow, strength, grid, spare, packed, self._lines)
        return self._lines


@inline
def _splat(sprites: NDArray[float32], grid: Grid, width: int, height: int) -> None:
    for at in range(len(grid)):
        grid[at] = 0
    for sprite in sprites:
        x = int(min(max((sprite[drops.X] + mist.TILE) / _STEP + 0.5, 0.0), width - 1.0))
        y = int(min(max((sprite[drops.Y] + mist.TILE) / _STEP + 0.5, 0.0), height - 1.0))
        color, first = int(sprite[drops.COLOR]) | 255 << 24, (y * width + x) * _CHANNELS
        for channel in range(_CHANNELS):
            level = float32(color >> 8 * channel & 255)
            grid[np.uint32(first + channel)] += sprite[drops.OPACITY] * level


@inline
def _blur(source: Grid, target: Grid, step: int) -> None:
    """Binomial, with weights 1, 4, 6, 4, 1 on values that lie `step` apart."""
    a, b, c, d, e = (
        source,
        source[step:],
        source[2 * step :],
        source[3 * step :],
        source[4 * step :],
    )
    middle = target[2 * step :]
    for at in range(len(e)):
        middle[at] = (a[at] + e[at] + float32(4) * (b[at] + d[at]) + float32(6) * c[at]) / float32(
            16
        )


@inline
def _widen(points: Grid, packed: NDArray[np.uint32], line: NDArray[np.uint32]) -> None:
    """Four cells for each point, by linear interpolation of two channels at a time."""
    for at in range(len(packed)):
        color = np.int32(0)
        for channel in range(_CHANNELS):
            color |= np.int32(points[at * _CHANNELS + channel] + float32(0.5)) << 8 * channel
        packed[at] = color
    for at in range(len(packed) - 1):
        here, after = packed[at], packed[at + 1]
        for cell in range(4):
            low = np.uint32((here & 0xFF00FF) * (4 - cell) + (after & 0xFF00FF) * cell)
            high = np.uint32((here >> 8 & 0xFF00FF) * (4 - cell) + (after >> 8 & 0xFF00FF) * cell)
            line[4 * at + cell] = (low >> 2 & 0xFF00FF) | (high << 6 & 0xFF00FF00)


@kernel
def _light(
    sprites: NDArray[float32],
    shadow: NDArray[np.uint8],
    strength: float,
    grid: Grid,
    spare: Grid,
    packed: NDArray[np.uint32],
    lines: NDArray[np.uint32],
) -> None:
    height, width = len(lines), lines.shape[1] // 4 + 1
    _splat(sprites, grid, width, height)
    # Saturating after the blur would show the square that the blur covers.
    for at in range(width * height):
        point = grid[np.uint32(at * _CHANNELS) :]
        if point[_CHANNELS - 1]:
            gain = strength * (255 - shadow[at]) / (point[_CHANNELS - 1] + 255 * _HALF_AT)
            for channel in range(_CHANNELS):
                point[channel] *= gain
    _blur(grid, spare, plain(_CHANNELS))
    _blur(spare, grid, width * _CHANNELS)
    for row in range(height):
        _widen(grid[row * width * _CHANNELS :], packed, lines[row])
