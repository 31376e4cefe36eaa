"""Records a solution beside each bundled puzzle, by playing it with the player's own tools.

python tools/puzzle_solutions.py [NAME ...]

With no name, it records those with liquid or bodies, and any that has no recording. The others
pin the bits of spray, so they are recorded again only by name.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from game.editor.editor import Editor
from game.editor.inputs import Action, Input, Leave, Motion, Press, Release
from game.replay.session import Session
from game.scene import geometry
from game.scene.catalog import bundled_puzzles
from game.scene.items import Body
from game.scene.params import Vec
from game.scene.reading import load_scene

SCALE = 1 / 60  # metres a pixel, as in a window of an ordinary size
PACE = 0.2  # metres from one pointer event to the next
EVENTS_A_SECOND = 25
MOST_SECONDS = 30  # for the buckets to fill


@dataclass(frozen=True)
class Stroke:
    """A drag through some points. With the tool "aim", a drag of the last part's arrow."""

    tool: str
    points: Sequence[Vec]

    def nudged(self, nudge: Callable[[], Vec]) -> "Stroke":
        """As a less exact hand would draw it: each end is off, and the rest lies between."""
        first, last, steps = nudge(), nudge(), max(len(self.points) - 1, 1)
        offsets = (geometry.between(first, last, at / steps) for at in range(len(self.points)))
        return replace(self, points=list(map(geometry.plus, self.points, offsets)))


def wall(start: Vec, end: Vec) -> Stroke:
    return Stroke("wall", (start, end))


def pen(*points: Vec) -> Stroke:
    return Stroke("pen", points)


def arc(centre: Vec, radius: float, first: int, last: int) -> Stroke:
    """Drawn with the pen, anticlockwise between two angles."""
    angles = range(first, last + 1, 5)
    return pen(*(geometry.plus(centre, geometry.polar(radius, angle)) for angle in angles))


def fan(start: Vec, end: Vec) -> Stroke:
    return Stroke("fan", (start, end))


def aim(tip: Vec) -> Stroke:
    return Stroke("aim", (tip,))


SOLUTIONS: dict[str, list[Stroke]] = {
    "01-ramp": [wall((-3.2, 5.4), (0.2, 3.2))],
    "02-backboard": [wall((2.7, 4.2), (2.7, 5.9))],
    "03-trampoline": [wall((-6.5, 7.6), (-5.2, 6.6))],
    "04-two-buckets": [wall((0, 6), (-1.6, 5)), wall((0, 6), (2.4, 5))],
    "05-wind": [wall((0.35, 0.8), (-0.4, 2.8))],
    "06-fan": [fan((-5.8, 1.6), (-3.8, 3.7)), aim((-4.4, 4))],
    "07-sprinkler": [wall((-5, 4.2), (2.6, 2.2))],
    "08-paddle-wheel": [wall((-7, 4.2), (-4.4, 3))],
    "09-moon": [wall((-6.6, 2.8), (-5.4, 4.3))],
    "10-ski-jump": [arc((-3.9, 4.9), 2.5, 190, 330)],
    "11-orbit": [wall((-7, 5.5), (-4.7, 3.6))],
    "12-waterworks": [
        wall((-3.8, 5.4), (-4.8, 4.3)),
        wall((-3.8, 5), (-2.6, 4.1)),
        wall((-3.2, 6.9), (-1.6, 6.2)),
        fan((-1.4, 4.8), (0.7, 6.8)),
        aim((0, 7)),
        fan((0.8, 5.4), (2.9, 7.4)),
        aim((2.4, 7.4)),
    ],
    "13-last-drop": [wall((-3.7, 6.2), (1.6, 3.4)), wall((2.6, 2.2), (2.7, 4.2))],
    "14-crossed-colours": [wall((-1.2, 6.4), (0.3, 5.7)), wall((1.2, 3.9), (-0.3, 3.3))],
    "15-slingshot": [wall((-6.4, 3.95), (-3.7, 5.35))],
    "16-lock": [wall((-0.6, 7.1), (-2.6, 6.2)), wall((-5.6, 5), (0, 2.6))],
    "17-lift": [wall((-6.4, 4.6), (-4.2, 3.4)), wall((0.6, 6.4), (1.8, 7.6))],
    "21-high-water": [wall((-0.9, 0.8), (-0.9, 5.4))],
    "22-u-bend": [pen((-2.3, 2.7), (-3, 2.3), (-3, 1.3), (-0.6, 1.3), (0.8, 3.2))],
    "23-head-of-water": [wall((-5.3, 2.4), (-4.1, 2.4))],
    "24-dry-feet": [wall((-2.4, 3.3), (-2.4, 2.1))],
    "31-skittle": [wall((-6.8, 6), (-5.3, 5)), wall((-3.1, 4.2), (0.6, 2.6))],
    "32-mill": [wall((2.7, 8), (0.8, 7.3))],
    "33-cork": [wall((-2.7, 2), (-0.2, 3))],
    "34-pitcher": [wall((-3.4, 4.6), (-1.7, 3.9)), wall((3.4, 4.7), (1.3, 4.2))],
    "41-round-and-round": [arc((1.7, 5.2), 2, -35, 85), wall((-4.55, 1.8), (-4.55, 4))],
    "42-prism": [
        wall((-6.6, 6.3), (-5.1, 5.4)),
        wall((-1.9, 3.6), (-1.9, 5.2)),
        wall((-4.6, 4.7), (-2.8, 3.6)),
    ],
    "43-to-the-dregs": [pen((-0.75, 3.5), (-0.75, 5.2), (0.75, 5.2), (0.75, 3.5))],
}


def inputs(strokes: Sequence[Stroke], editor: Editor) -> Iterator[Input]:
    """What a player does to draw these. Hand each to the editor before asking for the next."""
    pointer = geometry.plus(strokes[0].points[0], (1.5, -1.5))
    for stroke in strokes:
        yield Action("select" if stroke.tool == "aim" else stroke.tool)
        points = stroke.points
        if stroke.tool == "aim":
            arrow = next(each for each in editor.overlay().handles if each.kind == "aim")
            points = (arrow.position, *points)
        yield from _motions((pointer, points[0]), 2 * PACE)
        yield Press(*geometry.tidy(points[0], 3), SCALE)
        yield from _motions(points, PACE)
        pointer = points[-1]
        yield Release(*geometry.tidy(pointer, 3), SCALE)
    yield Action("cancel")
    yield Leave()


def _motions(path: Sequence[Vec], pace: float) -> Iterator[Motion]:
    for start, end in pairwise(path):
        steps = max(round(geometry.distance(start, end) / pace), 1)
        for step in range(1, steps + 1):
            yield Motion(*geometry.tidy(geometry.between(start, end, step / steps), 3), SCALE)


def record(path: Path, strokes: Sequence[Stroke]) -> str:
    """Writes the replay beside the puzzle, and says how it went."""
    session = Session(load_scene(path), journal=False)
    second = session.sim.scene.world.tick_rate

    def wait(ticks: int) -> None:
        for _ in range(ticks):
            session.step()

    wait(second // 2)
    for event in inputs(strokes, session.editor):
        session.handle(event)
        wait(max(second // EVENTS_A_SECOND, 1))
    drawn = session.tick
    while not (status := session.editor.puzzle) or not status.solved:
        if session.tick > drawn + MOST_SECONDS * second:
            raise SystemExit(f"{path.stem} is not solved: {session.sim.summary()['drains']}")
        wait(1)
    filling = session.tick - drawn
    wait(second // 2 + filling // 8)  # so that it stays solved if the physics changes a little
    replay = session.save(path.with_suffix(".replay"))
    session.close()
    with replay.open("a", encoding="utf-8", newline="\n") as file:
        file.write('{"expect": "solved", "min": 1}\n')
    return f"{path.stem}: full after {filling / second:.1f} s, for {status.score} points"


def has_machinery(path: Path) -> bool:
    scene = load_scene(path)
    return scene.liquid is not None or scene.has(Body)


def is_due(path: Path) -> bool:
    return has_machinery(path) or not path.with_suffix(".replay").exists()


if __name__ == "__main__":
    paths = bundled_puzzles()
    for name in sys.argv[1:] or [name for name in SOLUTIONS if is_due(paths[name])]:
        print(record(paths[name], SOLUTIONS[name]))
