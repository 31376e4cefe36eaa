"""Runs a kernel on several threads at once.

Plain threads over kernels that release the GIL: they sleep when idle, where OpenMP spins, and
such kernels compile several times faster than numba's parallel ones.
"""

import functools
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numba

MOST_THREADS = 8  # the kernels are bound by memory beyond this
ROWS_PER_THREAD = 16_384  # with fewer, waking a thread costs more than it saves


def available() -> int:
    """Threads to use: the cores we may run on, or NUMBA_NUM_THREADS."""
    return int(min(numba.config.NUMBA_NUM_THREADS, MOST_THREADS))


def _serve(jobs: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        jobs.get()()


@functools.cache
def _jobs(process: int, workers: int) -> SimpleQueue[Callable[[], None]]:
    """One for each process, since threads do not survive a fork.

    A ThreadPoolExecutor would do, but for its Python, which costs a tenth of a large tick.
    """
    jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
    for _ in range(workers):
        threading.Thread(target=_serve, args=(jobs,), name="spindrift", daemon=True).start()
    return jobs


def share(kernel: Callable[..., Any], rows: int, *args: Any) -> list[Any]:
    """Call `kernel(*args, part, parts)` for each part, and return the results in order.

    What the kernel computes must not depend on `parts`.
    """
    if rows < 2 * ROWS_PER_THREAD or (parts := min(available(), rows // ROWS_PER_THREAD)) == 1:
        return [kernel(*args, 0, 1)]
    # A job may wait in the queue after we return, and pixels that are still referred to keep their
    # surface locked. So jobs only borrow the arguments.
    lent, unclaimed = list(args), list(reversed(range(parts)))
    results: list[Any] = [None] * parts
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def work() -> None:
        """Takes parts until none is left, so on a busy machine nobody waits for a late thread."""
        while True:
            try:
                part = unclaimed.pop()
            except IndexError:
                return
            try:
                results[part] = kernel(*lent, part, parts)
                endings.put(None)
            except BaseException as error:  # raised again below, once no kernel is running
                endings.put(error)

    jobs = _jobs(os.getpid(), available() - 1)
    for _ in range(parts - 1):
        jobs.put(work)
    work()
    errors = [error for _ in range(parts) if (error := endings.get()) is not None]
    lent.clear()
    if errors:
        raise errors[0]
    return results
