"""Where water comes from: spouts, sprinklers and single droplets."""

from collections.abc import Sequence

import numpy as np

from game.render import draw
from game.render.palette import BLACK, WHITE, Rgb, faded, mix
from game.render.stage import Stage
from game.render.stencil import Floats
from game.scene.items import Droplet, Source, Spout, Sprinkler

NOZZLE_LENGTH = 17  # pixels
_WIDE = 12  # pixels; a wider mouth is drawn as a pipe


def _headings(stage: Stage, degrees: Floats) -> Floats:
    """Unit vectors on the screen for directions in the world."""
    angles = np.radians(degrees - stage.camera.angle)
    return np.stack((np.cos(angles), -np.sin(angles)), axis=1)


def _lip_color(stage: Stage, source: Source) -> Rgb:
    return stage.palette.water(source.color) if source.on else stage.palette.border


def draw_nozzles(stage: Stage, mouths: Floats, headings: Floats, lips: Sequence[Rgb]) -> None:
    """In pixels. Each is a barrel behind its mouth, with a lip in its water's colour."""
    surface, scale, metal = stage.surface, stage.scale, stage.palette.metal
    along, across = headings * scale, headings[:, ::-1] * (scale, -scale)
    barrels = np.hstack((mouths - (NOZZLE_LENGTH - 5) * along, mouths - 5 * along))
    draw.dots(surface, barrels[:, :2], 7 * scale, mix(metal, stage.palette.solid, 0.55))
    draw.segments(surface, barrels, metal, 8 * scale)
    draw.segments(surface, barrels - 1.2 * scale, faded(WHITE, 0.3), 2 * scale)
    rims = np.hstack((mouths - 1.5 * along - 4 * across, mouths - 1.5 * along + 4 * across))
    _draw_by_color(stage, rims, lips, 3.6)


def _draw_by_color(stage: Stage, ends: Floats, colors: Sequence[Rgb], width: float) -> None:
    rows: dict[Rgb, list[int]] = {}
    for row, color in enumerate(colors):
        rows.setdefault(color, []).append(row)
    for color, chosen in rows.items():
        draw.segments(stage.surface, ends[chosen], color, width * stage.scale)


def draw_spouts(stage: Stage, spouts: Sequence[Spout]) -> None:
    """All at once, since a scene may have a thousand."""
    if not spouts:
        return
    mouths = stage.camera.to_pixels([spout.position for spout in spouts])
    headings = _headings(stage, np.array([spout.angle for spout in spouts]))
    widths = np.array([spout.width for spout in spouts]) * stage.camera.scale
    lips, wide = [_lip_color(stage, spout) for spout in spouts], widths > _WIDE * stage.scale
    if not wide.all():
        draw_nozzles(
            stage, mouths[~wide], headings[~wide], [lips[at] for at in np.flatnonzero(~wide)]
        )
    if wide.any():
        half = (headings[:, ::-1] * (0.5, -0.5) * widths[:, None])[wide]
        rims = np.hstack((mouths[wide] - half, mouths[wide] + half))
        pipes = rims - np.tile(headings[wide], 2) * 4 * stage.scale
        metal = mix(stage.palette.metal, stage.palette.solid, 0.4)
        draw.segments(stage.surface, pipes, metal, 7 * stage.scale)
        _draw_by_color(stage, rims, [lips[at] for at in np.flatnonzero(wide)], 2)


def draw_sprinkler(stage: Stage, sprinkler: Sprinkler, angle: float) -> None:
    """`angle` is its first arm's direction, in degrees."""
    (x, y), half = sprinkler.position, sprinkler.length / 2
    if not stage.shows((x - half, y - half, x + half, y + half)):
        return
    surface, palette = stage.surface, stage.palette
    center, reach = stage.camera.to_pixel((x, y)), half * stage.camera.scale
    width = min(max(0.13 * reach, 3.5 * stage.scale), 9 * stage.scale)
    angles = angle + np.arange(sprinkler.arms) * 360 / sprinkler.arms
    outlets = center + _headings(stage, angles) * reach
    arms = np.hstack((np.broadcast_to(center, outlets.shape), outlets))
    draw.segments(surface, arms, mix(palette.arm, BLACK, 0.28), width)
    draw.segments(surface, arms - 0.1 * width, palette.arm, 0.7 * width)
    turn = sprinkler.nozzle_angle + (180 if sprinkler.flow == "inward" else 0)
    jets = _headings(stage, angles + turn) * width
    draw.segments(surface, np.hstack((outlets - 0.8 * jets, outlets)), palette.metal, 1.25 * width)
    draw.dots(surface, outlets + 0.15 * jets, 0.4 * width, _lip_color(stage, sprinkler))
    draw.disc(surface, center, 1.35 * width, mix(palette.hub, BLACK, 0.3))
    draw.disc(surface, center, 1.1 * width, palette.hub)
    glint = center[0] - 0.35 * width, center[1] - 0.4 * width
    draw.disc(surface, glint, 0.32 * width, faded(WHITE, 0.5))


def draw_droplet_starts(stage: Stage, droplets: Sequence[Droplet]) -> None:
    """A faint mark where each is released, so that it can be picked once it has flown."""
    if droplets:
        starts = stage.camera.to_pixels([droplet.position for droplet in droplets])
        draw.dots(stage.surface, starts, 5 * stage.scale, faded(stage.palette.metal, 0.3))
