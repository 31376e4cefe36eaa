"""Outlets and drains as sources and sinks of the pressure equations.

A *port* is a point that stands for a short stretch of a nozzle, or of a drain's outline.
"""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.jit import inline, routine, stage
from game.systems.liquid.cells import key_of
from game.systems.liquid.mesh import NONE, Indices, LiquidGrid, record
from game.systems.liquid.pieces import piece_at

PORT = record(
    x="f8",
    y="f8",
    out_x="f8",  # a unit vector: the way that a nozzle points, or out of a drain
    out_y="f8",
    flow="f8",  # of a nozzle, in m/s across a cell; below zero for a pump's intake
    length="f8",  # of a drain's outline; 0 for a nozzle
    box=("f8", 4),  # the drain's left, bottom, right and top
    piece="i4",
)

# The share of Torricelli's flow that enters a mouth which stands in the water, by Borda.
_CONTRACTION = 0.5
ASIDE = 1e-3  # cells; a drain's ports lie this far inside it, clear of a wall along its edge


@routine
def locate(
    grid: LiquidGrid,
    chart: Indices,
    cells: Records,
    pieces: Records,
    faces: Records,
    x: float,
    y: float,
) -> int:
    """The piece that holds a point of the grid, or NONE."""
    key = key_of(grid, x, y)
    if key == NONE or chart[key] == 0:
        return NONE
    cell = cells[chart[key] - 1]
    return piece_at(cell, pieces, faces, x - cell.column, y - cell.row)


@inline
def _is_walled_off(port: Any, cell: Any, pieces: Records, faces: Records) -> bool:
    x, y = port.x + 2 * ASIDE * port.out_x, port.y + 2 * ASIDE * port.out_y
    return bool(piece_at(cell, pieces, faces, x - cell.column, y - cell.row) != port.piece)


@stage
def place_ports(
    grid: LiquidGrid,
    chart: Indices,
    cells: Records,
    pieces: Records,
    faces: Records,
    ports: Records,
) -> None:
    for index in range(len(ports)):
        port = ports[index]
        port.piece = locate(grid, chart, cells, pieces, faces, port.x, port.y)
        if port.piece == NONE:
            continue
        piece = pieces[port.piece]
        piece.ported = True
        if port.length > 0 and not _is_walled_off(port, cells[piece.cell], pieces, faces):
            piece.drain += port.length
            piece.port = index


@inline
def _has_air_behind(port: Any, pieces: Records) -> bool:
    axis = int(abs(port.out_y) > abs(port.out_x))
    behind = pieces[port.piece].beyond[2 * axis + ((port.out_y if axis else port.out_x) < 0)]
    return bool(behind != NONE and pieces[behind].unknown == NONE)


@routine
def add_sources(pieces: Records, ports: Records) -> None:
    """A nozzle is a source where water or a wall lies behind it. A pump's intake is a sink.

    With air behind it, the jet's own velocity already brings its flow in across the surface.
    """
    for port in ports:
        if port.piece != NONE and (port.flow < 0 or not _has_air_behind(port, pieces)):
            pieces[port.piece].source += port.flow


@inline
def drain_speed(pressure: float, pace: float) -> float:
    """Torricelli's law. `pressure` is in the mesh's units."""
    return _CONTRACTION * math.sqrt(2 * max(pressure, 0.0) / pace)


@inline
def way_into(port: Any, x: float, y: float) -> tuple[float, float]:
    """The direction from a point to the nearest point of a drain."""
    x = min(max(x, port.box[0]), port.box[2]) - x
    y = min(max(y, port.box[1]), port.box[3]) - y
    distance = np.float64(math.sqrt(x * x + y * y) + 1e-300)
    return x / distance, y / distance
