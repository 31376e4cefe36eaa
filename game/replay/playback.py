"""Playing a recording for someone to see: from its start, or from any moment on."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Self

from game.editor.editor import Editor
from game.editor.inputs import REVISION
from game.engine.revisions import PHYSICS
from game.engine.simulation import Simulation
from game.replay import checks
from game.replay.cursor import Cursor, PointerState
from game.replay.keyframes import Keyframe
from game.replay.lines import Check, editor_for
from game.replay.log import Log
from game.replay.player import Diverged, Player
from game.replay.reading import Replay, read_replay
from game.storage.droplets import Memory


class Playback:
    """The inputs drive an editor, so that its tool, previews and undo history are as they were.

    The edits are what happened, though. Once inputs make other ones, they only move the pointer.
    """

    def __init__(
        self, sim: Simulation, log: Log, start: Cursor, origin: str = "", revision: int = REVISION
    ) -> None:
        self.sim = sim
        self.editor = Editor(sim, revision)
        self.log = log
        self.end = 0  # the last tick of the recording
        self.first_difference: int | None = None  # the tick of a check that this run failed
        self._checked_to = -1  # the last tick up to which today's engine wrote the checks
        self._taken: dict[int, Check] | None = None  # today's checks of a file that is watched
        self._player = Player(sim, self.editor, log, start, origin)
        self.first = self.keyframe()
        self.latest: Callable[[int], Keyframe] = lambda tick: self.first  # to start again from

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        return cls.of(read_replay(path))

    @classmethod
    def of(cls, replay: Replay) -> Self:
        revision = editor_for(replay.header)
        playback = cls(
            replay.begin(), replay.log, replay.start, replay.origin, revision or REVISION
        )
        playback.end = replay.horizon
        playback._player.on_check = playback._compare
        if replay.header.physics == PHYSICS:  # whatever it uses: a takeover may add anything
            playback._checked_to = replay.last_tick
        if revision is None:
            playback._player.editor = None
        playback.restore(playback.first)
        return playback

    @property
    def cursor(self) -> Cursor:
        return self._player.cursor

    @property
    def pointer(self) -> PointerState | None:
        return self.cursor.pointer

    @property
    def follows_inputs(self) -> bool:
        return self._player.editor is not None

    @property
    def verifies(self) -> bool:
        """Whether a file that was opened would pass both ways if it ended here."""
        same = self.follows_inputs and self.first_difference is None
        return same and self.sim.tick <= self._checked_to

    def keep_checks(self) -> None:
        """Takes checks as it plays, so that taking over need not run everything again."""
        self._taken = {}

    def checks_so_far(self) -> list[tuple[int, Check]]:
        """Each with its tick, and with no digest."""
        return [each for each in (self._taken or {}).items() if each[0] <= self.sim.tick]

    def adopt(self, editor: Editor, start: Cursor) -> None:
        """From now on the log is this editor's own work, so there is nothing to doubt in it."""
        self.editor, self._taken = editor, None
        self.first = replace(self.first, cursor=start)
        self._player = Player(self.sim, editor, self.log, start)

    def keyframe(self, memory: Memory | None = None) -> Keyframe:
        return Keyframe(self.sim.snapshot(memory), self.editor.snapshot(), self.cursor, memory)

    def restore(self, keyframe: Keyframe) -> None:
        self.sim.restore(keyframe.snapshot)
        self.editor.restore((keyframe if self.follows_inputs else self.first).editor)
        self._player.go_to(keyframe.cursor)
        try:
            self._player.catch_up()
        except Diverged:
            self._follow_edits(keyframe.tick)

    def go_to(self, cursor: Cursor) -> None:
        """For one who has brought the simulation and the editor to that cursor already."""
        self._player.go_to(cursor)

    def step(self) -> None:
        tick = self.sim.tick + 1
        try:
            if tick <= self.end:
                self._player.before_tick()
            self._player.tick()
            if self._taken is not None and tick not in self._taken and checks.is_due(self.sim):
                self._taken[tick] = checks.take(self.sim, "")
            self._player.catch_up()
        except Diverged:
            self._follow_edits(tick)

    def _follow_edits(self, tick: int) -> None:
        self._player.editor = None
        self.restore(self.latest(tick))
        while self.sim.tick < tick:
            self.step()

    def _compare(self, check: Check | None) -> None:
        if self.first_difference is None and (
            check is None
            or check.digest != self.cursor.digest
            or check.checksum != self.sim.checksum()
        ):
            self.first_difference = self.sim.tick
