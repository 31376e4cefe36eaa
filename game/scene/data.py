"""Scenes to and from plain data: the dicts and lists that TOML and JSON hold."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from game.base.errors import SceneError
from game.scene.items import DEFAULT_MASS, ITEMS, Sized
from game.scene.listing import ItemError
from game.scene.messages import shown, suggestion
from game.scene.params import Number
from game.scene.scene import FORMAT, SETTINGS, Scene
from game.scene.spelling import clean_key
from game.scene.table import ParamError, Table, params_of
from game.scene.usage import COUNTED_AS, excess


class DataError(SceneError):
    """A refusal that knows where in the data it arose, so that a reader can find the line."""

    def __init__(self, message: str, table: str = "", index: int = 0, key: str = "") -> None:
        super().__init__(message)
        self.table = table  # empty at the top level
        self.index = index  # among the tables of that name
        self.key = key


def scene_from_data(data: Any) -> Scene:
    """The scene that `scene_to_data` or a person wrote. Raises only SceneError."""
    with _placed():
        top = _cleaned(data)
        _check_format(top.pop("format", FORMAT))
        _refuse_unknown_tables(top)
    top |= {table: _setting(table, top[table]) for table in SETTINGS if table in top}
    places = [(table, _entries(top.pop(table))) for table in ITEMS if table in top]
    _refuse_too_many(places)
    items: list[tuple[Any, int]] = [
        (_part(table, values, index), index)
        for table, entries in places
        for index, values in enumerate(entries)
    ]
    with _placed():
        try:
            return Scene(**top, items=[item for item, _ in items])
        except ItemError as error:
            item, index = items[error.position]
            raise DataError(str(error), item.table, index, error.key) from None


def part_from_data(table: str, data: Any) -> Table:
    """One item or settings table, such as "wall" or "air", from its keys."""
    if not isinstance(table, str) or (table not in ITEMS and table not in SETTINGS):
        nearest = suggestion(str(table), [*ITEMS, *SETTINGS])
        raise SceneError(f"there is no table {shown(table)}; {nearest}")
    return (ITEMS.get(table) or SETTINGS[table]).from_values(_cleaned(data))


def scene_to_data(scene: Scene) -> dict[str, Any]:
    """The whole scene, with defaults left out."""
    data: dict[str, Any] = {"format": FORMAT, **part_to_data(scene)}
    for table, setting in written_settings(scene).items():
        data[table] = part_to_data(setting)
    for item in scene.items:
        data.setdefault(item.table, []).append(part_to_data(item))
    return data


def part_to_data(part: Table) -> dict[str, Any]:
    """The keys of an item or table that differ from their defaults."""
    return {key: plain(value) for key, value in given_values(part).items()}


def given_values(part: Table) -> dict[str, Any]:
    """The values that a file must state to describe `part`."""
    declared = params_of(type(part))
    given = {key: value for key, value in part.values().items() if value != declared[key].default}
    if isinstance(part, Sized) and part.mass == DEFAULT_MASS:
        del given["mass"]
    return given


def written_settings(scene: Scene) -> dict[str, Table]:
    """The settings tables that a file must have, though some may be empty."""
    blank = Scene()
    tables = {table: getattr(scene, table) for table in SETTINGS}
    return {table: part for table, part in tables.items() if part != getattr(blank, table)}


def plain(value: Any) -> Any:
    """With lists for tuples, as a parser would give it."""
    return [plain(each) for each in value] if isinstance(value, tuple) else value


@contextlib.contextmanager
def _placed(table: str = "", index: int = 0, label: str = "") -> Iterator[None]:
    """Gives each refusal in the block its place. `label` is what a person calls that place."""
    try:
        yield
    except DataError:
        raise
    except ParamError as error:
        message = f"{label}.{error}" if label else str(error)
        raise DataError(message, table, index, error.key) from None
    except SceneError as error:
        # A rule across tables begins its message with the one to change: "liquid.spacing: ...".
        if not label and (blamed := re.match(r"(\w+)\.?(\w*): ", str(error))):
            raise DataError(str(error), blamed[1], 0, blamed[2]) from None
        raise DataError(f"{label}: {error}" if label else str(error), table, index) from None


def _cleaned(data: Any) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise SceneError(f"expected a table of keys, not {shown(data)}")
    values: dict[str, Any] = {}
    for written, value in data.items():
        key = clean_key(str(written))
        if key in values:
            raise ParamError(key, "is given twice")
        values[key] = value
    return values


def _check_format(value: Any) -> None:
    try:
        number = Number(1, 1e9, whole=True).read(value)
    except SceneError:
        raise ParamError("format", f"expected {FORMAT}, not {shown(value)}") from None
    if number > FORMAT:
        raise ParamError(
            "format",
            f"{number} is newer than this Spindrift, which reads format {FORMAT}; "
            "upgrade Spindrift to open it",
        )


def _refuse_unknown_tables(top: Mapping[str, Any]) -> None:
    known = ["format", *params_of(Scene), *SETTINGS, *ITEMS]
    for key in top:
        if key in known:
            continue
        homes = [table for table, kind in SETTINGS.items() if key in params_of(kind)]
        advice = f"it belongs under [{homes[0]}]" if homes else suggestion(key, known)
        raise ParamError(key, f"is not a key or a table of a scene; {advice}")


def _refuse_too_many(places: list[tuple[str, list[Any]]]) -> None:
    """Counts what it can before any item is made, since a replay's scene may list millions."""
    used: Counter[str] = Counter()
    for table, entries in places:
        if table in COUNTED_AS:
            used[COUNTED_AS[table]] += len(entries)
        else:
            lists = (each.get("points") for each in entries if isinstance(each, dict))
            used["wall segments"] += sum(len(each) - 1 for each in lists if isinstance(each, list))
        if passed := excess(used):
            raise DataError(passed, table, len(entries) - 1)


def _entries(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _setting(table: str, value: Any) -> Table:
    entries = _entries(value)
    if len(entries) != 1:
        raise DataError(f"a scene has one [{table}] table, not {len(entries)}", table, 1)
    return _part(table, entries[0], 0)


def _part(table: str, values: Any, index: int) -> Table:
    name = values.get("name") if isinstance(values, Mapping) else None
    named = table in ITEMS and isinstance(name, str) and re.fullmatch(r"[\w -]{1,100}", name)
    with _placed(table, index, str(name) if named else table):
        for key in params_of(Scene).keys() & _cleaned(values).keys():
            if key not in params_of(ITEMS.get(table) or SETTINGS[table]):
                raise ParamError(key, "belongs at the top of the file, before any [table]")
        return part_from_data(table, values)
