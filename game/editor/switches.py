"""Switches: buttons in the scene that open and shut a gate, whatever tool is in hand.

A wall, drain, fan or attractor has one while it is off, and for good if the scene lists its `on`
under `controls`. Emitters have none: a click on one has always picked it up.
"""

from game.editor.context import EditContext
from game.editor.inputs import Pointer
from game.editor.overlay import Handle
from game.editor.snapping import REACH, where
from game.scene import geometry
from game.scene.edits import Set
from game.scene.items import Item, Source
from game.scene.params import Vec
from game.scene.scene import Scene
from game.scene.shapes import Polyline

_MOST = 100


class Switches:
    def __init__(self, context: EditContext) -> None:
        self._context = context
        self._found: tuple[Scene | None, list[Item]] = None, []

    def handles(self, pointer: Pointer | None) -> tuple[Handle, ...]:
        hot = self._at(pointer) if pointer else None
        return tuple(
            Handle("on" if item.in_effect("on") else "off", self._place(item), hot=item is hot)
            for item in self._items()
        )

    def press(self, pointer: Pointer) -> bool:
        """Returns whether a switch was there. It goes by the run, which a rule may have set."""
        if item := self._at(pointer):
            self._context.apply([Set(item.name, {"on": not item.in_effect("on")})])
        return item is not None

    def _items(self) -> list[Item]:
        scene = self._context.sim.running_scene
        if self._found[0] is not scene:
            listed = {
                entry.removesuffix(".on") for entry in scene.controls if entry.endswith(".on")
            }
            found = (
                item
                for item in scene.items
                if not getattr(item, "on", True) or (item.name in listed and hasattr(item, "on"))
            )
            self._found = scene, [item for item in found if not isinstance(item, Source)][:_MOST]
        return [] if self._context.state.puzzle else self._found[1]

    def _at(self, pointer: Pointer) -> Item | None:
        def gap(item: Item) -> float:
            return geometry.distance(self._place(item), where(pointer))

        nearest = min(self._items(), key=gap, default=None)
        return nearest if nearest and gap(nearest) <= 1.25 * REACH * pointer.scale else None

    def _place(self, item: Item) -> Vec:
        """The middle of a wall, or of the top of anything else."""
        if isinstance(item.shape, Polyline):
            lines = item.shape.lines(item, self._context.poses)
            return geometry.between(*lines[len(lines) // 2], 0.5)
        box = item.shape.extent(item)
        return geometry.centre(box)[0], box[3]
