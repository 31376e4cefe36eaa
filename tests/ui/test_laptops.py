"""Trackpads, scaled screens, input methods, Macs, and memory that runs short."""

import gc
import random
import weakref
from types import SimpleNamespace

import pygame
import pytest
from pygame_gui.elements import ui_text_entry_line

from game.editor.controls import CONTROLS
from game.numerics import threads
from game.scene.items import Spout, Wall
from game.scene.scene import Scene
from game.scene.settings import Liquid, World
from game.storage.entities import Entities
from game.ui import keys
from game.ui.screen import Screen
from game.ui.sharpness import Sharpness
from game.ui.widgets.basic import Button
from game.ui.widgets.values import TextField
from tests.replay.plays import verify_both_ways
from tests.ui.player import down, key_events, move, up


def test_a_trackpad_zooms_as_far_as_a_wheel(play):
    """SDL adds the eighths up in `y`, and pygame passes on only the events where that is whole."""
    player = play()
    before = player.window.viewport.camera.scale
    eighth = pygame.Event(pygame.MOUSEWHEEL, y=1, precise_y=0.125)
    player.frame(move(player.at((0, 4))), *[eighth] * 5)
    assert player.window.viewport.camera.scale == pytest.approx(before * 1.2**5)


@pytest.mark.parametrize("density", [1.5, 2])
def test_on_a_scaled_screen_text_grows_and_a_click_lands_under_the_pointer(
    play, monkeypatch, density
):
    monkeypatch.setattr(Screen, "density", density)
    player = play(size=(round(900 * density), round(560 * density)))
    assert player.shell.theme.scale == density
    player.keys("4")
    player.click([part / density for part in player.at((2, 3))])
    assert player.scene.of(Spout)[0].position == pytest.approx((2, 3), abs=0.03)


def test_density_is_the_pixels_in_a_point():
    window = SimpleNamespace(size=(100, 80), get_surface=lambda: pygame.Surface((150, 120)))
    assert Screen.density.fget(SimpleNamespace(window=window)) == 1.5


@pytest.mark.parametrize(
    ("density", "seconds", "drawing", "coarse"),
    [
        (2, 0.03, 0.02, True),
        (1, 0.03, 0.02, False),
        (2, 0.012, 0.01, False),
        (2, 0.03, 0.002, False),
    ],
)
def test_sharpness_gives_way_only_where_that_saves_frames(density, seconds, drawing, coarse):
    sharpness = Sharpness()
    for _ in range(30):
        sharpness.add_frame(density, seconds, drawing)
    assert sharpness.coarse == coarse
    assert sharpness.thrifty == (coarse or density == 1)


@pytest.mark.parametrize("seconds", [0.02, 0.04, 0.06, 0.2])
def test_effects_are_thinned_within_half_a_second_or_seven_frames_but_not_for_one_stall(seconds):
    sharpness = Sharpness()
    sharpness.add_frame(1, 5.0, 5.0)
    assert not sharpness.thrifty
    sharpness.reset()
    for _ in range(round(max(0.45 / seconds, 7))):
        sharpness.add_frame(1, seconds, seconds / 2)
    assert sharpness.thrifty


def test_a_coarse_picture_shows_the_same_view(play):
    player = play("tiers")
    viewport, pictures = player.window.viewport, []
    for coarse in (False, True):
        viewport.draw(surface := player.screen.surface.copy(), 1.0, coarse=coarse)
        pictures.append(pygame.surfarray.array3d(viewport.picture(surface)).astype(int))
    sharp, halved = pictures
    shifted = abs(sharp[4:, 4:] - halved[:-4, :-4]).mean()
    assert 0 < abs(sharp - halved).mean() < shifted / 2


def test_text_input_is_on_only_in_a_field_and_no_early_key_is_lost(play):
    player = play()
    assert not player.screen.takes_text
    pressed, released = key_events("7")
    pressed.unicode = "7"
    player.frame(*key_events("Tab"), pressed, released)
    assert player.screen.takes_text and player.window.root.entry.line.get_text() == "7"
    player.keys("Esc")
    assert not player.screen.takes_text


@pytest.mark.parametrize("text", ["❤️", "\u202aC:\\水.toml", "e\u0301\u200d", "שלום 1", "a\nb\0"])
def test_any_pasted_text_can_be_edited(play, monkeypatch, text):
    monkeypatch.setattr(ui_text_entry_line, "clipboard_paste", lambda: text)
    player = play()
    player.click(player.beside("Title", TextField).center)
    player.keys("Ctrl+V", "Left", "Backspace")
    assert player.window.root.entry.line.get_text() == text[:-2] + text[-1]
    moves = ["Left", "Right", "Shift+Left", "Backspace", "Delete", "Home", "Ctrl+V", "Ctrl+A"]
    player.keys(*random.Random(1).choices(moves, k=25), "Enter")


def test_a_mac_is_told_cmd(play, monkeypatch):
    monkeypatch.setattr(keys, "_ON_A_MAC", True)
    player = play(size=(1280, 760))
    player.keys("F1")
    words = player.text() + " ".join(button.key for _, button in player.widgets(Button))
    assert "Cmd+Shift+S" in words and "Cmd+G" in words and "Ctrl" not in words


def test_no_control_needs_a_key_that_a_laptop_lacks_or_its_system_takes():
    awkward = {"Home", "End", "Insert", "Delete", "F11"}
    assert [row.action for row in CONTROLS.values() if row.keys and set(row.keys) <= awkward] == []


def test_a_flood_of_liquid_pauses_before_its_first_tick_and_offers_a_wider_spacing(play):
    player = play(Scene(world=World(bounds=(-20, 0, 20, 30)), liquid=Liquid(spacing=0.04)))
    player.keys("9")
    player.frame(down(player.at((-15, 5))), move(player.at((15, 25))))
    tick = player.shell.own.tick
    player.frame(up(player.at((15, 25))))
    assert player.shell.own.tick == tick and "droplets of liquid would run" in player.text()
    button = next(each for _, each in player.widgets(Button) if each.label.startswith("Use "))
    button.press()
    assert player.shell.own.sim.counts.alive == pytest.approx(50_000, rel=0.1)
    assert not player.shell.accumulator.paused


def test_the_last_scenes_memory_is_freed_as_the_next_opens(play):
    player = play("fountain")
    player.wait(0.2)
    player.draw_wall()
    player.keys("Ctrl+Z")
    old = [weakref.ref(each) for each in (player.shell.own, player.shell.own.sim.entities.table)]
    gc.disable()
    try:
        player.keys("Ctrl+N")
        assert [each() for each in old] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize("failing", ["_add", "drop_ended_droplets"], ids=["edit", "tick"])
def test_running_out_of_memory_is_a_notice_and_loses_nothing(play, monkeypatch, failing):
    player = play("fountain")
    player.draw_wall()
    player.keys("4")
    work, before = getattr(Entities, failing), player.scene

    def fail_once(*arguments):
        monkeypatch.setattr(Entities, failing, work)
        raise MemoryError

    monkeypatch.setattr(Entities, failing, fail_once)
    if failing == "_add":
        player.click(player.at((2, 5)))
    player.wait(0.2)
    assert "Out of memory" in player.text() and player.shell.accumulator.paused
    assert player.scene == before
    player.keys("Ctrl+Z", " ")
    player.wait(0.6)
    assert not player.scene.of(Wall)
    verify_both_ways(player.shell.own.save())


@pytest.mark.parametrize("scene", ["fountain", "dam"])
def test_a_frame_drawn_beside_the_ticks_is_the_picture_from_before_them(play, monkeypatch, scene):
    monkeypatch.setattr(threads, "available", lambda: 2)
    monkeypatch.setattr(Sharpness, "thrifty", False)
    player = play(scene)
    window, sim = player.window, player.window.viewport.sim
    while sim.counts.alive < 3_000:
        window.shell.session.step()
    player.frame()
    window.viewport.draw(before := player.screen.surface.copy(), window.transport.alpha)
    tick = sim.tick
    player.frame()
    shown, expected = (window.viewport.picture(each) for each in (player.screen.surface, before))
    assert sim.tick > tick
    assert pygame.image.tobytes(shown, "RGB") == pygame.image.tobytes(expected, "RGB")


@pytest.mark.parametrize("keys", [(), ("F1",), ("F3",), ("F1", "Esc")], ids=str)
def test_panels_that_are_not_drawn_again_look_as_if_they_were(play, keys):
    player = play("sprinkler")
    player.keys(*keys)
    player.wait(0.3)
    window, shown = player.window, player.screen.surface
    for _ in range(3):  # each would darken a veil once more, were it laid on the old one
        window._draw()
        window._show()
    before = pygame.image.tobytes(shown, "RGB")
    shown.fill("red")
    window.root.invalidate()
    window._draw()
    window._show()
    assert pygame.image.tobytes(shown, "RGB") == before
