import itertools

import pygame
import pytest

from game.render.thumbnails import Thumbnails
from game.scene.catalog import bundled_puzzles, bundled_scenes
from game.scene.reading import load_scene
from game.ui.kit import paint
from game.ui.kit.dials import Field, Slider
from game.ui.kit.pane import Layer
from game.ui.kit.theme import Theme
from game.ui.kit.widgets import Button, Label, ToolButton
from game.ui.preferences import Settings

SCREENS = [((1024, 640), 1.0), ((2560, 1440), 1.0), ((1024, 640), 2.0)]


def faults(player):
    """Whatever is cut off, or lies over something else."""
    theme, window = player.shell.theme, player.screen.surface.get_rect()
    sheets = [pane.sheet for pane in player.window.desk.panes.values()]
    panels = [sheet.rect for sheet in sheets if sheet.layer == Layer.PANEL]
    for a, b in itertools.combinations([*panels, player.window.view.area], 2):
        if a.colliderect(b):
            yield a, b
    for sheet in sheets:
        if not window.contains(sheet.rect):
            yield sheet.name
        room = pygame.Rect(0, 0, sheet.rect.width, max(sheet.rect.height, sheet.length))
        yield from (each for each in sheet.widgets if not room.contains(each.rect))
        seen = [each for each in sheet.widgets if isinstance(each, Button | Field | Label | Slider)]
        for a, b in itertools.combinations(seen, 2):
            if a.rect.colliderect(b.rect) and not (type(a) is ToolButton and type(b) is Label):
                yield a, b
        for each in seen:
            if type(each) is Button and each.natural_width(theme) > each.rect.width:
                yield each
            if isinstance(each, Label) and not each.help and not each.text.endswith("…"):
                wanted = paint.width_of(theme, each.text, each.size, each.bold)
                if wanted > each.rect.width:
                    yield each


@pytest.mark.parametrize(("size", "text_size"), SCREENS)
def test_nothing_is_clipped_or_overlaps(play, monkeypatch, size, text_size):
    monkeypatch.setattr(Thumbnails, "get", lambda self, path: None)
    player = play("fountain", size, Settings(text_size=text_size))
    player.keys("Space")
    for key in ("F3", "Ctrl+A", "L", "F1", "Ctrl+G", "Ctrl+P", "Ctrl+O", "Ctrl+S"):
        player.keys(key)
        assert not list(faults(player)), key
        player.keys("Esc")
    player.press("Edit")
    assert not list(faults(player))
    player.window.filing.open(next(iter(bundled_puzzles().values())))
    player.keys("/")
    assert not list(faults(player))


@pytest.mark.parametrize(
    ("key", "paths"), [("Ctrl+G", bundled_scenes), ("Ctrl+P", bundled_puzzles)]
)
def test_a_picker_shows_every_description_whole(play, monkeypatch, key, paths):
    monkeypatch.setattr(Thumbnails, "get", lambda self, path: None)
    player = play("fountain", (1024, 640))
    player.keys(key)
    shown = " ".join(label.text for _, label in player.widgets(Label))
    for path in paths().values():
        assert load_scene(path).description in shown


def test_the_check_sees_a_label_that_is_cut_off(play):
    player = play()
    player.window.desk.panes["status"].sheet.widgets.append(Label(pygame.Rect(0, 0, 5, 5), "wide"))
    assert list(faults(player))


@pytest.mark.parametrize(
    ("scene", "labels"),
    [
        ("sprinkler", {"Omega": 1, "Rate": 1, "Speed": 1, "Flow": 1}),
        ("fountain", {"Gravity y": 1, "Wind x": 1, "Drag": 1, "Integrator": 1, "Lifetime": 3}),
    ],
)
@pytest.mark.parametrize("size", [(1024, 640), (1280, 724)])
def test_a_scene_s_controls_are_on_screen_when_it_opens(play, scene, labels, size):
    player = play(scene, size)
    pane = player.window.desk.panes["inspector"]
    shown = [
        label.text
        for owner, label in player.widgets(Label)
        if owner is pane and pane.sheet.rect.contains(pane.on_screen(label))
    ]
    assert all(shown.count(label) >= count for label, count in labels.items())
    assert player.scene.description[:30] in player.text()


def test_wrapped_text_loses_no_character_and_no_line_is_too_wide():
    words = "a /very/long/path/" * 9 + "x" * 500 + "\n\nend"
    lines = paint.wrap(Theme(), words, 90)
    assert "".join("".join(lines).split()) == "".join(words.split())
    assert max(paint.width_of(Theme(), line) for line in lines) <= 90
