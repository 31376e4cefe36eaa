"""What is wrong with a line of a replay that cannot be read."""

import re

import msgspec

from game.base.errors import InputError
from game.editor.inputs import REVISION
from game.engine.revisions import PHYSICS
from game.replay.lines import Header

RECORDED = re.compile(rb'\{\s*"tick"\s*:\s*\d+\s*,\s*"(input|edit|check)"')
# As a recorder spells it, with no spaces, so that a line that a person began is not taken for one.
_START_OF_RECORDED = re.compile(
    rb'\{"tick":\d+,"(input|edit|check)".*'
    rb'|\{("(t(ic?k?)?("(:(\d+(,("(in?p?u?t?|ed?i?t?|ch?e?c?k?)?)?)?)?)?)?)?)?'
)
_START_OF_EXPECTATION = re.compile(r"""\{[^{]*?(?i:expect|min|max)("|'|”|’)\s*:""".encode())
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


def parted(line: bytes) -> tuple[bytes, bytes]:
    """A recorded line that had no line break, and any expectation that was appended to it."""
    found = _START_OF_EXPECTATION.search(line, 1)
    if found and _START_OF_RECORDED.fullmatch(line, 0, found.start()):
        return line[: found.start()], line[found.start() :]
    return line, b""


def stops_short(line: bytes) -> bool:
    """Whether it is the start of a recorded line, and nothing else is wrong with it."""
    line = line.strip()
    if not _START_OF_RECORDED.fullmatch(line):
        return False
    try:
        msgspec.json.decode(line.rstrip(b"+-.eE"), type=msgspec.Raw)  # it may stop inside a number
    except (ValueError, RecursionError) as error:
        return "truncated" in str(error)
    return False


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
    if not hint and stops_short(line):
        hint = "if a crash cut it off, delete the line"
    return f"this is not valid JSON; {hint or detail.removeprefix('JSON is malformed: ')}"
