"""Small pictures of scenes for the pickers, kept on disk.

Those of the bundled scenes are shipped. Others are made by a second process, so that running one
never holds up the window. It takes a request a line on its standard input, and ends when that ends.
"""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs
import pygame

from game.render.camera import Size
from game.render.palette import Palette
from game.scene.catalog import ASSETS

SIZE = (480, 270)  # pixels, of those that are shipped
SHIPPED = ASSETS / "pictures"
_LOOK = 3  # raise it when scenes are drawn differently, so that old pictures are not shown
_MOST_ASKED = 4  # so few requests never fill the pipe, so asking never waits


def _name(scene: Path, size: Size, palette: Palette) -> str:
    """It changes with all that the picture depends on, so a stale one is never shown."""
    digest = hashlib.blake2b(repr((_LOOK, size, palette)).encode(), digest_size=6)
    with contextlib.suppress(OSError):
        digest.update(scene.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def shipped_file(scene: Path, size: Size, palette: Palette) -> Path:
    """Where tools/gallery_pictures.py puts a picture."""
    return SHIPPED / f"{scene.stem}-{palette.name}-{_name(scene, size, palette)}.webp"


class Thumbnails:
    def __init__(self, size: Size, palette: Palette) -> None:
        self._size, self._palette = (int(size[0]), int(size[1])), palette
        self._files: dict[Path, Path] = {}
        self._ready: dict[Path, pygame.Surface] = {}
        self._asked: set[Path] = set()
        self._painter: subprocess.Popen[bytes] | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def get(self, scene: Path) -> pygame.Surface | None:
        """The picture of a scene file, or None while it is being made. This never waits."""
        if scene not in self._ready:
            if scene not in self._files:
                self._files[scene] = self._file_for(scene)
            file = self._files[scene]
            try:
                self._ready[scene] = pygame.image.load(file)
            except (OSError, pygame.error):
                self._ask(scene, file)
        return self._ready.get(scene)

    def close(self) -> None:
        """Stop making pictures. A later `get` starts again."""
        if self._painter is not None:
            self._painter.kill()
            with contextlib.suppress(OSError):
                self._painter.communicate()
        self._painter = None
        self._asked.clear()

    def _file_for(self, scene: Path) -> Path:
        if (shipped := shipped_file(scene, self._size, self._palette)).is_file():
            return shipped
        return self._folder() / f"{_name(scene, self._size, self._palette)}.png"

    def _folder(self) -> Path:
        folder = platformdirs.user_cache_path("spindrift", False) / "thumbnails"
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="spindrift-")
        return Path(self._scratch.name)

    def _ask(self, scene: Path, file: Path) -> None:
        if file.parent == SHIPPED:  # it could not be read
            self._files[scene] = self._folder() / f"{file.stem}.png"
            return
        if file in self._asked or sum(not each.exists() for each in self._asked) >= _MOST_ASKED:
            return
        self._asked.add(file)
        request = json.dumps([str(scene.absolute()), str(file), self._size, self._palette.name])
        # With no painter the pickers still work, by their titles.
        with contextlib.suppress(OSError):
            self._painter = self._painter or _start_painter()
            assert self._painter.stdin is not None
            self._painter.stdin.write(request.encode() + b"\n")
            self._painter.stdin.flush()


def _start_painter() -> subprocess.Popen[bytes]:
    search = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "game.render.thumbnail_painter"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(filter(None, search)), "NUMBA_NUM_THREADS": "1"},
    )
