import json
import random
from pathlib import Path

import pytest

from game.editor import puzzles
from game.editor.editor import Editor
from game.engine.simulation import Simulation
from game.replay.playback import Playback
from game.replay.verify import verify
from game.scene.catalog import bundled_puzzles
from game.scene.items import Source
from game.scene.reading import load_scene, scene_from_text
from tools.puzzle_solutions import SCALE, SOLUTIONS, has_machinery, inputs, wall

PATHS = list(bundled_puzzles().values())
each_puzzle = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)

SLIP = 5 * SCALE  # m, each way, at each end of each stroke


def test_there_are_ten_or_more_and_each_says_what_to_do():
    scenes = [load_scene(path) for path in PATHS]
    assert len({scene.title for scene in scenes}) == len(scenes) >= 10
    assert all(scene.description and scene.puzzle.hint for scene in scenes)


@each_puzzle
def test_its_recording_solves_it_through_the_editor(path):
    replay = path.with_suffix(".replay")
    last = replay.read_text(encoding="utf-8").splitlines()[-1]
    assert json.loads(last) == {"expect": "solved", "min": 1}
    assert Playback.open(replay).sim.scene == load_scene(path)
    verify(replay, input=True)


@each_puzzle
def test_it_does_not_solve_itself(path):
    """Some bucket has stopped filling short of its goal, so waiting longer would not help."""
    sim = Simulation(load_scene(path))

    def after(seconds):
        sim.step(seconds * sim.scene.world.tick_rate)
        return {name: drain["count"] for name, drain in sim.summary()["drains"].items()}

    early, late = after(5), after(7)
    buckets = [(early[b.name], late[b.name], b.goal) for b in puzzles.buckets(sim.scene)]
    if sim.scene.of(Source):
        assert any(before == now < goal for before, now, goal in buckets)
    else:  # a pond's last drips come ever more slowly
        assert any(now + 10 * (now - before) < goal for before, now, goal in buckets)


# Liquid and bodies take long, so they are given one hand.
HANDS = [(path, seed) for path in PATHS for seed in ((1,) if has_machinery(path) else (1, 2))]


@pytest.mark.parametrize(("path", "seed"), HANDS, ids=lambda each: getattr(each, "stem", each))
def test_a_less_exact_hand_solves_it_too(path, seed):
    draw = random.Random(seed).choice
    sim = Simulation(load_scene(path))
    editor = Editor(sim)
    strokes = [
        stroke.nudged(lambda: (draw((-SLIP, SLIP)), draw((-SLIP, SLIP))))
        for stroke in SOLUTIONS[path.stem]
    ]
    for event in inputs(strokes, editor):
        editor.handle(event)
    while not editor.puzzle.solved and sim.time < 30:
        sim.step(30)
    assert editor.puzzle.solved


def test_the_manuals_example_is_a_puzzle_that_a_slope_solves():
    page = (Path(__file__).parents[2] / "docs" / "puzzles.md").read_text(encoding="utf-8")
    editor = Editor(Simulation(scene_from_text(page.split("```toml")[1].split("```")[0])))
    for event in inputs([wall((-1.5, 5.5), (0.5, 4))], editor):
        editor.handle(event)
    editor.sim.step(480)
    assert editor.puzzle.solved
