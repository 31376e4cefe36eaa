"""The wide, faint light round a stream, worked out on a coarse grid from the drops in view."""

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render import drops, mist

_STEP = mist.TILE // 2  # pixels between the grid's points
_HALF_AT = 2.5  # drops at a point for which the halo is half as strong as it gets


def no_halo(across: int, down: int) -> NDArray[np.uint32]:
    return np.zeros((2 * down + 1, 8 * across), np.uint32)


def halo(
    sprites: NDArray[np.float32], across: int, down: int, strength: float
) -> NDArray[np.uint32]:
    """Premultiplied 0xAARRGGBB for a view of so many tiles: every fourth line of the mist's cells.

    `strength` is its opacity where the drops are thickest.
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
    for shift in (1, 1, width, width):  # weights 1, 4, 6, 4, 1 each way
        beside = sums[:, : -2 * shift] + sums[:, 2 * shift :]
        sums *= 2
        sums[:, shift:-shift] += beside
    sums *= 255 * strength / (sums[3] + 256 * 255 * _HALF_AT)
    coarse = pygame.image.frombuffer(sums.T.astype(np.uint8).tobytes(), (width, height), "BGRA")
    widened = pygame.transform.smoothscale(coarse, (8 * across, height))
    return np.frombuffer(bytearray(widened.get_buffer().raw), np.uint32).reshape(height, -1)
