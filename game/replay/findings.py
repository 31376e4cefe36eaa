"""What a verification finds, and the words that explain it."""

import os
import shlex
import subprocess
from collections.abc import Collection

from game.engine.revisions import PhysicsFeature
from game.engine.simulation import Simulation
from game.replay import checks
from game.replay.cursor import Cursor
from game.replay.edits import RecordedEdit
from game.replay.lines import Check, as_json
from game.replay.player import Diverged
from game.replay.reading import Expectation

_QUOTED = 300  # characters of a line
_EXPECTATIONS_SHOWN = 10


class ReplayMismatch(AssertionError):
    """A replay no longer runs as it was recorded, or an expectation failed. The text says how."""


class Findings:
    def __init__(self, sim: Simulation, origin: str, outdated: Collection[PhysicsFeature]) -> None:
        """If any feature is `outdated`, checks are compared by their digests and counts alone.

        More may be added to them as the run goes on.
        """
        self.moved_count: str | None = None  # the first that a correction explains
        self._sim = sim
        self._origin = origin
        self._outdated = outdated
        self._last_good = 0
        self._first_bad: int | None = None
        self._differences: dict[str, list[str]] = {}  # the first of each kind
        self._failed: list[tuple[int, Expectation, str]] = []

    def check(self, check: Check | None, cursor: Cursor) -> None:
        """Compares a check, which `cursor` follows, or notes that there is none where one is due.

        It goes on after the first bad one, since a difference may take time to reach the counts
        or one of the few droplets that a check holds.
        """
        if check is None:
            self._differ(
                "missing", f"the check that belongs before line {cursor.number + 1} is gone"
            )
            return
        summary, exact = self._sim.summary(), not self._outdated
        if check.digest != cursor.digest:
            self._differ(
                "digest",
                f"the scene or an edit was changed after the check on line {cursor.number} was"
                " written; if you meant it, verify with --update",
            )
        counts = checks.count_differences(check, summary["counts"], exact=exact)
        if not any(feature.corrected for feature in self._outdated):
            self._differ("counts", *counts)
        elif counts and self.moved_count is None:
            self.moved_count = f"at tick {self._sim.tick}, {counts[0]}"
        if exact and "droplet" not in self._differences:
            self._differ("droplet", *checks.droplet_differences(check, self._sim))
        if exact and check.checksum != summary["checksum"]:
            expected, actual = _quoted(check.checksum.encode()), summary["checksum"]
            self._differ("checksum", f"checksum: expected {expected}, actual {actual}")
        if self._first_bad is None:
            self._last_good = self._sim.tick

    def diverged(self, how: Diverged) -> None:
        expected, cause = how.expected, how.cause
        held = "no edit"
        if expected is not None and isinstance(expected.body, RecordedEdit):
            held = _quoted(expected.text)
        self._differ(
            "input",
            f"line {how.number}: the inputs no longer make the recorded edit",
            f"  last input: {'none' if cause is None else _quoted(cause.text)}",
            f"  expected:   {held}",
            f"  actual:     {'no edit' if how.made is None else _quoted(as_json(how.made))}",
        )

    def failed(self, expectation: Expectation, how: str) -> None:
        self._failed.append((self._sim.tick, expectation, how))

    def mismatch(self, notes: list[str]) -> ReplayMismatch | None:
        if self._first_bad is not None:
            headline = f"last good tick {self._last_good}, first bad tick {self._first_bad}"
            tick = self._last_good  # so that playing on shows it happen
        elif self._failed:
            tick = self._failed[0][0]
            headline = f"an expectation failed at tick {tick}"
        else:
            return None
        lines = [line for kind in self._differences.values() for line in kind]
        for at, expectation, how in self._failed[:_EXPECTATIONS_SHOWN]:
            lines += [f"line {expectation.number}: {_quoted(expectation.text)}"]
            lines += [f"  at tick {at}, {how}"]
        if len(self._failed) > _EXPECTATIONS_SHOWN:
            lines += [f"and {len(self._failed) - _EXPECTATIONS_SHOWN} more expectations failed"]
        lines += notes
        if self._sim.setup is None:  # the command has no way to get one
            lines += [f"watch it: {viewer_command(self._origin, tick)}"]
        return ReplayMismatch("\n  ".join([f"{self._origin}: differs: {headline}", *lines]))

    def _differ(self, kind: str, *lines: str) -> None:
        if not lines or kind in self._differences:
            return
        if self._first_bad is None:
            self._first_bad = self._sim.tick
        later = "" if self._sim.tick == self._first_bad else f"by tick {self._sim.tick}, "
        self._differences[kind] = [line if line[0] == " " else later + line for line in lines]


def viewer_command(path: str, tick: int) -> str:
    path = f".{os.sep}{path}" if path.startswith("-") else path
    words = ["spindrift", "replay", path, "--tick", str(tick)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _quoted(text: bytes) -> str:
    line = text.decode().strip()
    short = line if len(line) <= _QUOTED else line[: _QUOTED - 3] + "..."
    return "".join(each if each.isprintable() else "?" for each in short)
