"""Short messages that float at the bottom of the view, and go by themselves."""

import math
from dataclasses import dataclass

import pygame

from game.ui.rows import Push
from game.ui.widgets import paint
from game.ui.widgets.basic import Button, Widget, line_up, paragraph
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import Role, Theme

_MOST = 3
_LEAST_SECONDS = 2.5
_READING_SPEED = 18  # characters a second


@dataclass
class Notice:
    text: str
    role: Role
    topic: str  # a newer notice on the same topic replaces it
    left: float  # s
    offer: Push | None
    closable: bool


class Notices:
    def __init__(self) -> None:
        self.shown: list[Notice] = []

    def say(
        self,
        text: str,
        role: Role = "accent",
        *,
        topic: str = "",
        stays: bool = False,
        offer: Push | None = None,
        closable: bool = True,
    ) -> None:
        """One that `stays` waits to be closed or withdrawn."""
        self.withdraw(topic or text)
        seconds = math.inf if stays else _LEAST_SECONDS + len(text) / _READING_SPEED
        if len(self.shown) >= _MOST:
            self.shown.remove(min(self.shown, key=lambda notice: notice.left))
        self.shown.append(Notice(text, role, topic or text, seconds, offer, stays and closable))

    def complain(self, problem: object) -> None:
        text = str(problem)
        self.say(text.replace("cannot ", "Cannot ", text.startswith("cannot ")), "bad")

    def withdraw(self, topic: str) -> None:
        self.shown = [notice for notice in self.shown if notice.topic != topic]

    def hurry(self) -> None:
        """Drop those that would go by themselves."""
        self.shown = [notice for notice in self.shown if notice.left == math.inf]

    def age(self, elapsed: float) -> None:
        for notice in self.shown:
            notice.left -= elapsed
        self.shown = [notice for notice in self.shown if notice.left > 0]

    def panels(self, theme: Theme, view: pygame.Rect) -> list[Panel]:
        panels, bottom = [], view.bottom - theme.px(12)
        for number, notice in enumerate(reversed(self.shown)):
            widgets, rect = self._card(theme, notice, min(view.width - theme.px(24), theme.px(560)))
            rect.midbottom = view.centerx, bottom
            bottom = rect.top - theme.px(6)
            name = f"notice {number}"
            panels.append(
                Panel(name, rect, widgets, "card", PanelLayer.NOTICE, notice.role, solid=False)
            )
        return panels

    def _card(self, theme: Theme, notice: Notice, most: int) -> tuple[list[Widget], pygame.Rect]:
        pad = theme.px(12)
        buttons = [notice.offer.button()] if notice.offer else []
        if notice.closable:
            buttons.append(Button(pygame.Rect(), lambda: self.withdraw(notice.topic), icon="close"))
        beside = sum(button.natural_width(theme) + theme.px(4) for button in buttons)
        lines = paint.wrap(theme, notice.text, most - 2 * pad - beside)
        width = max(paint.width_of(theme, line) for line in lines)
        labels = paragraph(theme, notice.text, (pad, theme.px(9)), width, "text", most=6)
        rect = pygame.Rect(0, 0, width + 2 * pad + beside, labels[-1].rect.bottom + theme.px(9))
        line = rect.inflate(-pad, 0).move_to(height=theme.px(26), centery=rect.centery)
        line_up(theme, buttons, line, right=True)
        return [*labels, *buttons], rect
