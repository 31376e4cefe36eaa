"""Choosing a file to open, or a name to save under."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.base.errors import InputError
from game.ui.dialogs.dialog import HEAD, PAD, Dialog, answers, card, centred, heading, veil
from game.ui.rows import Push
from game.ui.widgets import paint
from game.ui.widgets.basic import Button, TextLabel, Widget, line_up, paragraph
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import Role, Theme
from game.ui.widgets.values import TextField

_MOST_LISTED = 500


class FilePicker(Dialog):
    def __init__(
        self,
        title: str,
        folder: Path,
        suffixes: tuple[str, ...],
        use: Callable[[Path], object],
        name: str | None = None,
    ) -> None:
        """With a `name` to suggest, it saves. If `use` fails, the picker stays and says why."""
        self.done: Callable[[Path | None], object] = lambda folder: None
        self._title = title
        self._suffixes = suffixes
        self._use = use
        self._saving = name is not None
        self._name = name or ""
        self._replacing: Path | None = None  # the player has been warned about this one
        self._message: tuple[str, Role] = ("", "soft")
        self._folder = folder
        self._entries: list[tuple[bool, str]] = []  # whether it is a file, and its name
        self._enter(folder)

    def cancel(self) -> None:
        self.done(None)

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        rect, pad = centred(theme, window, 640, 540), theme.px(PAD)
        line = pygame.Rect(pad, theme.px(HEAD), rect.width - 2 * pad, theme.px(28))
        name = line.move_to(top=rect.height - theme.px(134))
        listing = line.move_to(top=line.bottom + theme.px(8))
        listing.height = name.top - theme.px(10) - listing.top
        verb = "Replace" if self._replacing else "Save" if self._saving else "Open"
        pushes = [
            Push("Cancel", self.cancel, key="Esc"),
            Push(verb, lambda: self._accept(self._name), key="Enter", primary=True),
        ]
        words, role = self._message
        widgets = [
            *heading(theme, rect, self._title, self.cancel),
            *self._location_bar(theme, line),
            TextField(name, "name", self._name, self._accept, eager=True, changed=self._typed),
            *paragraph(theme, words, (pad, name.bottom + theme.px(6)), line.width, role, most=2),
            *answers(theme, rect, pushes),
        ]
        return [
            veil(window, None),
            card(rect, widgets),
            self._list(theme, listing.move(rect.topleft)),
        ]

    def _location_bar(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        steps = (("up", self._folder.parent, "The folder above"), ("home", Path.home(), "Home"))
        buttons = [
            Button(pygame.Rect(), partial(self._enter, to), icon=name, look="raised", help=help)
            for name, to, help in steps
        ]
        left = line_up(theme, buttons, line) + theme.px(6)
        where, words = line.move_to(left=left, width=line.right - left), str(self._folder)
        while paint.width_of(theme, words) > where.width:
            words = "…" + words[2:]
        return [*buttons, TextLabel(where, words, "soft")]

    def _list(self, theme: Theme, rect: pygame.Rect) -> Panel:
        row = pygame.Rect(4, 4, rect.width - theme.px(14), theme.px(28))
        widgets: list[Widget] = [
            Button(
                row.move(0, number * row.height),
                partial(self._clicked, name, is_file),
                name,
                "file" if is_file else "folder",
                on=name == self._name,
                spread=True,
            )
            for number, (is_file, name) in enumerate(self._entries[:_MOST_LISTED])
        ]
        more = len(self._entries) - len(widgets)
        if more or not widgets:
            kinds = " or ".join(self._suffixes)
            words = f"{more:,} more: type the name" if more else f"No {kinds} file here"
            widgets.append(
                TextLabel(row.move(0, len(widgets) * row.height), words, "faint", align="center")
            )
        length = widgets[-1].rect.bottom + 4
        return Panel(
            "list", rect, widgets, "sunken", PanelLayer.LIST, length=length, subject=self._folder
        )

    def _enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                entries = [(not each.is_dir(), each.name) for each in found if each.name[0] != "."]
        except OSError as error:
            self._message = f"Cannot look in {folder}: {error.strerror}", "bad"
            return
        wanted = [each for each in entries if not each[0] or self._suits(each[1])]
        self._entries = sorted(wanted, key=lambda entry: (entry[0], entry[1].casefold()))
        self._folder = folder
        self._typed(self._name)

    def _suits(self, name: str) -> bool:
        return name.lower().endswith(self._suffixes)

    def _typed(self, name: str) -> None:
        self._name, self._replacing, self._message = name, None, ("", "soft")

    def _clicked(self, name: str, is_file: bool) -> None:
        if not is_file:
            self._enter(self._folder / name)
        elif name == self._name:
            self._accept(name)
        else:
            self._typed(name)

    def _accept(self, name: str) -> None:
        try:
            if not name.strip():
                raise InputError("Type a name, or pick a file.")
            self._go_to(Path(os.path.normpath(self._folder / Path(name.strip()).expanduser())))
        except (OSError, ValueError, RuntimeError) as error:  # the last: ~ of an unknown user
            words = str(error)
            self._message = words.replace("cannot ", "Cannot ", words.startswith("cannot ")), "bad"

    def _go_to(self, path: Path) -> None:
        if path.is_dir():
            self._name = ""
            self._enter(path)
            return
        if not self._suits(path.name) and (self._saving or not path.exists()):
            path = path.with_name(path.name + self._suffixes[0])
        if self._saving and path.exists() and path != self._replacing:
            self._replacing = path
            self._message = f"{path.name} is already there. Replace it?", "warning"
            return
        self._use(path)
        self.done(path.parent)
