import math

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import game
from game.components import CANDIDATE
from game.storage.droplets import DropletTable
from game.storage.world import the
from game.systems.force.field import force_field_for
from tests.worlds import G, drop, floor, state, turned, wall, world


@pytest.mark.parametrize(("angle", "distance"), [(30, 8.828), (45, 10.194), (60, 8.828)])
def test_range(angle, distance):
    sticky = floor(elasticity=0, friction=100)
    sim = world(sticky, drop(0, 0, *turned((10, 0), angle)), gravity=G)
    sim.step(240)
    assert state(sim)[0] == approx(distance, abs=1e-3)


def test_heavy_drag_does_not_explode():
    sim = world(drop(0, 0, 10), drag=1)
    sim.step()
    assert state(sim) == approx((0.0099976, 0, 0.0024037, 0), abs=1e-7)


@given(k=st.floats(1e-3, 1e4), tick_rate=st.integers(10, 300), wind=st.floats(-0.01, 0.01))
def test_exact_flight_is_the_closed_form(k, tick_rate, wind):
    sim = world(drop(0, 0, 3, 4), gravity=G, wind=(wind, 0), drag=k * 0.001, tick_rate=tick_rate)
    sim.step(tick_rate)
    terminal, start = np.array([wind / 0.001, -G]) / k, np.array([3, 4])
    position = terminal - (start - terminal) * math.expm1(-k) / k
    velocity = terminal + (start - terminal) * math.exp(-k)
    assert state(sim) == approx((*position, *velocity), abs=1e-9)


def test_euler_is_the_textbook_step():
    sim = world(drop(0, 0, 3, 4), gravity=G, wind=(0.002, 0), drag=0.0005, integrator="euler")
    position, velocity = np.zeros(2), np.array([3.0, 4.0])
    for _ in range(120):
        velocity += (np.array([0.002, -0.001 * G]) - 0.0005 * velocity) / 0.001 / 120
        position += velocity / 120
    sim.step(120)
    assert state(sim) == approx((*position, *velocity), abs=1e-12)


def test_euler_takes_the_terminal_velocity_under_heavy_drag():
    sim = world(drop(0, 0, 10), gravity=G, drag=1, integrator="euler")
    sim.step()
    assert state(sim)[2:] == approx((0, -G / 1000))


def test_wind_is_a_force_so_it_moves_light_droplets_more():
    sim = world(drop(0, 0, mass=0.001), drop(0, 0, mass=0.004), wind=(0.002, 0))
    sim.step(120)
    assert sim.droplets().velocity[:, 0] == approx([2, 0.5])


def test_a_bounce_under_drag_loses_what_the_closed_form_says():
    sim = world(wall((1, -1), (1, 1), elasticity=1), drop(0, 0, 10), drag=0.002)
    sim.step(60)
    assert state(sim) == approx((2 + 5 * math.expm1(-1), 0, -10 / math.e, 0), abs=1e-5)


@pytest.mark.parametrize("integrator", ["exact", "euler"])
def test_obstacles_that_are_never_touched_change_no_bit(integrator):
    def run(*extras):
        spout = game.Spout(position=(0, 0), angle=-90, speed=3, speed_spread=0.3, lifetime=1)
        sim = world(spout, *extras, gravity=G, drag=0.001, integrator=integrator)
        sim.step(150)
        return sim.checksum()

    alongside = [wall((0.001, 1), (0.001, -20)), game.Drain(bounds=(-1, -20, -0.001, 1))]
    assert run() == run(*alongside) == run(game.Fan(bounds=(5, 5, 6, 6)))


class HoldAll(esper.Processor):
    """Sends every droplet through the exact sweep."""

    def process(self):
        the(DropletTable).live().state[:] |= CANDIDATE


def summary_after(ticks, sim, extras):
    """With those processors running just before ForceSystem."""
    with sim.ecs():
        for extra in extras:
            esper.add_processor(extra, priority=310)
    sim.step(ticks)
    return sim.summary()


@given(
    seed=st.integers(0, 2**32),
    integrator=st.sampled_from(["exact", "euler"]),
    tick_rate=st.sampled_from([10, 120]),
    drag=st.sampled_from([0, 0.001, 0.2]),
    omega=st.sampled_from([0, 4]),
)
def test_the_quick_pass_gives_the_bits_of_the_exact_sweep(seed, integrator, tick_rate, drag, omega):
    def run(*extras):
        random = np.random.default_rng(seed)
        starts = random.uniform((-4, 0), (4, 5), (25, 2))
        sim = world(
            *(wall(start, start + random.normal(0, 0.3, 2)) for start in starts),
            wall((-1, 2), (1, 2), omega=omega),
            floor(elasticity=0),
            game.Plane(point=(4, 0), normal=(-1, 0.3)),
            game.Drain(bounds=(-3, 1, -2.5, 1.01)),
            gravity=G,
            wind=(0.001, 0),
            drag=drag,
            integrator=integrator,
            tick_rate=tick_rate,
        )
        sim.add_droplets(random.uniform((-4, 0), (4, 5), (600, 2)), random.normal(0, 4, (600, 2)))
        return summary_after(40, sim, extras)

    assert run() == run(HoldAll())


@given(
    seed=st.integers(0, 2**32),
    integrator=st.sampled_from(["exact", "euler"]),
    drag=st.sampled_from([0, 1e-5]),
    air=st.sampled_from([None, game.Air(velocity=(2, 1))]),
    fans=st.integers(0, 3),
)
def test_the_quick_pass_finds_each_droplets_own_forces(seed, integrator, drag, air, fans):
    def run(*extras):
        random = np.random.default_rng(seed)
        corners, pushes = random.uniform(-1, 0, (fans, 2)), random.normal(0, 30, (fans, 2))
        sim = world(
            *(
                game.Fan(bounds=(*corner, *corner + 1), acceleration=push)
                for corner, push in zip(corners, pushes, strict=True)
            ),
            # From mist that stops within a tick, to drops that flatten.
            game.Spout(
                position=(0, 0), rate=4000, diameter=5e-4, diameter_spread=1, angle_spread=90
            ),
            gravity=G,
            drag=drag,
            air=air,
            integrator=integrator,
        )
        return summary_after(30, sim, extras)

    assert run() == run(HoldAll())


def test_a_thin_fan_gives_the_same_push_wherever_a_tick_falls():
    fan = game.Fan(bounds=(1, -9, 1.01, 9), acceleration=(0, 1000))
    sim = world(fan, *(drop(x, 0, 10) for x in np.linspace(0, 0.1, 7)))
    sim.step(30)
    assert sim.droplets().velocity[:, 1] == approx(1)


def test_fans_add_up_and_act_only_inside():
    fans = [game.Fan(bounds=(-1, -1, 9, 9), acceleration=a) for a in ((2, 0), (1, 4))]
    sim = world(*fans, drop(0, 0), drop(-2, 0))
    sim.step(120)
    assert sim.droplets().position == approx(np.array([(1.5, 2), (-2, 0)]))


@pytest.mark.parametrize("integrator", ["exact", "euler"])
def test_the_finest_mist_goes_with_the_air_at_stokes_speed(integrator):
    air = game.Air(velocity=(2, 0))
    sim = world(drop(0, 0, -50, diameter=2e-6), gravity=G, air=air, integrator=integrator)
    sim.step(10)
    assert state(sim)[2:] == approx((2, -1000 * G * 4e-12 / (18 * 1.82e-5)), rel=0.01)


def test_air_drag_barely_depends_on_the_tick_rate():
    ends = []
    for tick_rate in (120, 4800):
        sim = world(
            drop(0, 0, 15, 10, diameter=0.002), gravity=G, air=game.Air(), tick_rate=tick_rate
        )
        sim.step(tick_rate)
        ends.append(state(sim)[:2])
    assert ends[0] == approx(ends[1], abs=2e-3)


@pytest.mark.parametrize(
    ("extra", "uniform"),
    [
        (wall((0, 0), (1, 1)), True),
        (game.Fan(bounds=(0, 0, 1, 1)), False),
        (game.Attractor(position=(0, 0)), False),
        (game.Air(), False),
    ],
)
def test_one_pull_serves_all_droplets_unless_a_force_differs_between_them(extra, uniform):
    """Summing the forces for each droplet makes flight three times as slow."""
    sim = world(drop(0, 5), drop(1, 5), gravity=G, wind=(0.001, 0), drag=0.0001)
    sim.add(extra)
    with sim.ecs():
        assert (force_field_for(the(DropletTable)).mass == 0.001) == uniform
