"""What is wrong with a line of a replay that cannot be read."""

import json
import re

import msgspec

from game.editor.inputs import REVISION
from game.errors import InputError
from game.replay.lines import Header
from game.simulation import PHYSICS

RECORDED = re.compile(rb'\{\s*"tick"\s*:\s*\d+\s*,\s*"(input|edit|check)"')
_START_OF_RECORDED = re.compile(
    rb'\{("(t(ic?k?)?("(:\s?(\d+(,\s?("(in?p?u?t?|ed?i?t?|ch?e?c?k?)?)?)?)?)?)?)?)?'
)
_HINTS = (
    ("[“”‘’]", 'use straight quotes, ", not curly ones'),
    (r"\{\s*'", 'use double quotes, "'),
    (r'.\{\s*"(tick|expect)"', "two lines seem to be joined"),
    (r'"(min|max)"\s*:\s*-?\d+,\d', "write decimals with a point, as in 0.5"),
    (r"\A\s*(#|//)", "a replay has no comments"),
    (r"\A(<{7}|={7}|>{7})", "it is the mark of a merge conflict"),
    (r"\A\s*\{\s*\Z", "write each object on one line"),
    (r"\},\s*\Z", "a line ends with no comma"),
)


def is_cut_off(line: bytes) -> bool:
    """Whether a kill explains a damaged line. A person's slip in an expectation must not pass."""
    return not line.endswith(b"\n") and _stops_short(line)


def cause(line: bytes, error: Exception, header: Header | None) -> str:
    """In a person's words. `header` is the file's, if that much could be read."""
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    detail = "".join(c if c.isprintable() else "?" for c in str(error)[:200]).replace("`$.", "`")
    if isinstance(error, InputError | msgspec.ValidationError):
        said = str(error) if isinstance(error, InputError) else detail[:1].lower() + detail[1:]
        newer = header is not None and (header.physics > PHYSICS or header.editor > REVISION)
        return said + ("; a newer release recorded this, so upgrade Spindrift" if newer else "")
    text = line.decode(errors="replace")
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, text)), "")
    if not hint and _stops_short(line.strip()):
        hint = "if a crash cut it off, delete the line"
    return f"this is not valid JSON; {hint or detail.removeprefix('JSON is malformed: ')}"


def _stops_short(line: bytes) -> bool:
    if b'"expect"' in line or not (RECORDED.match(line) or _START_OF_RECORDED.fullmatch(line)):
        return False
    try:
        json.JSONDecoder().raw_decode(line.decode())
    except (ValueError, RecursionError):
        return True
    return False
