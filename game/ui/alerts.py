"""Passes on what the other layers have to say, and warns of what slows or starves the water."""

import math

from game.scene.items import Sprinkler
from game.ui.shell import Shell

_MOST_NAMED = 3


class Alerts:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._told = False  # starved water is a notice once; the status bar goes on saying it
        self._jumps: int | None = None
        self.warning = ""

    def review(self) -> None:
        shell, notice = self._shell, self._shell.editor.notice
        for text in shell.session.take_notices():
            shell.notices.say(text)
        if self._jumps != shell.session.jumps:  # what the editor last said there is old news
            self._jumps, shell.heard = shell.session.jumps, notice
        if notice is not None and notice is not shell.heard:
            shell.heard = notice
            shell.notices.say(notice.text, "bad" if notice.refusal else "accent", topic="editor")
        starved = list(filter(None, (self._full_pools(), self._long_arm())))
        if starved and not self._told:
            self._told = True
            shell.notices.say(starved[0], "warning")
        self.warning = "  ".join(filter(None, (*starved, self._slowness())))

    def _slowness(self) -> str:
        clock = self._shell.clock
        words = f"This computer cannot keep up: time runs at {clock.kept:.0%} of the set speed."
        return words if clock.slow else ""

    def _long_arm(self) -> str:
        scene = self._shell.scene
        left, bottom, right, top = scene.world.bounds
        for arm in scene.of(Sprinkler):
            x, y = arm.position
            if arm.length / 2 > math.hypot(max(x - left, right - x), max(y - bottom, top - y)):
                return f"The nozzles of {arm.name} are outside the world: widen its bounds."
        return ""

    def _full_pools(self) -> str:
        names = list(self._shell.session.sim.full_pools())
        if not names:
            return ""
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        result = "the flow waits" if self._shell.scene.liquid else "the oldest droplets are reused"
        return f"Pool full at {', '.join(names[:_MOST_NAMED])}{more}: {result}."
