"""Work space for kernels, which cannot allocate."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Records


class Scratch:
    """Named arrays that grow as needed and are reused. Their contents never outlive a tick.

    numpy is slow to make an array of records, since it looks at every field.
    """

    def __init__(self) -> None:
        self._arrays: dict[str, NDArray[Any]] = {}
        self._bytes: dict[str, NDArray[np.uint8]] = {}
        self._parts: dict[str, Scratch] = {}

    def take(self, name: str, dtype: Any, length: int) -> NDArray[Any]:
        """An array of exactly this length."""
        array = self._arrays.get(name)
        if array is None or len(array) < length:
            array = self.at_least(name, dtype, length)
        return array[:length]

    def zeros(self, name: str, dtype: Any, length: int) -> NDArray[Any]:
        array = self.take(name, dtype, length)
        self._bytes[name][: array.nbytes].fill(0)  # far quicker than field by field
        return array

    def rows(self, name: str, rows: int, length: int, dtype: Any = float) -> NDArray[Any]:
        return self.take(name, dtype, rows * length).reshape(rows, length)

    def part(self, name: str) -> "Scratch":
        """One whose names are its own."""
        if name not in self._parts:
            self._parts[name] = Scratch()
        return self._parts[name]

    def built(self, name: str, dtype: Any, guess: int, build: Callable[[Records], int]) -> Records:
        """Run a kernel that returns how many records it needs: again, if it had too few."""
        while True:
            records = self.at_least(name, dtype, guess)
            guess = build(records)
            if guess <= len(records):
                return records[:guess]

    def at_least(self, name: str, dtype: Any, length: int) -> NDArray[Any]:
        array = self._arrays.get(name)
        if array is None or len(array) < length:
            array = self._arrays[name] = np.zeros(length + length // 2 + 16, dtype)
            self._bytes[name] = array.view(np.uint8)
        return array
