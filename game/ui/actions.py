"""What each control does, and when. A key and its button both come here."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pygame

from game.base.errors import InputError
from game.editor.controls import CONTROLS, TOOLS
from game.editor.inputs import Action
from game.ui.shell import Shell
from game.ui.widgets.basic import Button

_NEED_A_SELECTION = ("cut", "copy", "duplicate", "delete", "mirror", "flip", "nudge")


class Actions:
    def __init__(
        self,
        shell: Shell,
        own: Mapping[str, Callable[[], object]],
        first_refusal: Callable[[str], bool],
        lit: Mapping[str, Callable[[], bool]],
    ) -> None:
        """`own` are the window's controls; the rest are the editor's."""
        self._shell = shell
        self._own = own
        self._first_refusal = first_refusal
        self._lit = lit

    def run(self, action: str, shift: bool = False) -> None:
        try:
            if self._first_refusal(action):
                return
            if action in self._own:
                self._own[action]()
            else:
                self._shell.handle(Action(action, shift))
        except InputError as error:
            self._shell.notices.complain(error)

    def button(self, action: str, kind: type[Button] = Button, /, **looks: Any) -> Button:
        """The control's button, which shows its key."""
        control = CONTROLS[action]
        on = self._lit[action]() if action in self._lit else action == self._shell.tool
        usual: dict[str, Any] = {
            "label": control.label,
            "key": control.key,
            "help": f"{control.label}: {control.help[0].lower()}{control.help[1:]}",
            "on": on,
            "enabled": self._enabled(action),
        }
        return kind(pygame.Rect(), partial(self._press, action), **(usual | looks))

    def _press(self, action: str) -> None:
        self._shell.close_dialog()
        self.run(action)

    def _enabled(self, action: str) -> bool:
        editor = self._shell.editor
        if self._shell.demonstration is not None and not CONTROLS[action].window:
            return False
        if action in TOOLS:
            return editor.allows(action)
        if action.startswith("make-"):
            return action in editor.conversions
        if action.startswith(_NEED_A_SELECTION):
            return bool(editor.selection)
        has_puzzle = self._shell.scene.puzzle is not None
        needs = {"undo": editor.can_undo, "redo": editor.can_redo, "hint": has_puzzle}
        needs["other-future"] = self._shell.session.other_future is not None
        return (needs | {"author": has_puzzle}).get(action, True)
