"""Components: plain data.

Droplets are rows of columns, and emitters and rotors are rows of record arrays, so that kernels
can run over them. A component is a view of its rows.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from game.base import limits

Floats = NDArray[np.float64]
Records = NDArray[Any]

# Bits of a droplet's `state`.
HELD = 1  # it may touch something in this tick, so CollisionSystem moves it
NEWBORN = 2  # it flies for only part of this tick
ASLEEP = 4  # a tick left it exactly as it was, and will again until the scene changes
WET = 8  # it is in a body of liquid, which has already applied its forces
DRAINED = 16  # `contact` holds the bin that caught it
EXPIRED = 32
ESCAPED = 64


class Columns(NamedTuple):
    """The table of droplets, in storage order: 93 bytes a row."""

    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    step_x: NDArray[np.float32]  # the last tick's displacement, for drawing between ticks
    step_y: NDArray[np.float32]
    mass: Floats
    diameter: NDArray[np.float32]
    id: NDArray[np.int64]
    born: Floats  # ticks since the restart
    expires: Floats  # seconds since the restart
    pool: NDArray[np.int32]
    older: NDArray[np.int32]  # the rows of its neighbours by age in its pool, or −1
    newer: NDArray[np.int32]
    contact: NDArray[np.int32]  # the surface it rests on
    state: NDArray[np.uint8]


DTYPES: dict[str, type] = {
    **dict.fromkeys(Columns._fields, np.float64),
    **dict.fromkeys(("step_x", "step_y", "diameter"), np.float32),
    **dict.fromkeys(("pool", "older", "newer", "contact"), np.int32),
    "id": np.int64,
    "state": np.uint8,
}
POOL = np.dtype([("count", np.int64), ("oldest", np.int64), ("newest", np.int64)])
LEDGER = np.dtype(
    [
        (name, np.int64)
        for name in ("emitted", "alive", "expired", "escaped", "drained", "reused", "next_id")
    ]
)


class Rows(Protocol):
    """Some rows of the table: all that are alive, or one droplet's."""

    def view(self, column: str) -> Any: ...


class _Column:
    """An attribute that is a view of a column."""

    def __init__(self, column: str) -> None:
        self._column = column

    def __get__(self, component: "_OfDroplets", owner: type | None = None) -> Any:
        return self if component is None else component._rows.view(self._column)

    def __set__(self, component: "_OfDroplets", values: Any) -> None:
        view = component._rows.view(self._column)
        if not isinstance(view, np.ndarray):
            raise ValueError("a single droplet's components are read-only")
        view[...] = values


class _OfDroplets:
    __slots__ = ("_rows",)

    def __init__(self, rows: Rows) -> None:
        self._rows = rows


class Position(_OfDroplets):
    """Metres. On the table, `x` and `y` are columns and `xy` is (n, 2); on a droplet, its own."""

    __slots__ = ()
    x, y, xy = _Column("x"), _Column("y"), _Column("position")


class Velocity(_OfDroplets):
    """Metres a second, laid out as Position is."""

    __slots__ = ()
    x, y, xy = _Column("vx"), _Column("vy"), _Column("velocity")


class Lifetime(_OfDroplets):
    """Seconds: `age`, which is read-only, and the time at which it `expires` (inf for never)."""

    __slots__ = ()
    age, expires = _Column("age"), _Column("expires")


class _Cell:
    """An attribute that is a field of the component's record."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._field = name

    def __get__(self, component: "Recorded", owner: type | None = None) -> Any:
        return self if component is None else component.record[self._field].item()

    def __set__(self, component: "Recorded", value: Any) -> None:
        component.record[self._field] = value


@dataclass(eq=False)
class Recorded:
    """A component whose data is one record: a slice of the array that its system runs over."""

    dtype: ClassVar[np.dtype[Any]]
    name: str
    record: Records


def _floats(names: str) -> list[Any]:
    return [(name, float) for name in names.split()]


class Emitter(Recorded):
    """A spout or a sprinkler."""

    dtype = np.dtype(
        [
            *_floats("x y rate speed speed_spread angle angle_spread width jitter"),
            *_floats("lifetime lifetime_spread mass diameter"),
            ("size_spread", float),  # standard deviation of the logarithm of the diameter
            ("radius", float),  # from the hub to an outlet
            ("flow", float),  # +1 outward, −1 inward
            ("level", float),  # the accumulator, in births × tick_rate: whole rates add exactly
            ("gain", float),  # what this tick adds to the level
            ("instant", float),  # the share of this tick at which the next release falls
            ("key", np.uint64),  # of its random stream
            ("releases", np.int64),  # so far; one is a droplet from every outlet
            ("due", np.int64),  # releases in this tick
            ("made", np.int64),  # of those, so far
            ("full_at", np.int64),  # the last tick in which a pool was full
            ("limit", np.int64),  # of each pool
            ("outlets", np.int64),
            ("rotor", np.int64),  # index of its Rotor, or −1
            ("pools", np.int32, limits.ARMS),  # index of each outlet's pool, or −1
            ("on", bool),
        ],
        align=True,
    )
    rate, speed, on = _Cell(), _Cell(), _Cell()


class Rotor(Recorded):
    """What turns a sprinkler or a wall."""

    dtype = np.dtype(
        [
            ("angle", float),  # degrees, from 0 up to 360
            ("omega", float),  # rad/s
            ("start", float),  # the angle when the last tick began
            ("turn", float),  # degrees gained in the last tick
            *_floats("inertia friction"),
            ("emitter", np.int64),  # index of its Emitter, or −1
            ("jets", bool),
        ],
        align=True,
    )
    angle, omega, turn = _Cell(), _Cell(), _Cell()


@dataclass(frozen=True, eq=False)
class Polyline:
    """A wall as the scene has it, before any turn or glide."""

    name: str
    outline: Floats  # its points, then its pivot
    closed: bool
    elasticity: float
    friction: float


@dataclass(eq=False)
class Glide:
    """A wall on its way to its Polyline's outline."""

    before: Floats  # the outline a tick ago
    now: Floats
    ticks_left: int


@dataclass(frozen=True)
class Boundary:
    """A plane."""

    name: str
    point: tuple[float, float]
    normal: tuple[float, float]  # of unit length
    elasticity: float
    friction: float


@dataclass(frozen=True)
class Blower:
    """A fan."""

    name: str
    bounds: tuple[float, float, float, float]
    acceleration: tuple[float, float]


@dataclass(eq=False)
class Gauge:
    """A drain."""

    name: str
    bounds: tuple[float, float, float, float]
    goal: int | None
    counts: NDArray[np.int64]  # a bin each


@dataclass
class Clock:
    tick_rate: int
    elapsed: int = 0  # whole ticks since the restart

    @property
    def time(self) -> float:
        return self.elapsed / self.tick_rate
