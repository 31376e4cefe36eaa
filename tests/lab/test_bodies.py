import numpy as np
from pytest import approx

from game.scene.items import Body, Hinge, Plane, Spout
from game.scene.lab import Lab
from game.scene.scene import Scene
from game.scene.settings import Forces
from tests.lab.rig import G, Rig

CRATE = Body(name="crate", polygons=[[(-1, 0), (1, 0), (1, 1), (-1, 1)]], mass=10)


def forces(rig, name):
    return sum(np.array(each.force) for each in rig.lab.body.forces() if each.name == name)


def test_the_floor_bears_a_followed_bodys_weight_and_the_push_of_a_jet():
    jet = Spout(position=(0.5, 1.01), angle=-90, speed=10, rate=1200, mass=0.001, lifetime=0.002)
    floor = Plane(point=(0, 0), normal=(0, 1))
    rig = Rig(Scene(lab=Lab(follow="crate"), items=[CRATE.changed({"elasticity": 0}), floor, jet]))
    rig.run(1)
    (water,) = (each for each in rig.lab.body.forces() if each.name == "water")
    assert forces(rig, "weight") == approx((0, -10 * G))
    assert water.force == approx((0, -12), abs=0.2)
    assert water.arm == approx((0.5, 0), abs=0.01)
    assert forces(rig, "contact") == approx((0, 10 * G + 12), abs=0.5)


def test_a_hinge_bears_the_weight_of_what_hangs_from_it():
    pin = Hinge(name="pin", body="crate", position=(0, 2))
    rig = Rig(Scene(lab=Lab(plots="body"), items=[CRATE, pin]))
    rig.run(0.5)
    assert forces(rig, "pin") == approx((0, 10 * G), abs=0.01)


def test_a_falling_bodys_height_and_speed_are_plotted():
    rig = Rig(Scene(lab=Lab(plots="body"), items=[CRATE]))
    rig.run(0.3)
    height, speed = (plot.curves[0] for plot in rig.lab.plots())
    assert height.y == approx(0.5 - G / 2 * height.x**2, abs=0.002)
    assert speed.y == approx(G * speed.x) and len(speed.x) == 10


def test_a_hinges_power_is_plotted_and_exported():
    load = Hinge(name="axle", body="crate", position=(0, 0.5), omega=3, damping=2)
    rig = Rig(Scene(forces=Forces(gravity=(0, 0)), lab=Lab(plots="body"), items=[CRATE, load]))
    rig.run(1)
    power = rig.lab.plots()[-1]
    assert (power.title, power.curves[0].y[-1]) == ("Power (W)", approx(2 * 3**2, rel=1e-3))
    header, rows = rig.lab.figures()
    assert dict(zip(header, rows[-1], strict=True))["power of axle (W)"] == approx(18, rel=1e-3)
