"""Which droplets outlive their lifetime, so that a bowl under any fountain fills."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.components import Lifetime
from game.scene.items import Plane, Spout, Wall
from game.scene.settings import Forces
from game.storage.world import the
from tests.data.dam_break import planes
from tests.systems.liquid.tanks import G, bowl, level, liquid, run, tank

GROUND = Plane(point=(0, 0), normal=(0, 1), friction=0.5)


def walls(*outlines):
    return [Wall(points=points) for points in outlines]


def drip(rate=3, lifetime=0.5):
    """Its droplets take 0.31 s to fall to y = 0."""
    return Spout(
        name="tap", position=(1, 0.8), angle=-90, speed=1, angle_spread=5, rate=rate,
        lifetime=lifetime,
    )  # fmt: skip


def spared(sim, points):
    """Which of these lone droplets live through a tick in which their time is up."""
    sim.add_droplets(points, np.zeros_like(points))
    ids = sim.droplets().id
    with sim.ecs():
        the(Lifetime).expires = 0.0
    sim.step()
    return np.isin(ids, sim.droplets().id).tolist()


VESSELS = {
    "round": [bowl(1, 1, 1)],
    "bouncy": [tank(2, elasticity=0.9)],
    "two walls on the ground": [GROUND, *walls([(0, 0), (0, 1)], [(2, -0.2), (2, 1)])],
    "crossed strokes": walls([(0, 1), (1.2, -0.2)], [(2, 1), (0.8, -0.2)]),
    "a wall and two planes": [*planes(2, 3), *walls([(0, 0), (0.5, 1)])],
}


@pytest.mark.parametrize("vessel", VESSELS)
def test_a_vessel_keeps_every_drop_of_a_slow_short_lived_drip(vessel):
    sim = liquid(*VESSELS[vessel], drip())
    run(sim, 6)
    assert sim.counts.alive == sim.counts.emitted >= 18


def test_a_drip_with_one_droplet_in_the_air_at_a_time_fills_a_glass_to_its_volume():
    sim = liquid(tank(0.4, left=0.8), drip(), tick_rate=60)
    run(sim, 20)
    sim.set("tap", on=False)
    assert level(run(sim, 2).y) == pytest.approx(3 * 20 * 0.05**2 / 0.4, rel=0.05)


OPEN = {
    "ground": [GROUND],
    "one wall on the ground": [GROUND, *walls([(0, 0), (0, 1)])],
    "a wall that misses the ground": [GROUND, *walls([(0, 0), (0, 1)], [(2, 0.01), (2, 1)])],
    "a shelf between posts": [
        Wall(points=[(0.5, 0), (1.5, 0)], friction=0.5),
        *walls([(0, -1), (0, 1)], [(2, -1), (2, 1)]),
    ],
}


@pytest.mark.parametrize("place", OPEN)
def test_a_film_that_nothing_holds_in_dries(place):
    sim = liquid(*OPEN[place], drip(lifetime=1))
    run(sim, 4)
    sim.set("tap", on=False)
    run(sim, 1.1)
    assert sim.counts.expired == sim.counts.emitted >= 12


def test_a_room_of_planes_keeps_what_is_on_its_floor_but_not_its_spray():
    assert spared(liquid(*planes(2, 3)), [(0.5, 0.01), (1.5, 0.2), (1, 2)]) == [True, False, False]


@pytest.mark.parametrize(
    ("floor", "kept"),
    [
        (Plane(point=(0, 0.5), normal=(0, 1)), True),
        (Wall(points=[(0, 0.5), (2, 0.5)]), True),
        (Wall(points=[(0.5, 0.5), (1.5, 0.5)]), False),
    ],
    ids=["a plane", "a wall right across", "a loose shelf"],
)
def test_a_raised_floor_in_a_room_is_its_floor(floor, kept):
    assert spared(liquid(*planes(2, 3), floor), [(1, 0.51), (1.5, 0.8)]) == [kept, False]


@pytest.mark.parametrize("degrees", [0, 37, 90, 180])
def test_a_bowl_reaches_up_to_its_lower_rim_whichever_way_is_down(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([(cos, sin), (-sin, cos)])
    outline = np.array([(-1, 1.5), (-1, 0), (1, 0), (1, 1)]) @ turn
    sim = liquid(*walls(outline.tolist()), forces=Forces(gravity=(G * sin, -G * cos)))
    inside = [(-0.999, 0.001), (0.999, 0.5), (0, 0.999)]
    outside = [(-0.5, 1.001), (1.001, 0.2), (-1.001, 0.7), (0, -0.001)]
    assert spared(sim, np.array(inside + outside) @ turn) == [True] * 3 + [False] * 4


def test_a_bowl_lets_go_when_it_is_upturned_opened_or_weightless():
    sim = liquid(tank(2, name="tank"))
    assert spared(sim, [(1, 1)]) == [True]
    for gravity, held in (((0, G), False), ((0, 0), False), ((0, -G), True)):
        sim.set("forces", gravity=gravity)
        assert spared(sim, [(0.5, 2)])[-1] == held
    sim.set("tank", points=[(0, 3), (0, 0), (2, 0)])
    sim.step(2)
    assert not any(spared(sim, [(1.5, 1)]))


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_a_landscape_holds_what_lies_below_a_peak_on_each_side_in_any_order_of_strokes(seed):
    random = np.random.default_rng(seed)
    x, y = np.linspace(-3, 7, 81), random.uniform(0, 3, 81)
    strokes = [[(x[i], y[i]), (x[i + 1], y[i + 1])] for i in random.permutation(80)]
    points = np.column_stack([np.linspace(-2.9, 6.9, 40), random.uniform(0, 3.2, 40)])
    points = points[points[:, 1] > np.interp(points[:, 0], x, y)]
    expected = [bool(up < min(y[x < at].max(), y[x > at].max())) for at, up in points]
    assert spared(liquid(*walls(*strokes)), points) == expected
