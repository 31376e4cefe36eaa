"""Components: plain data.

Droplets are rows of columns, and emitters and rotors are rows of record arrays, so that kernels
can run over them. A component is a view of its rows. An item of the scene, such as a Fan, is
itself a component of its entity, so only what a run derives or builds up is declared here.
"""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from game.base import limits

Floats = NDArray[np.float64]
Records = NDArray[Any]

# Bits of a droplet's `state`.
CANDIDATE = 1  # the broad phase found that it may hit something, so CollisionSystem moves it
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
    contact: NDArray[np.int32]  # the surface it rests on; if WET, its pressure as a float32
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
    """What a Position or the like is a view of: all live droplets, one droplet, or one item."""

    def view(self, column: str) -> Any: ...


class Anchor(NamedTuple):
    """Where an item is: a nozzle, a hub, a pivot or the middle of a box."""

    x: float
    y: float

    def view(self, column: str) -> Any:
        if column != "position":
            return getattr(self, column)
        pair = np.array(self)
        pair.flags.writeable = False
        return pair


class _Column:
    """An attribute that is a view of a column."""

    def __init__(self, column: str) -> None:
        self._column = column

    def __get__(self, component: "_Viewing", owner: type | None = None) -> Any:
        return self if component is None else component.rows.view(self._column)

    def __set__(self, component: "_Viewing", values: Any) -> None:
        if not isinstance(component.rows.view("x"), np.ndarray):
            raise ValueError("the components of a single droplet or item are read-only")
        component.rows.view(self._column)[...] = values


class _Viewing:
    __slots__ = ("rows",)

    def __init__(self, rows: Rows) -> None:
        self.rows = rows


class Position(_Viewing):
    """Metres. On the table, `x` and `y` are columns and `xy` is (n, 2). Elsewhere it is a point."""

    __slots__ = ()
    x, y, xy = _Column("x"), _Column("y"), _Column("position")


class Velocity(_Viewing):
    """Metres a second, laid out as Position is."""

    __slots__ = ()
    x, y, xy = _Column("vx"), _Column("vy"), _Column("velocity")


class Acceleration(_Viewing):
    """What a user's processors add to the forces of this tick, in m/s². It is on the table only."""

    __slots__ = ()
    x, y, xy = _Column("x"), _Column("y"), _Column("position")


class Lifetime(_Viewing):
    """Seconds: `age`, which is read-only, and the time at which it `expires` (inf for never)."""

    __slots__ = ()
    age, expires = _Column("age"), _Column("expires")


class RunState:
    """A component that a run builds up. Snapshots copy it, and a restart drops it."""

    kinds: ClassVar[list[type["RunState"]]] = []

    def __init_subclass__(cls) -> None:
        RunState.kinds.append(cls)

    def copy(self) -> Self:
        """An independent one. Override it if anything but arrays is changed in place."""
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(twin, name, value.copy())
        return twin


class _Cell:
    """An attribute that is a field of the component's record."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._field = name

    def __get__(self, component: "Recorded", owner: type | None = None) -> Any:
        return self if component is None else component.record[self._field].item()

    def __set__(self, component: "Recorded", value: Any) -> None:
        component.record[self._field] = value


@dataclass(eq=False)
class Recorded(RunState):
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
            *_floats("moved_x moved_y"),  # in this tick, to (x, y), if it is being dragged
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
class WallOutline:
    """A wall as the scene has it, before any turn or move."""

    name: str
    outline: Floats  # its points, then its pivot
    closed: bool
    elasticity: float
    friction: float


@dataclass(eq=False)
class KinematicMove(RunState):
    """A wall's outline or an emitter's place, on its way at a speed that nothing can change."""

    before: Floats  # rows of points, a tick ago; the last is the entity's Position
    now: Floats
    target: Floats
    ticks_left: int


@dataclass(eq=False)
class DrainCounts(RunState):
    """What a drain has caught."""

    counts: NDArray[np.int64]  # a bin each
    masses: Floats  # kg


@dataclass
class Clock:
    tick_rate: int
    elapsed: int = 0  # whole ticks since the restart

    @property
    def time(self) -> float:
        return self.elapsed / self.tick_rate
