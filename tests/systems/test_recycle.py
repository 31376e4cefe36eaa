import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import game
from game.engine import queries
from tests.worlds import G, drop, floor, wall, world


def boxed(*items, gravity=(0, -G)):
    """In the default bounds, [-8, 0, 8, 9]."""
    return game.Simulation(game.Scene(forces=game.Forces(gravity=gravity), items=items))


def test_droplets_expire_at_their_lifetime():
    sim = world(game.Spout(position=(0, 0), rate=100, lifetime=0.505))
    sim.step(240)
    assert (sim.counts.alive, sim.counts.expired) == (51, 149)


def test_a_jet_above_the_top_comes_back():
    sim = boxed(drop(0, 8, 0, 20))
    sim.step(240)
    assert sim.droplets().position[0, 1] > 9
    sim.step(360)
    assert sim.counts.escaped == 1


@pytest.mark.parametrize(
    ("gravity", "place", "escapes"),
    [
        ((0, 0), (0, 9.1), True),
        ((0, 0), (8 + 5e-7, -5e-7), False),
        ((0, 0), (8 + 2e-6, 1), True),
        ((1, 0), (-9, 1), False),
        ((1, 0), (9, 1), True),
        ((0, 1), (0, -1), False),
        ((0, -1), (9, 10), True),
    ],
)
def test_a_droplet_escapes_unless_gravity_pulls_it_back(gravity, place, escapes):
    sim = boxed(drop(*place), gravity=gravity)
    sim.step()
    assert sim.counts.escaped == escapes


def test_water_resting_on_the_bounds_stays():
    sim = boxed(floor(), drop(0, 1))
    sim.step(600)
    assert sim.counts.alive == 1


@pytest.mark.parametrize("integrator", ["exact", "euler"])
def test_a_thin_drain_misses_no_fast_droplet(integrator):
    gauges = game.Drain(name="gauges", bounds=(0, 0, 4, 1e-6), bins=4)
    drops = [drop(x, 1, 0, -1000) for x in (0.5, 2.2, 2.9, 4.5)] + [drop(0.5, 1, 500, -500)]
    sim = world(gauges, *drops, integrator=integrator)
    sim.step()
    assert sim.summary()["drains"] == {"gauges": {"count": 4, "bins": [1, 1, 2, 0]}}
    assert (sim.counts.drained, sim.counts.alive) == (4, 1)


def test_a_drain_follows_the_path_through_a_bounce():
    drains = [
        game.Drain(name="before", bounds=(0.9, -1, 0.91, 1)),
        game.Drain(name="behind", bounds=(1.001, -9, 2, 9)),
    ]
    sim = world(*drains, wall((1, -9), (1, 9), elasticity=1), drop(0, 0, 240), drop(0, 5, 240))
    sim.step()
    assert [drain["count"] for drain in sim.summary()["drains"].values()] == [1, 0]


def test_a_puzzle_is_solved_when_every_bucket_is_full():
    buckets = [game.Drain(bounds=(x, 1, x + 1, 2), goal=goal) for x, goal in ((0, 5), (2, 20))]
    spouts = [game.Spout(position=(x, 1.5), rate=120) for x in (0.5, 2.5)]
    sim = world(*buckets, *spouts)
    sim.step(19)
    assert sim.summary()["solved"] is False
    sim.step()
    assert sim.summary()["solved"] is True


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 40)), max_size=12))
def test_the_counts_balance_and_pools_stay_in_order(moves):
    arm = game.Sprinkler(name="arm", position=(0, 1), rate=300, pool=30, jitter=1, speed=20)
    jet = game.Spout(name="jet", position=(1, 1), lifetime=0.1, lifetime_spread=0.1, pool=40)
    sim = boxed(arm, jet, game.Drain(bounds=(-2, 0, -1, 2)))
    for move, number in moves:
        match move:
            case 0:
                sim.set("arm", arms=number % 5 + 1)
            case 1:
                sim.set("arm", pool=number, rate=500 * number)
            case 2:
                sim.remove("jet") if "jet" in sim.scene else sim.add(jet)
            case 3:
                sim.add_droplets(np.ones((number, 2)), np.full((number, 2), -number))
            case 4:
                sim.restart()
        sim.step(number)
        counts, drops = sim.counts, queries.columns(sim)
        ended = counts.expired + counts.escaped + counts.drained + counts.reused
        assert counts.emitted == counts.alive + ended
        assert len(set(drops.id)) == counts.alive
        linked = drops.newer >= 0
        assert (drops.id[drops.newer[linked]] > drops.id[linked]).all()
        assert (drops.pool[drops.newer[linked]] == drops.pool[linked]).all()
        assert (~linked).sum() == len(set(drops.pool))


@pytest.mark.parametrize(("bottom", "bins"), [(0.012, [0, 1, 0, 0, 0]), (0.0125, [0] * 5)])
def test_a_drain_catches_the_top_of_an_arc_within_one_tick(bottom, bins):
    # It rises to 0.01226 m and is back at 0 as the tick ends. It passes 0.012 m at x = 0.0427 m.
    drain = game.Drain(name="lid", bounds=(0, bottom, 0.2, 1), bins=5)
    sim = world(drain, drop(0, 0, 1, G / 20), gravity=G, tick_rate=10)
    sim.step()
    assert sim.summary()["drains"]["lid"]["bins"] == bins


@given(st.floats(0.1, 5), st.floats(0.1, 5))
def test_a_drain_catches_a_path_from_corner_to_corner(x, y):
    sim = world(game.Drain(bounds=(x, y, 2 * x, 2 * y)), drop(0, 0, 400 * x, 400 * y))
    sim.step()
    assert sim.counts.drained == 1


def pond_and_pebble():
    """100 droplets of water, 5 cm apart, and one more."""
    return world(game.Water(name="pond", bounds=(0, 0, 0.5, 0.5)), drop(3, 3, name="pebble"))


@pytest.mark.parametrize(("gone", "left"), [("pond", ["pebble"]), ("pebble", ["pond"] * 100)])
def test_removing_water_or_a_droplet_ends_its_droplets(gone, left):
    sim = world()
    sim.restore(pond_and_pebble().snapshot())
    entities = [sim.entity(droplet) for droplet in range(101)]
    sim.set(gone, name="renamed")
    sim.remove("renamed")
    assert list(sim.droplets().source) == left
    assert (sim.counts.emitted, sim.counts.expired) == (101, 101 - len(left))
    with sim.ecs():
        assert sum(map(esper.entity_exists, entities)) == len(left)


def test_new_bounds_pour_the_water_again_and_other_changes_do_not():
    sim = pond_and_pebble()
    for left in range(1, 21):
        sim.set("pond", bounds=(left, 0, left + 0.5, 0.5))
    sim.set("pond", name="lake", color="#ff0000")
    drops = sim.droplets()
    assert list(drops.source) == ["pebble"] + ["lake"] * 100
    assert drops.position[1:].mean(axis=0) == pytest.approx((20.25, 0.25))
    assert (sim.counts.emitted, sim.counts.expired) == (2101, 2000)
    assert sorted(queries.pools(sim).colors) == ["#4fc3f7", "#ff0000"]
