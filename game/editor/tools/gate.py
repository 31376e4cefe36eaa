"""Gates: walls that have a switch."""

from dataclasses import dataclass, replace

from game.base.errors import SceneError
from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.tools.polyline import PolylineTool
from game.editor.tools.tool import Gesture, Tool, measure
from game.scene.edits import Set
from game.scene.items import Wall
from game.scene.listing import free_names
from game.scene.params import Vec
from game.scene.scene import Scene

_COLOR = "#ff9f5a"


class GateTool(Tool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        name = next(free_names("gate", context.scene))
        return _Gate(name, snapping.wall_point(context, pointer).point, snapping.where(pointer))

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        return PolylineTool(Wall, Wall.tools[0]).draw(context, pointer, overlay)


@dataclass(frozen=True)
class _Gate(Gesture):
    hint = "Let go to place it. Its button opens and shuts it"
    name: str
    start: Vec
    pressed_at: Vec

    def released(self, context: EditContext, pointer: Pointer) -> None:
        end = snapping.wall_point(context, pointer, self.start).point
        if snapping.dragged(self.pressed_at, pointer) and end != self.start:
            context.place(Wall(name=self.name, points=(self.start, end), color=_COLOR))
            _give_switch(context, self.name)
            return
        clicked = context.picker.item_at(self.pressed_at, snapping.REACH * pointer.scale)
        if clicked is None or not isinstance(context.scene[clicked], Wall):
            raise SceneError("Drag to draw a gate, or click a wall to make it one")
        _give_switch(context, clicked)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        end = snapping.wall_point(context, pointer, self.start)
        label = measure(self.start, end.point, pointer.scale)
        return replace(overlay, stroke=(self.start, end.point), label=label, snap=end.mark)


def _give_switch(context: EditContext, name: str) -> None:
    context.apply([Set(Scene.table, {"controls": (*context.scene.controls, f"{name}.on")})])
