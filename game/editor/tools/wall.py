"""Straight walls: drag for one segment, or click point after point."""

from dataclasses import dataclass, replace

from game.editor import puzzles, snapping
from game.editor.bench import Bench
from game.editor.geometry import between, distance, tidy
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.snapping import REACH, Spot, where
from game.editor.tools.tool import Gesture, Tool, measure
from game.scene.items import Wall
from game.scene.params import Vec


class WallTool(Tool):
    hint = "Drag to draw a wall, or click point after point. Shift snaps to 15°"

    def press(self, bench: Bench, pointer: Press) -> Gesture:
        start = snapping.wall_point(bench, pointer).point
        return _Segment(bench.scene.free_name(Wall.table), start, where(pointer))

    def draw(self, bench: Bench, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        return replace(overlay, snap=snapping.wall_point(bench, pointer).mark if pointer else None)


def _preview(overlay: Overlay, start: Vec, end: Spot, scale: float) -> Overlay:
    label = measure(start, end.point, scale)
    return replace(overlay, stroke=(start, end.point), label=label, snap=end.mark)


@dataclass(frozen=True)
class _Segment(Gesture):
    """The wall is in the scene from the first, so that the water meets it during the drag."""

    hint = "Let go to place it. Shift snaps to 15°, Ctrl snaps to nothing, Esc cancels"
    name: str
    start: Vec
    pressed_at: Vec

    def moved(self, bench: Bench, pointer: Pointer) -> Gesture:
        end = self._end(bench, pointer)
        if end is None:
            bench.abandon()
            return self
        # In a puzzle it reaches as far as the budget does, and the rest is refused.
        puzzle, length = bench.state.puzzle, distance(self.start, end.point)
        budget = puzzles.status(puzzle, bench.settled_scene).length if puzzle else None
        if budget and budget.most and snapping.DRAG * pointer.scale < budget.spare < length:
            self._build(bench, tidy(between(self.start, end.point, budget.spare / length)))
        self._build(bench, end.point)
        return self

    def released(self, bench: Bench, pointer: Pointer) -> Gesture | None:
        return None if self.name in bench.scene else _Chain(self.name, (self.start,))

    def draw(self, bench: Bench, pointer: Pointer, overlay: Overlay) -> Overlay:
        end = self._end(bench, pointer)
        return overlay if end is None else _preview(overlay, self.start, end, pointer.scale)

    def _build(self, bench: Bench, end: Vec) -> None:
        bench.put([Wall(name=self.name, points=(self.start, end))])
        bench.select([self.name])

    def _end(self, bench: Bench, pointer: Pointer) -> Spot | None:
        end = snapping.wall_point(bench, pointer, self.start)
        drawn = snapping.dragged(self.pressed_at, pointer) and end.point != self.start
        return end if drawn else None


@dataclass(frozen=True)
class _Chain(Gesture):
    """Goes on between clicks. The points placed so far are a wall in the scene."""

    hint = "Click the next point. Click the last again to finish, or the first to close"
    name: str
    points: tuple[Vec, ...]

    def released(self, bench: Bench, pointer: Pointer) -> Gesture | None:
        point = self._next(bench, pointer).point
        if point == self.points[-1]:
            return None
        if point == self.points[0] and len(self.points) > 2:
            bench.put([Wall(name=self.name, points=self.points, closed=True)])
            return None
        return self._with(bench, (*self.points, point))

    def refused(self, bench: Bench) -> Gesture | None:
        return self if len(self.points) > 1 else None

    def cancelled(self, bench: Bench) -> None:
        """Drops only the segment that was not yet placed."""

    def backed(self, bench: Bench) -> Gesture | None:
        if len(self.points) > 2:
            return self._with(bench, self.points[:-1])
        bench.abandon()
        return replace(self, points=self.points[:1]) if len(self.points) == 2 else None

    def draw(self, bench: Bench, pointer: Pointer, overlay: Overlay) -> Overlay:
        return _preview(overlay, self.points[-1], self._next(bench, pointer), pointer.scale)

    def _with(self, bench: Bench, points: tuple[Vec, ...]) -> Gesture:
        bench.put([Wall(name=self.name, points=points)])
        bench.select([self.name])
        return replace(self, points=points)

    def _next(self, bench: Bench, pointer: Pointer) -> Spot:
        first, last = self.points[0], self.points[-1]
        if not snapping.dragged(last, pointer):
            return Spot(last, joined=True)
        closing = len(self.points) > 2 and not pointer.ctrl
        if closing and distance(first, where(pointer)) <= REACH * pointer.scale:
            return Spot(first, joined=True)
        return snapping.wall_point(bench, pointer, last)
