"""The mesh that the liquid is solved on. It is built afresh each tick, only where water is.

Square *cells* are cut by walls into *pieces*, each with a pressure of its own. A *link* joins two
pieces across the open part of a cell's edge, or across a *gate* that spans a gap in a wall.
Lengths are in cells and velocities in m/s.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Records
from game.numerics.intrinsics import prefetch
from game.numerics.jit import inline

Indices = NDArray[np.int32]

NONE = -1
# A cell is sampled at SAMPLES × SAMPLES points, so that a set of them is one 64-bit word.
SAMPLES = 8


class Grid(NamedTuple):
    left: float  # m
    bottom: float  # m
    scale: float  # cells a metre
    columns: int
    rows: int


@inline
def key_at(grid: Grid, column: int, row: int) -> int:
    """A cell's entry in the chart. Keys run along diagonals, and the mesh is stored in their order.

    So a cell follows those to its left and below, but not directly: along rows, each step of a pass
    over the links would have to wait for the last one's result.
    """
    return (column + row) * grid.rows + row


def _record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


# A wall segment or a gate, from (x, y) to (x + dx, y + dy), and the velocity of its two ends.
SEGMENT = _record(
    x="f8", y="f8", dx="f8", dy="f8", u="f8", v="f8", end_u="f8", end_v="f8", gate="?"
)

# One entry of a cell's list of nearby segments.
ENTRY = _record(segment="i4", next="i4")

CELL = _record(
    column="i4",
    row="i4",
    entry="i4",  # the head of its list of segments
    first="i4",  # its pieces are first..stop
    stop="i4",
    shut_x="i8",  # the samples that a wall parts from the next one to the right
    shut_y="i8",  # and from the next one up
    gate_x="i8",  # the same for gates
    gate_y="i8",
)

# Single precision from here on, because the passes over droplets wait on memory.
PIECE = _record(
    samples="i8",
    entry="i4",  # its cell's
    unknown="i4",  # its place in the pressure equations, or NONE if it is air
    water="f4",  # area of the droplets round its centre
    room="f4",  # what `water` would be if it were full
    fill="f4",  # their ratio
    outflow="f4",  # through its links, and by its walls' motion
    wall_u="f4",
    wall_v="f4",
    pressure="f4",  # as the fall in velocity that it makes across a cell in a tick
    crowding="f4",  # the same for the drift that restores density, in cells
    droplet="i4",  # the head of its list of wet droplets
    body="i4",  # towards the first piece of the same body of water
    lanes="u4",  # bit 8 · side + lane: which lines of samples are open, on sides that walls cut
    gated="?",  # a gate parts it from another piece of its cell
    rim="?",  # a cell beside it is not in the mesh
    shore="?",  # it is air, or linked to air
    near="?",  # it is linked to water
)

# What a piece gives the 3 × 3 centres round it, of water and of room, and the sum of each row.
SHARE = _record(area=("f4", (2, 3, 3)), rows=("f4", (2, 3)))

# A piece's left, right, bottom and top: side 2 · axis + 0 or 1. Velocities are along the axis.
SIDE = _record(
    open="f4",  # the share of it that no wall shuts
    fill="f4",  # of what lies beyond, less the piece's own
    beyond="i4",  # a piece that lies beyond
    momentum="f4",  # of the droplets near it
    weight="f4",
    known="f4",  # the share of it that the pressure acts across
    flow="f4",  # velocity after the pressure
    change="f4",  # how much of that the pressure gave
    drift="f4",
    shear="f4",  # how `flow` varies along it
)

LINK = _record(
    low="u4",
    high="u4",  # the piece right of `low` (axis 0) or above it (axis 1)
    axis="u4",
    open="f4",  # the share of a cell's edge that it spans
    flow="f4",  # the droplets' velocity across it
    borne="f4",  # the change in `flow` that needs no difference of pressure
    reach="f4",  # from one known pressure to the other; 0 if both pieces are air
)

# Two unknowns of the pressure equations, and how strongly they are tied.
COUPLING = _record(low="u4", high="u4", weight="f8")

# Where a droplet is: its piece, the next in that piece's list, and its place in the cell, 0 to 1.
PLACE = _record(piece="i4", next="i4", x="f4", y="f4")


@inline
def fetch_ahead(places: Records, drop: int, pieces: Records, sides: Records) -> None:
    """Start loading what a later droplet will need: mixed water visits pieces in no order."""
    piece = places[np.uint32(min(drop + 8, len(places) - 1))].piece
    prefetch(pieces, piece)
    for end in (0, 2, 3):
        prefetch(sides, 4 * piece + end)


class Scratch:
    """Named arrays that grow as needed and are reused. Their contents never outlive a tick."""

    def __init__(self) -> None:
        self._arrays: dict[str, NDArray[Any]] = {}

    def take(self, name: str, dtype: Any, length: int, *shape: int) -> NDArray[Any]:
        """An array of exactly this length."""
        return self._at_least(name, dtype, length, *shape)[:length]

    def zeros(self, name: str, dtype: Any, length: int, *shape: int) -> NDArray[Any]:
        array = self.take(name, dtype, length, *shape)
        array.view(np.uint8).fill(0)  # far quicker than field by field
        return array

    def built(self, name: str, dtype: Any, guess: int, build: Callable[[Records], int]) -> Records:
        """Run a kernel that returns how many records it needs: again, if it had too few."""
        while True:
            records = self._at_least(name, dtype, guess)
            guess = build(records)
            if guess <= len(records):
                return records[:guess]

    def _at_least(self, name: str, dtype: Any, length: int, *shape: int) -> NDArray[Any]:
        array = self._arrays.get(name)
        if array is None or len(array) < length:
            array = self._arrays[name] = np.zeros((length + length // 2 + 16, *shape), dtype)
        return array
