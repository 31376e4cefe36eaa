"""Spouts, sprinklers, regions and the hose."""

import numpy as np
import pytest

from game.editor.inputs import Blur, Speed
from game.scene.items import Spout, Wall
from game.scene.settings import World
from tests.editor.player import WEIGHTLESS, Player


def test_a_hundred_clicks_make_a_hundred_spouts_paused_or_not():
    player = Player().do("spout")
    for click in range(100):
        player.send(Speed(click % 2)).click((click / 20, 1))
    assert len(player.scene.of(Spout)) == 100


def test_a_longer_drag_aims_a_faster_jet():
    near, far = Player().do("spout").drag((0, 1), (1, 2)).drag((3, 1), (1, 1)).scene.items
    assert (near.position, near.angle, far.angle) == ((0, 1), 45, 180)
    assert far.speed > near.speed > 0


def test_the_aim_line_bounces():
    player = Player(Wall(points=[(2, 0), (2, 9)], elasticity=1), forces=WEIGHTLESS)
    (path,) = player.do("spout").press((0, 4)).move((1, 4)).editor.overlay().aims
    assert path[:, 0].max() == pytest.approx(2, abs=0.05)
    assert path[-1, 0] < 0


@pytest.mark.parametrize("width", [0.6, 16, 400])
def test_new_items_fit_the_scene(width):
    player = Player(world=World(bounds=(0, 0, width, width)), scale=width / 800)
    player.do("spout").click((width / 2, 0)).do("sprinkler").click((width / 2, width / 2))
    spout, sprinkler = player.scene.items
    assert 0.1 * width < spout.speed**2 / (2 * 9.81) < 0.8 * width
    assert 0.05 * width < sprinkler.length < 0.2 * width


def test_a_sprinklers_arm_ends_at_the_pointer():
    (sprinkler,) = Player().do("sprinkler").drag((0, 4), (0, 4.7)).scene.items
    assert (sprinkler.length, sprinkler.angle) == (1.4, 90)


def test_a_drain_is_the_box_dragged_from_any_corner():
    assert Player().do("drain").drag((2, 3), (1, 1)).scene["drain-1"].bounds == (1, 1, 2, 3)


@pytest.mark.parametrize(("end", "way"), [((3, 4.5), (1, 0)), ((-0.5, 1), (0, -1))])
def test_a_fan_blows_the_way_it_was_dragged(end, way):
    push = Player().do("fan").drag((0, 4), end).scene["fan-1"].acceleration
    assert tuple(np.sign(push)) == way


def test_water_switches_liquid_on_and_is_poured_once():
    player = Player().do("water").drag((0, 1), (1, 2), (2, 3), (2, 2))
    liquid, water = (edit.part for edit in player.edits)
    assert 100 < 16 / liquid.spacing < 400
    assert water.bounds == (0, 1, 2, 2)
    assert player.sim.counts.alive == pytest.approx(2 / liquid.spacing**2, rel=0.05)
    assert player.notice == ""
    assert player.do("undo").scene.liquid is None
    assert player.scene.items == ()
    assert player.sim.counts.alive == 0
    assert player.do("redo").sim.counts.alive == player.sim.counts.expired


def test_the_hose_sprays_the_way_the_pointer_moved_while_its_key_is_held():
    player = Player(forces=WEIGHTLESS).move((4, 4), (2, 4), (0, 4), (-1, 4))
    player.do("hose-on").wait(30).do("hose-off").wait(10)
    velocity = player.sim.droplets().velocity
    assert len(velocity) == 120
    assert (velocity[:, 0] < -10 * abs(velocity[:, 1])).all()
    assert player.scene.items == ()
    assert not player.editor.can_undo


@pytest.mark.parametrize("start", [lambda p: p.do("hose").press((0, 4)), lambda p: p.do("hose-on")])
def test_losing_the_focus_shuts_the_hose(start):
    player = start(Player().move((0, 4))).wait(5).send(Blur()).wait(5)
    assert player.sim.counts.emitted == 20
