"""Passes on what the other layers have to say, and warns of what slows or starves the water."""

from game.editor.world_fit import stranded
from game.engine import queries
from game.scene.scene import Scene
from game.ui.shell import Shell

_MOST_NAMED = 3


class Alerts:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._told = False  # starved water is a notice once; the status bar goes on saying it
        self._jumps: int | None = None
        self._stranded: tuple[Scene | None, list[str]] = None, []  # in that scene
        self.warning = ""

    def review(self) -> None:
        shell, notice = self._shell, self._shell.editor.notice
        shell.own.retry_files()
        for text in shell.session.take_notices():
            shell.notices.say(text)
        if self._jumps != shell.session.jumps:  # what the editor last said there is old news
            self._jumps, shell.heard = shell.session.jumps, notice
        if notice is not None and notice is not shell.heard:
            shell.heard = notice
            shell.notices.say(notice.text, "bad" if notice.refusal else "accent", topic="editor")
        starved = list(filter(None, (self._full_pools(), self._outside())))
        if starved and not self._told:
            self._told = True
            shell.notices.say(starved[0], "warning")
        self.warning = "  ".join(filter(None, (*starved, self._slowness())))

    def _slowness(self) -> str:
        accumulator = self._shell.accumulator
        words = (
            f"This computer cannot keep up: time runs at {accumulator.kept:.0%} of the set speed."
        )
        return words if accumulator.slow else ""

    def _outside(self) -> str:
        shell = self._shell
        if self._stranded[0] is not shell.scene and not shell.editor.busy:
            self._stranded = shell.scene, stranded(shell.scene)
        names = self._stranded[1]
        return (
            f"Water from {_listed(names)} starts outside the world: widen its bounds."
            if names
            else ""
        )

    def _full_pools(self) -> str:
        names = list(queries.full_pools(self._shell.session.sim))
        if not names:
            return ""
        result = "the flow waits" if self._shell.scene.liquid else "the oldest droplets are reused"
        return f"Pool full at {_listed(names)}: {result}."


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
