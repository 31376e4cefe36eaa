import dataclasses

import numpy as np
import pytest

import game
from game.numerics import threads
from tests.systems.bodies.pools import G, floating_bar, heaving_cylinder, level, tank
from tests.systems.bodies.rigs import ball, box, corners, cup, history, placed, read
from tests.worlds import inside, wall

SPACING = 0.05


def rms_speed(sim):
    return np.sqrt((sim.droplets().velocity ** 2).sum(axis=1).mean())


@pytest.mark.parametrize(
    ("ratio", "depth", "values"),
    [
        (0.02, 0.6, {}),
        (0.02, 0.6125, {}),  # these leave a sliver of a cell under it
        (0.02, 0.6375, {}),
        (0.02, 0.65, {"tick_rate": 60}),
        (0.02, 0.65, {"atmosphere": 0}),
        (0.3, 0.65, {"density": 1400}),
        (0.9, 0.6, {}),
    ],
)
def test_a_box_floats_at_archimedes_draught_without_trembling(ratio, depth, values):
    density = ratio * values.get("density", 1000)
    sim = tank(2.6, depth, box(1.3, depth + 0.2 - ratio * 0.4, 1, 0.4, density=density), **values)
    sim.step(240)
    y, vy, omega = history(sim, 120, "y", "vy", "omega")
    assert level(sim, 0, 0.6) - (y - 0.2) == pytest.approx(ratio * 0.4, abs=SPACING / 3)
    assert max(vy.std(), omega.std() / 2) < 0.015


@pytest.mark.parametrize("depth", [0.6, 0.625, 0.6875])
def test_a_light_box_that_is_dropped_in_comes_to_its_draught(depth):
    sim = tank(2.6, depth, box(1.3, 1.5, 1, 0.4, 10, density=20))
    y, vy = history(sim, 480, "y", "vy")
    assert vy.max() < 0.5
    assert y[240:].mean() - 0.2 == pytest.approx(depth - 0.008, abs=SPACING / 3)


def test_a_box_of_the_liquids_density_stays_where_it_is():
    sim = tank(1.5, 1.2, box(0.7, 0.57, 0.5, 0.4, 25, density=1000))
    x, y, force = history(sim, 600, "x", "y", "force_y")
    assert np.hypot(x - 0.7, y - 0.57).max() < SPACING
    assert force == pytest.approx(200 * G, rel=0.03)


def test_a_light_cylinder_sets_off_with_the_added_mass_of_the_water_that_it_displaces():
    sim = tank(4, 4, ball(2, 2, 0.3, density=100))
    sim.step(12)
    assert read(sim)["vy"] / 0.1 == pytest.approx(G * 0.9 / 1.1, rel=0.1)


@pytest.mark.parametrize(("ratio", "degrees"), [(0.15, 0), (0.5, 45)])
def test_a_square_bar_floats_level_or_on_its_corner(ratio, degrees):
    assert floating_bar(ratio, 7) == pytest.approx(degrees, abs=4)


def test_a_cylinder_heaves_as_maskell_and_ursell_found():
    times, heights = heaving_cylinder(8)
    trough = heights.argmin()
    crest = trough + heights[trough:].argmax()
    assert times[[trough, crest]] == pytest.approx([3.72, 7.22], rel=0.08)
    assert heights[[trough, crest]] == pytest.approx([-0.641, 0.305], abs=0.12)


def test_a_hull_sinks_by_its_load_and_stays_dry_until_its_rim_goes_under():
    sim, outline = tank(3, 0.8, cup(1.5, 0.8, 1, 0.4, mass=20)), corners(1.5, 1, 1, 0.4)
    for start, load in ((20, 150), (150, 300), (300, 500)):
        for mass in np.linspace(start, load, 30):
            sim.set("it", mass=mass)
            sim.step(8)
        (y,) = history(sim, 150, "y")
        aboard = inside(placed(sim, outline), sim.droplets().position).sum()
        if load < 400:
            keel = y.mean() - (sim.scene["it"].anchor[1] - 0.8)
            assert level(sim, 0, 0.7) - keel == pytest.approx(load / 1000, abs=SPACING / 3)
            assert aboard == 0
    assert aboard > 0.25 * 0.4 / SPACING**2


def test_a_hull_carries_a_crate():
    crate = box(1.5, 0.8, 0.6, 0.2, name="crate", mass=180)
    sim = tank(3, 0.9, cup(1.5, 0.699, 1, 0.4, mass=20), crate, inside=(0.1, 0.1))
    sim.step(120)
    y, vy = history(sim, 120, "y", "vy", name="crate")
    assert level(sim, 0, 0.7) - (y - 0.1) == pytest.approx(0.2, abs=SPACING / 3)
    assert np.abs(vy).max() < 0.02


SUPPORTS = {
    "floor": (0.2, 2000, []),
    "rope": (0.5, 20, [game.Spring(body="it", points=[(0.75, 0.3), (0.75, 0)], slack=True)]),
    "hinge": (0.5, 20, [game.Hinge(body="it", position=(0.2, 0.5), limits=(-90, 0))]),
    "ceiling": (0.53, 20, [wall((0.4, 0.73), (1.1, 0.73))]),
    "motor": (0.5, 20, [game.Slider(body="it", speed=0)]),
}


@pytest.mark.parametrize("support", SUPPORTS)
def test_a_body_that_is_held_under_water_has_its_upthrust_and_stirs_nothing(support):
    height, density, items = SUPPORTS[support]
    sim = tank(1.5, 1, box(0.75, height, 0.4, density=density), *items)
    sim.step(60)
    y, force = history(sim, 60, "y", "force_y")
    assert force == pytest.approx(160 * G, rel=0.01)
    assert y == pytest.approx(height, abs=0.005)
    assert rms_speed(sim) < 0.02


@pytest.mark.parametrize(
    "body",
    [box(0.75, 0.15, 0.3), ball(0.75, 0.4, 0.03), ball(0.75, 0.02, 0.02), box(0.75, 0.03, 0.06)],
    ids=["flat", "tiny", "bead", "chip"],
)
def test_what_is_lighter_than_water_rises_from_the_floor_and_at_any_size(body):
    (y,) = history(tank(1.5, 0.8, body), 300, "y")
    assert y[-60:].mean() == pytest.approx(0.8, abs=1.5 * SPACING)


@pytest.mark.parametrize(
    ("length", "linked", "values"),
    [(0.1, True, {}), (0.05, True, {"tick_rate": 60}), (0.03, False, {})],
)
def test_a_row_of_small_bodies_floats_and_is_not_shot_about(length, linked, values):
    names = [f"l{at}" for at in range(8)]
    items = [box(0.4 + length * at, 0.62, length, 0.03, name=f"l{at}") for at in range(8)]
    items += [
        game.Hinge(body=names[at], other=names[at - 1], position=(0.4 + length * (at - 0.5), 0.62))
        for at in range(1, 8 if linked else 0)
    ]
    seen = tank(1.5, 0.6, *items, **values).track(*(f"bodies.{n}.y" for n in names), seconds=6)
    for name in names:
        assert seen[f"bodies.{name}.y"] == pytest.approx(0.6, abs=1.5 * SPACING)


@pytest.mark.parametrize(("density", "height"), [(100, 0.6), (500, 0.6), (2500, 0)])
def test_a_heap_of_beads_floats_or_sinks_by_its_density(density, height):
    beads = [
        ball(0.6 + 0.061 * (at % 5), 0.7 + 0.061 * (at // 5), 0.01 + 0.0006 * at, f"b{at}")
        for at in range(30)
    ]
    sim = tank(1.5, 0.6, *(dataclasses.replace(bead, density=density) for bead in beads))
    sim.step(720)
    for bead in sim.summary()["bodies"].values():
        assert bead["y"] == pytest.approx(height, abs=2 * SPACING)
        assert abs(bead["vy"]) < np.sqrt(2 * G * 2 * SPACING)


def test_a_piston_rests_on_the_water_that_it_shuts_in():
    walls = wall((0.5, 1), (0.5, 0), (1.1, 0), (1.1, 1))
    items = [walls, game.Water(bounds=(0.5, 0, 1.1, 0.5)), box(0.8, 0.6, 0.6, 0.2, mass=600)]
    sim = tank(1.6, 0, *items, game.Slider(body="it"))
    sim.step(60)
    y, force = history(sim, 60, "y", "force_y")
    assert force.mean() == pytest.approx(600 * G, rel=0.03)
    assert y == pytest.approx(0.6, abs=SPACING)


def test_a_body_may_be_fixed_while_it_lies_on_the_bottom():
    sim = tank(1.5, 0.8, box(0.4, 0.15, 0.3, density=2000), box(1, 0.15, 0.3, name="b", mass=200))
    sim.step(5)
    sim.set("it", fixed=True)
    sim.step(5)
    assert read(sim, "b")["force_y"] == pytest.approx(90 * G, rel=0.03)
    assert np.isfinite(sim.droplets().velocity).all()


def test_a_body_added_in_a_pool_displaces_it_calmly():
    sim = tank(2, 1.2)
    sim.step(10)
    sim.add(box(1, 0.6, 0.6, density=1000))
    for _ in range(12):
        sim.step(10)
        assert not inside(placed(sim, corners(1, 0.6, 0.6)), sim.droplets().position).any()
        assert rms_speed(sim) < 0.1
    assert len(sim.droplets()) == 960
    assert sim.droplets().position[:, 1].max() == pytest.approx(1.2 + 0.18, abs=SPACING)


def test_a_pile_at_rest_and_a_boat_afloat_go_on_from_a_snapshot_at_any_thread_count(monkeypatch):
    pile = [box(0.4, 0.15 + 0.3 * at, 0.3, name=f"b{at}", density=3000) for at in range(3)]
    paddle = wall((2.6, 0.4), (2.9, 0.4), omega=3)
    rain = game.Spout(position=(1.5, 1.5), angle=-90, speed=1, rate=20)
    sim = tank(3, 0.6, *pile, cup(1.5, 0.6, 0.8, 0.3, mass=50), paddle, rain)
    sim.step(90)
    snapshot = sim.snapshot()
    sim.step(60)
    straight = sim.summary()
    sim.restore(snapshot)
    monkeypatch.setattr(threads, "ROWS_PER_THREAD", 64)
    monkeypatch.setattr(threads, "available", lambda: 3)
    sim.step(60)
    assert sim.summary() == straight


def test_a_held_box_feels_a_change_of_the_liquids_density():
    sim = tank(1.5, 1, box(0.75, 0.5, 0.4, density=20), game.Slider(body="it", speed=0))
    sim.step(30)
    sim.set("liquid", density=1400)
    sim.step(30)
    assert read(sim)["force_y"] == pytest.approx(1400 * 0.4 * 0.4 * G, rel=0.01)
