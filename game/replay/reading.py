"""Reading a replay file. The only outcomes are a Replay and an InputError that names the line."""

import io
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from game import limits
from game.components import Clock
from game.errors import InputError
from game.files import decode, read_limited
from game.replay.damage import RECORDED, cause, is_cut_off
from game.replay.edits import Recorded, applicable
from game.replay.lines import FORMAT, Check, Expect, Header, Line, read_expect, read_line
from game.replay.marks import Marks
from game.replay.place import Place
from game.replay.tape import Tape
from game.scene import edits
from game.scene.data import scene_from_data
from game.scene.scene import Scene
from game.storage import loose
from game.storage.droplets import DropletTable

SUFFIX = ".replay"

_NO_HEADER = 'the first line, which holds "format" and the scene, is missing'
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
    tape: Tape  # the header and the recorded lines. Other lines are blank, so numbers hold
    start: Place
    expectations: list[Expectation] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    last_tick: int = 0  # of a recorded line
    checks: int = 0
    inputs: int = 0
    unchecked: int = 0  # edits after the last check
    closed: bool = False  # whether it ends with its closing check
    cut_line: int | None = None  # the number of a last line that was cut off, and left out

    @property
    def end(self) -> int:
        """The tick at which the recording ends. With no checks, the expectations say."""
        return self.last_tick if self.checks else self.horizon

    @property
    def horizon(self) -> int:
        """The last tick that any line speaks of."""
        return max([self.last_tick, *(each.expect.tick or 0 for each in self.expectations)])


def read_replay(path: str | os.PathLike[str], *, salvage: bool = False) -> Replay:
    """With `salvage`, a damaged line ends the replay instead of spoiling it."""
    data = read_limited(Path(path), limits.REPLAY_BYTES, "a replay")
    return replay_from_bytes(data, os.fspath(path), salvage=salvage)


def replay_from_bytes(data: bytes, origin: str, *, salvage: bool = False) -> Replay:
    # A power cut can leave zeros at the end of a file.
    text = decode(data).rstrip("\0").encode(errors="replace")
    replay: Replay | None = None
    header: Header | None = None
    early: list[Expectation] = []  # those above the first line
    for number, line in enumerate(io.BytesIO(text), 1):
        line = _without_zeros(line)
        try:
            if not line.strip():
                if replay is not None:
                    replay.tape.append(b"\n")
            elif replay is not None:
                _take(replay, number, line)
            elif line.lstrip().startswith(b"{") and _is_expectation(line):
                early.append(_expectation(number, line))
            else:
                header = _header(line)
                replay = _begin(origin, number, line, header)
                replay.expectations += early
        except (ValueError, RecursionError) as error:
            if replay is None or not (salvage or (is_cut_off(line) and not replay.closed)):
                raise InputError(f"{origin}, line {number}: {cause(line, error, header)}") from None
            replay.cut_line = number
            break
    if replay is None:
        lack = f", line {early[0].number}: {_NO_HEADER}" if early else ": the file is empty"
        raise InputError(origin + lack)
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


def _without_zeros(line: bytes) -> bytes:
    """Windows PowerShell's >> appends UTF-16, whatever the file holds already."""
    if b"\0" not in line:
        return line
    plain = line.replace(b"\0", b"")
    return plain if b'"expect"' in plain or not plain.strip() else line


def _header(line: bytes) -> Header:
    if not line.lstrip().startswith(b"{"):
        raise InputError("this is not a replay, which starts with a line of JSON")
    fields = msgspec.json.decode(line)
    if "format" not in fields:
        raise InputError(_NO_HEADER)
    if isinstance(fields["format"], int) and fields["format"] > FORMAT:
        raise InputError(
            f"this replay has format {fields['format']}, and this Spindrift reads up to {FORMAT};"
            " upgrade Spindrift"
        )
    return msgspec.json.decode(line, type=Header)


def _begin(origin: str, number: int, line: bytes, header: Header) -> Replay:
    data = msgspec.json.decode(header.scene)
    if not isinstance(data, dict):
        raise InputError("the scene is not a JSON object")
    scene = scene_from_data(data)
    first = b"\n" * (number - 1) + line.strip() + b"\n"
    start = Place.after_header(first, bytes(header.scene))
    return Replay(origin, header, scene, scene, Tape(first), start)


def _take(replay: Replay, number: int, text: bytes) -> None:
    text = text.strip() + b"\n"
    if not RECORDED.match(text) and _is_expectation(text):
        replay.expectations.append(_expectation(number, text))
        replay.tape.append(b"\n")
    else:
        _take_recorded(replay, read_line(text))
        replay.tape.append(text)


def _expectation(number: int, text: bytes) -> Expectation:
    return Expectation(number, text.strip() + b"\n", read_expect(text))


def _is_expectation(text: bytes) -> bool:
    fields = msgspec.json.decode(text)
    return isinstance(fields, dict) and "expect" in fields


def _take_recorded(replay: Replay, line: Line) -> None:
    if line.tick < replay.last_tick:
        raise InputError(f"tick {line.tick} follows tick {replay.last_tick}; ticks never go back")
    if isinstance(line.body, Recorded):
        replay.last_scene, edit = edits.apply(replay.last_scene, applicable(line.body))
        if isinstance(edit, edits.AddDroplets):
            loose.checked(edit, _NO_DROPLETS, replay.last_scene.pool_slots)
        replay.marks.add(line.tick)
        replay.unchecked += 1
    elif isinstance(line.body, Check):
        replay.checks += 1
        replay.unchecked = 0
    else:
        replay.inputs += 1
    replay.last_tick = line.tick
    replay.closed = isinstance(line.body, Check) and line.body.end
