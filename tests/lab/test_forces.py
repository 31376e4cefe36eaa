import math

import numpy as np
import pytest

from game.engine import queries
from game.lab.forces import forces_on
from game.scene.items import Droplet, Plane, Wall, Water
from game.scene.scene import Scene
from game.scene.settings import Forces, Liquid, World
from tests.lab.rig import G, Rig, throw

MASS = 0.002
SIN, COS = 0.6, 0.8  # of the slope, which falls to the right


def on_a_slope(surface, drag=0, **world):
    drop = Droplet(position=(0, 0.01), mass=MASS)
    rig = Rig(
        Scene(
            world=World(bounds=(-9, -9, 9, 9), **world),
            forces=Forces(drag=drag),
            items=[surface, drop],
        )
    )
    rig.run(0.5)
    return forces_on(rig.sim, rig.follow_oldest())


@pytest.mark.parametrize("integrator", ["exact", "euler"])
@pytest.mark.parametrize("tick_rate", [10, 120])
@pytest.mark.parametrize(("friction", "held_by"), [(0.25, 0.25 * COS), (2, SIN)])
def test_a_slope_pushes_and_rubs_as_the_textbook_says(friction, held_by, tick_rate, integrator):
    slope = Plane(point=(0, 0), normal=(SIN, COS), elasticity=0, friction=friction)
    forces = on_a_slope(slope, integrator=integrator, tick_rate=tick_rate)
    assert forces["normal"] == pytest.approx(MASS * G * COS * np.array([SIN, COS]))
    assert forces["friction"] == pytest.approx(MASS * G * held_by * np.array([-COS, SIN]))


@pytest.mark.parametrize("order", [1, -1])
def test_a_smooth_wall_only_pushes_whichever_side_is_up_and_whatever_the_drag(order):
    forces = on_a_slope(Wall(points=[(-4, 3), (4, -3)][::order], elasticity=0), drag=0.01)
    assert set(forces) == {"gravity", "drag", "normal"}
    assert forces["normal"] == pytest.approx(MASS * G * COS * np.array([SIN, COS]))


def test_a_bounce_has_no_arrow():
    rig = Rig(throw())
    rig.run(1)
    flight = rig.follow_oldest()
    for _ in range(30):
        rig.run(1 / 120)
        assert set(forces_on(rig.sim, flight)) == {"gravity"}
    assert flight.landed_by(rig.sim.tick)


def test_still_water_bears_the_weight_of_a_droplet_in_it():
    tank = Wall(points=[(0, 2), (0, 0), (1, 0), (1, 2)])
    rig = Rig(Scene(liquid=Liquid(spacing=0.1), items=[tank, Water(bounds=(0, 0, 1, 0.8))]))
    rig.run(2)
    rig.lab.follow(queries.nearest_droplet(rig.sim, (0.5, 0.4), 0.2))
    forces = forces_on(rig.sim, rig.lab.tracker.followed)
    weight = -forces["gravity"][1]
    assert math.dist(forces["water"], (0, weight)) < 0.05 * weight
