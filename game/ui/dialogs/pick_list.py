"""A list that drops from where the pointer is, to pick one entry from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import pygame

from game.ui.dialogs.dialog import Dialog, veil
from game.ui.rows import Push
from game.ui.shell import Shell
from game.ui.widgets.basic import Button, Pixel, Widget
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import Theme

Entries = Mapping[str, Callable[[], object]]  # what each does, by what it says

_MOST = 500  # entries
_WIDTHS = (140, 320)  # at scale 1


@dataclass
class PickList(Dialog):
    entries: Entries
    current: str
    close: Callable[[], object]
    at: Pixel = field(default_factory=pygame.mouse.get_pos)
    holds_time = False

    def cancel(self) -> None:
        self.close()

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        buttons = [
            Button(
                pygame.Rect(), partial(self._pick, text), text, on=text == self.current, spread=True
            )
            for text in list(self.entries)[:_MOST]
        ]
        pad, height = theme.px(6), theme.px(26)
        widest = max((button.natural_width(theme) for button in buttons), default=0) + theme.px(12)
        width = min(max(widest, theme.px(_WIDTHS[0])), theme.px(_WIDTHS[1]))
        for row, button in enumerate(buttons):
            button.rect = pygame.Rect(pad, pad + row * height, width, height)
        length = len(buttons) * height + 2 * pad
        rect = pygame.Rect(0, 0, width + 2 * pad, min(length, window.height * 2 // 3))
        rect.midtop = self.at[0], self.at[1] + height // 2
        widgets: list[Widget] = [*buttons]
        rect.clamp_ip(window.inflate(-2 * pad, -2 * pad))
        return [
            veil(window, self.close, shade=0),
            Panel("dialog", rect, widgets, "card", PanelLayer.DIALOG, "line", length=length),
        ]

    def _pick(self, text: str) -> None:
        self.close()
        self.entries[text]()


def pick(shell: Shell, current: str, entries: Callable[[], Entries], help: str = "") -> Push:
    """A button that opens a list. The entries are found only then."""

    def drop() -> None:
        shell.open_dialog(PickList(entries(), current, shell.close_dialog))

    return Push(current, drop, shell.demonstration is None, help, icon="down")
