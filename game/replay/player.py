"""Feeding a recording's lines to a simulation, and to an editor if there is one."""

from collections.abc import Callable

import msgspec

from game.base.errors import InputError, SceneError
from game.editor.editor import Editor
from game.engine.simulation import Simulation
from game.replay import checks
from game.replay.cursor import Cursor
from game.replay.edits import RecordedEdit, applicable, recorded
from game.replay.lines import Check, Line, as_json, read_line
from game.replay.log import Log
from game.scene.edits import Edit


class Diverged(Exception):
    """The editor did not make the edit that the recording holds."""

    def __init__(
        self, number: int, expected: Line | None, made: RecordedEdit | None, cause: Line | None
    ) -> None:
        super().__init__(number)
        self.number = number  # of the line where the edit is, or should be
        self.expected = expected  # None at the end of the log
        self.made = made
        self.cause = cause  # the last input


class Player:
    """A tick is `catch_up`, `before_tick`, `tick`. Between the first two is where a seek lands.

    With an editor, the inputs make the edits, and the recorded ones are only compared.
    """

    def __init__(
        self, sim: Simulation, editor: Editor | None, log: Log, cursor: Cursor, origin: str = ""
    ) -> None:
        self.sim = sim
        self.editor = editor
        self.on_check: Callable[[Check | None], None] = lambda check: None  # None: it is missing
        self._log = log
        self._origin = origin
        self._last_input: Line | None = None
        self.go_to(cursor)

    def go_to(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self._next: Line | None = None

    def peek(self) -> Line | None:
        """The next line, or None at the end."""
        while self._next is None and (text := self._log.line_at(self.cursor.offset)):
            if text == b"\n":
                self.cursor = self.cursor.after_blank()
            else:
                self._next = read_line(text)
        return self._next

    def catch_up(self) -> None:
        """Plays this tick's lines, up to any edits that the editor makes as the next one starts."""
        while (line := self.peek()) is not None and line.tick <= self.sim.tick:
            body = line.body
            if isinstance(body, RecordedEdit) and self.editor is not None and not body.script:
                return
            self.go_to(self.cursor.after(line))
            if isinstance(body, Check):
                self.on_check(body)
            elif isinstance(body, RecordedEdit):
                self._apply(body)
            elif self.editor is not None:
                self._last_input = line
                with EditCollector(self.sim) as made:
                    self.editor.handle(body)
                self._match(made)

    def before_tick(self) -> None:
        if self.editor is None:
            return
        with EditCollector(self.sim) as made:
            self.editor.before_tick()
        self._match(made)
        self.catch_up()
        if (line := self.peek()) is not None and line.tick <= self.sim.tick:
            raise Diverged(self.cursor.number + 1, line, None, self._last_input)

    def tick(self) -> None:
        self.sim.step(1)
        if checks.is_due(self.sim) and (line := self.peek()) is not None:
            is_there = line.tick == self.sim.tick and isinstance(line.body, Check)
            if not is_there:
                self.on_check(None)

    def _apply(self, edit: RecordedEdit) -> None:
        try:
            self.sim.apply(applicable(edit))
        except SceneError as error:
            raise InputError(f"{self._origin}, line {self.cursor.number}: {error}") from None

    def _match(self, made: list[Edit]) -> None:
        for edit in map(recorded, made):
            line = self.peek()
            if line is None or line.tick != self.sim.tick or not _says(line, edit):
                raise Diverged(self.cursor.number + 1, line, edit, self._last_input)
            self.go_to(self.cursor.after(line))


def _says(line: Line, edit: RecordedEdit) -> bool:
    text = as_json(edit)
    return text == line.edit_text or msgspec.json.decode(text, type=RecordedEdit) == line.body


class EditCollector(list[Edit]):
    """The edits that a simulation takes within a block."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim

    def __enter__(self) -> "EditCollector":
        self._sim.observers.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._sim.observers[:] = [each for each in self._sim.observers if each is not self]

    def edited(self, edit: Edit) -> None:
        self.append(edit)

    def ticked(self) -> None:
        """An editor runs no ticks."""
