"""Running a replay again, and comparing it with its checks and its expectations."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path

from game.base.errors import InputError
from game.base.files import write_whole
from game.editor.editor import Editor
from game.editor.inputs import REVISION
from game.engine.revisions import PHYSICS, met_since
from game.engine.simulation import Setup, Simulation
from game.replay import checks
from game.replay.expectations import Agenda
from game.replay.findings import Findings, ReplayMismatch
from game.replay.lines import editor_for
from game.replay.player import Diverged, Player
from game.replay.reading import Replay, read_replay, replay_from_bytes
from game.replay.restamping import Progress, restamped
from game.scene.messages import counted

__all__ = ["ReplayMismatch", "Report", "examine", "verify"]


@dataclass(frozen=True)
class Report:
    """What a replay that passed was compared with."""

    path: str
    ticks: int
    checks: int
    inputs: int
    expectations: int
    notes: tuple[str, ...]  # each says what could not be compared, and why
    updated: bool = False

    def __str__(self) -> str:
        counts = {"check": self.checks, "input": self.inputs, "expectation": self.expectations}
        compared = [counted(count, thing) for thing, count in counts.items() if count]
        figures = ", ".join([counted(self.ticks, "tick"), *compared])
        verdict = "updated" if self.updated else "ok"
        return "; ".join([f"{self.path}: {verdict} ({figures})", *self.notes])


def verify(
    path: str | os.PathLike[str],
    *,
    input: bool = False,
    loose: bool = False,
    update: bool = False,
    setup: Setup | None = None,
) -> Report:
    """Runs a replay, and raises ReplayMismatch if it differs from its checks or expectations.

    `input` also drives the editor with the recorded inputs, and requires the same edits. `loose`
    compares expectations only. `update` rewrites the checks, and with `input` the edits too.
    `setup` is that of the simulation that was recorded, if it had one.
    A damaged file raises a ValueError that names the line. A pass that compared less than the
    whole recording comes with a warning.
    """
    __tracebackhide__ = True  # the message says it all, so pytest need not show this frame
    try:
        report = examine(path, input=input, loose=loose, update=update, setup=setup)
    except ReplayMismatch as mismatch:
        raise mismatch.with_traceback(None) from None
    for note in report.notes:
        warnings.warn(f"{report.path}: {note}", stacklevel=2)
    return report


def examine(
    path: str | os.PathLike[str],
    *,
    input: bool = False,
    loose: bool = False,
    update: bool = False,
    setup: Setup | None = None,
    progress: Progress | None = None,
) -> Report:
    """As `verify`, but it leaves the report's notes for the caller to show."""
    if loose and update:
        raise InputError("--loose ignores the checks and --update rewrites them; choose one")
    replay = read_replay(path)
    if not loose:
        _refuse_newer(replay, "physics", replay.header.physics, PHYSICS)
    if input:
        _refuse_newer(replay, "editor", replay.header.editor, REVISION)
    updated = False
    if update:
        replay, updated = _update(Path(path), replay, setup, input, progress)
    _refuse_nothing_to_compare(replay, loose)

    follows_inputs = input and editor_for(replay.header) is not None
    findings = _run(replay, replay.begin(setup), follows_inputs, loose, progress)
    notes = _notes(replay, input, loose, findings.moved_count)
    mismatch = findings.mismatch(notes)
    if mismatch is not None:
        raise mismatch
    return Report(
        replay.origin,
        replay.horizon,
        checks=0 if loose else replay.checks,
        inputs=replay.inputs if follows_inputs else 0,
        expectations=len(replay.expectations),
        notes=tuple(notes),
        updated=updated,
    )


def _run(
    replay: Replay, sim: Simulation, follows_inputs: bool, loose: bool, progress: Progress | None
) -> Findings:
    findings = Findings(sim, replay.origin, replay.outdated)
    editor = Editor(sim, replay.header.editor) if follows_inputs else None
    player = Player(sim, editor, replay.log, replay.start, replay.origin)
    if replay.checks and not loose:
        player.on_check = lambda check: findings.check(check, player.cursor)
    horizon, due = replay.horizon, Agenda(replay.expectations, replay.end)

    while True:
        try:
            player.catch_up()
            if player.peek() is not None:  # past the last line, nobody is at the controls
                player.before_tick()
        except Diverged as how:
            if how.expected is not None or replay.closed:  # else the kill took the edit's line
                findings.diverged(how)
                return findings
        for each, how_it_fails in due.failures(sim, replay.origin):
            findings.failed(each, how_it_fails)
        if sim.tick >= horizon:
            return findings
        player.tick()
        with sim.world:
            replay.outdated |= met_since(replay.header.physics)
        if progress is not None:
            progress(sim.tick, horizon)


def _update(
    path: Path, replay: Replay, setup: Setup | None, input: bool, progress: Progress | None
) -> tuple[Replay, bool]:
    data = restamped(replay, setup, input=input, progress=progress)
    fresh = replay_from_bytes(data, replay.origin)
    is_current = not replay.outdated and fresh.header.editor == replay.header.editor
    if is_current and _recorded_lines(fresh) == _recorded_lines(replay):
        return replay, False
    write_whole(path, data)
    return fresh, True


def _recorded_lines(replay: Replay) -> list[bytes]:
    """Without the header, whose `physics` need not rise while all that it uses is unchanged."""
    return [line for line in bytes(replay.log).split(b"\n") if line][1:]


def _refuse_newer(replay: Replay, what: str, recorded: int, ours: int) -> None:
    if recorded > ours:
        raise InputError(
            f"{replay.origin}: it was recorded with {what} revision {recorded}, and this Spindrift"
            f" has {ours}; upgrade Spindrift, or compare its expectations alone with --loose"
        )


def _refuse_nothing_to_compare(replay: Replay, loose: bool) -> None:
    if replay.expectations or (replay.checks and not loose):
        return
    lack = (
        "--loose compares expectations only, and it has no expect line"
        if loose
        else "it has no check and no expect line"
    )
    raise InputError(f"{replay.origin}: nothing to compare: {lack}")


def _notes(replay: Replay, input: bool, loose: bool, moved_count: str | None) -> list[str]:
    header, notes = replay.header, []
    if replay.cut_line is not None:
        notes.append(f"line {replay.cut_line} is cut off, and its recorded part was left out")
    if input and editor_for(header) is None:
        notes.append(
            f"recorded with an older editor (revision {header.editor}, now {REVISION}), so its"
            " inputs were not replayed: compared the edits' results only"
        )
    if loose:
        return notes
    if not replay.checks:
        return [*notes, "it has no checks: compared its expectations only"]
    if replay.outdated:
        notes.append(_loosened(replay, moved_count))
    if not replay.closed:
        rest = f", so its last {counted(replay.unchecked, 'edit')} went unchecked"
        notes.append(f"it has no closing check, as after a crash{rest if replay.unchecked else ''}")
    return notes


def _loosened(replay: Replay, moved_count: str | None) -> str:
    names = " and ".join(sorted(feature.name for feature in replay.outdated))
    newest = max(feature.revision for feature in replay.outdated)
    note = (
        f"recorded with older physics for {names} (revision {replay.header.physics}, now {newest}),"
        " so not the same bits: compared its expectations"
    )
    if moved_count is not None:
        return f"{note}; the correction moved its counts ({moved_count}): renew them with --update"
    return (
        f"{note}, and its counts within {checks.LOOSE_SHARE:.0%} and {checks.LOOSE_DROPLETS}"
        " droplets; --update makes it exact again"
    )
