"""The bytes of a recording: appended at the end, read back from anywhere."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path

_CHUNK = 2**20  # bytes copied at a time
_BLOCK = 2**16  # bytes read ahead
_BATCH = 2**10  # bytes: a quarter of a second of the pointer's motion


class Log:
    """Lines go straight to the file, so a kill loses none and memory does not grow.

    With no file, or while the disk refuses them, they wait in memory and play goes on.
    """

    def __init__(self, data: bytes = b"") -> None:
        self.path: Path | None = None
        self.fault: OSError | None = None  # why the file is behind, while it is
        self.copy: Log | None = None  # kept the same as this one
        self._file: io.FileIO | None = None
        self._block = 0, b""  # the last read from the file, and where it starts
        self._stored = 0  # bytes in the file; always whole lines
        self._waiting = bytearray(data)

    def __len__(self) -> int:
        return self._stored + len(self._waiting)

    def __bytes__(self) -> bytes:
        return b"".join(self.chunks())

    def store_in(self, path: Path, file: io.FileIO) -> None:
        """Keeps the log in that open, empty file from now on."""
        self.path, self._file = path, file
        self.flush()

    def append(self, lines: bytes, *, can_wait: bool = False) -> None:
        """Lines that `can_wait` go to the file with the next that cannot, or when many wait."""
        if self.copy is not None:
            self.copy.append(lines, can_wait=can_wait)
        self._waiting += lines
        if not can_wait or len(self._waiting) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        if self.copy is not None:
            self.copy.flush()
        if self._file is None or not (self._waiting or self.fault):
            return
        try:
            if self.fault is not None:
                self._cut_file(self._file)
            written = 0
            while written < len(self._waiting):
                written += self._file.write(self._waiting[written : written + _CHUNK])
        except OSError as error:
            self.fault = error
            return
        self._stored += written
        self._waiting.clear()
        self.fault = None

    def cut(self, length: int) -> None:
        """Drops everything after the first `length` bytes."""
        if self.copy is not None:
            self.copy.cut(length)
        del self._waiting[max(length - self._stored, 0) :]
        self._stored = min(self._stored, length)
        self._block = 0, b""
        if self._file is not None:
            try:
                self._cut_file(self._file)
            except OSError as error:
                self.fault = error

    def line_at(self, offset: int) -> bytes:
        """The line that starts there, with its line break; empty at the end."""
        if offset >= self._stored:
            at = offset - self._stored
            return bytes(self._waiting[at : self._waiting.find(b"\n", at) + 1])
        start, block = self._block
        size = _BLOCK
        while offset < start or not (stop := block.find(b"\n", offset - start) + 1):
            if size > 4 * self._stored + _BLOCK:
                raise OSError(f"another program changed {self.path}")
            start, block = self._block = offset, self._read(offset, size)
            size *= 2
        return block[offset - start : stop]

    def chunks(self) -> Iterator[bytes]:
        for offset in range(0, self._stored, _CHUNK):
            yield self._read(offset, _CHUNK)
        yield bytes(self._waiting)

    def close(self) -> None:
        self.flush()
        if self._file is not None:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = None

    def _read(self, offset: int, most: int) -> bytes:
        """Through the open file, which outlives its name if someone clears the folder."""
        assert self._file is not None
        self._file.seek(offset)
        data = self._file.read(min(most, self._stored - offset))
        self._file.seek(self._stored)
        return data

    def _cut_file(self, file: io.FileIO) -> None:
        file.truncate(self._stored)
        file.seek(self._stored)
