"""Spouts: a nozzle, or a pipe if the mouth is wide."""

from collections.abc import Sequence

import numpy as np

from game.engine.frame import Frame
from game.render import draw
from game.render.context import DrawContext
from game.render.nozzles import draw_by_color, draw_nozzles, lip_color, screen_headings
from game.render.palette import mix
from game.render.registry import Layer, drawing
from game.scene.items import Spout

_WIDE = 12  # pixels; a wider mouth is drawn as a pipe


@drawing(Spout, Layer.FIXTURES)
def draw_spouts(context: DrawContext, frame: Frame, spouts: Sequence[Spout]) -> None:
    context.keep(_draw_spouts, spouts)


def _draw_spouts(context: DrawContext, spouts: Sequence[Spout]) -> None:
    """All at once, since a scene may have a thousand."""
    mouths = context.camera.to_pixels([spout.position for spout in spouts])
    headings = screen_headings(context, np.array([spout.angle for spout in spouts]))
    widths = np.array([spout.width for spout in spouts]) * context.camera.scale
    lips, wide = [lip_color(context, spout) for spout in spouts], widths > _WIDE * context.scale
    if not wide.all():
        draw_nozzles(
            context, mouths[~wide], headings[~wide], [lips[at] for at in np.flatnonzero(~wide)]
        )
    if wide.any():
        half = (headings[:, ::-1] * (0.5, -0.5) * widths[:, None])[wide]
        rims = np.hstack((mouths[wide] - half, mouths[wide] + half))
        pipes = rims - np.tile(headings[wide], 2) * 4 * context.scale
        metal = mix(context.palette.metal, context.palette.solid, 0.4)
        draw.segments(context.surface, pipes, metal, 7 * context.scale)
        draw_by_color(context, rims, [lips[at] for at in np.flatnonzero(wide)], 2)
