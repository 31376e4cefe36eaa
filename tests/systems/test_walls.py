import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import game
from tests.worlds import G, drop, floor, inside, star, state, throws, turned, wall, world

INTEGRATORS = ["exact", "euler"]
both = pytest.mark.parametrize("integrator", INTEGRATORS)


@both
def test_a_fast_droplet_does_not_tunnel(integrator):
    sim = world(wall((1, -1), (1, 1), elasticity=0.5), drop(0, 0, 1000), integrator=integrator)
    sim.step()
    assert state(sim) == approx((-2.666667, 0, -500, 0), abs=1e-5)


@both
def test_eight_bounces_fit_in_one_tick(integrator):
    walls = [wall((x, -1), (x, 1), elasticity=1) for x in (0, 0.1)]
    sim = world(*walls, drop(0.05, 0, 100), integrator=integrator)
    sim.step()
    assert state(sim) == approx((0.083333, 0, 100, 0), abs=1e-5)


@both
def test_a_droplet_out_of_bounces_waits_between_the_walls(integrator):
    walls = [wall((x, -1), (x, 1), elasticity=1) for x in (0, 0.001)]
    sim = world(*walls, drop(0.0005, 0, 1000), integrator=integrator)
    sim.step(3)
    x, _, vx, _ = state(sim)
    assert 0 < x < 0.001
    assert abs(vx) == approx(1000)


@given(st.floats(0, 360), st.sampled_from(INTEGRATORS))
def test_a_hit_on_a_joint_is_one_hit_at_any_angle(angle, integrator):
    floors = [wall((0, 0), turned((end, 0), angle), elasticity=0.5) for end in (-1, 1)]
    thrown = drop(*turned((0, 1), angle), *turned((0, -10), angle))
    sim = world(*floors, thrown, integrator=integrator)
    sim.step(24)
    assert state(sim)[:2] == approx(turned((0, 0.5), angle), abs=1e-5)


@both
@pytest.mark.parametrize("height", [0, 1e-9, 5e-7])
def test_sliding_does_not_snag_on_a_joint(integrator, height):
    walls = [wall((0, 0), end) for end in ((-1, 0), (1, 0), (0, -1))]
    sim = world(*walls, drop(-0.5, height, 1), gravity=G, integrator=integrator)
    sim.step(120)
    assert state(sim) == approx((0.5, 0, 1, 0), abs=1e-6)


@both
def test_an_acute_corner_sends_a_droplet_straight_back(integrator):
    walls = [wall((0, 0), turned((2, 0), angle), elasticity=1) for angle in (5, -5)]
    sim = world(*walls, drop(1, 0.02, -10), integrator=integrator)
    sim.step(24)
    assert state(sim) == approx((1, -0.02, 10, 0), abs=1e-4)


def test_repeated_points_and_walls_of_no_length_change_nothing():
    square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    untidy = [wall(square[0], *square, square[0], closed=True), wall((0, 0), (0, 0))]
    runs = [
        world(*walls, drop(0, 0, -7, -7), drop(0.2, 0, 9, 4), gravity=G)
        for walls in ([wall(*square, closed=True)], untidy)
    ]
    for sim in runs:
        sim.step(240)
    assert runs[0].checksum() == runs[1].checksum()
    assert (np.abs(runs[1].droplets().position) < 1).all()


def test_a_wall_has_ends_and_two_sides():
    sim = world(wall((0, 0), (1, 0), elasticity=1), drop(1.001, 1, 0, -2), drop(0.5, -1, 0, 2))
    sim.step(120)
    assert sim.droplets().position == approx(np.array([(1.001, -1), (0.5, -1)]), abs=1e-5)
    assert sim.droplets().velocity[:, 1] == approx([-2, -2])


def test_a_lob_over_a_wall_and_back_within_one_tick_hits_its_top():
    sim = world(
        wall((0.1, 0), (1, 0), elasticity=0), drop(0, -0.1, 3, 10), gravity=250, tick_rate=10
    )
    sim.step()
    assert state(sim) == approx((0.3, 0, 3, 0), abs=1e-6)


@both
@pytest.mark.parametrize("direction", [90, 30, -30, -90])
def test_a_spout_on_a_wall_sprays_to_the_side_it_points(integrator, direction):
    spout = game.Spout(position=(0.3, 0), angle=direction, speed=1)
    sim = world(floor("wall"), spout, gravity=G, integrator=integrator)
    sim.step(60)
    assert (np.sign(sim.droplets().position[:-1, 1]) == np.sign(direction)).all()


@both
def test_a_droplet_behind_a_plane_is_put_back_and_bounces(integrator):
    sim = world(floor(elasticity=0.5), drop(2, -3, 0, -12), integrator=integrator)
    sim.step()
    assert state(sim) == approx((2, 0.05, 0, 6))


def test_a_plane_does_not_pull_a_droplet_through_a_wall():
    sim = world(floor(), wall((-1, -1), (1, -1)), drop(0, -2))
    sim.step(5)
    assert -2 <= state(sim)[1] < -1


def test_a_planes_normal_may_have_any_length():
    plane = game.Plane(point=(0, 0), normal=(-300, 300), elasticity=1)
    sim = world(plane, drop(-1, 0, 2))
    sim.step(120)
    assert state(sim) == approx((0, 1, 0, 2), abs=1e-12)


@pytest.mark.parametrize(("friction", "along"), [(0.1, 3 - 0.1 * 1.5 * 4), (5, 0)])
def test_friction_takes_from_a_bounce_but_never_reverses_it(friction, along):
    sim = world(floor(elasticity=0.5, friction=friction), drop(0, 0.01, 3, -4))
    sim.step()
    assert state(sim)[2:] == approx((along, 2))


@settings(max_examples=120)
@given(
    seed=st.integers(0, 2**32),
    corners=st.integers(3, 40),
    speed=st.sampled_from([0, 1, 30, 1000]),
    elasticity=st.sampled_from([0, 0.3, 0.9, 1]),
    friction=st.sampled_from([0, 0.4]),
    gravity=st.sampled_from([0, G, 1000]),
    drag=st.sampled_from([0, 0.001, 1]),
    integrator=st.sampled_from(INTEGRATORS),
    offset=st.sampled_from([0, 9000]),
)
def test_nothing_leaks_from_a_closed_polygon(
    seed, corners, speed, elasticity, friction, gravity, drag, integrator, offset
):
    random = np.random.default_rng(seed)
    polygon = star(random, corners) + offset
    shell = wall(*polygon, closed=True, elasticity=elasticity, friction=friction)
    sim = world(shell, gravity=gravity, drag=drag, integrator=integrator)
    positions, velocities = throws(random, polygon, 60, speed)
    sim.add_droplets(positions, velocities)
    sim.step(60)
    assert inside(polygon, sim.droplets().position).sum() == len(positions) > 0


def test_a_wall_that_is_set_jumps_without_touching_the_water():
    sim = world(wall((0, -1), (0, 1), name="gate"), drop(0.5, 0))
    sim.step()
    sim.set("gate", points=[(1, -1), (1, 1)])
    sim.step()
    assert state(sim) == (0.5, 0, 0, 0)


@pytest.mark.parametrize("change", ["remove", "gravity"])
def test_resting_water_notices_a_change(change):
    sim = world(floor("wall", name="shelf"), drop(0, 0.01), gravity=G)
    sim.step(120)
    if change == "remove":
        sim.remove("shelf")
    else:
        sim.set("forces", gravity=(0, G))
    sim.step(120)
    assert state(sim)[1] == approx(math.copysign(G / 2, -1 if change == "remove" else 1), abs=1e-6)


@both
@pytest.mark.parametrize(("far", "speed"), [(9e5, 5e-7), (1e4, 5e-9)])
def test_a_droplet_cannot_creep_through_a_wall_in_steps_below_rounding_error(
    integrator, far, speed
):
    items = [wall((far - 1, far), (far + 1, far)), drop(far, far + 6e-8, 0, -speed)]
    bounds = game.World(bounds=(0, 0, 1e6, 1e6), integrator=integrator)
    sim = game.Simulation(game.Scene(world=bounds, forces=game.Forces(gravity=(0, 0)), items=items))
    sim.step(round(120 * 1e-7 / speed))
    assert state(sim)[1] > far


@both
@pytest.mark.parametrize("slope", [0.001, 0.05, 0.9])
def test_a_droplet_behind_two_planes_at_a_sharp_angle_is_put_in_their_corner(integrator, slope):
    planes = [game.Plane(point=(0, 0), normal=(side, slope)) for side in (1, -1)]
    sim = world(*planes, drop(0, -1), integrator=integrator)
    sim.step()
    assert state(sim) == approx((0, 0, 0, 0), abs=1e-9)


@both
@pytest.mark.parametrize("omega", [0, 1e-6])
def test_a_wall_put_on_a_droplet_cannot_push_it_through_another(integrator, omega):
    sim = world(floor("wall", elasticity=0), drop(0, 8e-8, 0, -1), integrator=integrator)
    sim.add(wall((-1, 8e-8), (1, 8e-8), omega=omega))
    sim.step(10)
    assert state(sim)[1] > 0
