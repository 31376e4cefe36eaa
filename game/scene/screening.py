"""Refusing a huge scene file at once. Parsing all of it first could take half a minute."""

import tomllib
from collections import Counter
from collections.abc import Callable

from game.base import limits
from game.base.errors import SceneError
from game.scene.data import part_from_data
from game.scene.items import ITEMS
from game.scene.outline import LONG_SECTION, Entry, Section
from game.scene.params import Text, params_of
from game.scene.scene import TABLES, Scene
from game.scene.usage import COUNTED_AS, excess

_SAMPLED = 500  # one item in this many is read as it goes by
_MOST_TABLES = 100  # that are not items; far more than a scene has
_MOST_NUMBERS = 2 * (limits.WALL_SEGMENTS + 1)  # in one value
_LONGEST_TEXT = 2**17  # characters, with room for every one of a description to be escaped


Refusal = Callable[[int, str], SceneError]  # from a line, or 0 for none, and a cause


class Screening:
    """Looks at each section of one file as it is outlined."""

    def __init__(self, refusal: Refusal) -> None:
        self._refusal = refusal
        self._used: Counter[str] = Counter()
        self._items = 0
        self._tables = 0

    def is_hopeless(self, section: Section) -> bool:
        """Whether the file up to here is sure to be refused, so that the rest need not be read.

        Raises SceneError if the text alone shows that it is past a limit.
        """
        self._count(section.table, 1, section.line)
        self._check_dots(section.table, section.line)
        for entry in section.entries:
            self._check_entry(section, entry)
        if len(section.entries) >= LONG_SECTION:
            return True
        if section.table not in ITEMS:
            self._tables += 1
            return self._tables > _MOST_TABLES
        self._items += 1
        return self._items % _SAMPLED == 0 and not _is_an_item(section)

    def _check_entry(self, section: Section, entry: Entry) -> None:
        self._check_dots(entry.key, entry.line)
        if not section.table and entry.key in ITEMS:  # written inline
            bare = entry.bare_value()
            tables = bare.count("{")
            self._count(entry.key, tables, entry.line)
            if entry.key == "wall":  # each has a list, a first point and perhaps a pivot besides
                self._use("wall segments", bare.count("[") - 1 - 3 * tables, entry.line)
            return
        if (section.table, entry.key) == ("wall", "points"):
            self._use("wall segments", entry.bare_value().count("[") - 2, section.line)
        if entry.key and len(entry.value) > _LONGEST_TEXT:
            self._check_length(section, entry)

    def _check_length(self, section: Section, entry: Entry) -> None:
        owner = TABLES.get(section.table or Scene.table)
        declared = params_of(owner).get(entry.key) if owner else None
        if declared and isinstance(declared.kind, Text):
            most = f"{declared.kind.longest:,} characters"
        elif entry.bare_value().count(",") > _MOST_NUMBERS:
            most = f"{_MOST_NUMBERS:,} numbers, those of the longest wall"
        else:
            return
        raise self._refusal(entry.line, f"{entry.key[:60]}: the limit is {most}")

    def _check_dots(self, name: str, line: int) -> None:
        if name.count(".") > 8:  # tomllib's time and memory grow as the square of the dots
            raise self._refusal(line, "this name has too many dots")

    def _count(self, table: str, items: int, line: int) -> None:
        if table in COUNTED_AS:
            self._use(COUNTED_AS[table], items, line)

    def _use(self, thing: str, amount: int, line: int) -> None:
        self._used[thing] += max(amount, 0)
        if passed := excess(self._used):
            raise self._refusal(line, passed)


def _is_an_item(section: Section) -> bool:
    try:
        part_from_data(section.table, tomllib.loads(section.text())[section.table][0])
    except (ValueError, RecursionError):
        return False
    return True
