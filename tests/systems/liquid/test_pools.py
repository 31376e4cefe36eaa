"""Water at rest, and coming to rest."""

import numpy as np
import pytest

from game.scene.items import Plane, Wall, Water
from game.scene.settings import Forces
from tests.data.dam_break import dam, planes
from tests.systems.liquid.tanks import G, add, bowl, lattice, level, liquid, rms_speed, run, tank


@pytest.mark.parametrize(("left", "bottom"), [(0, 0), (0.033, 0.071), (0.087, 0.019), (0.05, 0.05)])
def test_still_water_stays_still_wherever_the_tank_stands(left, bottom):
    sim = liquid(tank(2, left, bottom), Water(bounds=(left, bottom, left + 2, bottom + 0.5)))
    assert level(run(sim, 5).y - bottom) == pytest.approx(0.5, rel=0.01)
    assert rms_speed(sim) < 0.005


@pytest.mark.parametrize(("width", "spacing"), [(1, 0.07), (1.3, 0.035)])
def test_a_tank_fills_to_its_mark_though_the_spacing_does_not_divide_it(width, spacing):
    sim = liquid(tank(width), Water(bounds=(0, 0, width, 0.5)), spacing=spacing)
    assert sim.counts.alive == pytest.approx(width * 0.5 / spacing**2, abs=0.5)
    assert level(run(sim, 4).y) == pytest.approx(0.5, rel=0.02)


def test_the_volume_is_kept_30_seconds_after_the_dam_breaks():
    sim = dam(0.05)
    drops = run(sim, 30)
    assert len(drops.y) == 800
    assert 4 * level(drops.y) == pytest.approx(2, rel=0.05)


def creep(sim):
    """The RMS distance that the droplets go in 2 s."""
    before = sim.droplets().position
    run(sim, 2)
    return np.sqrt(2 * np.mean((sim.droplets().position - before) ** 2))


@pytest.mark.parametrize(
    ("x", "y", "surface"), [(0, 0, -0.2), (0.013, 0.027, -0.1), (0.03, 0.08, 0)]
)
def test_still_water_in_a_round_bowl_stays_still(x, y, surface):
    points = lattice(-0.6, -0.6, 0.6, surface)
    sim = add(liquid(bowl(x, y, 0.5, segments=24)), points[np.hypot(*(points - (x, y)).T) < 0.5])
    run(sim, 8)
    assert creep(sim) < 0.01 and rms_speed(sim) < 0.01


@pytest.mark.parametrize("shift", [0, 0.037])
def test_so_does_water_in_a_box_under_gravity_tilted_30_degrees(shift):
    """Droplets on a lattice make a stepped surface, so viscosity first lets it find its level."""
    forces, points = Forces(gravity=(G / 2, -G * np.sqrt(0.75))), lattice(0, 0, 1, 1)
    sim = liquid(tank(1, shift, shift), forces=forces, viscosity=0.03)
    run(add(sim, points[points[:, 1] < 0.5 + (points[:, 0] - 0.5) / np.sqrt(3)] + shift), 3)
    sim.set("liquid", viscosity=1e-6)
    run(sim, 6)
    assert creep(sim) < 0.01 and rms_speed(sim) < 0.01


@pytest.mark.parametrize(
    "corners",
    [
        [(-1, 2), (-1, 0.3), (1, 0.1 + 0.2), (1, 2)],
        np.array([(2, 1), (0.3, 1), (0.3, -1), (2, -1)])
        @ [[np.cos(np.pi / 2), np.sin(np.pi / 2)], [-np.sin(np.pi / 2), np.cos(np.pi / 2)]],
    ],
    ids=["a sum", "a turn"],
)
def test_a_floor_that_is_off_level_by_rounding_holds_its_pool(corners):
    sim = liquid(Wall(points=np.array(corners).tolist()), Water(bounds=(-1, 0.3, 1, 1.3)))
    assert level(run(sim, 2).y - 0.3) == pytest.approx(1, rel=0.01)
    assert rms_speed(sim) < 0.01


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
    sim = liquid(bowl(1.013, 1.027, 1, segments=300), lid, Water(bounds=(0.5, 0.25, 1.5, 0.85)))
    drops = run(sim, 15)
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


@pytest.mark.parametrize("tick_rate", [10, 30, 120])
def test_it_settles_to_the_same_level_at_any_tick_rate(tick_rate):
    sim = liquid(*planes(1, 3), Water(bounds=(0, 0, 0.5, 1)), tick_rate=tick_rate)
    assert level(run(sim, 24).y) == pytest.approx(0.5, rel=0.03)
    speeds = []  # at 10 ticks a second, one droplet that hops for a tick makes it 0.07
    for _ in range(5):
        run(sim, 1)
        speeds.append(rms_speed(sim))
    assert np.median(speeds) < 0.02
