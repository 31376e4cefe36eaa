"""Copies of items. The clipboard holds them as the text of a scene file."""

from collections.abc import Sequence
from dataclasses import replace

from game.base.errors import SceneError
from game.editor import assemblies
from game.editor.context import EditContext
from game.editor.inputs import Paste
from game.editor.masses import adding_liquid
from game.scene import geometry, references
from game.scene.data import scene_to_data
from game.scene.edits import Add, Edit
from game.scene.items import ITEMS, Item
from game.scene.listing import free_names
from game.scene.params import Vec
from game.scene.reading import scene_from_text
from game.scene.scene import Scene
from game.scene.transform import Transform
from game.scene.writing import scene_to_text


def text_of(items: Sequence[Item]) -> str:
    return scene_to_text(Scene(items=items))


def paste_of(text: str) -> Paste:
    """The input that pastes this text. Only its items go in, so nothing else reaches a replay."""
    items = scene_from_text(text, "the clipboard").items
    if not items:
        raise SceneError("There is nothing to paste: copy some items first")
    return Paste(scene_to_data(Scene(items=items)))


def middle_of(items: Sequence[Item]) -> Vec:
    points = [point for item in items for point in item.shape.points(item)]
    return geometry.centre(geometry.box_around(points)) if points else geometry.ORIGIN


def as_seen(context: EditContext) -> tuple[Item, ...]:
    """What a copy of the selection holds: its items and their joints, as they stand now."""
    items = context.selected
    items += assemblies.joints_within(context.scene, items)
    seen = [item.shape.as_seen(item, context.poses) for item in items]
    in_order = sorted(seen, key=lambda item: list(ITEMS).index(item.table))
    left = {item.name: item for item in references.self_contained(in_order)}
    return tuple(left[item.name] for item in items if item.name in left)


def add_copies(context: EditContext, items: Sequence[Item], shift: Vec) -> None:
    """Adds them and selects them. A name that is taken gives way to a numbered one."""
    before = context.scene
    copies = [Transform(shift).of(item) for item in items]
    copies.sort(key=lambda item: item.name in before)  # a new number must not take a kept name
    edits: list[Edit] = []
    if before.liquid is None and any(item.needs_liquid for item in items):
        edits += adding_liquid(before)
    named = {name for item in copies for *_, name in item.references()}
    taken = {item.name for item in (*before.items, *copies)}
    fresh: dict[str, str] = {}  # a copy that another names needs its number beforehand
    for item in copies:
        if item.name in named and item.name in before:
            fresh[item.name] = next(free_names(item.table, taken))
            taken.add(fresh[item.name])
    for item in sorted(copies, key=lambda item: item.name not in named):
        name = fresh.get(item.name, "") if item.name in before else item.name
        edits.append(Add(replace(references.renamed(item, fresh), name=name)))
    context.apply(edits)
    context.select(item.name for item in context.scene.items if item.name not in before)
