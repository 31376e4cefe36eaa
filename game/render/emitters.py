"""Where water comes from: spouts, sprinklers and single droplets."""

from collections.abc import Iterable, Sequence

import numpy as np

from game.render import draw
from game.render.context import DrawContext
from game.render.palette import BLACK, WHITE, Rgb, faded, mix
from game.render.stencil import Floats
from game.scene.items import Droplet, Source, Spout, Sprinkler

_BARREL = 15  # pixels long
_WIDE = 12  # pixels; a wider mouth is drawn as a pipe


def _headings(context: DrawContext, degrees: Floats) -> Floats:
    """Unit vectors on the screen for directions in the world."""
    angles = np.radians(degrees - context.camera.angle)
    return np.stack((np.cos(angles), -np.sin(angles)), axis=1)


def _lip_color(context: DrawContext, source: Source) -> Rgb:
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
    _draw_by_color(context, np.hstack((bases, bases)), lips, 6)
    rims = np.hstack((mouths - along - 3.2 * across, mouths - along + 3.2 * across))
    _draw_by_color(context, rims, lips, 3)


def _draw_by_color(context: DrawContext, ends: Floats, colors: Sequence[Rgb], width: float) -> None:
    rows: dict[Rgb, list[int]] = {}
    for row, color in enumerate(colors):
        rows.setdefault(color, []).append(row)
    for color, chosen in rows.items():
        draw.segments(context.surface, ends[chosen], color, width * context.scale)


def draw_spouts(context: DrawContext, spouts: Sequence[Spout]) -> None:
    """All at once, since a scene may have a thousand."""
    if not spouts:
        return
    mouths = context.camera.to_pixels([spout.position for spout in spouts])
    headings = _headings(context, np.array([spout.angle for spout in spouts]))
    widths = np.array([spout.width for spout in spouts]) * context.camera.scale
    lips, wide = [_lip_color(context, spout) for spout in spouts], widths > _WIDE * context.scale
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
        _draw_by_color(context, rims, [lips[at] for at in np.flatnonzero(wide)], 2)


def draw_sprinklers(context: DrawContext, turned: Iterable[tuple[Sprinkler, float]]) -> None:
    """Each comes with its first arm's direction, in degrees. Longer arms are drawn thicker."""
    by_width: dict[float, list[tuple[Sprinkler, float]]] = {}
    for sprinkler, angle in turned:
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
    outlets = hubs + _headings(context, angles) * reaches[:, None]
    arms = np.hstack((hubs, outlets))
    draw.segments(surface, arms, mix(palette.arm, BLACK, 0.28), size)
    draw.segments(surface, arms - 0.1 * size, palette.arm, 0.7 * size)
    turns = [owner.nozzle_angle + (180 if owner.flow == "inward" else 0) for owner in owners]
    jets = _headings(context, angles + turns) * size
    draw.segments(surface, np.hstack((outlets - 0.8 * jets, outlets)), palette.metal, 1.25 * size)
    lips = [_lip_color(context, owner) for owner in owners]
    _draw_by_color(context, np.tile(outlets + 0.15 * jets, 2), lips, 0.8 * width)
    draw.dots(surface, hubs, 1.35 * size, mix(palette.hub, BLACK, 0.3))
    draw.dots(surface, hubs, 1.1 * size, palette.hub)
    draw.dots(surface, hubs - 0.37 * size, 0.32 * size, faded(WHITE, 0.5))


def draw_droplet_starts(context: DrawContext, droplets: Sequence[Droplet]) -> None:
    """A faint mark where each is released, so that it can be picked once it has flown."""
    if droplets:
        starts = context.camera.to_pixels([droplet.position for droplet in droplets])
        draw.dots(context.surface, starts, 5 * context.scale, faded(context.palette.metal, 0.3))
