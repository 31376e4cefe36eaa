import pytest

from game.editor.editor import Editor
from game.engine.simulation import Simulation
from game.scene.catalog import bundled_puzzles
from game.scene.reading import load_scene
from tools.puzzle_solutions import SOLUTIONS, inputs


@pytest.mark.parametrize("name", ["21-high-water", "22-u-bend"])
def test_its_solution_needs_the_water_to_pool(name):
    path = next(path for path in bundled_puzzles().values() if path.stem == name)
    editor = Editor(Simulation(load_scene(path).with_table("liquid", None)))
    for event in inputs(SOLUTIONS[path.stem], editor):
        editor.handle(event)
    editor.sim.step(15 * 120)
    assert editor.sim.summary()["drains"]["bucket"]["count"] == 0
