"""The mesh that the liquid is solved on: a staggered grid with exact cut cells.

It is built afresh each tick, only near water and along walls. Walls cut square *cells* into
*pieces*. Each piece has a pressure of its own, which is taken to lie at its cell's centre. An
*aperture* is the open part of a cell's edge, between two pieces. If either is water, it *links*
them. A *face* is a straight bit of wall on a piece's outline.

Lengths are in cells and velocities in m/s. A pressure is held as the velocity that it would give
across one cell in one tick: pascals × dt / (density × cell).
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Records
from game.numerics.jit import inline
from game.numerics.lanes import Lanes, lanes
from game.numerics.union_find import find_root

Indices = NDArray[np.int32]
Rows = NDArray[np.uint32]

NONE = -1
DROPLET_AREA = 0.25  # cells; a cell is two spacings wide
LOW, HIGH = 1, 2  # bits for the two pieces of a link
LEFT, RIGHT, BOTTOM, TOP = range(4)  # a piece's sides: 2 · axis + 0 or 1


class LiquidGrid(NamedTuple):
    left: float  # m
    bottom: float  # m
    scale: float  # cells a metre
    columns: int
    rows: int


@inline
def key_at(grid: LiquidGrid, column: Any, row: Any) -> int:
    """A cell's entry in the chart. Keys run along diagonals, and the mesh is stored in their order.

    So a cell follows those to its left and below, but not directly: along rows, each step of a pass
    over the links would have to wait for the last one's result.
    """
    return int((column + row) * grid.rows + row)


@inline
def place_of(column: int, row: int) -> np.uint32:
    return np.uint32(column << 16 | row)


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


# A wall segment or a plane, from (x, y) to (x + dx, y + dy).
SEGMENT = record(
    x="f8",
    y="f8",
    dx="f8",
    dy="f8",
    u="f8",  # the velocity of its start
    v="f8",
    end_u="f8",
    end_v="f8",
    friction="f8",
    mover="i4",  # its index among the moving segments, or NONE
    loose="i4",  # the number of edges of its body, if that cannot hold air; or 0
    plane="?",
    solid="?",  # no liquid can be on its left
)

# One entry of a cell's list of nearby segments.
ENTRY = record(segment="i4", next="i4")

CELL = record(
    column="i4",
    row="i4",
    entry="i4",  # the head of its list of segments
    first="i4",  # its pieces are first..stop
    stop="i4",
    first_arc="i4",
    stop_arc="i4",
    gated="?",  # one of its cuts is a gate
)

# The part of a cell's edge that belongs to one piece, which is counted from the cell's first.
ARC = record(
    side="i4",
    piece="i4",
    start="f8",
    stop="f8",
    next="i4",  # on the same side of the cell, or NONE
    heads=("i4", 4),  # in a cell's first arc: where each side's list starts
)

# From (x, y) to (x + dx, y + dy), measured from the cell's corner, with its piece on its left.
# So (dy, −dx) is its length times its outward normal.
FACE = record(
    x="f8",
    y="f8",
    dx="f8",
    dy="f8",
    piece="i4",
    segment="i4",  # negative for a gate, and then the same for its two sides
    u="f4",  # the wall's velocity at its middle
    v="f4",
    column="i4",  # its cell's
    row="i4",
)

# Single precision from here on, because the passes over droplets wait on memory. A piece and a flow
# each fill two lines of the cache, and most passes read only the first.
PIECE = record(
    unknown="i4",  # its row of the pressure equations, or NONE if it is air
    beyond=("i4", 4),  # the piece across each side's widest link, or NONE
    size=("f4", 2),
    area="f4",
    first_face="i4",
    stop_face="i4",
    water="f4",  # the droplets' area, weighted by the kernel round the cell's centre
    capacity="f4",  # what `water` would be if it were full
    fill="f4",  # their ratio
    place="u4",  # its cell's, from `place_of`
    drain="f4",  # the length of drains' outlines in it
    gated="?",  # one of its faces is a gate
    vented="?",  # it touches a plane, through which air passes
    shore="?",  # a link joins it to a piece of the other kind: water to air, or air to water
    rim="u1",  # a bit for each side that opens on a cell which is not in the mesh
    cell="i4",
    entry="i4",  # its cell's
    low=("f4", 2),  # its bounding box
    open=("f4", 4),  # the apertures of each side's links, summed
    suction="f4",  # how far its pressure at rest lies below the air's; see overhangs.py
    pocket="i4",  # the pocket that it is in, if it is trapped air; or NONE
    parent="u4",  # towards the first piece of the same region of air, or body of water
    source="f4",  # the flow that outlets put into it
    port="i4",  # one of those, or NONE
    gate="i4",  # a face that is a gate, of its own or of a thin piece beside it; or NONE
    ported="?",  # it holds part of a drain or an outlet
    padding="f4",
)

APERTURE = record(
    low="u4",
    high="u4",  # the piece right of `low` (axis 0) or above it (axis 1)
    axis="u1",
    width="f4",
    forth="f4",  # the share of `low`'s breadth from which `high` can be seen through it
    back="f4",
)

# An aperture that touches water.
LINK = record(
    low="u4",
    high="u4",
    axis="u1",
    wet="u1",  # LOW and HIGH, for each that is water
    gated="?",  # either piece is
    aperture="f4",
    flow="f4",  # the droplets' velocity across it
    borne="f4",  # the change in `flow` that needs no difference of pressure
    before="i4",  # the unknown that is `low`'s pressure, or NONE for the air outside
    after="i4",
    reach="f4",  # the distance from one known pressure to the other
)

# A face of a rigid body; see buoyancy.py.
PATCH = record(
    face="u4",
    body="u4",
    row="i4",  # the unknown that presses on it, or NONE
    x="f8",  # m, from the body's centre to its middle
    y="f8",
    push=("f8", 3),  # its entries of J
    leads="?",  # it is its piece's first
)

# A wet droplet: its piece, its place in the cell from 0 to 1, and its row of the table.
PLACE = record(piece="i4", x="f4", y="f4", drop="u4")

# Sums over the wet droplets of a piece. Each side weighs them by their nearness to it.
SUMS = record(
    weight=("f4", 4),
    momentum=("f4", 4),
    kick=("f4", 2),  # the velocity that this tick's forces added
    pressure="f4",  # Pa, in the last tick
    count="f4",
)

# What the grid hands to the droplets of a piece. A side's values are along its axis.
FLOW = record(
    velocity=("f4", 4),
    shear=("f4", 4),  # how `velocity` varies along the side
    pressure="f4",
    slope=("f4", 2),  # of the pressure
    strain="f4",  # √(2 S:S), in m/s across a cell
    relax="f4",  # the share of an error in density that is corrected in this tick
    crowd="f4",  # how fast its droplets are shaken apart
    bias=("f4", 2),  # the mean that the shear gives its droplets, who lie unevenly
    change=("f4", 4),  # how much of `velocity` pressure and viscosity gave
    drift=("f4", 4),  # the density correction
    blend="f4",  # the share of a droplet's own velocity that gives way to the grid's
    weight=("f4", 4),  # work space: what a side's sums are to be divided by
    padding=("f4", 3),
)


class Mesh(NamedTuple):
    grid: LiquidGrid
    chart: Indices  # each cell's index plus one, by its key; 0 for one that is left out
    homes: Indices  # the key of each droplet's cell, or NONE
    cells: Records
    entries: Records
    segments: Records
    pieces: Records
    arcs: Records
    faces: Records
    apertures: Records


class Places(NamedTuple):
    """Where each droplet is, as a PLACE has it."""

    piece: Indices  # or NONE
    x: NDArray[np.float32]
    y: NDArray[np.float32]


class WetMesh(NamedTuple):
    """The part of a mesh that is wet, and what the droplets have given it."""

    rows: Rows  # the piece of each unknown
    links: Records
    inner: Records  # the first of those, which have water at both ends
    shore: Records  # the rest
    sums: Records
    pockets: Records
    kick: float  # m/s; the root mean square of what this tick's forces added


@inline
def join_groups(pieces: Records, one: Any, other: Any) -> None:
    """The earlier root stays, so one pass in order can then point every piece at its root."""
    one, other = find_root(pieces, np.uint32(one)), find_root(pieces, np.uint32(other))
    pieces[max(one, other)].parent = min(one, other)


@inline
def row_of(piece: Any, waters: int) -> int:
    """The unknown that is a piece's pressure, or NONE for the air outside."""
    return int(piece.unknown if piece.pocket == NONE else waters + piece.pocket)


@inline
def within_piece(piece: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """How far a droplet is from a piece's left and bottom sides, 0 to 1. A gate is a side."""
    if not piece.gated:
        return x, y
    zero, one = np.float32(0), np.float32(1)
    x, y = (x - piece.low[0]) / piece.size[0], (y - piece.low[1]) / piece.size[1]
    return min(max(x, zero), one), min(max(y, zero), one)


@inline
def side_weights(x: Any, y: Any) -> Lanes:
    """A place's nearness to each side."""
    return lanes(1, 0, 1, 0) + lanes(x, x, y, y) * lanes(-1, 1, -1, 1)
