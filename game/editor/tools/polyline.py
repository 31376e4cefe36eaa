"""Straight segments: drag for one segment, or click point after point."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from game.editor import puzzles, snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.snapping import REACH, Spot, where
from game.editor.tools.tool import Draft, Gesture, PlacingTool, measure
from game.scene.geometry import between, distance, tidy
from game.scene.params import Vec


class PolylineTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        start = snapping.wall_point(context, pointer).point
        return _Segment(Draft.of(self.kind, context.scene), start, where(pointer))

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        return replace(
            overlay, snap=snapping.wall_point(context, pointer).mark if pointer else None
        )


def next_point(context: EditContext, pointer: Pointer, points: Sequence[Vec]) -> Spot:
    """Where a click puts the point after these. Near the first or the last, it is that one."""
    first, last = points[0], points[-1]
    if not snapping.dragged(last, pointer):
        return Spot(last, joined=True)
    closing = len(points) > 2 and not pointer.ctrl
    if closing and distance(first, where(pointer)) <= REACH * pointer.scale:
        return Spot(first, joined=True)
    return snapping.wall_point(context, pointer, last)


def preview(overlay: Overlay, start: Vec, end: Spot, scale: float) -> Overlay:
    label = measure(start, end.point, scale)
    return replace(overlay, stroke=(start, end.point), label=label, snap=end.mark)


@dataclass(frozen=True)
class _Segment(Gesture):
    """The wall is in the scene from the first, so that the water meets it during the drag."""

    hint = "Let go to place it. Shift snaps to 15°, Ctrl snaps to nothing, Esc cancels"
    draft: Draft
    start: Vec
    pressed_at: Vec

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        end = self._end(context, pointer)
        if end is None:
            context.abandon()
            return self
        # In a puzzle it reaches as far as the budget does, and the rest is refused.
        puzzle, length = context.state.puzzle, distance(self.start, end.point)
        budget = puzzles.status(puzzle, context.settled_scene).length if puzzle else None
        if budget and budget.most and snapping.DRAG * pointer.scale < budget.spare < length:
            self._build(context, tidy(between(self.start, end.point, budget.spare / length)))
        self._build(context, end.point)
        return self

    def released(self, context: EditContext, pointer: Pointer) -> Gesture | None:
        return None if self.draft.name in context.scene else _Chain(self.draft, (self.start,))

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        end = self._end(context, pointer)
        return overlay if end is None else preview(overlay, self.start, end, pointer.scale)

    def _build(self, context: EditContext, end: Vec) -> None:
        self.draft.put(context, (self.start, end))

    def _end(self, context: EditContext, pointer: Pointer) -> Spot | None:
        end = snapping.wall_point(context, pointer, self.start)
        drawn = snapping.dragged(self.pressed_at, pointer) and end.point != self.start
        return end if drawn else None


@dataclass(frozen=True)
class _Chain(Gesture):
    """Goes on between clicks. The points placed so far are a wall in the scene."""

    hint = "Click the next point. Click the last again to finish, or the first to close"
    draft: Draft
    points: tuple[Vec, ...]

    def released(self, context: EditContext, pointer: Pointer) -> Gesture | None:
        point = next_point(context, pointer, self.points).point
        if point == self.points[-1]:
            return None
        if point == self.points[0] and len(self.points) > 2:
            self.draft.put(context, self.points, closed=True)
            return None
        return self._with(context, (*self.points, point))

    def refused(self, context: EditContext) -> Gesture | None:
        return self if len(self.points) > 1 else None

    def cancelled(self, context: EditContext) -> None:
        """Drops only the segment that was not yet placed."""

    def backed(self, context: EditContext) -> Gesture | None:
        if len(self.points) > 2:
            return self._with(context, self.points[:-1])
        context.abandon()
        return replace(self, points=self.points[:1]) if len(self.points) == 2 else None

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return preview(
            overlay, self.points[-1], next_point(context, pointer, self.points), pointer.scale
        )

    def _with(self, context: EditContext, points: tuple[Vec, ...]) -> Gesture:
        self.draft.put(context, points)
        return replace(self, points=points)
