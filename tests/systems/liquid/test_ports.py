"""Spouts and drains as sources and sinks."""

import numpy as np
import pytest

from game.scene.items import Drain, Spout, Wall, Water
from tests.systems.liquid.tanks import SPACING, G, liquid, run, tank


@pytest.mark.parametrize("tick_rate", [60, 120])
def test_a_jet_from_a_fed_pipe_rises_as_high_as_a_bare_one(tick_rate):
    """400 droplets a second are 1 m²/s, which leave a bore of 0.2 m at 5 m/s."""
    pipe = Wall(points=[(-0.1, 2.5), (-0.1, 0.5), (0.1, 0.5), (0.1, 2.5)])
    piped = Spout(position=(0, 0.52), speed=5, width=0.18, rate=400)
    bare = Spout(position=(2.5, 2.5), angle=85, speed=5, width=0.18, rate=400)
    sim = liquid(pipe, piped, bare, Water(bounds=(-0.1, 0.5, 0.1, 2.5)), tick_rate=tick_rate)
    run(sim, 1.5)
    for _ in range(5):
        drops = run(sim, 0.2)
        for jet in (np.abs(drops.x) < 1, drops.x > 2):
            assert np.sort(drops.y[jet])[-5] - 2.5 == pytest.approx(5**2 / (2 * G), rel=0.2)


def test_a_plughole_takes_water_at_about_torricellis_rate():
    plughole = Drain(bounds=(-0.1, 0.45, 0.1, 0.55))
    sim = liquid(tank(4, -2, 0.5), Water(bounds=(-2, 0.5, 2, 1.5)), plughole)
    for _ in range(3):
        before = sim.counts.drained
        run(sim, 0.5)
        assert 100 <= 2 * (sim.counts.drained - before) <= 350


@pytest.mark.parametrize(
    ("left", "bottom", "size"),
    [(0.5, 0, 1), (0.53, 0.13, 1), (0.57, -0.03, 1), (0, 0, 1), (0.43, 0.06, 2), (0.3, -0.3, 8)],
)
def test_a_drain_of_any_size_anywhere_empties_a_tank_down_to_itself(left, bottom, size):
    drain = Drain(bounds=(left, bottom, left + size * SPACING, bottom + size * SPACING))
    sim = liquid(tank(1), Water(bounds=(0, 0, 1, 0.6)), drain)
    run(sim, 6)
    assert sim.counts.alive * SPACING**2 < max(bottom, 0) + 1.5 * SPACING


def test_a_drain_behind_a_wall_takes_nothing_and_stirs_nothing():
    sim = liquid(tank(1, 0, 0.03), Water(bounds=(0, 0.03, 1, 0.53)), Drain(bounds=(0, -1, 1, 0.03)))
    assert np.abs(run(sim, 1).vy).max() < 0.02 and sim.counts.drained == 0
