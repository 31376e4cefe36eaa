"""Each tool, by the name of the action that picks it."""

from game.editor.tools.emitter import EmitterTool, new_spout, new_sprinkler
from game.editor.tools.eraser import EraserTool
from game.editor.tools.hose import HoseTool
from game.editor.tools.pen import PenTool
from game.editor.tools.region import RegionTool, new_drain, new_fan, new_water
from game.editor.tools.select import SelectTool
from game.editor.tools.tool import Tool
from game.editor.tools.wall import WallTool

KIT: dict[str, Tool] = {
    "select": SelectTool(),
    "wall": WallTool(),
    "pen": PenTool(),
    "spout": EmitterTool(new_spout, "Press to place a spout, and drag to aim it"),
    "sprinkler": EmitterTool(new_sprinkler, "Press to place a sprinkler, and drag out its arm"),
    "eraser": EraserTool(),
    "drain": RegionTool(new_drain, "Drag a box that catches and counts droplets"),
    "fan": RegionTool(new_fan, "Drag a box the way that it should blow"),
    "water": RegionTool(new_water, "Drag a box to fill with water. This switches liquid on"),
    "hose": HoseTool(),
}
