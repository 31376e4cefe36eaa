import itertools

import pygame
import pytest

from game.render.thumbnails import Thumbnails
from game.scene.catalog import bundled_puzzles, bundled_scenes
from game.scene.reading import load_scene
from game.ui.preferences import Settings
from game.ui.widgets import paint
from game.ui.widgets.basic import Button, TextLabel, ToolButton
from game.ui.widgets.panel import PanelLayer
from game.ui.widgets.theme import Theme
from game.ui.widgets.values import SliderWidget, TextField

SCREENS = [((1024, 640), 1.0), ((2560, 1440), 1.0), ((1024, 640), 2.0)]


def faults(player):
    """Whatever is cut off, or lies over something else."""
    theme, window = player.shell.theme, player.screen.surface.get_rect()
    panels = [element.panel for element in player.window.root.elements.values()]
    docked = [panel.rect for panel in panels if panel.layer == PanelLayer.PANEL]
    for a, b in itertools.combinations([*docked, player.window.viewport.area], 2):
        if a.colliderect(b):
            yield a, b
    for panel in panels:
        if not window.contains(panel.rect):
            yield panel.name
        room = pygame.Rect(0, 0, panel.rect.width, max(panel.rect.height, panel.length))
        yield from (each for each in panel.widgets if not room.contains(each.rect))
        seen = [
            each
            for each in panel.widgets
            if isinstance(each, Button | TextField | TextLabel | SliderWidget)
        ]
        for a, b in itertools.combinations(seen, 2):
            if a.rect.colliderect(b.rect) and not (type(a) is ToolButton and type(b) is TextLabel):
                yield a, b
        for each in seen:
            if type(each) is Button and each.natural_width(theme) > each.rect.width:
                yield each
            if isinstance(each, TextLabel) and not each.help and not each.text.endswith("…"):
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
    player.window.file_commands.open(next(iter(bundled_puzzles().values())))
    player.keys("/")
    assert not list(faults(player))


@pytest.mark.parametrize(
    ("key", "paths"), [("Ctrl+G", bundled_scenes), ("Ctrl+P", bundled_puzzles)]
)
def test_a_picker_shows_every_description_whole(play, monkeypatch, key, paths):
    monkeypatch.setattr(Thumbnails, "get", lambda self, path: None)
    player = play("fountain", (1024, 640))
    player.keys(key)
    shown = " ".join(label.text for _, label in player.widgets(TextLabel))
    for path in paths().values():
        assert load_scene(path).description in shown


def test_the_check_sees_a_label_that_is_cut_off(play):
    player = play()
    player.window.root.elements["status"].panel.widgets.append(
        TextLabel(pygame.Rect(0, 0, 5, 5), "wide")
    )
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
    element = player.window.root.elements["inspector"]
    shown = [
        label.text
        for owner, label in player.widgets(TextLabel)
        if owner is element and element.panel.rect.contains(element.on_screen(label))
    ]
    assert all(shown.count(label) >= count for label, count in labels.items())
    assert player.scene.description[:30] in player.text()


def test_wrapped_text_loses_no_character_and_no_line_is_too_wide():
    words = "a /very/long/path/" * 9 + "x" * 500 + "\n\nend"
    lines = paint.wrap(Theme(), words, 90)
    assert "".join("".join(lines).split()) == "".join(words.split())
    assert max(paint.width_of(Theme(), line) for line in lines) <= 90
