"""Attractors: a shaded globe in a glow, with ripples that run the way that it pulls."""

import functools
import math
from collections.abc import Sequence

import numpy as np
import pygame

from game.engine.frame import Frame
from game.render import draw
from game.render.commands import submit
from game.render.context import DrawContext
from game.render.palette import BLACK, Rgb, faded, mix
from game.render.registry import Layer, drawing
from game.scene.items import Attractor

_RADII = (7, 120)  # pixels; a smaller globe is drawn at the first, and a larger one is a flat disc
_GLOW = 3  # radii
_RIPPLES = 3
_RIPPLE_SECONDS = 3.0
_RIPPLE_REACH = 60  # pixels, beyond one radius from the globe
_MOST_RIPPLING = 12


@drawing(Attractor, Layer.FIELDS)
def draw_attractors(context: DrawContext, frame: Frame, attractors: Sequence[Attractor]) -> None:
    for attractor in attractors:
        center = context.camera.to_pixel(attractor.position)
        radius = max(attractor.radius * context.camera.scale, _RADII[0] * context.scale)
        margin = _GLOW * radius / context.scale + _RIPPLE_REACH
        if not context.shows((*attractor.position, *attractor.position), margin):
            continue
        color = _color(context, attractor)
        if not attractor.on:
            draw.ring(context.surface, center, radius, faded(color, 0.35), 1.5 * context.scale)
            continue
        if attractor.strength and len(attractors) <= _MOST_RIPPLING:
            cycles = frame.time_at(context.alpha) / _RIPPLE_SECONDS
            _draw_ripples(context, center, radius, cycles, attractor.strength > 0, color)
        if radius <= _RADII[1]:
            globe = _globe(round(radius), color)
            place = globe.get_rect(center=(round(center[0]), round(center[1])))
            submit(context.surface.blit, globe, place)
        else:
            draw.disc(context.surface, center, radius, mix(color, BLACK, 0.35))
            draw.ring(context.surface, center, radius, color, 2 * context.scale)


def _color(context: DrawContext, attractor: Attractor) -> Rgb:
    if not attractor.strength:
        return context.palette.metal
    return context.palette.drain if attractor.strength > 0 else context.palette.series[4]


def _draw_ripples(
    context: DrawContext,
    center: tuple[float, float],
    radius: float,
    cycles: float,
    inward: bool,
    color: Rgb,
) -> None:
    """They are a function of the time alone, so they pause and rewind with the water."""
    for ripple in range(_RIPPLES):
        age = (cycles + ripple / _RIPPLES) % 1
        out = 1 - age * age if inward else 1 - (1 - age) ** 2  # quickest beside the globe
        reach = radius + out * (radius + _RIPPLE_REACH * context.scale)
        opacity = 0.55 * math.sin(math.pi * out) * (1 - 0.6 * out)
        draw.ring(context.surface, center, reach, faded(color, opacity), 1.3 * context.scale)


@functools.lru_cache(maxsize=32)
def _globe(radius: int, color: Rgb) -> pygame.Surface:
    """Lambert's shading from the upper left, a bright limb, and a glow that ends at zero."""
    side = 2 * _GLOW * radius
    y, x = (np.indices((side, side), np.float32) + 0.5 - side / 2) / radius
    distance = np.hypot(x, y)
    z = np.sqrt(np.maximum(1 - distance * distance, 0))
    lit = np.maximum(0.66 * z - 0.5 * x - 0.56 * y, 0)[..., None]
    own = np.array(color[::-1], np.float32)  # SDL blends quickest in the window's own order
    surface = own * (0.2 + 0.8 * lit + 0.55 * (1 - z[..., None]) ** 3) + (255 - own) * 0.6 * lit**14
    cover = np.clip((1 - distance) * radius + 0.5, 0, 1)[..., None]
    glow = 0.42 * np.clip((_GLOW - distance) / (_GLOW - 1), 0, 1)[..., None] ** 4
    pixels = np.dstack([own + (surface - own) * cover, 255 * (glow + (1 - glow) * cover)])
    return pygame.image.frombytes(
        pixels.clip(0, 255).astype(np.uint8).tobytes(), (side, side), "BGRA"
    )
