"""The edits that turn one scene into another. Undo, cancelling and reloading are made of these."""

from collections.abc import Iterable, Iterator
from typing import Any

from game.scene import references
from game.scene.edits import Add, Edit, Remove, Set
from game.scene.items import ITEMS, Item
from game.scene.scene import SETTINGS, Scene
from game.scene.table import Table


def changed_values(old: Table, new: Table) -> dict[str, Any]:
    before = old.values()
    return {key: value for key, value in new.values().items() if value != before[key]}


def edits_between(old: Scene, new: Scene) -> tuple[Edit, ...]:
    """Whatever the two share is left alone, so that its water and its rotor go on."""
    if old is new:
        return ()
    kept = _kept(old, new)
    gone = removals(item for item in old.items if item.name not in kept)
    return (*gone, *_table_edits(old, new), *_item_edits(old, new, kept))


def removals(items: Iterable[Item]) -> list[Edit]:
    """Those that name others go first, or they would be gone before their turn."""
    kinds = list(ITEMS)
    ordered = sorted(
        items, key=lambda item: -kinds.index(item.table) - 1 if item.references() else 0
    )
    return [Remove(item.name) for item in ordered]


def _kept(old: Scene, new: Scene) -> set[str]:
    """The names of the items that can stay: of the same kind in both, and in the same order."""
    places = {item.name: place for place, item in enumerate(old.items)}
    kept, last = set(), -1
    for item in new.items:
        place = places.get(item.name, -1)
        if place > last and type(old.items[place]) is type(item):
            kept.add(item.name)
            last = place
    for item in old.naming_items():  # each after those that it is bound to
        if references.among(item, kept) is None:
            kept.discard(item.name)
    return kept


def _table_edits(old: Scene, new: Scene) -> Iterator[Edit]:
    if values := changed_values(old, new):
        yield Set(Scene.table, values)
    for name in SETTINGS:
        before, after = getattr(old, name), getattr(new, name)
        if before is None and after is not None:
            yield Add(after)
        elif after is None and before is not None:
            yield Remove(name)
        elif before != after:
            yield Set(name, changed_values(before, after))


def _item_edits(old: Scene, new: Scene, kept: set[str]) -> Iterator[Edit]:
    left = {item.name: item for item in old.items}  # as the removals leave them
    left |= {item.name: references.among(item, kept) or item for item in old.naming_items()}
    last = {item.table for item in new.naming_items()}  # after the kinds that they name
    previous: Item | None = None
    place = 0
    for item in sorted(new.items, key=lambda item: item.table in last) if last else new.items:
        place = place + 1 if type(item) is type(previous) else 0
        previous = item
        if item.name not in kept:
            yield Add(item, place)
        elif left[item.name] is not item and (values := changed_values(left[item.name], item)):
            yield Set(item.name, values)
