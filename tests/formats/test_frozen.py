"""What the first release wrote, every later one must open whole.

Never change a file in 1/ to make a test here pass. A new format gets a folder of its own.
"""

import dataclasses
import inspect
import json
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest

import game
from game.replay import journal
from game.replay.reading import read_replay
from game.replay.verify import examine
from game.scene import params, scene
from game.scene.data import plain
from game.scene.edits import Remove, Set, apply
from game.scene.listing import _RANK
from game.scene.reading import locate_scene
from game.scene.table import _DECLARED, Param, params_of
from game.ui.preferences import Progress, Settings

FIRST = Path(__file__).parent / "1"


def frozen(name):
    return json.loads((FIRST / name).read_text(encoding="utf-8"))


def held(part, keys):
    return {key: plain(getattr(part, key)) for key in keys}


def test_every_key_of_a_scene_is_read_and_saved_again(tmp_path):
    written = tomllib.loads((FIRST / "full.toml").read_text(encoding="utf-8"))
    opened = game.load_scene(FIRST / "full.toml")
    del written["format"]
    for key, value in written.items():
        if key in scene.ITEMS:
            assert [held(opened[each["name"]], each) for each in value] == value
        elif key in scene.SETTINGS:
            assert held(opened.part(key), value) == value
        else:
            assert plain(getattr(opened, key)) == value
    game.save_scene(opened, tmp_path / "again.toml")
    assert game.load_scene(tmp_path / "again.toml") == opened


def test_no_default_changes_since_files_leave_them_out():
    opened = game.load_scene(FIRST / "bare.toml")
    for name, values in frozen("bare.json").items():
        assert held(opened.part(name), values) == values


def test_no_range_narrows_and_no_choice_goes():
    for path, values in frozen("accepted.json").items():
        table, key = path.split(".")
        kind = params_of(scene.TABLES[table])[key].kind
        assert [getattr(kind, "each", kind).read(value) for value in values] == values, path


def test_a_replay_with_every_kind_of_line_is_read_whole():
    rows = list(map(json.loads, (FIRST / "play.replay").read_text().splitlines()))
    replay = read_replay(FIRST / "play.replay")
    kinds = [sum(kind in row for row in rows) for kind in ("input", "check", "expect")]
    assert [replay.inputs, replay.checks, len(replay.expectations)] == kinds
    assert replay.closed and replay.last_scene.title == "Garden, again"


@pytest.mark.parametrize("kind", [Settings, Progress])
def test_settings_and_progress_are_read_whole(kind, monkeypatch):
    monkeypatch.setattr(kind, "path", lambda: FIRST / kind.file_name)
    written = frozen(kind.file_name)
    assert msgspec.to_builtins(kind.load()).items() >= written.items()


def test_unsaved_work_is_offered_back(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "journals_folder", lambda: tmp_path)
    shutil.copy(FIRST / "play.replay", tmp_path / "journal.replay")
    shutil.copy(FIRST / "journal.open", tmp_path)
    (work,) = journal.lost_work()
    assert work.source == Path("garden.toml")
    assert "wall-2" in work.scene and "shelf" not in work.scene


def test_no_bundled_name_goes_since_commands_and_scores_hold_them():
    for name in frozen("names.json")["bundled"]:
        assert locate_scene(name).stem == name


def test_no_public_name_goes():
    names = frozen("names.json")["python"]
    assert set(names) <= set(game.__all__) and all(hasattr(game, name) for name in names)


@pytest.mark.parametrize(
    "call",
    [
        "load_scene source",
        "save_scene scene path",
        "verify path input loose update",
        "Simulation scene",
        "Simulation.step self ticks",
        "Simulation.add self item",
        "Simulation.move self name points",
        "Simulation.remove self name",
        "Simulation.add_droplets self positions velocities",
        "Simulation.record self path",
        "Simulation.entity self id",
    ],
)
def test_arguments_keep_their_names_and_order(call):
    name, *arguments = call.split()
    function = game
    for step in name.split("."):
        function = getattr(function, step)
    assert list(inspect.signature(function).parameters)[: len(arguments)] == arguments


def test_a_later_parameter_with_a_default_breaks_no_replay(monkeypatch):
    swirl = Param("swirl", params.Number(0, 9), "", 2.0, "")
    for kind in scene.TABLES.values():
        monkeypatch.setitem(_DECLARED, kind, {**params_of(kind), "swirl": swirl})
        monkeypatch.setattr(kind, "swirl", 2.0, raising=False)
    assert examine(FIRST / "play.replay", input=True).checks


@pytest.mark.parametrize("tables", [scene.ITEMS, scene.SETTINGS], ids=["item", "setting"])
def test_a_later_table_takes_no_name_from_an_item(monkeypatch, tables):
    later = dataclasses.make_dataclass("Jet", [], bases=(scene.Item,), frozen=True)
    later.table = "jet"
    for registry, value in ((tables, later), (scene.TABLES, later), (_RANK, 99)):
        monkeypatch.setitem(registry, "jet", value)
    monkeypatch.setattr(game.Scene, "jet", None, raising=False)
    opened = game.load_scene(FIRST / "full.toml")
    assert opened.live_controls()[0] == ("jet", "speed", ("jet",))
    assert apply(opened, Set("jet", {"speed": 3}))[0]["jet"].speed == 3
    assert "jet" not in apply(opened, Remove("jet"))[0]
