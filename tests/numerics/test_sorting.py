import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.numerics.jit import kernel
from game.numerics.sorting import radix_sort


@kernel
def _sort(keys, spare):
    radix_sort(keys, spare)


@given(st.lists(st.integers(0, 2**63 - 1)), st.sampled_from([2**63 - 1, 2**25 - 1, 0xFF00000, 0]))
def test_it_agrees_with_sorted_whichever_digits_differ(numbers, mask):
    keys = np.array(numbers, np.int64) & mask
    _sort(keys, np.empty(len(keys) + 3, np.int64))
    assert keys.tolist() == sorted(number & mask for number in numbers)
