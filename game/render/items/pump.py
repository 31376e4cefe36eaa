"""Pumps: a pipe behind the scene, from a drain to the emitter that it supplies."""

from collections.abc import Sequence

import numpy as np

from game.engine.frame import Frame
from game.render import draw
from game.render.context import DrawContext
from game.render.palette import faded, mix
from game.render.registry import Layer, drawing
from game.scene import geometry
from game.scene.items import Drain, Source, Spout, Sprinkler

_BEND = 14  # pixels, the radius of its elbow
_STEEP = 20  # degrees from straight down


@drawing(Drain, Layer.BACKDROP, reads=(Spout, Sprinkler))
def draw_pipes(context: DrawContext, frame: Frame, drains: Sequence[Drain]) -> None:
    for emitter in frame.scene.of(Source):
        if emitter.supply and (drain := frame.scene.find(emitter.supply, Drain)):
            _draw_pipe(context, drain, emitter)


def _draw_pipe(context: DrawContext, drain: Drain, emitter: Source) -> None:
    """Level from the drain and then upright, but for a spout that pours down.

    That one is reached from the side, since a pipe under it would look like its stream.
    """
    (x, y), palette, scale = geometry.centre(drain.bounds), context.palette, context.scale
    pours = isinstance(emitter, Spout) and abs(emitter.angle % 360 - 270) < _STEEP
    from_the_side = pours and emitter.position[1] > y
    elbow = (x, emitter.position[1]) if from_the_side else (emitter.position[0], y)
    route = [(x, y), elbow, emitter.position]
    start, corner, end = context.camera.to_pixels(route)
    back, ahead = start - corner, end - corner
    lengths = np.maximum(np.linalg.norm([back, ahead], axis=1), 1e-9)
    back, ahead = np.array([back, ahead]) * (min(_BEND * scale, *lengths) / lengths)[:, None]
    turn = np.linspace(0, np.pi / 2, 7)[:, None]
    path = np.vstack([start, corner + back * (1 - np.sin(turn)) + ahead * (1 - np.cos(turn)), end])
    draw.polyline(context.surface, path, mix(palette.outside, palette.metal, 0.3), 7 * scale)
    water = faded(palette.water(emitter.color), 0.55 if drain.on and emitter.on else 0.12)
    draw.polyline(context.surface, path, water, 3 * scale)
