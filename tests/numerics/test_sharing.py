import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from game.numerics import threads


def test_a_late_worker_keeps_no_argument_alive(monkeypatch):
    """An array of a surface's pixels locks it, so the next blit would fail."""
    free = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(free.wait)
        monkeypatch.setattr(threads, "_workers", lambda process: pool)
        monkeypatch.setattr(threads, "available", lambda: 2)
        pixels = np.zeros(1)
        alive = weakref.ref(pixels)
        try:
            parts = threads.share(lambda _, part, parts: part, 2 * threads.ROWS_PER_THREAD, pixels)
            del pixels
            assert (parts, alive()) == ([0, 1], None)
        finally:
            free.set()
