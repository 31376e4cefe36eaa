"""The row that opens and closes a section's less wanted values."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.ui.rows import Row
from game.ui.widgets import paint
from game.ui.widgets.basic import Clickable, Widget
from game.ui.widgets.icons import icon
from game.ui.widgets.theme import Role, Theme


@dataclass
class FoldHandle(Clickable):
    holds: str
    is_open: bool

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        ink: Role = "accent" if hot else "soft"
        mark = icon(theme, "unfolded" if self.is_open else "folded", ink, theme.px(14))
        surface.blit(mark, mark.get_rect(midleft=self.rect.midleft))
        rest = self.rect.move_to(width=self.rect.width - theme.px(17), right=self.rect.right)
        words = "Less" if self.is_open else "More"
        paint.text(surface, theme, words, rest, ink)
        if not self.is_open:
            used = paint.width_of(theme, words) + theme.px(8)
            rest = rest.move_to(width=rest.width - used, right=rest.right)
            paint.text(surface, theme, self.holds, rest, "faint")


@dataclass(frozen=True)
class Fold(Row):
    holds: str  # the names of what is under it
    is_open: bool
    toggle: Callable[[], object]

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        return [FoldHandle(line, self.toggle, self.holds, self.is_open, help=self.holds)]
