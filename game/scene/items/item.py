"""What every kind of item has in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from game.base import limits
from game.scene.messages import shown, suggestion
from game.scene.params import Number, Reference, Text, Vec
from game.scene.placing import ToolSpec
from game.scene.shapes import Shape
from game.scene.table import ParamError, Table, param, params_of

if TYPE_CHECKING:
    from game.scene.scene import Scene

WATER_COLOR = "#4fc3f7"

ANGLE = Number(-36_000, 36_000, "°", slider=(-180, 180))
ELASTICITY = Number(0, 1, slider=(0, 1))
FRICTION = Number(0, 100, slider=(0, 1))
ROTOR_READINGS = {"angle": "°", "omega": "rad/s"}


class Quota(NamedTuple):
    """Something that a scene has a limited number of."""

    things: str
    most: int


WALL_SEGMENTS = Quota("wall segments", limits.WALL_SEGMENTS)
POOL_SLOTS = Quota("pool slots", limits.POOL_SLOTS)


PUZZLE_SLACK = 1 + 1e-6  # moving a part rounds its points, which must not put it over budget


class PuzzlePart(NamedTuple):
    """How the player of a puzzle may use a kind."""

    budget: str  # the key of [puzzle] that says how many
    tunable: bool = False  # whether the inspector shows its values


class Launch(NamedTuple):
    """A droplet as it sets off."""

    position: Vec
    velocity: Vec
    mass: float
    lifetime: float | None = None


@dataclass(frozen=True, kw_only=True)
class Item(Table):
    """A kind states its `table`, its `quota` and its parameters. The rest have defaults."""

    quota: ClassVar[Quota]  # what each counts towards
    shape: ClassVar[Shape] = Shape()
    tools: ClassVar[tuple[ToolSpec, ...]] = ()
    puzzle_part: ClassVar[PuzzlePart | None] = None  # None if no puzzle gives it
    kept_in_world: ClassVar[bool] = False  # the editor grows the world around it
    swept: ClassVar[bool] = False  # a Move takes its `position` there by degrees, as it does a wall
    poured: ClassVar[bool] = False  # it gives all its water at once, when added or restarted
    unseen: ClassVar[bool] = False  # it has no drawing, so a selection box passes over it
    needs_liquid: ClassVar[bool] = False  # placing one switches [liquid] on
    reported_in: ClassVar[str] = ""  # the section of the summary that it has an entry in
    reported: ClassVar[Mapping[str, str]] = {}  # the keys of that entry, with their units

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
    def named(self) -> frozenset[str]:
        """The names of the other items that it names."""
        return frozenset(name for *_, name in self.references())

    def check_references(self, by_name: Mapping[str, "Item"]) -> None:
        """Raises ParamError unless it fits the items that it names."""
        for key, declared, name in self.references():
            if name not in by_name or by_name[name].table not in declared.tables:
                known = [each.name for each in by_name.values() if each.table in declared.tables]
                kinds, nearest = " or ".join(declared.tables), suggestion(name, known)
                raise ParamError(key, f"no {kinds} is named {shown(name)}; {nearest}")

    def renaming(self, names: Mapping[str, str | None]) -> Self:
        """With these new names for the items that it names. None is for one that is gone."""
        named = self.references()
        return self.changed({key: names[name] for key, _, name in named if name in names})

    def readings(self) -> dict[str, str]:
        """Its paths in the summary, with their units."""
        return {
            f"{self.reported_in}.{self.name}.{key}": unit for key, unit in self.reported.items()
        }

    @property
    def anchor(self) -> Vec | None:
        """The Position of its entity, if it has a place."""
        return self.shape.anchor(self)

    @classmethod
    def plural(cls) -> str:
        return f"{cls.table}s"

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        """What suits this scene, for one that a tool places with a drag so many degrees round."""
        return {}

    def suited_to(self, scene: "Scene") -> Self:
        """For one that a tool has just made: with the values that depend on its own size too."""
        return self

    def usage(self) -> dict[Quota, int]:
        """How much of each limited thing it takes."""
        return {self.quota: 1}

    def idle_keys(self) -> tuple[str, ...]:
        """The parameters that its other values leave with no effect. The inspector hides them."""
        return ()

    def check_as_part(self, puzzle: "Scene") -> None:
        """Raises SceneError unless the player of this puzzle may have it."""

    def launches(self) -> Sequence[Launch]:
        """A droplet from each outlet, for the dotted line that shows where its water goes."""
        return ()

    @property
    def droplets_a_second(self) -> float:
        return 0


_REFERENCES: dict[type, list[tuple[str, Reference]]] = {}


def _reference_params(kind: type) -> list[tuple[str, Reference]]:
    if kind not in _REFERENCES:
        kinds = ((key, each.kind) for key, each in params_of(kind).items())
        _REFERENCES[kind] = [(key, each) for key, each in kinds if isinstance(each, Reference)]
    return _REFERENCES[kind]
