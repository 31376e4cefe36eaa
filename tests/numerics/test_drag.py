import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.numerics.jit import kernel
from game.systems.force.drag import drag_rate

DENSITY, VISCOSITY = 1.204, 1.82e-5


@kernel
def rate(diameter, speed, density, viscosity):
    return drag_rate(diameter, speed, density, viscosity)


def decades(low, high):
    return st.floats(math.log10(low), math.log10(high)).map(lambda power: 10**power)


@pytest.mark.parametrize("speed", [0.0, 1e-3])
def test_fine_mist_follows_stokes_law(speed):
    stokes = 18 * VISCOSITY / (1000 * 1e-5**2)
    assert rate(1e-5, speed, DENSITY, VISCOSITY) == pytest.approx(stokes, rel=1e-6)


def test_a_vacuum_has_no_drag():
    assert rate(0.002, 10.0, 0.0, VISCOSITY) == 0


def test_the_flattest_drop_has_the_published_share_more_drag_than_a_sphere():
    diameter, speed = 0.005, 12.0
    reynolds = DENSITY * speed * diameter / VISCOSITY
    sphere = 0.357 + 148.62 / reynolds - 47500 / reynolds**2
    flattened = sphere * (1 + 2.322 * 0.358**2) / 0.642 ** (2 / 3)
    expected = 0.75 * flattened * DENSITY * speed / (1000 * diameter)
    assert rate(diameter, speed, DENSITY, VISCOSITY) == pytest.approx(expected, rel=1e-4)


@given(decades(1e-6, 10), decades(1e-9, 1e4), decades(1e-9, 100), decades(1e-7, 1))
def test_drag_is_finite_and_grows_with_speed(diameter, speed, density, viscosity):
    slow = rate(diameter, speed / 2, density, viscosity) * speed / 2
    fast = rate(diameter, speed, density, viscosity) * speed
    assert 0 < slow < fast < math.inf
