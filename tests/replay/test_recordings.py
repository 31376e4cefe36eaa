"""The recordings in tests/replays/ run through the plugin. This keeps the set of them whole."""

import json
from pathlib import Path

from game.editor.tools.registry import REGISTRY
from game.replay.reading import find_replays, read_replay


def test_every_sort_of_tool_makes_an_edit_in_a_recording_that_expects_something():
    used = set()
    for path in find_replays([Path(__file__).parents[1] / "replays"]):
        replay, tool = read_replay(path), REGISTRY["select"]
        assert replay.expectations and replay.closed, path
        for line in map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()):
            tool = REGISTRY.get(line.get("input", {}).get("name"), tool)
            if "edit" in line:
                used.add(type(tool))
    assert used == set(map(type, REGISTRY.values()))
