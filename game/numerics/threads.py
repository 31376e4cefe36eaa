"""Runs a kernel on several threads at once.

Plain threads over kernels that release the GIL: they sleep when idle, where OpenMP spins, and
such kernels compile several times faster than numba's parallel ones.
"""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba

MOST_THREADS = 8  # the kernels are bound by memory beyond this
ROWS_PER_THREAD = 16_384  # with fewer, waking a thread costs more than it saves


def available() -> int:
    """Threads to use: the cores we may run on, or NUMBA_NUM_THREADS."""
    return int(min(numba.config.NUMBA_NUM_THREADS, MOST_THREADS))


@functools.cache
def _workers(process: int) -> ThreadPoolExecutor:
    """One pool a process, since threads do not survive a fork."""
    return ThreadPoolExecutor(MOST_THREADS - 1, thread_name_prefix="spindrift")


def share(kernel: Callable[..., Any], rows: int, *args: Any) -> list[Any]:
    """Call `kernel(*args, part, parts)` for each part, and return the results in order.

    What the kernel computes must not depend on `parts`.
    """
    parts = min(available(), rows // ROWS_PER_THREAD)
    if parts <= 1:
        return [kernel(*args, 0, 1)]
    pool = _workers(os.getpid())
    # The pool holds a job for a while after it is done or cancelled, and pixels that are still
    # referred to keep their surface locked. So jobs only borrow the arguments.
    lent = list(args)
    others = {
        part: pool.submit(lambda own: kernel(*lent, own, parts), part) for part in range(1, parts)
    }
    try:
        first = kernel(*args, 0, parts)
    finally:
        # On a busy machine a worker may not have begun, and it is quicker not to wait for it.
        mine = {part: kernel(*args, part, parts) for part in others if others[part].cancel()}
        rest = [mine[part] if part in mine else others[part].result() for part in others]
        lent.clear()
    return [first, *rest]
