"""What every dialog has: a veil over the window, and a card in the middle."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import pygame

from game.ui.rows import Push
from game.ui.widgets.basic import Button, TextLabel, Widget, line_up
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import TITLE, Theme

PAD = 20  # inside a card, at scale 1
HEAD = 56  # the height of its heading


class Dialog(ABC):
    holds_time = True

    @abstractmethod
    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]: ...

    @abstractmethod
    def cancel(self) -> None:
        """Esc was pressed."""

    def key(self, name: str) -> None:  # noqa: B027
        """Another key was pressed."""

    def closed(self) -> None:  # noqa: B027
        """It is no longer shown."""


def veil(window: pygame.Rect, pressed: Callable[[], object] | None, shade: int = 175) -> Panel:
    return Panel("veil", window, [], None, PanelLayer.VEIL, shade=shade, pressed=pressed)


def card(rect: pygame.Rect, widgets: list[Widget]) -> Panel:
    return Panel("dialog", rect, widgets, "card", PanelLayer.DIALOG, "line")


def centred(theme: Theme, window: pygame.Rect, width: int, height: int) -> pygame.Rect:
    """Of that size at scale 1, or as large as the window has room for."""
    available = window.inflate(-theme.px(32), -theme.px(32))
    size = min(theme.px(width), available.width), min(theme.px(height), available.height)
    return pygame.Rect((0, 0), size).move_to(center=window.center)


def heading(
    theme: Theme, rect: pygame.Rect, title: str, close: Callable[[], object], *more: Button
) -> list[Widget]:
    line = pygame.Rect(theme.px(PAD), theme.px(14), rect.width - 2 * theme.px(PAD), theme.px(30))
    buttons = [*more, Button(pygame.Rect(), close, icon="close", key="Esc")]
    start = line_up(theme, buttons, line, right=True)
    return [
        TextLabel(line.move_to(width=start - line.left), title, size=TITLE, bold=True),
        *buttons,
    ]


def answers(theme: Theme, rect: pygame.Rect, pushes: Sequence[Push]) -> list[Button]:
    """Buttons along the bottom of a card."""
    pad, height = theme.px(PAD), theme.px(34)
    buttons = [push.button() for push in pushes]
    for button in buttons:
        button.rect.width = button.natural_width(theme) + theme.px(14)
    line = pygame.Rect(pad, rect.height - pad - height, rect.width - 2 * pad, height)
    line_up(theme, buttons, line, right=True)
    return buttons
