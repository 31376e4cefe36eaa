import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.base.trigonometry import direction_degrees
from game.numerics.functions import exp, log, sin_cos_degrees


@given(st.floats(-36_000, 36_000))
def test_sine_and_cosine_match_the_c_library(angle):
    radians = math.radians(math.remainder(angle, 360))
    expected = (math.sin(radians), math.cos(radians))
    assert sin_cos_degrees(angle) == pytest.approx(expected, abs=1e-15)


def test_right_angles_are_exact():
    found = [sin_cos_degrees(angle) for angle in (0.0, 90.0, 180.0, -90.0, 450.0)]
    assert found == [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 0)]


@given(st.floats(-700, 700))
def test_exp_matches_the_c_library(x):
    assert exp(x) == pytest.approx(math.exp(x), rel=1e-15, abs=0)


@given(st.floats(1e-300, 1e300))
def test_log_matches_the_c_library(x):
    assert log(x) == pytest.approx(math.log(x), rel=1e-15, abs=0)


@given(st.floats(-179.99, 180), st.floats(1e-6, 1e6))
def test_direction_gives_back_the_angle(angle, length):
    x, y = length * math.cos(math.radians(angle)), length * math.sin(math.radians(angle))
    assert direction_degrees(x, y) == pytest.approx(angle, abs=1e-12)
