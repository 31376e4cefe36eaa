"""Joints that share bodies, and above all a light body that carries heavy ones."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import game
from game.systems.bodies.packing import packed_joints
from tests.systems.bodies.rigs import ball, box, history, inertia, period, read
from tests.worlds import G, turned, world

RADIUS = 1.5


def ferris_wheel(hub, loads, **axle):
    """Each load is pinned at its own centre, so it is a point mass on the rim."""
    items = [ball(0, 0, 0.16, mass=hub), game.Hinge(body="it", position=(0, 0), **axle)]
    for at, mass in enumerate(loads):
        seat = turned((RADIUS, 0), 360 * at / len(loads) - 85)
        items += [
            ball(*seat, 0.15, f"car{at}", mass=mass),
            game.Hinge(body=f"car{at}", other="it", position=seat),
        ]
    return items


@pytest.mark.parametrize(
    ("hub", "load", "tick_rate"), [(4000, 100, 120), (400, 15, 60), (40, 15, 240), (10, 100, 120)]
)
def test_a_ferris_wheel_swings_as_a_compound_pendulum(hub, load, tick_rate):
    items = ferris_wheel(hub, [2 * load] + 7 * [load])
    (angle,) = history(world(*items, gravity=G, tick_rate=tick_rate), 20 * tick_rate, "angle")
    whole = inertia(items[0]) + 9 * load * RADIUS**2
    expected = 2 * math.pi * math.sqrt(whole / (load * G * RADIUS))
    assert period(angle, tick_rate) == pytest.approx(expected, rel=0.005)
    assert np.ptp(angle) == pytest.approx(10, rel=0.02)


@pytest.mark.parametrize(
    ("axle", "omega"),
    [
        ({"omega": 1}, 1),
        ({"omega": 5, "max_torque": 270}, 270 * 2 / 540),
        ({"omega": 5, "max_torque": 540, "damping": 540}, 1 - math.exp(-2)),
        ({"omega": 5, "max_torque": 270, "friction_torque": 135}, 135 * 2 / 540),
    ],
)
def test_a_light_hubs_motor_and_loads_feel_all_that_it_carries(axle, omega):
    sim = world(*ferris_wheel(10, 8 * [30], **axle), gravity=G)  # 540 kg·m²
    sim.step(240)
    assert read(sim)["omega"] == pytest.approx(omega, rel=0.01)


def test_a_falling_linkage_stays_as_it_is():
    """Its errors are all rounding, which the solver must not chase."""
    ends = {"b": (-0.68, -0.78), "c": (-1.75, -0.79)}
    sim = world(
        box(-0.54, 1.67, 0.12, mass=425),
        ball(-0.48, -0.85, 0.07, "b", mass=83),
        ball(-1.85, -0.53, 0.12, "c", mass=8),
        *(game.Spring(body=n, other="it", points=(at, (-0.54, 1.67))) for n, at in ends.items()),
        gravity=G,
    )
    vy, omega = history(sim, 600, "vy", "omega", name="b")
    assert vy[-1] == pytest.approx(-5 * G) and np.abs(omega).max() < 1e-6


def test_a_linkage_recovers_from_an_overflow():
    sim = world(*ferris_wheel(10, 4 * [30]), gravity=G)
    sim.step()
    with sim.ecs():
        packed_joints().records["impulse"][0, 0] = math.nan
    sim.step(60)
    forces = sorted(each["force"] for each in sim.summary()["joints"].values())
    assert forces == pytest.approx([*4 * [30 * G], 130 * G], rel=0.01)


def test_a_chain_holds_a_weight_of_a_hundred_links():
    items = [ball(2.1, 0, 0.1, "l10", mass=100)]
    items += [box(0.1 + 0.2 * at, 0, 0.2, 0.04, name=f"l{at}", mass=1) for at in range(10)]
    items += [
        game.Hinge(body=f"l{at}", other=f"l{at - 1}" if at else None, position=(0.2 * at, 0))
        for at in range(11)
    ]
    x, y = history(world(*items, gravity=G), 480, "x", "y", name="l10")
    assert np.hypot(x, y).max() < 2.1 * 1.04 and y.max() < 0.01


def test_stops_hold_a_boom_of_ten_links_level():
    items = [box(0.15 + 0.3 * at, 0, 0.3, 0.08, name=f"l{at}") for at in range(10)]
    items += [
        game.Hinge(
            body=f"l{at}", other=f"l{at - 1}" if at else None, position=(0.3 * at, 0), limits=(0, 0)
        )
        for at in range(10)
    ]
    (angle,) = history(world(*items, gravity=G), 480, "angle", name="l9")
    assert np.abs(angle).max() < 1


def tie(kind, name, other, at, anchor):
    ends = {"body": name, "other": other}
    return {
        "hinge": game.Hinge(position=at, **ends),
        "stops": game.Hinge(position=at, limits=(-20, 30), **ends),
        "loaded": game.Hinge(position=at, damping=3, friction_torque=2, **ends),
        "slider": game.Slider(angle=40, limits=(-0.3, 0.3), **ends),
        "rod": game.Spring(points=(at, anchor), **ends),
        "rope": game.Spring(points=(at, anchor), slack=True, **ends),
        "spring": game.Spring(points=(at, anchor), stiffness=1e6, **ends),
    }[kind]


KINDS = st.sampled_from(["hinge", "stops", "loaded", "slider", "rod", "rope", "spring"])


@settings(max_examples=40)
@given(st.lists(st.tuples(KINDS, st.integers(0, 8), st.floats(1, 100)), min_size=2, max_size=8))
def test_a_random_linkage_gains_no_energy(parts):
    bodies, joints = [], []
    for at, (kind, parent, mass) in enumerate(parts):
        x, y = turned((1.5, 0), 137.5 * at)
        other = bodies[parent % at] if at else None
        bodies.append(box(x, y, 0.3, 0.2, name=f"b{at}", mass=mass))
        anchor = other.anchor if other else (0, 0)
        joints.append(tie(kind, f"b{at}", other and other.name, (x + 0.15, y + 0.1), anchor))
    sim = world(*bodies, *joints, gravity=G)
    keys = [[f"bodies.{b.name}.{key}" for key in ("y", "vx", "vy", "omega")] for b in bodies]
    seen, energy = sim.track(*np.ravel(keys).tolist(), seconds=2), 0.0
    for body, paths in zip(bodies, keys, strict=True):
        y, vx, vy, omega = (seen[path] for path in paths)
        energy += body.mass * (G * (y - body.anchor[1]) + (vx**2 + vy**2) / 2)
        energy += inertia(body) * omega**2 / 2
    assert energy.max() < sum(body.mass for body in bodies) * G * 0.01  # a centimetre's lift
