"""The tools, on the left: a button for each group, which fans out while the pointer is on it."""

import itertools

import pygame

from game.editor.controls import CONTROLS, TOOLS
from game.ui.actions import Actions
from game.ui.shell import Shell
from game.ui.widgets import paint
from game.ui.widgets.basic import Box, Button, Icon, Pixel, TextLabel, ToolButton, Widget
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import SMALL, Role, Theme

_GROUPS = [
    tuple(actions) for _, actions in itertools.groupby(TOOLS, lambda action: TOOLS[action].group)
]
_HEIGHT = 56  # of a button, at scale 1, if the window is high enough


class ToolBar:
    def __init__(self, shell: Shell, actions: Actions) -> None:
        self._shell = shell
        self._actions = actions
        self._faces = {group: group[0] for group in _GROUPS}  # the tool last used in each
        self._flyout: tuple[tuple[str, ...], pygame.Rect] | None = None

    def panels(self, theme: Theme, rect: pygame.Rect, pointer: Pixel) -> list[Panel]:
        pad, gap = theme.px(4), theme.px(2)
        pitch = min(theme.px(_HEIGHT), (rect.height - 2 * pad) // len(_GROUPS))
        within = self._flyout if self._flyout and self._flyout[1].collidepoint(pointer) else None
        self._flyout = None
        widgets: list[Widget] = [Box(pygame.Rect(rect.width - 1, 0, 1, rect.height), "line")]
        flyouts = []
        for row, group in enumerate(_GROUPS):
            cell = pygame.Rect(pad, pad + row * pitch, rect.width - 2 * pad - 1, pitch - gap)
            button = self._button(self._face(group), cell)
            widgets += _with_held_key(theme, button)
            if len(group) == 1:
                continue
            mark = pygame.Rect(0, 0, theme.px(10), theme.px(10))
            widgets.append(Icon(mark.move_to(midright=cell.midright), "more", "faint"))
            beside = pygame.Rect(rect.x, rect.y + cell.y, rect.width, pitch)
            pointed = within[0] == group if within else beside.collidepoint(pointer)
            if pointed and self._shell.dialog is None and not self._shell.editor.busy:
                button.help = ""  # its tip would cover the flyout
                flyouts.append(self._fan_out(theme, group, beside, rect))
        return [Panel("tools", rect, widgets), *flyouts]

    def _face(self, group: tuple[str, ...]) -> str:
        """The tool that a group's button stands for. In a puzzle, it is one that may be used."""
        if self._shell.tool in group:
            self._faces[group] = self._shell.tool
        face = self._faces[group]
        return next(filter(self._shell.editor.allows, (face, *group)), face)

    def _button(self, tool: str, rect: pygame.Rect) -> Button:
        button = self._actions.button(tool, ToolButton, icon=tool)
        button.rect = rect
        return button

    def _fan_out(
        self, theme: Theme, group: tuple[str, ...], beside: pygame.Rect, bar: pygame.Rect
    ) -> Panel:
        left = pad = theme.px(4)
        height = theme.px(_HEIGHT - 2)
        widgets: list[Widget] = []
        for tool in group:
            least = 59 if len(TOOLS[tool].key) < 2 else 76  # to keep its key clear of its icon
            width = max(paint.width_of(theme, TOOLS[tool].label, SMALL) + 3 * pad, theme.px(least))
            button = self._button(tool, pygame.Rect(left, pad, width, height))
            widgets += _with_held_key(theme, button)
            left += width + pad
        rect = pygame.Rect(beside.right - 1, 0, left, height + 2 * pad)
        rect.top = min(beside.centery - rect.height // 2, bar.bottom - rect.height)
        self._flyout = group, rect
        return Panel("flyout", rect, widgets, "card", PanelLayer.CARD, "line")


def _with_held_key(theme: Theme, button: Button) -> list[Widget]:
    """A tool's button, and in its corner the key that uses the tool while held, if it has one."""
    held = CONTROLS.get(f"{button.icon}-on")
    if held is None:
        return [button]
    button.help += f". {held.key}: {held.help.lower()}"
    corner = button.rect.inflate(-theme.px(10), -4)
    corner.height = paint.line_height(theme, SMALL)
    role: Role = "accent" if button.on else "soft" if button.enabled else "faint"
    return [button, TextLabel(corner, held.key, role, SMALL, True, "right")]
