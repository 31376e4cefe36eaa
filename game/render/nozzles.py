"""What the drawings of spouts, sprinklers and the hose share."""

from collections.abc import Sequence

import numpy as np

from game.render import draw
from game.render.context import DrawContext
from game.render.palette import WHITE, Rgb, mix
from game.render.stencil import Floats
from game.scene.items import Source

_BARREL = 15  # pixels long


def screen_headings(context: DrawContext, degrees: Floats) -> Floats:
    """Unit vectors on the screen for directions in the world."""
    angles = np.radians(degrees - context.camera.angle)
    return np.stack((np.cos(angles), -np.sin(angles)), axis=1)


def lip_color(context: DrawContext, source: Source) -> Rgb:
    return context.palette.water(source.color) if source.on else context.palette.border


def draw_nozzles(
    context: DrawContext, mouths: Floats, headings: Floats, lips: Sequence[Rgb]
) -> None:
    """In pixels. Each is a barrel behind its mouth, with a lip in its water's colour."""
    surface, scale, metal = context.surface, context.scale, context.palette.metal
    along, across = headings * scale, headings[:, ::-1] * (scale, -scale)
    bases, necks = mouths - _BARREL * along, mouths - 3 * along
    draw.segments(surface, np.hstack((bases, necks)), context.palette.outside, 10 * scale)
    draw.dots(surface, bases, 9 * scale, context.palette.outside)
    tapered = [np.hstack((bases + 3 * side * across, necks + side * across)) for side in (1, 0, -1)]
    draw.segments(surface, tapered, mix(metal, WHITE, 0.25), 5 * scale)
    draw.dots(surface, bases, 7.5 * scale, metal)
    draw.dots(surface, bases, 5.4 * scale, context.palette.solid)
    draw_by_color(context, np.hstack((bases, bases)), lips, 6)
    rims = np.hstack((mouths - along - 3.2 * across, mouths - along + 3.2 * across))
    draw_by_color(context, rims, lips, 3)


def draw_by_color(context: DrawContext, ends: Floats, colors: Sequence[Rgb], width: float) -> None:
    rows: dict[Rgb, list[int]] = {}
    for row, color in enumerate(colors):
        rows.setdefault(color, []).append(row)
    for color, chosen in rows.items():
        draw.segments(context.surface, ends[chosen], color, width * context.scale)
