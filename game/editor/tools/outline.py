"""A body of any shape: drag freehand, or click point after point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.snapping import where
from game.editor.tools.pen import simplified, smoothed
from game.editor.tools.polyline import next_point, preview
from game.editor.tools.tool import Gesture, PlacingTool, new_item
from game.scene import geometry
from game.scene.body_geometry import crosses_itself, signed_area
from game.scene.geometry import distance
from game.scene.items import Item
from game.scene.params import Vec

_SAMPLE_GAP = 3  # pixels
_TOLERANCE = 1.0  # pixels; coarser than the pen's, since every corner of a body costs time
_NEARLY_CLOSED = 0.12  # of its length: a smaller gap between its ends is closed
_CORNER = 1e-9  # of an edge: two that meet no further from an end only share a corner


class OutlineTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return _Freehand(self.kind, (where(pointer),))


def _place(context: EditContext, kind: type[Item], points: Sequence[Vec], closed: bool) -> None:
    context.place(new_item(kind, context.scene, kind.shape.from_path(points, closed)))


def _loops(polygon: Sequence[Vec]) -> Iterator[list[Vec]]:
    """The two that a polygon falls into at each place where it crosses itself."""
    for (start, first), (end, second) in combinations(enumerate(geometry.edges(polygon)), 2):
        at = geometry.meeting(first, second)
        if at and all(_CORNER < fraction < 1 - _CORNER for fraction in at):
            crossing = geometry.tidy(geometry.between(*first, at[0]))
            yield [crossing, *polygon[start:end]]
            yield [crossing, *polygon[end:], *polygon[:start]]


def _trimmed(samples: Sequence[Vec]) -> Sequence[Vec] | None:
    """A stroke that came round, without its overlap: no one stops right on the start."""
    ends = len(samples) // 4 + 1
    pairs = product(range(ends), range(len(samples) - ends, len(samples)))
    gap, first, last = min((distance(samples[a], samples[b]), a, b) for a, b in pairs)
    loop = samples[first : last + 1]
    return loop if gap < _NEARLY_CLOSED * geometry.path_length(loop) else None


def _untangled(polygon: Sequence[Vec]) -> Sequence[Vec]:
    """The polygon or, if it crosses itself, its largest loop that does not."""
    loops = [loop for loop in _loops(polygon) if not crosses_itself(loop)]
    return max(loops, key=lambda loop: abs(signed_area(loop)), default=polygon)


@dataclass(frozen=True)
class _Freehand(Gesture):
    hint = "Come back to the start for a solid, or let go before for a thin hull"
    kind: type[Item]
    samples: tuple[Vec, ...]

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        gap = _SAMPLE_GAP if len(self.samples) > 1 else snapping.DRAG
        if distance(where(pointer), self.samples[-1]) <= gap * pointer.scale:
            return self
        return replace(self, samples=(*self.samples, where(pointer)))

    def released(self, context: EditContext, pointer: Pointer) -> Gesture | None:
        if len(self.samples) == 1:
            return _Corners(self.kind, (snapping.place(context, pointer),))
        loop, scale = _trimmed(self.samples), pointer.scale
        curve = simplified(smoothed(loop or self.samples, scale), _TOLERANCE * scale)
        path = [snapping.to_pixel(point, scale / 10) for point in curve]
        closed = loop is not None and len(path) > 2 and signed_area(path) != 0
        _place(context, self.kind, _untangled(path) if closed else path, closed)
        return None

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, stroke=(*self.samples, where(pointer)))


@dataclass(frozen=True)
class _Corners(Gesture):
    """Goes on between clicks. Nothing is in the scene until the end, or it would fall."""

    hint = "Click the next point. Click the first for a solid, or the last again for a thin hull"
    kind: type[Item]
    points: tuple[Vec, ...]

    def released(self, context: EditContext, pointer: Pointer) -> Gesture | None:
        point = next_point(context, pointer, self.points).point
        if point == self.points[-1]:
            self.finished(context)
        elif point == self.points[0] and len(self.points) > 2:
            _place(context, self.kind, self.points, closed=True)
        else:
            return replace(self, points=(*self.points, point))
        return None

    def finished(self, context: EditContext) -> None:
        if len(self.points) > 1:
            _place(context, self.kind, self.points, closed=False)

    def refused(self, context: EditContext) -> Gesture:
        return self

    def backed(self, context: EditContext) -> Gesture | None:
        return replace(self, points=self.points[:-1]) if len(self.points) > 1 else None

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        end = next_point(context, pointer, self.points)
        overlay = preview(overlay, self.points[-1], end, pointer.scale)
        return replace(overlay, stroke=(*self.points, end.point))
