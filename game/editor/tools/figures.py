"""Rectangles, circles and arcs: drag one out, or click for one of an ordinary size."""

from dataclasses import dataclass, replace
from typing import Any

from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Annotation, Overlay
from game.editor.snapping import where
from game.editor.tools.handles import box_label
from game.editor.tools.tool import Gesture, PlacingTool, measure, metres, new_item
from game.scene import geometry, proportions
from game.scene.geometry import distance, minus, plus, tidy
from game.scene.items import Item
from game.scene.params import Box, Vec

_STRAIGHT = 0.1  # of its length: a drag that strays less from its chord is straight
_LEAST = 2  # pixels, for a side or a radius


@dataclass(frozen=True)
class FigureDrag(Gesture):
    """A drag that sizes a new item. Until it has begun, the size is an ordinary one."""

    hint = "Let go to place it. Esc cancels"
    kind: type[Item]
    start: Vec
    trail: tuple[Vec, ...]  # where the pointer has been, from the press on

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        if len(self.trail) == 1 and not snapping.dragged(self.trail[0], pointer):
            return self
        drag = replace(self, trail=(*self.trail, where(pointer)))
        if not self.kind.shape.drifts:  # one that would fall waits for the release
            context.place(drag.item(context, pointer))
        return drag

    def released(self, context: EditContext, pointer: Pointer) -> None:
        context.place(self.item(context, pointer))

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        item = self.item(context, pointer)
        ghost = None if item.name in context.scene else item
        return replace(overlay, ghost=ghost, label=self.label(context, pointer))

    def item(self, context: EditContext, pointer: Pointer) -> Item:
        return new_item(self.kind, context.settled_scene, self.place(context, pointer))

    def ordinary(self, context: EditContext) -> float:
        """The size of one made by a click; 0 once this is a drag."""
        return proportions.ordinary_side(context.settled_scene) if len(self.trail) == 1 else 0.0

    def radius(self, context: EditContext, pointer: Pointer) -> float:
        reach = max(distance(self.start, snapping.place(context, pointer)), _LEAST * pointer.scale)
        return self.ordinary(context) / 2 or round(reach, geometry.decimals_for(pointer.scale))

    def place(self, context: EditContext, pointer: Pointer) -> dict[str, Any]:
        raise NotImplementedError

    def label(self, context: EditContext, pointer: Pointer) -> Annotation:
        radius = metres(self.radius(context, pointer), pointer.scale)
        return Annotation(where(pointer), f"radius {radius}")


class _Rectangle(FigureDrag):
    def place(self, context: EditContext, pointer: Pointer) -> dict[str, Any]:
        return self.kind.shape.from_path(geometry.corners(self._box(context, pointer)), True)

    def label(self, context: EditContext, pointer: Pointer) -> Annotation:
        return box_label(self._box(context, pointer), pointer)

    def _box(self, context: EditContext, pointer: Pointer) -> Box:
        if side := self.ordinary(context):
            return geometry.box_at(self.start, side, side)
        x, y = minus(snapping.wall_point(context, pointer).point, self.start)
        least = max(abs(x), abs(y)) if pointer.shift else 0.0
        least = max(least, round(_LEAST * pointer.scale, geometry.decimals_for(pointer.scale)))
        x, y = (max(abs(side), least) * (-1 if side < 0 else 1) for side in (x, y))
        return geometry.box_around((self.start, tidy(plus(self.start, (x, y)))))


class _Circle(FigureDrag):
    def place(self, context: EditContext, pointer: Pointer) -> dict[str, Any]:
        return self.kind.shape.from_circle(self.start, self.radius(context, pointer))


class _Arc(FigureDrag):
    """It bulges as far as the drag did. A straight drag gives a half circle that hangs below."""

    def place(self, context: EditContext, pointer: Pointer) -> dict[str, Any]:
        start, end = self._ends(context, pointer)
        chord, length = minus(end, start), distance(start, end)
        strays = (geometry.cross(minus(point, start), chord) / length for point in self.trail)
        sag = max(strays, key=abs)
        if abs(sag) < max(_STRAIGHT * length, snapping.REACH * pointer.scale):
            sag = length / 2 if chord[0] >= 0 else -length / 2
        return self.kind.shape.from_path(geometry.arc(start, end, sag), False)

    def label(self, context: EditContext, pointer: Pointer) -> Annotation:
        return measure(*self._ends(context, pointer), pointer.scale)

    def _ends(self, context: EditContext, pointer: Pointer) -> tuple[Vec, Vec]:
        if side := self.ordinary(context):
            return tidy(plus(self.start, (-side, 0))), tidy(plus(self.start, (side, 0)))
        end = snapping.wall_point(context, pointer, self.start).point
        apart = tidy(plus(self.start, (_LEAST * pointer.scale, 0)))
        return self.start, apart if end == self.start else end


class RectangleTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        start = snapping.wall_point(context, pointer).point
        return _Rectangle(self.kind, start, (where(pointer),))


class CircleTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return _Circle(self.kind, snapping.place(context, pointer), (where(pointer),))


class ArcTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return _Arc(self.kind, snapping.wall_point(context, pointer).point, (where(pointer),))
