"""Edits as a replay holds them. They are apart from game.scene.edits, which is free to change."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from game.scene import edits
from game.scene.data import part_from_data, part_to_data
from game.scene.params import Vec


class Recorded(
    Struct, frozen=True, kw_only=True, tag=str.lower, omit_defaults=True, forbid_unknown_fields=True
):
    script: bool = False  # made by a program, so no input leads to it


class Add(Recorded, frozen=True):
    table: str
    values: dict[str, Any]
    place: Annotated[int, Meta(ge=0)] | None = None


class Set(Recorded, frozen=True):
    target: str
    values: dict[str, Any]


class Move(Recorded, frozen=True):
    target: str
    points: tuple[Vec, ...]
    pivot: Vec | None = None
    ticks: int = 1


class Remove(Recorded, frozen=True):
    target: str


class Restart(Recorded, frozen=True):
    pass


class Droplets(Recorded, frozen=True):
    positions: list[Vec]
    velocities: list[Vec]


RecordedEdit = Add | Set | Move | Remove | Restart | Droplets


def recorded(edit: edits.Edit, *, script: bool = False) -> RecordedEdit:
    """A clean edit in the form that a file holds."""
    match edit:
        case edits.Add(part, place):
            return Add(part.table, part_to_data(part), place, script=script)
        case edits.Set(target, values):
            return Set(target, dict(values), script=script)
        case edits.Move(target, points, pivot, ticks):
            return Move(target, tuple(points), pivot, ticks, script=script)
        case edits.Remove(target):
            return Remove(target, script=script)
        case edits.Restart():
            return Restart(script=script)
        case edits.AddDroplets(positions, velocities):
            return Droplets(positions.tolist(), velocities.tolist(), script=script)


def applicable(edit: RecordedEdit) -> edits.Edit:
    """The edit that a simulation takes. Raises SceneError if it adds something that cannot be."""
    match edit:
        case Add(table, values, place):
            return edits.Add(part_from_data(table, values), place)
        case Set(target, values):
            return edits.Set(target, values)
        case Move(target, points, pivot, ticks):
            return edits.Move(target, points, pivot, ticks)
        case Remove(target):
            return edits.Remove(target)
        case Restart():
            return edits.Restart()
        case Droplets(positions, velocities):
            return edits.AddDroplets(_pairs(positions), _pairs(velocities))


def _pairs(vectors: list[Vec]) -> Any:
    return np.array(vectors, dtype=np.float64).reshape(-1, 2)
