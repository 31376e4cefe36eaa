"""The bars round the edge: menus above, and hints and counts below."""

from functools import partial

import pygame

from game.editor.controls import GROUPS
from game.scene.messages import counted
from game.ui.actions import Actions
from game.ui.dialogs.menu import Menu
from game.ui.shell import Shell
from game.ui.widgets import paint
from game.ui.widgets.basic import Box, Button, Icon, TextLabel, Widget, line_up
from game.ui.widgets.panel import Panel
from game.ui.widgets.theme import Theme

_MENUS = {"File": ("Files", "Puzzles"), "Edit": ("Edit",), "View": ("View", "Lab")}


def _toggle_menu(shell: Shell, actions: Actions, title: str, button: Button) -> None:
    def entries() -> list[Button]:
        listed = (row.action for group in _MENUS[title] for row in GROUPS[group])
        return [
            actions.button(action) for action in sorted(listed, key=lambda each: each == "quit")
        ]

    again = isinstance(shell.dialog, Menu) and shell.dialog.title == title
    shell.open_dialog(None if again else Menu(title, button.rect, entries, shell.close_dialog))


def menu_bar(theme: Theme, rect: pygame.Rect, shell: Shell, actions: Actions, name: str) -> Panel:
    line = rect.inflate(-theme.px(16), -theme.px(10))
    mark = line.move_to(width=theme.px(52), height=theme.px(22), centery=line.centery)
    opened = shell.dialog.title if isinstance(shell.dialog, Menu) else None
    menus = [
        Button(pygame.Rect(), shell.close_dialog, title, on=title == opened) for title in _MENUS
    ]
    for menu in menus:
        menu.press = partial(_toggle_menu, shell, actions, menu.label, menu)
    pickers = [actions.button("gallery", icon="gallery"), actions.button("puzzles", icon="puzzle")]
    if rect.width < theme.px(1000):
        for picker in pickers:
            picker.key = ""
    history = [actions.button(action, icon=action, label="") for action in ("undo", "redo")]
    last = [*history, actions.button("help", icon="help")]
    start = line_up(theme, menus + pickers, line.move_to(left=mark.right + theme.px(8)))
    end = line_up(theme, last, line, right=True)
    unsaved = shell.own.unsaved
    widgets: list[Widget] = [
        Box(pygame.Rect(0, rect.height - 1, rect.width, 1), "line"),
        Icon(mark, "drop", "accent"),
        *menus,
        *pickers,
        TextLabel(
            line.move_to(left=start, width=end - start),
            f"• {name}" if unsaved else name,
            "warning" if unsaved else "soft",
            align="center",
            help="Has changes that are not saved" if unsaved else "",
        ),
        *last,
    ]
    return Panel("menu", rect, widgets)


def status_bar(theme: Theme, rect: pygame.Rect, shell: Shell, hint: str, warning: str) -> Panel:
    counts = shell.session.sim.counts
    ended = {key: getattr(counts, key) for key in ("expired", "escaped", "drained", "reused")}
    parts = [f"{counts.alive:,} alive", *(f"{count:,} {key}" for key, count in ended.items())]
    balance = f"{counts.emitted:,} emitted = {' + '.join(parts)}"
    line = pygame.Rect(theme.px(12), 1, rect.width - theme.px(24), rect.height - 1)
    hint = warning or hint
    available = line.width - min(paint.width_of(theme, hint), line.width * 3 // 4) - theme.px(24)
    others = {"emitted": counts.emitted, **ended}
    alive = counted(counts.alive, "droplet")
    shown = [alive, *(f"{n:,} {key}" for key, n in others.items() if n)]
    while len(shown) > 1 and paint.width_of(theme, "  ·  ".join(shown)) > available:
        shown.pop()
    words = "  ·  ".join(shown)
    right = line.move_to(width=paint.width_of(theme, words), right=line.right)
    left = line.move_to(width=right.left - line.left - theme.px(16))
    widgets: list[Widget] = [
        Box(pygame.Rect(0, 0, rect.width, 1), "line"),
        TextLabel(left, hint, "warning" if warning else "soft", help=hint),
        TextLabel(right, words, "soft", help=balance),
    ]
    return Panel("status", rect, widgets)
