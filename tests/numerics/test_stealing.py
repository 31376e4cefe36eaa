import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.numerics import threads
from game.numerics.jit import kernel
from game.numerics.stealing import STRETCH, claim, no_claims


@kernel
def visit(visits, claims, part, parts):
    first, last = claim(claims, len(visits), part, parts)
    while first < last:
        for row in range(first, last):
            visits[row] += 1
        first, last = claim(claims, len(visits), part, parts)


@given(st.integers(0, 20 * STRETCH), st.integers(1, threads.MOST_THREADS), st.data())
def test_the_first_thread_to_come_takes_every_row_and_leaves_none(rows, parts, data):
    visits, claims = np.zeros(rows, np.uint8), no_claims()
    for part in data.draw(st.permutations(range(parts))):
        visit(visits, claims, part, parts)
        assert (visits == 1).all()


@pytest.mark.parametrize("count", [2, 3, threads.MOST_THREADS])
def test_threads_that_run_at_once_visit_each_row_once(monkeypatch, count):
    monkeypatch.setattr(threads, "available", lambda: count)
    visits = np.zeros(300 * STRETCH + 7, np.uint8)
    for _ in range(50):
        threads.share(visit, len(visits), visits, no_claims())
    assert (visits == 50).all()
