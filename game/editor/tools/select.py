"""Selecting, and moving what is selected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from game.editor import aiming, geometry, picking, puzzles, snapping
from game.editor.bench import Bench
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

    def press(self, bench: Bench, pointer: Press) -> Gesture | None:
        point, selection = where(pointer), bench.state.selection
        grips = handles.grips(bench, point, pointer.scale)
        if grip := handles.grip_at(grips, pointer):
            if pointer.double and isinstance(grip[1], MovePoint):
                return _remove_point(bench, grip[1].wall, grip[1].index)
            return grip[1]
        name = bench.picker.item_at(point, REACH * pointer.scale, bench.locked)
        frame = _frame(grips)
        if name is None and not pointer.shift and frame and geometry.inside(frame, point):
            items = tuple(bench.selected)
            return _Carry(items, items[0], point, (), pressed_at=point)
        if name is None:
            bench.select(selection if pointer.shift else ())
            return _Marquee(point, bench.state.selection, pressed_at=point)
        item = bench.scene[name]
        if pointer.double and selection == (name,) and isinstance(item, Wall) and not pointer.shift:
            return _insert_point(bench, item, pointer)
        others = tuple(each for each in selection if each != name) if pointer.shift else ()
        on_click = others if pointer.shift and name in selection else (*others, name)
        if name not in selection:
            bench.select(on_click)
        return _Carry(tuple(bench.selected), item, point, on_click, pressed_at=point)

    def draw(self, bench: Bench, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        items, scale = bench.selected, bench.state.scale
        grips = handles.grips(bench, where(pointer) if pointer else None, scale)
        hot = pointer and handles.grip_at(grips, pointer)
        shown = tuple(replace(grip[0], hot=True) if grip is hot else grip[0] for grip in grips)
        overlay = replace(overlay, handles=shown, frame=_frame(grips))
        if hot:
            return replace(overlay, hover=items[0].name, aims=_aims(bench))
        if pointer is None:
            return overlay
        hover = bench.picker.item_at(where(pointer), REACH * scale, bench.locked)
        return replace(overlay, hover=hover)


def _frame(grips: Sequence[handles.Grip]) -> Box | None:
    """What can be turned has a frame, and can be carried from anywhere inside it."""
    return next((drag.frame for _, drag in grips if isinstance(drag, handles.Rotate)), None)


def _aims(bench: Bench) -> tuple[picking.Array, ...]:
    items = bench.selected
    return aiming.paths(bench, items[0]) if len(items) == 1 else ()


def _remove_point(bench: Bench, wall: Wall, index: int) -> Gesture:
    bench.put([reshaped(bench, wall, (*wall.points[:index], *wall.points[index + 1 :]))])
    return Gesture()


def _insert_point(bench: Bench, wall: Wall, pointer: Pointer) -> Gesture:
    point = geometry.turned(where(pointer), -picking.turn_of(bench.sim, wall), wall.hub)
    feet = [geometry.nearest_on(a, b, point) for a, b in pairwise(geometry.outline(wall))]
    at = 1 + min(range(len(feet)), key=lambda segment: distance(feet[segment], point))
    wall = reshaped(
        bench, wall, (*wall.points[:at], geometry.tidy(feet[at - 1]), *wall.points[at:])
    )
    bench.put([wall])
    return MovePoint(wall, at, pressed_at=where(pointer))


@dataclass(frozen=True)
class _Marquee(Drag):
    hint = "Everything that the box touches is selected"
    corner: Vec
    kept: tuple[str, ...]

    def drag(self, bench: Bench, pointer: Pointer) -> None:
        bench.select((*self.kept, *bench.picker.items_in(self._box(pointer))))

    def released(self, bench: Bench, pointer: Pointer) -> None:
        clicked = self.pressed_at and bench.picker.item_at(self.corner, REACH * pointer.scale)
        if clicked and clicked in bench.locked:
            raise puzzles.locked_error(clicked)

    def cancelled(self, bench: Bench) -> None:
        bench.select(self.kept)

    def draw(self, bench: Bench, pointer: Pointer, overlay: Overlay) -> Overlay:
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

    def drag(self, bench: Bench, pointer: Pointer) -> None:
        bench.put(map(Transform(self._shift(bench, pointer)[0]).of, self.items), sweep=True)

    def released(self, bench: Bench, pointer: Pointer) -> None:
        if self.pressed_at:
            bench.select(self.on_click)

    def draw(self, bench: Bench, pointer: Pointer, overlay: Overlay) -> Overlay:
        snap = None if self.pressed_at else self._shift(bench, pointer)[1]
        return replace(overlay, hover=self.held.name, snap=snap, aims=_aims(bench))

    def _shift(self, bench: Bench, pointer: Pointer) -> tuple[Vec, Vec | None]:
        """How far the items go, and the wall's end that they snap to."""
        shift, held = minus(where(pointer), self.start), self.held
        if pointer.shift:
            return snapping.at_round_angle(shift, pointer.scale), None
        own = picking.snap_points(held) if isinstance(held, Wall) else picking.key_points(held)
        if isinstance(held, Wall) and not held.closed and not picking.turns(bench.sim, held):
            carried = frozenset(bench.state.selection)
            for end in (own[0], own[-1]):
                if joint := snapping.join(bench, pointer, plus(end, shift), carried):
                    return minus(joint, end), joint
        if bench.state.grid and not pointer.ctrl:
            anchor = min(own, key=lambda point: distance(point, self.start))
            return minus(snapping.to_grid(plus(anchor, shift), pointer.scale), anchor), None
        return snapping.to_pixel(shift, pointer.scale), None
