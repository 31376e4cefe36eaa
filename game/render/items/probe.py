"""Probes: a box marked at its corners, with its reading beside it."""

import math
from collections.abc import Sequence

import numpy as np
import pygame

from game.engine.frame import Frame
from game.engine.probes import ProbeReading
from game.lab.meters.probe import probe_words
from game.render import draw, text
from game.render.context import DrawContext
from game.render.palette import Rgb, faded
from game.render.registry import Layer, drawing
from game.scene.items import Probe

_BRACKET = 9  # pixels
_ARROW = 30
_MOST_CAPTIONS = 40


@drawing(Probe, Layer.CAPTIONS)
def draw_probes(context: DrawContext, frame: Frame, probes: Sequence[Probe]) -> None:
    """Each has the colour of its curve in the plots."""
    context.keep(_draw_boxes, probes)
    captions: list[pygame.Rect] = []
    for shade, probe in enumerate(probes):
        if not context.shows(probe.bounds, 0):
            continue
        color = context.palette.shade(shade)
        if (reading := frame.of(ProbeReading).get(probe.name)) is None:
            continue
        _draw_reading(context, probe, reading, color)
        if context.captions and len(captions) < _MOST_CAPTIONS:
            captions.append(_caption(context, probe, reading, color, captions))


def _draw_boxes(context: DrawContext, probes: Sequence[Probe]) -> None:
    for shade, probe in enumerate(probes):
        if context.shows(probe.bounds, 0):
            _draw_box(context, probe, context.palette.shade(shade))


def _draw_box(context: DrawContext, probe: Probe, color: Rgb) -> None:
    context.outline(probe.bounds, faded(color, 0.4))
    corners = context.camera.corners(probe.bounds)
    brackets = []
    for way in (1, -1):
        sides = np.roll(corners, way, axis=0) - corners
        lengths = np.maximum(np.hypot(*sides.T), 1e-9)[:, None]
        tips = corners + sides * np.minimum(_BRACKET * context.scale / lengths, 0.3)
        brackets.append(np.hstack([corners, tips]))
    draw.segments(context.surface, brackets, color, 2 * context.scale)


def _draw_reading(context: DrawContext, probe: Probe, reading: ProbeReading, color: Rgb) -> None:
    """A level is a dashed line, and a velocity or a flow an arrow."""
    left, _, right, top = probe.bounds
    camera, scale = context.camera, context.scale
    if probe.shows == "level" and reading.count:
        level = min(reading.level, top)
        ends = camera.to_pixels([(left, level), (right, level)])
        draw.dashed(context.surface, ends, color, 1.6 * scale, 6 * scale, 5 * scale)
    vectors = {"velocity": (reading.vx, reading.vy), "flow": (reading.flow_x, reading.flow_y)}
    x, y = camera.direction(vectors.get(probe.shows, (0, 0)))
    if length := math.hypot(x, y):
        half = np.array((x, y)) / length * _ARROW * scale / 2
        middle = camera.corners(probe.bounds).mean(axis=0)
        draw.arrow(context.surface, tuple(middle - half), tuple(middle + half), color, 2 * scale)


def _caption(
    context: DrawContext, probe: Probe, reading: ProbeReading, color: Rgb, taken: list[pygame.Rect]
) -> pygame.Rect:
    """Over a wide box and beside a narrow one, or else on a side where it hides no other."""
    words, size = f"{probe.name}  {probe_words(probe.shows, reading)}", 12 * context.scale
    corners = context.camera.corners(probe.bounds).clip(0, context.camera.size)
    low, high = corners.min(axis=0), corners.max(axis=0)
    box = pygame.Rect(tuple(low), tuple(high - low)).inflate(size * 0.7, size * 0.7)
    pill = text.label_rect(words, size)
    over, right = pill.move_to(midbottom=box.midtop), pill.move_to(midleft=box.midright)
    places = [over, right] if box.width > pill.width else [right, over]
    left = pill.move_to(midright=box.midleft)
    places += [left, pill.move_to(midtop=box.midbottom)]
    if probe.shows == "velocity" and box.height > box.width and reading.vx > 0:
        places.insert(0, left)  # upstream, where it does not hide a jet
    place = next((each for each in places if each.collidelist(taken) < 0), places[0])
    return text.label(context.surface, words, place.center, context.palette, size, color=color)
