"""What every kind of item has in common."""

import functools
from dataclasses import dataclass

from game.scene.params import (
    Number,
    ParamError,
    Reference,
    Text,
    Vec,
    param,
    params_of,
)
from game.scene.table import Table

WATER_COLOR = "#4fc3f7"

ANGLE = Number(-36_000, 36_000, "°", slider=(-180, 180))
ELASTICITY = Number(0, 1, slider=(0, 1))
FRICTION = Number(0, 100, slider=(0, 1))


@dataclass(frozen=True, kw_only=True)
class Item(Table):
    name: str = param(Text(100), "Unique, with no dot. Left out, it is numbered: wall-1.", "")

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(mark in self.name for mark in ".\n\t"):
            raise ParamError("name", f"{self.name!r} may not hold a dot, a tab or a line break")

    @classmethod
    def may_name(cls, table: str) -> bool:
        return any(table in declared.tables for _, declared in _reference_params(cls))

    def references(self) -> list[tuple[str, Reference, str]]:
        """The key, the declaration and the other's name, for each item that it names."""
        named = ((key, kind, getattr(self, key)) for key, kind in _reference_params(type(self)))
        return [reference for reference in named if reference[2] is not None]

    @property
    def anchor(self) -> Vec | None:
        """The Position of its entity, if it has a place."""
        return None


@functools.cache
def _reference_params(kind: type) -> list[tuple[str, Reference]]:
    declared = params_of(kind).values()
    return [(each.key, each.kind) for each in declared if isinstance(each.kind, Reference)]
