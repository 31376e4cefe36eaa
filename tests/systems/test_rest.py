import math

import numpy as np
import pytest
from pytest import approx

import game
from tests.worlds import G, drop, floor, state, turned, wall, world

surfaces = pytest.mark.parametrize("kind", ["plane", "wall"])
both = pytest.mark.parametrize("integrator", ["exact", "euler"])


def energy(sim):
    drops = sim.droplets()
    return drops.position[:, 1] + (drops.velocity**2).sum(axis=1) / (2 * G)


@surfaces
@pytest.mark.parametrize("tick_rate", [60, 120])
def test_elastic_bounces_keep_their_height(kind, tick_rate):
    sim = world(floor(kind, elasticity=1), drop(0, 1), gravity=G, tick_rate=tick_rate)
    for _ in range(60):
        sim.step(tick_rate)
        assert energy(sim) == approx([1], rel=1e-9)


def test_an_elastic_bowl_keeps_the_energy():
    bowl = wall(*(turned((1, 0), angle) for angle in range(0, 360, 6)), closed=True, elasticity=1)
    sim = world(bowl, gravity=G)
    random = np.random.default_rng(0)
    sim.add_droplets(random.uniform(-0.6, 0.6, (200, 2)), random.normal(0, 2, (200, 2)))
    start = energy(sim)
    sim.step(1200)
    assert energy(sim) == approx(start, abs=1e-4)


@surfaces
def test_bounces_die_away_and_stop(kind):
    sim = world(floor(kind, elasticity=0.5), drop(0, 1), gravity=G)
    heights = []
    for _ in range(180):
        sim.step()
        heights.append(state(sim)[1])
    peaks = [b for a, b, c in zip(heights, heights[1:], heights[2:], strict=False) if a < b > c]
    assert peaks[:2] == approx([0.25, 0.0625], abs=1e-3)
    resting = state(sim)
    assert 0 <= resting[1] <= 1e-6
    for _ in range(60):
        sim.step()
        assert state(sim) == (0, resting[1], 0, 0)


@surfaces
@pytest.mark.parametrize("elasticity", [0, 0.3, 0.5, 0.7, 0.8, 0.9])
def test_eulers_bounces_stop_too(kind, elasticity):
    sim = world(floor(kind, elasticity=elasticity), gravity=G, integrator="euler")
    heights = np.linspace(0.01, 1, 100)
    sim.add_droplets(np.column_stack([0 * heights, heights]), np.zeros((100, 2)))
    sim.step(1800)
    assert (sim.droplets().velocity == 0).all()
    assert sim.droplets().position[:, 1] == approx(0, abs=1e-6)


@both
@surfaces
def test_a_slow_bounce_with_nothing_pressing_is_still_a_bounce(kind, integrator):
    sim = world(floor(kind, elasticity=0.5), drop(0, 1e-4, 0, -1e-3), integrator=integrator)
    sim.step(24)
    assert state(sim)[3] == approx(5e-4)


@both
@surfaces
@pytest.mark.parametrize("friction", [0, 0.2, 0.5, 0.6, 3])
def test_sliding_down_a_ramp(kind, friction, integrator):
    if kind == "plane":
        ramp = game.Plane(point=(0, 0), normal=turned((0, 1), -30), friction=friction)
    else:
        ramp = wall(turned((-1, 0), -30), turned((20, 0), -30), friction=friction)
    sim = world(ramp, drop(*turned((0.3, 0), -30)), gravity=G, integrator=integrator)
    sim.step(120)
    acceleration = max(G * (0.5 - friction * math.sqrt(3) / 2), 0)
    along, above = turned(state(sim)[:2], 30)
    overshoot = 1 + 1 / 120 if integrator == "euler" else 1
    assert along == approx(0.3 + overshoot * acceleration / 2, abs=1e-5)
    assert above == approx(0, abs=1e-6)
    assert turned(state(sim)[2:], 30) == approx((acceleration, 0), abs=1e-5)


@surfaces
@pytest.mark.parametrize("k", [0, 2])
def test_friction_stops_a_slide_where_it_should(kind, k):
    sim = world(floor(kind, friction=0.5), drop(0, 0, 3), gravity=G, drag=0.001 * k)
    sim.step(120)
    grip = 0.5 * G
    distance = 3 / k - grip / k**2 * math.log(1 + 3 * k / grip) if k else 9 / (2 * grip)
    assert state(sim) == approx((distance, 0, 0, 0), abs=1e-6)


def test_a_droplet_slides_off_the_end_of_a_shelf():
    sim = world(wall((-1, 0), (0.503, 0)), drop(0, 0, 1), gravity=G)
    sim.step(120)
    assert state(sim) == approx((1, -G / 2 * 0.497**2, 1, -G * 0.497), abs=1e-5)


@both
@pytest.mark.parametrize("elasticity", [0, 0.3])
@pytest.mark.parametrize(("left", "right"), [(95, 85), (135, 45), (150, 30), (170, 110), (90, 20)])
def test_water_comes_to_rest_in_a_corner(left, right, elasticity, integrator):
    corner = wall(turned((2, 0), left), (0, 0), turned((2, 0), right), elasticity=elasticity)
    sim = world(corner, gravity=G, integrator=integrator)
    sim.add_droplets([turned((r, 0), (left + right) / 2 + 1) for r in (0.1, 0.4)], np.zeros((2, 2)))
    sim.step(900)
    assert sim.droplets().position == approx(0, abs=3e-6)
    assert (sim.droplets().velocity == 0).all()


@both
@pytest.mark.parametrize(("half_width", "depth"), [(1, 0.2), (0.035, 2)])
def test_drag_brings_every_droplet_to_rest_in_a_shallow_or_a_narrow_v(
    integrator, half_width, depth
):
    v = wall((-half_width, depth), (0, 0), (half_width, depth))
    sim = world(v, gravity=G, drag=0.001, integrator=integrator)
    starts = np.column_stack([np.linspace(0.01, 0.19, 80) * half_width, np.full(80, depth / 5)])
    sim.add_droplets(starts, np.zeros_like(starts))
    sim.step(1800)
    assert sim.droplets().position == approx(np.zeros((80, 2)), abs=1e-5)
    assert not sim.droplets().velocity.any()
