import math

import pygame
import pytest

from game.scene.items import Plane, Spout, Sprinkler, Wall
from game.scene.scene import Scene
from game.scene.settings import Liquid
from game.ui.widgets.basic import TextLink
from game.ui.widgets.values import Swatch, TextField
from tests.ui.player import down, move, up


def jet(**values):
    return Scene(items=[Spout(name="jet", position=(0, 1), **values)])


@pytest.mark.parametrize(("text", "speed"), [("2,5", 2.5), ("250", 250), (" 7 m/s", 7)])
def test_a_typed_value_may_have_a_comma_and_pass_the_slider_s_end(play, text, speed):
    player = play(jet())
    player.enter("Speed", text)
    assert player.scene["jet"].speed == speed


@pytest.mark.parametrize(
    ("label", "text", "why"),
    [("Speed", "fast", "not a number"), ("Speed", "-1", "0 to 10,000"), ("Name", "air", "table")],
)
def test_a_wrong_value_says_why_and_stays_to_be_put_right(play, label, text, why):
    player = play(jet())
    player.keys("Ctrl+A")
    player.enter(label, text)
    assert why in player.text()
    assert player.scene == jet()
    assert player.window.root.entry.line.get_text() == text


def test_typing_never_fires_a_shortcut_and_text_is_never_markup(play):
    player = play(jet())
    player.click(player.beside("Title", TextField).center)
    player.keys("Ctrl+A", "Delete", "Home", "Ctrl+Z", "F2")
    player.type("r 2 g - <b>é</b>")
    player.keys("Enter")
    assert player.scene.title == "r 2 g - <b>é</b>"
    assert "<b>é</b>" in player.text()
    shell = player.shell
    assert (shell.editor.tool, shell.editor.grid, shell.session.sim.restarts) == (
        "select",
        False,
        0,
    )
    assert (shell.accumulator.paused, shell.accumulator.speed, len(player.scene.items)) == (
        False,
        1,
        1,
    )


def test_tab_keeps_the_value_and_moves_on_and_esc_drops_it(play):
    player = play(jet())
    player.keys("Tab")
    for text, key in (("40", "Tab"), ("3", "Shift+Tab"), ("99", "Esc")):
        player.type(text)
        player.keys(key)
    assert (player.scene["jet"].rate, player.scene["jet"].speed) == (40, 3)
    assert player.window.root.entry is None


def test_tab_scrolls_each_field_into_sight(play):
    player = play("fountain")
    root = player.window.root
    for key in ("Shift+Tab", "Tab", "Tab"):
        player.keys(key)
        assert root.elements["inspector"].panel.rect.contains(root.entry.line.rect)


def test_a_click_elsewhere_gives_the_value_to_the_item_it_was_typed_for(play):
    player = play(jet())
    player.keys("Ctrl+A")
    player.click(player.beside("Jitter", TextField).center)
    player.type("0.5")
    player.click(player.at((6, 8)))
    assert (player.scene["jet"].jitter, player.shell.editor.selection) == (0.5, ())


def test_one_drag_of_a_slider_is_one_undo_step_even_within_one_frame(play):
    player = play("sprinkler")
    opened, track = player.scene, player.slider("Omega")
    player.drag(track.center, track.midright, (0, 0))
    assert player.scene.of(Sprinkler)[0].omega == -2 * math.pi
    player.keys("Ctrl+Z")
    assert player.scene == opened
    player.frame(down(track.center), move((2000, 0)), up((2000, 0)))
    assert player.scene.of(Sprinkler)[0].omega == 2 * math.pi


def test_the_wheel_over_the_inspector_does_not_zoom(play):
    player = play("fountain")
    camera, element = player.window.viewport.camera, player.window.root.elements["inspector"]
    player.frame(move(element.panel.rect.center), pygame.Event(pygame.MOUSEWHEEL, y=-2))
    assert element.scroll > 0
    assert player.window.viewport.camera == camera


def test_a_value_goes_to_every_selected_item(play):
    walls = [Wall(points=[(0, y), (1, y)], elasticity=y / 10) for y in (1, 2)]
    player = play(Scene(items=walls))
    player.keys("Ctrl+A")
    player.enter("Elasticity", "0.8")
    assert [wall.elasticity for wall in player.scene.items] == [0.8, 0.8]


def test_switches_add_the_box_and_the_air(play):
    player = play()
    player.flip("Box")
    player.flip("Air")
    assert len(player.scene.of(Plane)) == 4
    assert player.scene.air is not None


def test_a_title_selects_its_item_and_a_swatch_colours_it(play):
    player = play(jet())
    player.click(player.beside("jet", TextLink).center)
    assert player.shell.editor.selection == ("jet",)
    player.click(player.beside("Colour", Swatch).move(30, 0).center)
    assert player.scene["jet"].color != jet()["jet"].color


def test_the_scene_tab_leads_back_from_a_new_wall_and_leaves_the_tool_in_hand(play):
    player = play()
    player.draw_wall()
    assert "Gravity y" not in player.text()
    player.press("Scene")
    assert "Gravity y" in player.text()
    assert player.shell.tool == "wall"


def test_a_zoomed_view_shows_the_whole_world_once_it_has_grown(play):
    player = play("sprinkler")
    player.window.viewport.zoom(3, player.at((0, 0)))
    player.enter("Length", "1")
    left, bottom, right, top = player.window.viewport.camera.visible
    assert max(left, bottom) < -2 and min(right, top) > 2


def test_honey_is_one_click_and_one_undo_away(play):
    spouts = [Spout(name="plain", position=(0, 1)), Spout(position=(1, 1), color="#ff0000")]
    player = play(scene := Scene(liquid=Liquid(), controls=["liquid.spacing"], items=spouts))
    player.press("honey")
    liquid, (plain, red) = player.scene.liquid, player.scene.items
    assert liquid.viscosity * liquid.density == pytest.approx(10, rel=0.01)  # Pa·s
    assert (plain.color, red.color) == ("#f2a72e", "#ff0000")
    player.keys("Ctrl+Z")
    assert player.scene == scene


def test_a_large_value_is_shown_whole_where_a_power_of_ten_would_be_longer(play):
    player = play(Scene(liquid=Liquid()))
    player.beside("Atmosphere", TextField)
    shown = {field.text: field.brief for _, field in player.widgets(TextField)}
    assert shown["101325"] == "101325"
