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
