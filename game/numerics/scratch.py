"""The arrays that Python hands to kernels, which cannot allocate."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Records

LINE = 64  # bytes in a line of the cache


def aligned(memory: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """`size` bytes that start a line of the cache. `memory` must hold a LINE more than that."""
    return memory[-memory.ctypes.data % LINE :][:size]


class Scratch:
    """Named arrays that grow as needed and are reused. Their contents never outlive a tick.

    numpy is slow to make an array of records, since it looks at every field.
    """

    def __init__(self) -> None:
        self._arrays: dict[str, NDArray[Any]] = {}
        self._bytes: dict[str, NDArray[np.uint8]] = {}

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
            size = (length + length // 2 + 16) * np.dtype(dtype).itemsize
            self._bytes[name] = aligned(np.zeros(size + LINE, np.uint8), size)
            array = self._arrays[name] = self._bytes[name].view(dtype)
        return array
