"""The world grows around outlets that an edit puts outside it."""

import pytest

from game.editor.inputs import Change, Reload, Select, Switch
from game.editor.world_fit import stranded
from game.scene.data import scene_to_data
from game.scene.items import Plane, Spout, Sprinkler
from game.scene.scene import Scene
from game.scene.settings import World
from tests.editor.player import WEIGHTLESS, Player

USUAL = (-8, 0, 8, 9)
JET = Spout(name="jet", position=(0, 1))


@pytest.mark.parametrize("boxed", [False, True])
def test_a_longer_arm_grows_the_world_in_the_same_undo_step(boxed):
    arm = Sprinkler(name="arm", position=(0, 0), length=0.1, speed=0.3)
    player = Player(arm, world=World(bounds=(-0.3, -0.3, 0.3, 0.3)), forces=WEIGHTLESS)
    first = player.send(Switch("box", boxed)).scene
    player.send(Change(("arm",), "length", 1)).wait(60)
    assert player.scene.world.bounds == (-2, -2, 2, 2)
    assert all(max(map(abs, plane.point)) == 2 for plane in player.scene.of(Plane))
    assert player.sim.counts.alive == player.sim.counts.emitted > 0
    assert player.do("undo").scene == first


@pytest.mark.parametrize(
    "edit",
    [
        lambda player: player.do("spout").click((9, 1)),
        lambda player: player.drag((0, 1), (20, 1), (9, 1)),
        lambda player: player.send(Change(("jet",), "position", 9, index=0)),
    ],
)
def test_only_the_side_crossed_moves_and_only_for_where_the_edit_ends(edit):
    assert edit(Player(JET)).scene.world.bounds == (-8, 0, 10.5, 9)


def test_a_wide_mouth_counts():
    player = Player(JET).send(Change(("jet",), "width", 18))
    assert player.scene.world.bounds == (-10.5, 0, 10.5, 9)


def test_the_ground_stays_under_an_arm_that_dips_into_it():
    player = Player(Plane(point=(0, 0), normal=(0, 1))).do("sprinkler").click((0, 0.2)).wait(240)
    assert player.scene.world.bounds == USUAL


def test_what_was_meant_to_be_outside_stays_outside():
    cloud = Spout(name="cloud", position=(0, 10))
    player = Player(cloud).send(Select(("cloud",))).do("nudge-up")
    player.send(Change(("cloud",), "name", "sky"))
    assert player.scene.world.bounds == USUAL
    written = Scene(items=[JET.changed({"position": (20, 1)})])
    assert player.send(Reload(scene_to_data(written))).scene == written


@pytest.mark.parametrize(
    "items",
    [
        [Spout(position=(9, 1))],
        [Spout(position=(0, -1))],
        [Spout(position=(0, 10))],
        [Spout(position=(9, 5), width=4)],
        [Spout(position=(0, -1)), Plane(point=(0, 0), normal=(0, 1))],
        [Sprinkler(position=(0, 4), length=17, omega=20)],
        [Sprinkler(position=(0, 4), length=30, omega=0)],
    ],
)
def test_an_emitter_is_called_stranded_when_none_of_its_water_lasts(items):
    player = Player(*items).wait(30)
    assert bool(stranded(player.scene)) == (player.sim.counts.alive == 0)
