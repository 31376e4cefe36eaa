import itertools
import mmap

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from game.components import Clock
from game.storage.droplets import DropletTable


@given(st.integers(1, 5_000))
@example(4_096)
def test_columns_start_on_cache_lines_and_do_not_overlap(rows):
    table = DropletTable(Clock(120))
    table.reserve(rows)
    assert {column.ctypes.data % 64 for column in table.columns} == {0}
    for one, other in itertools.combinations(table.columns, 2):
        assert not np.shares_memory(one, other)


@given(st.integers(1, 5_000), st.integers(0, 63))
def test_a_copy_fits_its_size_and_a_page_wherever_that_starts(rows, offset):
    """Keyframes count on this when they reuse memory."""
    table = DropletTable(Clock(120))
    table.reserve(rows)
    table.ledger["alive"] = rows
    table.view("velocity")[:] = velocities = np.arange(2.0 * rows).reshape(rows, 2)
    size = sum(column.nbytes for column in table.live())
    memory = np.empty(offset + size + mmap.PAGESIZE, np.uint8)[offset:]
    twin = table.copy(memory)
    assert all(np.shares_memory(column, memory) for column in twin.columns)
    assert (twin.live().vy == velocities[:, 1]).all()
