"""Trapped air. A pocket is one more unknown pressure, which follows Boyle's law.

After Goldade, Aanjaneya and Batty, "Constraint bubbles and affine regions" (2020). A pocket's
pressure follows the flow across its boundary, and not its measured volume, whose noise would shake
the water. The density correction takes up the difference between the two.

The mesh is new in each tick, so a pocket is known again by markers that it leaves along its shore.
"""

from typing import Any

import numpy as np

from game.components import Floats, Records
from game.numerics.arena import Arena, take
from game.numerics.jit import inline, stage
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import LOW, NONE, Mesh, WetMesh, record
from game.systems.liquid.ports import locate
from game.systems.liquid.tick import Tick

# What outlives a tick, in SI units: a point of a pocket, with the whole pocket's state.
MARKER = record(x="f8", y="f8", pressure="f8", volume="f8", pocket="i8")

POCKET = record(
    pressure="f8",  # above the atmosphere's
    volume="f8",  # as the flow has left it
    measured="f8",  # as the droplets show it
    shore="f8",  # the apertures of its links to water
    conductance="f8",  # their weights in the pressure equations
    weight="f8",  # of what `pressure` sums, while that is being found
    parent="i8",  # the last tick's pocket that it carries on, or NONE, or _MANY
)

_MANY = -2
_VACUUM = 1e-6  # of an atmosphere; the least pressure, which keeps a pocket's compliance finite
_DOUBT = 0.25  # cells; a shore that is further than this from where it should be has lost air


@inline
def _related(known: int, other: int) -> int:
    return _MANY if (known != NONE) & (known != other) else other


@inline
def _from_shore(pieces: Records, water: WetMesh, pascals: float) -> None:
    """A new pocket has the pressure of the water that closed round it, or tore open.

    That is the pressure at its surface, without the weight of the water above the droplets.
    """
    for link in water.shore:
        up = link.wet == LOW
        wet, air = link.low if up else link.high, link.high if up else link.low
        index, total = pieces[air].pocket, water.sums[wet]
        if index != NONE and water.pockets[index].parent == NONE:
            rise = total.kick[link.axis] * max(depth_of(pieces[wet]), 0.0) * pascals
            water.pockets[index].pressure += total.pressure + (rise if up else -rise)
            water.pockets[index].weight += total.count


@stage
def inherit(
    arena: Arena, cut: Mesh, water: WetMesh, regions: Records, markers: Records, tick: Tick
) -> None:
    """Give each pocket the state of those that it came from. They start as zeros.

    One that has split or merged keeps their pressure, and takes the volume that it is seen to have.
    """
    grid, pieces, pockets = cut.grid, cut.pieces, water.pockets
    for piece in pieces:
        if piece.pocket != NONE:
            pocket, region = pockets[piece.pocket], regions[piece.parent]
            pocket.measured, pocket.shore, pocket.parent = region.volume, region.shore, NONE
    last = 0
    for marker in markers:
        last = max(last, marker.pocket)
    heirs = take(arena, np.int32, last + 1)
    for index in range(len(heirs)):
        heirs[index] = NONE
    for marker in markers:
        x, y = (marker.x - grid.left) * grid.scale, (marker.y - grid.bottom) * grid.scale
        found = locate(grid, cut.chart, cut.cells, pieces, cut.faces, x, y)
        if found != NONE and pieces[found].pocket != NONE:
            pocket = pockets[pieces[found].pocket]
            pocket.parent = _related(pocket.parent, marker.pocket)
            heirs[marker.pocket] = _related(heirs[marker.pocket], pieces[found].pocket)
            pocket.pressure += marker.pressure * marker.volume
            pocket.weight += marker.volume
            pocket.volume = marker.volume * grid.scale * grid.scale
    _from_shore(pieces, water, tick.pascals)
    for pocket in pockets:
        pressure = pocket.pressure / pocket.weight / tick.pascals if pocket.weight > 0 else 0.0
        pocket.pressure = max(pressure, (_VACUUM - 1) * tick.atmosphere)
        same = pocket.parent >= 0 and heirs[pocket.parent] >= 0
        if not (same and abs(pocket.volume - pocket.measured) < _DOUBT * pocket.shore + 1):
            pocket.volume = pocket.measured


@inline
def compliance(pocket: Any, tick: Tick) -> float:
    """The inflow that raises its pressure by one unit in a tick: V / p, by Boyle's law."""
    return float(pocket.volume / ((pocket.pressure + tick.atmosphere) * tick.pace))


@stage
def leave_markers(
    cut: Mesh, water: WetMesh, pressures: Floats, tick: Tick, markers: Records
) -> int:
    """Give the pockets their new `pressures`, and mark them. Returns how many markers it made."""
    grid, cells, pieces, pockets = cut.grid, cut.cells, cut.pieces, water.pockets
    if not len(pockets):
        return 0
    for index in range(len(pockets)):
        pocket = pockets[index]
        absolute = max(
            pressures[len(water.rows) + index] + tick.atmosphere, _VACUUM * tick.atmosphere
        )
        pocket.volume *= (pocket.pressure + tick.atmosphere) / absolute
        pocket.pressure = absolute - tick.atmosphere
    count = 0
    for piece in pieces:
        if piece.pocket != NONE and (piece.shore or piece.area == 1):
            cell, pocket, marker = cells[piece.cell], pockets[piece.pocket], markers[count]
            x, y = (np.float64(piece.low[0]) + piece.size[0] / 2, piece.low[1] + piece.size[1] / 2)
            marker.x = grid.left + (cell.column + x) / grid.scale
            marker.y = grid.bottom + (cell.row + y) / grid.scale
            marker.pressure, marker.pocket = pocket.pressure * tick.pascals, piece.pocket
            marker.volume = max(pocket.volume, 1e-9) / (grid.scale * grid.scale)
            # The middle of a smaller piece's box may lie beyond its wall.
            count += piece.area > 0.6 * piece.size[0] * piece.size[1] and piece.area > 0.1
    return count
