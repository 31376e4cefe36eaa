"""Items that are a point: press to place one, and drag to set its first arrow."""

from dataclasses import replace

from game.editor import aiming, snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.tools.handles import MoveTip
from game.editor.tools.tool import Gesture, PlacingTool, new_item
from game.scene.items import Item


class PointTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        item = self._item(context, pointer)
        context.place(item)
        arrows = aiming.arrows(item)
        return (
            MoveTip(context.hold([item]), arrows[0], pressed_at=snapping.where(pointer))
            if arrows
            else Gesture()
        )

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        if pointer is None:
            return overlay
        ghost = self._item(context, pointer)
        return replace(overlay, ghost=ghost, aims=aiming.paths(context, ghost))

    def _item(self, context: EditContext, pointer: Pointer) -> Item:
        place = {self.kind.shape.keys[0]: snapping.place(context, pointer)}
        return new_item(self.kind, context.scene, place)
