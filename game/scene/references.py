"""Items that name other items, as a hinge names its body. No name is ever left dangling."""

from collections.abc import Container, Mapping

from game.scene.items import Item
from game.scene.params import ParamError, shown, suggestion


def check_references(item: Item, by_name: Mapping[str, Item]) -> None:
    for key, declared, name in item.references():
        if name not in by_name or by_name[name].table not in declared.tables:
            known = [each.name for each in by_name.values() if each.table in declared.tables]
            kinds = " or ".join(declared.tables)
            raise ParamError(key, f"no {kinds} is named {shown(name)}; {suggestion(name, known)}")


def renamed(item: Item, names: Mapping[str, str]) -> Item:
    """The item, naming by its new name each one whose old name is in `names`."""
    values = {key: names[name] for key, _, name in item.references() if name in names}
    return item.changed(values) if values else item


def among(item: Item, present: Container[str]) -> Item | None:
    """What is left of an item when only these others are: None if it is bound to a missing one."""
    lost = {key: declared for key, declared, name in item.references() if name not in present}
    if any(declared.binding for declared in lost.values()):
        return None
    return item.changed(dict.fromkeys(lost)) if lost else item
