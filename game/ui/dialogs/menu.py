"""A menu that drops from the top bar."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.ui.dialogs.dialog import Dialog, veil
from game.ui.widgets.basic import Button
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import Theme


@dataclass
class Menu(Dialog):
    title: str
    under: pygame.Rect
    entries: Callable[[], list[Button]]
    close: Callable[[], object]
    holds_time = False

    def cancel(self) -> None:
        self.close()

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        buttons, pad, top = self.entries(), theme.px(6), self.under.bottom + theme.px(5)
        width = max(button.natural_width(theme) for button in buttons) + theme.px(28)
        height = min(theme.px(28), (window.bottom - top - 3 * pad) // len(buttons))
        for row, button in enumerate(buttons):
            button.rect, button.spread = pygame.Rect(pad, pad + row * height, width, height), True
        rect = pygame.Rect(self.under.left, top, width + 2 * pad, len(buttons) * height + 2 * pad)
        # The bar stays uncovered, so that one click goes from menu to menu.
        below = window.move_to(top=top, height=window.height - top)
        return [
            veil(below, self.close, shade=0),
            Panel("dialog", rect, [*buttons], "card", PanelLayer.DIALOG, "line"),
        ]
