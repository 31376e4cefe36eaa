import math

import numpy as np
import pytest

from game.numerics import threads
from game.render import water
from game.render.camera import Camera
from game.render.palette import DARK, LIGHT
from game.render.warmup import still_columns
from game.render.water import Coloring, Spray, WaterLayer
from tests.render.pictures import black, centroid, levels

CAMERA = Camera.fit((0, 0, 4, 2), (400, 200), margin=0)  # 100 pixels a metre
BLUE, RED = 0x2060C0, 0xC02020


def droplets(positions, diameter=0.01, step=(0, 0)):
    columns = still_columns(len(positions))
    columns.x[:], columns.y[:] = np.transpose(positions)
    columns.step_x[:], columns.step_y[:] = step
    columns.diameter[:], columns.id[:] = diameter, range(len(positions))
    return columns


def drawn(columns, camera=CAMERA, alpha=1.0, palette=DARK, layer=None, thrifty=False):
    surface = black(camera.size)
    surface.fill((0, 0, 0) if palette.dark else (255, 255, 255))
    spray = Spray(columns, columns.pool, np.array([BLUE, RED]), 120, thrifty=thrifty)
    layer = layer or WaterLayer()
    gathered = layer.gather(camera.size, spray, camera, alpha)
    layer.draw_mist(surface, gathered, palette, lambda: np.zeros((0, 4)))
    layer.draw_drops(surface, gathered, palette)
    return levels(surface)


def cloud(count, spread=0.3):
    return np.random.default_rng(1).normal((2, 1), spread, (count, 2))


def test_a_drop_is_drawn_in_its_place_at_its_true_size():
    blue = drawn(droplets([(1.003, 1.5)], diameter=0.4))[..., 2]
    covered = np.minimum(blue / 0xC0, 1)
    assert centroid(covered) == pytest.approx((100.3, 50), abs=0.1)
    assert covered.sum() == pytest.approx(math.pi * 20**2, rel=0.02)


def test_the_finest_mist_can_still_be_seen():
    assert (drawn(droplets([(1, 1)], diameter=1e-6))[..., 2] > 100).sum() >= 4


def test_a_drop_has_the_colour_of_its_source():
    columns = droplets([(1, 1), (3, 1)], diameter=0.4)
    columns.pool[1] = 1
    picture = drawn(columns)
    assert picture[108, 108] == pytest.approx((0x20, 0x60, 0xC0), abs=1)
    assert picture[308, 108] == pytest.approx((0xC0, 0x20, 0x20), rel=0.2)


def extent(picture):
    x, y = np.nonzero(picture[..., 2] > 15)
    return x.min(), x.max() + 1, y.min(), y.max() + 1


@pytest.mark.parametrize(("alpha", "head"), [(0, 194), (0.5, 197), (1, 200)])
def test_a_moving_drop_is_drawn_between_ticks_with_its_tail_behind(alpha, head):
    left, right, top, bottom = extent(drawn(droplets([(2, 1)], 0.06, (0.06, 0)), alpha=alpha))
    assert right == pytest.approx(head + 3, abs=1)
    assert left < head - 9
    assert (top, bottom) == pytest.approx((97, 103), abs=1)


def test_a_drop_that_turns_with_the_view_has_no_tail():
    turning = CAMERA.turning((2, 1), 0, omega=12)
    circling, still = droplets([(2.8, 1)], step=(0, 0.8 * 12 / 120)), droplets([(2.8, 1)])
    assert extent(drawn(circling, turning)) == extent(drawn(still))
    assert extent(drawn(still, turning))[2] < 92  # left behind, it seems to move down the screen


def test_mist_lies_smoothly_where_its_droplets_are(monkeypatch):
    monkeypatch.setattr(water.drops, "paint", lambda *_: None)  # the drops sparkle on top
    positions = np.random.default_rng(1).uniform((1, 0.5), (2, 1.5), (400_000, 2))
    blue = drawn(droplets(positions))[..., 2]
    assert centroid(blue) == pytest.approx((150, 100), abs=0.3)
    assert blue[105:195, 55:145].std() < 0.02 * blue[105:195, 55:145].mean()
    assert not blue[:94].any()
    assert not blue[206:].any()


@pytest.mark.parametrize("count", [200, 5_000, 1_000_000])
def test_crowded_water_brightens_and_never_burns_out(count):
    lone = drawn(droplets([(2, 1)]))[200, 100]
    picture = drawn(droplets(cloud(count, 0.01)))
    red, green, blue = picture[200, 100]
    assert red + green + blue > lone.sum() + 100
    assert blue - red > 40
    assert picture.min(axis=2).max() < 200


def test_on_a_light_sky_crowded_water_deepens():
    lone, crowd = (drawn(droplets(cloud(n, 0.001)), palette=LIGHT)[200, 100] for n in (1, 200))
    assert crowd.sum() < lone.sum() - 60
    assert crowd[2] > crowd[0] + 40


@pytest.mark.parametrize(
    "count", [water.MIST_FROM, water.ALL_DRAWN, 2 * threads.ROWS_PER_THREAD - 1]
)
def test_nothing_pops_as_the_count_passes_a_threshold(count):
    positions = cloud(count + 1)
    before, after = drawn(droplets(positions[:-1])), drawn(droplets(positions))
    assert (np.abs(after - before).max(axis=2) > 6).sum() < 50  # the new drop's own pixels


def test_a_lone_drop_is_still_drawn_beside_a_million():
    positions = np.vstack((cloud(1_000_000, 0.1), [(0.305, 0.295)]))
    assert drawn(droplets(positions))[30, 170, 2] > 70


def test_a_picture_keeps_nothing_from_the_last():
    layer, small = WaterLayer(), droplets(cloud(1_000))
    drawn(droplets(cloud(100_000, 0.5)), layer=layer)
    assert (drawn(small, layer=layer) == drawn(small)).all()


def test_any_number_of_threads_paints_the_same_picture(monkeypatch):
    columns, pictures = droplets(cloud(100_000), step=(0.05, 0.02)), []
    for count in (1, 3):
        monkeypatch.setattr(threads, "available", lambda count=count: count)
        pictures.append(drawn(columns, CAMERA.resized((401, 203))))
    assert np.abs(pictures[0] - pictures[1]).max() <= 1


def test_zoomed_into_a_crowd_the_work_is_bounded(monkeypatch):
    painted, paint = [], water.drops.paint
    monkeypatch.setattr(water.drops, "paint", lambda *a: painted.append(len(a[1])) or paint(*a))
    picture = drawn(droplets(cloud(20_000, 1e-4)), CAMERA.zoomed(1e9, (200, 100)))
    assert picture[..., 2].min() > 150  # every drop covers the whole view
    assert max(painted) < 100


def test_droplets_that_are_nowhere_are_left_out():
    assert not drawn(droplets([(math.nan, 1), (1e300, 1), (2, -math.inf), (9, 1)] * 100)).any()


def test_values_for_other_rows_than_the_columns_are_refused():
    with pytest.raises(ValueError, match="2 shades for 3 droplets"):
        Spray(still_columns(3), np.zeros(2, np.int32), np.array([BLUE]), 120)


def test_values_map_along_the_ramp_and_stop_at_its_ends():
    shades = Coloring(np.array([-5, 2, 7, 12, 1e30, math.nan]), 2, 12).shades()
    assert shades.tolist() == [0, 0, 32, 63, 63, 0]


def test_a_sample_of_a_great_crowd_looks_like_the_whole():
    crowd = droplets(cloud(1_000_000))
    whole, sampled = drawn(crowd), drawn(crowd, thrifty=True)
    assert 0 < np.abs(whole - sampled).mean() < 0.1 * whole.mean()
    assert sampled.mean() == pytest.approx(whole.mean(), rel=0.05)
