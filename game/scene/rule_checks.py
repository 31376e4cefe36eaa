"""Tries what a rule sets on the whole scene, so that what could not apply is refused early.

The rule has checked each setting alone, on the item that it names. That leaves settings of every
item of a kind, settings that are wrong only together, and the scene's limits.
"""

from typing import TYPE_CHECKING

from game.base.errors import SceneError
from game.scene.assignments import Assignment
from game.scene.items import ITEMS, Item, Rule
from game.scene.items.rule import CONSEQUENCES
from game.scene.messages import shown
from game.scene.table import ParamError, Table, params_of

if TYPE_CHECKING:
    from game.scene.scene import Scene


def rehearse(rule: Rule, scene: "Scene", only: Item | None = None) -> None:
    """Applies `then` and `otherwise` in turn, perhaps to `only` one item. Raises ParamError."""
    for key in CONSEQUENCES:
        for written, assignment in zip(getattr(rule, key), rule.assignments(key), strict=True):
            try:
                scene = _assigned(scene, assignment, only)
            except SceneError as error:
                raise ParamError(key, f"{shown(written)}: {error}") from None


def rehearse_again(rule: Rule, scene: "Scene", edited: Item | None) -> None:
    """Only as far as an edit could have changed the outcome, since a drag makes one a frame."""
    if rule.bears_on_limits:
        rehearse(rule, scene)
    elif edited and not rule.named.isdisjoint((edited.name, edited.table)):
        rehearse(rule, scene, edited)


def _assigned(scene: "Scene", assignment: Assignment, only: Item | None) -> "Scene":
    target, key, _ = assignment
    if only is not None:
        meant = target == only.name or (target == only.table and target not in scene)
        names: tuple[str, ...] = (only.name,) if meant else ()
    elif target in scene or target in ITEMS:
        names = scene.parts_named(target)
    else:
        table = getattr(scene, target) or Table.declared[target]()
        value = assignment.value(params_of(type(table))[key])
        return scene.with_table(target, table.changed({key: value}))
    for name in names:
        item = scene[name]
        try:
            changed = item.changed({key: assignment.value(params_of(type(item))[key])})
        except ParamError as error:
            raise ParamError(f"{name}.{error.key}", error.cause) from None
        scene = scene.with_item_replaced(name, changed)
    return scene
