import math

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.render import draw, text
from game.render.dashes import dashes_along
from game.render.palette import DARK, PALETTES, WHITE, faded, luma
from tests.render.pictures import area, black, centroid, levels

any_points = st.lists(st.tuples(*[st.floats() | st.floats(-50, 100)] * 2), min_size=3, max_size=5)


@pytest.mark.parametrize("angle", [0, 17, 45, 90, 133])
def test_a_stroke_covers_its_true_area_at_any_slant(angle):
    surface, x, y = black(), 30 * math.cos(math.radians(angle)), 30 * math.sin(math.radians(angle))
    draw.line(surface, (100.3 - x, 50.2 - y), (100.3 + x, 50.2 + y), WHITE, 6)
    # Pixels sample a diagonal edge every 0.707, which can cost 0.086 of a pixel in width.
    assert area(surface) == pytest.approx(60 * 6 + math.pi * 9, abs=60 * 0.086)
    assert centroid(levels(surface)[..., 0]) == pytest.approx((100.3, 50.2), abs=0.05)


@pytest.mark.parametrize(
    ("paint", "expected"),
    [
        (lambda s: draw.disc(s, (80.4, 50), 20, WHITE), math.pi * 400),
        (lambda s: draw.ring(s, (80, 50), 30, WHITE, 2), math.tau * 60),
        (lambda s: draw.polygon(s, [(10, 10), (110, 30), (40, 90)], WHITE), 3700),
        (lambda s: draw.polygon(s, [(40, 90), (110, 30), (10, 10)], WHITE), 3700),
        (lambda s: draw.box(s, (10.5, 20.25, 80, 40), WHITE, 10), 3200 - (4 - math.pi) * 100),
        (lambda s: draw.dashed(s, [(10, 50), (109, 50)], WHITE, 8, 0, 20), 5 * math.pi * 16),
    ],
)
def test_shapes_cover_their_true_areas(paint, expected):
    paint(surface := black())
    assert area(surface) == pytest.approx(expected, rel=0.02)


def test_a_curve_of_tiny_segments_keeps_its_shape():
    turns = np.linspace(0, math.tau, 5000)
    draw.polyline(surface := black(), np.c_[np.cos(turns), np.sin(turns)] * 30 + 50, WHITE, 4)
    assert area(surface) == pytest.approx(math.tau * 30 * 4, rel=0.01)


def test_a_translucent_line_shows_no_joints():
    surface = black()
    draw.polyline(surface, [(10, 10), (90, 50), (10, 90), (60, 5)], faded(WHITE, 0.5), 9)
    assert levels(surface).max() == pytest.approx(128, abs=1)


def test_a_line_to_a_far_point_is_drawn_where_it_crosses_the_view():
    solid, dotted = black(), black()
    draw.line(solid, (-1e9, 50), (1e9, 50), WHITE, 4)
    draw.dashed(dotted, [(-1e9, 50), (1e9, 50)], WHITE, 2, 8, 12)
    assert area(solid) == 200 * 4
    assert area(dotted) == pytest.approx(10 * (16 + math.pi), rel=0.1)


@given(any_points)
def test_no_coordinate_paints_outside_the_clip(points):
    whole = black((80, 60))
    part = whole.subsurface((10, 10, 60, 40))
    part.set_clip((5, 5, 40, 20))
    with np.errstate(all="ignore"):
        draw.polyline(part, points, WHITE, 5)
        draw.dashed(part, points, WHITE, 3)
        draw.polygon(part, points[:3], WHITE)
        draw.arrow(part, points[0], points[1], WHITE)
        draw.ring(part, points[0], points[1][0], WHITE)
        draw.box(part, (*points[0], *points[1]), WHITE, 4)
    text.write(part, "far", points[0], WHITE)
    whole.fill((0, 0, 0), (15, 15, 40, 20))
    assert area(whole) == 0


def test_a_surface_with_its_channels_in_another_order_gets_the_right_colour():
    surface = pygame.Surface((20, 20), 0, 32, (0xFF, 0xFF00, 0xFF0000, 0))
    draw.disc(surface, (10, 10), 5, (250, 100, 0))
    assert surface.get_at((10, 10))[:3] == (250, 100, 0)


@pytest.mark.parametrize("face", ["regular", "bold", "mono"])
def test_the_fonts_have_the_signs_of_physics(face):
    missing = text.font(40, face).render("\ue123", True, WHITE)
    for sign in "°²×πωµ·→≈√":
        glyph = text.font(40, face).render(sign, True, WHITE)
        assert pygame.image.tobytes(glyph, "RGBA") != pygame.image.tobytes(missing, "RGBA"), sign


def test_a_label_stays_inside_the_view():
    surface = black()
    assert surface.get_rect().contains(text.label(surface, "2.40 m  30°", (199, -40), DARK))


@pytest.mark.parametrize(
    ("length", "words"),
    [(0, "0 m"), (0.25, "25 cm"), (0.9999, "1 m"), (0.002, "2 mm"), (5e3, "5 km"), (2e-5, "20 µm")],
)
def test_a_length_reads_in_the_unit_that_suits_it(length, words):
    assert text.metres(length) == words


@given(st.integers(0, 0xFFFFFF), st.sampled_from(list(PALETTES.values())))
def test_water_of_any_colour_stands_out_from_the_sky(color, palette):
    assert abs(luma(palette.water(f"#{color:06x}")) - luma(palette.sky_bottom)) > 0.14


def test_dashes_keep_their_rhythm_round_a_corner_and_start_where_the_view_does():
    segments = draw.joined([(-1e9, 10), (25, 10), (25, 10), (25, 32)])
    dashes = dashes_along(segments, pygame.Rect(0, 0, 100, 100), dash=4, gap=6)
    level = [(x, 10, x + 4, 10) for x in (0, 10, 20)]
    upright = [(25, y, 25, y + 4) for y in (15, 25)]
    assert dashes == pytest.approx(np.array(level + upright), abs=1e-5)


@pytest.mark.parametrize("width", [5, 8, 13])
def test_a_shape_fills_a_part_of_a_surface_to_its_last_pixel_and_no_further(width):
    whole = black((21, 9))
    draw.disc(whole.subsurface(3, 2, width, 5), (0, 0), 50, WHITE)
    expected = black((21, 9))
    expected.fill(WHITE, (3, 2, width, 5))
    assert (levels(whole) == levels(expected)).all()
