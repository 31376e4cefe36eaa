"""What every tool, and every gesture that a tool starts, answers to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Annotation, Overlay
from game.scene import geometry
from game.scene.items import Item
from game.scene.params import Vec
from game.scene.placing import ToolSpec
from game.scene.scene import Scene


@dataclass(frozen=True)
class Gesture:
    """Something under way, such as a drag: one undo step.

    It is immutable, so that a snapshot can hold it. Each event gives the gesture that follows, or
    None when it is over. If an event raises SceneError, the gesture stays as it was.
    """

    hint = ""  # for the status line; empty keeps the tool's

    def moved(self, context: EditContext, pointer: Pointer) -> "Gesture":
        return self

    def released(self, context: EditContext, pointer: Pointer) -> "Gesture | None":
        return None

    def refused(self, context: EditContext) -> "Gesture | None":
        """The release was refused. What had been accepted until then stays."""
        return None

    def finished(self, context: EditContext) -> None:
        """It was ended between clicks, as by Enter or by picking another tool."""

    def cancelled(self, context: EditContext) -> None:
        context.abandon()

    def backed(self, context: EditContext) -> "Gesture | None":
        """Undo or Delete was pressed in the middle of it."""
        context.abandon()
        return None

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return overlay


class Tool:
    """Holds no state: that is in the edit context and in the gestures."""

    def press(self, context: EditContext, pointer: Press) -> Gesture | None:
        raise NotImplementedError

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        """Adds what it shows between gestures."""
        return overlay


@dataclass(frozen=True)
class PlacingTool(Tool):
    """A tool that makes items of one kind."""

    kind: type[Item]
    spec: ToolSpec


def new_item(kind: type[Item], scene: Scene, place: dict[str, Any], direction: float = 90) -> Item:
    """An item at a place, with a free name and values that suit the scene."""
    values = kind.starting_values(scene, direction) | place
    return kind(name=scene.free_name(kind.table), **values).suited_to(scene)


@dataclass(frozen=True)
class Draft:
    """The item that a path being drawn becomes."""

    kind: type[Item]
    name: str

    @classmethod
    def of(cls, kind: type[Item], scene: Scene) -> "Draft":
        return cls(kind, scene.free_name(kind.table))

    def put(self, context: EditContext, points: Sequence[Vec], *, closed: bool = False) -> None:
        context.place(self.kind(name=self.name, **self.kind.shape.from_path(points, closed)))


def metres(length: float, scale: float) -> str:
    """A length with as many decimals as the pointer can tell apart."""
    return f"{length:.{max(geometry.decimals_for(scale), 0)}f} m"


def measure(start: Vec, end: Vec, scale: float) -> Annotation:
    offset = geometry.minus(end, start)
    return Annotation(
        end, f"{metres(geometry.norm(offset), scale)}  {geometry.heading(offset):.1f}°"
    )
