"""Joints: click to pin a hinge, and drag for a slider, a spring or a rope."""

from dataclasses import dataclass, replace
from typing import Any

from game.base.errors import SceneError
from game.editor import snapping
from game.editor.assemblies import Held
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Annotation, Overlay
from game.editor.snapping import REACH, Spot, where
from game.editor.tools.handles import Drag
from game.editor.tools.polyline import preview
from game.editor.tools.tool import Gesture, PlacingTool, new_item
from game.scene.geometry import distance, heading, minus, tidy
from game.scene.items import Item
from game.scene.params import Vec
from game.scene.shapes import Figure

_NO_BODY = "A joint needs a body: draw one with B, or make one of walls with Ctrl+B"


def _under(context: EditContext, pointer: Pointer) -> tuple[Spot, list[str]]:
    """Where the pointer puts a joint, and the bodies there: the front first, and scenery last."""
    point, reach = where(pointer), REACH * pointer.scale
    loose, fixed, centres = list[str](), list[str](), list[Vec]()
    for body in context.picker.bodies_at(point, reach):
        assert isinstance(body.shape, Figure)
        (fixed if body.shape.fixed(body) else loose).append(body.name)
        centres += body.shape.centres(body, context.poses)
    centre = min(centres, key=lambda each: distance(each, point), default=None)
    if centre and distance(centre, point) <= reach and not pointer.ctrl:
        return Spot(tidy(centre), joined=True), loose + fixed
    return Spot(snapping.place(context, pointer)), loose + fixed


class _JointTool(PlacingTool):
    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        if pointer is None:
            return overlay
        spot, bodies = _under(context, pointer)
        return replace(overlay, snap=spot.mark, hover=bodies[0] if bodies else None)

    def join(self, context: EditContext, bodies: list[str], place: dict[str, Any]) -> Item:
        """Its place is given as things stand now, so its bodies start again from there."""
        if not bodies:
            raise SceneError(_NO_BODY)
        held = context.hold([context.scene[name] for name in bodies[:2]])
        names = dict(zip(("body", "other"), bodies, strict=False))
        joint = new_item(self.kind, context.scene, {**self.spec.values, **names, **place})
        context.put([*held.items, *held.linked, joint])
        context.select([joint.name])
        return joint


class PinTool(_JointTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        spot, bodies = _under(context, pointer)
        self.join(context, bodies, {self.kind.shape.keys[0]: spot.point})
        return Gesture()


class RailTool(_JointTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        rail = self.join(context, _under(context, pointer)[1], {})
        return _AimRail(context.hold([rail]), where(pointer), pressed_at=where(pointer))


@dataclass(frozen=True)
class _AimRail(Drag):
    """The way of the drag, wherever on the body it began."""

    hint = "Drag the way that it may slide. Shift snaps to 15°"
    held: Held
    start: Vec

    def drag(self, context: EditContext, pointer: Pointer) -> None:
        angle = snapping.angle_for(pointer, heading(minus(where(pointer), self.start)))
        context.put([self.held.items[0].changed({"angle": angle}), *self.held.linked])

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        angle = context.scene[self.held.items[0].name].in_effect("angle")
        return replace(overlay, label=Annotation(where(pointer), f"{angle:.1f}°"))


class LinkTool(_JointTool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        spot, bodies = _under(context, pointer)
        if not bodies:
            return _Stretch(self, None, spot.point)
        return _Stretch(self, bodies[0], context.poses(bodies[0]).at_start(spot.point))


@dataclass(frozen=True)
class _Stretch(Gesture):
    hint = "Let go on another body, or on any point of the world. Esc cancels"
    tool: LinkTool
    body: str | None  # that it starts on
    point: Vec  # of that body, where it is at the start

    def released(self, context: EditContext, pointer: Pointer) -> None:
        start, (end, bodies) = self._start(context), _under(context, pointer)
        if not snapping.dragged(start, pointer):
            raise SceneError("Drag from one end to the other")
        last = next((name for name in bodies if name != self.body), None)
        points = [start, end.point] if self.body else [end.point, start]
        self.tool.join(context, [name for name in (self.body, last) if name], {"points": points})

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        end, _ = _under(context, pointer)
        overlay = self.tool.draw(context, pointer, overlay)
        return preview(overlay, self._start(context), end, pointer.scale)

    def _start(self, context: EditContext) -> Vec:
        return tidy(context.poses(self.body).now(self.point)) if self.body else self.point
