"""The garden that garden.replay builds in the window, saved and opened again."""

from pathlib import Path

import numpy as np

import game
from game.replay.reading import read_replay

RECORDING = Path(__file__).parent / "replays" / "garden.replay"
SECONDS = 10


def leaked(sim):
    """Droplets under the pond's wall. A splash over its rim falls beside it."""
    wall_x, wall_y = np.array(sim.scene["wall-1"].points).T
    x, y = sim.droplets().position.T
    return np.count_nonzero(y < np.interp(x, wall_x, wall_y, left=-np.inf, right=-np.inf))


def test_the_reopened_garden_keeps_its_water_turns_its_wheel_and_bears_its_float(tmp_path):
    game.save_scene(read_replay(RECORDING).last_scene, tmp_path / "garden.toml")
    sim = game.Simulation(game.load_scene(tmp_path / "garden.toml"))
    sim.set("world", tick_rate=60)
    poured, wheel_angles = sim.counts.alive, []
    for _ in range(10 * SECONDS):
        sim.step(6)
        wheel, raft = (sim.summary()["bodies"][name] for name in ("body-1", "body-2"))
        wheel_angles.append(wheel["angle"])
        assert 0.99 * poured <= sim.counts.alive <= poured and not leaked(sim)
        assert 0.6 < raft["y"] < 2  # sunk, it would lie at 0.4 m

    pumped = sim.counts.emitted - poured
    assert 0.95 * sim.scene["pump-1"].rate * SECONDS <= pumped <= sim.counts.drained
    assert sim.counts.expired == 0
    assert wheel_angles[-1] < wheel_angles[5 * SECONDS] - 90  # clockwise, in the second half
