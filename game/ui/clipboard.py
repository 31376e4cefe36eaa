"""Items go through the desktop's clipboard as scene text, so they pass between windows."""

import contextlib

import pygame

from game.base.errors import SceneError
from game.editor.clipboard import paste_of
from game.editor.inputs import Action
from game.ui.shell import Shell


class Clipboard:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._copied = ""  # serves where the desktop has no clipboard

    def copy(self, action: str) -> None:
        """The action is "copy" or "cut"."""
        selected = self._shell.editor.selection
        self._shell.handle(Action(action))
        if selected and (text := self._shell.editor.clipboard):
            self._copied = text
            with contextlib.suppress(pygame.error):
                pygame.scrap.put_text(text)

    def paste(self) -> None:
        try:
            text = pygame.scrap.get_text()
        except (pygame.error, UnicodeError):
            text = ""
        try:
            paste = paste_of(text or self._copied)
        except SceneError:
            if not self._copied:
                raise
            paste = paste_of(self._copied)
        self._shell.handle(paste)
