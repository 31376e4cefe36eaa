"""Decides who gets each event: a widget, a dialog, a control or the view."""

from pathlib import Path

import pygame

from game.base.errors import InputError
from game.editor.controls import Control
from game.ui.actions import Actions
from game.ui.file_commands import FileCommands
from game.ui.keys import control_of, key_name
from game.ui.mouse import Mouse
from game.ui.shell import Shell
from game.ui.widgets.root import UiRoot

_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
_EVEN_WHEN_TYPING = ("save", "save-as", "quit", "open", "new", "help", "fullscreen", "save-replay")
_EVEN_IN_A_DIALOG = ("quit", "fullscreen")


class Router:
    def __init__(self, shell: Shell, actions: Actions, file_commands: FileCommands) -> None:
        self._shell = shell
        self._actions = actions
        self._file_commands = file_commands
        self._down: dict[int, Control | None] = {}  # by scancode: what each held key did
        self._spent = False  # the last key was a shortcut, so its character is not typed

    def route(self, event: pygame.Event, root: UiRoot, mouse: Mouse) -> None:
        try:
            with self._shell.pausing_if_memory_runs_out():
                self._route(event, root, mouse)
        except InputError as error:
            self._shell.notices.complain(error)

    def _route(self, event: pygame.Event, root: UiRoot, mouse: Mouse) -> None:
        if event.type in _MOUSE:
            if not mouse.captured and root.take(event):
                mouse.over = False
            else:
                mouse.take(event)
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            mouse.modifiers = event.mod
            mouse.catch_up()
            if event.type == pygame.KEYDOWN:
                self._key_down(event, root)
            else:
                self._spent = False
                self._key_up(event.scancode)
        elif event.type == pygame.TEXTINPUT and not self._spent:
            root.take(event)
        elif event.type == pygame.WINDOWFOCUSLOST:
            root.let_go()
            mouse.let_go()
            self._down.clear()
        elif event.type == pygame.WINDOWLEAVE and not (mouse.captured or root.held):
            root.let_go()
            mouse.over = False
        elif event.type == pygame.DROPFILE:
            root.leave_field()
            self._file_commands.open(Path(event.file))
        elif event.type == pygame.QUIT:
            root.leave_field()
            self._file_commands.leave()

    def _key_down(self, event: pygame.Event, root: UiRoot) -> None:
        repeated = event.scancode in self._down
        self._spent = self._down.setdefault(event.scancode, None) is not None
        control, name, dialog = control_of(event), key_name(event), self._shell.dialog
        action, shift = control.action if control else "", bool(event.mod & pygame.KMOD_SHIFT)
        if repeated and name in ("Enter", "Esc"):  # or it would answer the next question too
            return
        if action in (_EVEN_IN_A_DIALOG if dialog else _EVEN_WHEN_TYPING):
            root.leave_field()
        elif root.take(event):
            return
        elif dialog is not None and name == "Esc":
            dialog.cancel()
            return
        elif dialog is not None and (dialog.holds_time or name == "Enter" or not control):
            dialog.key(name)
            return
        if name == "Tab" and not event.mod & pygame.KMOD_ALT:
            root.tab(root.elements["inspector"], backwards=shift)
        elif control is not None and (control.repeats or not repeated):
            if name == "Esc" and root.held is not None:
                self._actions.run(action)
                root.let_go()
                return
            if dialog is not None and not dialog.holds_time:
                self._shell.close_dialog()
            self._down[event.scancode], self._spent = control, True
            self._actions.run(action, shift)

    def _key_up(self, scancode: int) -> None:
        control = self._down.pop(scancode, None)
        if control is not None and control.release:
            self._actions.run(control.release)
