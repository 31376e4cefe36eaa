"""The files that recordings go to. No earlier recording there is lost."""

import contextlib
import io
import itertools
import os
import re
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from game.base import limits
from game.base.errors import InputError
from game.base.files import check_name, write_error, writing_whole
from game.base.locks import claim
from game.replay.journal import replays_folder
from game.replay.log import Log
from game.replay.reading import SUFFIX


class InUse(InputError):
    """Another window or program is recording to that file."""


class Output(NamedTuple):
    log: Log  # empty, and stored in the file
    kept: Path | None  # where the file's earlier content is now


def open_output(path: Path, worth_keeping: Callable[[io.FileIO], bool] = lambda _: True) -> Output:
    """Empties the file, once any content that is `worth_keeping` is safe beside it."""
    refuse_to_overwrite(path)
    log, kept = Log(), None
    try:
        check_name(path)
        if path.exists() and not path.is_file():  # a pipe or a device
            log.store_in(path, io.FileIO(path, "w"))
            return Output(log, None)
        with contextlib.ExitStack() as unless_done:
            file = unless_done.enter_context(io.FileIO(path, "a+"))
            if not claim(file.fileno()):
                raise InUse(f"cannot write {path}: another window or program is recording to it")
            if file.seek(0, os.SEEK_END) and worth_keeping(file):
                kept = _copy_beside(path, file)
            file.truncate(0)
            unless_done.pop_all()
    except InputError:
        raise
    except OSError as error:
        raise write_error(path, error) from None
    log.store_in(path, file)
    return Output(log, kept)


def holds_expectations(file: io.FileIO) -> bool:
    file.seek(0)
    return b'"expect"' in file.read(limits.REPLAY_BYTES).replace(b"\0", b"")  # it may be UTF-16


def refuse_to_overwrite(path: Path) -> None:
    """A slip such as `--record garden.toml` must not wipe out a scene."""
    with contextlib.suppress(OSError):  # writing to it will say what is wrong
        if path.suffix.lower() != SUFFIX and path.is_file():
            with path.open("rb") as file:
                start = file.read(16)
            if start and not start.startswith(b'{"format":'):
                raise InputError(f"{path} is not a replay, so it was not overwritten")


def free_name(path: Path, mark: str, first: int = 1) -> Path:
    """A name beside `path` that no file has, such as NAME-old-1.replay."""
    names = (path.with_name(f"{path.stem}{mark}{n}{SUFFIX}") for n in itertools.count(first))
    return next(name for name in names if not os.path.lexists(name))


def default_path(title: str) -> Path:
    """A free name among the player's replays."""
    folder = replays_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(folder, error) from None
    name = "-".join(re.findall(r"\w+", title.lower()))[:40] or "scene"
    folder = folder.resolve()  # the Microsoft Store's Python redirects AppData
    path = folder / f"{name}-{datetime.now():%Y%m%d-%H%M%S}{SUFFIX}"
    return free_name(path, "-") if path.exists() else path


def _copy_beside(path: Path, file: io.FileIO) -> Path:
    """A copy, since a rename would take the lock and any link along with it."""
    file.seek(0)
    with writing_whole(kept := free_name(path, "-old-")) as copy:
        shutil.copyfileobj(file, copy)
    return kept
