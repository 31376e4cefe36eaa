"""The strip over the view: what the scene shows and what to try, or what is being watched."""

from collections.abc import Callable, Sequence

import pygame

from game.ui.rows import Push
from game.ui.shell import Shell
from game.ui.widgets import paint
from game.ui.widgets.basic import Box, Button, TextLabel, Widget, line_up, paragraph
from game.ui.widgets.panel import Panel
from game.ui.widgets.theme import BODY, TITLE, Theme

_MOST_LINES = 4


class Caption:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._put_away: str | None = None  # the description that was closed; a new one shows

    def panels(self, area: pygame.Rect) -> list[Panel]:
        shell, theme, scene = self._shell, self._shell.theme, self._shell.scene
        if shell.demonstration is not None:
            back = Push("Back to my try", shell.end_demonstration, key="Esc", primary=True)
            return [_strip(theme, area, "One solution", scene.title, None, [back])]
        if shell.session.watching:
            take = Push("Take over", self._take_over, help="Play on from here", primary=True)
            return [_strip(theme, area, "Replay", scene.title, None, [take])]
        if self._put_away == scene.description or not (scene.title or scene.description):
            return []
        return [_strip(theme, area, scene.title, scene.description, self._close)]

    def _take_over(self) -> None:
        self._shell.own.take_over()
        self._shell.accumulator.paused = False

    def _close(self) -> None:
        self._put_away = self._shell.scene.description


def _strip(
    theme: Theme,
    area: pygame.Rect,
    title: str,
    words: str,
    close: Callable[[], object] | None,
    pushes: Sequence[Push] = (),
) -> Panel:
    pad, high = theme.px(14), theme.px(28)
    line = pygame.Rect(pad, theme.px(5), area.width - pad - theme.px(6), high)
    buttons = [push.button() for push in pushes]
    if close is not None:
        buttons.append(Button(pygame.Rect(), close, icon="close", help="Put this away"))
    width = line_up(theme, buttons, line, right=True) - pad
    name = line.move_to(width=min(paint.width_of(theme, title, TITLE, True), width))
    beside = line.move_to(left=name.right + pad * bool(title), width=width - name.width - pad)
    widgets: list[Widget] = [TextLabel(name, title, size=TITLE, bold=True, help=title), *buttons]
    if "\n" not in words and paint.width_of(theme, words) <= beside.width:
        widgets.append(TextLabel(beside, words, "soft"))
        height = line.bottom + theme.px(6)
    else:
        under = (pad, line.bottom if title else line.top + (high - paint.line_height(theme)) // 2)
        available = line.width - pad if title else width
        lines = paragraph(theme, words, under, available, size=BODY, most=_MOST_LINES)
        if len(paint.wrap(theme, words, available)) > _MOST_LINES:
            for each in lines:
                each.help = words
        widgets += lines
        height = max(lines[-1].rect.bottom + theme.px(9), line.bottom + theme.px(6))
    widgets.append(Box(pygame.Rect(0, height - 1, area.width, 1), "line"))
    return Panel("caption", area.move_to(height=height), widgets)
