"""Each tool, by the name of the action that picks it."""

from game.editor.controls import KIND_PLACED_BY, TOOLS
from game.editor.tools.box import BoxTool
from game.editor.tools.eraser import EraserTool
from game.editor.tools.figures import ArcTool, CircleTool, RectangleTool
from game.editor.tools.fill import FillTool
from game.editor.tools.gate import GateTool
from game.editor.tools.hose import HoseTool
from game.editor.tools.joints import LinkTool, PinTool, RailTool
from game.editor.tools.outline import OutlineTool
from game.editor.tools.pen import PenTool
from game.editor.tools.point import PointTool
from game.editor.tools.polyline import PolylineTool
from game.editor.tools.pump import PumpTool
from game.editor.tools.select import SelectTool
from game.editor.tools.tool import PlacingTool, Tool
from game.editor.tools.wheels import BucketWheelTool, PaddleWheelTool
from game.scene import shapes
from game.scene.items import Item
from game.scene.placing import Stroke, ToolSpec

_BY_SHAPE: dict[type[shapes.Shape], type[PlacingTool]] = {
    shapes.Pin: PinTool,
    shapes.Rail: RailTool,
    shapes.Link: LinkTool,
    shapes.Figure: OutlineTool,
    shapes.Point: PointTool,
    shapes.Rectangle: BoxTool,
    shapes.Polyline: PolylineTool,
}
_BY_STROKE: dict[Stroke, type[PlacingTool]] = {
    Stroke.FREEHAND: PenTool,
    Stroke.RECTANGLE: RectangleTool,
    Stroke.CIRCLE: CircleTool,
    Stroke.ARC: ArcTool,
    Stroke.PADDLE_WHEEL: PaddleWheelTool,
    Stroke.BUCKET_WHEEL: BucketWheelTool,
}


def _placing_tool(kind: type[Item], spec: ToolSpec) -> Tool:
    by_shape = (_BY_SHAPE[each] for each in type(kind.shape).__mro__ if each in _BY_SHAPE)
    return (_BY_STROKE.get(spec.stroke) or next(by_shape))(kind, spec)


REGISTRY: dict[str, Tool] = {
    "select": SelectTool(),
    "eraser": EraserTool(),
    "gate": GateTool(),
    "pump": PumpTool(),
    "fill": FillTool(),
    "hose": HoseTool(),
    **{name: _placing_tool(kind, TOOLS[name]) for name, kind in KIND_PLACED_BY.items()},
}
