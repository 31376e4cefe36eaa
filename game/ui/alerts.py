"""Passes on what the other layers have to say, and warns of what slows or starves the water."""

import math
from functools import partial

from game.editor.controls import CONTROLS
from game.editor.inputs import Action, Change, Switch
from game.editor.world_fit import stranded
from game.engine import queries
from game.engine.vessels import gathers_in_a_bowl
from game.render.text import metres
from game.scene.catalog import is_bundled
from game.scene.geometry import to_figures
from game.scene.liquid_limits import spacing_of
from game.scene.scene import Scene
from game.scene.settings import Liquid
from game.ui.rows import Push
from game.ui.shell import Shell

_MOST_NAMED = 3
_TOO_MUCH_LIQUID = 300_000  # droplets: six times what runs in real time
_PLAYABLE_LIQUID = 50_000
_FLOOD = "too much liquid"  # the topic of that notice
_BOWL = "spray in a bowl"
_LOOKS_A_SECOND = 3  # for such a bowl, each round one droplet


class Alerts:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._told = False  # starved water is a notice once; the status bar goes on saying it
        self._other_future = shell.session.other_future
        self._jumps: int | None = None
        self._stranded: tuple[Scene | None, list[str]] = None, []  # in that scene
        self._poured = _liquid_poured(shell.scene)
        self._bowls_sought: int | None = 0  # None once pooling has been offered
        self.warning = ""

    def review(self) -> None:
        shell, notice = self._shell, self._shell.editor.notice
        shell.own.retry_files()
        self._pass_on_session_notices()
        if self._jumps != shell.session.jumps:  # what the editor last said there is old news
            self._jumps, shell.heard = shell.session.jumps, notice
        if notice is not None and notice is not shell.heard:
            shell.heard = notice
            shell.notices.say(notice.text, "bad" if notice.refusal else "accent", topic="editor")
        self._review_pouring()
        self._offer_to_pool()
        starved = list(filter(None, (self._full_pools(), self._outside())))
        if starved and not self._told:
            self._told = True
            shell.notices.say(starved[0], "warning")
        self.warning = "  ".join(filter(None, (*starved, self._slowness())))

    def _pass_on_session_notices(self) -> None:
        """The last of those that come with a new future says where the old one is kept."""
        session, notices = self._shell.session, self._shell.notices
        texts = session.take_notices()
        before, self._other_future = self._other_future, session.other_future
        if self._other_future is not None and self._other_future is not before:
            kept = texts.pop() if texts else "The old future was replaced"
            control = CONTROLS["other-future"]
            offer = Push("Bring it back", session.switch_future, help=control.help, key=control.key)
            notices.say(kept, topic=control.action, offer=offer)
        for text in texts:
            notices.say(text)

    def _review_pouring(self) -> None:
        """Stops time before an edit's flood of liquid can make the window all but freeze."""
        shell, before = self._shell, self._poured
        self._poured = _liquid_poured(shell.scene)
        if self._poured <= _TOO_MUCH_LIQUID:
            shell.notices.withdraw(_FLOOD)
        elif self._poured > before and not shell.session.in_past:
            wider = spacing_of(shell.scene.liquid) * math.sqrt(self._poured / _PLAYABLE_LIQUID)
            spacing = to_figures(wider, 2)
            offer = Push(f"Use {metres(spacing)}", partial(self._pour_again, spacing))
            words = (
                f"Paused: {self._poured:,} droplets of liquid would run very slowly. Pour it again"
                " at a wider spacing, undo, or play on."
            )
            shell.accumulator.paused = True
            shell.notices.say(words, "warning", topic=_FLOOD, stays=True, offer=offer)

    def _offer_to_pool(self) -> None:
        """Once, when spray gathers in a bowl of a scene that the player has made or changed."""
        shell, own = self._shell, self._shell.own
        if shell.scene.liquid or own.editor.locked or shell.session.watching:
            shell.notices.withdraw(_BOWL)
            return
        theirs = own.unsaved or own.source is None or not is_bundled(own.source)
        attempt = int(own.tick / shell.scene.world.tick_rate * _LOOKS_A_SECOND)
        if self._bowls_sought in (None, attempt) or not theirs or own.editor.busy:
            return
        self._bowls_sought = attempt
        if gathers_in_a_bowl(own.sim, attempt):
            self._bowls_sought = None
            offer = Push(
                "Let it pool", partial(shell.handle, Switch(Liquid.table, True)), primary=True
            )
            words = "This water is spray, which never fills a bowl. Liquid does."
            shell.notices.say(words, topic=_BOWL, stays=True, offer=offer)

    def _pour_again(self, spacing: float) -> None:
        self._shell.handle(Change((Liquid.table,), "spacing", spacing))
        self._shell.handle(Action("restart"))
        self._shell.accumulator.paused = _liquid_poured(self._shell.scene) > _TOO_MUCH_LIQUID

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


def _liquid_poured(scene: Scene) -> int:
    return scene.poured if scene.liquid else 0


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
