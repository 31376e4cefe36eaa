"""Grabbing a body while time runs. It keeps its speed when it is let go, so it can be thrown."""

from dataclasses import dataclass

from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer
from game.editor.tools.handles import Drag
from game.scene.edits import Grab
from game.scene.params import Vec


@dataclass(frozen=True)
class Pull(Drag):
    """It changes the run and not the scene, so there is nothing to undo."""

    hint = "Let go to throw it. To move where it starts, pause first"
    name: str
    at: Vec  # the point that is held, where it is at the start
    on_click: tuple[str, ...]  # the selection if it turns out not to be a drag

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        ticks = context.grip_ticks
        start = [Grab(self.name, self.at, self.pressed_at)] if self.pressed_at and ticks else []
        context.apply([*start, Grab(self.name, self.at, snapping.where(pointer), ticks)])

    def released(self, context: EditContext, pointer: Pointer) -> None:
        if self.pressed_at:
            context.select(self.on_click)
        self.cancelled(context)

    def refused(self, context: EditContext) -> None:
        self.cancelled(context)

    def backed(self, context: EditContext) -> None:
        self.cancelled(context)

    def cancelled(self, context: EditContext) -> None:
        if self.pressed_at is None and self.name in context.scene:
            context.apply([Grab(self.name)])
