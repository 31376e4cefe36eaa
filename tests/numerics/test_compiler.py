import itertools
import math

import numba
import numpy as np
import pytest

from game.numerics.compiler import KernelCompiler
from game.numerics.jit import inline

compiled = numba.njit(_nrt=False, no_cfunc_wrapper=True, pipeline_class=KernelCompiler)


def test_min_and_max_choose_as_pythons_do_even_among_nans_and_zeros():
    def extrema(a, b, c):
        return min(a, b), max(a, b), min(a, b, c), max(a, b, 1)

    ours = compiled(extrema)
    for numbers in itertools.product((math.nan, -0.0, 0.0, 2.5), repeat=3):
        assert np.array(ours(*numbers)).tobytes() == np.array(extrema(*numbers)).tobytes()


def test_a_loop_at_the_very_start_sees_its_variables_change():
    def collatz(number, steps):
        while True:
            odd = number % 2
            if number == 1:
                return steps
            number, steps = 3 * number + 1 if odd else number // 2, steps + 1

    assert compiled(collatz)(27, 0) == 111


@pytest.mark.parametrize("compile_", [compiled, numba.njit], ids=["kernel", "plain numba"])
def test_the_parts_of_a_part_are_linked(compile_):
    double = inline(lambda x: 2 * x)
    quadruple = inline(lambda x: double(double(x)))
    octuple = inline(lambda x: double(quadruple(x)))
    assert compile_(lambda x: octuple(x))(1) == 8
    assert compile_(lambda x: double(x) + octuple(x))(1) == 10


def test_a_kernel_that_calls_a_kernel_is_refused():
    double = compiled(lambda x: 2 * x)
    with pytest.raises(TypeError, match="share a @routine"):
        compiled(lambda x: double(x))(1)


def test_a_programs_own_numba_functions_may_still_allocate():
    assert compiled(lambda x: x + 1)(1) == 2
    assert numba.njit(lambda count: len([0] * count) + 1)(3) == 4
