"""A plain count of a scene file's text, to refuse one past a limit before the slow work of parsing.

It never counts too many. What it misses is refused when the scene is built.
"""

import itertools
import re
from collections import Counter

from game.base import limits
from game.scene.items import ITEMS
from game.scene.outline import LONG_STRING, STRING, UNCLOSED
from game.scene.params import Text
from game.scene.scene import TABLES, Scene
from game.scene.table import params_of
from game.scene.usage import COUNTED_AS, excess

_MOST_NUMBERS = 2 * (limits.WALL_SEGMENTS + 1)  # in one value
_MOST_DOTS = 8  # in a name: tomllib's time and memory grow as their square
_LONGEST_TEXT = 2**17  # characters, with room for every one of a description to be escaped

# Long quotes that never close take the rest of the text, or each would search all of it.
_PROSE = re.compile(rf"""{LONG_STRING}|(?:"{{3}}|'{{3}})[\s\S]*+|{STRING}|{UNCLOSED}|#.*+""")
_STATEMENT = re.compile(r'(?m)^[^\S\n]*+(?:\[\[?([\w."\t -]++)\]\]?[^\S\n]*+$|([\w."\t -]++)=)')
_SEGMENT = re.compile(r"\[[^][]++\]\s*+,\s*+(?=\[)")  # a point that another follows


def past_a_limit(text: str) -> tuple[int, str] | None:
    """The line at which the text passes a limit, and the words that name that limit."""
    text = _PROSE.sub(_blotted, text)
    used: Counter[str] = Counter()
    table = Scene.table
    statements, later = itertools.tee(_STATEMENT.finditer(text))
    next(later, None)
    for statement in statements:
        following = next(later, None)
        name = statement[statement.lastindex or 0].strip().lower()
        value = text[statement.end() : following.start() if following else None]
        if statement[1]:
            table = name
            cause = _count(used, table, 1, "")
        elif table == Scene.table and name in ITEMS:  # written inline
            cause = _count(used, name, value.count("{"), value)
        else:
            cause = _count(used, table, 0, value) or _too_long(table, name, value)
        if name.count(".") > _MOST_DOTS:
            cause = "this name has too many dots"
        if cause:
            return text.count("\n", 0, statement.start()) + 1, cause
    return None


def _blotted(prose: re.Match[str]) -> str:
    """A comment goes. A string leaves its line breaks, and a null character if it is too long."""
    text = prose[0]
    if text[0] == "#":
        return ""
    return ('"\0' if len(text) > _LONGEST_TEXT else '"') + "\n" * text.count("\n")


def _count(used: Counter[str], table: str, items: int, value: str) -> str | None:
    if items and table in COUNTED_AS:
        used[COUNTED_AS[table]] += items
    elif table in ("wall", "body") and "[" in value:
        used["wall segments"] += _SEGMENT.subn("", value)[1]
    else:
        return None
    return excess(used)


def _too_long(table: str, key: str, value: str) -> str | None:
    if "\0" in value and table in TABLES:
        declared = params_of(TABLES[table]).get(key)
        if declared and isinstance(declared.kind, Text):
            return f"{key}: the limit is {declared.kind.longest:,} characters"
    if value.count(",") > _MOST_NUMBERS:
        return f"{key[:60]}: the limit is {_MOST_NUMBERS:,} numbers, those of the longest wall"
    return None
