"""A question with a few answers. Enter gives the main one, and Esc none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pygame

from game.ui.dialogs.dialog import PAD, Dialog, answers, card, centred, veil
from game.ui.rows import Push
from game.ui.widgets.basic import paragraph
from game.ui.widgets.panel import Panel
from game.ui.widgets.theme import TITLE, Theme


@dataclass
class Question(Dialog):
    title: str
    words: str
    choices: Sequence[Push]
    close: Callable[[], object]
    way_out: str = "Cancel"

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        rect, pad = centred(theme, window, 480, 0), theme.px(PAD)
        width = rect.width - 2 * pad
        words = paragraph(theme, self.title, (pad, pad), width, "text", TITLE, bold=True, most=3)
        under = (pad, words[-1].rect.bottom + theme.px(8))
        words += paragraph(theme, self.words, under, width, most=10)
        rect = rect.move_to(height=words[-1].rect.bottom + theme.px(74), center=window.center)
        return [veil(window, None), card(rect, [*words, *answers(theme, rect, self._pushes())])]

    def cancel(self) -> None:
        self.close()

    def key(self, name: str) -> None:
        for push in self._pushes():
            if name and push.key == name:
                push.press()

    def _pushes(self) -> list[Push]:
        return [
            Push(self.way_out, self.close, key="Esc"),
            *(
                replace(
                    push, press=partial(self._give, push), key="Enter" * push.primary or push.key
                )
                for push in self.choices
            ),
        ]

    def _give(self, answer: Push) -> None:
        self.close()
        answer.press()
