"""Selecting, and moving what is selected."""

from dataclasses import dataclass, replace
from itertools import pairwise, product

from game.editor import aiming, framing, picking, puzzles, snapping
from game.editor.assemblies import Held
from game.editor.context import EditContext
from game.editor.inputs import BOX_SKIPS_THE_UNSEEN, PICKS_THE_SEEN_FIRST, Pointer, Press
from game.editor.overlay import Overlay
from game.editor.snapping import REACH, where
from game.editor.tools.grips import grip_at, grips_of
from game.editor.tools.handles import Drag, MovePoint
from game.editor.tools.pull import Pull
from game.editor.tools.tool import Gesture, Tool
from game.scene import geometry
from game.scene.geometry import distance, minus, plus
from game.scene.items import Item
from game.scene.params import Box, Vec
from game.scene.shapes import Figure, Polyline, Rail
from game.scene.transform import Transform


class SelectTool(Tool):
    def press(self, context: EditContext, pointer: Press) -> Gesture | None:
        point, selection = where(pointer), context.state.selection
        if grip := grip_at(grips_of(context, point, pointer.scale), pointer):
            drag = grip.start()
            if pointer.double and isinstance(drag, MovePoint):
                drag.remove(context)
                return Gesture()
            return drag
        name = _item_at(context, point, pointer.scale)
        frame = framing.frame_of(context, context.selected)
        if name is None and not pointer.shift and frame and geometry.inside(frame, point):
            return _pick_up(context, context.selected[0], point, ())
        if name is None:
            context.select(selection if pointer.shift else ())
            return _Marquee(point, context.state.selection, pressed_at=point)
        item = context.scene[name]
        again = pointer.double and selection == (name,) and not pointer.shift
        if again and isinstance(item.shape, Polyline):
            return _insert_point(context, item, item.shape, pointer)
        others = tuple(each for each in selection if each != name) if pointer.shift else ()
        on_click = others if pointer.shift and name in selection else (*others, name)
        if name not in selection:
            context.select(on_click)
        return _pick_up(context, item, point, on_click)

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        items, scale = context.selected, context.state.scale
        grips = grips_of(context, where(pointer) if pointer else None, scale)
        hot = pointer and grip_at(grips, pointer)
        shown = tuple(
            replace(grip.handle, hot=True) if grip is hot else grip.handle for grip in grips
        )
        overlay = replace(overlay, handles=shown, frame=framing.frame_of(context, items))
        if hot:
            return replace(overlay, hover=items[0].name, aims=_aims(context))
        if pointer is None:
            return overlay
        hover = _item_at(context, where(pointer), scale)
        return replace(overlay, hover=hover)


def _item_at(context: EditContext, point: Vec, scale: float) -> str | None:
    """The edge of a pond's box runs unseen through whatever floats there, so it yields to that."""
    picker, reach = context.picker, REACH * scale
    name = picker.item_at(point, reach, context.locked)
    if name and context.scene[name].unseen and context.state.revision >= PICKS_THE_SEEN_FIRST:
        bodies = (body.name for body in picker.bodies_at(point, reach))
        return next((body for body in bodies if body not in context.locked), name)
    return name


def _pick_up(context: EditContext, item: Item, point: Vec, on_click: tuple[str, ...]) -> Gesture:
    """While time runs, a lone body is pulled. Anything else is given a new place in the scene."""
    items = context.selected
    if len(items) == 1 and isinstance(item.shape, Rail):  # it covers the middle of its body
        items = [item := context.scene[item.references()[0][2]]]
    shape = item.shape
    if (
        len(items) == 1
        and context.state.speed
        and isinstance(shape, Figure)
        and not shape.fixed(item)
    ):
        at = geometry.tidy(context.poses(item.name).at_start(point))
        return Pull(item.name, at, on_click, pressed_at=point)
    held = context.hold(items)
    return _Carry(held, held.items[items.index(item)], point, on_click, pressed_at=point)


def _aims(context: EditContext) -> tuple[picking.Array, ...]:
    items = context.selected
    return aiming.paths(context, items[0]) if len(items) == 1 else ()


def _insert_point(context: EditContext, wall: Item, shape: Polyline, pointer: Pointer) -> Gesture:
    point, points = context.poses(wall.name).at_start(where(pointer)), list(shape.points(wall))
    feet = [geometry.nearest_on(a, b, point) for a, b in pairwise(shape.path(wall))]
    at = 1 + min(range(len(feet)), key=lambda segment: distance(feet[segment], point))
    points.insert(at, geometry.tidy(feet[at - 1]))
    wall = shape.reshaped(wall, points, context.poses)
    context.put([wall])
    return MovePoint(wall, shape, at, pressed_at=where(pointer))


@dataclass(frozen=True)
class _Marquee(Drag):
    hint = "Everything that the box touches is selected"
    corner: Vec
    kept: tuple[str, ...]

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        touched = context.picker.items_in(self._box(pointer))
        if context.state.revision >= BOX_SKIPS_THE_UNSEEN:
            touched = [name for name in touched if not context.scene[name].unseen]
        context.select((*self.kept, *touched))

    def released(self, context: EditContext, pointer: Pointer) -> None:
        clicked = self.pressed_at and context.picker.item_at(self.corner, REACH * pointer.scale)
        if clicked and clicked in context.locked:
            raise puzzles.locked_error(clicked)

    def cancelled(self, context: EditContext) -> None:
        context.select(self.kept)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return overlay if self.pressed_at else replace(overlay, marquee=self._box(pointer))

    def _box(self, pointer: Pointer) -> Box:
        return geometry.box_around((self.corner, where(pointer)))


@dataclass(frozen=True)
class _Carry(Drag):
    hint = "Shift keeps to a straight line, Ctrl snaps to nothing, Esc puts it back"
    held: Held
    lead: Item  # the one under the pointer, which does the snapping
    start: Vec
    on_click: tuple[str, ...]  # the selection if it turns out not to be a drag

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        context.transform(self.held, Transform(self._shift(context, pointer)[0]), sweep=True)

    def released(self, context: EditContext, pointer: Pointer) -> None:
        if self.pressed_at:
            context.select(self.on_click)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        snap = None if self.pressed_at else self._shift(context, pointer)[1]
        return replace(overlay, hover=self.lead.name, snap=snap, aims=_aims(context))

    def _shift(self, context: EditContext, pointer: Pointer) -> tuple[Vec, Vec | None]:
        """How far the items go, and the point of a wall that they snap to."""
        shift, lead = minus(where(pointer), self.start), self.lead
        if pointer.shift:
            return snapping.at_round_angle(shift, pointer.scale), None
        own, carried = lead.shape.snap_points(lead), frozenset(context.state.selection)
        ends = lead.shape.loose_ends(lead, context.poses)
        for snap, end in product((snapping.to_corner, snapping.to_side), ends):
            if joint := snap(context, pointer, plus(end, shift), carried):
                return minus(joint, end), joint
        if own and context.state.grid and not pointer.ctrl:
            anchor = min(own, key=lambda point: distance(point, self.start))
            return minus(snapping.to_grid(plus(anchor, shift), pointer.scale), anchor), None
        return snapping.to_pixel(shift, pointer.scale), None
