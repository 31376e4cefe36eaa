import io
import math
import sys

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

from game import Simulation
from game.base.errors import InputError
from game.editor.inputs import Action, Motion, Press, Release
from game.render.export import export
from game.render.film import Film
from game.render.gif import write_gif
from game.render.palette import DARK
from game.replay.session import Session
from game.scene.items import Droplet, Spout
from game.scene.scene import Scene
from game.scene.settings import Forces, World
from tests.render.pictures import black, centroid, levels

SIZE = (400, 200)
SCALE = 184 / 9  # pixels a metre: the world's height, with 4% of the picture's to spare each side
# Ticks and frames do not line up, so frames must be drawn between ticks.
GLIDE = Scene(
    world=World(tick_rate=10),
    forces=Forces(gravity=(0, 0)),
    items=[Droplet(position=(-3, 4.5), velocity=(4, 0), diameter=1, color="#ff2000")],
)


def front(picture):
    """How far the red drop has got, in metres."""
    return (np.flatnonzero(np.asarray(picture)[100, :, 0] > 140).max() + 1 - 200) / SCALE - 0.5


def test_a_png_shows_the_moment_asked_for(tmp_path):
    export(GLIDE, tmp_path / "a.PNG", seconds=1.25, size=SIZE)
    with Image.open(tmp_path / "a.PNG") as picture:
        assert (picture.format, picture.size) == ("PNG", SIZE)
        assert front(picture) == pytest.approx(-3 + 4 * 1.25, abs=0.06)


def test_a_gif_plays_in_real_time_and_loops(tmp_path):
    export(GLIDE, tmp_path / "a.gif", seconds=0.6, size=SIZE)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        frames = [
            (each.info["duration"], each.convert("RGB")) for each in ImageSequence.Iterator(gif)
        ]
    assert [duration for duration, _ in frames] == [40] * 15
    expected = [-3 + 4 * 0.04 * count for count in range(1, 16)]
    assert [front(frame) for _, frame in frames] == pytest.approx(expected, abs=0.06)


def test_a_gif_has_the_colours_of_water_that_comes_late(tmp_path):
    late = Spout(position=(0, -9), speed=16, angle_spread=5, color="#ff40c0")
    scene = Scene(world=World(bounds=(-8, -10, 8, 9)), items=[late])
    for name in ("a.gif", "a.png"):
        export(scene, tmp_path / name, seconds=1, size=SIZE)
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as png:
        gif.seek(gif.n_frames - 1)
        error = np.abs(np.asarray(gif.convert("RGB"), int) - np.asarray(png, int))
    assert error.mean() < 1.5
    assert error.max() < 32


def test_slack_shrinks_a_gif_and_leaves_no_ghost_once_the_picture_is_still():
    pictures = [black((60, 60)) for _ in range(16)]
    for count, picture in enumerate(pictures):
        flicker = np.random.default_rng(min(count, 10)).integers(200, 230, (60, 60, 1))
        pygame.surfarray.blit_array(picture, flicker.repeat(3, axis=2))
    greys, files = np.arange(255, dtype=np.uint8)[:, None].repeat(3, axis=1), []
    for slack in (0, 0.3):
        write_gif(file := io.BytesIO(), pictures, greys, slack)
        files.append(file)
    assert files[1].tell() < files[0].tell() / 3
    with Image.open(files[1]) as gif:
        gif.seek(15)
        assert (np.asarray(gif.convert("RGB")).swapaxes(0, 1) == levels(pictures[-1])).all()


def test_an_mp4_plays_in_real_time_in_true_colour_at_an_even_size(tmp_path):
    av = pytest.importorskip("av")
    export(GLIDE, tmp_path / "a.mp4", seconds=0.5, size=(399, 199))
    with av.open(tmp_path / "a.mp4") as video:
        assert video.streams.video[0].average_rate == 60
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert (len(frames), frames[0].shape) == (30, (200, 400, 3))
    assert front(frames[-1]) == pytest.approx(-1, abs=0.1)
    export(GLIDE, tmp_path / "a.png", seconds=0.5, size=SIZE)
    inside = 103, round(200 - 0.85 * SCALE)
    drawn = np.asarray(Image.open(tmp_path / "a.png"))[inside].tolist()
    assert drawn[0] > 4 * drawn[1]
    assert frames[-1][inside].tolist() == pytest.approx(drawn, abs=15)


def test_mp4_without_av_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match="pip install av"):
        export(GLIDE, tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", {}, r"\.png, \.gif or \.mp4"),
        ("a.png", {"size": (8193, 10)}, "8192 pixels a side"),
        ("a.png", {"size": (0, 10)}, "8192 pixels a side"),
        ("a.png", {"seconds": math.nan}, "the limits"),
        ("a.png", {"seconds": -1}, "the limits"),
        ("a.gif", {"seconds": 601}, "600 seconds"),
        ("a.png", {"theme": "ligt"}, "did you mean 'light'"),
        ("missing/a.gif", {}, "cannot write"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(tmp_path, name, options, cause):
    steps = []
    with pytest.raises(InputError, match=cause):
        export(GLIDE, tmp_path / name, progress=lambda *done: steps.append(done), **options)
    assert not steps
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.mp4"])
def test_an_interrupted_export_leaves_the_old_file(tmp_path, name):
    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    if name == "a.mp4":
        pytest.importorskip("av")
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        export(GLIDE, tmp_path / name, seconds=0.4, size=(64, 36), progress=interrupt)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("name", "seconds"), [("a.png", 0.3), ("a.gif", 0.3), ("a.gif", 0)])
def test_progress_rises_to_its_total(tmp_path, name, seconds):
    shares = []
    report = lambda done, total: shares.append(done / total)  # noqa: E731
    export(GLIDE, tmp_path / name, seconds=seconds, size=(1, 1), progress=report)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_replay_shows_what_the_player_drew_and_their_pointer(tmp_path):
    session = Session(Scene(), journal=False)
    for each in Action("wall"), Press(-4, 4.5, 0.02), Motion(4, 4.5, 0.02), Release(4, 4.5, 0.02):
        session.handle(each)
        session.step()
    session.handle(Motion(0, 7, 0.02))
    session.step()
    session.save(tmp_path / "a.replay")
    session.close()
    export(tmp_path / "a.replay", tmp_path / "a.png", size=SIZE)
    with Image.open(tmp_path / "a.png") as picture:
        bright = np.asarray(picture)[..., 2].T > 190
    assert bright[125:275, 99:101].all()
    assert centroid(bright[:, :80]) == pytest.approx((202, 100 - 2.5 * SCALE + 4), abs=4)


def test_a_replay_shows_the_edits_of_its_last_tick(tmp_path):
    sim = Simulation(Scene())
    with sim.record(tmp_path / "a.replay"):
        sim.step(3)
        sim.add(Droplet(position=(2, 4.5), diameter=1, color="#ff2000"))
    export(tmp_path / "a.replay", tmp_path / "a.png", size=SIZE)
    with Image.open(tmp_path / "a.png") as picture:
        assert front(picture) == pytest.approx(2, abs=0.06)


def test_a_replay_that_changes_its_tick_rate_keeps_real_time(tmp_path):
    sim = Simulation(GLIDE)
    with sim.record(tmp_path / "a.replay"):
        sim.step(10)
        sim.set("world", tick_rate=100)
        sim.step(100)
    film = Film(tmp_path / "a.replay", None, SIZE, DARK)
    assert len(list(film.play(25))) == 50
    assert front(levels(film.picture()).swapaxes(0, 1)) == pytest.approx(1, abs=0.06)
