"""Draws the README's opening GIF, of the scene `garden`.

python tools/readme_pictures.py
"""

import io
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import pygame  # noqa: E402

from game.base.files import write_whole  # noqa: E402
from game.render import gif  # noqa: E402
from game.render.film import Film  # noqa: E402
from game.render.palette import DARK  # noqa: E402
from game.scene.reading import load_scene  # noqa: E402

GIF = ROOT / "docs/pictures/garden.gif"
SIZE = (720, 405)
FIRST_FRAME = 58  # some pages show only this one, so the water is already in full flight
LAST_SECOND = 7.5
MOST_BYTES = 3_000_000
SLACKS = (0.1, 0.2, 0.25, 0.3, 0.35, 0.4)  # the least that fits is used


def frames() -> Iterator[pygame.Surface]:
    film = Film(load_scene("garden"), LAST_SECOND, SIZE, DARK)
    for _ in itertools.islice(film.play(gif.FRAME_RATE), FIRST_FRAME, None):
        yield film.picture().copy()


def main() -> None:
    pictures = list(frames())
    palette = gif.shared_palette(pictures[::10])
    for slack in SLACKS:
        file = io.BytesIO()
        gif.write_gif(file, pictures, palette, slack)
        if file.tell() < MOST_BYTES:
            write_whole(GIF, file.getvalue())
            print(f"{len(pictures)} frames in {file.tell():,} bytes, with a slack of {slack}")
            return
    sys.exit(f"{GIF} does not fit in {MOST_BYTES:,} bytes: show less time")


if __name__ == "__main__":
    main()
