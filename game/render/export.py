"""Writes a scene or a replay as a PNG, a GIF or an MP4, with no window."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

import pygame
from PIL import Image

from game.base import limits
from game.base.errors import InputError
from game.base.files import writing_whole
from game.render import gif, mp4
from game.render.camera import Size
from game.render.film import Film
from game.render.palette import PALETTES
from game.scene.params import shown, suggestion
from game.scene.scene import Scene

Progress = Callable[[int, int], None]  # how much is done, and of how much

SIZES = {".png": (1280, 720), ".gif": (640, 360), ".mp4": (1280, 720)}
SECONDS = {".png": 3.0, ".gif": 5.0, ".mp4": 5.0}  # of a scene; a replay plays to its end
_WHOLE = 1000  # progress is counted in thousandths
_PALETTE_SAMPLES = 16


def save_picture(surface: pygame.Surface, path: Path) -> None:
    """As a PNG, whole or not at all."""
    with writing_whole(path) as file:
        _image(surface).save(file, "PNG")


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


def export(
    source: Scene | Path,
    output: Path,
    *,
    seconds: float | None = None,
    size: Size | None = None,
    theme: str = "dark",
    progress: Progress | None = None,
) -> None:
    """Draw a scene, or the replay at a path with its pointer and what the editor showed.

    The suffix of `output` picks the format. A PNG shows the last moment.
    """
    kind = output.suffix.lower()
    if kind not in SIZES:
        raise InputError(f"{output}: the name must end in .png, .gif or .mp4")
    if theme not in PALETTES:
        raise InputError(f"no theme is named {shown(theme)}; {suggestion(theme, PALETTES)}")
    size = _checked_size(size or SIZES[kind])
    if kind == ".mp4":
        mp4.require_av()
        size = mp4.even(size)
    if seconds is None and isinstance(source, Scene):
        seconds = SECONDS[kind]
    new_film = functools.partial(Film, source, seconds, size, PALETTES[theme])
    film = new_film()
    _check_length(film, kind)

    def frames(film: Film, rate: int, start: float = 0, end: float = 1) -> Iterator[float]:
        for share in film.play(rate):
            yield share
            if progress:
                progress(round(_WHOLE * (start + (end - start) * share)), _WHOLE)

    with writing_whole(output) as file:
        if kind == ".png":
            for _ in frames(film, gif.FRAME_RATE):
                pass
            _image(film.picture()).save(file, "PNG")
        elif kind == ".mp4":
            mp4.write_mp4(file, (film.picture() for _ in frames(film, mp4.FRAME_RATE)), size)
        else:
            # A rehearsal finds the colours, so that no frame has to be kept.
            palette = gif.shared_palette(_samples(film, frames(film, gif.FRAME_RATE, end=0.25)))
            film = new_film()
            gif.write_gif(
                file, (film.picture() for _ in frames(film, gif.FRAME_RATE, 0.25)), palette
            )


def _samples(film: Film, shares: Iterator[float]) -> Iterator[pygame.Surface]:
    taken = -1
    for share in shares:
        if int(share * _PALETTE_SAMPLES) > taken:
            taken = int(share * _PALETTE_SAMPLES)
            yield film.picture()


def _checked_size(size: Size) -> Size:
    if not all(1 <= side <= limits.PICTURE_SIDE for side in size):
        raise InputError(
            f"a picture of {size[0]}x{size[1]}: "
            f"the limits are 1 to {limits.PICTURE_SIDE} pixels a side"
        )
    return size


def _check_length(film: Film, kind: str) -> None:
    most = limits.REPLAY_TICKS / film.tick_rate
    most = min(most, {".gif": limits.GIF_SECONDS, ".mp4": limits.MP4_SECONDS}.get(kind, most))
    if not 0 <= film.length <= most:
        raise InputError(
            f"{film.length:g} seconds: the limits for a {kind} are 0 to {most:,.0f} seconds; "
            "choose how many with --seconds"
        )
