"""Random bodies and water, thrown into random closed vessels."""

import math

import numpy as np
import pytest

import game
from game.numerics.jit import kernel
from game.systems.bodies import tick
from game.systems.bodies.bypass import move_clear_liquid
from tests.systems.bodies.rigs import placed, read
from tests.worlds import inside


def ring(random, corners, low, high):
    angles = (np.arange(corners) + random.uniform(0.3, 0.7, corners)) * 2 * math.pi / corners
    return random.uniform(low, high, (corners, 1)) * np.column_stack(
        [np.cos(angles), np.sin(angles)]
    )


def random_body(random, name, centre):
    """It fits within 0.25 m of `centre`."""
    points = centre + ring(random, random.integers(3, 9), 0.08, 0.25)
    shapes = [
        {"polygons": [points]},
        {"circles": [(*centre, random.uniform(0.03, 0.25))]},
        {"lines": [points[1:]]},
        {"polygons": [points[:3]], "circles": [(*centre, 0.06)], "lines": [points[-2:]]},
    ]
    return game.Body(
        name=name,
        mass=math.exp(random.uniform(math.log(0.5), math.log(200))),
        velocity=random.normal(0, random.choice([1, 15]), 2),
        omega=random.normal(0, 10),
        elasticity=random.uniform(),
        friction=random.uniform(),
        **shapes[random.integers(len(shapes))],
    )


def shaken_vessel(seed, liquid):
    """The simulation, the vessel's corners, and those of a closed hull that is dry inside."""
    random = np.random.default_rng(seed)
    vessel = ring(random, random.integers(8, 20), 1.25, 2)
    hull = ring(random, 6, 0.2, 0.25)
    places = [(x, y) for x in (-0.55, 0, 0.55) for y in (-0.55, 0, 0.55) if x or y]
    items = [
        game.Wall(
            points=vessel, closed=True, elasticity=random.uniform(), friction=random.uniform()
        ),
        game.Body(name="hull", lines=[[*hull, hull[0]]], velocity=random.normal(0, 5, 2)),
        *(random_body(random, f"b{at}", np.array(place)) for at, place in enumerate(places)),
        game.Spring(body="b0", other="b1", points=places[:2], slack=True),
    ]
    scene = game.Scene(
        world=game.World(bounds=(-2.5, -2.5, 2.5, 2.5), integrator=["exact", "euler"][seed % 2]),
        forces=game.Forces(gravity=random.normal(0, 8, 2)),
        liquid=game.Liquid(spacing=0.06) if liquid else None,
        items=items,
    )
    sim = game.Simulation(scene)
    water = np.mgrid[-2:2:0.06, -2:0.3:0.06].reshape(2, -1).T
    water = water[inside(vessel, water) & ~inside(hull * 1.01, water)][:: 1 if liquid else 4]
    sim.add_droplets(water, random.normal(0, 1 if liquid else 5, water.shape))
    return sim, vessel, hull


def beyond(vessel, points):
    """How far the furthest point is outside it."""
    offsets = points[~inside(vessel, points)][:, None] - vessel
    edges = np.roll(vessel, -1, axis=0) - vessel
    along = np.clip((offsets * edges).sum(axis=2) / (edges * edges).sum(axis=1), 0, 1)
    distances = np.linalg.norm(offsets - along[..., None] * edges, axis=2)
    return distances.min(axis=1).max(initial=0)


def check(seed, liquid):
    sim, vessel, hull = shaken_vessel(seed, liquid)
    for _ in range(12):
        sim.step(15)
        bodies, water = sim.summary()["bodies"], sim.droplets()
        assert np.isfinite([list(each.values()) for each in bodies.values()]).all()
        assert np.isfinite(water.velocity).all()
        assert len(water) == sim.counts.emitted
        assert inside(vessel, water.position).all()
        assert not inside(placed(sim, hull, "hull"), water.position).any()
        for name in bodies:
            body = sim.scene[name]
            points = [*(p for each in (*body.polygons, *body.lines) for p in each), body.anchor]
            assert beyond(vessel, placed(sim, points, name)) < 0.1 * body.geometry.radius
            assert math.hypot(read(sim, name)["vx"], read(sim, name)["vy"]) < 200


@pytest.mark.parametrize("liquid", [False, True], ids=["spray", "liquid"])
@pytest.mark.parametrize("seed", range(8))
def test_nothing_leaks_passes_a_wall_or_stops_being_finite(seed, liquid):
    check(seed, liquid)


@kernel
def bypass(arena, drops, dt, static, poses):
    move_clear_liquid(arena, drops, dt, static, poses)


@pytest.mark.parametrize("seed", range(3))
def test_liquid_that_is_spared_the_sweep_ends_where_the_sweep_would_put_it(seed, monkeypatch):
    sim, sweep, spared = shaken_vessel(seed, liquid=True)[0], tick.sweep_near_bodies, []

    def sweep_all(arena, drops, elapsed, field, static, walls, system, mass):
        """As if the droplets were spray of the liquid's mass, which is never spared."""
        copy = type(drops)(*(column.copy() for column in drops))
        bypass(arena.copy(), copy, field.dt, static, walls.poses)
        spared.append(copy.state != drops.state)
        weighed = drops._replace(mass=np.full_like(drops.mass, mass))
        return sweep(arena, weighed, elapsed, field, static, walls, system, 0.0)

    for _ in range(8):
        sim.step(3)
        start, ends = sim.snapshot(), []
        for stand_in in (sweep_all, sweep):
            sim.restore(start)
            monkeypatch.setattr(tick, "sweep_near_bodies", stand_in)
            sim.step()
            ends.append(sim.droplets().position)
        assert spared[-1].sum() > 100
        np.testing.assert_allclose(ends[1][spared[-1]], ends[0][spared[-1]], rtol=0, atol=1e-12)
