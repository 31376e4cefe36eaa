"""Water at rest, and coming to rest."""

import numpy as np
import pytest

from game.scene.items import Plane, Wall, Water
from tests.data.dam_break import dam, front, planes
from tests.data.published import table
from tests.systems.liquid.tanks import G, bowl, level, liquid, rms_speed, run, tank


@pytest.mark.parametrize(("left", "bottom"), [(0, 0), (0.033, 0.071), (0.087, 0.019), (0.05, 0.05)])
def test_still_water_stays_still_wherever_the_tank_stands(left, bottom):
    sim = liquid(tank(2, left, bottom), Water(bounds=(left, bottom, left + 2, bottom + 0.5)))
    assert level(run(sim, 10).y - bottom) == pytest.approx(0.5, rel=0.03)
    assert rms_speed(sim) < 0.02


@pytest.mark.parametrize(("width", "spacing"), [(1, 0.07), (1.3, 0.035)])
def test_a_tank_fills_to_its_mark_though_the_spacing_does_not_divide_it(width, spacing):
    sim = liquid(tank(width), Water(bounds=(0, 0, width, 0.5)), spacing=spacing)
    assert sim.counts.alive == pytest.approx(width * 0.5 / spacing**2, abs=0.5)
    assert level(run(sim, 4).y) == pytest.approx(0.5, rel=0.02)


def test_the_volume_is_kept_30_seconds_after_the_dam_breaks():
    sim = dam(0.04)
    drops = run(sim, 30)
    assert len(drops.y) == 1250
    assert 4 * level(drops.y) == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize("spacing", [0.01, 0.05])
def test_the_front_follows_martin_and_moyce(spacing):
    """With no gate to lift and no friction, it leads them."""
    times, measured = table("martin_moyce_1952").T
    ratios = front(spacing, times) / measured
    assert ratios.min() >= 0.9 and ratios.max() <= 1.25


def test_two_tanks_joined_at_the_bottom_level_out():
    sim = liquid(tank(2.5), Wall(points=[(1, 0.15), (1, 3)]), Water(bounds=(0, 0, 1, 1.5)))
    drops = run(sim, 12)
    for side in (drops.x < 1, drops.x > 1):
        assert level(drops.y[side]) == pytest.approx(1.5 / 2.5, rel=0.04)


def test_overlapping_blocks_and_a_wall_settle_without_a_burst():
    blocks = [Water(bounds=(0, 0, 1.2, 0.6)), Water(bounds=(0.8, 0, 2, 0.6))]
    sim = liquid(tank(2), Wall(points=[(0.525, 0.025), (1.525, 1.025)]), *blocks)
    assert sim.counts.alive == 40 * 12
    assert max(run(sim, 0.05).y.max() for _ in range(100)) < 0.7
    assert rms_speed(sim) < 0.02


def test_droplets_heaped_at_one_point_spread_to_their_volume_without_gaining_speed():
    sim = liquid(*planes(2, 3))
    sim.add_droplets(np.full((400, 2), (1, 0.3)), np.zeros((400, 2)))
    assert run(sim, 0.2).y.max() < 1
    assert rms_speed(sim) < G * 0.2
    assert level(run(sim, 8).y) == pytest.approx(0.5, rel=0.05)


def test_a_curved_bowl_of_short_segments_holds_its_volume_still():
    lid = Wall(points=[(0, 1), (2.1, 1)])  # the first splash would clear the rim
    sim = liquid(bowl(1.013, 1.027, 1, segments=120), lid, Water(bounds=(0.5, 0.25, 1.5, 0.85)))
    drops = run(sim, 25)
    # A circular segment of half-angle θ has the area θ − sin θ cos θ, and this centroid.
    angles = np.linspace(0.1, 1.5, 500)
    angle = np.interp(0.6, angles - np.sin(angles) * np.cos(angles), angles)
    assert len(drops.y) == 240
    assert drops.y.mean() == pytest.approx(1.027 - 2 * np.sin(angle) ** 3 / (3 * 0.6), abs=0.01)
    assert rms_speed(sim) < 0.1


def test_slanted_planes_hold_a_wedge_of_water():
    sides = [Plane(point=(0.02, 0), normal=(way, 1)) for way in (-1, 1)]
    sim = liquid(*sides, Water(bounds=(-2, -1, 2, 1)))
    assert sim.counts.alive == pytest.approx(400, abs=10)  # none is poured behind a plane
    assert run(sim, 6).y.mean() == pytest.approx(2 / 3, rel=0.03)
    assert rms_speed(sim) < 0.02


def test_a_sealed_full_box_stays_full_and_still():
    sim = liquid(*planes(1, 1), Water(bounds=(0, 0, 1, 1)))
    assert level(run(sim, 3).y) == pytest.approx(1, rel=0.01)
    assert rms_speed(sim) < 0.02


def test_water_does_not_hang_from_a_ceiling():
    sim = liquid(*planes(1, 3), Water(bounds=(0, 2.5, 1, 3)))
    assert run(sim, 0.5).y.mean() == pytest.approx(2.75 - G * 0.5**2 / 2, abs=0.05)


@pytest.mark.parametrize("tick_rate", [10, 30, 240])
def test_it_settles_to_the_same_level_at_any_tick_rate(tick_rate):
    sim = liquid(*planes(1, 3), Water(bounds=(0, 0, 0.5, 1)), tick_rate=tick_rate)
    assert level(run(sim, 28).y) == pytest.approx(0.5, rel=0.03)
    assert rms_speed(sim) < 0.02
