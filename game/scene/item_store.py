"""A scene's items by name, as a persistent map: a changed copy shares nearly all of the original.

So an edit costs about the same among ten items or ten thousand, and so does keeping it for undo.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Self

from game.scene.items import ITEMS, Item

_CHUNK = 128  # items, about the root of the most that a scene usually has


class _Chunk(dict[str, Item]):
    """Neighbours of one kind, in order; never changed once made."""

    @cached_property
    def referrers(self) -> dict[str, list[Item]]:
        """Its items, by each name that they name."""
        found: dict[str, list[Item]] = {}
        for item in self.values():
            for name in item.named:
                found.setdefault(name, []).append(item)
        return found


class ItemStore(Mapping[str, Item]):
    """Grouped by kind, and in their own order within it."""

    def __init__(self, kinds: Mapping[str, Sequence[_Chunk]]) -> None:
        self._kinds = kinds
        self._searches = 0
        self._index: dict[str, Item] | None = None  # made once searching has cost as much

    @classmethod
    def of(cls, items: Iterable[Item]) -> Self:
        """From named items that are grouped by kind."""
        groups = itertools.groupby(items, key=lambda item: item.table)
        return cls({table: _chunked(list(group)) for table, group in groups})

    @cached_property
    def in_order(self) -> tuple[Item, ...]:
        chunks = (chunk for table in ITEMS for chunk in self._kinds.get(table, ()))
        return tuple(itertools.chain.from_iterable(map(dict.values, chunks)))

    def __len__(self) -> int:
        return sum(map(self.count, self._kinds))

    def __iter__(self) -> Iterator[str]:
        return (item.name for item in self.in_order)

    def __contains__(self, name: object) -> bool:
        return name in self._holder(name)

    def __getitem__(self, name: str) -> Item:
        return self._holder(name)[name]

    def count(self, table: str) -> int:
        return sum(map(len, self._kinds.get(table, ())))

    def of_table(self, table: str) -> Iterator[Item]:
        return (item for chunk in self._kinds.get(table, ()) for item in chunk.values())

    def naming(self, name: str, table: str) -> Iterator[Item]:
        """The items of one kind that name this one."""
        chunks = self._kinds.get(table, ())
        return (item for chunk in chunks for item in chunk.referrers.get(name, ()))

    def place_of(self, item: Item) -> int:
        """How many of its kind stand before it."""
        chunks = self._kinds[item.table]
        at = next(at for at, chunk in enumerate(chunks) if item.name in chunk)
        return sum(map(len, chunks[:at])) + list(chunks[at]).index(item.name)

    def spliced(self, table: str, place: int, removed: int, added: Sequence[Item]) -> Self:
        """With `added` at `place` among that kind, instead of the `removed` (0 or 1) there."""
        chunks, at = list(self._kinds.get(table) or [_Chunk()]), 0
        while at < len(chunks) - 1 and place >= len(chunks[at]):
            place, at = place - len(chunks[at]), at + 1
        items = list(chunks[at].values())
        items[place : place + removed] = added
        chunks[at : at + 1] = _chunked(items)
        return type(self)({**self._kinds, table: chunks})

    def _holder(self, name: object) -> Mapping[str, Item]:
        """A dict that has the name, if any does."""
        if self._index is not None:
            return self._index
        chunks = itertools.chain.from_iterable(self._kinds.values())
        self._searches += 1
        if self._searches > _CHUNK:
            self._index = {name: item for chunk in chunks for name, item in chunk.items()}
            return self._index
        for chunk in chunks:
            if name in chunk:
                return chunk
        return {}


def _chunked(items: Sequence[Item]) -> list[_Chunk]:
    """One is split only at twice the usual size, so that inserting does not chip off small ones."""
    size = _CHUNK if len(items) >= 2 * _CHUNK else max(len(items), 1)
    pieces = (items[start : start + size] for start in range(0, len(items), size))
    return [_Chunk((item.name, item) for item in piece) for piece in pieces]
