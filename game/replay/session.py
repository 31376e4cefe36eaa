"""One scene, from its opening to its closing: what a window drives, with no pygame."""

import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Self

from game.base import limits
from game.base.errors import InputError
from game.base.files import writing_whole
from game.editor.editor import Editor
from game.editor.inputs import Input
from game.engine.simulation import Simulation
from game.replay.cursor import PointerState
from game.replay.journal import Work
from game.replay.keyframes import BUDGET
from game.replay.lines import as_read_back
from game.replay.log import Log
from game.replay.output import default_path, free_name, refuse_to_overwrite
from game.replay.playback import Playback
from game.replay.reading import Replay, read_replay
from game.replay.recording import make_fresh, opening
from game.replay.rerun import Rerun
from game.replay.session_files import SessionFiles
from game.replay.timeline import Timeline
from game.scene.scene import Scene

# A recording ends short of its limit by what one input can add: a pasted scene, and its edits.
_FULL_BYTES = limits.REPLAY_BYTES - 3 * limits.SCENE_BYTES


class Session:
    """Joins a timeline to its files: the journal, the file of --record, and saved replays."""

    def __init__(
        self,
        scene: Scene | Simulation | Replay,
        source: Path | None = None,
        record: Path | None = None,
        *,
        unsaved: bool = False,
        journal: bool = True,
        budget: int = BUDGET,
    ) -> None:
        """`source` is the scene's file. With no `journal`, the recording is kept in memory."""
        self.source = source
        self.unsaved = unsaved
        self._files = SessionFiles(record, journal)
        self._budget = budget
        self._torn = False
        self._unrecordable = make_fresh(scene) if isinstance(scene, Simulation) else None
        if isinstance(scene, Replay):
            self._timeline = Timeline(Playback.of(scene), scene.marks, budget)
            self._timeline.before_branch = self._before_branch
        else:
            self._begin(Simulation(scene) if isinstance(scene, Scene) else scene)
        self.sim = self._timeline.sim
        self._saved = None if unsaved else self.editor.document
        self._seen: Scene | None = None
        self._settle()

    @classmethod
    def watch(cls, path: Path, *, journal: bool = True, budget: int = BUDGET) -> Self:
        return cls(read_replay(path), journal=journal, budget=budget)

    def then(self, scene: Scene, source: Path | None = None, *, unsaved: bool = False) -> "Session":
        """Closes this session and opens the next, which takes over the file of --record."""
        sim = Simulation(scene)  # first, so that this session goes on if memory runs out
        self.close()
        journal = self._files.wants_journal
        begin = partial(Session, unsaved=unsaved, journal=journal, budget=self._budget)
        try:
            session = begin(sim, source, self.record)
        except InputError as error:
            session = begin(sim, source)
            self._files.notices.append(str(error))
        session._files.notices[:0] = self.take_notices()
        return session

    def close(self, *, keep_work: bool = False) -> None:
        """Ends the recording. With `keep_work`, the next launch offers back what is unsaved."""
        timeline, log = self._timeline, self._log
        if not self._is_open:
            return
        timeline.sim.observers.remove(timeline)
        try:
            if not self._torn:
                log.append(timeline.closing())
        finally:
            self._files.close(log, keep_work=keep_work)
        self._files.report_faults(self._log)

    @property
    def editor(self) -> Editor:
        """Ask each time: in the past, the recorded editor gives way to the player's and back."""
        return self._timeline.editor

    @property
    def record(self) -> Path | None:
        """The file of --record."""
        return self._files.record

    @property
    def tick(self) -> int:
        return self.sim.tick

    @property
    def start(self) -> int:
        return self._timeline.start

    @property
    def end(self) -> int:
        return self._timeline.end

    @property
    def in_past(self) -> bool:
        return not self._timeline.live

    @property
    def watching(self) -> bool:
        return self._timeline.watching

    @property
    def finished(self) -> bool:
        return self.watching and self.seeking is None and self.tick >= self.end

    @property
    def seeking(self) -> int | None:
        return self._timeline.seeking

    @property
    def jumps(self) -> int:
        """Goes up whenever time jumps."""
        return self._timeline.jumps

    @property
    def other_future(self) -> object | None:
        """Stands for what `switch_future` would bring back."""
        return self._timeline.other_future

    @property
    def marks(self) -> list[tuple[int, int]]:
        return self._timeline.marks

    @property
    def pointer(self) -> PointerState | None:
        """The recorded pointer, while the recording plays."""
        return self._timeline.playback.pointer if self.in_past else None

    @property
    def snapshot_bytes(self) -> int:
        return self._timeline.keyframes.nbytes

    def handle(self, input: Input) -> None:
        if (clean := as_read_back(input)) is not None:
            self._run(self._timeline.handle, clean)

    def step(self) -> None:
        self._run(self._timeline.step)

    def take_over(self) -> None:
        self._run(self._timeline.take_over)

    def begin_seek(self, tick: int) -> None:
        self._timeline.begin_seek(tick)

    def continue_seek(self, seconds: float) -> None:
        self._run(self._timeline.continue_seek, seconds)

    def seek(self, tick: int) -> None:
        self.begin_seek(tick)
        self.continue_seek(math.inf)

    def step_back(self) -> None:
        self.begin_seek((self.tick if self.seeking is None else self.seeking) - 1)

    def switch_future(self) -> None:
        """Brings back the future that an edit in the past replaced. Again, it goes back."""
        if self.other_future is not None:
            self._timeline.switch_future()
            self.unsaved, self._seen = True, None  # until its end is reached, and compared
            self._note_work()

    def rerun(self, first_tick: int) -> Rerun:
        """From that tick or a little before. What the session does next leaves it alone."""
        return Rerun(self.sim, self._timeline.keyframes.latest(first_tick), Log(bytes(self._log)))

    def retrace(self, first_tick: int) -> Iterator[Simulation]:
        return self._timeline.retrace(first_tick)

    def save(self, path: Path | None = None) -> Path:
        """Writes everything since the scene opened as a replay, and gives its path."""
        if self._unrecordable is not None:
            raise InputError(f"There is no replay of this run: {self._unrecordable}")
        if path is None:
            path = default_path(self.sim.scene.title)
        elif self.record is not None and os.path.realpath(path) == os.path.realpath(self.record):
            return path  # it holds all that already, and replacing it would cut the recorder off
        refuse_to_overwrite(path)
        with writing_whole(path) as file:
            file.writelines(self._timeline.contents())
        return path

    def mark_saved(self, path: Path | None) -> None:
        """Says that the scene, as it now stands, is in that file."""
        self.source, self._saved, self.unsaved = path, self.editor.document, False
        self._seen = None  # if this is the past, the present has yet to be compared with it
        self._note_work()

    def retry_files(self) -> None:
        """Writes whatever the disk has refused so far. Call it often, also while paused."""
        if self._files.journal is None and self._is_open and not self.in_past:
            self._files.open_journal(self._log)
            self._note_work()
        self._files.retry(self._log)

    def take_notices(self) -> list[str]:
        notices, self._files.notices = self._files.notices, []
        return notices

    @property
    def _is_open(self) -> bool:
        return self._timeline in self._timeline.sim.observers

    @property
    def _log(self) -> Log:
        return self._timeline.playback.log

    def _begin(self, sim: Simulation) -> None:
        header, start = opening(sim)
        log = Log()
        log.copy = self._files.open_record()
        log.append(header)
        self._timeline = Timeline(Playback(sim, log, start), None, self._budget)
        self._timeline.before_branch = self._before_branch
        self._files.open_journal(self._log)

    def _before_branch(self) -> None:
        if self.watching:  # the file holds the old future
            self._files.open_journal(self._log)
        elif not self._unrecordable and (beside := self.record or self._log.path) is not None:
            self._keep_beside(beside, "The old future")

    def _keep_beside(self, path: Path, what: str) -> None:
        try:
            self._files.notices.append(f"{what} is kept in {self.save(free_name(path, '-old-'))}")
        except InputError as error:
            self._files.notices.append(f"{what} could not be kept: {error}")

    def _run(self, work: Callable[..., None], *arguments: object) -> None:
        self._torn = True  # and stays so if Ctrl+C or a fault stops the work half way
        tick, cursor = self.tick, self._timeline.live_cursor
        try:
            work(*arguments)
        except MemoryError:  # it may have left the simulation half changed
            if cursor is not None:
                self._timeline.roll_back(tick, cursor)
                self._torn = False
            raise
        self._torn = False
        self._settle()

    def _settle(self) -> None:
        """Brings the marker and the notices up to date with whatever just happened."""
        if self.in_past:
            tick = self._timeline.playback.first_difference
            if self.watching and tick is not None:
                self._files.say_once(
                    f"From tick {tick}, this run is not quite the one that was recorded"
                )
            return
        if self.sim.scene is not self._seen:
            self._seen = self.sim.scene
            self.unsaved = self.editor.document != self._saved
            self._note_work()
        self._files.flush_journal()
        self._files.report_faults(self._log)
        if len(self._log) > _FULL_BYTES or self.tick >= limits.REPLAY_TICKS:
            self._start_afresh()

    def _note_work(self) -> None:
        if self._files.journal is None:
            return
        scene, document = self.sim.scene, self.editor.document
        extra = () if document is scene else [i.name for i in scene.items if i.name not in document]
        source = None if self.source is None else os.fsencode(self.source.absolute())
        self._files.journal.note(Work(source=source, unsaved=self.unsaved, transient=tuple(extra)))

    def _start_afresh(self) -> None:
        """A full recording ends and another begins. That can only be at the start of a scene."""
        old, scene = self._timeline, self.editor.document
        self._files.notices.append("The recording reached its limit, so the scene restarts")
        if self.record is None and self._log.path is not None:
            self._keep_beside(self._log.path, "The full recording")
        self.close()
        self.sim.restore(Simulation(scene).snapshot())
        self._unrecordable = None
        try:
            self._begin(self.sim)
        except InputError as error:
            self._files.notices.append(str(error))
            self._files.record = None
            self._begin(self.sim)
        self._timeline.speed, self._timeline.jumps = old.speed, old.jumps + 1
        self._note_work()
