"""Each bundled scene does what its description says, and so does what it says to try."""

import math

import numpy as np
import pytest

import game
from game.scene.catalog import bundled_scenes
from game.scene.items import Source
from game.scene.overrides import overridden


def started(name, *changes, share=0.1):
    """Lone droplets do not act on each other, so a share of the flow shows the same."""
    scene = game.load_scene(name)
    for source in scene.of(Source):
        scene = overridden(scene, f"{source.name}.rate={source.rate * share}")
        scene = overridden(scene, f"{source.name}.pool={math.ceil(source.pool * share)}")
    for change in changes:
        scene = overridden(scene, change)
    return game.Simulation(scene)


def after(seconds, sim):
    sim.step(round(seconds * sim.scene.world.tick_rate))
    return sim


def positions(sim, source):
    drops = sim.droplets()
    return drops.position[drops.source == source]


@pytest.mark.parametrize("name", bundled_scenes())
def test_a_scene_says_what_it_shows_and_its_controls_are_live(name):
    scene = game.load_scene(name)
    assert scene.title
    assert scene.description
    assert len(scene.live_controls()) == len(scene.controls)


def test_the_sprinkler_is_allains():
    scene = game.load_scene("sprinkler")
    arm = scene["arm"]
    assert (arm.length, arm.omega, arm.speed, arm.rate) == (0.1, math.pi, 0.3, 15)
    assert (arm.arms, arm.diameter, arm.flow) == (2, 0.008, "outward")
    assert (scene.world.bounds, scene.world.tick_rate) == ((-0.3, -0.3, 0.3, 0.3), 100)
    assert scene.forces.values() == {"gravity": (0, 0), "wind": (0, 0), "drag": 0}
    keys = [control.key for control in scene.live_controls()]
    assert keys == ["omega", "rate", "speed", "flow", "length"]


@pytest.mark.parametrize("flow", ["outward", "inward"])
def test_the_sprinklers_whole_spiral_shows_at_the_rate_sliders_end(flow):
    counts = after(3, started("sprinkler", "arm.rate=2000", f"arm.flow={flow}", share=1)).counts
    assert counts.reused == 0 and counts.escaped > 0


def test_the_fountain_keeps_its_water_in_its_box_until_it_expires():
    sim = after(5, started("fountain"))
    assert sim.scene.world.integrator == "euler"
    assert (sim.counts.escaped, sim.counts.reused) == (0, 0)
    assert sim.counts.expired > 0


def test_welcome_fills_its_view_in_two_seconds():
    sim = after(2, started("welcome"))
    x, y = sim.droplets().position.T
    assert np.ptp(x) > 14
    assert y.max() > 7.5
    assert after(3, sim).counts.reused == 0


def test_the_house_stays_dry_and_the_gutter_feeds_the_barrel():
    guttered, bare = started("rain"), started("rain")
    bare.remove("gutter")
    x, y = after(4, guttered).droplets().position.T
    assert not np.any((x > -3.7) & (x < 1.7) & (y < 3.7))
    assert guttered.counts.drained > 1.5 * after(4, bare).counts.drained


def test_the_basin_catches_the_tiers_water_until_the_wind_rises():
    assert after(5, started("tiers")).counts.escaped == 0
    windy = after(5, started("tiers", "forces.wind=0.01,0")).counts
    assert windy.escaped > 0.2 * (windy.escaped + windy.drained)


def test_the_galton_board_draws_a_bell():
    sim = after(0.5, started("galton", share=4))
    sim.set("hopper", on=False)
    bins = np.array(after(5, sim).summary()["drains"]["bins"]["bins"])
    assert bins.sum() > 0.95 * sim.counts.emitted
    share, place = bins / bins.sum(), np.arange(len(bins)) - (len(bins) - 1) / 2
    variance = share @ place**2
    bell = np.exp(-(place**2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)
    assert variance > 2
    assert np.abs(share - bell).sum() / 2 < 0.05


def test_every_drop_in_the_ellipse_reaches_the_other_focus():
    sim = after(1.1, started("ellipse"))  # more than a whole turn
    sim.set("source", on=False)
    assert after(14 / 5, sim).counts.drained == sim.counts.emitted


def test_every_jet_on_the_dish_crosses_its_focus():
    sim = started("dish")
    sim.add(game.Drain(bounds=(-0.15, 3.25, 0.15, 3.55)))
    after(0.5, sim)
    for spout in sim.scene.of(game.Spout):
        sim.set(spout.name, on=False)
    assert after(2, sim).counts.drained > 0.95 * sim.counts.emitted


def test_the_rosettes_drops_fly_straight():
    sim = after(1, started("rosette"))
    before = sim.droplets()
    later = after(0.2, sim).droplets()
    _, early, late = np.intersect1d(before.id, later.id, return_indices=True)
    assert len(early) > 500
    expected = before.position[early] + 0.2 * before.velocity[early]
    assert later.position[late] == pytest.approx(expected, abs=1e-9)


def test_the_same_jet_rises_six_times_as_high_on_the_moon():
    sim = after(4, started("moon"))
    earth, moon = (positions(sim, name)[:, 1].max() - 0.6 for name in ("earth", "moon"))
    assert earth == pytest.approx(5**2 / (2 * 9.81), rel=0.04)
    assert moon == pytest.approx(5**2 / (2 * 1.62), rel=0.04)


def test_the_ring_is_a_circle_and_no_orbit_leaves_the_view():
    sim = after(9, started("orbit"))
    assert np.hypot(*(positions(sim, "ring") - (-1.5, 0)).T).mean() == pytest.approx(2.5, rel=0.02)
    assert sim.counts.escaped == 0


def test_paddles_give_the_water_energy_only_while_they_turn():
    def most_energy(sim):
        drops = after(3, sim).droplets()
        return max((drops.velocity**2).sum(axis=1) / 2 + 9.81 * drops.position[:, 1])

    assert most_energy(started("paddles", "wall.omega=0")) < 9.81 * 8 + 5.2**2 / 2
    assert most_energy(started("paddles", "small.omega=10")) > 9.81 * 8 + 5.2**2 / 2 + 20


def test_the_outer_drum_spills_until_it_is_closed():
    assert after(8, started("drum")).counts.escaped > 100
    assert after(4, started("drum", "outer.closed=true", "outer.omega=10")).counts.escaped == 0


def test_the_streams_skip_to_the_basin_unless_a_fan_is_weak():
    counts = after(7.5, started("fans")).counts
    assert counts.drained > 0.8 * (counts.drained + counts.escaped + counts.expired)
    assert after(7.5, started("fans", "first.acceleration=0,10")).counts.drained == 0


def test_the_storm_holds_a_million_droplets_after_five_seconds():
    sim = after(5, started("storm", share=0.05))
    assert (len(sim.scene.of(game.Wall)), sim.scene.world.tick_rate) == (200, 60)
    assert 1_000_000 <= sim.counts.alive * 20 <= 1_050_000
    assert sim.counts.reused == 0
