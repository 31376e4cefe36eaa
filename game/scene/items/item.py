"""What every kind of item has in common."""

from dataclasses import dataclass

from game.scene.params import (
    Number,
    ParamError,
    Text,
    Vec,
    param,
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

    @property
    def anchor(self) -> Vec | None:
        """The Position of its entity, if it has a place."""
        return None
