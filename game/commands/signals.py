"""Stopping at Ctrl+C even inside a kernel, where Python's own handlers cannot run."""

import contextlib
import os
import signal
import socket
import threading

from game.base.files import discard_drafts

_GRACE = 5.0  # s for the usual, orderly stop


def exit_when_stuck() -> None:
    """Ends the process at a second signal, or if it outlives the first by the grace.

    The interpreter notes each signal on a socket at once, and kernels release the GIL, so another
    thread can act on it. Unsaved work is then offered back, as after a kill.
    """
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    threading.Thread(target=_watch, args=(reader, writer), name="signals", daemon=True).start()


def _watch(reader: socket.socket, writer: socket.socket) -> None:
    with reader, writer:
        number = 0
        while number not in (signal.SIGINT, signal.SIGTERM):
            (number,) = reader.recv(1)
        reader.settimeout(_GRACE)
        with contextlib.suppress(TimeoutError):
            reader.recv(1)
        discard_drafts()
        os._exit(128 + number)
