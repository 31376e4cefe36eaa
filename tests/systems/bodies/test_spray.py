import math

import numpy as np
import pytest

import game
from tests.systems.bodies.rigs import ball, box, cup, history, momenta, paddle_wheel, placed, read
from tests.worlds import G, floor, inside, world

INTEGRATORS = ["exact", "euler"]


def jet(x=-0.5, y=0, **values):
    """1 kg/s at 10 m/s, to the right."""
    return game.Spout(
        position=(x, y), **{"angle": 0, "speed": 10, "rate": 1000, "lifetime": 0.3} | values
    )


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("elasticity", [0, 1])
@pytest.mark.parametrize("held", ["fixed", "stop", "spring"])
def test_a_jet_pushes_a_plate_by_the_momentum_that_it_loses(held, elasticity, integrator):
    plate = game.Body(
        name="it", lines=[[(0, -1), (0, 1)]], mass=1, elasticity=elasticity, fixed=held == "fixed"
    )
    supports = {
        "fixed": [],
        "stop": [game.Slider(name="gauge", body="it", angle=0, limits=(-1, 0))],
        "spring": [
            game.Spring(
                name="gauge", body="it", points=[(0, 0), (-1, 0)], stiffness=400, damping=40
            )
        ],
    }
    sim = world(jet(), plate, *supports[held], integrator=integrator)
    sim.step(120)
    forces = []
    for _ in range(30):
        sim.step()
        forces.append(
            (read(sim)["force_x"], sim.summary().get("joints", {}).get("gauge", {}).get("force"))
        )
    measured = [np.mean(each) for each in zip(*forces, strict=True) if each[0] is not None]
    assert measured == pytest.approx([10 * (1 + elasticity)] * len(measured), rel=0.01)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("mass", [0.02, 0.5, 30])
def test_spray_and_free_bodies_keep_their_momenta(mass, integrator):
    random = np.random.default_rng(2)
    sim = world(
        box(0, 0.6, 0.4, 0.2, 20, mass=mass, omega=2, elasticity=0.5),
        ball(0.2, 0, 0.2, "ball", mass=mass, velocity=(0, 0.5)),
        game.Body(lines=[[(0, -0.9), (0.3, -0.8), (0.3, -0.5), (0, -0.4)]], mass=mass),
        integrator=integrator,
    )
    sim.add_droplets(
        random.uniform((-2, -1), (-0.4, 1), (1500, 2)), random.normal((4, 0), 0.3, (1500, 2))
    )
    before = momenta(sim)
    for _ in range(12):
        sim.step(10)
        assert momenta(sim)[:3] == pytest.approx(before[:3], abs=1e-7 * before[0])
        assert momenta(sim)[3] <= before[3] * (1 + 1e-9)
    assert sim.droplets().velocity[:, 0].mean() < 3.95


def test_a_heavy_droplet_cannot_fling_a_light_body():
    drop = game.Droplet(position=(-0.5, 0), velocity=(3, 0), mass=100)
    sim = world(drop, box(0, 0, 0.2, mass=0.01, elasticity=1))
    sim.step(30)
    assert read(sim)["vx"] == pytest.approx(6, rel=1e-3)


def test_a_smooth_ball_gains_no_spin_as_it_crosses_a_jet():
    sim = world(jet(width=0.5), ball(0, -0.8, 0.2, mass=5, friction=0, velocity=(0, 2)))
    sim.step(120)
    assert read(sim)["vx"] > 0.1
    assert abs(read(sim)["omega"]) * 0.2 < 0.005 * read(sim)["vx"]


def test_a_wheels_power_peaks_near_half_the_jets_speed():
    results = []
    for damping in (0.1, 0.25, 0.5, 0.75, 1.1, 2, 5):
        wheel = paddle_wheel(1, 16, mass=0.5, elasticity=0, friction=0)
        pin = game.Hinge(name="pin", body="it", position=(0, 0), damping=damping)
        sim = world(jet(-1.2, -0.85, rate=500, mass=0.002, lifetime=0.4), wheel, pin)
        sim.step(240)
        samples = []
        for _ in range(60):
            sim.step(2)
            samples.append(
                (sim.summary()["joints"]["pin"]["power"], read(sim)["omega"] * 0.85 / 10)
            )
        results.append(np.mean(samples, axis=0))
    power, ratio = np.transpose(results)
    assert 0.35 < ratio[power.argmax()] < 0.55
    assert 20 < power.max() < 50


@pytest.mark.parametrize(("friction", "acceleration"), [(0.55, 0), (0.45, 5 - 0.45 * G)])
def test_friction_holds_a_box_against_a_jet_until_it_is_overcome(friction, acceleration):
    crate = box(0, 0.1, 0.6, 0.2, mass=2, friction=0, elasticity=0)
    push = jet(-0.32, 0.1, speed=1000, rate=1200, mass=10 / 1000 / 1200, lifetime=0.01)
    sim = world(floor(friction=friction), crate, push, gravity=G)
    sim.step(120)
    assert read(sim)["vx"] == pytest.approx(acceleration, rel=0.05, abs=1e-4)
    assert (read(sim)["x"] > 1e-3) == (acceleration > 0)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_light_bucket_of_spray_rests_and_weighs_what_it_holds(integrator):
    random = np.random.default_rng(3)
    sim = world(floor(), cup(0, 0, 0.6, 0.5, mass=0.1), gravity=G, integrator=integrator)
    sim.add_droplets(random.uniform((-0.25, 0.1), (0.25, 0.4), (1000, 2)), np.zeros((1000, 2)))
    sim.step(120)
    force, vy = history(sim, 20, "force_y", "vy")
    assert force == pytest.approx(-G, rel=0.01)
    assert np.abs(vy).max() < 1e-3
    assert np.abs(sim.droplets().velocity).max() < 0.01


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_nothing_leaks_from_a_tumbling_hull(integrator):
    random = np.random.default_rng(4)
    ring = [(0.4 * math.cos(a), 1 + 0.3 * math.sin(a)) for a in np.arange(7) * 2 * math.pi / 7]
    hull = game.Body(
        name="it", lines=[[*ring, ring[0]]], mass=0.3, omega=20, velocity=(3, -5), elasticity=0.6
    )
    sim = world(floor(), hull, gravity=G, integrator=integrator)
    sim.add_droplets(
        random.uniform((-0.2, 0.85), (0.2, 1.15), (300, 2)), random.normal(0, 5, (300, 2))
    )
    sim.step(300)
    assert inside(placed(sim, ring), sim.droplets().position).sum() == 300
