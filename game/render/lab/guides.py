"""A law's lines and words, over the scene."""

from collections.abc import Iterable

import numpy as np

from game.lab.laws.law import Guide
from game.render import draw
from game.render.lab.view import LabView


def draw_guides(view: LabView, guides: Iterable[Guide]) -> None:
    palette, scale = view.palette, view.scale
    for points, words, at, side, shade in guides:
        color = palette.text if shade is None else palette.shade(shade)
        if np.size(points):
            pixels = view.camera.to_pixels(points)
            view.outline(pixels, scale)
            draw.dashed(view.surface, pixels, color, 2 * scale, 7 * scale, 7 * scale)
        view.label(words, view.camera.to_pixel(at), side, color, 13)
