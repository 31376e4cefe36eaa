import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import game
from game.engine import queries
from game.numerics.rng import box_muller
from tests.worlds import G, world


def spout(**values):
    return game.Spout(**{"name": "jet", "position": (0, 0), "pool": 100_000, **values})


def births(sim):
    return sim.time - sim.droplets().age


@pytest.mark.parametrize("tick_rate", [30, 77, 240])
@pytest.mark.parametrize("rate", [0.5, 25, 100, 1000])
def test_the_rate_does_not_follow_the_tick(rate, tick_rate):
    sim = world(spout(rate=rate), tick_rate=tick_rate)
    sim.step(10 * tick_rate)
    assert births(sim) == approx(np.arange(1, 10 * rate + 1) / rate, abs=1e-9)


def test_a_stream_is_evenly_spaced():
    sim = world(spout(rate=1200, speed=12))
    sim.step(30)
    assert np.diff(sim.droplets().position[:, 1]) == approx(-0.01, abs=1e-12)


@given(
    tick_rate=st.integers(10, 1000),
    omega=st.floats(-50, 50),
    rate=st.floats(3, 400),
    arms=st.integers(1, 5),
    flow=st.sampled_from(["outward", "inward"]),
    angle=st.floats(-360, 360),
    nozzle=st.floats(-180, 180),
)
def test_sprinkler_droplets_lie_on_the_closed_form(
    tick_rate, omega, rate, arms, flow, angle, nozzle
):
    values = {"omega": omega, "rate": rate, "arms": arms, "flow": flow, "angle": angle}
    arm = game.Sprinkler(position=(1, 2), length=0.1, speed=0.3, nozzle_angle=nozzle, **values)
    sim = world(arm, tick_rate=tick_rate)
    sim.step(tick_rate)
    drops = sim.droplets()
    assert len(drops) == approx(arms * rate, abs=arms * 1.001)
    born = (drops.id // arms + 1) / rate
    outward = np.exp(1j * (math.radians(angle) + omega * born + 2 * math.pi * drops.id / arms))
    jet = (0.3 if flow == "outward" else -0.3) * np.exp(1j * math.radians(nozzle))
    expected = 1 + 2j + outward * (0.05 + (0.05j * omega + jet) * (1 - born))
    assert np.abs(drops.position @ (1, 1j) - expected).max() < 1e-9


@pytest.mark.parametrize(("flow", "vx"), [("outward", 5), ("inward", -5)])
def test_a_sprinkler_makes_a_spiral_not_spokes(flow, vx):
    start = math.degrees(-0.01)  # so that the first is born at angle 0
    arm = game.Sprinkler(position=(0, 0), omega=10, rate=1000, arms=1, angle=start, flow=flow)
    sim = world(arm)
    sim.step(12)
    velocity = sim.droplets().velocity
    assert velocity[0] == approx((vx, 5))
    assert np.diff(np.unwrap(np.angle(velocity @ (1, 1j)))) == approx(0.01)


def test_changing_the_rate_on_every_tick_neither_stalls_nor_floods():
    sim = world(spout(rate=1, angle=0))
    owed = 0
    for tick in range(1200):
        rate = (3, 0, 50, 700, 0.1)[tick % 5]
        sim.set("jet", rate=rate)
        sim.step()
        owed += rate / 120
        assert sim.counts.emitted == approx(owed, abs=1)
    assert sim.droplets().position[:, 0] == approx(5 * sim.droplets().age)


def test_a_spout_that_was_off_releases_no_backlog():
    sim = world(spout(rate=120, on=False))
    sim.step(100)
    sim.set("jet", on=True)
    sim.step(3)
    assert sim.counts.emitted == 3


def test_jitter_varies_slow_gaps_by_its_fraction():
    sim = world(spout(rate=10, jitter=0.2, speed=0), tick_rate=200)
    sim.step(20_000)
    gaps = np.diff(births(sim))
    assert gaps.mean() == approx(0.1, rel=0.02)
    assert gaps.std() == approx(0.02, rel=0.08)


def test_jitter_varies_the_number_born_in_a_tick_at_high_rates():
    sim = world(spout(rate=48_000, jitter=1, pool=10))
    totals = []
    for _ in range(1000):
        sim.step()
        totals.append(sim.counts.emitted)
    assert np.diff(totals).mean() == approx(400, rel=0.01)
    assert np.diff(totals).std() == approx(20, rel=0.1)


def test_spreads_are_standard_deviations_and_independent():
    values = {"speed_spread": 2, "angle_spread": 7, "diameter": 0.002, "diameter_spread": 0.0005}
    sim = world(spout(rate=600_000, speed=20, angle=30, **values))
    sim.step(10)
    drops = sim.droplets()
    velocity = drops.velocity @ (1, 1j)
    draws = np.abs(velocity), np.degrees(np.angle(velocity)), drops.diameter
    assert [values.mean() for values in draws] == approx([20, 30, 0.002], rel=0.005)
    assert [values.std() for values in draws] == approx([2, 7, 0.0005], rel=0.02)
    assert (np.abs(draws[0] - 20) < 2).mean() == approx(0.6827, abs=0.01)
    assert np.corrcoef(draws) == approx(np.eye(3), abs=0.02)
    assert drops.mass == approx(1000 * math.pi / 6 * drops.diameter**3, rel=1e-6)


def test_a_wide_spout_makes_rain_across_its_mouth():
    sim = world(spout(rate=100_000, angle=-90, width=4))
    sim.step(12)
    counts, _ = np.histogram(sim.droplets().position[:, 0], 4, (-2, 2))
    assert counts == approx(2500, rel=0.06)
    assert counts.sum() == 10_000


def test_a_uniform_draw_of_zero_gives_a_finite_gaussian():
    assert numba.njit(lambda u: box_muller(u, u))(0.0) == (0, 0)


def test_no_spread_gives_exactly_the_mean():
    sim = world(spout(speed=7, angle_spread=0, speed_spread=0))
    sim.step(10)
    assert (sim.droplets().velocity == (0, 7)).all()


def test_a_lifetime_drawn_below_zero_expires_at_once():
    sim = world(spout(rate=1_200_000, lifetime=100, lifetime_spread=100))
    sim.step()
    assert sim.counts.expired / sim.counts.emitted == approx(0.1587, abs=0.01)


def test_a_full_pool_reuses_its_oldest():
    sim = world(spout(pool=100, rate=100, lifetime=2))
    sim.step(1200)
    drops = sim.droplets()
    assert (sim.counts.emitted, sim.counts.reused, sim.counts.expired) == (1000, 900, 0)
    assert drops.id.tolist() == list(range(900, 1000))
    assert drops.age == approx(np.arange(99, -1, -1) / 100)
    assert drops.position[:, 1] == approx(5 * drops.age)
    assert queries.full_pools(sim) == ["jet"]


def test_a_pool_smaller_than_one_ticks_births_keeps_the_newest():
    def newest(pool):
        sim = world(spout(pool=pool, rate=12_000, angle_spread=5))
        sim.step(3)
        return sim.droplets().id[-10:].tolist(), sim.droplets().position[-10:].tolist()

    assert newest(10) == newest(1000)


def test_a_pool_that_is_made_smaller_drains_to_its_new_size():
    sim = world(spout(pool=100, rate=120))
    sim.step(100)
    sim.set("jet", pool=10)
    assert sim.counts.alive == 100
    sim.step(95)
    assert sim.droplets().id.tolist() == list(range(185, 195))


def test_ids_rise_with_birth_across_emitters():
    sim = world(*(spout(name=f"jet-{rate}", rate=rate) for rate in (1700, 90, 333, 1000, 7)))
    sim.step(60)
    assert (np.diff(births(sim)) >= 0).all()


def test_another_emitter_does_not_change_a_spray_but_the_seed_and_name_do():
    def spray(*others, name="jet", seed=0):
        sim = world(*others, spout(name=name, angle_spread=9, jitter=0.5), gravity=G, seed=seed)
        sim.step(30)
        drops = sim.droplets()
        return drops.position[drops.source == name].tolist()

    assert spray() == spray(spout(name="a", angle_spread=4, jitter=1))
    assert spray(seed=1) != spray() != spray(name="other")
