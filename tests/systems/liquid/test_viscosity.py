"""Thick liquids."""

import numpy as np
import pytest

from game.scene.items import Plane, Spout, Wall, Water
from tests.systems.liquid.tanks import G, liquid, rms_speed, run, tank

HONEY = 0.007


@pytest.mark.parametrize(("left", "tick_rate"), [(0, 120), (0.007, 120), (0.003, 480)])
def test_a_slug_falls_between_walls_at_poiseuilles_speed(left, tick_rate):
    walls = [Wall(points=[(x, -2), (x, 6)]) for x in (left, left + 0.2)]
    slug = Water(bounds=(left, 0, left + 0.2, 5))
    sim = liquid(*walls, slug, spacing=0.01, tick_rate=tick_rate, viscosity=0.05)
    before = run(sim, 0.3).y.mean()  # nearly four times d² / π² ν
    speed = (before - run(sim, 0.1).y.mean()) / 0.1
    assert speed == pytest.approx(G * 0.2**2 / (12 * 0.05), rel=0.1)


@pytest.mark.parametrize("viscosity", [HONEY, 1, 1000])
def test_any_viscosity_is_stable_and_lies_still(viscosity):
    sim = liquid(tank(1, 0.03, 0.03), Water(bounds=(0.03, 0.03, 1.03, 0.53)), viscosity=viscosity)
    run(sim, 1)
    assert rms_speed(sim) < 0.005


def test_honey_heaps_up_under_a_tap_where_water_runs_off():
    widths = []
    for viscosity in (1e-6, HONEY):
        tap = Spout(position=(0, 0.2), angle=-90, speed=0.5, width=0.03, rate=150)
        floor = Plane(point=(0, 0), normal=(0, 1))
        widths.append(np.ptp(run(liquid(floor, tap, spacing=0.01, viscosity=viscosity), 2).x))
    # A viscous current fed q m²/s reaches 0.804 (g q³ t⁴ / ν)^⅕ each way (Huppert, 1982).
    reach = 0.804 * (G * (0.015 / 2) ** 3 * 1.85**4 / HONEY) ** 0.2
    assert widths[1] == pytest.approx(2 * reach, rel=0.15)
    assert widths[0] > 5 * widths[1]


def test_a_lone_droplet_of_honey_creeps_down_a_slope_as_a_film_does():
    sim = liquid(Plane(point=(0, 0), normal=(0.6, 0.8), elasticity=0), viscosity=HONEY)
    sim.add_droplets([(0, 0.001)], [(0, 0)])
    drops = run(sim, 1)
    speed = np.hypot(drops.vx, drops.vy)[0]
    assert speed == pytest.approx(0.6 * G * 0.05**2 / (3 * HONEY), rel=0.1)
