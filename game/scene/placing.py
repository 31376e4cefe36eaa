"""How a kind of item declares the tools that place it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any


class ToolGroup(Enum):
    """The buttons of the tool bar, from the top. Each holds related tools."""

    SELECT = auto()
    WALLS = auto()
    EMITTERS = auto()
    ERASER = auto()
    DRAINS = auto()
    FORCES = auto()
    WATER = auto()
    BODIES = auto()
    JOINTS = auto()
    NOTES = auto()


class Stroke(Enum):
    """What the pointer does to place an item."""

    BY_SHAPE = auto()  # a press for a point, a drag for a box, point after point for a polyline
    FREEHAND = auto()
    RECTANGLE = auto()
    CIRCLE = auto()
    ARC = auto()
    PADDLE_WHEEL = auto()
    BUCKET_WHEEL = auto()


@dataclass(frozen=True)
class ToolSpec:
    """All that the tool bar, the keys and the help need to know of a tool."""

    action: str  # replays hold it, so it never changes
    key: str  # empty for none
    group: ToolGroup
    help: str  # for the list of controls
    hint: str  # for the status line
    icon: str  # the path of an SVG, in lines on a grid of 24
    stroke: Stroke = Stroke.BY_SHAPE
    values: Mapping[str, Any] = field(default_factory=dict)  # that its items start with

    @property
    def label(self) -> str:
        return self.action.capitalize()


def icon_ring(x: float, y: float, radius: float = 0.5) -> str:
    """A circle in an icon's path. The default is a dot."""
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0z"
