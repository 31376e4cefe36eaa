"""Any value for any key of any registered table gives a result, or a clear error."""

import json
import math

import pytest

from game.base.errors import InputError
from game.replay.reading import replay_from_bytes
from game.scene.data import scene_to_data
from game.scene.items import ITEMS
from game.scene.overrides import overridden
from game.scene.reading import scene_from_text
from game.scene.scene import SETTINGS, TABLES, Scene
from game.scene.table import params_of
from game.scene.writing import scene_to_text
from tests.test_kinds import items_for

ODD = [
    *(True, 0, -1, 1e-320, 1e308, 10**30, math.nan, -math.inf),
    *("", "it", "time", "it.on=5", "probes.it.level", "a\nb\x1b", "9" * 5001),
    *([], [[]], [[[]]], [0], [0, 0], [1, -1], ["it", "x=", "it.name=b"], [0, 0, 0, 0]),
    *([[0, 0]], [[0, 0], [0, 0]], [[0, 0, 0]], [[0, 0, 1e-300]], [[0, math.nan], [1, "a"]]),
    *([[[0, 0], [0, 0], [0, 0]]], [[[0, 0], [1, 1], [1, 0], [0, 1]]], {}, {"x": [1]}, [{}]),
]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def replay(scene, *edits):
    lines = [{"format": 1, "physics": 1, "editor": 1, "scene": scene}]
    lines += [{"tick": 0, "edit": edit} for edit in edits]
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return replay_from_bytes(text.encode(), "odd").last_scene


def outcome(read, *given, start="odd"):
    try:
        return read(*given)
    except InputError as error:
        message = str(error)
        assert message.startswith(start) and message.isprintable() and len(message) < 400, given
        return None


def with_value(data, table, key, value):
    if table in ITEMS:
        return data | {table: [*data[table][:-1], data[table][-1] | {key: value}]}
    return data | ({table: {key: value}} if table in SETTINGS else {key: value})


@pytest.mark.parametrize("table", TABLES)
def test_any_value_gives_a_scene_that_saves_or_a_clear_error(table):
    if table in ITEMS:
        scene, target = Scene(items=items_for(ITEMS[table])), "it"
    else:
        scene, target = Scene(**{table: SETTINGS[table]()} if table in SETTINGS else {}), table
    data, refusals = scene_to_data(scene), 0
    for key in params_of(TABLES[table]):
        outcome(replay, with_value(data, table, key, None))
        for value in ODD:
            odd = with_value(data, table, key, value)
            text = "".join(f"{name} = {toml(each)}\n" for name, each in odd.items())
            read = outcome(scene_from_text, text, "odd")
            assert outcome(replay, odd) == read, text
            assert read is None or scene_from_text(scene_to_text(read)) == read
            refusals += read is None
            outcome(replay, data, {"type": "set", "target": target, "values": {key: value}})
            outcome(overridden, scene, f"{target}.{key}={toml(value)}", start="")
    assert refusals
