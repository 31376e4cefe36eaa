"""Each lesson shows what it says, and its law draws the closed form."""

import math

import numpy as np
from pytest import approx

import game
from game.scene.overrides import overridden
from tests.lab.rig import G, Rig


def lesson(name, *changes):
    scene = game.load_scene(f"lesson-{name}")
    for change in changes:
        scene = overridden(scene, change)
    return Rig(scene)


def level(rig, probe):
    return rig.sim.number_at(f"probes.{probe}.level")


def test_pressure_is_rho_g_h_in_any_vessel_and_follows_the_controls():
    rig = lesson("pressure")
    for density, gravity in [(1000, G), (13_500, 1.62)]:
        rig.change("liquid", "density", density)
        rig.change("forces", "gravity", (0, -gravity))
        rig.run(0.3)
        line, *probes = rig.lab.plots()[0].curves
        depths, pressures = np.array([(each.x[0], each.y[0]) for each in probes]).T
        assert depths == approx([0.5, 0.9, 1.7, 1.7, 1.7], abs=0.01)
        assert pressures == approx(density * gravity * depths / 1000, rel=0.02)
        assert line.y == approx(density * gravity * line.x / 1000)


def test_the_middle_jet_goes_furthest_and_each_lands_by_its_parabola():
    rig = lesson("jets")
    rig.run(1.5)
    depth = level(rig, "level")
    high, middle, low = (2 * math.sqrt(y * (depth - y)) for y in (1.5, 1, 0.5))
    ends = [guide.points[-1] for guide in rig.lab.guides()]
    assert np.array(ends) == approx(np.array([(high, 0), (-1.5 - middle, 0), (low, 0)]), abs=0.01)
    landings = []
    for _ in range(10):
        rig.run(0.1)
        drops = rig.sim.droplets()
        low_down = drops.position[:, 1] < 0.08
        (x, y), (vx, vy) = drops.position[low_down].T, drops.velocity[low_down].T
        landings += list((x - y * vx / vy)[(x > 0) | (x < -1.5)])
    landings = np.array(landings)
    left, right = -1.5 - landings[landings < 0].mean(), landings[landings > 0].mean()
    assert (left, right) == approx((middle, (high + low) / 2), rel=0.12)
    assert left > right


def test_each_tank_sloshes_at_the_period_of_its_depth():
    rig = lesson("wave")
    rig.run(4.5)
    for name, depth, plot in zip(("shallow", "deep"), (0.35, 0.8), rig.lab.plots(), strict=True):
        omega = math.sqrt(G * math.pi / 2 * math.tanh(math.pi / 2 * depth))
        assert rig.lab.law.timed_period(name) == approx(math.tau / omega, rel=0.03)
        dashed, run = plot.curves
        assert np.corrcoef(dashed.y, run.y)[0, 1] > 0.97
        free = dashed.x > 0.8
        waves = np.column_stack([np.cos(omega * dashed.x[free]), np.sin(omega * dashed.x[free])])
        fitted = waves @ np.linalg.lstsq(waves, dashed.y[free], rcond=None)[0]
        assert dashed.y[free] == approx(fitted, abs=1e-6) and fitted.max() > 0.05


def test_the_siphon_and_the_greedy_cup_empty_to_their_inlets():
    rig = lesson("siphon")
    rig.run(3)
    head, speed, ideal = rig.lab.law.read()["siphon"]
    assert ideal == approx(math.sqrt(2 * G * (level(rig, "tank-level") + 0.79)))
    assert 0.5 * ideal < speed < ideal and head < 1.5
    rig.run(2)
    assert level(rig, "cup-level") > 0.8
    rig.run(6)
    assert level(rig, "tank-level") == approx(0.25, abs=0.12)
    assert level(rig, "cup-level") == approx(0.18, abs=0.12)


def test_with_no_atmosphere_the_siphon_breaks():
    rig = lesson("siphon", "liquid.atmosphere=0", "tap.amount=0")
    rig.run(2.5)
    assert level(rig, "tank-level") > 1.1


def test_the_bells_air_is_halved_an_atmosphere_down():
    rig = lesson("bell")
    rig.run(13)
    dashed, run = rig.lab.plots()[0].curves
    halving = 101_325 / (1000 * G)
    assert dashed.y == approx(100 / (1 + dashed.x / halving))
    assert run.y == approx(100 / (1 + run.x / halving), abs=8)
    assert run.y[np.abs(run.x - halving) < 0.7].mean() == approx(50, abs=3)
    assert rig.lab.law.read()["bell"].predicted == approx(run.y[-1] / 100, abs=0.04)


def test_each_block_floats_by_its_density_and_the_stone_is_buoyed_too():
    rig = lesson("archimedes", "liquid.density=1100")
    rig.run(2)
    *blocks, stone = rig.lab.law.read().values()
    assert [each.predicted for each in blocks] == approx([2 / 11, 6 / 11, 9 / 11])
    assert [each.share for each in blocks] == approx([2 / 11, 6 / 11, 9 / 11], abs=0.05)
    assert stone.displaced == approx(1100 * G * math.pi * 0.35**2, rel=0.002)
    assert stone.upthrust == approx(stone.displaced, rel=0.08)
    waterline = rig.lab.guides()[1].points[0, 1]
    assert waterline == approx(rig.sim.number_at("bodies.wood.y") + 0.5 * (6 / 11 - 0.5), abs=0.003)


def test_the_wheel_gives_most_at_half_speed_and_keeps_a_dot_for_each_load():
    rig, arm = lesson("wheel"), 0.92
    loads = np.array([0.3, arm**2, 3])
    for load in loads:
        rig.change("load", "damping", float(load))
        rig.run(2)
    dashed, tried = rig.lab.plots()[0].curves
    assert dashed.y == approx(dashed.x * (10 * arm / (dashed.x + arm**2)) ** 2)
    assert tried.x == approx(loads) and tried.y.argmax() == 1
    assert tried.y == approx(loads * (10 * arm / (loads + arm**2)) ** 2, rel=0.15)
    rig.change("jet", "speed", 5)
    rig.run(0.2)
    dashed, tried = rig.lab.plots()[0].curves
    assert dashed.y.max() == approx(5**2 / 4, rel=0.01) and len(tried.x) == 1
