"""Ways to measure a picture."""

import numpy as np
import pygame

from game.render.pixels import new_surface


def black(size=(200, 100)):
    return new_surface(size)


def levels(surface):
    """Indexed by x, y and channel."""
    return pygame.surfarray.array3d(surface).astype(float)


def area(surface):
    """Of what was painted in white on black, in pixels."""
    return levels(surface)[..., 0].sum() / 255


def centroid(weights):
    """Of an array indexed by x and y. A pixel's middle is half a pixel from its corner."""
    x, y = np.indices(weights.shape) + 0.5
    return (x * weights).sum() / weights.sum(), (y * weights).sum() / weights.sum()


def near(surface, pixel, color, within=12):
    return np.abs(np.subtract(surface.get_at(tuple(map(int, pixel)))[:3], color)).max() <= within
