"""The widgets that set a value: switches, sliders, fields and swatches."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pygame

from game.ui.widgets import paint
from game.ui.widgets.basic import Clickable, Pixel, Widget
from game.ui.widgets.theme import SMALL, Role, Theme

_DETENT = 1.5  # pixels within which a slider falls on its origin, so that zero can be hit


@dataclass
class ToggleSwitch(Widget):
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
class SliderWidget(Widget):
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
class TextField(Widget):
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
