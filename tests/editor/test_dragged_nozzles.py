"""The pointer moves once a frame, and the water must not show it."""

import numpy as np
import pytest
from pytest import approx

import game
from game.scene.edits import Move
from tests.editor.player import WEIGHTLESS, Player

SPEED = 12  # m/s


def birthplaces(player, frame_rate):
    """Along the drag, once it is steady."""
    for frame in range(1, frame_rate + 1):
        player.move((-6 + SPEED * frame / frame_rate, 4)).wait(120 // frame_rate)
    drops = player.sim.droplets()
    born_at = drops.position[:, 0] - drops.velocity[:, 0] * drops.age
    return born_at[drops.age < 0.5]


@pytest.mark.parametrize("frame_rate", [30, 60, 120])
@pytest.mark.parametrize("kind", [game.Spout, game.Sprinkler])
def test_a_dragged_emitters_births_are_evenly_spaced(kind, frame_rate):
    own = {"arms": 1, "length": 0} if kind is game.Sprinkler else {}
    player = Player(kind(position=(-6, 4), rate=2000, speed=0, **own), forces=WEIGHTLESS)
    gaps = np.diff(birthplaces(player.press((-6, 4)), frame_rate))
    assert len(gaps) > 900
    assert gaps.mean() == approx(SPEED / 2000, rel=0.01)
    assert gaps.max() < 1.4 * SPEED / 2000 and gaps.min() > 0.6 * SPEED / 2000


def test_the_hose_leaves_no_columns():
    player = Player(forces=WEIGHTLESS, world=game.World(bounds=(-9, 0, 30, 9)))
    gaps = np.diff(birthplaces(player.do("hose").move((-6, 4)).press((-6, 4)), 60))
    assert gaps.min() > 0.6 * gaps.mean() and gaps.max() < 1.4 * gaps.mean()


def test_a_move_is_kept_by_a_snapshot_and_other_edits_and_ends_at_its_point():
    sim = Player(game.Spout(name="jet", position=(0, 4), rate=120, speed=0), forces=WEIGHTLESS).sim
    sim.apply(Move("jet", [(4, 4)], ticks=4))
    sim.step()
    sim.set("jet", color="#ff0000")
    sim.restore(sim.snapshot())
    sim.step(5)
    assert sim.droplets().position[:, 0] == approx([1, 2, 3, 4, 4, 4])
    with pytest.raises(game.SceneError, match="only a wall or an emitter"):
        sim.move(sim.add(game.Fan(bounds=(0, 0, 1, 1))), [(1, 1)])
