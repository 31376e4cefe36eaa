"""Components packed into the arrays that kernels run over, and kept until one of them changes."""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

import esper
import numpy as np

from game.components import Recorded, Records
from game.storage.world import singleton


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=_Named)
Other = TypeVar("Other")
Arrays = TypeVar("Arrays")

_packers: defaultdict[type, list[Callable[[], Any]]] = defaultdict(list)  # by what they read


class _PackedArrays(dict[Callable[[], Any], Any]):
    """What each packer last returned in one world."""


def packed(*kinds: type) -> Callable[[Callable[[], Arrays]], Callable[[], Arrays]]:
    """Cache a function of the current world until a component of one of these kinds changes."""

    def decorate(pack: Callable[[], Arrays]) -> Callable[[], Arrays]:
        for kind in kinds:
            _packers[kind].append(pack)

        @functools.wraps(pack)
        def cached() -> Any:
            arrays = singleton(_PackedArrays)
            if pack not in arrays:
                arrays[pack] = pack()
            return arrays[pack]

        return cached

    return decorate


def changed(*kinds: type) -> None:
    """Say that components of these kinds were added, changed or removed."""
    arrays = singleton(_PackedArrays)
    for kind in kinds:
        for pack in _packers.get(kind, ()):
            arrays.pop(pack, None)


def by_name(kind: type[Named]) -> list[tuple[int, Named]]:
    """Entities and components. esper's own order depends on history, which a restore changes."""
    return sorted(esper.get_component(kind), key=lambda found: found[1].name)


def pairs_by_name(kind: type[Named], other: type[Other]) -> list[tuple[Named, Other]]:
    """Two components of each entity that has both, in the order of `by_name`."""
    pairs = [(first, second) for _, (first, second) in esper.get_components(kind, other)]
    return sorted(pairs, key=lambda pair: pair[0].name)


def share_records(components: Sequence[Recorded], dtype: np.dtype[Any]) -> Records:
    """One array of the components' records. From now on each is a view of its row."""
    records = np.zeros(len(components), dtype)
    for index, component in enumerate(components):
        records[index] = component.record[0]
        component.record = records[index : index + 1]
    return records
