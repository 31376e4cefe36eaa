"""Edits as a replay holds them. They are apart from game.scene.edits, which is free to change."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from game.scene import edits
from game.scene.data import part_from_data, part_to_data
from game.scene.params import Vec


class _Recorded(
    Struct,
    frozen=True,
    kw_only=True,
    tag=lambda name: name.removeprefix("Recorded").lower(),
    omit_defaults=True,
    forbid_unknown_fields=True,
):
    script: bool = False  # made by a program, so no input leads to it


class RecordedAdd(_Recorded, frozen=True):
    table: str
    values: dict[str, Any]
    place: Annotated[int, Meta(ge=0)] | None = None


class RecordedSet(_Recorded, frozen=True):
    target: str
    values: dict[str, Any]


class RecordedMove(_Recorded, frozen=True):
    target: str
    points: tuple[Vec, ...]
    pivot: Vec | None = None
    ticks: int = 1


class RecordedRemove(_Recorded, frozen=True):
    target: str


class RecordedRestart(_Recorded, frozen=True):
    pass


class RecordedDroplets(_Recorded, frozen=True):
    positions: list[Vec]
    velocities: list[Vec]


class RecordedGrab(_Recorded, frozen=True):
    target: str
    at: Vec | None = None
    to: Vec | None = None
    ticks: int = 0


class RecordedTurn(_Recorded, frozen=True):
    target: str
    angle: float


RecordedEdit = (
    RecordedAdd
    | RecordedSet
    | RecordedMove
    | RecordedRemove
    | RecordedRestart
    | RecordedDroplets
    | RecordedGrab
    | RecordedTurn
)


def recorded(edit: edits.Edit, *, script: bool = False) -> RecordedEdit:
    """A clean edit in the form that a file holds."""
    match edit:
        case edits.Add(part, place):
            return RecordedAdd(part.table, part_to_data(part), place, script=script)
        case edits.Set(target, values):
            return RecordedSet(target, dict(values), script=script)
        case edits.Move(target, points, pivot, ticks):
            return RecordedMove(target, tuple(points), pivot, ticks, script=script)
        case edits.Remove(target):
            return RecordedRemove(target, script=script)
        case edits.Turn(target, angle):
            return RecordedTurn(target, angle, script=script)
        case edits.Grab(target, at, to, ticks):
            return RecordedGrab(target, at, to, ticks, script=script)
        case edits.Restart():
            return RecordedRestart(script=script)
        case edits.AddDroplets(positions, velocities):
            return RecordedDroplets(positions.tolist(), velocities.tolist(), script=script)


def applicable(edit: RecordedEdit) -> edits.Edit:
    """The edit that a simulation takes. Raises SceneError if it adds something that cannot be."""
    match edit:
        case RecordedAdd(table, values, place):
            return edits.Add(part_from_data(table, values), place)
        case RecordedSet(target, values):
            return edits.Set(target, values)
        case RecordedMove(target, points, pivot, ticks):
            return edits.Move(target, points, pivot, ticks)
        case RecordedRemove(target):
            return edits.Remove(target)
        case RecordedTurn(target, angle):
            return edits.Turn(target, angle)
        case RecordedGrab(target, at, to, ticks):
            return edits.Grab(target, at, to, ticks)
        case RecordedRestart():
            return edits.Restart()
        case RecordedDroplets(positions, velocities):
            return edits.AddDroplets(_pairs(positions), _pairs(velocities))


def _pairs(vectors: list[Vec]) -> Any:
    return np.array(vectors, dtype=np.float64).reshape(-1, 2)
