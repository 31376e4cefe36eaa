"""Taking things back, and clicks that should do less than they might."""

import pytest

from game.editor.inputs import FIRST_REVISION, Action, Change, Revision, Select
from game.engine import queries
from game.scene.items import Plane, Spout, Wall, Water
from game.scene.scene import Scene
from game.scene.settings import Liquid
from tests.editor.player import Player as EditorPlayer
from tests.replay.plays import GARDEN, verify_both_ways

BAR = Wall(name="bar", points=[(-1, 3), (1, 3)])
POND = Water(name="pond", bounds=(-2, 0, 2, 1))


def test_a_new_scene_has_liquid_on_and_is_not_unsaved_work(play):
    player = play("sprinkler")
    player.keys("Ctrl+N")
    assert player.scene.liquid and not player.scene.items and not player.shell.own.unsaved


def test_less_wanted_values_are_folded_away_unless_the_scene_shows_them(play):
    player = play(Scene(items=[Spout(name="jet", position=(0, 1))], controls=["jet.jitter"]))
    assert "Jitter" in player.text() and "Gravity" in player.text()
    assert "Seed" not in player.text() and "Integrator" not in player.text()
    player.enter("Seed", "7")
    assert player.scene.seed == 7


def test_one_click_brings_the_old_future_back_and_another_the_new_one(play, tmp_path):
    player = play(GARDEN, record=(record := tmp_path / "run.replay"))
    session = player.shell.own
    player.wait(1.5)
    player.draw_wall()
    player.wait(0.5)
    player.keys(" ")
    old = session.tick, session.sim.checksum(), player.scene, list(session.marks)
    session.seek(12)
    player.keys("4")
    player.click(player.at((3, 3)))
    new = session.tick, session.sim.checksum(), player.scene, list(session.marks)
    for expected in (old, new, old):
        player.press("Bring it back")
        while session.seeking is not None:
            player.frame()
        assert (session.tick, session.sim.checksum(), player.scene, session.marks) == expected
        assert session.unsaved and not session.in_past
    player.keys("Ctrl+Z")
    assert player.scene == GARDEN
    player.close()
    assert verify_both_ways(record).ticks == old[0]


def spin(player, omega, **options):
    return player.send(Change(("bar",), "omega", omega, **options)).wait(20)


def angle(player):
    return queries.rotor(player.sim, "bar").angle


@pytest.mark.parametrize("taken_back_by", ["undo", "cancel"])
def test_taking_back_a_spin_puts_the_wall_where_it_stood(taken_back_by):
    player = spin(spin(EditorPlayer(BAR), 2.0), 0.0)
    stood = angle(player)
    assert stood == pytest.approx(19.1, abs=0.1)  # 2 rad/s for a sixth of a second
    spin(spin(player, 1.0, held=True), 3.0, held=taken_back_by == "cancel")
    assert angle(player.do(taken_back_by).wait(5)) == stood
    assert angle(player.do("undo", "undo").wait(5)) == 0


def test_a_wall_that_was_turned_back_stops_water_there_and_replays(play):
    player = play(Scene(items=[BAR, Spout(position=(0.8, 4), angle=-90, rate=60, speed=1)]))
    for given in (Select(("bar",)), Change(("bar",), "omega", 3.0), Action("undo")):
        player.shell.handle(given)
        player.wait(0.5)
    drops = player.shell.own.sim.droplets()
    assert drops.position[:, 1].min() < 3 <= drops.position[drops.age < 0.5, 1].min() < 3.2
    verify_both_ways(player.shell.own.save())


def test_the_first_editor_leaves_the_wall_turned_and_boxes_water_as_its_recordings_did():
    player = EditorPlayer(BAR, POND).send(Revision(FIRST_REVISION))
    assert angle(spin(player, 2.0).do("undo")) > 19
    assert "pond" in player.drag((-3, 5), (0, 0.5)).editor.selection


def test_a_selection_box_passes_over_a_water_box_and_a_click_on_its_edge_picks_it():
    player = EditorPlayer(BAR, POND)
    assert player.drag((-3, 5), (0, 0.5)).editor.selection == ("bar",)
    assert player.click((2, 0.5)).editor.selection == ("pond",)


def test_a_click_on_a_pond_follows_a_droplet_only_in_the_lab(play):
    floor = Plane(point=(0, 0), normal=(0, 1))
    player = play(Scene(items=[POND, floor], liquid=Liquid(spacing=0.1)))
    player.wait(0.1)
    player.click(player.at((0, 0.5)))
    assert not player.window.inspector.shows_lab
    player.keys("L")
    before = player.text()
    player.click(player.at((0.6, 0.5)))
    assert "Speed" in player.text() and "Speed" not in before
