"""A surface's memory, as kernels see it."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
import numpy as np
import pygame
from numba import extending
from numba.core import cgutils
from numpy.typing import NDArray

_MASKS = (0xFF0000, 0x00FF00, 0x0000FF, 0)
OPAQUE = 0xFF000000


class Raster(NamedTuple):
    pitch: int  # the pixel (x, y) is at y * pitch + x
    # Only left <= x < right and top <= y < bottom may be written.
    left: int
    top: int
    right: int
    bottom: int


class Pixels(NamedTuple):
    """A Raster, with its memory."""

    data: NDArray[np.uint32]  # 0xRRGGBB
    pitch: int
    left: int
    top: int
    right: int
    bottom: int


def new_surface(size: tuple[int, int]) -> pygame.Surface:
    """A surface that kernels can paint in place, with or without a display."""
    return pygame.Surface(size, 0, 32, _MASKS)


def _is_native(surface: pygame.Surface) -> bool:
    return surface.get_bitsize() == 32 and surface.get_masks()[:3] == _MASKS[:3]


def raster_of(surface: pygame.Surface) -> Raster:
    """It leaves the memory alone, which another thread may be painting."""
    clip = surface.get_clip().clip(surface.get_rect())
    pitch = surface.get_pitch() // 4 if _is_native(surface) else surface.width
    return Raster(pitch, clip.left, clip.top, clip.right, clip.bottom)


@contextlib.contextmanager
def pixels_of(surface: pygame.Surface) -> Iterator[Pixels]:
    """The surface's pixels. It cannot be blitted to until the last reference to them is gone."""
    native, raster = _is_native(surface), raster_of(surface)
    target = surface if native else new_surface(surface.get_size())
    if not native:
        target.blit(surface, (0, 0))
    is_open = raster.left < raster.right and raster.top < raster.bottom
    memory: Any = target.get_buffer() if is_open else bytearray()
    yield Pixels(np.frombuffer(memory, np.uint32), *raster)
    if not native:
        surface.blit(target.copy(), (0, 0))


def _blend(context: Any, under: Any, over: Any, weight: Any) -> Any:
    """Red and blue share one multiplication."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (under, over, share), whole = args, cgutils.int32_t
        rest, color = builder.sub(whole(256), share), whole(OPAQUE)
        for mask in (0xFF00FF, 0x00FF00):
            old = builder.mul(builder.and_(under, whole(mask)), rest)
            new = builder.mul(builder.and_(over, whole(mask)), share)
            rounded = builder.add(builder.add(old, new), whole(mask // 255 * 128))
            color = builder.or_(color, builder.and_(builder.lshr(rounded, whole(8)), whole(mask)))
        return color

    return numba.uint32(numba.uint32, numba.uint32, numba.uint32), generate


# blend(under, over, weight): `over` laid on `under`, with a weight from 0 to 256. As Python it
# would be widened to 64 bits, which halves the pixels in a vector.
blend: Any = extending.intrinsic(_blend)
