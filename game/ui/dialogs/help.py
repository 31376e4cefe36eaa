"""Every control, from the editor's table."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.editor.controls import GESTURES, GROUPS
from game.ui.dialogs.dialog import HEAD, PAD, Dialog, card, centred, heading, veil
from game.ui.keys import for_this_keyboard
from game.ui.rows import HeadingRow, Row, stack
from game.ui.widgets import paint
from game.ui.widgets.basic import Box, TextLabel, Widget, paragraph
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import SMALL, Theme

_COLUMN = 340  # the least width of one, at scale 1


@dataclass(frozen=True)
class _Line(Row):
    keys: tuple[str, ...]
    words: str
    indent: int

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        widgets: list[Widget] = []
        cap = line.move_to(height=paint.line_height(theme))
        for key in map(for_this_keyboard, self.keys):
            cap = cap.move_to(
                width=max(paint.width_of(theme, key, SMALL) + theme.px(10), cap.height)
            )
            widgets += [Box(cap, "raised", 4), TextLabel(cap, key, size=SMALL, align="center")]
            cap = cap.move(0, cap.height + theme.px(2))
        left = line.left + self.indent
        return widgets + paragraph(theme, self.words, (left, line.top), line.right - left)


def _groups(theme: Theme) -> list[list[Row]]:
    groups = {
        title: [(row.keys, f"{row.label}: {row.help[0].lower()}{row.help[1:]}") for row in rows]
        for title, rows in GROUPS.items()
    } | {"Pointer": [((gesture,), words) for gesture, words in GESTURES]}
    listed: list[list[Row]] = []
    for title, lines in groups.items():
        caps = (for_this_keyboard(key) for keys, _ in lines for key in keys)
        widest = max(paint.width_of(theme, cap, SMALL) for cap in caps)
        listed.append([HeadingRow(title), *(_Line(*line, widest + theme.px(20)) for line in lines)])
    return listed


@dataclass
class Help(Dialog):
    close: Callable[[], object]

    def cancel(self) -> None:
        self.close()

    def key(self, name: str) -> None:
        if name == "F1":
            self.close()

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        rect, pad = centred(theme, window, 1240, 760), theme.px(PAD)
        body = pygame.Rect(rect.x + pad, rect.y + theme.px(HEAD - 8), rect.width - pad - 4, 0)
        body.height = rect.bottom - theme.px(10) - body.top
        ends = [0] * max(body.width // theme.px(_COLUMN), 1)
        width = body.width // len(ends)
        widgets: list[Widget] = []
        for rows in _groups(theme):
            column = ends.index(min(ends))
            area = pygame.Rect(column * width, ends[column], width - pad, 0)
            placed, end = stack(theme, rows, area)
            widgets += placed
            ends[column] = end + theme.px(6)
        return [
            veil(window, self.close),
            card(rect, heading(theme, rect, "Controls", self.close)),
            Panel("list", body, widgets, "card", PanelLayer.LIST, length=max(ends), subject="help"),
        ]
