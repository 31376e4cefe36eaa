"""Reading files from any editor, and writing them whole or not at all."""

import codecs
import contextlib
import errno
import os
import re
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from game.base.errors import InputError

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
        if "\0" in os.fspath(path):
            raise OSError(errno.EINVAL, "its name holds a null character")
        if os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "it names a folder")
        with _stream(Path(path)) or _replacement(Path(os.path.realpath(path))) as file:
            yield file
    except (BrokenPipeError, WriteError):
        raise
    except OSError as error:
        raise write_error(path, error) from error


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
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("x+b") as file:
            if old:
                _inherit(draft, old)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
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
