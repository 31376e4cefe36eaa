"""What dragging each kind of handle does."""

from dataclasses import dataclass, field, replace

from game.editor import aiming, framing, snapping
from game.editor.assemblies import Held
from game.editor.context import EditContext
from game.editor.inputs import Pointer
from game.editor.overlay import Annotation, Handle, Overlay
from game.editor.snapping import REACH, Spot, where
from game.editor.tools.tool import Gesture, measure, metres
from game.scene import geometry, proportions
from game.scene.geometry import distance, minus, tidy, turned
from game.scene.items import Item
from game.scene.params import Box, Vec
from game.scene.shapes import Aim, Polyline
from game.scene.transform import Pose, Transform

_THINNEST_BOX = 2  # pixels


def box_from(context: EditContext, corner: Vec, pointer: Pointer) -> Box:
    """From a corner to the pointer: never empty, and in a puzzle no larger than a fan may be."""
    puzzle = context.state.puzzle
    least = round(_THINNEST_BOX * pointer.scale, geometry.decimals_for(pointer.scale))
    most = proportions.largest_fan_side(puzzle) if puzzle else float("inf")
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
class MoveTip(Drag):
    held: Held  # one item
    arrow: Aim

    @property
    def hint(self) -> str:  # type: ignore[override]
        return self.arrow.hint

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        aimed = aiming.aimed(context, self.held.items[0], self.arrow, pointer)
        context.put([aimed, *self.held.linked])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        item = context.scene[self.held.items[0].name]
        tip = aiming.tip(context, item, self.arrow, pointer.scale)
        return replace(
            overlay,
            handles=(Handle("aim", tip, aiming.base(context, item), hot=True),),
            aims=aiming.paths(context, item),
            label=Annotation(where(pointer), self.arrow.label(item)),
        )


@dataclass(frozen=True)
class Resize(Drag):
    hint = "Drag to resize"
    item: Item
    key: str
    fixed: Vec  # the opposite corner

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        context.put([self.item.changed({self.key: box_from(context, self.fixed, pointer)})])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, label=box_label(box_from(context, self.fixed, pointer), pointer))


@dataclass(frozen=True)
class Rotate(Drag):
    hint = "Drag to turn it. Shift snaps to 15°"
    held: Held
    frame: Box

    @property
    def about(self) -> Vec:
        return tidy(geometry.centre(self.frame))

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        turn = Transform(degrees=self._degrees(pointer), about=self.about)
        context.transform(self.held, turn, sweep=True)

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
class Scale(Drag):
    hint = "Drag to scale it. Shift keeps its proportions"
    held: Held
    frame: Box
    corner: int  # anticlockwise from the bottom left; the opposite one stays put
    offset: Vec  # from that corner to its handle
    stretches: bool

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        fixed = geometry.corners(self.frame)[self.corner - 2]
        transform = Transform(about=fixed, scale=self._factors(context, pointer))
        context.transform(self.held, transform, sweep=True)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        frame = context.picker.frame(context.state.selection)
        return replace(overlay, frame=frame, label=frame and box_label(frame, pointer))

    def _factors(self, context: EditContext, pointer: Pointer) -> Vec:
        to = snapping.place(context, pointer, minus(where(pointer), self.offset))
        reach = minus(to, geometry.corners(self.frame)[self.corner - 2])
        width, height = (
            max(side if outward > 0 else -side, _THINNEST_BOX * pointer.scale)
            for side, outward in zip(reach, self.offset, strict=True)
        )
        factors, old = framing.scale_to(self.frame, (width, height)), geometry.sides(self.frame)
        if self.stretches and not pointer.shift:
            return factors
        both = factors[0 if old[0] >= old[1] else 1]
        return both, both


@dataclass(frozen=True)
class MovePoint(Drag):
    hint = "Drag the point, or double-click to remove it. Shift snaps to 15°"
    wall: Item
    shape: Polyline
    index: int

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        point, pose = self._spot(context, pointer).point, self._pose(context)
        points = list(self.shape.points(self.wall))
        points[self.index] = tidy(pose.at_start(point)) if pose.moved else point
        context.put([self.shape.reshaped(self.wall, points, context.poses)], sweep=True)

    def remove(self, context: EditContext) -> None:
        points = list(self.shape.points(self.wall))
        del points[self.index]
        context.put([self.shape.reshaped(self.wall, points, context.poses)])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        spot = self._spot(context, pointer)
        return replace(
            overlay,
            handles=(Handle("point", spot.point, hot=True),),
            label=measure(self._neighbour(context), spot.point, pointer.scale),
            snap=spot.mark,
        )

    def _pose(self, context: EditContext) -> Pose:
        return replace(context.poses(self.wall.name), about=self.shape.anchor(self.wall))

    def _neighbour(self, context: EditContext) -> Vec:
        point = self.shape.points(self.wall)[self.index - 1 if self.index else 1]
        return self._pose(context).now(point)

    def _spot(self, context: EditContext, pointer: Pointer) -> Spot:
        points, closed = self.shape.points(self.wall), self.shape.closed(self.wall)
        if len(points) > 3 and self.index in (0, len(points) - 1) and not closed:
            other_end = points[0 if self.index else -1]
            if not pointer.ctrl and distance(other_end, where(pointer)) <= REACH * pointer.scale:
                return Spot(other_end, joined=True)
        return snapping.wall_point(context, pointer, self._neighbour(context), (self.wall.name,))


@dataclass(frozen=True)
class MoveEnd(Drag):
    hint = "Drag the end. It stays on its own body"
    held: Held  # one link
    index: int

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        (link,) = self.held.items
        points = list(link.shape.points(link))
        points[self.index] = snapping.place(context, pointer)
        context.put([link.changed({"points": points}), *self.held.linked])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, handles=(Handle("point", where(pointer), hot=True),))


@dataclass(frozen=True)
class MovePivot(Drag):
    hint = "Drag the point that the wall turns about"
    name: str

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        """The wall's points at angle 0 shift too, so that it stays where it is seen."""
        wall, pivot = context.scene[self.name], snapping.place(context, pointer)
        offset = minus(pivot, aiming.base(context, wall))
        shift = minus(offset, turned(offset, -context.poses(self.name).degrees))
        context.put([Transform(shift).of(wall).changed({"pivot": pivot})])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, handles=(Handle("pivot", where(pointer), hot=True),))
