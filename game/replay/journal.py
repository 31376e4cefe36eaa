"""The journals: every window's recording on disk, and the unsaved work that a crash leaves there.

Beside an open journal is a marker, which its window holds a lock on and removes when it closes.
The system lets go of the lock when a process dies, so a marker that can be locked means a crash.
"""

import contextlib
import io
import os
import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import msgspec
import platformdirs

from game.base.errors import InputError
from game.base.locks import lock
from game.replay.reading import SUFFIX, read_replay
from game.scene.scene import Scene

FORMAT = 1  # of a marker
KEPT_FILES = 50
KEPT_BYTES = 512 * 2**20

_MARKER = ".open"


class _Versioned(msgspec.Struct, frozen=True):
    format: int = FORMAT


class Work(_Versioned, frozen=True):
    """What a marker says of the scene at the end of its journal."""

    source: bytes | None = None  # the scene's file, as the system names it
    unsaved: bool = False
    transient: tuple[str, ...] = ()  # items that are no part of the work, such as a puzzle's tries


@dataclass(frozen=True)
class LostWork:
    scene: Scene
    source: Path | None
    time: datetime
    journal: Path

    def forget(self) -> None:
        """Stops offering it. Its journal stays until it is pruned."""
        _remove(self.journal.with_suffix(_MARKER))


def journals_folder() -> Path:
    return platformdirs.user_state_path("spindrift", appauthor=False) / "journals"


def replays_folder() -> Path:
    """Where a replay is saved when no path is given."""
    return platformdirs.user_data_path("spindrift", appauthor=False) / "replays"


class Journal:
    """The file of a new journal, and the lock that says its window is alive."""

    def __init__(self) -> None:
        """Raises OSError if the folder cannot be written."""
        folder = journals_folder()
        folder.mkdir(parents=True, exist_ok=True)
        folder = folder.resolve()  # the Microsoft Store's Python redirects AppData
        self.path = folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}{SUFFIX}"
        self._marker = io.FileIO(self.path.with_suffix(_MARKER), "x")
        try:
            self.file = io.FileIO(self.path, "w+")  # for a Log, which closes it
        except OSError:
            self._marker.close()
            _remove(self.path.with_suffix(_MARKER))
            raise
        with contextlib.suppress(OSError):  # some network drives have no locks
            lock(self._marker.fileno(), byte=0)
        self._work: Work | None = None
        self._written: Work | None = None
        self._length = 0
        prune()

    def note(self, work: Work) -> None:
        self._work = work
        self.flush()

    def flush(self) -> None:
        """Brings the marker up to date, if the disk now lets it."""
        if self._work != self._written:
            # One write that covers the last, so that a kill never leaves half of each.
            text = msgspec.json.encode(self._work).ljust(self._length)
            self._length = len(text)
            with contextlib.suppress(OSError):  # the journal's own writes report a full disk
                self._marker.seek(0)
                if self._marker.write(text) == len(text):
                    self._written = self._work

    def close(self, *, keep_work: bool) -> None:
        if not keep_work:
            self._work = Work()  # another launch may look before the marker is gone
        self.flush()
        self._marker.close()
        if not keep_work:
            _remove(self.path.with_suffix(_MARKER))


def lost_work() -> list[LostWork]:
    """The unsaved scenes of windows that did not close properly, newest first."""
    found = []
    for journal in _journals():
        marker = journal.with_suffix(_MARKER)
        try:
            with io.FileIO(marker, "r+") as file:
                lock(file.fileno(), byte=0)
                text = file.readall()
            if msgspec.json.decode(text, type=_Versioned).format > FORMAT:
                continue  # the release that left it will offer it back
            work = msgspec.json.decode(text, type=Work)
            if work.unsaved:
                found.append(_recover(journal, work))
                continue
        except (OSError, InputError):  # closed properly, still open, or not ours to read
            continue
        except msgspec.DecodeError:  # killed before it had anything to say
            pass
        _remove(marker)
    return found


def prune() -> None:
    """Removes the oldest journals, but none that is open or holds unsaved work."""
    marked = tuple(marker.stem for marker in journals_folder().glob(f"*{_MARKER}"))
    total = 0
    for count, journal in enumerate(_journals(), 1):
        with contextlib.suppress(OSError):
            total += journal.stat().st_size
        if (count > KEPT_FILES or total > KEPT_BYTES) and not journal.name.startswith(marked):
            _remove(journal)


def _journals() -> list[Path]:
    """Newest first."""
    written: dict[Path, float] = {}
    with contextlib.suppress(OSError):
        for journal in journals_folder().glob(f"*{SUFFIX}"):
            with contextlib.suppress(OSError):  # another window may be pruning
                written[journal] = journal.stat().st_mtime
    return sorted(written, key=written.__getitem__, reverse=True)


def _recover(journal: Path, work: Work) -> LostWork:
    scene = read_replay(journal, salvage=True).last_scene
    transient = set(work.transient)
    scene = replace(scene, items=[item for item in scene.items if item.name not in transient])
    source = None if work.source is None else Path(os.fsdecode(work.source))
    return LostWork(scene, source, datetime.fromtimestamp(journal.stat().st_mtime), journal)


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
