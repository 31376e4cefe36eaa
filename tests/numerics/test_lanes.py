import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from game.numerics.jit import kernel
from game.numerics.lanes import greater, lanes, lesser, load, pair_sums, positives, store, where

_FOUR = arrays(np.float32, 4, elements=st.floats(-1e6, 1e6, width=32))


@kernel
def _mix(a, b, scale, out):
    value = load(a) * load(b) + (scale - load(a)) * scale
    store(out, pair_sums(value, lanes(value[3], 1, scale, value[0])))


@given(_FOUR, _FOUR, st.floats(-1e3, 1e3))
def test_each_lane_has_the_bits_of_a_lone_float32(a, b, scale):
    out, single = np.empty(4, np.float32), np.float32(scale)
    _mix(a, b, scale, out)
    value = a * b + (single - a) * single
    both = np.array([*value, value[3], 1, single, value[0]], np.float32)
    assert out.tobytes() == (both[::2] + both[1::2]).tobytes()


@kernel
def _choose(a, b, out):
    store(out[0], lesser(load(a), load(b)))
    store(out[1], greater(load(a), load(b)))
    store(out[2], where(load(a), load(b) / 3, load(a)))
    return positives(load(a))


@given(_FOUR, _FOUR)
def test_each_lane_is_compared_by_itself(a, b):
    out = np.empty((3, 4), np.float32)
    assert _choose(a, b, out) == (a > 0) @ [1, 2, 4, 8]
    np.testing.assert_array_equal(out, [np.fmin(a, b), np.fmax(a, b), np.where(a > 0, b / 3, a)])
