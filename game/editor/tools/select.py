"""Selecting, and moving what is selected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from game.editor import aiming, geometry, picking, puzzles, snapping
from game.editor.context import EditContext
from game.editor.geometry import distance, minus, plus
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.snapping import REACH, where
from game.editor.tools import handles
from game.editor.tools.handles import Drag, MovePoint, reshaped
from game.editor.tools.tool import Gesture, Tool
from game.editor.transforms import Transform
from game.scene.items import Item, Wall
from game.scene.params import Box, Vec


class SelectTool(Tool):
    hint = "Click something to select it, or drag a box around several"

    def press(self, context: EditContext, pointer: Press) -> Gesture | None:
        point, selection = where(pointer), context.state.selection
        grips = handles.grips(context, point, pointer.scale)
        if grip := handles.grip_at(grips, pointer):
            if pointer.double and isinstance(grip[1], MovePoint):
                return _remove_point(context, grip[1].wall, grip[1].index)
            return grip[1]
        name = context.picker.item_at(point, REACH * pointer.scale, context.locked)
        frame = _frame(grips)
        if name is None and not pointer.shift and frame and geometry.inside(frame, point):
            items = tuple(context.selected)
            return _Carry(items, items[0], point, (), pressed_at=point)
        if name is None:
            context.select(selection if pointer.shift else ())
            return _Marquee(point, context.state.selection, pressed_at=point)
        item = context.scene[name]
        if pointer.double and selection == (name,) and isinstance(item, Wall) and not pointer.shift:
            return _insert_point(context, item, pointer)
        others = tuple(each for each in selection if each != name) if pointer.shift else ()
        on_click = others if pointer.shift and name in selection else (*others, name)
        if name not in selection:
            context.select(on_click)
        return _Carry(tuple(context.selected), item, point, on_click, pressed_at=point)

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        items, scale = context.selected, context.state.scale
        grips = handles.grips(context, where(pointer) if pointer else None, scale)
        hot = pointer and handles.grip_at(grips, pointer)
        shown = tuple(replace(grip[0], hot=True) if grip is hot else grip[0] for grip in grips)
        overlay = replace(overlay, handles=shown, frame=_frame(grips))
        if hot:
            return replace(overlay, hover=items[0].name, aims=_aims(context))
        if pointer is None:
            return overlay
        hover = context.picker.item_at(where(pointer), REACH * scale, context.locked)
        return replace(overlay, hover=hover)


def _frame(grips: Sequence[handles.Grip]) -> Box | None:
    """What can be turned has a frame, and can be carried from anywhere inside it."""
    return next((drag.frame for _, drag in grips if isinstance(drag, handles.Rotate)), None)


def _aims(context: EditContext) -> tuple[picking.Array, ...]:
    items = context.selected
    return aiming.paths(context, items[0]) if len(items) == 1 else ()


def _remove_point(context: EditContext, wall: Wall, index: int) -> Gesture:
    context.put([reshaped(context, wall, (*wall.points[:index], *wall.points[index + 1 :]))])
    return Gesture()


def _insert_point(context: EditContext, wall: Wall, pointer: Pointer) -> Gesture:
    point = geometry.turned(where(pointer), -picking.turn_of(context.sim, wall), wall.hub)
    feet = [geometry.nearest_on(a, b, point) for a, b in pairwise(geometry.outline(wall))]
    at = 1 + min(range(len(feet)), key=lambda segment: distance(feet[segment], point))
    wall = reshaped(
        context, wall, (*wall.points[:at], geometry.tidy(feet[at - 1]), *wall.points[at:])
    )
    context.put([wall])
    return MovePoint(wall, at, pressed_at=where(pointer))


@dataclass(frozen=True)
class _Marquee(Drag):
    hint = "Everything that the box touches is selected"
    corner: Vec
    kept: tuple[str, ...]

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        context.select((*self.kept, *context.picker.items_in(self._box(pointer))))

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
    items: tuple[Item, ...]
    held: Item  # the one under the pointer, which does the snapping
    start: Vec
    on_click: tuple[str, ...]  # the selection if it turns out not to be a drag

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        context.put(map(Transform(self._shift(context, pointer)[0]).of, self.items), sweep=True)

    def released(self, context: EditContext, pointer: Pointer) -> None:
        if self.pressed_at:
            context.select(self.on_click)

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        snap = None if self.pressed_at else self._shift(context, pointer)[1]
        return replace(overlay, hover=self.held.name, snap=snap, aims=_aims(context))

    def _shift(self, context: EditContext, pointer: Pointer) -> tuple[Vec, Vec | None]:
        """How far the items go, and the wall's end that they snap to."""
        shift, held = minus(where(pointer), self.start), self.held
        if pointer.shift:
            return snapping.at_round_angle(shift, pointer.scale), None
        own = picking.snap_points(held) if isinstance(held, Wall) else picking.key_points(held)
        if isinstance(held, Wall) and not held.closed and not picking.turns(context.sim, held):
            carried = frozenset(context.state.selection)
            for end in (own[0], own[-1]):
                if joint := snapping.join(context, pointer, plus(end, shift), carried):
                    return minus(joint, end), joint
        if context.state.grid and not pointer.ctrl:
            anchor = min(own, key=lambda point: distance(point, self.start))
            return minus(snapping.to_grid(plus(anchor, shift), pointer.scale), anchor), None
        return snapping.to_pixel(shift, pointer.scale), None
