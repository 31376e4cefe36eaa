"""A run that is recorded as it is played, and that can be rewound and played another way."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from game.editor.editor import Editor
from game.editor.inputs import (
    REVISION,
    Blur,
    Input,
    Leave,
    Motion,
    Revision,
    Speed,
    starts_something,
)
from game.engine.simulation import Simulation
from game.replay.cursor import Cursor
from game.replay.keyframes import BUDGET, Keyframes
from game.replay.log import Log
from game.replay.marks import Marks
from game.replay.playback import Playback
from game.replay.recording import Recorder
from game.replay.rerun import Rerun
from game.replay.restamping import rerecorded
from game.scene.edits import Edit

_RUN_UP = 30  # ticks before a seek's target at which a snapshot is left, for the next step back


@dataclass
class _Draft:
    """What the player has done in the past without changing it, such as picking a tool.

    It replaces the recorded future if they go on to edit. It is dropped if the future edits first.
    """

    editor: Editor
    tick: int
    start: Cursor
    recorder: Recorder


@dataclass(frozen=True)
class _Future:
    """The part of a recording that an edit in its past has replaced."""

    tick: int  # where it forks off
    fork: Cursor
    lines: bytes
    closing: bytes
    end: int
    marks: Marks  # all of them


class Timeline:
    """Either live, with a recorder at the end of the log, or in the past, playing the log."""

    def __init__(self, playback: Playback, watched: Marks | None, budget: int = BUDGET) -> None:
        """For a file that is being watched, give the marks of its edits."""
        self.sim = playback.sim
        self.playback = playback
        self.watching = watched is not None
        if self.watching:
            playback.keep_checks()
        self.marks = watched or Marks()
        self.seeking: int | None = None  # the tick that a seek is heading for
        self.jumps = 0
        self.speed = 1.0  # of the window's clock, which the editor is told when it matters
        self.before_branch: Callable[[], None] = lambda: None  # the last chance to keep the future
        self._budget = budget
        self.keyframes = Keyframes(playback.first, budget)
        playback.latest = lambda tick: self.keyframes.latest(tick)
        self._recorder = None if self.watching else self._recorder_at(playback.cursor)
        self._closing = b""  # of the log, while in the past
        self._draft: _Draft | None = None
        self.other_future: _Future | None = None  # the one that was last replaced
        self._spare = Editor(self.sim)  # for drafts; made now, as an editor notes what it opened
        self._hover: Motion | None = None
        self._waiting: list[Input] = []
        self._author: Literal["script", "player", "playback"] = "script"  # of any edit made now
        self.sim.observers.append(self)

    @property
    def live(self) -> bool:
        return self._recorder is not None

    @property
    def live_cursor(self) -> Cursor | None:
        """The end of the log, unless this is the past."""
        return None if self._recorder is None else self._recorder.cursor

    @property
    def start(self) -> int:
        """Tick 0, unless a program had run the simulation before it handed it over."""
        return self.playback.first.tick

    @property
    def end(self) -> int:
        return self.sim.tick if self.live else self.playback.end

    @property
    def editor(self) -> Editor:
        return self.playback.editor if self._draft is None else self._draft.editor

    def contents(self) -> Iterator[bytes]:
        """The whole recording as a file, wherever in it we are."""
        yield from self.playback.log.chunks()
        yield self.closing()

    def closing(self) -> bytes:
        return self._closing if self._recorder is None else self._recorder.closing()

    def handle(self, input: Input) -> None:
        if isinstance(input, Speed):
            self.speed = input.speed
            self.playback.log.flush()
        elif self.seeking is not None:
            self._waiting.append(input)
        else:
            if not self.live and self._draft is None and starts_something(input):
                self._begin_draft()
            if isinstance(input, Motion):
                self._hover = input
            elif isinstance(input, Leave):
                self._hover = None
            if self.live or self._draft is not None:
                self._feed(input)

    def step(self) -> None:
        if self.seeking is not None or (self.watching and self.sim.tick >= self.end):
            return
        if self.live or self._draft is not None:
            self._as("player", self.editor.before_tick)
        if self.live:
            self.sim.step(1)
        else:
            self._as("playback", self.playback.step)
        self._offer_keyframe()
        self._resume_at_end()

    def take_over(self) -> None:
        """Plays on from here, in place of the recorded future."""
        if not self.live:
            self.seeking = None
            if self._draft is None:
                self._begin_draft()
            self._go_live()
            self._handle_waiting()

    def begin_seek(self, tick: int) -> None:
        tick = min(max(tick, self.start), self.end)
        if self._recorder is not None:
            if tick == self.sim.tick:
                return
            if self.editor.busy:  # its button will come up while we are away
                self._feed(Blur())
            self._offer_keyframe(now=True)
            self._closing, self.playback.end = self.closing(), self.sim.tick
            self._recorder = None
        self.seeking = tick

    def continue_seek(self, seconds: float) -> None:
        """Works on a seek for about that long, and always makes some headway."""
        if (target := self.seeking) is None:
            return
        deadline = time.perf_counter() + seconds
        self._draft = None
        self.jumps += 1
        keyframe = self.keyframes.latest(target)
        if not keyframe.tick <= self.sim.tick <= target:
            self._as("playback", lambda: self.playback.restore(keyframe))
        while self.sim.tick < target:
            self._as("playback", self.playback.step)
            self._offer_keyframe(
                now=self.sim.tick == target - _RUN_UP >= keyframe.tick + 2 * _RUN_UP
            )
            if self.sim.tick < target and time.perf_counter() >= deadline:
                return
        self.seeking = None
        self._resume_at_end()
        self._handle_waiting()

    def roll_back(self, tick: int, cursor: Cursor) -> None:
        """Forgets what was begun after that point of the live recording, and is there again."""
        self.marks.cut(tick)
        self._follow(_Future(tick, cursor, b"", b"", tick, self.marks))
        self.continue_seek(math.inf)

    def switch_future(self) -> None:
        """Heads for the end of the future that was replaced. This one becomes the other."""
        if (other := self.other_future) is not None:
            if self.live and self.editor.busy:
                self._feed(Blur())
            self.before_branch()
            self.other_future = self._future_from(other.tick, other.fork)
            self._follow(other)

    def _future_from(self, tick: int, fork: Cursor) -> _Future:
        lines = bytes(self.playback.log)[fork.offset :]
        return _Future(tick, fork, lines, self.closing(), self.end, Marks(self.marks))

    def _follow(self, future: _Future) -> None:
        """Makes it the end of the log, and begins a seek to its last tick."""
        playback = self.playback
        playback.log.cut(future.fork.offset)
        playback.log.append(future.lines)
        self.keyframes.cut(future.tick, future.fork)
        self._recorder, self._draft, self.marks = None, None, future.marks
        self._closing, playback.end, self.seeking = future.closing, future.end, future.end
        self._as("playback", lambda: playback.restore(self.keyframes.latest(future.tick)))

    def retrace(self, first_tick: int) -> Iterator[Simulation]:
        """A scratch simulation at each tick until now, as it was before the tick's edits.

        It starts at the last snapshot before `first_tick`, so the caller can see the cost at once.
        """
        keyframe, last = self.keyframes.latest(first_tick - 1), self.sim.tick
        rerun = Rerun(self.sim, keyframe, self.playback.log)
        while True:
            yield rerun.sim
            if rerun.sim.tick >= last:
                return
            rerun.step()

    def edited(self, edit: Edit) -> None:
        if self._author == "playback":
            self._draft = None
        else:
            self._go_live().edit(edit, script=self._author == "script")
            self.marks.add(self.sim.tick)

    def ticked(self) -> None:
        if self._author != "playback":
            self._go_live().check_if_due()
        elif self._draft is not None:
            self._draft.recorder.check_if_due()

    def _as(self, author: Literal["player", "playback"], work: Callable[[], None]) -> None:
        self._author = author
        try:
            work()
        finally:
            self._author = "script"

    def _feed(self, input: Input) -> None:
        if self.editor.speed != self.speed and not isinstance(input, Speed):
            self._feed(Speed(self.speed))
        if self.editor.revision != REVISION and not isinstance(input, Speed | Revision):
            self._feed(Revision(REVISION))
        recorder = self._recorder if self._draft is None else self._draft.recorder
        assert recorder is not None
        # While time runs, a check soon takes the pointer's motion to the disk with it.
        recorder.input(input, can_wait=isinstance(input, Motion) and self.speed >= 1)
        self._as("player", lambda: self.editor.handle(input))

    def _handle_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for input in waiting:
            self.handle(input)

    def _begin_draft(self) -> None:
        editor, start = self._spare, self.playback.cursor
        editor.restore(self.playback.editor.snapshot())
        self._draft = _Draft(editor, self.sim.tick, start, Recorder(self.sim, Log(), start))
        if editor.busy:  # with a recorded drag, which is not in this player's hand
            self._feed(Blur())
        if self._hover is not None:
            self._feed(self._hover)

    def _resume_at_end(self) -> None:
        if not self.watching and self.sim.tick >= self.end:
            self._go_live()

    def _go_live(self) -> Recorder:
        """Makes now the end of the log."""
        if self._recorder is not None:
            return self._recorder
        playback, draft, log = self.playback, self._draft, self.playback.log
        if self.watching or self.sim.tick < self.end:
            self.before_branch()
        tick, fork = (
            (self.sim.tick, playback.cursor) if draft is None else (draft.tick, draft.start)
        )
        if not self.watching and self.sim.tick < self.end:
            self.other_future = self._future_from(tick, fork)
        start, cursor = playback.first.cursor, fork if draft is None else draft.recorder.cursor
        log.cut(fork.offset)
        log.append(b"" if draft is None else bytes(draft.recorder.log))
        foreign = self.watching and not playback.verifies
        if foreign:
            untrusted = 0 if playback.follows_inputs else fork.number
            data, start, cursor = rerecorded(log, start, playback.checks_so_far(), untrusted)
            log.cut(0)
            log.append(data)
        if draft is not None:
            self._spare = playback.editor
        playback.adopt(self.editor, start)
        if foreign:
            self.keyframes = Keyframes(playback.first, self._budget)
        self.keyframes.cut(tick, fork)
        self.marks.cut(tick)
        self.watching, self.seeking, self._draft = False, None, None
        self._recorder = self._recorder_at(cursor)
        return self._recorder

    def _recorder_at(self, cursor: Cursor) -> Recorder:
        return Recorder(self.sim, self.playback.log, cursor)

    def _offer_keyframe(self, *, now: bool = False) -> None:
        if self._recorder is not None:
            self.playback.go_to(self._recorder.cursor)
        self.keyframes.offer(self.sim, self.playback.keyframe, now=now)
