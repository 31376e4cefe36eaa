"""When a reading is in a range, set some parameters."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from game.base.errors import SceneError
from game.scene.assignments import Assignment
from game.scene.items.item import Item, Quota
from game.scene.messages import shown, suggestion
from game.scene.params import Assignments, Reference, Text, Threshold
from game.scene.table import ParamError, Table, param, params_of

# The paths of the summary that belong to no item, with their units.
RUN_READINGS = {
    "time": "s",
    **{f"counts.{each}": "" for each in ("alive", "emitted", "escaped", "drained", "expired")},
    "counts.reused": "",
    "solved": "",
    "tick": "",
}
SETTABLE_TABLES = ("forces", "air", "liquid", "world")
CONSEQUENCES = ("then", "otherwise")

_SIZES = {"pool", "arms", "points", "closed", "polygons", "circles", "lines", "bounds", "droplets"}
_WATCHED, _SET = Reference(binding=True), Reference()
_THRESHOLD = Threshold(-1e18, 1e18)


def why_not_settable(kind: type[Table], key: str) -> str:
    """Why no rule may set this parameter; empty if one may."""
    if (kind.table, key) in (("scene", "seed"), ("world", "tick_rate")):
        return "changing it restarts, which a rule cannot do"
    if kind is Rule or not (issubclass(kind, Item) or kind.table in SETTABLE_TABLES):
        return f"a rule cannot change the {kind.table}" + "s" * (kind is Rule)
    if key == "name" or isinstance(params_of(kind)[key].kind, Reference):
        return "a rule cannot change a name"
    return ""


@dataclass(frozen=True, kw_only=True)
class Rule(Item):
    """Sets parameters when a reading comes into a range, and when it leaves it again."""

    table = "rule"
    quota = Quota("rules", 1_000)

    when: str = param(Text(300), 'A path in the summary, such as "probes.tank.level" or "time".')
    min: float | None = param(_THRESHOLD, "It holds from this value up.", unset="no lower limit")
    max: float | None = param(_THRESHOLD, "It holds up to this value.", unset="no upper limit")
    then: Sequence[str] = param(
        Assignments(100), 'Set when it comes to hold, such as ["tap.on=false"].', ()
    )
    otherwise: Sequence[str] = param(Assignments(100), "Set when it ceases to hold.", ())

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min is None and self.max is None:
            raise ParamError("when", "needs a min, a max or both to compare it with")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ParamError("max", f"{self.max:g} is below min, so the rule could never hold")
        for key in CONSEQUENCES:
            for written in getattr(self, key):
                try:
                    Assignment.parse(written)
                except SceneError as error:
                    raise ParamError(key, f"{shown(written)}: {error}") from None

    def holds_at(self, value: float) -> bool:
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)

    def assignments(self, key: str) -> list[Assignment]:
        """Those of "then" or of "otherwise"."""
        return [Assignment.parse(written) for written in getattr(self, key)]

    @property
    def watched(self) -> str | None:
        """The name of the item that `when` reads."""
        steps = self.when.split(".")
        return steps[1] if len(steps) > 2 else None

    @classmethod
    def may_name(cls, table: str) -> bool:
        return True

    def references(self) -> list[tuple[str, Reference, str]]:
        return self._references

    @functools.cached_property
    def _references(self) -> list[tuple[str, Reference, str]]:
        targets = [
            (key, _SET, each.target) for key in CONSEQUENCES for each in self.assignments(key)
        ]
        items = [reference for reference in targets if reference[2] not in Table.declared]
        return items if self.watched is None else [("when", _WATCHED, self.watched), *items]

    @functools.cached_property
    def named(self) -> frozenset[str]:
        """A target such as "label" is no reference, but an item of that name comes first."""
        targets = [each.target for each in self._settings]
        return frozenset(targets if self.watched is None else [self.watched, *targets])

    @functools.cached_property
    def bears_on_limits(self) -> bool:
        """Whether it may change how much of any limited thing the scene takes."""
        return any(each.target == "liquid" or each.key in _SIZES for each in self._settings)

    @property
    def _settings(self) -> list[Assignment]:
        return [each for key in CONSEQUENCES for each in self.assignments(key)]

    def renaming(self, names: Mapping[str, str | None]) -> Self:
        values: dict[str, object] = {
            key: [
                str(each._replace(target=target))
                for each in self.assignments(key)
                if (target := names.get(each.target, each.target))
            ]
            for key in CONSEQUENCES
        }
        if self.watched and self.watched in names:
            section, _, rest = self.when.split(".", 2)
            values["when"] = f"{section}.{names[self.watched]}.{rest}"
        return self.changed(values)

    def check_references(self, by_name: Mapping[str, Item]) -> None:
        self._check_path(by_name)
        for key in CONSEQUENCES:
            for written, assignment in zip(getattr(self, key), self.assignments(key), strict=True):
                try:
                    _check_assignment(assignment, by_name)
                except SceneError as error:
                    raise ParamError(key, f"{shown(written)}: {error}") from None

    def _check_path(self, by_name: Mapping[str, Item]) -> None:
        item = by_name.get(self.watched or "")
        if self.when not in (item.readings() if item else RUN_READINGS):
            items = [item] if item and item.readings() else by_name.values()
            known = [*RUN_READINGS, *(path for each in items for path in each.readings())]
            nearest = suggestion(self.when, known[:5_000])
            raise ParamError("when", f"{shown(self.when)} is no number in the summary; {nearest}")


def _check_assignment(assignment: Assignment, by_name: Mapping[str, Item]) -> None:
    target, key, _ = assignment
    item = by_name.get(target)
    kind = type(item) if item else Table.declared.get(target)
    if kind is None:
        nearest = suggestion(target, [*by_name, *SETTABLE_TABLES])
        raise SceneError(f"nothing is named {shown(target)}; {nearest}")
    declared = params_of(kind)
    if key not in declared:
        raise ParamError(key, f"is not a key of {kind.table}; {suggestion(key, declared)}")
    if reason := why_not_settable(kind, key):
        raise SceneError(reason)
    value = declared[key].read(assignment.value(declared[key]))
    if item:
        item.changed({key: value})
