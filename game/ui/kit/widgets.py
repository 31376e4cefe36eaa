"""Widgets are values: a panel makes them afresh, and is repainted only if they differ."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import pygame

from game.ui.kit import paint
from game.ui.kit.icons import icon
from game.ui.kit.theme import BODY, SMALL, Role, Theme

Pixel = tuple[int, int]

_DETENT = 1.5  # pixels within which a slider falls on its origin, so that zero can be hit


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
class Label(Widget):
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
class Link(Clickable):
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


@dataclass
class Picture(Widget):
    draw: Callable[[pygame.Surface], object] = field(compare=False)
    stamp: object = None  # it is drawn again when this changes

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        sheet = pygame.Surface(self.rect.size)
        sheet.fill(theme["panel"])
        self.draw(sheet)
        surface.blit(sheet, self.rect)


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
        paint.text(surface, theme, self.key, corner, key_ink, SMALL, bold=True)
        if named:
            below = pygame.Rect(self.rect.x, middle[1] + theme.px(12), self.rect.width, line)
            paint.text(surface, theme, self.label, below, key_ink, SMALL, align="center")


@dataclass
class Switch(Widget):
    """The whole rectangle is pressable; the switch is drawn at its right."""

    on: bool | None  # None where the selected items differ
    change: Callable[[bool], object] = field(compare=False)
    pressable = True

    def released(self, inside: bool) -> None:
        if inside:
            self.change(not self.on)

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        track = pygame.Rect(0, 0, theme.px(34), theme.px(18))
        track.midright = self.rect.midright
        lit = self.on and self.enabled
        fill = theme["accent" if lit else "hover"].lerp(theme["text"], 0.15 * hot)
        paint.box(surface, track, fill, track.height)
        knob = pygame.Rect(track.topleft, (track.height, track.height))
        knob.x += (track.width - track.height) * {False: 0, None: 1, True: 2}[self.on] // 2
        inset = -2 * theme.px(3)
        ink = theme["on_accent" if lit else "soft" if self.enabled else "faint"]
        paint.box(surface, knob.inflate(inset, inset), ink, knob.height)


@dataclass
class Slider(Widget):
    fraction: float | None  # None where there is no one value
    slide: Callable[[float], object] = field(compare=False)
    finish: Callable[[], object] = field(compare=False)
    origin: float = 0.0  # the fraction that the filled part starts from
    pressable = True

    def travel(self) -> pygame.Rect:
        return self.rect.inflate(-self.rect.height // 2, 0)

    def dragged(self, pixel: Pixel) -> None:
        travel = self.travel()
        fraction = min(max((pixel[0] - travel.left) / travel.width, 0.0), 1.0)
        near_origin = abs(fraction - self.origin) * travel.width < _DETENT
        self.slide(self.origin if near_origin else fraction)

    def released(self, inside: bool) -> None:
        self.finish()

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        travel, thick = self.travel(), theme.px(4)
        track = pygame.Rect(travel.left, travel.centery - thick // 2, travel.width, thick)
        paint.box(surface, track, theme["hover"], thick)
        if self.fraction is None:
            return
        at, start = (
            track.left + round(track.width * part) for part in (self.fraction, self.origin)
        )
        ink = theme["accent" if self.enabled else "faint"]
        filled = pygame.Rect(min(at, start), track.top, abs(at - start), thick)
        paint.box(surface, filled, ink, thick)
        radius = theme.px(7 if hot else 6)
        knob = pygame.Rect(at - radius, track.centery - radius, 2 * radius, 2 * radius)
        paint.box(surface, knob, ink.lerp(theme["text"], 0.5 * self.enabled), radius)


@dataclass
class Field(Widget):
    """A value that can be typed. `commit` raises InputError to refuse the text."""

    name: str  # the same from one layout to the next
    text: str  # in full, as it is offered for editing
    commit: Callable[[str], object] = field(compare=False)
    brief: str | None = None  # shown at rest, if that differs
    unit: str = ""
    eager: bool = False  # takes the keyboard when it appears, and only Enter commits it
    changed: Callable[[str], object] | None = field(default=None, compare=False)
    pressable = True

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        border = theme["faint" if hot else "line"]
        paint.box(surface, self.rect, theme["sunken"], theme.px(4), border)
        rest = self.rect.inflate(-theme.px(10), 0)
        if self.unit:
            paint.text(surface, theme, self.unit, rest, "soft", SMALL, align="right")
            rest.width -= paint.width_of(theme, self.unit, SMALL) + theme.px(2)
        shown = self.text if self.brief is None else self.brief
        ink: Role = "text" if self.enabled and self.text else "faint"
        paint.text(surface, theme, shown, rest, ink)


@dataclass
class Swatch(Clickable):
    color: str
    on: bool

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        side = min(self.rect.size) - (0 if self.on or hot else 2 * theme.px(2))
        disc = pygame.Rect(0, 0, side, side).move_to(center=self.rect.center)
        paint.box(
            surface, disc, pygame.Color(self.color), side, theme["text" if self.on else "line"]
        )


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
        Label(first.move(0, row * height), line, role, size, bold, align)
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
