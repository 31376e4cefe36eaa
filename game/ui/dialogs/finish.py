"""The card that rises when a puzzle is solved. The water runs on behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame

from game.ui.dialogs.dialog import PAD, Dialog, card, centred, veil
from game.ui.kit.pane import Sheet
from game.ui.kit.theme import HUGE, TITLE, Theme
from game.ui.kit.widgets import Box, Icon, Label, Widget
from game.ui.rows import Push, Readout, flow, stack

_COUNT_UP = 0.9  # s for the score to reach its value


@dataclass
class Finish(Dialog):
    score: int
    verdict: str
    spare: Sequence[tuple[str, str]]
    onward: Push
    close: Callable[[], object]
    seconds: Callable[[], float]  # since it was shown
    holds_time = False

    def cancel(self) -> None:
        self.close()

    def key(self, name: str) -> None:
        if name == "Enter":
            self.onward.press()

    def sheets(self, theme: Theme, window: pygame.Rect) -> list[Sheet]:
        rect, pad = centred(theme, window, 360, 0), theme.px(PAD)
        eased = 1 - (1 - min(self.seconds() / _COUNT_UP, 1.0)) ** 3

        def line(top: int, height: int) -> pygame.Rect:
            return pygame.Rect(pad, theme.px(top), rect.width - 2 * pad, theme.px(height))

        badge = line(20, 48).move_to(width=theme.px(48), centerx=rect.width // 2)
        widgets: list[Widget] = [
            Box(badge, "good", 24),
            Icon(badge.inflate(-theme.px(14), -theme.px(14)), "check", "card"),
            Label(line(74, 34), "Solved!", size=HUGE, bold=True, align="center"),
            Label(
                line(108, 26),
                f"{round(self.score * eased):,} points",
                "good",
                TITLE,
                True,
                "center",
            ),
            Label(line(134, 20), self.verdict, "soft", align="center"),
        ]
        spare, end = stack(theme, [Readout(*each) for each in self.spare], line(166, 0))
        buttons = [Push("Keep playing", self.close, key="Esc").button(), self.onward.button()]
        widgets += spare + flow(theme, buttons, line(0, 34).move_to(top=end + theme.px(12)))
        rect = rect.move_to(height=widgets[-1].rect.bottom + pad, center=window.center)
        return [veil(window, self.close, shade=70), card(rect, widgets)]
