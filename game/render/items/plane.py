"""Planes: solid behind, with a hatched face."""

import math
from collections.abc import Sequence

import numpy as np

from game.components import Floats
from game.engine.frame import Frame
from game.render import draw
from game.render.backdrop import fill_behind
from game.render.camera import Camera
from game.render.context import DrawContext
from game.render.palette import faded, mix
from game.render.registry import Layer, barrier, drawing
from game.scene.items import Plane

_SET_BACK = 1e-3  # pixels; a droplet that lies on a plane is in front of this


@drawing(Plane, Layer.BACKDROP)
def draw_planes(context: DrawContext, frame: Frame, planes: Sequence[Plane]) -> None:
    palette = context.palette
    faces = fill_behind(context, [(each.point, each.unit_normal) for each in planes], palette.solid)
    for start, end, (x, y) in faces:
        # Short slanted strokes mark the solid side, as in a textbook's figure.
        length, step = math.dist(start, end), 11 * context.scale
        feet = np.linspace(start, end, max(round(length / step), 1) + 1)
        slant = np.array((y - x, -x - y)) * 7 * context.scale
        hatches = np.concatenate((feet, feet + slant), axis=1)
        draw.segments(context.surface, hatches, faded(palette.metal, 0.22), context.scale)
    lines = [(*start, *end) for start, end, _ in faces]
    draw.segments(
        context.surface, lines, mix(palette.metal, palette.solid, 0.25), 2 * context.scale
    )


@barrier(Plane)
def plane_edges(context: DrawContext, frame: Frame, planes: Sequence[Plane]) -> Floats:
    return np.array([_across_the_view(plane, context.camera) for plane in planes])


def _across_the_view(plane: Plane, camera: Camera) -> Floats:
    """A plane as one segment, in pixels."""
    normal = np.array(camera.direction(plane.unit_normal))
    middle, along = np.array(camera.size) / 2, np.array([-normal[1], normal[0]]) * sum(camera.size)
    foot = middle + normal * (
        (np.array(camera.to_pixel(plane.point)) - middle) @ normal - _SET_BACK
    )
    return np.concatenate([foot - along, foot + along])
