"""Undo and redo without limit. Values are immutable and share their past, so a snapshot is free."""

from dataclasses import dataclass, field

from game.scene.edits import Edit
from game.scene.scene import Scene


@dataclass(frozen=True)
class Destination:
    """One end of an undo step: the edits that lead there from the other, and how it was there."""

    edits: tuple[Edit, ...]
    selection: tuple[str, ...]
    puzzle: Scene | None  # the puzzle being played


@dataclass(frozen=True, eq=False)
class _Step:
    before: Destination
    after: Destination
    below: "_Step | None" = field(repr=False)


@dataclass(frozen=True)
class History:
    done: _Step | None = None
    undone: _Step | None = None

    def with_step(self, before: Destination, after: Destination) -> "History":
        return History(_Step(before, after, self.done))

    def undo(self) -> tuple["History", Destination] | None:
        if (step := self.done) is None:
            return None
        return History(step.below, _Step(step.before, step.after, self.undone)), step.before

    def redo(self) -> tuple["History", Destination] | None:
        if (step := self.undone) is None:
            return None
        return History(_Step(step.before, step.after, self.done), step.below), step.after
