import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.base import limits
from game.render.camera import SCALES, Camera

CAMERA = Camera.fit((-8, 0, 8, 9), (1280, 720), margin=0)
pixels = st.tuples(st.floats(0, 1280), st.floats(0, 720))


def test_a_fitted_world_fills_the_view_with_y_up():
    assert CAMERA.to_pixel((-8, 9)) == (0, 0)
    assert CAMERA.to_pixel((8, 0)) == (1280, 720)
    assert CAMERA.to_pixels([(0, 1), (1, 0)]).tolist() == [[640, 640], [720, 720]]
    assert CAMERA.visible == (-8, 0, 8, 9)


def test_a_tall_world_fits_by_its_height_with_the_margin_spare():
    camera = Camera.fit((0, 0, 1, 10), (1000, 500), margin=0.1)
    assert camera.to_pixel((0.5, 10)) == (500, 50)


@given(pixels, st.floats(0.01, 100), st.floats(-360, 360))
def test_zooming_keeps_the_point_under_the_cursor(pixel, factor, angle):
    camera = CAMERA.turning((1, 2), angle)
    zoomed = camera.zoomed(factor, pixel)
    assert zoomed.scale == pytest.approx(80 * factor)
    assert zoomed.to_pixel(camera.to_world(pixel)) == pytest.approx(pixel, abs=1e-6)


def test_panning_drags_the_picture_with_the_pointer():
    assert CAMERA.panned(30, -20).to_pixel((0, 4.5)) == pytest.approx((670, 340))


def test_zoom_and_pan_stop_at_their_limits():
    assert CAMERA.zoomed(math.inf, (5, 5)).scale == SCALES[1]
    assert CAMERA.zoomed(0, (5, 5)).scale == SCALES[0]
    assert CAMERA.panned(-1e300, 1e300).center == (limits.COORDINATE, limits.COORDINATE)


def test_resizing_there_and_back_changes_nothing():
    assert CAMERA.resized((2560, 1440)).visible == CAMERA.visible
    assert CAMERA.resized((400, 900)).resized((1280, 720)).scale == pytest.approx(80)


def test_an_arm_stands_still_in_the_frame_that_turns_with_it():
    tip = (1 + math.cos(math.radians(30)), 2 + math.sin(math.radians(30)))
    assert CAMERA.turning((1, 2), 30).to_pixel(tip) == pytest.approx(CAMERA.to_pixel((2, 2)))
    assert CAMERA.turning((1, 2), 90).direction((0, 3)) == pytest.approx((3, 0))
