"""The program's icon: a drop in a curl of spray. It needs no kernel."""

import functools
import math

import pygame

from game.render.palette import DARK, WHITE, mix, rgb
from game.scene.items import WATER_COLOR

_SIDE = 512  # it is drawn this large and scaled down, which smooths it


def _drop(x: float, y: float, radius: float) -> list[tuple[float, float]]:
    """The teardrop curve, with its point up."""
    turns = [step * math.tau / 96 for step in range(96)]
    return [
        (x + radius * math.sin(turn) * math.sin(turn / 2), y - 1.15 * radius * math.cos(turn))
        for turn in turns
    ]


@functools.lru_cache(maxsize=4)
def icon(side: int = 64) -> pygame.Surface:
    water, middle = rgb(WATER_COLOR), _SIDE / 2
    picture = pygame.Surface((_SIDE, _SIDE), pygame.SRCALPHA)
    picture.fill((*DARK.sky_bottom, 0))
    pygame.draw.rect(picture, DARK.sky_bottom, (8, 8, _SIDE - 16, _SIDE - 16), border_radius=112)
    for step in range(9):
        turn, reach = math.radians(160 + 29 * step), 166 + 3.5 * step
        center = middle - 6 + reach * math.cos(turn), middle - 4 - reach * math.sin(turn)
        pygame.draw.circle(picture, mix(water, WHITE, step / 11), center, 27 - 2.1 * step)
    pygame.draw.polygon(picture, mix(water, DARK.accent, 0.9), _drop(middle - 8, 214, 122))
    pygame.draw.polygon(picture, water, _drop(middle - 14, 208, 111))
    pygame.draw.ellipse(picture, mix(water, WHITE, 0.8), (184, 228, 34, 58))
    return pygame.transform.smoothscale(picture, (side, side))
