"""The card that heads the side panel of a solved puzzle, and so leaves the solution in sight."""

from dataclasses import dataclass

import pygame

from game.ui.rows import Push, Row, flow
from game.ui.widgets.basic import Box, Icon, TextLabel, Widget
from game.ui.widgets.theme import HUGE, TITLE, Theme

_COUNT_UP = 0.9  # s for the score to reach its value


@dataclass(frozen=True)
class Finish(Row):
    score: int
    verdict: str
    onward: Push | None
    seconds: float  # since it was solved

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        pad = theme.px(14)
        eased = 1 - (1 - min(self.seconds / _COUNT_UP, 1.0)) ** 3

        def band(top: int, height: int) -> pygame.Rect:
            return pygame.Rect(
                line.left + pad, line.top + theme.px(top), line.width - 2 * pad, theme.px(height)
            )

        badge = band(18, 48).move_to(width=theme.px(48), centerx=line.centerx)
        points = f"{round(self.score * eased):,} points"
        widgets: list[Widget] = [
            Box(badge, "good", 24),
            Icon(badge.inflate(-theme.px(14), -theme.px(14)), "check", "card"),
            TextLabel(band(70, 34), "Solved!", size=HUGE, bold=True, align="center"),
            TextLabel(band(104, 26), points, "good", TITLE, True, "center"),
            TextLabel(band(130, 20), self.verdict, "soft", align="center"),
        ]
        if self.onward is not None:
            widgets += flow(theme, [self.onward.button()], band(160, 34))
        top = line.top + theme.px(4)
        card = line.move_to(top=top, height=widgets[-1].rect.bottom + pad - top)
        return [Box(card, "raised", 10), *widgets]
