import math

import numpy as np
import pytest

import game
from game.scene.edits import Grab
from tests.systems.bodies.rigs import ball, box, history, inertia, momenta, period, placed, read
from tests.worlds import G, floor, turned, wall, world


def joint(sim, name):
    return sim.summary()["joints"][name]


def hinge(x=0, y=0, **values):
    return game.Hinge(**{"name": "pin", "body": "it", "position": (x, y)} | values)


def spring(*points, **values):
    return game.Spring(name="tie", body="it", points=points, **values)


def swing_factor(degrees):
    """A pendulum's period over its small-swing one: 1 / AGM(1, cos(θ/2))."""
    a, b = 1.0, math.cos(math.radians(degrees) / 2)
    for _ in range(6):
        a, b = (a + b) / 2, math.sqrt(a * b)
    return 1 / a


@pytest.mark.parametrize(
    ("tie", "degrees", "seconds"),
    [("hinge", 5, 15), ("hinge", 90, 60), ("rod", 60, 20), ("rope", 60, 20)],
)
def test_a_pendulum_keeps_its_period_and_gains_no_energy(tie, degrees, seconds):
    at = turned((0, -1), degrees)
    bob = ball(*at, 0.1, mass=1)
    sim = world(
        bob, hinge() if tie == "hinge" else spring(at, (0, 0), slack=tie == "rope"), gravity=G
    )
    x, y, vx, vy, omega = history(sim, 120 * seconds, "x", "y", "vx", "vy", "omega")
    small = 2 * math.pi * math.sqrt((1 + inertia(bob) * (tie == "hinge")) / G)
    assert period(x) == pytest.approx(small * swing_factor(degrees), rel=0.005)
    energy = ((vx**2 + vy**2 + inertia(bob) * omega**2) / 2 + G * (y + 1)) / (G * (at[1] + 1))
    assert 0.98 < energy.min() < energy.max() < 1 + 1e-4


@pytest.mark.parametrize(("tick_rate", "seconds"), [(120, 60), (30, 10)])
def test_a_mass_on_a_spring_keeps_its_period_and_its_energy(tick_rate, seconds):
    tie = spring((0, -1), (0, 0), stiffness=200)
    sim = world(box(0, -1, 0.2, mass=2), tie, gravity=G, tick_rate=tick_rate)
    y, vy = history(sim, tick_rate * seconds, "y", "vy")
    assert period(y, tick_rate) == pytest.approx(2 * math.pi / 10, rel=0.005)
    sag = 2 * G / 200
    energy = (vy**2 + 100 * (y + 1 + sag) ** 2) / (100 * sag**2)
    assert 0.999 < energy.min() < energy.max() < 1 + 1e-9


@pytest.mark.parametrize("stiffness", [200, 1e5, 1e12])
def test_a_damped_spring_of_any_stiffness_settles_by_hookes_law(stiffness):
    tie = spring((0, -1), (0, 0), stiffness=stiffness, damping=40, length=0.9)
    sim = world(box(0, -1, 0.2, mass=2), tie, gravity=G)
    sim.step(360)
    assert read(sim)["y"] == pytest.approx(-0.9 - 2 * G / stiffness, abs=1e-6)
    assert joint(sim, "tie")["force"] == pytest.approx(2 * G, rel=1e-4)


@pytest.mark.parametrize("stiffness", [None, 1e4])
def test_a_rope_pulls_but_never_pushes(stiffness):
    rope = spring((0, 1), (0, 0), slack=True, stiffness=stiffness, damping=100)
    sim = world(box(0, 1, 0.2, mass=1), rope, gravity=G)
    sim.step(60)
    assert read(sim)["y"] == pytest.approx(1 - G / 8)
    sim.step(240)
    assert read(sim)["y"] == pytest.approx(-1, abs=0.002)


def test_a_hinges_loads_slow_a_wheel_and_take_its_energy():
    wheel = ball(0, 0, 1, mass=2, omega=10)
    sim = world(wheel, hinge(damping=0.5), gravity=G)
    sim.step(120)
    assert read(sim)["omega"] == pytest.approx(10 * math.exp(-0.5), rel=1e-3)
    expected = {"force": 2 * G, "power": 0.5 * read(sim)["omega"] ** 2}
    assert joint(sim, "pin") == pytest.approx(expected, rel=0.005)
    sim = world(wheel, hinge(friction_torque=4))
    sim.step(120)
    assert (read(sim)["omega"], joint(sim, "pin")["power"]) == pytest.approx((6, 24), rel=0.005)
    sim.step(240)
    assert (read(sim)["omega"], read(sim)["angle"]) == pytest.approx(
        (0, math.degrees(12.5)), rel=0.002
    )


def test_a_motor_holds_its_rate_as_far_as_its_torque_allows():
    arm = ball(2, 0, 0.05, mass=1)
    sim = world(arm, hinge(omega=3), gravity=G)
    sim.step(360)
    assert (read(sim)["omega"], read(sim)["angle"]) == pytest.approx((3, math.degrees(9)), rel=1e-3)
    sim = world(arm, hinge(omega=3, max_torque=2))
    sim.step(120)
    assert read(sim)["omega"] == pytest.approx(2 / (4 + inertia(arm)), rel=0.005)


@pytest.mark.parametrize(("gravity", "angle"), [(G, -20), (-G, 45)])
def test_a_hinge_stops_at_its_limits(gravity, angle):
    sim = world(box(1, 0, 2, 0.1), hinge(limits=(-20, 45)), gravity=gravity)
    sim.step(240)
    assert read(sim)["angle"] == pytest.approx(angle, abs=0.02)
    assert placed(sim, [(0, 0)])[0] == pytest.approx((0, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("values", "angle"),
    [({"omega": 3}, 60), ({"omega": -0.3}, -10), ({"omega": 1, "max_torque": 1e5}, 60)],
)
def test_a_motor_of_any_strength_stops_at_the_limits(values, angle):
    sim = world(box(1, 0, 2, 0.1), hinge(limits=(-10, 60), **values), gravity=G)
    sim.step(480)
    assert (read(sim)["angle"], read(sim)["omega"]) == pytest.approx((angle, 0), abs=0.02)
    sim.set("pin", limits=(20, 30))
    sim.step(240)
    assert read(sim)["angle"] == pytest.approx(30 if angle > 0 else 20, abs=0.02)


def test_a_slider_runs_along_its_rail_against_its_loads():
    def run(ticks, **values):
        rail = game.Slider(name="rail", body="it", angle=30, **values)
        sim = world(box(0, 0, 0.2, mass=2, omega=3), rail, gravity=G)
        sim.step(ticks)
        body = read(sim)
        along, across = turned((body["x"], body["y"]), -30)
        assert (across, body["angle"]) == pytest.approx((0, 0), abs=0.01)
        return along, turned((body["vx"], body["vy"]), -30)[0], joint(sim, "rail")

    assert run(120)[:2] == pytest.approx((-G / 4, -G / 2))
    assert run(120)[2]["force"] == pytest.approx(2 * G * math.sqrt(0.75))
    _, speed, reading = run(240, damping=20)
    assert (speed, reading["power"]) == pytest.approx((-G / 20, G * G / 20))
    assert run(120, speed=0.5)[:2] == pytest.approx((0.5, 0.5), rel=0.002)
    assert run(120, speed=5, max_force=12)[1] == pytest.approx((12 - G) / 2, rel=0.01)
    assert run(240, limits=(-0.3, 1))[:2] == pytest.approx((-0.3, 0), abs=1e-4)
    assert run(240, limits=(0, 0.4), speed=1, max_force=100)[0] == pytest.approx(0.4, abs=1e-3)
    assert run(240, limits=(0, 0.4), speed=1)[:2] == pytest.approx((0.4, 0), abs=1e-3)


def test_linked_bodies_keep_their_momenta_and_do_not_collide():
    bodies = [
        box(0, 0, 1, 0.2, velocity=(1, 2), omega=3),
        box(0.8, 0, 1, 0.2, name="arm", mass=5),
        ball(0.8, 0.1, 0.1, "bead"),
        ball(0, 1, 0.1, "bob", velocity=(-3, 0)),
    ]
    joints = [
        hinge(0.4, 0, other="arm", omega=2, max_torque=1),
        game.Slider(body="bead", other="arm", angle=10, limits=(-0.2, 0.3), damping=1),
        spring((-0.4, 0), (0, 1), other="bob", stiffness=500, damping=3),
    ]
    sim = world(*bodies, *joints)
    before = momenta(sim)
    sim.step(360)
    assert momenta(sim)[:3] == pytest.approx(before[:3], rel=1e-9)
    assert placed(sim, [(0.4, 0)]) == pytest.approx(placed(sim, [(0.4, 0)], "arm"), abs=1e-3)


def test_a_chain_hangs_together():
    links = [box(0.1 + 0.2 * at, 0, 0.2, 0.04, name=f"l{at}") for at in range(20)]
    pins = [
        game.Hinge(
            body=f"l{at}", other=f"l{at - 1}" if at else None, position=(0.2 * at, 0), damping=1
        )
        for at in range(20)
    ]
    sim = world(*links, *pins, gravity=G)
    assert np.hypot(*history(sim, 480, "x", "y", name="l19")).max() == pytest.approx(3.9, rel=0.01)


def test_the_pointer_drags_a_body_and_throws_it():
    sim = world(floor(), box(0, 0.1, 0.2), wall((-1, 0), (-1, 3)), gravity=G)
    sim.apply(Grab("it", (0.1, 0.2), (-3, 1)))
    sim.step(120)
    assert read(sim)["x"] > -1
    sim.apply(Grab("it", (0.1, 0.2), (0, 2)))
    sim.step(240)
    assert placed(sim, [(0.1, 0.2)])[0] == pytest.approx((0, 2), abs=0.01)
    for tick in range(120):
        sim.apply(Grab("it", (0, 0.1), (3 * tick / 120, 2)))
        sim.step()
    sim.apply(Grab("it"))
    sim.step(30)
    assert (read(sim)["vx"], read(sim)["vy"]) == pytest.approx((3, -G / 4), abs=0.1)
