import numpy as np
import pytest
from PIL import Image

from game.render.export import export
from game.scene.items import Spout, Wall
from game.scene.scene import Scene
from game.ui import filming
from game.ui.widgets.values import TextField

SCENE = Scene(items=[Spout(position=(0, 1), rate=200), Wall(points=[(-2, 3), (2, 4)])])


@pytest.fixture
def player(play, monkeypatch):
    monkeypatch.setattr(filming, "_TURN", 0)
    player = play(SCENE)
    player.keys("Ctrl+A")
    while player.shell.own.tick < 120:
        player.frame()
    return player


def film(player, **seconds):
    player.keys("Ctrl+R")
    for name, value in seconds.items():
        element, field = next(each for each in player.widgets(TextField) if each[1].name == name)
        player.click(element.on_screen(field).center)
        player.type(value)
        player.keys("Enter")
        player.wait(0.5)
    player.press("Save as GIF…")
    player.keys("Enter")


def frames(path):
    with Image.open(path) as gif:
        return [gif.seek(at) or np.array(gif.convert("RGB")) for at in range(gif.n_frames)]


def test_the_chosen_stretch_is_filmed_with_no_selection_while_play_goes_on(player, tmp_path):
    now = player.shell.own.tick
    film(player, From="0.5", To="0.7")
    assert "Filming Untitled.gif" in player.text() and player.shell.editor.selection
    player.keys("Delete")
    while player.window.filming.busy:
        player.frame()
    assert player.shell.own.tick > now and not player.scene.items
    export(SCENE, tmp_path / "direct.gif", start=0.5, seconds=0.2)
    filmed, direct = frames(tmp_path / "Untitled.gif"), frames(tmp_path / "direct.gif")
    assert len(filmed) == 5 and np.array_equal(filmed, direct)


@pytest.mark.parametrize("stop", [lambda player: player.press("Stop"), lambda p: p.close()])
def test_a_film_that_is_stopped_leaves_no_file(player, tmp_path, stop):
    film(player)
    player.wait(0.2)
    assert list(tmp_path.glob(".Untitled.gif.*"))
    stop(player)
    assert not player.window.filming.busy and not list(tmp_path.glob("*Untitled.gif*"))


def test_a_film_that_cannot_be_written_is_a_notice(player, tmp_path):
    player.keys("Ctrl+R", "Enter")
    player.type("gone/film")
    player.keys("Enter")
    player.wait(0.3)
    assert "folder does not exist" in player.text() and not player.window.filming.busy
