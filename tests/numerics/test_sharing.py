import weakref
from queue import SimpleQueue

import numpy as np
import pytest

from game.numerics import threads

MANY = 3 * threads.ROWS_PER_THREAD


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setattr(threads, "available", lambda: 3)


def test_results_come_in_order_of_part():
    assert threads.share(lambda part, parts: (part, parts), MANY) == [(0, 3), (1, 3), (2, 3)]


def test_a_worker_that_never_begins_holds_up_nothing_and_keeps_no_argument(monkeypatch):
    unserved = SimpleQueue()
    monkeypatch.setattr(threads, "_jobs", lambda process, workers: unserved)
    pixels = np.zeros(1)
    alive = weakref.ref(pixels)
    assert threads.share(lambda _, part, parts: part, MANY, pixels) == [0, 1, 2]
    del pixels
    assert (unserved.qsize(), alive()) == (2, None)


def test_an_error_in_any_part_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        threads.share(lambda part, parts: 1 / (part - 2), MANY)
