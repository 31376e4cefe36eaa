import math

import numpy as np
import pytest

import game
from tests.worlds import inside, star, wall, world

BOWL = wall(*[(math.cos(a), math.sin(a)) for a in np.linspace(math.pi, 2 * math.pi, 90)])
U_TUBE = [wall((0, 3), (0, 0), (3, 0), (3, 3)), wall((1, 3), (1, 1), (2, 1), (2, 3))]


def area(sim):
    return sim.counts.alive * 0.05**2


def test_a_round_bowl_is_filled_and_nothing_round_it():
    sim = world(BOWL, game.Water(bounds=(-2, -2, 2, 0), inside=(0, -0.5)))
    assert area(sim) == pytest.approx(math.pi / 2, rel=0.01)
    assert np.linalg.norm(sim.droplets().position, axis=1).max() < 1


def test_water_reaches_round_a_bend_and_through_an_open_gate():
    gate = wall((1.5, 0), (1.5, 1), name="gate")
    sim = world(*U_TUBE, gate, game.Water(name="pond", bounds=(-1, -1, 4, 2), inside=(0.5, 1.5)))
    assert area(sim) == pytest.approx(2.5)
    sim.set("gate", on=False)
    sim.restart()
    assert area(sim) == pytest.approx(5)
    sim.set("pond", inside=(1.5, 1.5))
    assert area(sim) == pytest.approx(1)


@pytest.mark.parametrize("gate_on", [True, False])
def test_a_basin_takes_the_same_water_though_its_gate_stands_open(gate_on):
    sides = wall((-1, 1), (0, 0), (0.3, 0.3)), wall((0.6, 0.6), (1, 1))
    gate = wall((0.3, 0.3), (0.6, 0.6), on=gate_on)
    sim = world(*sides, gate, game.Water(bounds=(-1.05, -0.05, 1.05, 1), inside=(0, 0.9)))
    assert area(sim) == pytest.approx(1, rel=0.06)


@pytest.mark.parametrize("seed", range(20))
def test_no_filling_passes_a_wall(seed):
    random = np.random.default_rng(seed)
    vessel = star(random, 12)
    box = (*random.uniform(-3.5, -3, 2), *random.uniform(3, 3.5, 2))
    sim = world(wall(*vessel, closed=True), game.Water(bounds=box, inside=(0, 0)))
    (x, y), (next_x, next_y) = vessel.T, np.roll(vessel, -1, axis=0).T
    assert inside(vessel, sim.droplets().position).all()
    assert area(sim) == pytest.approx((x @ next_y - y @ next_x) / 2, rel=0.1)


def test_kept_droplets_take_the_place_of_a_filling():
    kept = game.Water(bounds=(0, 0, 2, 2), droplets=[(1, 1.5, 3, 4), (5, 1, 0, 0)])
    drops = world(kept).droplets()
    assert (drops.position.tolist(), drops.velocity.tolist()) == ([[1, 1.5]], [[3, 4]])
