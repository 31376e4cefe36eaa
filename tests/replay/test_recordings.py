"""The recordings in tests/replays/ run through the plugin. This keeps the set of them whole."""

from pathlib import Path

from game.editor.tools.registry import REGISTRY
from game.replay.playback import Playback
from game.replay.reading import find_replays, read_replay


def test_every_sort_of_tool_makes_an_edit_in_a_recording_that_expects_something():
    used = set()
    for path in find_replays([Path(__file__).parents[1] / "replays"]):
        replay = read_replay(path)
        assert replay.expectations and replay.closed, path
        playback = Playback.of(replay)
        while playback.sim.tick <= replay.marks[0][0]:
            playback.step()
        used.add(type(REGISTRY[playback.editor.tool]))
    assert used == set(map(type, REGISTRY.values()))
