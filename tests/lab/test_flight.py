import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from game.lab import flight as flights
from game.lab.closed_form import DropletState
from game.lab.flight import before_bounce, gaps
from game.scene.items import Drain, Fan, Wall
from game.scene.settings import Air, Forces
from tests.lab.rig import G, Rig, spin, throw


def followed(scene, wait=0.5, then=0.0):
    rig = Rig(scene)
    rig.run(wait)
    flight = rig.follow_oldest()
    rig.run(then)
    return flight


@pytest.mark.parametrize(("flow", "radial"), [("outward", 3), ("inward", -3)])
def test_a_click_in_mid_flight_reads_the_release(flow, radial):
    split = followed(spin(flow=flow)).split
    assert (split.radial, split.tangential) == pytest.approx((radial, 1), abs=1e-9)
    assert str(split) == "3.162 m/s at 18.4° from radial"


def test_a_drop_goes_straight_on_the_ground_and_curves_from_the_arm():
    samples = followed(spin(arms=1), then=0.5).samples()
    age, ground = samples["age"], samples["position"]
    assert ground == pytest.approx(ground[0] + age[:, None] * samples["velocity"][0], abs=1e-9)
    spiral = (0.5 + (3 + 1j) * age) * np.exp(-2j * age)
    assert samples["from_arm"] @ (1, 1j) == pytest.approx(spiral, abs=1e-9)


def test_the_apparent_forces_explain_the_curve_that_the_arm_sees():
    rig = Rig(spin())
    rig.run(0.5)
    flight = rig.follow_oldest()
    frame, now = rig.lab.arm(), flight.samples()[-1]
    forces = frame.apparent_forces(DropletState(now["position"], now["velocity"]), flight.size.mass)
    rig.run(1 / 120)
    before, here, after = frame.to_ground(flight.samples()["from_arm"][-3:])
    bending = (before - 2 * here + after) * 120**2
    assert np.sum(list(forces.values()), axis=0) / flight.size.mass == pytest.approx(
        bending, abs=0.01
    )


@settings(max_examples=12)
@example(15, 0, 10)
@given(st.floats(15, 165), st.floats(0, 0.003), st.sampled_from([10, 47, 120]))
def test_the_exact_integrator_stays_on_the_closed_form_until_it_lands(angle, drag, tick_rate):
    forces = Forces(drag=drag, wind=(0.001, 0))
    flight = followed(throw(angle, forces=forces, tick_rate=tick_rate), 0.3, 2.2)
    free = before_bounce(flight.samples())
    assert gaps(free).max() < 1e-8
    assert free["position"][0] == pytest.approx((0, 0), abs=1e-9)
    assert free["position"][-1, 1] == pytest.approx(0, abs=2e-5)
    assert len(free) < len(flight.samples())


@pytest.mark.parametrize("tick_rate", [21, 63])  # multiples of the rate, so births end a tick
def test_euler_falls_short_by_half_g_t_dt(tick_rate):
    flight = followed(throw(60, integrator="euler", tick_rate=tick_rate), then=0.5)
    now = flight.samples()[-1:]
    assert gaps(now) == pytest.approx(G * now["age"] / tick_rate / 2, rel=1e-6)


@pytest.mark.parametrize("integrator", ["exact", "euler"])
@pytest.mark.parametrize("air", [None, Air(velocity=(-3, 0))])
def test_the_launch_is_recovered_whatever_acts_in_its_first_tick(integrator, air):
    scene = throw(integrator=integrator, air=air, forces=Forces(drag=1e-6))
    scene = scene.with_item_replaced("jet", scene["jet"].changed({"diameter": 0.001}))
    assert followed(scene, 0.2).launch == "10.000 m/s at 30.0°"


def test_a_bounce_in_the_first_tick_gives_no_false_launch():
    flight = followed(throw(others=[Wall(points=[(0.01, 0), (0.01, 1)])]), 0.2)
    assert flight.samples()["velocity"][0, 0] < 0
    assert flight.launch == ""


def test_air_and_fans_are_not_taken_for_a_bounce():
    fan = Fan(bounds=(1, 0.5, 2, 9), acceleration=(5, 8))
    flight = followed(throw(60, air=Air(), others=[fan]), then=3)
    assert flight.landing["position"][1] == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("stop", [Wall(points=[(4, -1), (4, 5)]), Drain(bounds=(4, 0, 4.001, 5))])
def test_a_landing_is_found_within_its_tick(stop):
    flight = followed(throw(45, others=[stop]), then=1)
    assert flight.landing["position"] == pytest.approx((4, 4 - G * 16 / 100), abs=1e-6)


def test_energy_is_kept_in_free_flight():
    free = before_bounce(followed(throw(), then=1).samples())
    assert free["kinetic"] + free["potential"] == pytest.approx(0.001 * 10**2 / 2)
    assert free["potential"].max() == pytest.approx(0.001 * 5**2 / 2, rel=1e-3)


def test_the_closed_form_takes_up_a_change_of_forces():
    rig = Rig(throw(60))
    rig.run(0.5)
    flight = rig.follow_oldest()
    rig.change("forces", "gravity", (2.0, -5.0))
    rig.run(0.5)
    assert flight.samples()["velocity"][-1, 0] == pytest.approx(10 * math.cos(math.pi / 3) + 1)
    assert gaps(flight.samples()).max() < 1e-9


def test_a_long_flight_keeps_its_latest_samples(monkeypatch):
    monkeypatch.setattr(flights, "MOST_SAMPLES", 64)
    ticks = followed(throw(90), then=3).samples()["tick"]
    assert 32 <= len(ticks) <= 64
    assert ticks.tolist() == list(range(421 - len(ticks), 421))
