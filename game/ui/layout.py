"""Where the panels go, and how large text is, for a window of any size."""

import math
from dataclasses import dataclass

import pygame

from game.ui.widgets.basic import Pixel
from game.ui.widgets.theme import Theme

SMALLEST = (812, 508)  # the least room that the panels fit in, at scale 1
_ROOMY = (1440, 810)  # from here up, everything grows with the window
_STEPS = 20  # sizes to a unit of scale, so that dragging a corner does not load a font a pixel


def scale_for(size: Pixel, text_size: float, density: float = 1.0) -> float:
    """For a window of that size in pixels, on a screen of `density` pixels a point."""
    natural = max(min(size[0] / _ROOMY[0], size[1] / _ROOMY[1]), density)
    most = min(size[0] / SMALLEST[0], size[1] / SMALLEST[1])
    return max(math.floor(min(natural * text_size, most) * _STEPS + 1e-9) / _STEPS, 0.5)


@dataclass(frozen=True)
class Layout:
    menu: pygame.Rect
    tools: pygame.Rect
    tabs: pygame.Rect
    inspector: pygame.Rect
    time: pygame.Rect
    status: pygame.Rect
    middle: pygame.Rect  # the scene's caption, and under it the view

    @classmethod
    def of(cls, size: Pixel, theme: Theme) -> "Layout":
        width, height = size
        side = min(max(width - theme.px(920), theme.px(328)), theme.px(360))
        left, right = theme.px(68), width - side
        top, bottom = theme.px(40), height - theme.px(26)
        under_tabs, over_time = top + theme.px(38), bottom - theme.px(64)
        return cls(
            menu=pygame.Rect(0, 0, width, top),
            tools=pygame.Rect(0, top, left, bottom - top),
            tabs=pygame.Rect(right, top, width - right, under_tabs - top),
            inspector=pygame.Rect(right, under_tabs, width - right, bottom - under_tabs),
            time=pygame.Rect(left, over_time, right - left, bottom - over_time),
            status=pygame.Rect(0, bottom, width, height - bottom),
            middle=pygame.Rect(left, top, right - left, over_time - top),
        )
