"""What every table of a scene file has in common: declared parameters, checked when it is made."""

import dataclasses
import reprlib
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from typing import Any, ClassVar, Self

from game.base.errors import SceneError
from game.scene.messages import shown, suggestion
from game.scene.params import Kind, unboxed

_BRIEF = reprlib.Repr()
_BRIEF.maxstring, _BRIEF.maxtuple = 110, 8


class ParamError(SceneError):
    """One parameter's value was refused. `key` lets a reader find its line."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = cause

    def __str__(self) -> str:
        plain = 0 < len(self.key) <= 160 and self.key.isprintable()
        return f"{self.key if plain else shown(self.key)}: {self.cause}"


@dataclass(frozen=True)
class Param:
    key: str
    kind: Kind
    help: str
    default: Any  # dataclasses.MISSING when it must be given
    unset: str  # what None means, such as "for ever"; empty when None is refused
    advanced: bool = False  # the inspector folds it away

    @property
    def required(self) -> bool:
        return self.default is MISSING

    def read(self, value: Any) -> Any:
        """The value in its one clean form, or a ParamError."""
        endless = self.unset == "for ever" and shown(unboxed(value)).lower() in ("inf", "'inf'")
        if self.unset and (value is None or endless):
            return None
        try:
            return self.kind.read(value)
        except SceneError as error:
            raise ParamError(self.key, str(error)) from None


def param(
    kind: Kind, help: str, default: Any = MISSING, *, unset: str = "", advanced: bool = False
) -> Any:
    """Declare a dataclass field as a parameter. With `unset`, it defaults to None."""
    metadata = {"kind": kind, "help": help, "unset": unset, "advanced": advanced}
    return dataclasses.field(default=None if unset else default, metadata=metadata)


_DECLARED: dict[type, Mapping[str, Param]] = {}


def params_of(table: type) -> Mapping[str, Param]:
    """The parameters of an item or table class, by key, in the order declared."""
    if table not in _DECLARED:
        _DECLARED[table] = {
            field.name: Param(key=field.name, default=field.default, **field.metadata)
            for field in dataclasses.fields(table)
            if field.metadata
        }
    return _DECLARED[table]


@dataclass(frozen=True, kw_only=True)
class Table:
    table: ClassVar[str]  # its heading in a scene file

    declared: ClassVar[dict[str, type["Table"]]] = {}  # every kind, by its heading

    def __init_subclass__(cls) -> None:
        if "table" in vars(cls):
            Table.declared.setdefault(cls.table, cls)
        if "__repr__" not in vars(cls):  # or @dataclass would write one that lists every default
            cls.__repr__ = Table.__repr__  # type: ignore[method-assign]

    def __new__(cls, *unnamed: Any, **values: Any) -> Self:
        """Python's own messages for a wrong call name neither the nearest key nor the cure."""
        if unnamed:
            keys = [key for key, each in params_of(cls).items() if each.required] or params_of(cls)
            raise TypeError(f"{cls.__name__} takes keywords only, as in {next(iter(keys))}=...")
        if unknown := values.keys() - cls.__dataclass_fields__.keys():
            key, known = min(unknown), [each.name for each in dataclasses.fields(cls) if each.init]
            raise TypeError(f"{cls.__name__} has no key {key!r}; {suggestion(key, known)}")
        return super().__new__(cls)

    def __repr__(self) -> str:
        """The call that makes it, with no defaults, and long lists cut short."""
        given = [
            f"{key}={_BRIEF.repr(value)}"
            for key, value in self.values().items()
            if value != params_of(type(self))[key].default
        ]
        return f"{type(self).__name__}({', '.join(given)})"

    def __post_init__(self) -> None:
        for key, declared in params_of(type(self)).items():
            object.__setattr__(self, key, declared.read(getattr(self, key)))

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Make one from keys that a person wrote: a wrong or missing key is a ParamError."""
        cls._refuse_unknown(values)
        for key, declared in params_of(cls).items():
            if declared.required and key not in values:
                raise ParamError(key, f"is missing, and every {cls.table} needs it")
        return cls(**values)

    def values(self) -> dict[str, Any]:
        """Every parameter's value, by key."""
        return {key: getattr(self, key) for key in params_of(type(self))}

    def in_effect(self, key: str) -> Any:
        """A parameter's value, or what stands in for it while it is unset."""
        return getattr(self, key)

    def changed(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values."""
        self._refuse_unknown(values)
        return dataclasses.replace(self, **values)

    @classmethod
    def _refuse_unknown(cls, values: Mapping[str, Any]) -> None:
        known = params_of(cls)
        for key in values:
            if key not in known:
                raise ParamError(key, f"is not a key of {cls.table}; {suggestion(key, known)}")
