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
_SETTLED = 4  # frames, after which a pixel is put right whatever the slack
_BATCH = 8192  # colours matched at a time


def _packed(picture: pygame.Surface) -> NDArray[np.uint32]:
    """Rows of 0xRRGGBB."""
    pixels: NDArray[np.uint32] = (
        np.frombuffer(pygame.image.tobytes(picture, "BGRA"), "<u4") & 0xFFFFFF
    )
    return pixels.reshape(picture.get_height(), picture.get_width())


def _channels(colors: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return np.stack((colors >> 16, colors >> 8, colors), axis=-1).astype(np.uint8)


def _as_seen(colors: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Stretched at the dark end, where a halo fades into the sky and steps show most."""
    return np.sqrt(colors.astype(np.float32) * 255)


def shared_palette(samples: Iterable[pygame.Surface]) -> NDArray[np.uint8]:
    """Rows of red, green and blue that suit all of the pictures."""
    weighted = []
    for picture in samples:
        colors, counts = np.unique(_packed(picture), return_counts=True)
        # Weighted a little below their counts, the sky's few shades leave colours for the rest.
        every = np.repeat(colors, (counts**0.8).astype(int))
        weighted.append(every[:: len(every) // _SWATCH + 1].copy())
    swatch = Image.fromarray(
        np.rint(_as_seen(_channels(np.concatenate(weighted)))).astype(np.uint8)[None]
    )
    chosen = swatch.quantize(_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=100).getpalette()
    return (
        np.rint(np.array(chosen, np.float64) ** 2 / 255).astype(np.uint8).reshape(-1, 3)[:_COLORS]
    )


class _Matcher:
    """Finds each colour's nearest in a palette, once. Pillow's own keeps only six bits of each
    channel, which bands a dark sky.
    """

    def __init__(self, palette: NDArray[np.uint8]) -> None:
        self._palette = np.ascontiguousarray(_as_seen(palette).T)
        self._nearest = np.full(1 << 24, _UNCHANGED, np.uint8)

    def indices(self, pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        new = np.unique(pixels[self._nearest[pixels] == _UNCHANGED])
        lengths = (self._palette**2).sum(axis=0)
        for start in range(0, len(new), _BATCH):
            colors = new[start : start + _BATCH]
            # Not a matrix product, whose threads spin for longer than this takes.
            products = np.einsum("ik,kj->ij", _as_seen(_channels(colors)), self._palette)
            distances = lengths - 2 * products
            self._nearest[colors] = distances.argmin(axis=1)
        return self._nearest[pixels]


class _Screen:
    """What a viewer shows so far, and so which pixels the next frame must change."""

    def __init__(self, palette: NDArray[np.uint8], shape: tuple[int, ...], slack: float) -> None:
        colors = palette.astype(np.float64)
        apart = np.linalg.norm(colors[:, None] - colors, axis=2)
        light = apart[colors.sum(axis=1).argmin()]
        self._too_far = np.ones((256, 256), np.bool_)
        self._too_far[: len(colors), : len(colors)] = apart > slack * np.minimum.outer(light, light)
        self._shown = self._last = np.full(shape, _UNCHANGED, np.uint8)
        self._steady = np.zeros(shape, np.uint8)  # frames for which a pixel has kept its colour

    def patch(self, now: NDArray[np.uint8]) -> NDArray[np.uint8]:
        self._steady = (self._steady + 1) * (now == self._last)
        settled = (self._steady == _SETTLED) & (now != self._shown)
        changed = self._too_far[now, self._shown] | settled
        self._shown, self._last = np.where(changed, now, self._shown), now
        return np.where(changed, now, _UNCHANGED)


def write_gif(
    file: BinaryIO, pictures: Iterable[pygame.Surface], palette: NDArray[np.uint8], slack: float = 0
) -> None:
    """With `slack`, a flickering pixel stays as it is until its colour is wrong by that share of
    its brightness. That hides in sparkling water, and shrinks the file.
    """
    matcher, screen = _Matcher(palette), None
    for picture in pictures:
        now = matcher.indices(_packed(picture))
        if screen is None:
            screen, first = _Screen(palette, now.shape, slack), Image.fromarray(now)
            first.putpalette(palette.tobytes().ljust(768, b"\0"))
            file.writelines(GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})[0])
        patch = screen.patch(now)
        top, bottom = _extent((patch != _UNCHANGED).any(axis=1))
        left, right = _extent((patch != _UNCHANGED).any(axis=0))
        options = {"duration": 1000 // FRAME_RATE, "disposal": 1, "transparency": _UNCHANGED}
        cropped = Image.fromarray(patch[top:bottom, left:right])
        file.writelines(GifImagePlugin.getdata(cropped, (left, top), **options))
    file.write(b";")


def _extent(flags: NDArray[np.bool_] | np.bool_) -> tuple[int, int]:
    """From the first true flag to past the last. A frame holds one pixel at least."""
    places = np.flatnonzero(flags)
    return (int(places[0]), int(places[-1]) + 1) if len(places) else (0, 1)
