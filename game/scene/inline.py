"""Tables written at the top of a scene file with no heading: in braces, or with dotted keys.

Each is offered to a save as sections, like any other table, and is written back in its own form.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from game.scene.outline import STRING, Entry, TomlSection, mended_key
from game.scene.spelling import unspell

_MARK = re.compile(rf"{STRING}|#.*+|([][{{}},=])")
_LINE_END = r"[ \t]*+(?:#.*+)?\n"
_OPENING = re.compile(rf"\[(?:{_LINE_END})?")
_AFTER_TABLE = re.compile(rf"((?:\s|#.*+)*+,)?((?:{_LINE_END})?)")


def table_of(entry: Entry) -> str:
    """The table that a key at the top of the file belongs to, if it belongs to one."""
    return mended_key(entry.key.partition(".")[0])


def inline_tables(top: TomlSection) -> dict[str, "Dotted | Braced"]:
    """By table. What is not valid TOML is left out, and a save then writes it afresh."""
    grouped: dict[str, list[Entry]] = defaultdict(list)
    for entry in top.entries:
        grouped[table_of(entry)].append(entry)
    found: dict[str, Dotted | Braced] = {}
    for table, entries in grouped.items():
        if all("." in entry.key for entry in entries):
            found[table] = Dotted(table, top)
        elif len(entries) == 1 and _holds_tables(entries[0].value):
            found[table] = Braced(table, entries[0])
    return found


class Dotted:
    """One table, as in `forces.drag = 0`."""

    def __init__(self, table: str, top: TomlSection) -> None:
        self._table, self._top = table, top
        self._own = [entry for entry in top.entries if table_of(entry) == table]
        entries = [replace(e, key=mended_key(e.key.partition(".")[2])) for e in self._own]
        self.sections = [TomlSection(table, line=1, entries=entries)]

    def restate(self, sections: Sequence[TomlSection]) -> bool:
        """Rewrites the top of the file to hold them. False if this form cannot."""
        if len(sections) != 1 or not sections[0].entries:
            return False
        (section,), top = sections, self._top
        dotted = [replace(entry, key=f"{self._table}.{entry.key}") for entry in section.entries]
        kept = {entry.line: entry for entry in dotted if entry.line}
        entries, comments = [], ""
        for entry in top.entries:
            if table_of(entry) != self._table:
                entry.above, comments = comments + entry.above, ""
                entries.append(entry)
            elif entry.line in kept:
                entries.append(kept[entry.line])
            if entry is self._own[-1]:
                entries += (each for each in dotted if not each.line)
                comments = section.below
        top.entries, top.below = entries, comments + top.below
        return True


@dataclass
class _Element:
    """One `{...}`, and the text round it that goes if it does."""

    text: str
    before: str = ""
    comma: str = ""
    line_end: str = ""


class Braced:
    """One table, as in `world = {tick_rate = 60}`, or a list of them."""

    def __init__(self, table: str, entry: Entry) -> None:
        self._entry = entry
        value = entry.value
        opening = _OPENING.match(value)
        self._opening = opening[0] if opening else ""
        self._elements: dict[int, _Element] = {}  # by the `line` of its section
        at = len(self._opening)
        for number, (start, stop) in enumerate(_table_spans(value), 1):
            after = _AFTER_TABLE.match(value, stop)
            assert after is not None
            self._elements[number] = _Element(value[start:stop], value[at:start], *after.groups(""))
            at = after.end()
        self._closing = value[at:]
        self.sections = [
            TomlSection(table, line=number, entries=list(_entries(element.text)))
            for number, element in self._elements.items()
        ]

    def restate(self, sections: Sequence[TomlSection]) -> bool:
        """Rewrites its entry to hold them. False if this form cannot."""
        if not self._opening:
            if len(sections) != 1:
                return False
            self._entry.above += _comments(sections[0])
            self._entry.value = _braced(sections[0], self._elements[1].text)
            return True
        model = next(reversed(self._elements.values()), _Element("{}"))
        line_end = "\n" if model.line_end else ""
        indent = model.before.rpartition("\n")[2] if line_end else " "
        pieces = [self._opening]
        for count, section in enumerate(sections, 1):
            old = self._elements.get(section.line, _Element(model.text, indent, "", line_end))
            is_last = count == len(sections)
            comma = old.comma or ("," if model.comma or not is_last else "")
            text = _braced(section, old.text)
            pieces += [_comments(section), old.before, text, comma, old.line_end]
        self._entry.value = "".join([*pieces, self._closing])
        return True


def _holds_tables(text: str) -> bool:
    value = unspell(text) if "{" in text else None
    listed = value if isinstance(value, list) else [value]
    return bool(listed) and all(isinstance(each, dict) for each in listed)


def _marks(text: str) -> Iterator[tuple[str, int, int]]:
    """Each bracket, comma and equals sign: where it is, and how many brackets enclose it."""
    depth = 0
    for found in _MARK.finditer(text):
        if mark := found[1]:
            depth -= mark in "]}"
            yield mark, found.start(), depth
            depth += mark in "[{"


def _table_spans(value: str) -> Iterator[tuple[int, int]]:
    outer = int(value.startswith("["))
    edges = [at for mark, at, depth in _marks(value) if mark in "{}" and depth == outer]
    return ((start, last + 1) for start, last in zip(edges[::2], edges[1::2], strict=True))


def _entries(table: str) -> Iterator[Entry]:
    cuts = [at for mark, at, depth in _marks(table) if depth == 0 or (mark in ",=" and depth == 1)]
    for start, equals, stop in zip(cuts[::2], cuts[1::2], cuts[2::2], strict=False):
        yield Entry(mended_key(table[start + 1 : equals]), table[equals + 1 : stop].strip())


def _braced(section: TomlSection, old: str) -> str:
    """The text `old` if it says the same, or else a table spaced as that is."""
    pairs = [(entry.key, entry.value) for entry in section.entries]
    if pairs == [(entry.key, entry.value) for entry in _entries(old)]:
        return old
    space = " " if old.startswith("{ ") else ""
    return "{" + space + ", ".join(f"{key} = {value}" for key, value in pairs) + space + "}"


def _comments(section: TomlSection) -> str:
    """Those that stood inside a value that has changed."""
    return "".join(entry.above for entry in section.entries) + section.below
