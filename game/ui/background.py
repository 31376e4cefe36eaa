"""Long work that takes turns with the window, so that the two never touch pygame at once."""

import threading
import time
from collections.abc import Callable

Report = Callable[[float], None]  # told the share that is done; the work may be suspended there


class _Cancelled(BaseException):
    """Unwinds the work, past any handler of its own errors."""


class Background:
    """A coroutine on a thread: it runs only inside `advance`, and only as far as a report."""

    def __init__(self, work: Callable[[Report], None]) -> None:
        self.share = 0.0
        self.done = False
        self._error: BaseException | None = None
        self._deadline = 0.0
        self._cancelled = False
        self._its_turn, self._our_turn = threading.Semaphore(0), threading.Semaphore(0)
        threading.Thread(target=self._run, args=(work,), name="background", daemon=True).start()

    def advance(self, seconds: float) -> None:
        """Lets it work for about that long. Raises whatever it raised."""
        if not self.done:
            self._deadline = time.perf_counter() + seconds
            self._its_turn.release()
            self._our_turn.acquire()
        if (error := self._error) is not None:
            self._error = None
            raise error

    def cancel(self) -> None:
        self._cancelled = True
        self.advance(0)

    def _run(self, work: Callable[[Report], None]) -> None:
        try:
            self._wait()
            work(self._report)
        except _Cancelled:
            pass
        except BaseException as error:  # raised again in the window's thread
            self._error = error
        finally:
            self.done = True
            self._our_turn.release()

    def _report(self, share: float) -> None:
        self.share = share
        if time.perf_counter() >= self._deadline:
            self._our_turn.release()
            self._wait()

    def _wait(self) -> None:
        self._its_turn.acquire()
        if self._cancelled:
            raise _Cancelled
