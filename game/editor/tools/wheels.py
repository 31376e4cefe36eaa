"""Water wheels: one drag makes the body and the hinge that it turns on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.tools.figures import FigureDrag
from game.editor.tools.tool import Gesture, PlacingTool, new_item
from game.scene import geometry
from game.scene.geometry import ORIGIN, polar, to_figures
from game.scene.items import Body, Hinge
from game.scene.params import Vec
from game.scene.transform import Transform

Lines = list[list[Vec]]  # of a wheel of radius 1 about the origin

_PADDLES = 8
_BUCKETS = 10
_DRUM = 0.6  # of the radius: the floor of the buckets


def paddles() -> Lines:
    return [[ORIGIN, tip] for tip in geometry.ring(ORIGIN, 1.0, _PADDLES)]


def buckets() -> Lines:
    """Each holds water on the right, where its lip points up: a mill that turns clockwise."""
    drum, pitch = geometry.ring(ORIGIN, _DRUM, _BUCKETS), 360 / _BUCKETS
    vanes = [
        [root, polar(0.84, at * pitch), polar(1.0, (at + 0.65) * pitch)]
        for at, root in enumerate(drum)
    ]
    return [[*drum, drum[0]], *vanes, *([ORIGIN, root] for root in drum[::2])]


@dataclass(frozen=True)
class _Wheel(FigureDrag):
    lines: Callable[[], Lines]
    coasting: float  # s in which its hinge slows it by a factor of e

    def ordinary(self, context: EditContext) -> float:
        return 2 * super().ordinary(context)

    def place(self, context: EditContext, pointer: Pointer) -> dict[str, Any]:
        radius, leftwards = self.radius(context, pointer), pointer.x < self.trail[0][0]
        mapped = Transform(self.start, mirrored=leftwards, scale=(radius, radius)).mapping()
        return {"lines": [[*map(mapped, line)] for line in self.lines()]}

    def released(self, context: EditContext, pointer: Pointer) -> None:
        wheel = self.item(context, pointer)
        assert isinstance(wheel, Body)
        damping = to_figures(wheel.total_mass * wheel.geometry.gyration / self.coasting, 1)
        axle = {"body": wheel.name, "position": self.start, "damping": damping}
        context.put([wheel, new_item(Hinge, context.scene, axle)])
        context.select([wheel.name])


class PaddleWheelTool(PlacingTool):
    lines = staticmethod(paddles)
    coasting = 4.0

    def press(self, context: EditContext, pointer: Press) -> Gesture:
        axle = snapping.place(context, pointer)
        return _Wheel(self.kind, axle, (snapping.where(pointer),), self.lines, self.coasting)


class BucketWheelTool(PaddleWheelTool):
    lines = staticmethod(buckets)
    coasting = 0.5  # a mill needs a load, or it runs too fast to fill and to empty
