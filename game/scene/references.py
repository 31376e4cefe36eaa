"""Items that name other items, as a hinge names its body. No name is ever left dangling."""

from collections.abc import Container, Mapping, Sequence

from game.scene.items import Item


def renamed(item: Item, names: Mapping[str, str]) -> Item:
    """The item, naming by its new name each one whose old name is in `names`."""
    return item.renaming(names) if any(name in names for *_, name in item.references()) else item


def among(item: Item, present: Container[str]) -> Item | None:
    """What is left of an item when only these others are: None if it is bound to a missing one."""
    lost = [(declared, name) for _, declared, name in item.references() if name not in present]
    if any(declared.binding for declared, _ in lost):
        return None
    return item.renaming({name: None for _, name in lost}) if lost else item


def self_contained(items: Sequence[Item]) -> list[Item]:
    """What is left of these, in a scene's order, when every other item is gone.

    One pass is enough, since a kind is only ever bound to one that is listed before it.
    """
    present = {item.name for item in items}
    for item in items:
        if among(item, present) is None:
            present.remove(item.name)
    return [left for item in items if (left := among(item, present))]
