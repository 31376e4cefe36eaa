"""Reading files from any editor, and writing them whole or not at all."""

import codecs
import contextlib
import errno
import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from game.base.errors import InputError
from game.base.locks import claim

PathLike = str | os.PathLike[str]

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What surrogateescape makes of each byte that is not UTF-8, and what Windows-1252 means by it.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}

_ON_WINDOWS = sys.platform == "win32"
_DEVICE_WITH_SUFFIX = re.compile(r"(?i)(nul|con|prn|aux|com[1-9¹²³]|lpt[1-9¹²³]) *\..+")
_REPLACE_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4)  # s, for a virus scanner or an indexer to let go

_drafts: set[Path] = set()  # those that this process is writing


class WriteError(OSError, InputError):
    """A file could not be written. What was there before is still whole."""


def decode(data: bytes) -> str:
    """Text as any editor saves it, with "\\n" for every line ending."""
    encoding = _wide_encoding(data)
    if encoding:
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:  # byte by byte, since two editors may have shared the file
            text = data.decode(errors="surrogateescape").translate(_STRAY_BYTES)
    text = re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text
    # Joined files have a mark at the start of a later line; DOS ended files with Ctrl+Z.
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").rstrip("\x1a")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of its ASCII characters.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) * 8 > min(len(data), 4096):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def read_limited(path: PathLike, most: int, what: str = "a scene file") -> bytes:
    """A file's bytes. It never reads past `most`, so an endless device is refused too."""
    try:
        if os.path.isdir(path):  # noqa: PTH112 - as in check_name
            raise IsADirectoryError
        with Path(path).open("rb") as file:
            data = None if os.fstat(file.fileno()).st_size > most else file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {_cause(error)}") from None
    if data is None or len(data) > most:
        raise InputError(f"{path}: too large: the limit for {what} is {most / 2**20:g} MB")
    return data


def write_whole(path: PathLike, data: bytes) -> None:
    """Replace a file with `data`, or raise WriteError and leave it as it was."""
    with writing_whole(path) as file:
        file.write(data)


@contextlib.contextmanager
def writing_whole(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an exception.

    A device or a pipe cannot be replaced, so it is written as the block goes.
    """
    try:
        check_name(path)
        if stream := _stream(Path(path)):
            with as_broken_pipe(), stream:
                yield stream
        else:
            with _replacement(Path(os.path.realpath(path))) as file:
                yield file
    except (BrokenPipeError, WriteError):
        raise
    except OSError as error:
        raise write_error(path, error) from error


def check_name(path: PathLike) -> None:
    """Raises OSError for a name that can be no file's."""
    name = os.fspath(path)
    if "\0" in name:
        raise OSError(errno.EINVAL, "its name holds a null character")
    if name.endswith(("/", os.sep)):
        raise OSError(errno.EISDIR, "it names a folder")
    if os.path.isdir(name):  # noqa: PTH112 - Windows would only say that permission is denied
        raise IsADirectoryError
    if _ON_WINDOWS and (device := _DEVICE_WITH_SUFFIX.fullmatch(Path(name).name)):
        raise OSError(errno.EINVAL, f"the name {device[1]} is a device on Windows; choose another")


@contextlib.contextmanager
def as_broken_pipe() -> Iterator[None]:
    """Round a write to a stream. Windows reports a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if _ON_WINDOWS and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, "broken pipe") from error
        raise


def discard_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for draft in tuple(_drafts):
        _remove(draft)


def write_error(path: PathLike | None, error: OSError) -> WriteError:
    cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else _cause(error)
    return WriteError(f"cannot write {path}: {cause}")


def _stream(path: Path) -> BinaryIO | None:
    """`path` opened in place, unless it is a regular file or is new."""
    descriptor = {"/dev/stdout": 1, "/dev/stderr": 2, "/dev/fd/1": 1}.get(path.as_posix())
    if descriptor:  # may lead to a file that the shell has open, at a position of its own
        return os.fdopen(os.dup(descriptor), "wb")
    return path.open("wb") if path.exists() and not path.is_file() else None


@contextlib.contextmanager
def _replacement(target: Path) -> Iterator[BinaryIO]:
    old = target.stat() if os.path.lexists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    prefix = f".{target.name[:40]}."
    _clear_stale_drafts(target.parent, prefix)
    draft, file = _new_draft(target.parent, prefix)
    _drafts.add(draft)
    try:
        with file:
            if old:
                _inherit(draft, old)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if _ON_WINDOWS:  # which renames no open file. Elsewhere the lock lasts to the end
                file.close()
            _replace(draft, target)
    finally:
        _remove(draft)
        _drafts.discard(draft)


def _new_draft(folder: Path, prefix: str) -> tuple[Path, BinaryIO]:
    while True:
        draft = folder / f"{prefix}{secrets.token_hex(4)}.part"
        file = draft.open("x+b")
        if claim(file.fileno()) and draft.exists():  # unless another writer took it for stale
            return draft, file
        file.close()


def _clear_stale_drafts(folder: Path, prefix: str) -> None:
    """Removes what killed writers left of this file. A live writer holds a lock on its draft."""
    is_draft = re.compile(re.escape(prefix) + r"[0-9a-f]{8}\.part").fullmatch
    with contextlib.suppress(OSError):
        for name in filter(is_draft, os.listdir(folder)):  # noqa: PTH208 - no Path for each name
            if _ON_WINDOWS:  # which removes no open file
                _remove(folder / name)
                continue
            with contextlib.suppress(OSError), (folder / name).open("r+b") as file:
                if claim(file.fileno()):
                    _remove(folder / name)


def _replace(draft: Path, target: Path) -> None:
    """Windows cannot replace a file that is open, and programs there often open one briefly."""
    for wait in (*_REPLACE_WAITS, None):
        try:
            draft.replace(target)
            return
        except PermissionError:
            if not _ON_WINDOWS:
                raise
            if wait is None:
                raise PermissionError(errno.EACCES, "another program has it open") from None
            time.sleep(wait)


def _remove(draft: Path) -> None:
    with contextlib.suppress(OSError):
        draft.unlink()


def _inherit(draft: Path, old: os.stat_result) -> None:
    """Takes over the owner and permissions, where the file system has them."""
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    with contextlib.suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _cause(error: Exception) -> str:
    if isinstance(error, IsADirectoryError):
        return "it is a folder"
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]
