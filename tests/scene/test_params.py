import math

import numpy as np
import pytest

from game.base.errors import SceneError
from game.scene.items import ITEMS, Droplet, Plane, Spout, Sprinkler, Wall
from game.scene.params import Number
from game.scene.scene import SETTINGS, Scene
from game.scene.table import params_of

DECLARED = [
    pytest.param(declared, id=f"{kind.table}.{key}")
    for kind in (Scene, *SETTINGS.values(), *ITEMS.values())
    for key, declared in params_of(kind).items()
]


@pytest.mark.parametrize("declared", DECLARED)
def test_a_parameter_has_help_a_clean_default_and_refuses_junk(declared):
    assert declared.help.endswith(".")
    if not declared.required:
        assert repr(declared.read(declared.default)) == repr(declared.default)
    number = getattr(declared.kind, "each", declared.kind)
    if isinstance(number, Number) and number.slider:
        assert number.low <= number.slider[0] < number.slider[1] <= number.high
    for junk in (math.nan, -math.inf, 10**400, {}, [math.nan] * 2, [[math.nan] * 2] * 2, 1j):
        with pytest.raises(SceneError, match=declared.key):
            declared.read(junk)


def test_the_defaults_are_the_documented_ones():
    scene, spout, arm = Scene(), Spout(position=(0, 0)), Sprinkler(position=(0, 0))
    assert scene.world.values() == {
        "bounds": (-8, 0, 8, 9),
        "tick_rate": 120,
        "integrator": "exact",
    }
    assert scene.forces.values() == {"gravity": (0, -9.81), "wind": (0, 0), "drag": 0}
    assert (spout.rate, spout.speed, spout.angle, spout.pool) == (500, 5, 90, 10_000)
    assert (spout.mass, spout.lifetime) == (0.001, None)
    assert (arm.rate, arm.length, arm.omega, arm.arms) == (15, 1, math.pi, 2)
    assert (arm.flow, arm.drive, arm.inertia) == ("outward", "motor", 0.01)


def test_numpy_values_become_plain_ones():
    wall = Wall(points=np.eye(2), closed=np.True_, friction=np.float32(0.5), omega=np.int64(2))
    assert repr(wall) == repr(Wall(points=[(1, 0), (0, 1)], closed=True, friction=0.5, omega=2))


def test_a_numpy_scalar_of_any_width_is_judged_by_its_value():
    spout = Spout(position=(0, 0), speed=np.array(3.0), lifetime=np.float32("inf"))
    assert repr(spout) == repr(Spout(position=(0, 0), speed=3, lifetime="inf"))
    with pytest.raises(SceneError, match="out of range"):
        Spout(position=(np.float16("inf"), 0))


def test_an_endless_lifetime_is_for_ever():
    assert Spout(position=(0, 0), lifetime=math.inf).lifetime is None


def test_a_count_must_be_whole():
    assert Sprinkler(position=(0, 0), arms="3.0").arms == 3
    with pytest.raises(SceneError, match="whole number"):
        Sprinkler(position=(0, 0), arms=2.5)


@pytest.mark.parametrize("diameter", [1e-6, 0.008, 10])
def test_mass_and_diameter_give_each_other_by_the_density_of_water(diameter):
    mass = 1000 * math.pi / 6 * diameter**3
    assert Droplet(position=(0, 0), diameter=diameter).drop_mass == pytest.approx(mass, 1e-14)
    assert Droplet(position=(0, 0), mass=mass).drop_diameter == pytest.approx(diameter, 1e-14)


def test_setting_the_diameter_replaces_the_mass():
    assert Droplet(position=(0, 0), mass=2).changed({"diameter": 0.01}).mass is None


@pytest.mark.parametrize("scale", [1, 1e5, 1e-200])
def test_a_normal_may_have_any_length(scale):
    plane = Plane(point=(0, 0), normal=(3 * scale, -4 * scale))
    assert plane.unit_normal == pytest.approx((0.6, -0.8))
