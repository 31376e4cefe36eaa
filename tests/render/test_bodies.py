import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.engine.simulation import Simulation
from game.render import draw
from game.render.solids import PLAIN, SOLID, fill_solids
from game.scene.items import Body, Plane, Spring, Wall
from game.scene.scene import Scene
from game.scene.settings import Liquid, World
from tests.render.pictures import black, centroid, levels
from tests.render.test_renderer import WEIGHTLESS, drawn, running

SQUARE = [(-1, 3.5), (1, 3.5), (1, 5.5), (-1, 5.5)]  # round the pixel (320, 180)


def covered(corners):
    """How much of each pixel is filled. The light is constant along a line, so it divides out."""
    surface, ends = black((100, 100)), draw.joined(corners, closed=True)
    fill_solids(surface, np.array([(0, len(ends), 0xC80000, PLAIN, 0, 0, 1, 0, 1)], SOLID), ends)
    top, bottom = ends[:, 1].min(), ends[:, 1].max()
    light = np.interp(np.arange(100), (top, bottom), (1.08, 0.8))
    return levels(surface)[..., 0] / (200 * light)


@given(st.lists(st.floats(8, 45), min_size=5, max_size=12), st.sampled_from([1, -1]))
def test_a_concave_polygon_is_filled_to_its_area(radii, way):
    step = way * 2 * math.pi / len(radii)
    star = [(50 + r * math.cos(n * step), 50 + r * math.sin(n * step)) for n, r in enumerate(radii)]
    area = abs(math.sin(step)) / 2 * np.dot(radii, np.roll(radii, 1))
    assert covered(star).sum() == pytest.approx(area, rel=0.01)


def test_a_polygon_that_reaches_far_out_of_view_is_cut_at_its_edges():
    assert covered([(-1e9, -1e9), (1e9, 1e9), (-1e9, 1e9)]).sum() == pytest.approx(5000, rel=0.01)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_a_body_is_drawn_in_its_colour_between_its_last_two_places(alpha):
    crate = Body(polygons=[SQUARE], velocity=(10, 0), color="#ff0000")
    sim = running(Scene(world=World(tick_rate=10), forces=WEIGHTLESS, items=[crate]), 2)
    red = levels(drawn(sim, alpha=alpha, scale_bar=False))[..., 0] > 100
    assert centroid(red) == pytest.approx((360 + 40 * alpha, 180), abs=0.6)
    assert red.sum() == pytest.approx(80 * 80, rel=0.05)


def test_a_balls_turning_shows():
    ball = Body(circles=[(0, 4.5, 1)], omega=math.pi / 2)
    sim = Simulation(Scene(forces=WEIGHTLESS, items=[ball]))
    contrasts = []
    for _ in range(2):
        picture = levels(drawn(sim))
        contrasts.append(picture[340, 160, 0] - picture[300, 160, 0])
        sim.step(120)
    assert abs(contrasts[0]) > 30 and contrasts[1] == pytest.approx(-contrasts[0], abs=2)


def test_a_body_that_has_left_the_world_is_only_an_outline():
    def middle(bottom):
        crate = Body(polygons=[SQUARE])
        sim = Simulation(Scene(world=World(bounds=(-8, bottom, 8, 19)), items=[crate]))
        sim.step()
        return levels(drawn(sim))[320, 180, 0]

    assert middle(0) > 120 > 40 > middle(8)


def test_water_is_not_painted_through_a_hull():
    hull = Body(lines=[[(-1, 5), (-1, 4), (1, 4), (1, 5)]])
    sim = Simulation(Scene(liquid=Liquid(spacing=0.1), items=[hull]))
    dry = levels(drawn(sim))
    x, y = np.mgrid[-1.98:2:0.1, 3.08:4.8:0.1].reshape(2, -1)
    places = np.column_stack([x, y])[(np.abs(x) > 1) | (y < 4)]
    sim.add_droplets(places, np.zeros_like(places))
    wet = (levels(drawn(sim)) != dry).any(axis=2)
    assert wet[285:355, 205].all() and not wet[284:356, 160:197].any()


def test_a_rod_is_straight_and_a_slack_rope_hangs():
    def lowest(*ground, **values):
        link = Spring(body="crate", points=[(1, 4.5), (5, 4.5)], **values)
        sim = Simulation(Scene(items=[Body(name="crate", polygons=[SQUARE]), link, *ground]))
        red, _, blue = levels(drawn(sim))[440, :340].T
        return np.flatnonzero((red > 100) & ((red > blue) | (not ground))).mean()

    assert lowest() == pytest.approx(180, abs=1)
    # A catenary 4.4 m long sags by 0.80 m over 4 m.
    assert lowest(slack=True, length=4.4) == pytest.approx(180 + 40 * 0.80, abs=1.5)
    for ground in (Plane(point=(0, 4), normal=(0, 1)), Wall(points=[(2, 4), (4, 4)])):
        assert 180 + 40 * 0.5 - 4 < lowest(ground, slack=True, length=4.4) <= 180 + 40 * 0.5
