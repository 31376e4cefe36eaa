"""Each bundled scene with bodies does what its description says."""

import numpy as np
from pytest import approx

import game
from tests.worlds import G


def opened(name):
    return game.Simulation(game.load_scene(name))


def test_in_the_garden_water_pools_a_wheel_turns_and_a_boat_floats():
    sim = opened("garden")
    water = sim.counts.alive
    seen = sim.track("bodies.boat.y", "bodies.boat.angle", "bodies.wheel.angle", seconds=8)
    assert seen["bodies.wheel.angle"][-1] < -360
    assert seen["bodies.boat.y"].min() > 0.9 and np.abs(seen["bodies.boat.angle"]).max() < 60
    assert sim.counts.drained > 1000  # and the pumps gave it all back
    assert sim.counts.alive + sim.counts.escaped == water


def test_the_breakwater_shelters_the_boat_at_the_quay():
    seen = opened("harbour").track("bodies.sloop.y", "bodies.dinghy.y", seconds=6)
    outside, inside = (np.ptp(seen[f"bodies.{boat}.y"][180:]) for boat in ("sloop", "dinghy"))
    assert outside > 0.1 and inside < outside / 5


def test_the_mill_takes_much_of_the_falling_waters_power_and_no_more():
    sim = opened("mill")
    power = sim.track("joints.axle.power", seconds=9)["joints.axle.power"][-180:].mean()
    race = sim.scene["race"]
    flow = race.rate * sim.scene.liquid.spacing**2 * 1000  # kg/s
    offered = flow * (G * (race.position[1] - 0.5) + race.speed**2 / 2)  # to the wheel's foot
    assert 0.4 * offered < power < offered


def test_the_bucket_tips_and_rights_itself():
    angle = opened("tipping-bucket").track("bodies.bucket.angle", seconds=9)["bodies.bucket.angle"]
    assert angle[:120].min() > -1 and angle.min() < -45
    assert angle[angle.argmin() :].max() > -1


def test_malkuss_wheel_turns_both_ways():
    sim, fastest = opened("malkus"), np.zeros(2)
    while sim.time < 90 and fastest.min() < 0.3:
        omega = sim.track("bodies.wheel.omega", seconds=1)["bodies.wheel.omega"].mean()
        fastest = np.maximum(fastest, (omega, -omega))
    assert fastest.min() >= 0.3


def test_the_float_valve_opens_to_match_what_is_drawn_off():
    sim = opened("float-valve")
    sim.add(game.Probe(name="all", bounds=(-1.9, 0.2, 1.9, 2.8)))
    sim.step(480)
    rate = sim.scene["pump"].rate
    sim.set("pump", rate=2 * rate)
    sim.step(240)
    held = sim.track("probes.all.volume", seconds=6)["probes.all.volume"]
    with_no_valve = rate * sim.scene.liquid.spacing**2 * 3  # m³ lost in 3 s
    assert held[180:].mean() == approx(held[:180].mean(), abs=with_no_valve / 4)
    assert held.min() > 3
