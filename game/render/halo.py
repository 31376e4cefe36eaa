"""The wide, faint light round a stream, worked out on a coarse grid from the drops in view."""

import numpy as np
import pygame
from numpy.typing import NDArray

from game.components import Floats
from game.render import draw, drops, mist
from game.render.palette import BLACK, WHITE
from game.render.pixels import new_surface

_STEP = mist.TILE // 2  # pixels between the grid's points
_REACH = 2.0  # points; that of the blur
_HALF_AT = 1.0  # drops at a point for which the halo is half as strong as it gets


def no_halo(across: int, down: int) -> NDArray[np.uint32]:
    return np.zeros((2 * down + 1, 8 * across), np.uint32)


def _open(walls: Floats, width: int, height: int) -> NDArray[np.float32]:
    """For each point of the grid, 0 if its light would reach a wall, and 1 in the open."""
    mask = new_surface((width, height))
    mask.fill(WHITE)
    draw.segments(mask, (walls + mist.TILE) / _STEP + 0.5, BLACK, 2 * _REACH)
    return np.asarray(pygame.surfarray.array_red(mask).T.ravel() / 255, np.float32)


def halo(
    sprites: NDArray[np.float32], across: int, down: int, strength: float, walls: Floats
) -> NDArray[np.uint32]:
    """Premultiplied 0xAARRGGBB for a view of so many tiles: every fourth line of the mist's cells.

    `strength` is its opacity where the drops are thickest. `walls` are segments in pixels, which
    it does not reach across.
    """
    width, height = 2 * across + 1, 2 * down + 1
    x, y = (
        np.clip((sprites[:, field] + mist.TILE) / _STEP + 0.5, 0, side - 1).astype(np.intp)
        for field, side in ((drops.X, width), (drops.Y, height))
    )
    points, colors = y * width + x, sprites[:, drops.COLOR].astype(np.int32) | -0x1000000
    opacity = sprites[:, drops.OPACITY].astype(np.float64)
    weights = (opacity * (colors >> shift & 255) for shift in (0, 8, 16, 24))
    sums = np.array([np.bincount(points, each, width * height) for each in weights], np.float32)
    # Saturating after the blur would show the square that the blur covers.
    sums *= _open(walls, width, height) * (strength * 255 / 256) / (sums[3] + 255 * _HALF_AT)
    for shift in (1, 1, width, width):  # weights 1, 4, 6, 4, 1 each way
        beside = sums[:, : -2 * shift] + sums[:, 2 * shift :]
        sums *= 2
        sums[:, shift:-shift] += beside
    coarse = pygame.image.frombuffer(sums.T.astype(np.uint8).tobytes(), (width, height), "BGRA")
    widened = pygame.transform.smoothscale(coarse, (8 * across, height))
    return np.frombuffer(bytearray(widened.get_buffer().raw), np.uint32).reshape(height, -1)
