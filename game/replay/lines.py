"""The lines of a replay file, and how each is read and written. docs/replays.md describes them."""

import hashlib
import json
import math
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from game.base import limits
from game.base.errors import InputError
from game.editor.inputs import FIRST_REVISION, REVISION, Input
from game.replay.edits import RecordedEdit

FORMAT = 1

_Natural = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class _Strict(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Header(_Strict, frozen=True):
    format: Annotated[int, Meta(ge=1)]
    physics: _Natural
    editor: _Natural
    scene: Raw
    setup: bool = False  # it ran with a program's own processors, which no file holds


class Sample(_Strict, frozen=True):
    """One droplet's state, so that a failure has something to point at."""

    id: _Natural
    x: float
    y: float
    vx: float
    vy: float


class Check(_Strict, frozen=True):
    checksum: str
    digest: str  # of the scene and of every edit so far
    counts: dict[str, _Natural]
    droplets: tuple[Sample, ...]
    end: bool = False  # the closing check; a recording that has none was cut off


class Expect(_Strict, frozen=True):
    expect: str
    tick: _Natural | None = None
    min: float | bool | None = None
    max: float | bool | None = None
    first: _Natural | None = msgspec.field(default=None, name="from")
    last: _Natural | None = msgspec.field(default=None, name="to")

    @property
    def horizon(self) -> int:
        """The last tick that it names."""
        return max(self.tick or 0, self.first or 0, self.last or 0)

    def ticks(self, end: int) -> range:
        """Those at which it must hold, in a recording that ends at `end`."""
        if self.first is None:
            tick = end if self.tick is None else self.tick
            return range(tick, tick + 1)
        return range(self.first, (max(end, self.first) if self.last is None else self.last) + 1)


class _Fields(_Strict, frozen=True):
    tick: _Natural
    input: Input | None = None
    edit: Raw = Raw()
    check: Check | None = None


@dataclass(frozen=True, slots=True)
class Line:
    """A line that a recorder wrote."""

    tick: int
    body: Input | RecordedEdit | Check
    text: bytes  # with its line break
    edit_text: bytes = b""  # an edit as it is written, which the digest covers


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a replay cannot hold a {type(value).__name__}")
    return value.tolist()


_INPUT_ENCODER = msgspec.json.Encoder(enc_hook=_plain)
_FIELDS = msgspec.json.Decoder(_Fields)
_EDIT: msgspec.json.Decoder[RecordedEdit] = msgspec.json.Decoder(RecordedEdit)
_INPUT: msgspec.json.Decoder[Input] = msgspec.json.Decoder(Input)
_EXPECT = msgspec.json.Decoder(Expect, strict=False)  # people put numbers in quotes


def read_line(text: bytes) -> Line:
    """Raises ValueError or RecursionError if it is damaged."""
    fields = _FIELDS.decode(text)
    edit_text = bytes(fields.edit)
    edit = _EDIT.decode(edit_text) if edit_text else None
    bodies = [body for body in (fields.input, edit, fields.check) if body is not None]
    if len(bodies) != 1:
        raise InputError("a line holds exactly one of input, edit, check and expect")
    return Line(_within_limit(fields.tick), bodies[0], text, edit_text)


def read_expect(text: bytes) -> Expect:
    """Raises ValueError or RecursionError if it is damaged, or if it could never tell anything."""
    expect = _EXPECT.decode(text)
    bounds = [bound for bound in (expect.min, expect.max) if bound is not None]
    if not bounds:
        raise InputError("an expectation needs min, max or both")
    if not all(map(math.isfinite, bounds)):
        raise InputError("min and max must be finite numbers")
    if bounds[0] > bounds[-1]:
        raise InputError(f"min, {expect.min}, is more than max, {expect.max}")
    if expect.first is not None and expect.tick is not None:
        raise InputError("give tick, or from for a stretch of ticks, but not both")
    if expect.last is not None and expect.first is None:
        raise InputError("to needs from, the first tick of the stretch")
    if expect.last is not None and (expect.first or 0) > expect.last:
        raise InputError(f"from, {expect.first}, is after to, {expect.last}")
    _within_limit(expect.horizon)
    return expect


def _within_limit(tick: int) -> int:
    if tick > limits.REPLAY_TICKS:
        raise InputError(f"tick {tick:,}: the limit is {limits.REPLAY_TICKS:,} ticks")
    return tick


def as_json(value: Any) -> bytes:
    """In ASCII, which no editor and no cut can garble, and with Python's spelling of floats."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


def editor_for(header: Header) -> int | None:
    """The revision that an editor must act as to follow a recording's inputs, if one can."""
    return header.editor if FIRST_REVISION <= header.editor <= REVISION else None


def header_line(physics: int, editor: int, scene: bytes, setup: bool = False) -> bytes:
    versions = b'"format":%d,"physics":%d,"editor":%d' % (FORMAT, physics, editor)
    return b'{%s%s,"scene":%s}\n' % (versions, b',"setup":true' * setup, scene)


def edit_line(tick: int, edit: RecordedEdit) -> Line:
    text = as_json(edit)
    return Line(tick, edit, b'{"tick":%d,"edit":%s}\n' % (tick, text), text)


def check_line(tick: int, check: Check) -> Line:
    return Line(tick, check, b'{"tick":%d,"check":%s}\n' % (tick, as_json(check)))


def input_line(tick: int, input: Input) -> Line:
    text = _INPUT_ENCODER.encode(input)  # no digest covers it, so the quicker encoder will do
    text = text if text.isascii() else as_json(input)
    return Line(tick, input, b'{"tick":%d,"input":%s}\n' % (tick, text))


def as_read_back(input: Input) -> Input | None:
    """An input as a reader will see it, or None if no file can hold it, such as a press at NaN.

    The live editor gets this form too, so it cannot tell a tuple from the list that a replay gives.
    """
    try:
        return _INPUT.decode(_INPUT_ENCODER.encode(input))
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None


def digest_after(digest: str, tick: int, text: bytes) -> str:
    """Takes the scene, or one more edit, into a digest.

    It covers what the file says rather than what a release makes of it, so it outlasts new
    parameters. Spacing and the order of keys do not count; every digit does.
    """
    value = json.loads(text, parse_float=str)
    canonical = json.dumps([digest, tick, value], separators=(",", ":"), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]
