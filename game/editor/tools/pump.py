"""Pumps: a drain, and a spout that it supplies."""

from dataclasses import dataclass, replace

from game.editor import aiming, snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.tools.tool import Gesture, Tool
from game.scene import geometry, proportions
from game.scene.geometry import to_figures
from game.scene.items import Drain, Spout
from game.scene.listing import free_names
from game.scene.params import Vec
from game.scene.scene import Scene

_POURING = 0.4  # of a new spout's speed and rate, for an outlet that points down


class PumpTool(Tool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        scene, point = context.scene, snapping.place(context, pointer)
        there = (drain for drain in scene.of(Drain) if geometry.inside(drain.bounds, point))
        side = proportions.ordinary_side(scene) / 2
        name = next(free_names("intake", scene))
        intake = next(there, Drain(name=name, bounds=geometry.box_at(point, side, side)))
        pump = _Pump(intake, snapping.where(pointer))
        return pump.moved(context, pointer)


@dataclass(frozen=True)
class _Pump(Gesture):
    hint = "Drag to where the water should pour out, or let go here for a fountain"
    intake: Drain
    pressed_at: Vec

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        context.put([self.intake])
        context.place(self._outlet(context, pointer))
        return self

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return replace(overlay, aims=aiming.paths(context, self._outlet(context, pointer)))

    def _outlet(self, context: EditContext, pointer: Pointer) -> Spout:
        scene = context.settled_scene
        if not snapping.dragged(self.pressed_at, pointer):
            x, y = geometry.centre(self.intake.bounds)
            return _spout(
                scene, self.intake, geometry.tidy((x, y + proportions.ordinary_side(scene)))
            )
        spout = _spout(scene, self.intake, snapping.place(context, pointer))
        gentler = {key: to_figures(_POURING * getattr(spout, key), 2) for key in ("speed", "rate")}
        return spout.changed(gentler | {"angle": -90})


def _spout(scene: Scene, intake: Drain, position: Vec) -> Spout:
    """Its water lasts for ever, or the pump would run dry."""
    values = Spout.starting_values(scene, 90)
    name = next(free_names("pump", scene))
    return Spout(name=name, position=position, supply=intake.name, **values).changed(
        {"lifetime": None}
    )
