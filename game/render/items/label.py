"""Labels: words at a place and a size of the scene."""

from collections.abc import Sequence

from game.engine.frame import Frame
from game.render import text
from game.render.context import DrawContext
from game.render.palette import rgb
from game.render.registry import Layer, drawing
from game.scene.items import Label
from game.scene.items.label import LINE_PITCH

_SMALLEST = 3  # pixels
_MOST_PIXELS = 8e6  # in a line's picture; zoomed in that far, no word could be read


@drawing(Label, Layer.CAPTIONS)
def draw_labels(context: DrawContext, frame: Frame, labels: Sequence[Label]) -> None:
    for label in labels:
        size = round(label.size * context.camera.scale)
        if size < _SMALLEST or not context.shows(label.shape.extent(label), size):
            continue
        color = rgb(label.color) if label.color else context.palette.text
        (x, y), lines = context.camera.to_pixel(label.position), label.text.split("\n")
        for row, line in enumerate(lines):
            at = x, y + (row - (len(lines) - 1) / 2) * LINE_PITCH * size
            if len(line) * size * size < _MOST_PIXELS:
                text.write(context.surface, line, at, color, size, anchor="center")
