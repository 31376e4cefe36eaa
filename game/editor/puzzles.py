"""The rules of a puzzle: what is locked, what the player may add, and what it scores."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from game.base.errors import SceneError
from game.editor.controls import KIND_PLACED_BY
from game.scene import edits
from game.scene.assignments import RESERVED_NAMES
from game.scene.edits import Add, AddDroplets, Edit, Grab, Move, Remove, Restart, Set
from game.scene.geometry import path_length
from game.scene.items import Body, Drain, Item, Source
from game.scene.items.item import PUZZLE_SLACK
from game.scene.scene import Scene
from game.scene.settings import Puzzle
from game.scene.shapes import Polyline

POINTS_FOR_SOLVING = 100
# These three shrink by the share of the water that is wasted.
POINTS_FOR_WATER = 100
POINTS_A_SPARE_PART = 50
POINTS_FOR_SPARE_LENGTH = 100  # if all of it were spare

_ONLY_PARTS = "A puzzle gives you only walls and fans"
_INSTRUMENTS = "lab"  # the one table that only looks


@dataclass(frozen=True)
class Allowance:
    used: float
    most: float | None  # None for no limit

    @property
    def spare(self) -> float:
        return 0 if self.most is None else max(self.most - self.used, 0)

    @property
    def exceeded(self) -> bool:
        return self.most is not None and self.used > self.most * PUZZLE_SLACK


@dataclass(frozen=True)
class PuzzleStatus:
    walls: Allowance
    length: Allowance  # m
    fans: Allowance
    hint: str
    solved: bool = False
    wasted: float = 0.0  # share of the water; once it is solved, as of that moment
    settled: bool = True  # no part is in the hand, so this run counts
    original: bool = True  # it is the puzzle that was opened, not one edited since

    @property
    def score(self) -> int:
        parts = POINTS_A_SPARE_PART * (self.walls.spare + self.fans.spare)
        length = POINTS_FOR_SPARE_LENGTH * self.length.spare / (self.length.most or 1)
        return round(POINTS_FOR_SOLVING + (POINTS_FOR_WATER + parts + length) * (1 - self.wasted))


def buckets(scene: Scene) -> list[Drain]:
    return [drain for drain in scene.of(Drain) if drain.goal is not None]


def players_parts(puzzle: Scene, scene: Scene) -> list[Item]:
    return [item for item in scene.items if item.name not in puzzle]


def status(puzzle: Scene, scene: Scene) -> PuzzleStatus:
    """What the player has used of the puzzle's budget to make this scene of it."""
    budget = puzzle.puzzle or Puzzle()
    parts = players_parts(puzzle, scene)
    used = Counter(part.puzzle_part.budget for part in parts if part.puzzle_part)
    paths = [part.shape.path(part) for part in parts if isinstance(part.shape, Polyline)]
    return PuzzleStatus(
        walls=Allowance(used["walls"], budget.walls),
        length=Allowance(math.fsum(map(path_length, paths)), budget.wall_length),
        fans=Allowance(used["fans"], budget.fans),
        hint=budget.hint,
    )


def refusal_of(puzzle: Scene, tool: str) -> str:
    """Why a tool is of no use in a puzzle; empty if it is."""
    budget = puzzle.puzzle or Puzzle()
    if tool == "hose":
        return "A puzzle must be solved with its own water"
    kind = KIND_PLACED_BY.get(tool)
    if tool in ("select", "eraser"):
        return ""
    if kind is None or kind.puzzle_part is None:
        return _ONLY_PARTS
    return "" if getattr(budget, kind.puzzle_part.budget) else _gives(0, kind.table)


def locked_error(name: str) -> SceneError:
    return SceneError(f"“{name}” is part of the puzzle, and is locked")


def _gives(count: float | None, thing: str) -> str:
    if not count:
        return f"This puzzle gives you no {thing}s"
    return f"This puzzle gives you only {count} {thing}{'s' * (count > 1)}: move one, or undo"


def check(puzzle: Scene, scene: Scene, proposed: Iterable[Edit]) -> None:
    """Raises SceneError, with the reason, unless the player may make all these edits."""
    for edit in proposed:
        _check_target(puzzle, edit)
        scene, _ = edits.apply(scene, edit)
    for part in players_parts(puzzle, scene):
        if part.puzzle_part is None:
            raise SceneError(_ONLY_PARTS)
        part.check_as_part(puzzle)
    used = status(puzzle, scene)
    for allowance, thing in ((used.walls, "wall"), (used.fans, "fan")):
        if allowance.exceeded:
            raise SceneError(_gives(allowance.most, thing))
    if used.length.exceeded:
        raise SceneError(f"Too long: this puzzle gives you {used.length.most:g} m of wall in all")


def _check_target(puzzle: Scene, edit: Edit) -> None:
    match edit:
        case AddDroplets():
            raise SceneError(refusal_of(puzzle, "hose"))
        case Add(part=part) if not isinstance(part, Item):
            _check_target(puzzle, Remove(part.table))
        case Set(target=name) | Move(target=name) | Remove(target=name) | Grab(target=name):
            if name in puzzle:
                raise locked_error(name)
            if name in RESERVED_NAMES and name != _INSTRUMENTS:
                raise SceneError("A puzzle's settings are locked")


def fresh_attempt(scene: Scene, caught: Iterable[str]) -> list[Edit]:
    """What follows each change of the player's parts, so that they can be aimed by the water.

    The buckets named in `caught` are emptied while the water flows on. Where what happens depends
    on the time since the start, it starts again.
    """
    spent = any(source.amount is not None for source in scene.of(Source))
    named = any(scene.referrers(bucket.name) for bucket in buckets(scene))  # so it must stay
    if spent or named or scene.has(Body) or any(item.poured for item in scene.items):
        return [Restart()]
    names = set(caught)
    return [
        edit
        for bucket in buckets(scene)
        if bucket.name in names
        for edit in (Remove(bucket.name), Add(bucket, scene.place_of(bucket.name)))
    ]
