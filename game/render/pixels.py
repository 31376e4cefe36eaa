"""A surface's memory, as kernels see it."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.numerics.jit import inline

_MASKS = (0xFF0000, 0x00FF00, 0x0000FF, 0)
OPAQUE = 0xFF000000


class Pixels(NamedTuple):
    data: NDArray[np.uint32]  # 0xRRGGBB; the pixel (x, y) is at y * pitch + x
    pitch: int
    # Only left <= x < right and top <= y < bottom may be written.
    left: int
    top: int
    right: int
    bottom: int


def new_surface(size: tuple[int, int]) -> pygame.Surface:
    """A surface that kernels can paint in place, with or without a display."""
    return pygame.Surface(size, 0, 32, _MASKS)


@contextlib.contextmanager
def pixels_of(surface: pygame.Surface) -> Iterator[Pixels]:
    """The surface's pixels. It cannot be blitted to until the last reference to them is gone."""
    native = surface.get_bitsize() == 32 and surface.get_masks()[:3] == _MASKS[:3]
    target = surface if native else new_surface(surface.get_size())
    if not native:
        target.blit(surface, (0, 0))
    clip = surface.get_clip().clip(surface.get_rect())
    memory: Any = target.get_buffer() if clip else bytearray()
    data = np.frombuffer(memory, np.uint32)
    yield Pixels(data, target.get_pitch() // 4, clip.left, clip.top, clip.right, clip.bottom)
    if not native:
        surface.blit(target.copy(), (0, 0))


@inline
def blend(under: Any, over: Any, weight: Any) -> Any:
    """`over` laid on `under` with a weight from 0 to 256. Red and blue share one multiplication."""
    rest = 256 - weight
    red_blue = (under & 0xFF00FF) * rest + (over & 0xFF00FF) * weight + 0x800080
    green = (under & 0x00FF00) * rest + (over & 0x00FF00) * weight + 0x008000
    return ((red_blue & 0xFF00FF00) | (green & 0x00FF0000)) >> 8 | OPAQUE
