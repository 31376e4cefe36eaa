"""Reading a replay file. The only outcomes are a Replay and an InputError that names the line."""

import io
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from game.base import limits
from game.base.errors import InputError
from game.base.files import decode, read_limited
from game.components import Clock
from game.engine.revisions import PhysicsFeature, changed_since
from game.engine.simulation import Setup, Simulation
from game.replay.cursor import Cursor
from game.replay.damage import RECORDED, cause, parted, stops_short
from game.replay.edits import RecordedEdit, applicable
from game.replay.lines import FORMAT, Check, Expect, Header, Line, read_expect, read_line
from game.replay.log import Log
from game.replay.marks import Marks
from game.scene import edits
from game.scene.data import scene_from_data
from game.scene.scene import Scene
from game.storage import loose
from game.storage.droplets import DropletTable

SUFFIX = ".replay"

_NO_HEADER = 'the first line, which holds "format" and the scene, is missing'
_FAR_TICK = re.compile(rb'"tick"\s*:\s*\d{%d}' % len(str(limits.REPLAY_TICKS)))
_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])  # builds no values, which may be huge
_NO_DROPLETS = DropletTable(Clock(tick_rate=1))


class Expectation(NamedTuple):
    number: int  # of its line
    text: bytes
    expect: Expect


@dataclass
class Replay:
    origin: str  # what messages call it
    header: Header
    scene: Scene
    last_scene: Scene  # after every edit
    log: Log  # the header and the recorded lines. Other lines are blank, so numbers hold
    start: Cursor
    outdated: set[PhysicsFeature]  # what it uses, at any time, whose bits have changed since
    expectations: list[Expectation] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    last_tick: int = 0  # of a recorded line
    checks: int = 0
    inputs: int = 0
    unchecked: int = 0  # edits after the last check
    closed: bool = False  # whether it ends with its closing check
    cut_line: int | None = None  # the number of a last line that was cut off, and left out

    def begin(self, setup: Setup | None = None) -> Simulation:
        """A simulation at its start. Only one that was recorded with a setup gets the setup."""
        if self.header.setup and setup is None:
            raise InputError(
                f"{self.origin}: it was recorded with a setup, which no file holds. Pass the same"
                " one to game.verify(path, setup=...), or to pytest by a fixture, spindrift_setup"
            )
        return Simulation(self.scene, setup if self.header.setup else None)

    @property
    def end(self) -> int:
        """The tick at which the recording ends. With no checks, the expectations say."""
        return self.last_tick if self.checks else self.horizon

    @property
    def horizon(self) -> int:
        """The last tick that any line speaks of."""
        return max([self.last_tick, *(each.expect.horizon for each in self.expectations)])


def read_replay(path: str | os.PathLike[str], *, salvage: bool = False) -> Replay:
    """With `salvage`, a damaged line ends the replay instead of spoiling it."""
    data = read_limited(Path(path), limits.REPLAY_BYTES, "a replay")
    return replay_from_bytes(data, os.fspath(path), salvage=salvage)


def replay_from_bytes(data: bytes, origin: str, *, salvage: bool = False) -> Replay:
    # A power cut can leave zeros at the end of a file.
    text = decode(data).rstrip("\0").encode(errors="replace")
    lines = enumerate(map(_without_zeros, io.BytesIO(text)), 1)
    replay = _opening(lines, origin)
    if not salvage:
        _refuse_far_ticks(text, replay)
    cut: InputError | None = None  # what to say if the line that stops short was not the last
    for number, line in lines:
        try:
            if not line.strip():
                replay.log.append(b"\n")
            elif cut is None:
                _take(replay, number, line)
            elif _is_expectation(line):
                replay.expectations.append(_expectation(number, line))
            else:
                raise cut
        except (ValueError, RecursionError) as error:
            if salvage:
                replay.cut_line = number
                break
            refusal = _refusal(origin, number, line, error, replay.header)
            if cut is not None:
                raise (refusal if b"expect" in line else cut) from None
            if not _mend(replay, number, line):
                raise refusal from None
            cut = refusal if replay.cut_line else None
    return replay


def find_replays(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files as they are given, and every replay in or below each folder."""
    found: list[Path] = []
    for path in map(Path, paths):
        if not os.path.isdir(path):  # noqa: PTH112 - pathlib's raises on a name that is too long
            found.append(path)
            continue
        inside = [each for each in path.rglob("*") if each.suffix.lower() == SUFFIX]
        files = sorted(each for each in inside if not each.is_dir())
        if not files:
            raise InputError(f"{path}: there is no {SUFFIX} file in this folder")
        found += files
    return list(dict.fromkeys(found))


def _refusal(
    origin: str, number: int, line: bytes, error: Exception, header: Header | None
) -> InputError:
    return InputError(f"{origin}, line {number}: {cause(line, error, header)}")


def _opening(lines: Iterable[tuple[int, bytes]], origin: str) -> Replay:
    """Reads up to the header, which only expectations may stand above."""
    early: list[Expectation] = []
    header: Header | None = None
    for number, line in lines:
        try:
            if _is_expectation(line):
                early.append(_expectation(number, line))
            elif line.strip():
                header = _header(line)
                replay = _begin(origin, number, line, header)
                replay.expectations += early
                return replay
        except (ValueError, RecursionError) as error:
            raise _refusal(origin, number, line, error, header) from None
    lack = f", line {early[0].number}: {_NO_HEADER}" if early else ": the file is empty"
    raise InputError(origin + lack)


def _refuse_far_ticks(text: bytes, replay: Replay) -> None:
    """Ticks rise, so one past the limit is at the end, and reading up to it could take minutes."""
    for found in _FAR_TICK.finditer(text, replay.start.offset):
        start = text.rfind(b"\n", 0, found.start()) + 1
        line = text[start : text.find(b"\n", start) + 1 or None]
        try:
            read_expect(line) if _is_expectation(line) else read_line(line)
        except InputError as error:
            number = text.count(b"\n", 0, start) + 1
            raise _refusal(replay.origin, number, line, error, replay.header) from None
        except (ValueError, RecursionError):  # damaged or cut off, which is judged in its turn
            return


def _mend(replay: Replay, number: int, line: bytes) -> bool:
    """Takes what it can of a line that a kill left unfinished. False if no kill explains it."""
    recorded, appended = parted(line)
    is_cut = stops_short(recorded) and not replay.closed
    if not (is_cut or appended):
        return False
    part = recorded
    try:
        if is_cut:
            replay.cut_line = number
        else:
            _take(replay, number, recorded)
        if part := appended:
            replay.expectations.append(_expectation(number, appended))
    except (ValueError, RecursionError) as error:
        raise _refusal(replay.origin, number, part, error, replay.header) from None
    return True


def _without_zeros(line: bytes) -> bytes:
    """Windows PowerShell's >> appends UTF-16, whatever the file holds already."""
    if b"\0" not in line:
        return line
    plain = line.replace(b"\0", b"")
    return plain if b'"expect"' in plain or not plain.strip() else line


def _header(line: bytes) -> Header:
    if not line.lstrip().startswith(b"{"):
        raise InputError("this is not a replay, which starts with a line of JSON")
    fields = _KEYS.decode(line)
    if "format" not in fields:
        raise InputError(_NO_HEADER)
    format = msgspec.json.decode(fields["format"])
    if isinstance(format, int) and format > FORMAT:
        raise InputError(
            f"this replay has format {format}, and this Spindrift reads up to {FORMAT};"
            " upgrade Spindrift"
        )
    return msgspec.json.decode(line, type=Header)


def _begin(origin: str, number: int, line: bytes, header: Header) -> Replay:
    data = msgspec.json.decode(header.scene)
    if not isinstance(data, dict):
        raise InputError("the scene is not a JSON object")
    scene = scene_from_data(data)
    first = b"\n" * (number - 1) + line.strip() + b"\n"
    start = Cursor.after_header(first, bytes(header.scene))
    return Replay(
        origin, header, scene, scene, Log(first), start, changed_since(header.physics, scene)
    )


def _take(replay: Replay, number: int, text: bytes) -> None:
    text = text.strip() + b"\n"
    if not text.startswith(b"{"):
        msgspec.json.decode(text)  # so that what is not JSON is refused as that
    if not RECORDED.match(text) and _is_expectation(text):
        replay.expectations.append(_expectation(number, text))
        replay.log.append(b"\n")
    else:
        _take_recorded(replay, read_line(text))
        replay.log.append(text)


def _expectation(number: int, text: bytes) -> Expectation:
    return Expectation(number, text.strip() + b"\n", read_expect(text))


def _is_expectation(text: bytes) -> bool:
    return text.lstrip().startswith(b"{") and "expect" in _KEYS.decode(text)


def _take_recorded(replay: Replay, line: Line) -> None:
    if line.tick < replay.last_tick:
        raise InputError(f"tick {line.tick} follows tick {replay.last_tick}; ticks never go back")
    if isinstance(line.body, RecordedEdit):
        replay.last_scene, edit = edits.apply(replay.last_scene, applicable(line.body))
        if isinstance(edit, edits.AddDroplets):
            loose.checked(edit, _NO_DROPLETS, replay.last_scene.pool_slots)
        replay.outdated |= changed_since(replay.header.physics, replay.last_scene)
        replay.marks.add(line.tick)
        replay.unchecked += 1
    elif isinstance(line.body, Check):
        replay.checks += 1
        replay.unchecked = 0
    else:
        replay.inputs += 1
    replay.last_tick = line.tick
    replay.closed = isinstance(line.body, Check) and line.body.end
