"""What the pointer costs a frame, among few wall segments and among many."""

import itertools
from collections.abc import Iterator

from game.editor.editor import Editor
from game.editor.inputs import Action, Motion
from game.engine.simulation import Simulation
from tools.benchmarks import workloads
from tools.benchmarks.report import Bench, Row, at_most, seconds_each


def _hovering(sim: Simulation, action: str) -> float:
    """Seconds for one move of the pointer and the overlay that follows it."""
    editor = Editor(sim)
    editor.handle(Action(action))
    left, bottom, right, top = sim.scene.world.bounds
    xs = itertools.cycle(left + (right - left) * step / 100 for step in range(100))

    def hover() -> None:
        editor.handle(Motion(next(xs), (bottom + top) / 2, (right - left) / 1000))
        editor.overlay()

    return seconds_each(hover, 100)


def measure(bench: Bench) -> Iterator[Row]:
    few, many = (workloads.spray(1_000, pieces=pieces) for pieces in (1, 100))
    for name, action in (("picking", "select-all"), ("snapping", "wall")):
        ratio = _hovering(many, action) / _hovering(few, action)
        yield at_most(f"{name} among 20,000 segments, against 200", ratio, "×", 4)
