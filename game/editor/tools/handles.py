"""The handles on a selection, and what dragging each one does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from game.editor import aiming, geometry, picking, puzzles, snapping
from game.editor.context import EditContext
from game.editor.geometry import distance, minus, tidy, turned
from game.editor.inputs import Pointer
from game.editor.overlay import Annotation, Handle, Overlay
from game.editor.picking import Region
from game.editor.snapping import REACH, Spot, where
from game.editor.tools.tool import Gesture, measure, metres
from game.editor.transforms import Transform
from game.scene.items import Item, Wall
from game.scene.params import Box, Vec

# In pixels.
_POINT_GAP = 40  # a curve's nearer points get no handle, which leaves room to pick the curve up
_ROTATE_STEM = 28
_THINNEST_BOX = 2

_FEW_POINTS = 10  # a wall with no more is no curve, and each point has a handle
_MOST_POINTS = 200  # handles on one wall; a longer one shows those near the pointer


def box_from(context: EditContext, corner: Vec, pointer: Pointer) -> Box:
    """From a corner to the pointer: never empty, and in a puzzle no larger than a fan may be."""
    puzzle = context.state.puzzle
    least = round(_THINNEST_BOX * pointer.scale, geometry.decimals_for(pointer.scale))
    most = puzzles.largest_fan_side(puzzle) if puzzle else float("inf")
    x, y = (
        min(max(abs(side), least), most) * (-1 if side < 0 else 1)
        for side in minus(snapping.place(context, pointer), corner)
    )
    return geometry.box_around((corner, tidy(geometry.plus(corner, (x, y)))))


def box_label(box: Box, pointer: Pointer) -> Annotation:
    sides = (metres(side, pointer.scale) for side in minus(box[2:], box[:2]))
    return Annotation(where(pointer), " × ".join(sides))


@dataclass(frozen=True)
class Drag(Gesture):
    """A drag that does nothing until the pointer has left the place where it was pressed."""

    pressed_at: Vec | None = field(kw_only=True)  # None once it has

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        if self.pressed_at is not None and not snapping.dragged(self.pressed_at, pointer):
            return self
        self.drag(context, pointer)
        return replace(self, pressed_at=None)

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Aim(Drag):
    hint = "Drag to aim. Shift snaps to 15°"
    item: aiming.Aimed

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        context.put([aiming.aimed(context, self.item, pointer)])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        item = context.scene[self.item.name]
        assert isinstance(item, aiming.Aimed)
        tip = aiming.tip(context.scene, item, pointer.scale)
        return replace(
            overlay,
            handles=(Handle("aim", tip, aiming.base(item), hot=True),),
            aims=aiming.paths(context, item),
            label=aiming.label(item, where(pointer)),
        )


@dataclass(frozen=True)
class Resize(Drag):
    hint = "Drag to resize"
    item: Region
    fixed: Vec  # the opposite corner

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        context.put([self.item.changed({"bounds": box_from(context, self.fixed, pointer)})])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, label=box_label(box_from(context, self.fixed, pointer), pointer))


@dataclass(frozen=True)
class Rotate(Drag):
    hint = "Drag to turn it. Shift snaps to 15°"
    items: tuple[Item, ...]
    frame: Box

    @property
    def about(self) -> Vec:
        return tidy(geometry.centre(self.frame))

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        turn = Transform(degrees=self._degrees(pointer), about=self.about)
        context.put(map(turn.of, self.items), sweep=True)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(
            overlay,
            handles=(Handle("rotate", where(pointer), self.about, hot=True),),
            label=Annotation(where(pointer), f"{self._degrees(pointer):.1f}°"),
        )

    def _degrees(self, pointer: Pointer) -> float:
        """From straight up, where the handle starts."""
        x, y = minus(where(pointer), self.about)
        return snapping.angle_for(pointer, geometry.heading((y, -x)))


@dataclass(frozen=True)
class MovePoint(Drag):
    hint = "Drag the point, or double-click to remove it. Shift snaps to 15°"
    wall: Wall
    index: int

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        wall, point = self.wall, self._spot(context, pointer).point
        if turn := picking.turn_of(context.sim, wall):
            point = tidy(turned(point, -turn, wall.hub))
        points = (*wall.points[: self.index], point, *wall.points[self.index + 1 :])
        context.put([reshaped(context, wall, points)], sweep=True)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        spot = self._spot(context, pointer)
        return replace(
            overlay,
            handles=(Handle("point", spot.point, hot=True),),
            label=measure(self._neighbour(context), spot.point, pointer.scale),
            snap=spot.mark,
        )

    def _neighbour(self, context: EditContext) -> Vec:
        point = self.wall.points[self.index - 1 if self.index else 1]
        return turned(point, picking.turn_of(context.sim, self.wall), self.wall.hub)

    def _spot(self, context: EditContext, pointer: Pointer) -> Spot:
        points = self.wall.points
        if len(points) > 3 and self.index in (0, len(points) - 1) and not self.wall.closed:
            other_end = points[0 if self.index else -1]
            if not pointer.ctrl and distance(other_end, where(pointer)) <= REACH * pointer.scale:
                return Spot(other_end, joined=True)
        return snapping.wall_point(context, pointer, self._neighbour(context), (self.wall.name,))


@dataclass(frozen=True)
class MovePivot(Drag):
    hint = "Drag the point that the wall turns about"
    wall: Wall

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        """The wall's points at angle 0 shift too, so that it stays where it is seen."""
        wall = context.scene[self.wall.name]
        assert isinstance(wall, Wall)
        pivot = snapping.place(context, pointer)
        offset = minus(pivot, wall.hub)
        shift = minus(offset, turned(offset, -picking.turn_of(context.sim, wall)))
        context.put([Transform(shift).of(wall).changed({"pivot": pivot})])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, handles=(Handle("pivot", where(pointer), hot=True),))


def reshaped(context: EditContext, wall: Wall, points: Sequence[Vec]) -> Wall:
    """A turning wall keeps its pivot, which would otherwise follow the mean of its points."""
    pivot = wall.hub if picking.turns(context.sim, wall) else wall.pivot
    return wall.changed({"points": points, "pivot": pivot})


Grip = tuple[Handle, Drag]


def grips(context: EditContext, near: Vec | None, scale: float) -> list[Grip]:
    """Each handle of the selection, with the drag that it starts."""
    items = context.selected
    found = list(_own_grips(context, items[0], near, scale)) if len(items) == 1 else []
    if len(items) > 1 or any(isinstance(item, Wall) and not item.omega for item in items):
        box = context.picker.frame(context.state.selection)
        top = (geometry.centre(box)[0], box[3])
        handle = Handle("rotate", (top[0], top[1] + _ROTATE_STEM * scale), top)
        found.append((handle, Rotate(tuple(items), box, pressed_at=near)))
    return found


def grip_at(found: Sequence[Grip], pointer: Pointer) -> Grip | None:
    point = where(pointer)
    nearest = min(found, key=lambda grip: distance(grip[0].position, point), default=None)
    within = nearest and distance(nearest[0].position, point) <= REACH * pointer.scale
    return nearest if within else None


def _own_grips(context: EditContext, item: Item, near: Vec | None, scale: float) -> Iterator[Grip]:
    if isinstance(item, aiming.Aimed):
        handle = Handle("aim", aiming.tip(context.scene, item, scale), aiming.base(item))
        yield handle, Aim(item, pressed_at=near)
    if isinstance(item, Region):
        corners = geometry.corners(item.bounds)
        for at, corner in enumerate(corners):
            yield Handle("corner", corner), Resize(item, corners[at - 2], pressed_at=near)
    if isinstance(item, Wall):
        if item.omega:
            yield Handle("pivot", item.hub), MovePivot(item, pressed_at=near)
        points = context.picker.points(item)
        for at in _spaced(points, near or item.points[0], scale):
            x, y = points[at].tolist()
            yield Handle("point", (x, y)), MovePoint(item, at, pressed_at=near)


def _spaced(points: picking.Array, near: Vec, scale: float) -> list[int]:
    """The places of the points that get a handle: the ends, and others that are not crowded."""
    last = len(points) - 1
    if last < _FEW_POINTS:
        return list(range(last + 1))
    steps = np.diff(points, axis=0)
    long = (steps * steps).sum(axis=1) >= (_POINT_GAP * scale) * (_POINT_GAP * scale)
    roomy = 1 + np.flatnonzero(long[:-1] | long[1:])
    offsets = points[roomy] - near
    nearest = np.argsort((offsets * offsets).sum(axis=1), kind="stable")[:_MOST_POINTS]
    return [0, *sorted(roomy[nearest].tolist()), last]
