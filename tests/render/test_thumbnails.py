import time

import platformdirs
import pytest

from game.render.icon import icon
from game.render.palette import DARK
from game.render.thumbnails import SHIPPED, SIZE, Thumbnails
from game.render.warmup import warm_up
from game.scene.catalog import bundled_scenes
from tests.render.pictures import levels
from tools import gallery_pictures

JET = '[[spout]]\nposition = [0, 1]\nspeed = 11\ncolor = "#ff0000"\n'


@pytest.fixture
def thumbnails(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_: tmp_path / "cache")
    made = []
    yield lambda: made.append(Thumbnails((160, 90), DARK)) or made[-1]
    for each in made:
        each.close()


def awaited(thumbnails, path):
    deadline = time.monotonic() + 300  # the painter may have every kernel to compile
    while (picture := thumbnails.get(path)) is None and time.monotonic() < deadline:
        time.sleep(0.05)
    return picture


def test_pictures_come_later_and_are_kept_until_their_scene_changes(tmp_path, thumbnails):
    warm_up()
    jet, broken, first = tmp_path / "jet.toml", tmp_path / "broken.toml", thumbnails()
    jet.write_text(JET)
    broken.write_text("[[spout")
    assert first.get(broken) is None
    assert first.get(jet) is None
    assert (
        levels(awaited(first, jet))[78:82, 20:70, 0].max(axis=0).min() > 100
    )  # a jet one pixel wide
    assert awaited(first, broken).get_size() == (160, 90)
    assert thumbnails().get(jet) is not None
    jet.write_text(JET + "angle = 45\n")
    assert thumbnails().get(jet) is None


def test_the_shipped_pictures_are_those_of_todays_scenes():
    wanted = {file for files in gallery_pictures.wanted().values() for file in files}
    assert set(SHIPPED.iterdir()) == wanted, "run python tools/gallery_pictures.py"


def test_a_bundled_scenes_picture_is_there_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_: tmp_path)
    assert Thumbnails(SIZE, DARK).get(bundled_scenes()["sprinkler"]).get_size() == SIZE


def test_the_icon_is_a_blue_drop_with_clear_corners():
    picture = icon(32)
    assert picture.get_at((0, 0)).a == 0
    assert picture.get_at((16, 16)).b > 230
