"""Sprinklers: arms on a hub."""

from collections.abc import Sequence

import numpy as np

from game.components import Floats
from game.engine.frame import Frame, RotorPose
from game.render import draw
from game.render.context import DrawContext
from game.render.nozzles import draw_by_color, lip_color, screen_headings
from game.render.palette import BLACK, WHITE, faded, mix
from game.render.registry import Layer, drawing
from game.scene.items import Sprinkler


@drawing(Sprinkler, Layer.FIXTURES)
def draw_sprinklers(context: DrawContext, frame: Frame, sprinklers: Sequence[Sprinkler]) -> None:
    """Longer arms are drawn thicker."""
    by_width: dict[float, list[tuple[Sprinkler, float]]] = {}
    for sprinkler in sprinklers:
        pose = frame.of(RotorPose).get(sprinkler.name)
        angle = pose.angle_at(context.alpha) if pose else sprinkler.angle
        reach = sprinkler.length / 2 * context.camera.scale / context.scale
        width = min(max(round(0.26 * reach) / 2, 3.5), 9)
        for arm in range(sprinkler.arms):
            by_width.setdefault(width, []).append((sprinkler, angle + arm * 360 / sprinkler.arms))
    for width, arms in by_width.items():
        _draw_arms(context, [each for each, _ in arms], np.array([each for _, each in arms]), width)


def _draw_arms(context: DrawContext, owners: list[Sprinkler], angles: Floats, width: float) -> None:
    surface, palette, size = context.surface, context.palette, width * context.scale
    hubs = context.camera.to_pixels([owner.position for owner in owners])
    reaches = np.array([owner.length / 2 * context.camera.scale for owner in owners])
    outlets = hubs + screen_headings(context, angles) * reaches[:, None]
    arms = np.hstack((hubs, outlets))
    draw.segments(surface, arms, mix(palette.arm, BLACK, 0.28), size)
    draw.segments(surface, arms - 0.1 * size, palette.arm, 0.7 * size)
    turns = [owner.nozzle_angle + (180 if owner.flow == "inward" else 0) for owner in owners]
    jets = screen_headings(context, angles + turns) * size
    draw.segments(surface, np.hstack((outlets - 0.8 * jets, outlets)), palette.metal, 1.25 * size)
    lips = [lip_color(context, owner) for owner in owners]
    draw_by_color(context, np.tile(outlets + 0.15 * jets, 2), lips, 0.8 * width)
    draw.dots(surface, hubs, 1.35 * size, mix(palette.hub, BLACK, 0.3))
    draw.dots(surface, hubs, 1.1 * size, palette.hub)
    draw.dots(surface, hubs - 0.37 * size, 0.32 * size, faded(WHITE, 0.5))
