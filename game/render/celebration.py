"""The fireworks over a solved puzzle's buckets."""

import numpy as np
import pygame

from game.render import draw
from game.render.camera import Camera
from game.render.palette import Palette, faded
from game.scene.items import Drain
from game.scene.scene import Scene

SECONDS = 3.0
_SPARKS = 150  # from each bucket
_MOST_BUCKETS = 12
_DRAG = 2.2  # 1/s
_FALL = 0.3  # of the view's height a second, once drag has had its way


def draw_celebration(
    surface: pygame.Surface,
    scene: Scene,
    camera: Camera,
    seconds: float,
    palette: Palette,
    scale: float = 1.0,
) -> None:
    """The picture `seconds` after the puzzle was solved. Nothing is left from SECONDS on."""
    if not 0 <= seconds < SECONDS:
        return
    boxes = [drain.bounds for drain in scene.of(Drain) if drain.goal][:_MOST_BUCKETS]
    mouths = camera.to_pixels([((left + right) / 2, top) for left, _, right, top in boxes])
    height = camera.size[1]
    for mouth in mouths:
        for age in (seconds, seconds - 0.22):
            if 0 < age < 1:
                radius, glow = (
                    0.3 * height * (1 - (1 - age) ** 3),
                    faded(palette.good, (1 - age) ** 2),
                )
                draw.ring(surface, tuple(mouth), radius, glow, (1 + 5 * (1 - age)) * scale)
    random = np.random.default_rng(0)  # the same sparks in every frame
    count = _SPARKS * len(mouths)
    angles, speeds = random.normal(0, 0.42, count), random.uniform(0.5, 2.4, count) * height
    velocity = np.stack((np.sin(angles), -np.cos(angles)), axis=1) * speeds[:, None]
    ages = seconds - random.choice((0, 0, 0.25, 0.5), count) - random.uniform(0, 0.1, count)
    alive = (ages > 0) & (seconds < random.uniform(0.6, 1, count) * SECONDS)
    places = []
    for age in (np.maximum(ages - 0.03, 0), np.maximum(ages, 0)):
        coasted = (1 - np.exp(-_DRAG * age)) / _DRAG
        place = np.repeat(mouths, _SPARKS, axis=0) + velocity * coasted[:, None]
        place[:, 0] += 9 * scale * np.sin(6 * age + speeds) * np.minimum(age, 1)
        place[:, 1] += _FALL * height * (age - coasted)
        places.append(place)
    sparks, opacity = np.hstack(places), min((SECONDS - seconds) / 0.8, 1)
    for first, color in enumerate(palette.series):
        chosen = slice(first, None, len(palette.series))
        width = (3 + first % 3) * scale
        draw.segments(surface, sparks[chosen][alive[chosen]], faded(color, opacity), width)
