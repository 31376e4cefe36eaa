"""Running a recording again to give it the checks of today's engine."""

import heapq
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator

import msgspec
from msgspec.structs import replace

from game.base.errors import InputError, SceneError
from game.editor.editor import Editor
from game.editor.inputs import REVISION
from game.engine.revisions import PHYSICS
from game.engine.simulation import Setup
from game.replay.cursor import Cursor
from game.replay.edits import RecordedEdit, applicable
from game.replay.lines import (
    Check,
    Header,
    Line,
    check_line,
    edit_line,
    editor_for,
    header_line,
    read_line,
)
from game.replay.log import Log
from game.replay.player import EditCollector
from game.replay.reading import Replay
from game.replay.recording import Recorder

Progress = Callable[[int, int], None]  # told the tick, and the last one


def restamped(
    replay: Replay, setup: Setup | None, *, input: bool = False, progress: Progress | None = None
) -> bytes:
    """The file with new checks. With `input`, also with the edits that its inputs make today.

    Every other line keeps its text and its place.
    """
    run = _Run(replay, setup, input, progress)
    expectations = deque(replay.expectations)
    for number, line in _lines(replay.log, replay.start):
        while expectations and expectations[0].number < number:
            run.output.append(expectations.popleft().text)
        try:
            run.play(line)
        except SceneError as error:
            raise InputError(f"{replay.origin}, line {number}: {error}") from None
    run.advance(replay.end)
    return b"".join(
        [bytes(run.output), run.recorder.closing(), *(each.text for each in expectations)]
    )


def rerecorded(
    log: Log, start: Cursor, taken: Iterable[tuple[int, Check]], untrusted: int
) -> tuple[bytes, Cursor, Cursor]:
    """Another release's recording as this one would have written it, to go on from.

    It runs nothing: `taken` are the checks that fell due as it played, by tick. The inputs of the
    first `untrusted` lines are dropped, and their edits stand as a program's. Also gives the
    cursors at its start and its end.
    """
    lines = []
    for number, line in _lines(log, start):
        if isinstance(line.body, RecordedEdit) and number <= untrusted:
            lines.append(edit_line(line.tick, replace(line.body, script=True)))
        elif not isinstance(line.body, Check) and number > untrusted:
            lines.append(line)
    first = next(text for text in io.BytesIO(bytes(log)) if text.strip())
    header = msgspec.json.decode(first, type=Header)
    scene = bytes(header.scene)
    texts = [header_line(PHYSICS, REVISION if untrusted else header.editor, scene)]
    start = cursor = Cursor.after_header(texts[0], scene)
    due = (Line(tick, check, b"") for tick, check in taken)
    for line in heapq.merge(due, lines, key=lambda each: each.tick):  # a tick's check comes first
        if isinstance(line.body, Check):
            line = check_line(line.tick, replace(line.body, digest=cursor.digest))
        texts.append(line.text)
        cursor = cursor.after(line)
    return b"".join(texts), start, cursor


def _lines(log: Log, start: Cursor) -> Iterator[tuple[int, Line]]:
    offset, number = start.offset, start.number
    while text := log.line_at(offset):
        offset, number = offset + len(text), number + 1
        if text != b"\n":
            yield number, read_line(text)


class _Run:
    def __init__(
        self, replay: Replay, setup: Setup | None, input: bool, progress: Progress | None
    ) -> None:
        scene = bytes(replay.header.scene)
        revision = (editor_for(replay.header) or REVISION) if input else replay.header.editor
        header = header_line(PHYSICS, revision, scene, replay.header.setup)
        self.output = Log(header)
        self._sim = replay.begin(setup)
        self._editor = Editor(self._sim, revision) if input else None
        self._progress = progress
        self._end = replay.end
        self.recorder = Recorder(self._sim, self.output, Cursor.after_header(header, scene))

    def play(self, line: Line) -> None:
        self.advance(line.tick)
        body, editor = line.body, self._editor
        if isinstance(body, RecordedEdit):
            if editor is None or body.script:
                self._sim.apply(applicable(body))
                self.recorder.write(line)
        elif not isinstance(body, Check):
            self.recorder.write(line)
            if editor is not None:
                self._record(lambda: editor.handle(body))

    def advance(self, tick: int) -> None:
        while self._sim.tick < tick:
            if self._editor is not None:
                self._record(self._editor.before_tick)
            self._sim.step(1)
            self.recorder.check_if_due()
            if self._progress is not None:
                self._progress(self._sim.tick, self._end)

    def _record(self, editing: Callable[[], None]) -> None:
        with EditCollector(self._sim) as made:
            editing()
        for edit in made:
            self.recorder.edit(edit, script=False)
