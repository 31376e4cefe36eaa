"""How the state of a run gets into a frame: each kind registers what drawing may know of it."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

State = TypeVar("State")
Extractor = Callable[[], Mapping[str, State]]

_extractors: dict[type, Extractor[Any]] = {}


def extracts(kind: type[State]) -> Callable[[Extractor[State]], Extractor[State]]:
    """Register a function of the current world that gives a `kind` for each item, by its name.

    The values must be immutable, and share no array with the run: see `frozen`.
    """

    def register(extractor: Extractor[State]) -> Extractor[State]:
        _extractors[kind] = extractor
        return extractor

    return register


def extract() -> Mapping[type, Mapping[str, Any]]:
    """What every extractor gives in the current world."""
    return MappingProxyType({kind: MappingProxyType(each()) for kind, each in _extractors.items()})


def frozen(values: ArrayLike) -> NDArray[Any]:
    """A read-only copy."""
    copy = np.array(values)
    copy.flags.writeable = False
    return copy
