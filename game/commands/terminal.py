"""How commands speak: plain text, progress on a terminal, and the exit status."""

import contextlib
import io
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn, TextIO

from game.base.errors import InputError
from game.base.files import as_broken_pipe

DIFFERS, BAD_INPUT = 1, 2
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143  # as a shell reports those signals

Progress = Callable[[int, int], None]  # done, and the total


def prepare_streams() -> None:
    """A stream may have been closed, and a console may lack ° or a name's letters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:  # in this order each gets its own descriptor back, so no file takes it
            stream = open(os.devnull, mode, encoding="utf-8")  # noqa: PTH123, SIM115
            setattr(sys, name, stream)
        if mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """Text from a file or a file's name cannot steer the terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda mark: ascii(mark[0])[1:-1], text)


def say(text: str, *, aside: bool = False) -> None:
    """Print to standard output, or `aside` to standard error."""
    with as_broken_pipe():
        print(printable(text), file=sys.stderr if aside else sys.stdout, flush=True)


def complain(error: object) -> None:
    try:
        say(f"error: {error}", aside=True)
    except OSError:  # the exit status must still tell bad input from a replay that differs
        _silence(sys.stderr)


@contextlib.contextmanager
def reporting() -> Iterator[None]:
    """Ends a command that fails with one message, or quietly when it was stopped."""
    try:
        yield
    except BrokenPipeError:
        _abandon_output(_PIPE_CLOSED)
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except OSError as error:  # such as standard output on a full disk
        complain(error)
        _abandon_output(BAD_INPUT)
    except MemoryError:
        complain("out of memory: try smaller pools or a smaller picture")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _abandon_output(status: int) -> NoReturn:
    _silence(sys.stdout)
    sys.exit(status)


def _silence(stream: TextIO) -> None:
    """Python flushes it as it exits, and would fail again aloud."""
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextlib.contextmanager
def long_work(label: str, *, quiet: bool = False) -> Iterator[Progress]:
    """Shows a bar if standard error is a terminal. A kill unwinds it, so no draft file stays."""
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        if quiet or not sys.stderr.isatty():
            yield lambda done, total: None
        else:
            with _bar(label) as progress:
                yield progress
    finally:
        signal.signal(signal.SIGTERM, before)


@contextlib.contextmanager
def _bar(label: str) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Preparing (the first run compiles)", total=None)
        label = printable(label)
        yield lambda done, total: bar.update(task, description=label, completed=done, total=total)
