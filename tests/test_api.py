"""Pictures, numbers and readable objects, for a program."""

import io

import numpy as np
import pandas
import pytest
from PIL import Image
from pytest import approx

import game
from tests.worlds import G, drop, world


def fountain():
    return game.Simulation(game.load_scene("fountain"))


def test_droplets_make_a_data_frame():
    sim = world(drop(1, 2, 3, 4, name="one"), gravity=G)
    sim.step(120)
    table = pandas.DataFrame(sim.droplets().to_dict())
    assert list(table) == ["id", "source", "x", "y", "vx", "vy", "age", "mass", "diameter"]
    assert table.iloc[0].tolist()[:8] == approx([0, "one", 4, 6 - G / 2, 3, 4 - G, 1, 0.001])
    assert len(pandas.DataFrame(world().droplets().to_dict())) == 0


def test_track_gives_a_value_after_each_tick_and_goes_on_from_there():
    sim = world(game.Spout(position=(0, 0), rate=240))
    first = sim.track("counts.emitted", "solved", seconds=0.5)
    second = sim.track("counts.emitted", seconds=0.5)
    assert list(first) == ["time", "counts.emitted", "solved"]
    assert np.append(first["time"], second["time"]) == approx(np.arange(1, 121) / 120)
    assert second["counts.emitted"].tolist() == list(range(122, 242, 2))
    assert sim.track("tick", seconds=0)["tick"].shape == (0,)


def test_a_picture_shows_the_water_and_leaves_the_run_alone():
    seen, unseen = fountain(), fountain()
    dry = np.asarray(game.picture(seen, size=(320, 180)), int)
    seen.step(120)
    wet = game.picture(seen, (320, 180))
    assert (wet.size, wet.mode) == ((320, 180), "RGB")
    assert (np.asarray(wet, int)[..., 2] > dry[..., 2] + 60).sum() > 200
    seen.step(10), unseen.step(130)
    assert seen.checksum() == unseen.checksum()
    assert Image.open(io.BytesIO(seen._repr_png_())).format == "PNG"


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_film_steps_the_simulation_on_just_once(tmp_path, name):
    filmed, plain = fountain(), fountain()
    with filmed.record(tmp_path / "a.replay"):
        game.film(filmed, tmp_path / name, seconds=0.2)
    plain.step(round(0.2 * plain.scene.world.tick_rate))
    assert filmed.summary() == plain.summary()
    assert game.verify(tmp_path / "a.replay").ticks == plain.tick
    if name == "a.gif":
        assert Image.open(tmp_path / name).n_frames == 5


def test_things_print_readably():
    wall = game.Wall(points=[(0, 0), (1, 2)], friction=0.5)
    assert repr(wall) == "Wall(points=((0.0, 0.0), (1.0, 2.0)), friction=0.5)"
    assert len(repr(game.Wall(points=[(x, 0) for x in range(5000)]))) < 200
    lines = str(game.load_scene("storm")).splitlines()
    assert lines[0].startswith("<Scene 'Storm', with ") and lines[-1].endswith("more")
    assert len(lines) < 30
    sim = world(drop(0, 0))
    sim.step(60)
    assert repr(sim) == "<Simulation at 0.5 s, with 1 droplet>"
    assert repr(sim.droplets()).startswith("<Droplets: 1 alive, with id, source, position")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda sim: game.Wall([(0, 0), (1, 1)]), TypeError, "keywords only, as in points="),
        (lambda sim: game.Spout(position=(0, 0), sped=3), TypeError, "did you mean 'speed'"),
        (lambda sim: game.Scene(item=[]), TypeError, "did you mean 'items'"),
        (lambda sim: game.Simulation(sim.scene, setup="mine"), TypeError, "must be a function"),
        (lambda sim: sim.step(0.5), TypeError, "whole number of ticks"),
        (lambda sim: sim.track(seconds=1), TypeError, "takes paths"),
        (lambda sim: sim.track(["tick"], seconds=1), TypeError, "takes paths"),
        (lambda sim: sim.track("counts.alvie", seconds=1), ValueError, "did you mean 'alive'"),
        (lambda sim: sim.track("tick", seconds=-1), ValueError, "^seconds: "),
        (lambda sim: game.picture(sim.scene), TypeError, "expected a Simulation"),
        (lambda sim: game.picture(sim, size=640), ValueError, "^size: expected a pair"),
        (lambda sim: game.picture(sim, size=(0, 10)), ValueError, "^size: "),
        (lambda sim: game.film(sim, "a.avi"), ValueError, "must end in"),
        (lambda sim: game.play("fountain"), TypeError, "expected a Simulation"),
    ],
)
def test_a_wrong_argument_gets_a_clear_error_and_changes_nothing(call, error, words):
    sim = world()
    with pytest.raises(error, match=words):
        call(sim)
    assert sim.tick == 0
