import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.numerics.jit import kernel
from game.numerics.sorting import counting_sort, radix_sort


@kernel
def _sort(keys, spare):
    radix_sort(keys, spare)


@given(st.lists(st.integers(0, 2**63 - 1)), st.sampled_from([2**63 - 1, 2**25 - 1, 0xFF00000, 0]))
def test_it_agrees_with_sorted_whichever_digits_differ(numbers, mask):
    keys = np.array(numbers, np.int64) & mask
    _sort(keys, np.empty(len(keys) + 3, np.int64))
    assert keys.tolist() == sorted(number & mask for number in numbers)


@kernel
def _order(keys, stops, order):
    counting_sort(keys, stops, order)


@given(st.lists(st.integers(0, 9)))
def test_a_counting_sort_is_stable_and_says_where_each_key_ends(keys):
    stops, order = np.full(10, 7, np.uint32), np.empty(len(keys), np.uint32)
    _order(np.array(keys, np.uint32), stops, order)
    assert order.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert stops.tolist() == [sum(key <= most for key in keys) for most in range(10)]
