"""Words in the scene."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from game.base import limits
from game.scene import geometry, proportions, shapes
from game.scene.geometry import Line
from game.scene.items.item import Item, Quota
from game.scene.params import Box, Color, Number, Text, Vec, Vector
from game.scene.placing import ToolGroup, ToolSpec
from game.scene.table import param
from game.scene.transform import Poses

if TYPE_CHECKING:
    from game.scene.scene import Scene

LINE_PITCH = 1.25  # times the size
_LETTER_WIDTH = 0.55  # times the size: a mean, since the scene knows no font


class _Words(shapes.Point):
    marked = False

    def extent(self, item: Item) -> Box:
        assert isinstance(item, Label)
        lines = item.text.split("\n")
        width = max(*map(len, lines), 1) * _LETTER_WIDTH * item.size
        return geometry.box_at(item.position, width, len(lines) * LINE_PITCH * item.size)

    def lines(self, item: Item, poses: Poses) -> list[Line]:
        return geometry.edges(geometry.corners(self.extent(item)))

    def encloses(self, item: Item, point: Vec, poses: Poses) -> bool:
        return geometry.inside(self.extent(item), point)


@dataclass(frozen=True, kw_only=True)
class Label(Item):
    """Words in the scene. Water passes through them."""

    table = "label"
    quota = Quota("labels", 1_000)
    shape = _Words("position")
    tools = (
        ToolSpec(
            "label",
            "T",
            ToolGroup.NOTES,
            help="Click to place words",
            hint="Click to place a label, and type its text in the panel",
            icon="M5 8V5h14v3M12 5v14M9 19h6",
        ),
    )

    position: Vec = param(Vector(), "The middle of the text.")
    text: str = param(Text(500), "What it says.", "")
    size: float = param(Number(1e-6, limits.COORDINATE, "m"), "Height of the letters.", 0.3)
    color: str | None = param(Color(), "Colour of the letters.", unset="the theme's")

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        return {"text": "Label", "size": geometry.to_figures(proportions.size(scene) / 30, 1)}
