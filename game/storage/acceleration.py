"""The columns behind Acceleration. They exist only in a tick in which a user's code uses them."""

from typing import Any

import numpy as np

from game.components import Floats
from game.storage.droplets import DropletTable


class UserAcceleration:
    """What a user's processors have added in this tick, in m/s²."""

    def __init__(self, table: DropletTable) -> None:
        self._table = table
        self.clear()

    def clear(self) -> None:
        self._values: Floats | None = None

    def columns(self) -> Floats | None:
        """[axis, row] for the live rows, or None if nobody has asked for them in this tick."""
        if self._values is None:
            return None
        ids = self._table.live().id
        if not np.array_equal(ids, self._ids):
            self._follow(ids)
        return self._values

    def view(self, column: str) -> Any:
        if (values := self.columns()) is None:
            self._ids = self._table.live().id.copy()
            values = self._values = np.zeros((2, len(self._ids)))
        return values.T if column == "position" else values["xy".index(column)]

    def _follow(self, ids: Any) -> None:
        """Births and deaths have moved rows since the values were written. A newborn has none."""
        assert self._values is not None
        _, now, before = np.intersect1d(ids, self._ids, assume_unique=True, return_indices=True)
        values = np.zeros((2, len(ids)))
        values[:, now] = self._values[:, before]
        self._ids, self._values = ids.copy(), values
