"""Widgets are values: a panel makes them afresh, and is repainted only if they differ."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import pygame

from game.ui.keys import for_this_keyboard
from game.ui.widgets import paint
from game.ui.widgets.icons import icon
from game.ui.widgets.theme import BODY, SMALL, Role, Theme

Pixel = tuple[int, int]


@dataclass
class Widget:
    rect: pygame.Rect
    help: str = field(default="", kw_only=True)  # shown while the pointer rests on it
    enabled: bool = field(default=True, kw_only=True)
    pressable: ClassVar[bool] = False

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        """Draw it. It is `hot` under the pointer."""

    def dragged(self, pixel: Pixel) -> None:
        """The button went down on it, or the pointer has moved since."""

    def released(self, inside: bool) -> None:
        """The button came up, or the window lost the pointer."""


@dataclass
class Clickable(Widget):
    press: Callable[[], object] = field(compare=False)
    pressable = True

    def released(self, inside: bool) -> None:
        if inside:
            self.press()


@dataclass
class Box(Widget):
    fill: Role
    radius: int = 0

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        paint.box(surface, self.rect, theme[self.fill], theme.px(self.radius))


@dataclass
class TextLabel(Widget):
    text: str
    role: Role = "text"
    size: int = BODY
    bold: bool = False
    align: paint.Align = "left"

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        paint.text(
            surface, theme, self.text, self.rect, self.role, self.size, self.bold, self.align
        )


@dataclass
class TextLink(Clickable):
    text: str

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        paint.text(surface, theme, self.text, self.rect, "accent", bold=True)
        if hot:
            underline = self.rect.move_to(height=1, bottom=self.rect.bottom)
            paint.box(surface, underline, theme["accent"])


@dataclass
class Icon(Widget):
    name: str
    role: Role = "soft"

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        image = icon(theme, self.name, self.role, min(self.rect.size))
        surface.blit(image, image.get_rect(center=self.rect.center))


Look = Literal["flat", "raised", "primary"]


@dataclass
class Button(Clickable):
    """An icon, a label and a key, in a line. Any of them may be left out."""

    label: str = ""
    icon: str = ""
    key: str = ""
    on: bool = False
    look: Look = "flat"
    spread: bool = False  # the label at the left and the key at the right, as in a menu

    def __post_init__(self) -> None:
        self.key = for_this_keyboard(self.key)

    def natural_width(self, theme: Theme) -> int:
        return self._content_width(theme) + theme.px(16)

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        ink, key_ink = self._paint_ground(surface, theme, hot)
        rest = self.rect.inflate(-theme.px(16 if self.spread else 4), 0)
        if not self.spread:
            rest.inflate_ip(min(self._content_width(theme) - rest.width, 0), 0)
        if self.icon:
            side = theme.px(18)
            surface.blit(icon(theme, self.icon, ink, side), (rest.x, rest.centery - side // 2))
            rest.x, rest.width = rest.x + side + theme.px(6), rest.width - side - theme.px(6)
        if self.key:
            cap = rest.move_to(width=self._key_width(theme), right=rest.right)
            if len(self.key) == 1:  # a lone comma is lost without a cap round it
                cap = cap.move_to(height=cap.width, centery=rest.centery)
                paint.box(surface, cap, theme["sunken"], theme.px(4), theme["line"])
                key_ink = "soft" if self.enabled else "faint"
            paint.text(surface, theme, self.key, cap, key_ink, SMALL, len(self.key) == 1, "center")
            rest.width -= cap.width + theme.px(6)
        if self.label:
            paint.text(surface, theme, self.label, rest, ink, bold=self.look == "primary")

    def _key_width(self, theme: Theme) -> int:
        return theme.px(17) if len(self.key) == 1 else paint.width_of(theme, self.key, SMALL)

    def _content_width(self, theme: Theme) -> int:
        widths = [
            theme.px(18) if self.icon else 0,
            paint.width_of(theme, self.label, BODY, self.look == "primary"),
            self._key_width(theme),
        ]
        return sum(widths) + theme.px(6) * (sum(map(bool, widths)) - 1)

    def _paint_ground(self, surface: pygame.Surface, theme: Theme, hot: bool) -> tuple[Role, Role]:
        """Returns the inks that go with it, for the label and for the key."""
        radius = theme.px(6)
        if self.look == "primary" and self.enabled:
            fill = theme["accent"].lerp(theme["text"], 0.25 * hot)
            paint.box(surface, self.rect, fill, radius)
            return "on_accent", "on_accent"
        if self.on:
            paint.box(surface, self.rect, theme["chosen"], radius)
        elif hot or self.look != "flat":
            lit = hot and self.look != "flat"
            paint.box(surface, self.rect, theme["hover" if lit else "raised"], radius)
        if not self.enabled:
            return "faint", "faint"
        return ("accent", "accent") if self.on else ("text", "soft")


@dataclass
class ToolButton(Button):
    """A large icon over its name, with the key in the corner."""

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        ink, key_ink = self._paint_ground(surface, theme, hot)
        line = paint.line_height(theme, SMALL)
        named = self.rect.height >= theme.px(44)
        image = icon(theme, self.icon, ink, theme.px(24))
        middle = self.rect.move(0, -line // 2 + 1 if named else 0).center
        surface.blit(image, image.get_rect(center=middle))
        corner = pygame.Rect(self.rect.x + theme.px(5), self.rect.y + 2, self.rect.width, line)
        paint.text(
            surface, theme, self.key.replace("Shift+", "⇧"), corner, key_ink, SMALL, bold=True
        )
        if named:
            below = pygame.Rect(self.rect.x, middle[1] + theme.px(12), self.rect.width, line)
            paint.text(surface, theme, self.label, below, key_ink, SMALL, align="center")


def paragraph(
    theme: Theme,
    words: str,
    at: Pixel,
    width: int,
    role: Role = "soft",
    size: int = BODY,
    *,
    bold: bool = False,
    most: int = 1000,
    align: paint.Align = "left",
) -> list[Widget]:
    """Wrapped text, as a label for each of at `most` lines."""
    lines, height = paint.wrap(theme, words, width, size, bold), paint.line_height(theme, size)
    if len(lines) > most:
        lines = (*lines[: most - 1], " ".join(lines[most - 1 : most + 1]) + "…")
    first = pygame.Rect(at, (width, height))
    return [
        TextLabel(first.move(0, row * height), line, role, size, bold, align)
        for row, line in enumerate(lines)
    ]


def line_up(theme: Theme, buttons: list[Button], area: pygame.Rect, *, right: bool = False) -> int:
    """Place buttons side by side from one end of `area`. Returns where they stop."""
    gap = theme.px(4)
    widths = [max(button.rect.width, button.natural_width(theme)) for button in buttons]
    start = area.right - sum(widths) - gap * (len(widths) - 1) if right else area.left
    x = start
    for button, width in zip(buttons, widths, strict=True):
        button.rect = pygame.Rect(x, area.top, width, area.height)
        x += width + gap
    return start - gap if right else x
