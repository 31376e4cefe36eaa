"""Smooth boxes and plain text. No text is ever read as markup."""

import functools
from typing import Literal

import pygame

from game.ui.widgets.theme import BODY, Role, Theme

Align = Literal["left", "center", "right"]

_OVERSAMPLE = 4
_LONGEST_LINE = 400  # characters; more fit on no screen


@functools.lru_cache(maxsize=256)
def _disc(radius: int, color: tuple[int, ...]) -> pygame.Surface:
    large = pygame.Surface((2 * radius * _OVERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*color[:3], 0))
    pygame.draw.circle(large, color, large.get_rect().center, radius * _OVERSAMPLE)
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))


def box(
    surface: pygame.Surface,
    rect: pygame.Rect,
    fill: pygame.Color,
    radius: int = 0,
    border: pygame.Color | None = None,
) -> None:
    if border is not None:
        box(surface, rect, border, radius)
        rect, radius = rect.inflate(-2, -2), radius - 1
    radius = max(min(radius, rect.width // 2, rect.height // 2), 0)
    for part in (rect.inflate(-2 * radius, 0), rect.inflate(0, -2 * radius)):
        surface.fill(fill, part.clip(surface.get_clip()))  # fill mislays what starts above the top
    if radius:
        disc = _disc(radius, tuple(fill))
        for x, from_x in ((rect.left, 0), (rect.right - radius, radius)):
            for y, from_y in ((rect.top, 0), (rect.bottom - radius, radius)):
                surface.blit(disc, (x, y), (from_x, from_y, radius, radius))


@functools.lru_cache(maxsize=4096)
def width_of(theme: Theme, words: str, size: int = BODY, bold: bool = False) -> int:
    return theme.font(size, bold).size(words[:_LONGEST_LINE])[0]


def line_height(theme: Theme, size: int = BODY) -> int:
    return theme.px(size * 1.42)


def _fitting(font: pygame.Font, words: str, width: int) -> int:
    """How many characters fit."""
    low, high = 0, min(len(words), _LONGEST_LINE)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if font.size(words[:middle])[0] <= width else (low, middle - 1)
    return low


@functools.lru_cache(maxsize=256)
def wrap(
    theme: Theme, words: str, width: int, size: int = BODY, bold: bool = False
) -> tuple[str, ...]:
    """Lines no wider than `width`. A word that is too long, such as a path, is broken."""
    font, lines = theme.font(size, bold), []
    for rest in words.split("\n"):
        while (count := max(_fitting(font, rest, width), 1)) < len(rest):
            space = rest.rfind(" ", 0, count + 1)
            end = space if space > 0 else count
            lines.append(rest[:end])
            rest = rest[end:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)


@functools.lru_cache(maxsize=1024)
def _rendered(
    theme: Theme, words: str, role: Role, size: int, bold: bool, width: int
) -> pygame.Surface:
    font, words = theme.font(size, bold), words[:_LONGEST_LINE]
    if font.size(words)[0] > width:
        words = words[: _fitting(font, words, width - font.size("…")[0])].rstrip() + "…"
    return font.render(words, True, theme[role])


def text(
    surface: pygame.Surface,
    theme: Theme,
    words: str,
    rect: pygame.Rect,
    role: Role = "text",
    size: int = BODY,
    bold: bool = False,
    align: Align = "left",
) -> None:
    """One line, centred in height, and cut short with an ellipsis if it is too long."""
    image = _rendered(theme, words, role, size, bold, rect.width)
    spare = rect.width - image.get_width()
    indent = {"left": 0, "center": spare // 2, "right": spare}[align]
    surface.blit(image, (rect.left + indent, rect.centery - (image.get_height() + 1) // 2))
