"""Keeps track of what other programs do to the file of the scene that is open."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from game.scene.reading import load_scene
from game.scene.scene import Scene

_LOOK_EVERY = 0.2  # s
_PATIENCE = 1.0  # s, for a file that has shrunk: its writer may have paused half way


class _Stamp(NamedTuple):
    modified: int  # ns
    size: int
    inode: int


class SceneFile:
    """Made when the file holds just what the window does."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._since_look = 0.0  # s
        self._quiet = 0.0  # s for which it has stayed the same
        # The file as it was when it matched the window, when last read, and when last seen.
        self._ours = self._read = self._seen = self._stamp()

    @property
    def changed(self) -> bool:
        """Whether saving would overwrite another program's work."""
        return self._stamp() not in (self._ours, None)

    def has_news(self, elapsed: float) -> bool:
        """Whether it has changed since it was read, and its writer seems to have finished."""
        self._since_look += elapsed
        if self._since_look < _LOOK_EVERY:
            return False
        before, now = self._seen, self._stamp()
        self._quiet = self._quiet + self._since_look if now == before else 0.0
        self._since_look, self._seen = 0.0, now
        if now is None or now == self._read or not now.size:
            return False
        shrunk = self._read is not None and now.size < self._read.size
        return self._quiet > (_PATIENCE if shrunk else 0.0)

    def read(self) -> Scene | None:
        """None if it was written to meanwhile, which is news again. Raises InputError."""
        if self._path is None:
            return None
        self._read = self._seen
        scene = load_scene(self._path)
        return scene if self._stamp() == self._read else None

    def accept(self) -> None:
        """The window now holds what was last read."""
        self._ours = self._read

    def disown_if_newer(self, work: datetime) -> None:
        """The window holds work from that time, which knows nothing of a later file."""
        if self._ours is not None and self._ours.modified / 1e9 > work.timestamp():
            self._ours = None

    def _stamp(self) -> _Stamp | None:
        try:
            status = self._path.stat() if self._path and self._path.is_file() else None
        except OSError:
            return None
        return _Stamp(status.st_mtime_ns, status.st_size, status.st_ino) if status else None
