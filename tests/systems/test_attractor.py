import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import game
from game.engine import queries
from tests.worlds import G, drop, floor, state, world


def planet(strength=10.0, at=(0, 0), **values):
    return game.Attractor(position=at, strength=strength, **values)


@pytest.mark.parametrize("tick_rate", [60, 120, 1000])
@pytest.mark.parametrize(("radius", "strength"), [(1, 10), (0.5, 3), (300, 2e8)])
def test_a_circular_orbit_keeps_its_radius_and_keplers_period(radius, strength, tick_rate):
    speed = math.sqrt(strength / radius)
    sim = world(planet(strength), drop(radius, 0, 0, speed), tick_rate=tick_rate)
    for _ in range(round(3 * math.tau * radius / speed * tick_rate)):
        sim.step()
        assert math.hypot(*state(sim)[:2]) == approx(radius, rel=0.01)
    turned = speed * sim.time / radius
    expected = radius * math.cos(turned), radius * math.sin(turned)
    per_tick = speed / radius / tick_rate  # radians; the leapfrog's error is of second order in it
    assert math.dist(state(sim)[:2], expected) < radius * turned * per_tick**2 / 2


@pytest.mark.parametrize("integrator", ["exact", "euler"])
def test_an_ellipse_keeps_its_angular_momentum_and_never_spirals(integrator):
    sim = world(planet(), drop(2, 0, 0, 1.5), integrator=integrator)
    sim.step(120 * 60)
    x, y, vx, vy = state(sim)
    assert x * vy - y * vx == approx(3, rel=1e-9)
    assert (vx**2 + vy**2) / 2 - 10 / math.hypot(x, y) == approx(1.5**2 / 2 - 5, rel=0.05)


@given(
    distance=st.floats(1e-3, 100), angle=st.floats(0, math.tau), strength=st.sampled_from([-7, 10])
)
def test_the_lab_names_an_inverse_square_that_is_linear_inside(distance, angle, strength):
    outward = np.array([math.cos(angle), math.sin(angle)])
    sim = world(planet(strength, at=(3, 4)), drop(*(distance * outward + (3, 4)), 5, 5), gravity=G)
    pull = strength / distance**2 if distance > 0.2 else strength / 0.2**2 * distance / 0.2
    forces = queries.forces_on(sim, 0)
    assert forces.keys() == {"gravity", "attractor"}
    assert forces["attractor"] == approx(-0.001 * pull * outward, abs=1e-9)


def test_a_droplet_at_the_very_centre_stays():
    sim = world(planet(), drop(0, 0))
    sim.step(10)
    assert state(sim) == (0, 0, 0, 0)


@pytest.mark.parametrize("integrator", ["exact", "euler"])
@pytest.mark.parametrize("kind", ["plane", "wall"])
def test_friction_holds_against_it_until_it_pulls_harder(kind, integrator):
    """1 km away its pull is as good as uniform: 3 m/s², and then 12."""
    far = planet(3e6, at=(1000, 0), name="far")
    sim = world(far, floor(kind, friction=1), drop(0, 0), gravity=G, integrator=integrator)
    sim.step(1200)
    assert abs(state(sim)[0]) < 1e-6
    sim.set("far", strength=12e6)
    sim.step(120)
    assert state(sim)[2] == approx(12 - G, rel=0.02)


def test_the_aim_preview_bends_along_the_orbit():
    path = queries.trace(world(planet()), (1, 0), (0, math.sqrt(10)), 1.5)
    assert np.hypot(*path.T) == approx(1, rel=0.01)
    assert path[:, 0].min() < -0.99


def test_liquid_falls_towards_it():
    """Far away, it is gravity by another name."""
    box = game.Water(bounds=(-0.5, -0.5, 0.5, 0.5))
    scene = game.Scene(
        world=game.World(bounds=(-4, -4, 4, 4)),
        forces=game.Forces(gravity=(0, 0)),
        liquid=game.Liquid(spacing=0.05),
        items=[box, planet(5e6, at=(1000, 0))],
    )
    sim = game.Simulation(scene)
    sim.step(60)
    assert sim.droplets().velocity.mean(axis=0) == approx((2.5, 0), abs=0.05)
