"""The checks on a scene's list of items, and the names of those that are given none."""

import itertools
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from game.base.errors import SceneError
from game.scene.assignments import RESERVED_NAMES
from game.scene.items import ITEMS, Item
from game.scene.messages import shown
from game.scene.table import ParamError
from game.scene.usage import excess, usage

_RANK = {table: rank for rank, table in enumerate(ITEMS)}


class ItemError(ParamError):
    """An item does not fit beside those before it. `position` is its place among the items."""

    def __init__(self, key: str, cause: str, position: int = 0) -> None:
        super().__init__(key, cause)
        self.position = position

    def __str__(self) -> str:
        return super().__str__() if self.key else self.cause


def _rank(item: Item) -> int:
    return _RANK[item.table]


def free_names(table: str, taken: Container[str], first: int = 1) -> Iterator[str]:
    """The names that items of one kind get when they are given none."""
    names = (f"{table}-{number}" for number in itertools.count(first))
    return (name for name in names if name not in taken)


def check_name(name: str, taken: Container[str]) -> None:
    if name.lower() in RESERVED_NAMES:
        raise ParamError("name", f"{name!r} is the name of a table; choose another")
    if name in taken:
        raise ParamError("name", f"two items are named {name!r}")


def tally(items: Sequence[Item]) -> Counter[str]:
    """How much of each limited thing the items take. Refuses the first that does not fit."""
    used: Counter[str] = Counter()
    names: set[str] = set()
    kinds = tuple(ITEMS.values())
    for position, item in enumerate(items):
        if not isinstance(item, kinds):
            raise SceneError(f"expected an item such as a Wall, not {shown(item)}")
        try:
            check_name(item.name, names)
        except ParamError as error:
            raise ItemError(error.key, error.cause, position) from None
        if item.name:
            names.add(item.name)
        used.update(usage(item))
        if passed := excess(used):
            raise ItemError("", passed, position)
    return used


def check_references(items: Sequence[Item], by_name: dict[str, Item]) -> None:
    for position, item in enumerate(items):
        try:
            item.check_references(by_name)
        except ParamError as error:
            raise ItemError(error.key, error.cause, position) from None


def named(listed: Sequence[Item]) -> dict[str, Item]:
    """The items by name, grouped by kind, with names for those that have none."""
    given = {item.name for item in listed}
    free = {table: free_names(table, given) for table in ITEMS}
    named = (
        item if item.name else item.changed({"name": next(free[item.table])})
        for item in sorted(listed, key=_rank)
    )
    return {item.name: item for item in named}
