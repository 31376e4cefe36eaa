"""Click inside a vessel to fill it to that height."""

from dataclasses import replace

from game.base.errors import SceneError
from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Overlay
from game.editor.tools.tool import Gesture, Tool
from game.engine.vessels import connected, vessel_at
from game.scene import proportions
from game.scene.items import Water
from game.scene.params import Box, Vec


class FillTool(Tool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        scene, point = context.scene, snapping.place(context, pointer)
        bounds = _vessel(context, point)
        if bounds is None:
            raise SceneError("Water would run out from there: click lower, or close the gap")
        earlier = (water for water in scene.of(Water) if _fills_alike(context, water, point))
        water = next(earlier, Water(name=scene.free_name(Water.table), bounds=bounds))
        context.place(water.changed({"bounds": bounds, "inside": point}))
        return Gesture()

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        bounds = _vessel(context, snapping.place(context, pointer)) if pointer else None
        if bounds is None:
            return overlay
        left, _, right, top = bounds
        return replace(overlay, stroke=((left, top), (right, top)))


def _spacing(context: EditContext) -> float:
    return (context.scene.liquid or proportions.fitting_liquid(context.scene)).spacing


def _vessel(context: EditContext, point: Vec) -> Box | None:
    return vessel_at(context.sim, point, _spacing(context))


def _fills_alike(context: EditContext, water: Water, point: Vec) -> bool:
    """Whether it is an earlier filling of the same vessel, which the new one then replaces."""
    if water.inside is None or water.droplets is not None:
        return False
    higher = max(water.inside, point, key=lambda each: each[1])
    held = _vessel(context, higher) is not None
    return held and connected(context.sim, water.inside, point, _spacing(context))
