"""Freehand walls, smoothed and simplified."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Annotation, Overlay
from game.editor.snapping import REACH, Spot, where
from game.editor.tools.tool import Draft, Gesture, PlacingTool, metres
from game.scene import geometry
from game.scene.geometry import between, distance
from game.scene.params import Vec

# All in pixels.
_SAMPLE_GAP = 3  # nearer samples hold only the roughness of the pixels
_TREMOR = 24  # a wobble over less than this is the hand's, and is averaged away
_TOLERANCE = 0.6  # how far the wall may lie from the smooth curve
_REFRESH = 20  # of drawing between two edits of the wall, which keeps replays short

_LOOSE_SAMPLES = 80  # more are settled, so that a long stroke costs no more a move than a short


def smoothed(samples: Sequence[Vec], scale: float) -> list[Vec]:
    """Averages out tremor, then rounds the corners by Chaikin's rule. The ends stay put."""
    points = list(samples)
    for _ in range(3):
        middles = [
            between(point, between(before, after, 0.5), 0.5)
            if distance(before, after) < _TREMOR * scale
            else point
            for before, point, after in zip(points, points[1:], points[2:], strict=False)
        ]
        points = [points[0], *middles, points[-1]]
    for _ in range(2):
        cuts = [between(a, b, part) for a, b in pairwise(points) for part in (0.25, 0.75)]
        points = [points[0], *cuts, points[-1]]
    return points


def simplified(points: Sequence[Vec], tolerance: float) -> list[Vec]:
    """Keeps the points that matter, by the method of Ramer, Douglas and Peucker."""
    kept, ends = [0], [len(points) - 1]
    while ends:
        a, b = points[kept[-1]], points[ends[-1]]
        gaps = (
            (distance(geometry.nearest_on(a, b, points[at]), points[at]), at)
            for at in range(kept[-1] + 1, ends[-1])
        )
        gap, farthest = max(gaps, default=(0.0, 0))
        if gap > tolerance:
            ends.append(farthest)
        else:
            kept.append(ends.pop())
    return [points[at] for at in kept]


def _curve(samples: Sequence[Vec], scale: float) -> tuple[Vec, ...]:
    points = simplified(smoothed(samples, scale), _TOLERANCE * scale)
    return (samples[0], *(snapping.to_pixel(p, scale / 10) for p in points[1:-1]), samples[-1])


class PenTool(PlacingTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        start = _spot(context, pointer).point
        return _Stroke(Draft.of(self.kind, context.scene), (), (start,), start)

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        return replace(overlay, snap=_spot(context, pointer).mark if pointer else None)


def _spot(context: EditContext, pointer: Pointer) -> Spot:
    end = snapping.join(context, pointer, where(pointer))
    return Spot(end or snapping.to_pixel(where(pointer), pointer.scale), joined=end is not None)


@dataclass(frozen=True)
class _Stroke(Gesture):
    hint = "Let go to finish, or come back to the start to close the shape"
    draft: Draft
    settled: tuple[Vec, ...]  # the wall's points before the first sample
    samples: tuple[Vec, ...]
    built_to: Vec  # where the wall in the scene ends

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        point, scale = snapping.to_pixel(where(pointer), pointer.scale), pointer.scale
        if distance(point, self.samples[-1]) < _SAMPLE_GAP * scale:
            return self
        stroke = replace(self, samples=(*self.samples, point))
        if len(stroke.samples) > _LOOSE_SAMPLES:
            half = _LOOSE_SAMPLES // 2
            settled = self.settled + _curve(stroke.samples[: half + 1], scale)[:-1]
            stroke = replace(stroke, settled=settled, samples=stroke.samples[half:])
        if distance(point, self.built_to) < _REFRESH * scale:
            return stroke
        stroke._build(context, scale)
        return replace(stroke, built_to=point)

    def released(self, context: EditContext, pointer: Pointer) -> None:
        end = self._end(context, pointer).point
        whole = replace(self, samples=(*(self.samples[:-1] or self.samples), end))
        if self.settled or geometry.path_length(whole.samples) > snapping.DRAG * pointer.scale:
            whole._build(context, pointer.scale, last=True)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        end = self._end(context, pointer)
        length = geometry.path_length((*self.settled, *self.samples))
        label = Annotation(end.point, metres(length, pointer.scale))
        return replace(overlay, stroke=(self.built_to, end.point), snap=end.mark, label=label)

    def _end(self, context: EditContext, pointer: Pointer) -> Spot:
        start, reach = (self.settled or self.samples)[0], REACH * pointer.scale
        went_round = self.settled or geometry.path_length(self.samples) > 6 * reach
        if went_round and not pointer.ctrl and distance(start, where(pointer)) <= reach:
            return Spot(start, joined=True)
        return _spot(context, pointer)

    def _build(self, context: EditContext, scale: float, *, last: bool = False) -> None:
        points = self.settled + _curve(self.samples, scale)
        closed = last and len(points) > 3 and points[0] == points[-1]
        self.draft.put(context, points[:-1] if closed else points, closed=closed)
