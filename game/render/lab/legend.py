"""The legend for the droplets' colours."""

import functools

import pygame

from game.lab.shading import Shading
from game.render import draw, text
from game.render.commands import submit
from game.render.lab.view import LabView
from game.render.palette import Palette, faded

_MOST_NAMES = 8
_LONGEST_NAME = 18  # characters
_WIDTH, _PAD, _LINE = 140, 9, 17  # pixels at scale 1


def draw_legend(view: LabView, shading: Shading) -> None:
    """In the top right corner."""
    surface, palette, scale = view.surface, view.palette, view.scale
    names = list(shading.names[:_MOST_NAMES])
    if len(shading.names) > _MOST_NAMES:
        names.append(f"and {len(shading.names) - _MOST_NAMES} more")
    lines = 1 + (len(names) or 2)
    card = pygame.Rect(0, 0, (_WIDTH + 2 * _PAD) * scale, (lines * _LINE + _PAD * 1.5) * scale)
    card.topright = surface.get_width() - round(8 * scale), round(8 * scale)
    view.taken.append(card)
    draw.box(surface, card, faded(palette.panel, 0.9), 6 * scale)
    left, top = card.left + _PAD * scale, card.top + _PAD * scale / 2
    text.write(surface, shading.title, (left, top), palette.text, 12 * scale)
    for at, name in enumerate(names):
        y = top + (at + 1.6) * _LINE * scale
        if at < _MOST_NAMES:
            draw.disc(surface, (left + 5 * scale, y), 5 * scale, palette.ramp_at(at / shading.high))
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        at_name = left + 16 * scale, y
        text.write(surface, short, at_name, palette.text, 12 * scale, anchor="midleft")
    if not names:
        _draw_ramp(view, shading, left, top + (_LINE + 4) * scale)


@functools.lru_cache(maxsize=2)
def _ramp(palette: Palette, width: int, height: int) -> pygame.Surface:
    strip = pygame.Surface((width, height))
    for x in range(width):
        strip.fill(palette.ramp_at(x / (width - 1)), (x, 0, 1, height))
    return strip


def _draw_ramp(view: LabView, shading: Shading, left: float, top: float) -> None:
    surface, palette, scale = view.surface, view.palette, view.scale
    width, height = round(_WIDTH * scale), round(10 * scale)
    submit(surface.blit, _ramp(palette, width, height), (left, top))
    for share, anchor in ((0, "topleft"), (0.5, "midtop"), (1, "topright")):
        at = left + share * width, top + height + 2 * scale
        beyond = share == 1 and shading.values.max(initial=0) > shading.high * (1 + 1e-6)
        figure = f"{shading.low + share * (shading.high - shading.low):.4g}{'+' if beyond else ''}"
        text.write(surface, figure, at, palette.muted, 11 * scale, anchor=anchor)
