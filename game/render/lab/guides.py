"""A law's lines and words, over the scene."""

from collections.abc import Iterable

import numpy as np

from game.lab.laws.law import Guide
from game.render import draw
from game.render.lab.view import LabView
from game.render.palette import faded


def draw_guides(view: LabView, guides: Iterable[Guide]) -> None:
    palette, scale = view.palette, view.scale
    for points, words, at, side, shade in guides:
        color = palette.text if shade is None else palette.shade(shade)
        if np.size(points):
            pixels = view.camera.to_pixels(points)
            for ink, width in ((faded(palette.sky_top, 0.7), 4.5), (color, 2)):  # edged, for water
                draw.dashed(view.surface, pixels, ink, width * scale, 7 * scale, 7 * scale)
        view.label(words, view.camera.to_pixel(at), side, color, 13)
