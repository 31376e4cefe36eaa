import errno
import os

import pygame
import pytest

from game.scene.catalog import bundled_scenes
from game.scene.items import Wall
from game.scene.reading import load_scene
from tests.ui.player import key_events

GARDEN = '# My garden\ntitle = "Garden"\n'
SETTLED = 1.6  # s in which any change on disk is noticed


@pytest.fixture
def garden(tmp_path):
    path = tmp_path / "garden.toml"
    path.write_text(GARDEN)
    return path


def drop(path):
    return pygame.Event(pygame.DROPFILE, file=str(path))


def test_saving_in_place_keeps_comments_and_does_not_reload(play, garden):
    player = play(garden)
    player.draw_wall()
    player.keys("Ctrl+S")
    player.wait(SETTLED)
    assert "# My garden" in garden.read_text()
    assert load_scene(garden) == player.scene
    assert "Reloaded" not in player.text()


def test_a_bundled_scene_is_saved_as_a_copy(play, tmp_path):
    original = bundled_scenes()["welcome"].read_bytes()
    player = play("welcome")
    player.draw_wall()
    player.keys("Ctrl+S", "Enter")
    assert load_scene(tmp_path / "welcome.toml") == player.scene
    assert bundled_scenes()["welcome"].read_bytes() == original


def test_save_as_asks_before_it_replaces_a_file(play, garden):
    player = play()
    player.keys("Ctrl+Shift+S")
    player.type("garden")
    player.keys("Enter")
    assert garden.read_text() == GARDEN
    player.press("Replace")
    assert load_scene(garden) == player.scene


def test_the_key_that_opens_a_picker_is_not_typed_into_it(play):
    player = play()
    pressed, released = key_events("Ctrl+S")
    player.frame(pressed, pygame.Event(pygame.TEXTINPUT, text="s"), released)
    assert player.window.root.entry.line.get_text() == "scene.toml"


def test_a_failed_save_says_so_and_does_not_leave(play, garden, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    player = play(garden)
    player.draw_wall()
    monkeypatch.setattr(os, "fsync", full_disk)
    player.keys("Ctrl+Q", "Enter")
    assert "no space left" in player.text()
    assert (garden.read_text(), player.shell.leaving) == (GARDEN, False)
    assert player.shell.own.unsaved


@pytest.mark.parametrize(
    ("answer", "leaves", "walls"),
    [("Cancel", False, 0), ("Don't save", True, 0), ("Save", True, 1)],
)
def test_leaving_with_unsaved_work_asks_first(play, garden, answer, leaves, walls):
    player = play(garden)
    player.draw_wall()
    player.frame(pygame.Event(pygame.QUIT))
    assert not player.shell.leaving
    player.press(answer)
    assert (player.shell.leaving, len(load_scene(garden).items)) == (leaves, walls)


def test_new_open_and_a_dropped_file_all_ask_first(play, garden):
    player = play()
    player.draw_wall()
    work = player.scene
    player.keys("Ctrl+N", "Esc")
    player.frame(drop(garden))
    player.keys("Esc", "Ctrl+O")
    player.press("garden.toml")
    player.press("Open")
    assert player.scene == work
    player.press("Don't save")
    assert player.scene.title == "Garden"


def test_a_broken_file_shows_its_error_and_the_scene_goes_on(play, garden, tmp_path):
    player = play(garden)
    (tmp_path / "broken.toml").write_text("[forces]\ngravty = [0, 1]\n")
    player.frame(drop(tmp_path / "broken.toml"))
    assert "line 2" in player.text()
    garden.write_text("seed = = 3")
    player.wait(SETTLED)
    assert "line 1" in player.text()
    assert player.scene.title == "Garden"
    garden.write_text('title = "Mended"')
    player.wait(SETTLED)
    assert "line 1" not in player.text()
    assert (player.scene.title, player.shell.own.unsaved) == ("Mended", False)


def test_a_change_on_disk_takes_neither_side_s_work(play, garden):
    player = play(garden)
    player.draw_wall()
    garden.write_text('title = "Theirs"')
    player.wait(SETTLED)
    assert (player.scene.title, len(player.scene.items)) == ("Garden", 1)
    player.keys("Ctrl+S", "Esc")
    assert garden.read_text() == 'title = "Theirs"'
    player.press("Reload")
    assert player.scene.title == "Theirs"
    player.keys("Ctrl+Z")
    assert len(player.scene.of(Wall)) == 1


def test_work_is_offered_back_until_it_is_taken_or_discarded(play, garden):
    crashed = play(garden)
    crashed.draw_wall()
    crashed.close(keep_work=True)
    for answer in ("Later", "Restore"):
        player = play()
        player.window.file_commands.offer_lost_work()
        player.frame(elapsed=0.2)
        player.press(answer)
    assert player.scene == crashed.scene
    player.keys("Ctrl+S")
    assert load_scene(garden) == crashed.scene
    player.window.file_commands.offer_lost_work()
    assert player.shell.dialog is None


def test_a_file_is_not_reloaded_while_it_is_empty_or_half_written(play, garden):
    player = play(garden)
    with garden.open("w", buffering=1) as file:
        player.wait(SETTLED)
        file.write("# My garden\n")
        player.wait(0.8)
        assert (player.scene.title, player.shell.editor.can_undo) == ("Garden", False)
        file.write('title = "Water garden"\n')
    player.wait(0.6)
    assert player.scene.title == "Water garden"


@pytest.mark.parametrize(("answer", "walls"), [("Save the latest", 1), ("Save as shown", 0)])
def test_saving_before_an_edit_asks_which_moment_and_goes_on_from_it(play, garden, answer, walls):
    player = play(garden)
    player.wait(0.2)
    player.draw_wall()
    player.keys("Space")
    player.shell.own.seek(5)
    player.keys("Ctrl+S")
    assert garden.read_text() == GARDEN
    player.press(answer)
    assert len(load_scene(garden).items) == len(player.scene.items) == walls
    assert not (player.shell.own.in_past or player.shell.own.unsaved)


def test_saving_while_rewound_past_no_edit_asks_nothing(play, garden):
    player = play(garden)
    player.draw_wall()
    player.wait(0.2)
    player.keys(",", ",", "Ctrl+S")
    assert player.shell.own.in_past
    assert len(load_scene(garden).items) == 1


def test_opening_a_replay_says_that_the_recording_ends(play, tmp_path):
    player = play(record=tmp_path / "mine.replay")
    player.frame(drop(player.shell.own.save(tmp_path / "other.replay")))
    assert "mine.replayendshere" in player.text().replace(" ", "")  # a long path wraps anywhere


def test_a_half_made_puzzle_comes_back_unlocked(play):
    crashed = play()
    crashed.flip("Puzzle")
    crashed.close(keep_work=True)
    player = play()
    player.window.file_commands.offer_lost_work()
    player.frame(elapsed=0.2)
    player.press("Restore")
    assert player.shell.editor.authoring
    assert player.shell.own.unsaved
