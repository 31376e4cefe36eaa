"""Saving a stretch of the session as a GIF or an MP4, while play goes on."""

from collections.abc import Callable
from pathlib import Path

from game.base.errors import InputError
from game.render import mp4
from game.render.export import export
from game.scene.params import Box
from game.ui.background import Background, Report
from game.ui.dialogs.stretch import StretchPicker
from game.ui.file_commands import FileCommands, short
from game.ui.rows import Push
from game.ui.shell import Shell

_TURN = 0.015  # s of work in each frame of the window
_TOPIC = "filming"


class Filming:
    def __init__(
        self, shell: Shell, file_commands: FileCommands, framed: Callable[[], Box | None]
    ) -> None:
        """`framed` gives the part of the world that the player has zoomed to, if any."""
        self._shell = shell
        self._file_commands = file_commands
        self._framed = framed
        self._work: Background | None = None
        self._path = Path()

    @property
    def busy(self) -> bool:
        return self._work is not None

    def ask(self) -> None:
        session = self._shell.session
        if self.busy:
            raise InputError(f"{self._path.name} is still being filmed")
        if session.end == session.start:
            raise InputError("There is nothing to film yet: let time run first")
        self._shell.open_dialog(StretchPicker(session, self._ask_path, self._shell.close_dialog))

    def advance(self) -> None:
        """Call it in every frame."""
        if (work := self._work) is None:
            return
        notices, self._work = self._shell.notices, None
        notices.withdraw(_TOPIC)
        try:
            work.advance(_TURN)
        except InputError as error:
            notices.complain(error)
            return
        if work.done:
            notices.say(f"Saved {short(self._path)}", "good")
        else:
            self._work, words = work, f"Filming {self._path.name}: {work.share:.0%}"
            stop = Push("Stop", self.stop)
            notices.say(words, topic=_TOPIC, stays=True, offer=stop, closable=False)

    def stop(self) -> None:
        """The file is left as it was."""
        work, self._work = self._work, None
        if work is not None:
            work.cancel()
            self._shell.notices.withdraw(_TOPIC)

    def _ask_path(self, first: int, last: int, suffix: str) -> None:
        if suffix == ".mp4":
            mp4.require_av()
        name = Path(self._file_commands.name).stem + suffix
        self._file_commands.ask_path(
            "Save the film", name, lambda path: self._begin(path, first, last)
        )

    def _begin(self, path: Path, first: int, last: int) -> None:
        rerun, view = self._shell.session.rerun(first), self._framed()
        theme = self._shell.theme.name

        def work(report: Report) -> None:
            while rerun.sim.tick < first:
                rerun.step()
                report(0.0)
            export(
                rerun,
                path,
                seconds=(last - first) / rerun.sim.scene.world.tick_rate,
                view=view,
                theme=theme,
                progress=lambda done, whole: report(done / whole),
            )

        self._work, self._path = Background(work), path
