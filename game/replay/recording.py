"""Writing a run down as it goes."""

import contextlib
import dataclasses
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from game.base import limits
from game.base.errors import InputError
from game.base.files import write_error
from game.editor.inputs import REVISION, Input
from game.engine import queries
from game.engine.revisions import PHYSICS
from game.engine.simulation import Simulation
from game.replay import checks
from game.replay.cursor import Cursor
from game.replay.edits import recorded
from game.replay.lines import Line, as_json, check_line, edit_line, header_line, input_line
from game.replay.log import Log
from game.replay.output import holds_expectations, open_output
from game.scene.data import scene_to_data
from game.scene.edits import Edit

_CHECK_BYTES = 4096  # bytes


class Recorder:
    """Turns what happens to a simulation into lines, from a given cursor on."""

    def __init__(self, sim: Simulation, log: Log, cursor: Cursor) -> None:
        self.sim = sim
        self.cursor = cursor
        self.log = log

    def write(self, line: Line, *, can_wait: bool = False) -> None:
        self.log.append(line.text, can_wait=can_wait)
        self.cursor = self.cursor.after(line)

    def input(self, input: Input, *, can_wait: bool) -> None:
        self.write(input_line(self.sim.tick, input), can_wait=can_wait)

    def edit(self, edit: Edit, *, script: bool) -> None:
        self.write(edit_line(self.sim.tick, recorded(edit, script=script)))

    def check_if_due(self) -> None:
        if checks.is_due(self.sim):
            self.write(check_line(self.sim.tick, checks.take(self.sim, self.cursor.digest)))

    def closing(self) -> bytes:
        """The line that would end the recording now."""
        return check_line(self.sim.tick, checks.take(self.sim, self.cursor.digest, end=True)).text


def opening(sim: Simulation) -> tuple[bytes, Cursor]:
    """The first line of a recording, and the cursor after it."""
    text = as_json(scene_to_data(sim.scene))
    header = header_line(PHYSICS, REVISION, text, sim.setup is not None)
    return header, Cursor.after_header(header, text)


@contextlib.contextmanager
def record(sim: Simulation, path: str | os.PathLike[str]) -> Iterator[None]:
    """Records the edits and ticks of a block. The simulation must be as its scene starts."""
    refuse_user_systems(sim, "record")
    if (obstacle := make_fresh(sim)) is not None:
        raise InputError(obstacle)
    header, cursor = opening(sim)
    log, kept = open_output(Path(path), holds_expectations)
    log.append(header)
    script = _Script(sim, log, cursor)
    sim.observers.append(script)
    try:
        if kept is not None:
            warnings.warn(f"{path} held expectations, so it is kept as {kept}", stacklevel=3)
        sim.notice_writes()
        yield
    except KeyboardInterrupt:  # it may come in the middle of a tick, where no check would hold
        script.refusal = "it was interrupted"
        raise
    finally:  # a block that fails is one worth replaying
        sim.notice_writes()
        sim.observers.remove(script)
        script.finish()
        log.close()
    if script.refusal is not None:
        raise InputError(f"{path}: the recording stopped early: {script.refusal}")
    if log.fault is not None:
        raise write_error(log.path, log.fault)


def refuse_user_systems(sim: Simulation, action: str) -> None:
    if sim.has_user_systems:
        raise InputError(
            f"cannot {action} a simulation with a processor of your own, unless a setup adds it:"
            " Simulation(scene, setup=...)"
        )


def make_fresh(sim: Simulation) -> str | None:
    """Readies a simulation for a recording, or says why it is no longer as its scene starts."""
    if sim.tick != 0:
        return (
            f"a recording must start at tick 0, not {sim.tick}; record a new Simulation(sim.scene)"
        )
    fresh = Simulation(sim.scene, sim.setup)
    states = [
        (each.summary(), each.writable_state(), queries.displaced_walls(each))
        for each in (sim, fresh)
    ]
    if states[0] != states[1]:
        return (
            "a recording must start as its scene does, and this simulation was changed in a way"
            " that no scene holds; make those edits inside the recording"
        )
    # Earlier edits may have left traces that only show later.
    sim.restore(dataclasses.replace(fresh.snapshot(), users=None))
    return None


class _Script:
    """Observes a simulation that a program drives. It stops at what a replay could not repeat."""

    def __init__(self, sim: Simulation, log: Log, cursor: Cursor) -> None:
        self.refusal: str | None = None
        self._sim = sim
        self._log = log
        self._recorder = Recorder(sim, log, cursor)
        self._tick = 0
        self._writes = sim.writes_by_hand

    def edited(self, edit: Edit) -> None:
        line = edit_line(self._sim.tick, recorded(edit, script=True))
        if self._goes_on(len(line.text)):
            self._recorder.write(line)

    def ticked(self) -> None:
        self._tick += 1
        if self._goes_on():
            self._recorder.check_if_due()

    def finish(self) -> None:
        if self._goes_on():
            self._log.append(self._recorder.closing())

    def _goes_on(self, size: int = 0) -> bool:
        if self.refusal is not None:
            return False
        if self._sim.has_user_systems:
            self.refusal = "a processor of your own was added, and no file holds it"
        elif self._sim.writes_by_hand != self._writes:
            self.refusal = "components were changed inside sim.ecs(), and no file holds that"
        elif self._sim.tick != self._tick:
            self.refusal = "a snapshot was restored"
        elif self._tick > limits.REPLAY_TICKS:
            self.refusal = f"the limit is {limits.REPLAY_TICKS:,} ticks"
        elif len(self._log) + size + _CHECK_BYTES > limits.REPLAY_BYTES:
            self.refusal = f"the limit is {limits.REPLAY_BYTES // 2**20} MB"
        return self.refusal is None
