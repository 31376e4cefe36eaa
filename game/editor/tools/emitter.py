"""Spouts and sprinklers: click to place one, drag to aim it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from game.base.errors import SceneError
from game.editor import aiming, proportions, snapping
from game.editor.context import EditContext
from game.editor.geometry import to_figures
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.tools.handles import Aim
from game.editor.tools.tool import Gesture, Tool
from game.scene.items import Spout, Sprinkler
from game.scene.params import Vec
from game.scene.scene import Scene


def new_spout(scene: Scene, position: Vec) -> Spout:
    values = proportions.emitter_values(scene)
    return Spout(
        name=scene.free_name(Spout.table),
        position=position,
        angle_spread=1.5,
        speed_spread=to_figures(values["speed"] / 60, 1),
        width=2 * scene.liquid.spacing if scene.liquid else 0.0,
        **values,
    )


def new_sprinkler(scene: Scene, position: Vec) -> Sprinkler:
    values = proportions.emitter_values(scene)
    return Sprinkler(
        name=scene.free_name(Sprinkler.table),
        position=position,
        length=to_figures(proportions.size(scene) / 10, 1),
        **values | {"rate": values["rate"] / 2},
    )


@dataclass(frozen=True)
class EmitterTool(Tool):
    new: Callable[[Scene, Vec], Spout | Sprinkler]
    hint: str = ""

    def press(self, context: EditContext, pointer: Press) -> Gesture:
        item = self.new(context.scene, snapping.place(context, pointer))
        context.put([item])
        context.select([item.name])
        return Aim(item, pressed_at=snapping.where(pointer))

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        if pointer is None:
            return overlay
        try:
            ghost = self.new(context.scene, snapping.place(context, pointer))
        except SceneError:  # the pointer is past the limit on coordinates
            return overlay
        return replace(overlay, ghost=ghost, aims=aiming.paths(context, ghost))
