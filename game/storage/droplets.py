"""The table of droplets."""

import copy
import itertools
import math
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self, cast

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import (
    ASLEEP,
    DTYPES,
    LEDGER,
    POOL,
    WET,
    Clock,
    Columns,
    Floats,
    Position,
    Records,
    Velocity,
)
from game.numerics.scratch import LINE, aligned
from game.storage.pool_lists import expire_pool

_MOTION = Columns._fields[:4]

Memory = NDArray[np.uint8]


@dataclass
class Pools:
    """Every source of droplets since the restart. They outlast their emitters, as droplets do."""

    records: Records = field(default_factory=lambda: np.zeros(0, POOL))
    names: list[str] = field(default_factory=list)
    colors: list[str] = field(default_factory=list)
    placed: dict[str, int] = field(default_factory=dict)  # of each [[droplet]] and [[water]]
    spare: list[int] = field(default_factory=list)  # empty, and no longer any item's

    def open(self, name: str, color: str) -> int:
        if self.spare:
            index = self.spare.pop()
            self.label(index, name, color)
            return index
        index = len(self.names)
        if index == len(self.records):
            self.records = np.resize(self.records, 2 * index + 8)
        self.records[index] = (0, -1, -1)
        self.names.append(name)
        self.colors.append(color)
        return index

    def label(self, index: int, name: str, color: str) -> None:
        self.names[index], self.colors[index] = name, color

    def copy(self) -> "Pools":
        return Pools(**{key: value.copy() for key, value in vars(self).items()})


class DropletTable:
    """The columns, their pools, and the count balance."""

    def __init__(self, clock: Clock, first_id: int = 0) -> None:
        self.clock = clock
        self.first_id = first_id
        self.pools = Pools()
        self.ledger: Records = np.zeros(1, LEDGER)
        self.ledger["next_id"] = first_id
        self.loose_pool = -1
        # What lets the systems skip work. None of it changes a result.
        self.one_mass: float | None = None  # NaN once two masses have been seen
        self.mortal = False
        self.disturbed = False
        self.ending = False  # a droplet was drained or escaped in this tick
        self.watched = False  # until then, droplets in the clear do not note their step
        self._released_at = -1  # the last tick before which droplets were added
        self._live: Columns
        self._lent: list[weakref.ref[NDArray[Any]]]  # what `lend` gave out of this memory
        self._allocate(0)

    def __len__(self) -> int:
        return int(self._alive[0])

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns) + self.pools.records.nbytes

    @property
    def notes_steps(self) -> bool:
        return self.watched or self._released_at == self.clock.elapsed

    def live(self) -> Columns:
        if len(self._live.x) != self._alive[0]:
            self._live = self._cut(slice(len(self)))
        return self._live

    def watch(self) -> Columns:
        """The live rows with their steps, which only drawing needs. From now on they are kept."""
        live = self.live()
        if not self.watched:
            # Liquid always notes its step, and so does any droplet in its first tick.
            unknown = (live.state & WET == 0) & (live.born < self.clock.elapsed - 1)
            np.divide(live.vx, self.clock.tick_rate, out=live.step_x, where=unknown)
            np.divide(live.vy, self.clock.tick_rate, out=live.step_y, where=unknown)
            self.watched = True
        return live

    def lend(self) -> Columns:
        """The live rows, read-only. They never change, provided that writers `reclaim` first."""
        live: Any = self.live()
        lent = Columns._make(np.frombuffer(each.data.toreadonly(), each.dtype) for each in live)
        # numpy makes each of these the base of any view of it, so it lives as long as they do.
        self._lent = [each for each in self._lent if each() is not None]
        self._lent += [weakref.ref(cast(Any, each)) for each in lent]
        return lent

    def reclaim(self) -> None:
        """Copy on write: if anything lent is still held, leave it that memory and move out."""
        if any(each() is not None for each in self._lent):
            self._move_to(len(self.columns.x))
        self._lent.clear()

    def view(self, column: str, rows: slice | None = None) -> Any:
        """A column by name, or "position", "velocity" or "age": of the live rows, or of `rows`."""
        rows = slice(len(self)) if rows is None else rows
        if column in ("position", "velocity"):
            return self._motion[(slice(2) if column == "position" else slice(2, 4)), rows].T
        if column == "age":
            age = (self.clock.elapsed - self.columns.born[rows]) / self.clock.tick_rate
            age.flags.writeable = False
            return age
        return getattr(self.columns, column)[rows]

    def pressures(self) -> Floats:
        """Of each live row in the last tick, in Pa above the atmosphere's. Spray has none."""
        live = self.live()
        return np.where(live.state & WET, live.contact.view(np.float32), 0).astype(float)

    def row_of(self, droplet: int, hint: int = -1) -> int | None:
        ids = self.columns.id[: len(self)]
        if 0 <= hint < len(ids) and ids[hint] == droplet:
            return hint
        rows = np.flatnonzero(ids == droplet)
        return int(rows[0]) if len(rows) else None

    def reserve(self, rows: int, most: int = 0) -> None:
        """Make space for `rows`. It grows by doubling, but not past the `most` ever needed."""
        capacity = len(self.columns.x)
        if rows > capacity:
            doubled = max(2 * capacity, 1024)
            self._move_to(max(rows, min(doubled, most) if rows <= most else doubled))

    def expect(self, mass: float, mortal: bool) -> None:
        """Note what kind of droplet may be born."""
        self.one_mass = mass if self.one_mass in (None, mass) else math.nan
        self.mortal |= mortal

    def wake(self) -> None:
        """After the scene has changed, no droplet is known to stay put."""
        if self.disturbed:
            self.columns.state[: len(self)] &= np.uint8(255 - ASLEEP)
            self.disturbed = False

    def dry(self) -> None:
        """Make every droplet spray."""
        live = self.live()
        if len(wet := np.flatnonzero(live.state & WET)):
            live.state[wet] &= np.uint8(255 - WET)
            live.contact[wet] = 0

    def release(
        self, pool: int, positions: Floats, velocities: Floats, mass: float, diameter: float
    ) -> None:
        """Add droplets now, between ticks. They last for ever."""
        first, count = len(self), len(positions)
        if not count:
            return
        self.reserve(first + count)
        self.expect(mass, mortal=False)
        self._released_at = self.clock.elapsed
        new = self._cut(slice(first, first + count))
        new.x[:], new.y[:] = positions.T
        new.vx[:], new.vy[:] = velocities.T
        for column in (new.step_x, new.step_y, new.contact, new.state):
            column[:] = 0
        new.mass[:], new.diameter[:], new.pool[:] = mass, diameter, pool
        new.born[:], new.expires[:] = self.clock.elapsed, math.inf
        new.id[:] = np.arange(count) + self.ledger["next_id"]
        new.older[:] = np.arange(first - 1, first + count - 1)
        new.newer[:] = new.older + 2

        size, oldest, newest = self.pools.records[pool].item()
        new.older[0], new.newer[-1] = newest, -1
        if size:
            self.columns.newer[newest] = first
        self.pools.records[pool] = (size + count, oldest if size else first, first + count - 1)
        for tally in ("emitted", "alive", "next_id"):
            self.ledger[tally] += count

    def take_back(self, name: str) -> None:
        """End the droplets that an item placed, if it is of a kind that does. They have expired."""
        if (pool := self.pools.placed.pop(name, None)) is not None:
            expire_pool(self.columns, self.pools.records, self.ledger, pool)
            self.pools.spare.append(pool)

    def copy(self, memory: Memory | None = None) -> Self:
        """An independent table with no spare rows. Its columns lie in `memory`, if they fit."""
        twin = copy.copy(self)
        twin.clock, twin.pools = copy.copy(self.clock), self.pools.copy()
        twin.ledger = self.ledger.copy()
        twin._move_to(len(self), memory)
        return twin

    def _cut(self, rows: slice) -> Columns:
        return Columns._make([column[rows] for column in self.columns])

    def _move_to(self, capacity: int, memory: Memory | None = None) -> None:
        old: Any = self.live()
        self._allocate(capacity, memory)
        for target, source in zip(self._cut(slice(len(self))), old, strict=True):
            np.copyto(cast(Any, target), source)

    def _allocate(self, capacity: int, memory: Memory | None = None) -> None:
        # One block for all columns, which the system can then give huge pages.
        pitches = [_pitch(capacity, DTYPES[name]) for name in Columns._fields]
        *starts, size = itertools.accumulate(pitches, initial=0)
        if memory is None or len(memory) < size + LINE:
            memory = np.empty(size + LINE, np.uint8)
        memory = aligned(memory, size)

        self._alive = self.ledger["alive"]
        self._lent = []
        # Evenly spaced, so that Position.xy and Velocity.xy are views too.
        shape, strides = (len(_MOTION), capacity), (pitches[0], 8)
        self._motion = np.ndarray(shape, np.float64, memory, starts[0], strides)
        others: list[Any] = [
            np.frombuffer(memory, DTYPES[name], capacity, start)
            for name, start in zip(Columns._fields[4:], starts[4:], strict=True)
        ]
        self.columns = Columns(*self._motion, *others)
        self._live = self._cut(slice(0))


def _pitch(rows: int, dtype: type) -> int:
    """The bytes from a column's start to the next one's.

    They are whole lines of the cache, so that no vector straddles two. Two spare lines keep the
    same row of each column out of one set of the cache when `rows` is a power of two.
    """
    return (math.ceil(rows * np.dtype(dtype).itemsize / LINE) + 2) * LINE


def moving_droplets() -> Iterator[tuple[DropletTable, Columns]]:
    """The table that has a Position and a Velocity, and the live rows that they are views of."""
    for _, (table, _, _) in esper.get_components(DropletTable, Position, Velocity):
        yield table, table.live()


class DropletRow:
    """One droplet, followed as its row moves."""

    def __init__(self, table: DropletTable, droplet: int, row: int) -> None:
        self.table = table
        self.id = droplet
        self._row = row

    def find(self) -> bool:
        row = self.table.row_of(self.id, self._row)
        self._row = -1 if row is None else row
        return row is not None

    def view(self, column: str) -> Any:
        if not self.find():
            raise KeyError(f"droplet {self.id} has ended")
        value = self.table.view(column, slice(self._row, self._row + 1))
        if value.ndim == 1:
            return float(value[0])
        pair = value[0]
        pair.flags.writeable = False
        return pair
