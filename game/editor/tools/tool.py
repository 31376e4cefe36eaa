"""What every tool, and every gesture that a tool starts, answers to."""

from dataclasses import dataclass

from game.editor import geometry
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Annotation, Overlay
from game.scene.params import Vec


@dataclass(frozen=True)
class Gesture:
    """Something under way, such as a drag: one undo step.

    It is immutable, so that a snapshot can hold it. Each event gives the gesture that follows, or
    None when it is over. If an event raises SceneError, the gesture stays as it was.
    """

    hint = ""

    def moved(self, context: EditContext, pointer: Pointer) -> "Gesture":
        return self

    def released(self, context: EditContext, pointer: Pointer) -> "Gesture | None":
        return None

    def refused(self, context: EditContext) -> "Gesture | None":
        """The release was refused. What had been accepted until then stays."""
        return None

    def cancelled(self, context: EditContext) -> None:
        context.abandon()

    def backed(self, context: EditContext) -> "Gesture | None":
        """Undo or Delete was pressed in the middle of it."""
        context.abandon()
        return None

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return overlay


class Tool:
    """Holds no state: that is in the bench and in the gestures."""

    hint = ""

    def press(self, context: EditContext, pointer: Press) -> Gesture | None:
        raise NotImplementedError

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        """Adds what it shows between gestures."""
        return overlay


def metres(length: float, scale: float) -> str:
    """A length with as many decimals as the pointer can tell apart."""
    return f"{length:.{max(geometry.decimals_for(scale), 0)}f} m"


def measure(start: Vec, end: Vec, scale: float) -> Annotation:
    offset = geometry.minus(end, start)
    return Annotation(
        end, f"{metres(geometry.norm(offset), scale)}  {geometry.heading(offset):.1f}°"
    )
