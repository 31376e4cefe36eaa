"""Copies of items. The clipboard holds them as the text of a scene file."""

from collections.abc import Sequence
from dataclasses import replace

from game.base.errors import SceneError
from game.editor import geometry, picking, proportions
from game.editor.context import EditContext
from game.editor.inputs import Paste
from game.editor.transforms import Transform
from game.scene.data import scene_to_data
from game.scene.edits import Add, Edit
from game.scene.items import Item, Sprinkler, Wall, Water
from game.scene.params import Vec
from game.scene.reading import scene_from_text
from game.scene.scene import Scene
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
    points = (point for item in items for point in picking.key_points(item))
    return geometry.centre(geometry.box_around(points))


def as_seen(context: EditContext) -> tuple[Item, ...]:
    """The selection, changed so that copies start at the angles that it has turned to."""
    return tuple(_turned(item, picking.turn_of(context.sim, item)) for item in context.selected)


def _turned(item: Item, degrees: float) -> Item:
    if isinstance(item, Sprinkler) and degrees != item.angle % 360:
        return item.changed({"angle": Transform().angle(degrees)})
    if isinstance(item, Wall) and degrees:
        return Transform(degrees=degrees, about=item.hub).of(item)
    return item


def add_copies(context: EditContext, items: Sequence[Item], shift: Vec) -> None:
    """Adds them and selects them. A name that is taken gives way to a numbered one."""
    before = context.scene
    copies = [Transform(shift).of(item) for item in items]
    copies.sort(key=lambda item: item.name in before)  # a new number must not take a kept name
    edits: list[Edit] = [
        Add(replace(item, name="") if item.name in before else item) for item in copies
    ]
    if before.liquid is None and any(isinstance(item, Water) for item in items):
        edits.insert(0, Add(proportions.fitting_liquid(before)))
    context.apply(edits)
    context.select(item.name for item in context.scene.items if item.name not in before)
