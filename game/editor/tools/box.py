"""Items that are a box: drag a box, or click for one of an ordinary size."""

from dataclasses import dataclass, replace

from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.tools.handles import box_from, box_label
from game.editor.tools.tool import Gesture, PlacingTool, new_item
from game.scene import geometry, proportions
from game.scene.items import Item
from game.scene.params import Vec


class BoxTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return _Box(self.kind, snapping.place(context, pointer), snapping.where(pointer))


@dataclass(frozen=True)
class _Box(Gesture):
    hint = "Let go to place it. Esc cancels"
    kind: type[Item]
    corner: Vec
    pressed_at: Vec

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        if snapping.dragged(self.pressed_at, pointer):
            item = self._item(context, pointer)
            if not item.poured:  # which is done once, when its size is known
                context.place(item)
        return self

    def released(self, context: EditContext, pointer: Pointer) -> None:
        context.place(self._item(context, pointer))

    def refused(self, context: EditContext) -> None:
        context.abandon()

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        item = self._item(context, pointer)
        ghost = None if item.name in context.scene else item
        return replace(overlay, ghost=ghost, label=box_label(item.shape.extent(item), pointer))

    def _item(self, context: EditContext, pointer: Pointer) -> Item:
        scene, key = context.settled_scene, self.kind.shape.keys[0]
        if snapping.dragged(self.pressed_at, pointer):
            direction = geometry.heading(geometry.minus(snapping.where(pointer), self.pressed_at))
            box = box_from(context, self.corner, pointer)
            return new_item(self.kind, scene, {key: box}, direction)
        side = proportions.ordinary_side(scene)
        if context.state.puzzle:
            side = proportions.largest_fan_side(context.state.puzzle)
        return new_item(self.kind, scene, {key: geometry.box_at(self.corner, side, side)})
