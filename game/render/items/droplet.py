"""Single droplets."""

from collections.abc import Sequence

from game.engine.frame import Frame
from game.render import draw
from game.render.context import DrawContext
from game.render.palette import faded
from game.render.registry import Layer, drawing
from game.scene.items import Droplet


@drawing(Droplet, Layer.MARKS)
def draw_starts(context: DrawContext, frame: Frame, droplets: Sequence[Droplet]) -> None:
    """A faint mark where each is released, so that it can be picked once it has flown."""
    starts = context.camera.to_pixels([droplet.position for droplet in droplets])
    draw.dots(context.surface, starts, 5 * context.scale, faded(context.palette.metal, 0.3))
