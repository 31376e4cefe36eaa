"""Writes a GIF a frame at a time, with one palette, and only what changes from frame to frame."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

FRAME_RATE = 25  # a GIF's delays are whole hundredths of a second
_COLORS = 255
_UNCHANGED = 255  # the one index left over is transparent
_SWATCH = 2500  # colours kept from each sample
_BATCH = 8192  # colours matched at a time


def _packed(picture: pygame.Surface) -> NDArray[np.uint32]:
    """Rows of 0xRRGGBB."""
    pixels: NDArray[np.uint32] = (
        np.frombuffer(pygame.image.tobytes(picture, "BGRA"), "<u4") & 0xFFFFFF
    )
    return pixels.reshape(picture.get_height(), picture.get_width())


def _channels(colors: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return np.stack((colors >> 16, colors >> 8, colors), axis=-1).astype(np.uint8)


def shared_palette(samples: Iterable[pygame.Surface]) -> NDArray[np.uint8]:
    """Rows of red, green and blue that suit all of the pictures."""
    weighted = []
    for picture in samples:
        colors, counts = np.unique(_packed(picture), return_counts=True)
        # By the root of their counts, the sky's few shades neither crowd out the rest nor band.
        every = np.repeat(colors, np.sqrt(counts).astype(int))
        weighted.append(every[:: len(every) // _SWATCH + 1].copy())
    swatch = Image.fromarray(_channels(np.concatenate(weighted))[None])
    chosen = swatch.quantize(_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=100).getpalette()
    return np.array(chosen, np.uint8).reshape(-1, 3)[:_COLORS]


class _Matcher:
    """Finds each colour's nearest in a palette, once. Pillow's own keeps only six bits of each
    channel, which bands a dark sky.
    """

    def __init__(self, palette: NDArray[np.uint8]) -> None:
        self._palette = np.ascontiguousarray(palette.T, np.float32)
        self._nearest = np.full(1 << 24, _UNCHANGED, np.uint8)

    def indices(self, pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        new = np.unique(pixels[self._nearest[pixels] == _UNCHANGED])
        lengths = (self._palette**2).sum(axis=0)
        for start in range(0, len(new), _BATCH):
            colors = new[start : start + _BATCH]
            # Not a matrix product, whose threads spin for longer than this takes.
            products = np.einsum("ik,kj->ij", _channels(colors).astype(np.float32), self._palette)
            distances = lengths - 2 * products
            self._nearest[colors] = distances.argmin(axis=1)
        return self._nearest[pixels]


def write_gif(
    file: BinaryIO, pictures: Iterable[pygame.Surface], palette: NDArray[np.uint8]
) -> None:
    matcher, before = _Matcher(palette), None
    for picture in pictures:
        now = matcher.indices(_packed(picture))
        if before is None:
            first = Image.fromarray(now)
            first.putpalette(palette.tobytes().ljust(768, b"\0"))
            file.writelines(GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})[0])
            before = np.full_like(now, _UNCHANGED)
        changed = now != before
        top, bottom = _extent(changed.any(axis=1))
        left, right = _extent(changed.any(axis=0))
        patch = Image.fromarray(np.where(changed, now, _UNCHANGED)[top:bottom, left:right])
        options = {"duration": 1000 // FRAME_RATE, "disposal": 1, "transparency": _UNCHANGED}
        file.writelines(GifImagePlugin.getdata(patch, (left, top), **options))
        before = now
    file.write(b";")


def _extent(flags: NDArray[np.bool_] | np.bool_) -> tuple[int, int]:
    """From the first true flag to past the last. A frame holds one pixel at least."""
    places = np.flatnonzero(flags)
    return (int(places[0]), int(places[-1]) + 1) if len(places) else (0, 1)
