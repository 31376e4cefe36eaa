import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from game.numerics.jit import kernel
from game.numerics.lanes import lanes, load, pair_sums, store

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
