"""Where things stand in a scene file's text.

tomllib gives values but no places. The outline has the places: it lets an error name its line,
and a save change one value while every comment stays. It also mends the spellings that are
forgiven, line for line, so that what remains is strict TOML.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from game.scene.items import ITEMS
from game.scene.scene import SETTINGS
from game.scene.spelling import clean_key

LONG_STRING = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
)
STRING = LONG_STRING + r"""|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'"""
# Takes the rest of the line, so that a search does not start again at each later quote.
UNCLOSED = r"""["'].*+"""
_BLANK = r"(?:[^\S\n]|\u200b)*+"  # text pasted from a web page brings spaces of every width
_KEY = r"""(?:[\w.-]++|"[^"\n]*+"|'[^'\n]*+'|[^\S\n]++)++"""
_REMARK = rf"{_BLANK}(?:#.*+)?(?![^\n])"
_NOTES = re.compile(rf"(?:{_REMARK}\n)*+")
_HEADER = re.compile(rf"({_BLANK})(\[\[?)({_KEY})(\]\]?)({_REMARK})\n")
_ASSIGNMENT = re.compile(rf"({_BLANK})({_KEY})(={_BLANK})")
# Plain text and innermost lists are passed over in one step, which makes long walls quick.
_VALUE_STEP = re.compile(rf"""(?:[^][{{}}"'#\n]++|\[[^][{{}}"'#]*+\])*+({STRING}|#.*+|[\s\S]|\Z)""")
_LOOSE = re.compile(
    rf"{STRING}|{UNCLOSED}|#.*+|(?i:\b(?:true|false|nan|inf)\b)|[^\x00-\x7f]|(?<![\w.])\.(?=\d)"
)
_STRING_OR_COMMENT = re.compile(rf"{STRING}|{UNCLOSED}|(#.*+)")


@dataclass
class Entry:
    """One `key = value`, which may span lines. Text that is no such thing has no key."""

    key: str
    value: str
    line: int = 0
    above: str = ""  # comments and blank lines
    indent: str = ""
    equals: str = " = "
    remark: str = ""  # the rest of its last line

    def text(self) -> str:
        return f"{self.above}{self.indent}{self.key}{self.equals}{self.value}{self.remark}\n"

    def inner_comments(self) -> list[str]:
        found = _STRING_OR_COMMENT.findall(self.value) if "#" in self.value else []
        return [_mended_notes(comment) for comment in found if comment]


@dataclass
class TomlSection:
    """A table's heading and its entries. The top of the file is a section with no heading."""

    table: str
    line: int = 0
    above: str = ""
    indent: str = ""
    remark: str = ""
    listed: bool = False  # written [[table]]
    entries: list[Entry] = field(default_factory=list)
    below: str = ""

    def text(self) -> str:
        name = f"[[{self.table}]]" if self.listed else f"[{self.table}]"
        heading = f"{self.indent}{name}{self.remark}\n" if self.table else ""
        return self.above + heading + "".join(entry.text() for entry in self.entries) + self.below

    def entry(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)


@dataclass
class Outline:
    sections: list[TomlSection]
    ending: str  # comments after the last entry

    def text(self) -> str:
        return "".join(section.text() for section in self.sections) + self.ending

    def entries(self) -> Iterator[Entry]:
        return (entry for section in self.sections for entry in section.entries)


def outline(text: str) -> Outline:
    """Splits any text at all; whether it is valid is for tomllib to say."""
    text += "" if text.endswith("\n") else "\n"
    sections = [TomlSection("")]
    at, line = 0, 1
    while True:
        start = _match_end(_NOTES, text, at)
        above = _mended_notes(text[at:start])
        if start == len(text):
            return Outline(sections, above)
        line += above.count("\n")
        heading = _HEADER.match(text, start)
        if heading and len(heading[2]) == len(heading[4]) and heading[3].strip():
            table = mended_key(heading[3])
            listed = table in ITEMS or (len(heading[2]) == 2 and table not in SETTINGS)
            indent, remark = _mended_notes(heading[1]), _mended_notes(heading[5])
            sections.append(TomlSection(table, line, above, indent, remark, listed))
            at = heading.end()
        else:
            entry, at = _entry(text, start)
            entry.line, entry.above = line, above
            sections[-1].entries.append(entry)
        line += text.count("\n", start, at)


def _match_end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _entry(text: str, start: int) -> tuple[Entry, int]:
    """The entry at `start`, and where the next line begins."""
    assignment = _ASSIGNMENT.match(text, start)
    if not assignment:  # nothing after a broken line can be trusted
        return Entry("", text[start:-1], equals=""), len(text)
    indent, key, equals = assignment.groups()
    stop = _value_end(text, assignment.end())
    value = text[assignment.end() : stop].rstrip()
    end = text.index("\n", stop)
    entry = Entry(
        mended_key(key),
        _mended_value(value),
        indent=_mended_notes(indent),
        equals=_mended_notes(key[len(key.rstrip()) :] + equals),
        remark=_mended_notes(text[assignment.end() + len(value) : end]),
    )
    return entry, end + 1


def _value_end(text: str, at: int) -> int:
    depth = 0
    for step in _VALUE_STEP.finditer(text, at):
        mark = step[1][:1]
        if mark in ("[", "{", "]", "}"):
            depth += 1 if mark in "[{" else -1
        elif mark in ("\n", "#") and depth <= 0:
            return step.start(1)
        elif step[1] in ('"', "'"):  # a quote that never closes
            return text.index("\n", step.start(1))
    return len(text) - 1


@functools.lru_cache(256)
def mended_key(written: str) -> str:
    bare = re.fullmatch(r"""(["']?)([A-Za-z][A-Za-z0-9_ -]*)\1""", written.strip())
    return clean_key(bare[2]) if bare else written.strip()


def _mended_notes(notes: str) -> str:
    """Blanks and comments, without the characters that TOML refuses there."""
    if notes in ("", "\n", " = "):
        return notes
    notes = re.sub("[\x00-\x08\x0b-\x1f\x7f]", " ", notes)
    if notes.isascii():
        return notes
    return re.sub(r"(?m)^[^#\n]+", lambda gap: re.sub(r"[^\t=]", " ", gap[0]), notes)


def _mended_value(value: str) -> str:
    if value.isascii() and not re.search(r"[A-Z]|(?<!\d)\.|[tf]", value):
        return value
    return _LOOSE.sub(_mended_word, value)


def _mended_word(found: re.Match[str]) -> str:
    word = found[0]
    if word.lower() in ("true", "false", "nan", "inf"):
        return word.lower()
    if word.isspace() or word == "\u200b":
        return " "
    return {"−": "-", "–": "-", ".": "0."}.get(word, word)
