"""What the parts of the window share."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from game.base.errors import InputError
from game.editor.controls import CONTROLS
from game.editor.editor import Editor
from game.editor.inputs import Action, Input, Speed, starts_something
from game.editor.interaction import Message
from game.replay.session import Session
from game.scene.scene import Scene
from game.ui.accumulator import Accumulator
from game.ui.dialogs.dialog import Dialog
from game.ui.notices import Notices
from game.ui.preferences import TEXT_SIZES, Settings
from game.ui.widgets.theme import Theme


@dataclass
class Shell:
    own: Session  # the player's
    settings: Settings
    demonstration: Session | None = None  # shown instead while it lasts, and only watched
    accumulator: Accumulator = field(default_factory=Accumulator)
    notices: Notices = field(default_factory=Notices)
    dialog: Dialog | None = None
    theme: Theme = field(default_factory=Theme)
    heard: Message | None = None  # the editor's last notice that the player has been shown
    leaving: bool = False
    # The tool that the player last had in each. It must not keep a closed session alive.
    _picked: WeakKeyDictionary[Session, str] = field(default_factory=WeakKeyDictionary)

    @property
    def session(self) -> Session:
        return self.demonstration or self.own

    @property
    def editor(self) -> Editor:
        return self.session.editor

    @property
    def scene(self) -> Scene:
        return self.session.sim.scene

    @property
    def tool(self) -> str:
        """Rewinding one's own play leaves the tool in hand, though the editor then had another."""
        session = self.session
        if session.in_past and session in self._picked:
            return self._picked[session]
        return self.editor.tool

    @property
    def hint(self) -> str:
        if self.session.seeking not in (None, self.session.tick):
            return f"Going to tick {self.session.seeking:,}…"
        if self.demonstration is not None:
            return "Pause, slow it down or drag the timeline to take a closer look"
        if self.own.watching and not self.own.end:
            return "This replay ends where it starts, at tick 0. Take over to play on from there"
        if self.own.finished:
            pause = CONTROLS["pause"].key
            return f"The replay is over. {pause} plays it again, and an edit takes over"
        if self.own.watching:
            return "Watching a replay. An edit takes over from here, and leaves the file as it is"
        if self.own.in_past:
            return "This is the past. An edit starts a new future, and the old one is kept"
        if self.editor.tool == "select" and not self.scene.items:
            spout, wall = CONTROLS["spout"].key, CONTROLS["wall"].key
            return f"Press {spout} and click to place a spout, then {wall} to draw a wall"
        return self.editor.hint

    def handle(self, given: Input) -> None:
        if self.demonstration is not None:
            return
        own, tool = self.own, self.tool
        # The session records the speed only when the editor has not heard it yet.
        own.handle(Speed(0.0 if self.accumulator.paused else self.accumulator.speed))
        deliberate = starts_something(given)
        if deliberate and tool != own.editor.tool and own.editor.allows(tool):
            own.handle(Action(tool))
        own.handle(given)
        if not own.watching and own.seeking is None and (deliberate or not own.in_past):
            self._picked[own] = own.editor.tool

    @contextlib.contextmanager
    def pausing_if_memory_runs_out(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            self.accumulator.paused = True
            words = "Out of memory. Try less water, smaller pools or a wider liquid spacing."
            self.notices.say(words, "bad", stays=True)

    def open_dialog(self, dialog: Dialog | None) -> None:
        if self.dialog is not None:
            self.dialog.closed()
        if dialog is not None:
            self.notices.hurry()
        self.dialog = dialog

    def close_dialog(self) -> None:
        self.open_dialog(None)

    def end_demonstration(self) -> None:
        if self.demonstration is not None:
            self.demonstration.close()
            self.demonstration, self.accumulator = None, Accumulator()

    def switch_theme(self) -> None:
        self.settings.theme = "light" if self.settings.theme == "dark" else "dark"
        self.save_settings()

    def resize_text(self, direction: int, scale_of: Callable[[float], float]) -> None:
        """To the next size that looks different in this window."""
        for size in TEXT_SIZES[::direction]:
            if (scale_of(size) - self.theme.scale) * direction > 0:
                self.settings.text_size = size
                self.notices.say(f"Text size {size:.0%}", topic="text size")
                self.save_settings()
                return
        limit = "large as this window has room for" if direction > 0 else "small as it goes"
        self.notices.say(f"The text is as {limit}", topic="text size")

    def save_settings(self) -> None:
        try:
            self.settings.save()
        except InputError as error:
            self.notices.complain(error)
