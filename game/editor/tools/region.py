"""Drains, fans and bodies of water: drag a box, or click for one of an ordinary size."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from game.editor import geometry, proportions, puzzles, snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.picking import Region
from game.editor.tools.handles import box_from, box_label
from game.editor.tools.tool import Gesture, Tool
from game.scene.edits import Add
from game.scene.items import Drain, Fan, Water
from game.scene.params import Box, Vec
from game.scene.scene import Scene

_ORDINARY_SIDE = 0.1  # of the scene's size
_ORDINARY_GOAL = 300  # droplets

# Makes the item from its box and the direction of the drag, in degrees.
Maker = Callable[[Scene, Box, float], Region]


def new_drain(scene: Scene, bounds: Box, _direction: float) -> Drain:
    """In a puzzle being made, it is a bucket."""
    goal = _ORDINARY_GOAL if scene.puzzle else None
    return Drain(name=scene.free_name(Drain.table), bounds=bounds, goal=goal)


def new_fan(scene: Scene, bounds: Box, direction: float) -> Fan:
    """It blows along its longer side, the way of the drag."""
    push = geometry.polar(proportions.fan_strength(scene), 90 * round(direction / 90))
    return Fan(name=scene.free_name(Fan.table), bounds=bounds, acceleration=geometry.tidy(push))


def new_water(scene: Scene, bounds: Box, _direction: float) -> Water:
    return Water(name=scene.free_name(Water.table), bounds=bounds)


@dataclass(frozen=True)
class RegionTool(Tool):
    new: Maker
    hint: str = ""

    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return _Box(self.new, snapping.place(context, pointer), snapping.where(pointer))


@dataclass(frozen=True)
class _Box(Gesture):
    hint = "Let go to place it. Esc cancels"
    new: Maker
    corner: Vec
    pressed_at: Vec

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        if snapping.dragged(self.pressed_at, pointer):
            item = self._item(context, pointer)
            if not isinstance(item, Water):  # which is poured once, when its size is known
                context.put([item])
                context.select([item.name])
        return self

    def released(self, context: EditContext, pointer: Pointer) -> None:
        item = self._item(context, pointer)
        if isinstance(item, Water) and context.scene.liquid is None:
            context.apply([Add(proportions.fitting_liquid(context.scene))])
        context.put([item])
        context.select([item.name])

    def refused(self, context: EditContext) -> None:
        context.abandon()

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        item = self._item(context, pointer)
        ghost = None if item.name in context.scene else item
        return replace(overlay, ghost=ghost, label=box_label(item.bounds, pointer))

    def _item(self, context: EditContext, pointer: Pointer) -> Region:
        scene = context.settled_scene
        if snapping.dragged(self.pressed_at, pointer):
            direction = geometry.heading(geometry.minus(snapping.where(pointer), self.pressed_at))
            return self.new(scene, box_from(context, self.corner, pointer), direction)
        side = geometry.to_figures(_ORDINARY_SIDE * proportions.size(scene), 2)
        if context.state.puzzle:
            side = puzzles.largest_fan_side(context.state.puzzle)
        return self.new(scene, geometry.box_at(self.corner, side, side), 90.0)
