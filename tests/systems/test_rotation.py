import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import game
from game.engine import queries
from game.scene.edits import Move
from tests.worlds import G, drop, floor, inside, star, state, throws, turned, wall, world

INTEGRATORS = ["exact", "euler"]
both = pytest.mark.parametrize("integrator", INTEGRATORS)


def rotor(sim, name="arm"):
    return sim.summary()["rotors"][name]


def test_changing_omega_never_makes_the_arm_jump():
    sim = world(game.Sprinkler(name="arm", position=(0, 0), angle=10))
    sim.step(60)
    sim.set("arm", omega=-math.pi / 2)
    assert rotor(sim)["angle"] == approx(100)
    sim.step(240)
    assert rotor(sim)["angle"] == approx(280)


def jets(**values):
    """1 kg/s, 0.2 m from the hub, so that the time constant I / ṁR² is 0.25 s."""
    usual = {"length": 0.4, "rate": 500, "speed": 2, "nozzle_angle": -90, "omega": 0, "pool": 10}
    return world(game.Sprinkler(name="arm", position=(0, 0), drive="jets", **usual | values))


def test_jets_spin_the_arm_up_along_the_closed_form():
    sim = jets()
    sim.step(30)
    assert rotor(sim)["omega"] == approx(10 * (1 - 1 / math.e))
    assert rotor(sim)["angle"] == approx(math.degrees(2.5 / math.e))


def test_radial_nozzles_give_no_drive():
    sim = jets(nozzle_angle=0)
    sim.step(120)
    assert rotor(sim) == {"angle": 0, "omega": 0}


def test_friction_stalls_the_arm_and_never_reverses_it():
    sim = jets(omega=5, on=False, friction_torque=0.1)
    sim.step(120)
    assert rotor(sim) == {"angle": approx(math.degrees(1.25)), "omega": 0}
    sim.set("arm", on=True, friction_torque=0.41)
    sim.step(120)
    assert rotor(sim)["omega"] == 0


@both
@pytest.mark.parametrize("angle", [1, 20, 47.75, 200])
def test_a_paddle_hands_on_twice_its_speed(angle, integrator):
    paddle = wall((0, 0), (1, 0), omega=10, pivot=(0, 0), elasticity=1)
    sim = world(paddle, drop(*turned((0.5, 0), angle)), integrator=integrator)
    sim.step(math.ceil(math.radians(angle) * 12) + 1)
    assert state(sim)[2:] == approx(turned((0, 10), angle), abs=1e-5)


@both
def test_a_moved_wall_pushes_water_and_then_stands_still(integrator):
    sim = world(
        wall((0, -1), (0, 1), name="bat", elasticity=0.5), drop(0.05, 0), integrator=integrator
    )
    sim.move("bat", [(0.1, -1), (0.1, 1)])
    sim.step()
    assert state(sim) == approx((0.125, 0, 18, 0), abs=1e-5)
    sim.add_droplets([(0.2, 0.5)], [(-24, 0)])
    sim.step()
    assert sim.droplets().velocity[1] == approx((12, 0))


def test_a_move_may_be_spread_over_ticks():
    sim = world(wall((0, -1), (0, 1), name="bat", elasticity=0), drop(0.01, 0))
    sim.apply(Move("bat", [(0.4, -1), (0.4, 1)], ticks=4))
    sim.step(2)
    assert queries.wall_points(sim, "bat") == approx(np.array([(0.2, -1), (0.2, 1)]))
    assert state(sim) == approx((0.2, 0, 12, 0), abs=1e-5)


def test_a_wall_that_is_stopped_stays_at_its_angle():
    sim = world(wall((-1, 0), (1, 0), name="gate", omega=math.pi, elasticity=1))
    sim.step(60)
    sim.set("gate", omega=0)
    sim.add_droplets([(-1, 0.5)], [(2, 0)])
    sim.step(120)
    assert state(sim) == approx((-1, 0.5, -2, 0), abs=1e-5)


def test_a_bead_slides_out_along_a_turning_rod():
    rod = wall((0, 0), (9, 0), omega=2, pivot=(0, 0), elasticity=0)
    sim = world(rod, drop(0.5, 1e-6, 0, 1), tick_rate=1000)
    sim.step(1000)
    assert math.hypot(*state(sim)[:2]) == approx(0.5 * math.cosh(2), rel=0.005)


@both
def test_a_rough_drum_brings_water_up_to_its_speed(integrator):
    rim = [turned((1, 0), angle) for angle in range(0, 360, 5)]
    sim = world(
        wall(*rim, closed=True, omega=10, friction=1), drop(0.9, 0, 1, 5), integrator=integrator
    )
    sim.step(480)
    x, y, vx, vy = state(sim)
    assert math.hypot(x, y) == approx(1, abs=0.002)
    assert x * vy - y * vx == approx(10, rel=0.01)


@both
def test_a_wall_pushes_water_along_the_floor(integrator):
    blade = wall((0.5, 1), (-0.5, -1), name="blade", elasticity=0)
    sim = world(floor("wall"), blade, drop(0.1, 0), gravity=G, integrator=integrator)
    for tick in range(1, 121):
        sim.move("blade", [(0.5 + tick / 120, 1), (-0.5 + tick / 120, -1)])
        sim.step()
    assert state(sim) == approx((1, 0, 1, 0), abs=1e-5)


@both
@pytest.mark.parametrize("kind", ["plane", "wall"])
@pytest.mark.parametrize("elasticity", [0, 0.5, 1])
@pytest.mark.parametrize("crusher", ["press", "scissors"])
def test_in_a_crush_the_fixed_wall_holds(crusher, elasticity, kind, integrator):
    omega = -5 if crusher == "scissors" else 0
    press = wall((-2, 0.3), (2, 0.3), name="press", omega=omega, elasticity=elasticity)
    tray = wall((-1.5, 0), (-1.5, 5), (1.5, 5), (1.5, 0), elasticity=elasticity)
    sim = world(floor(kind, elasticity=elasticity), tray, press, gravity=G, integrator=integrator)
    sim.add_droplets(
        np.random.default_rng(0).uniform((-1, 0.01), (1, 0.29), (50, 2)), np.zeros((50, 2))
    )
    if crusher == "press":
        sim.apply(Move("press", [(-2, -0.3), (2, -0.3)], ticks=40))
    sim.step(160)
    drops = sim.droplets()
    assert len(drops) == 50
    assert np.isfinite(drops.velocity).all()
    assert (drops.position >= (-1.5, 0)).all()
    assert (drops.position < (1.5, 5)).all()


shapes = {
    "seed": st.integers(0, 2**32),
    "corners": st.integers(3, 20),
    "elasticity": st.sampled_from([0, 0.3, 1]),
    "friction": st.sampled_from([0, 0.4]),
    "integrator": st.sampled_from(INTEGRATORS),
}


@settings(max_examples=80)
@given(
    omega=st.sampled_from([0.1, -3, 20, -200]),
    speed=st.sampled_from([0, 5, 1000]),
    pivot=st.sampled_from([None, (2, 1)]),
    **shapes,
)
def test_nothing_leaks_from_a_spinning_shape(
    seed, corners, elasticity, friction, integrator, omega, speed, pivot
):
    random = np.random.default_rng(seed)
    polygon = star(random, corners)
    values = {"elasticity": elasticity, "friction": friction, "omega": omega, "pivot": pivot}
    sim = world(
        wall(*polygon, name="drum", closed=True, **values), gravity=G, integrator=integrator
    )
    positions, velocities = throws(random, polygon, 20, speed)
    sim.add_droplets(positions, velocities)
    sim.step(60)
    assert (
        inside(queries.wall_points(sim, "drum"), sim.droplets().position).sum()
        == len(positions)
        > 0
    )


@given(reshaped=st.booleans(), **shapes)
def test_nothing_leaks_from_a_shape_that_is_shaken_or_reshaped(
    seed, corners, elasticity, friction, integrator, reshaped
):
    random = np.random.default_rng(seed)
    polygon = star(random, corners)
    shell = wall(*polygon, name="jar", closed=True, elasticity=elasticity, friction=friction)
    sim = world(shell, gravity=G, integrator=integrator)
    positions, velocities = throws(random, polygon, 20, 1)
    sim.add_droplets(positions, velocities)
    for _ in range(12):
        if reshaped:
            points = polygon * random.uniform(0.3, 2, (corners, 1))
        else:
            points = np.column_stack(turned(polygon.T, random.uniform(-30, 30))) + random.normal(
                size=2
            )
        sim.apply(Move("jar", points, ticks=int(random.integers(1, 8))))
        sim.step(5)
    assert (
        inside(queries.wall_points(sim, "jar"), sim.droplets().position).sum() == len(positions) > 0
    )


@both
@pytest.mark.parametrize("elasticity", [0, 0.3, 1])
@pytest.mark.parametrize("ticks", [4, 30])
@pytest.mark.parametrize("pinch", ["reshaped", "two walls dragged", "two walls turning"])
def test_a_v_that_is_pinched_keeps_the_water_in_its_tip(pinch, ticks, elasticity, integrator):
    sim = world(gravity=G, integrator=integrator)
    if pinch == "reshaped":
        sim.add(wall((-9, 9), (0, 0), (9, 9), name="v", elasticity=elasticity))
    else:
        for name, side in (("left", -1), ("right", 1)):
            sim.add(wall((0, 0), (9 * side, 9), name=name, pivot=(0, 0), elasticity=elasticity))
    heights = np.geomspace(2e-7, 0.1, 20)
    sim.add_droplets(np.column_stack([0 * heights, heights]), np.zeros((20, 2)))
    sim.step(5)
    if pinch == "reshaped":
        sim.apply(Move("v", [(-0.1, 9), (0, 0), (0.1, 9)], ticks=ticks))
    for name, side in () if pinch == "reshaped" else (("left", -1), ("right", 1)):
        if pinch == "two walls dragged":
            sim.apply(Move(name, [(0, 0), (0.1 * side, 9)], ticks=ticks))
        else:
            sim.set(name, omega=side * (math.pi / 4 - math.atan(0.1 / 9)) * 120 / ticks)
    sim.step(ticks)
    x, y = sim.droplets().position.T
    assert len(x) == 20
    assert (abs(x) < y * 0.1 / 9).all()


@settings(max_examples=60)
@given(**{name: values for name, values in shapes.items() if name != "corners"})
def test_nothing_leaks_from_the_tip_of_a_sliver_that_is_spun_and_reshaped(
    seed, elasticity, friction, integrator
):
    random = np.random.default_rng(seed)

    def sliver():
        (left, right), (one, other) = 10 ** random.uniform((-2.7, -1), (0.3, 0.5), (2, 2)).T
        return np.array([(-left * one, one), (0, 0), (right * other, other)])

    values = {"elasticity": elasticity, "friction": friction, "pivot": (0, 0)}
    sim = world(wall(*sliver(), name="v", closed=True, **values), gravity=G, integrator=integrator)
    heights = np.geomspace(1e-4, 0.05, 12)
    sim.add_droplets(np.column_stack([0 * heights, heights]), np.zeros((12, 2)))
    sim.step(30)
    for ticks in random.integers(1, 30, 4):
        sim.set("v", omega=random.choice([0.1, -3, 20, -100]))
        sim.apply(Move("v", sliver() + random.normal(0, 0.2, 2), ticks=int(ticks)))
        sim.step(ticks)
    assert inside(queries.wall_points(sim, "v"), sim.droplets().position).sum() == 12


@pytest.mark.parametrize(("start", "end"), [(1, -1), (1, 0), (0, 1)])
def test_a_wall_whose_ends_meet_as_it_is_dragged_leaves_the_water_around_it_alone(start, end):
    sim = world(wall((0, 0), (start, 0), name="rod"))
    places = np.random.default_rng(0).uniform((-1, 0.01), (1, 1), (200, 2))
    sim.add_droplets(places, np.full((200, 2), 1.2))
    sim.move("rod", [(0, 0), (end, 0)])
    sim.step()
    assert sim.droplets().position == approx(places + 0.01)


def test_a_wall_turned_end_for_end_in_one_tick_throws_no_droplet_far():
    sim = world(wall((-1, 0), (1, 0), name="rod"))
    places = np.random.default_rng(0).uniform((-1, 0), (1, 1), (2000, 2))
    sim.add_droplets(places, np.zeros_like(places))
    sim.move("rod", [(1, 1), (-1, 1)])
    sim.step()
    assert sim.counts.alive == 2000
    assert np.abs(sim.droplets().position).max() < 20  # a few times the 3 m that its ends move
