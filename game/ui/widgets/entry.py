"""Typing into a field. pygame_gui's text entry lies over the field that has the keyboard."""

import pygame
import pygame_gui
from pygame_gui.elements import UITextEntryLine

from game.base.errors import InputError
from game.ui.widgets.panel import PanelElement, PanelLayer
from game.ui.widgets.values import TextField

_LONGEST = 5_000  # characters; the longest text that a scene holds


class FieldEditor:
    def __init__(
        self,
        element: PanelElement,
        field: TextField,
        manager: pygame_gui.UIManager,
        font: pygame.Font,
    ) -> None:
        self.element = element
        self.field = field
        self.error = ""
        self.line = UITextEntryLine(element.on_screen(field), manager)
        # Its own font has no fallback, and raises on text of no width.
        vars(self.line.font)["_GUIFontPygame__internal_font"] = font
        self.line.change_layer(10 * PanelLayer.TYPING)
        self.line.set_text_length_limit(_LONGEST)
        self._offer(field.text)
        manager.set_focus_set(self.line)

    def follow(self, field: TextField) -> None:
        """Keep up with the field as it is now laid out."""
        if field.text not in (self.field.text, self.line.get_text()) and (
            field.eager or not self._edited
        ):
            self._offer(field.text)
        self.field = field
        self.line.set_position(self.element.on_screen(field).topleft)

    def take(self, event: pygame.Event) -> None:
        before = self.line.get_text()
        try:
            self.line.process_event(event)
        except pygame.error as error:  # the clipboard could not be reached
            self.error = str(error)
        if self.line.get_text() != before:
            self.error = ""
            if self.field.changed is not None:
                self.field.changed(self.line.get_text())

    def commit(self) -> bool:
        """Hand the text over. If it is refused, `error` says why."""
        try:
            if self.field.eager or self._edited:
                self.field.commit(self.line.get_text())
        except InputError as error:
            self.error = str(error)
            return False
        return True

    def close(self) -> None:
        self.line.ui_manager.set_focus_set(None)
        self.line.kill()  # type: ignore[no-untyped-call]

    @property
    def _edited(self) -> bool:
        return self.line.get_text() != self.field.text

    def _offer(self, text: str) -> None:
        self.error = ""
        self.line.set_text(text[:_LONGEST])
        self.line.select_range = [0, len(self.line.get_text())]
