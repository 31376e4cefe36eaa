"""Drops so fine or so fast that the forces change them within one tick."""

import json

import numpy as np
import pytest
from pytest import approx

import game
from tests.numerics.test_drag import rate
from tests.worlds import drop, inside, state, wall, world

TRIANGLE = [(-2, 1), (3, 1.3), (0, 4)]


@pytest.mark.parametrize("tick_rate", [10, 60, 120, 1000, 10_000])
def test_fast_mist_stops_at_154_mm_at_any_tick_rate(tick_rate):
    sim = world(drop(0, 0, 100, 0, diameter=50e-6), air=game.Air(), tick_rate=tick_rate)
    sim.step(round(0.3 * tick_rate))
    assert state(sim)[0] == approx(0.154, rel=0.03)


@pytest.mark.parametrize("tick_rate", [10, 120, 1000])
@pytest.mark.parametrize(("diameter", "speed"), [(1e-5, 300), (2e-4, 20), (5e-4, 3000), (1e-4, 2)])
def test_the_distance_to_a_stop_is_the_integral_of_the_drag_law(diameter, speed, tick_rate):
    """dv/dx = −rate(v), so the distance is the integral of dv / rate."""
    air, speeds = game.Air(velocity=(0, 3)), np.linspace(0, 1, 2000) ** 3 * speed
    slowness = [1 / rate(diameter, each, air.density, air.viscosity) for each in speeds]
    sim = world(drop(0, 0, speed, 3, diameter=diameter), air=air, tick_rate=tick_rate)
    sim.step(round((0.3 + 3e7 * diameter**2) * tick_rate))
    assert state(sim)[:2] == approx((np.trapezoid(slowness, speeds), 3 * sim.time), rel=0.03)


@pytest.mark.parametrize("integrator", ["exact", "euler"])
@pytest.mark.parametrize("tick_rate", [10, 120])
@pytest.mark.parametrize(
    ("items", "forces"),
    [
        ([], {"wind": (0.01, 0.01)}),
        ([], {"wind": (-300, 1)}),
        ([], {"wind": (0.01, 0.01), "drag": 1e-15}),
        ([], {"wind": (0.01, -0.01), "air": game.Air()}),
        ([game.Attractor(position=(0, 0.9), strength=1e15, radius=0.01)], {}),
    ],
)
def test_no_gale_blows_the_finest_mist_through_a_wall(items, forces, tick_rate, integrator):
    mist = game.Spout(position=(0, 2), diameter=1e-6, rate=100, angle_spread=90)
    vessel = wall(*TRIANGLE, closed=True)
    sim = world(
        vessel, mist, *items, gravity=9.81, tick_rate=tick_rate, integrator=integrator, **forces
    )
    sim.step(tick_rate)
    assert sim.counts.alive == 100
    assert inside(TRIANGLE, sim.droplets().position).all()


@pytest.mark.parametrize(("diameter", "loosened"), [(50e-6, True), (0.003, False)])
def test_a_released_replay_is_loosened_only_if_its_run_meets_such_a_drop(
    tmp_path, diameter, loosened
):
    sim = world(game.Spout(position=(0, 0), speed=15, diameter=diameter), air=game.Air())
    with sim.record(path := tmp_path / "mist.replay"):
        sim.step(10)
    header, *lines, last = map(json.loads, path.read_text().splitlines())
    header["physics"], last["check"]["checksum"] = 1, "other bits"
    path.write_text("".join(json.dumps(line) + "\n" for line in (header, *lines, last)))
    if loosened:
        with pytest.warns(UserWarning, match="older physics for extreme forces"):
            game.verify(path)
    else:
        with pytest.raises(game.ReplayMismatch, match="checksum"):
            game.verify(path)
