"""Reads the rules after each tick, and makes what they set part of the run."""

import weakref
from contextlib import suppress
from typing import Protocol

import esper

from game.base.errors import InputError, SceneError
from game.scene.edits import Add, Edit, Move, Set
from game.scene.items import Rule, Wall
from game.scene.overrides import edits_for
from game.scene.scene import SETTINGS, Scene
from game.storage.building import RuleState
from game.storage.packing import packed
from game.storage.world import the


class Run(Protocol):
    def number_at(self, path: str) -> float: ...

    def change_run(self, edit: Edit) -> None: ...


class RuledRun:
    """The component by which rules reach their simulation. It does not keep that alive."""

    def __init__(self, run: Run) -> None:
        self.run: Run = weakref.proxy(run)


def reading(run: Run, path: str) -> float:
    """Of a path that a rule has been allowed."""
    try:
        return run.number_at(path)
    except InputError:  # a wall is in the summary only once it turns, and a rule may remove a bin
        return 0.0


def fitted_to_run(edit: Edit, running: Scene) -> Edit:
    """What an edit of the scene comes to in a run that rules have changed."""
    match edit:
        case Add(part=part) if part.table in SETTINGS and getattr(running, part.table):
            return Set(part.table, part.values())  # a rule has added that table already
        case Move(target=name, points=points, pivot=pivot):
            wall = running.find(name, Wall)
            if wall and len(wall.points) != len(points):  # a rule reshaped it: it must jump
                return Set(name, {"points": points} | ({"pivot": pivot} if pivot else {}))
    return edit


class RuleSystem(esper.Processor):
    def process(self) -> None:
        for rule, state in _in_order():
            holds = rule.holds_at(reading(the(RuledRun).run, rule.when))
            if holds != state.holds:
                state.holds = holds
                self._apply(rule, "then" if holds else "otherwise")

    def _apply(self, rule: Rule, key: str) -> None:
        for assignment in rule.assignments(key):
            # Each rule was tried alone. What another's settings have made impossible is left out.
            with suppress(SceneError):
                for edit in edits_for(the(Scene), assignment):
                    the(RuledRun).run.change_run(edit)


@packed(Rule)
def _in_order() -> list[tuple[Rule, RuleState]]:
    states = {rule.name: state for _, (rule, state) in esper.get_components(Rule, RuleState)}
    return [(rule, states[rule.name]) for rule in the(Scene).of(Rule)] if states else []
