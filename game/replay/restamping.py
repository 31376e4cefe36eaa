"""Running a recording again to give it the checks of today's engine."""

from collections import deque
from collections.abc import Callable, Iterator

import msgspec

from game.editor.editor import Editor
from game.editor.inputs import REVISION
from game.errors import InputError, SceneError
from game.replay.edits import Recorded, applicable
from game.replay.lines import Check, Line, edit_line, header_line, read_line
from game.replay.place import Place
from game.replay.player import Edits
from game.replay.reading import Replay
from game.replay.recording import Recorder
from game.replay.tape import Tape
from game.simulation import PHYSICS, Simulation

Progress = Callable[[int, int], None]  # told the tick, and the last one


def restamped(replay: Replay, *, input: bool = False, progress: Progress | None = None) -> bytes:
    """The file with new checks. With `input`, also with the edits that its inputs make today.

    Every other line keeps its text and its place.
    """
    run = _Run(replay, REVISION if input else replay.header.editor, input, progress)
    expectations = deque(replay.expectations)
    for number, line in _lines(replay):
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


def rerecorded(replay: Replay, tick: int, untrusted: int) -> tuple[bytes, Place, Place]:
    """Another release's recording as this one would have written it up to `tick`, to go on from.

    The inputs of the first `untrusted` lines are dropped, and their edits stand as a program's.
    Also gives the places at its start and its end.
    """
    run = _Run(replay, REVISION, input=False, progress=None)
    start = run.recorder.place
    for number, line in _lines(replay):
        if number > untrusted:
            run.play(line)
        elif isinstance(line.body, Recorded):
            run.play(edit_line(line.tick, msgspec.structs.replace(line.body, script=True)))
    run.advance(tick)
    return bytes(run.output), start, run.recorder.place


def _lines(replay: Replay) -> Iterator[tuple[int, Line]]:
    offset, number = replay.start.offset, replay.start.number
    while text := replay.tape.line_at(offset):
        offset, number = offset + len(text), number + 1
        if text != b"\n":
            yield number, read_line(text)


class _Run:
    def __init__(self, replay: Replay, editor: int, input: bool, progress: Progress | None) -> None:
        scene = bytes(replay.header.scene)
        header = header_line(PHYSICS, editor, scene)
        self.output = Tape(header)
        self._sim = Simulation(replay.scene)
        self._editor = Editor(self._sim) if input else None
        self._progress = progress
        self._end = replay.end
        self.recorder = Recorder(self._sim, self.output, Place.after_header(header, scene))

    def play(self, line: Line) -> None:
        self.advance(line.tick)
        body, editor = line.body, self._editor
        if isinstance(body, Recorded):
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
        with Edits(self._sim) as made:
            editing()
        for edit in made:
            self.recorder.edit(edit, script=False)
