"""Writes a scene or a replay as a PNG, a GIF or an MP4, with no window."""

import itertools
import math
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import pygame
from PIL import Image

from game.base import limits
from game.base.errors import InputError
from game.base.files import writing_whole
from game.render import gif, mp4
from game.render.camera import Size
from game.render.film import Film, Source
from game.render.palette import PALETTES
from game.scene.messages import shown, suggestion
from game.scene.params import Box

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


def still(source: Source, size: Size) -> Image.Image:
    return _image(Film(source, 0, size, PALETTES["dark"]).picture())


def export(
    source: Source,
    output: Path,
    *,
    start: float | None = None,
    seconds: float | None = None,
    size: Size | None = None,
    view: Box | None = None,
    theme: str = "dark",
    progress: Progress | None = None,
) -> None:
    """Draw a simulation as it steps on, a scene, or a replay with what its editor showed.

    The suffix of `output` picks the format. It begins `start` seconds in, and a PNG shows the
    last moment.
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
    if seconds is None and start is not None and kind == ".png":
        seconds = 0.0
    elif seconds is None and not isinstance(source, Path):
        seconds = SECONDS[kind]
    film = Film(source, seconds, size, PALETTES[theme], view)
    _check_length(film, kind, start or 0.0)
    lead_in = start / (start + film.length) / 2 if start else 0.0  # ticks alone are quick

    def report(share: float) -> None:
        if progress:
            progress(round(_WHOLE * (lead_in + (1 - lead_in) * share)), _WHOLE)

    def pictures(rate: int) -> Iterator[pygame.Surface]:
        for share in film.play(rate):
            yield film.picture()
            report(share)

    with writing_whole(output) as file:
        for share in film.skip(start or 0.0):
            if progress:
                progress(round(_WHOLE * lead_in * share), _WHOLE)
        if kind == ".png":
            for share in film.play(gif.FRAME_RATE):
                report(share)
            _image(film.picture()).save(file, "PNG")
        elif kind == ".mp4":
            mp4.write_mp4(file, pictures(mp4.FRAME_RATE), size)
        else:
            _write_gif(file, film, report)


def _write_gif(file: BinaryIO, film: Film, report: Callable[[float], None]) -> None:
    """One palette serves every frame, so they wait in a temporary file until all have been seen."""
    with tempfile.TemporaryFile() as spool:
        lengths, size = [], film.picture().get_size()
        for share in film.play(gif.FRAME_RATE):
            pixels = pygame.image.tobytes(film.picture(), "RGB")
            lengths.append(spool.write(zlib.compress(pixels, 1)))
            report(share / 2)
        starts = [0, *itertools.accumulate(lengths)]

        def picture(index: int) -> pygame.Surface:
            spool.seek(starts[index])
            return pygame.image.frombytes(zlib.decompress(spool.read(lengths[index])), size, "RGB")

        def pictures() -> Iterator[pygame.Surface]:
            for index in range(len(lengths)):
                yield picture(index)
                report((1 + (index + 1) / len(lengths)) / 2)

        samples = range(len(lengths) - 1, -1, -math.ceil(len(lengths) / _PALETTE_SAMPLES))
        gif.write_gif(file, pictures(), gif.shared_palette(map(picture, samples)))


def _checked_size(size: Size) -> Size:
    if not all(1 <= side <= limits.PICTURE_SIDE for side in size):
        raise InputError(
            f"a picture of {size[0]}x{size[1]}: "
            f"the limits are 1 to {limits.PICTURE_SIDE} pixels a side"
        )
    return size


def _check_length(film: Film, kind: str, start: float) -> None:
    longest = limits.REPLAY_TICKS / film.tick_rate
    if not 0 <= start <= longest:
        raise InputError(f"--from {start:g}: the limits are 0 to {longest:,.0f} seconds")
    length = film.length - start if film.runs_to_the_end else film.length
    if length < 0 and film.runs_to_the_end:
        raise InputError(f"--from {start:g}: the replay ends at {film.length:g} seconds")
    most = min(longest, {".gif": limits.GIF_SECONDS, ".mp4": limits.MP4_SECONDS}.get(kind, longest))
    if not 0 <= length <= most:
        raise InputError(
            f"{length:g} seconds: the limits for a {kind} are 0 to {most:,.0f} seconds; "
            "choose how many with --seconds"
        )
