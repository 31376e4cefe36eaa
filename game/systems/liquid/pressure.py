"""The pressure equations, which stop water from being squeezed.

Finite volumes, with each link weighted by its aperture (Ng, Min and Gibou, 2009). At the surface
the air's pressure holds part of the way along a link: the ghost fluid method (Gibou and others,
2002). Both are exact for still water. The unknowns are the pieces of water, then the air pockets.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.arena import Arena, take, zeros
from game.numerics.jit import inline, stage
from game.systems.liquid.air_pockets import compliance
from game.systems.liquid.conjugate_gradients import Graph
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import LOW, NONE, Mesh, WetMesh, join_groups, row_of
from game.systems.liquid.multigrid import COUPLING
from game.systems.liquid.overhangs import lower_surface
from game.systems.liquid.ports import drain_speed
from game.systems.liquid.tick import Tick

_LEAST_REACH = 0.01  # cells from a centre to the surface
_OPEN_PASSES = 3
_NOWHERE = 0xFFFF_FFFF  # a pocket's place
_SEALED = 1e-9  # on the diagonal, which keeps the equations solvable for water that touches no air


@inline
def _drain_conductance(piece: Any, total: Any, tick: Tick) -> float:
    """Torricelli's law, made linear about the last tick's pressure."""
    pressure = total.pressure / (max(total.count, 1.0) * tick.pascals)
    most = 1 / _LEAST_REACH
    ratio = drain_speed(pressure, tick.pace) / pressure if pressure > 0 else most
    return float(piece.drain * min(ratio, most))


@inline
def _share_of_cell(link: Any, wet: Any, tick: Tick) -> float:
    """The length over which water beside a gate loses its pressure, from half a cell to one.

    Droplets gain speed only while they are in the piece, so a thin one would waste some of the
    head. But a tick's travel lengthens it, and so does the way that leads into a narrow gap.
    """
    length = wet.size[link.axis] + abs(link.flow) * tick.pace
    return float(min(max(length, 1 - link.aperture, 0.5), 1.0))


@inline
def _couple(pair: Any, link: Any) -> None:
    pair.low, pair.high = min(link.before, link.after), max(link.before, link.after)
    pair.weight = link.aperture / link.reach


@stage
def assemble(
    arena: Arena,
    pieces: Records,
    water: WetMesh,
    tick: Tick,
    vented: NDArray[np.bool_],
) -> Graph:
    """The matrix. It notes which water is `vented` too."""
    waters, sums, pockets, kick = len(water.rows), water.sums, water.pockets, water.kick
    size = waters + len(pockets)
    ground, places = take(arena, np.float64, size), take(arena, np.uint32, size)
    couplings = take(arena, COUPLING, len(water.links))
    for row in range(waters):
        piece = pieces[water.rows[row]]
        ground[row], places[row], vented[row] = _SEALED, piece.place, piece.vented
        if piece.drain:
            ground[row] += _drain_conductance(piece, sums[water.rows[row]], tick)
    for index in range(len(pockets)):
        ground[waters + index], places[waters + index] = compliance(pockets[index], tick), _NOWHERE
    # Where a tick's fall nears a cell, the shortest waves would outrun the tick. This slows them.
    lag = kick * tick.pace * kick * tick.pace
    lower_surface(pieces, water.shore, sums)
    count = len(water.inner)
    for at in range(count):
        _couple(couplings[at], water.inner[at])
    for link in water.shore:
        up = link.wet == LOW
        wet, air = pieces[link.low if up else link.high], pieces[link.high if up else link.low]
        below, above = depth_of(wet), depth_of(air)
        reach = below / (below - above) if below > 0 else 0.0
        if link.gated:
            reach *= _share_of_cell(link, wet, tick)
        link.reach = max(reach, _LEAST_REACH) + lag
        link.borne += (wet.suction if up else -wet.suction) / link.reach
        row, weight = max(link.before, link.after), link.aperture / link.reach
        if row < waters:
            ground[row] += weight
        else:
            pockets[row - waters].conductance += weight
            _couple(couplings[np.uint32(count)], link)
            count += 1
    return Graph(ground, couplings[:count], places)


@inline
def _flux(link: Any) -> Any:
    return np.float64(link.aperture) * (link.flow + link.borne)


@stage
def find_inflow(cut: Mesh, water: WetMesh, ports: Records, tick: Tick, inflow: Floats) -> float:
    """What the pressure must push out of each unknown. Returns its root mean square in water."""
    waters, pieces, pockets = len(water.rows), cut.pieces, water.pockets
    for row in range(waters):
        inflow[row] = 0.0
    for port in ports:
        if port.piece != NONE and pieces[port.piece].unknown != NONE:
            inflow[pieces[port.piece].unknown] = pieces[port.piece].source
    for index in range(len(pockets)):
        inflow[waters + index] = compliance(pockets[index], tick) * pockets[index].pressure
    for link in water.inner:
        flux = _flux(link)
        inflow[np.uint32(link.before)] -= flux
        inflow[np.uint32(link.after)] += flux
    for link in water.shore:
        if link.before != NONE:
            inflow[np.uint32(link.before)] -= _flux(link)
        if link.after != NONE:
            inflow[np.uint32(link.after)] += _flux(link)
    for face in cut.faces:
        if face.u or face.v:
            row = row_of(pieces[np.uint32(face.piece)], waters)
            if row != NONE:
                inflow[np.uint32(row)] -= face.u * face.dy - face.v * face.dx
    squares = 0.0
    for index in range(waters):
        squares += inflow[index] * inflow[index]
    return math.sqrt(squares / waters)


@inline
def _all_open(ground: Floats, couplings: Records, waters: int, opens: NDArray[np.bool_]) -> bool:
    """Whether a few passes show that all the water leads to air, as it mostly does."""
    for row in range(len(ground)):
        opens[row] = (ground[row] > _SEALED) | (row >= waters)
    for _ in range(_OPEN_PASSES):
        for pair in couplings[::-1]:
            opens[pair.low] |= opens[pair.high]
        for pair in couplings:
            opens[pair.high] |= opens[pair.low]
        count = 0
        for row in range(len(ground)):
            count += opens[row]
        if count == len(ground):
            return True
    return False


@stage
def find_sealed(
    arena: Arena, pieces: Records, water: WetMesh, graph: Graph, volumes: Floats
) -> bool:
    """Group the water into bodies, and say whether any touches no air.

    `volumes` gets each such body's, at the index of its first piece, and 0 elsewhere.
    """
    opens = take(arena, np.bool_, len(graph.ground))
    if _all_open(graph.ground, graph.couplings, len(water.rows), opens):
        return False
    for index in range(len(pieces)):
        volumes[index], pieces[index].parent = 0.0, index
    for link in water.inner:
        if pieces[link.low].parent != pieces[link.high].parent:
            join_groups(pieces, link.low, link.high)
    for piece in pieces:
        piece.parent = pieces[piece.parent].parent
        if piece.unknown != NONE:
            sealed = not piece.shore and piece.drain == 0
            volumes[piece.parent] += piece.area if sealed else -math.inf
    found = False
    for index in range(len(pieces)):
        volumes[index] = max(volumes[index], 0.0)
        found |= volumes[index] > 0
    return found


@stage
def balance(arena: Arena, pieces: Records, volumes: Floats, inflow: Floats) -> None:
    """Sealed water cannot change its volume: take out what asks it to."""
    if not len(volumes):
        return
    totals = zeros(arena, np.float64, len(pieces))
    for piece in pieces:
        if piece.unknown != NONE:
            totals[piece.parent] += inflow[piece.unknown]
    for piece in pieces:
        if piece.unknown != NONE and volumes[piece.parent] > 0:
            inflow[piece.unknown] -= totals[piece.parent] * piece.area / volumes[piece.parent]


@stage
def set_gauge(arena: Arena, pieces: Records, volumes: Floats, pressures: Floats) -> None:
    """Sealed water's pressure is known only up to a constant. Make its lowest the atmosphere's."""
    if not len(volumes):
        return
    least = take(arena, np.float64, len(pieces))
    for index in range(len(pieces)):
        least[index] = math.inf
    for piece in pieces:
        if piece.unknown != NONE:
            least[piece.parent] = min(least[piece.parent], pressures[piece.unknown])
    for piece in pieces:
        if piece.unknown != NONE and volumes[piece.parent] > 0:
            pressures[piece.unknown] -= least[piece.parent]


@stage
def cavitate(
    vented: NDArray[np.bool_],
    tick: Tick,
    slack: float,
    surplus: Floats,
    pinned: NDArray[np.bool_],
    pressures: Floats,
) -> int:
    """One round of the active set method for the least pressure. Returns the unknowns it changed.

    That is vacuum; or the atmosphere's where air can come in, as at a plane. Water that is pulled
    harder, by more than `slack`, is pinned there and may tear. It is freed again if its `surplus`,
    the net flow into it, shows that it would be squeezed.
    """
    changed = 0
    for row in range(len(vented)):
        least = 0.0 if vented[row] else -tick.atmosphere
        pin = surplus[row] <= 0 if pinned[row] else pressures[row] < least - slack
        changed += pin != pinned[row]
        pinned[row], pressures[row] = pin, least if pin else pressures[row]
    return changed


@inline
def _backs_on_wall(pieces: Records, piece: Any, side: int) -> bool:
    """Whether a wall lies on that side of a piece, with no more than a sliver between."""
    if piece.open[side] < 0.5:
        return True
    beyond = pieces[piece.beyond[side]]
    return bool(beyond.area < 0.5 and beyond.open[side] < 0.5)


@stage
def let_air_in(pieces: Records, shore: Records, waters: int, pressures: Floats) -> None:
    """A film one cell thick cannot pull on its wall, since air would get in behind it.

    So it falls off a ceiling. The slivers between it and the wall let go with it.
    """
    for link in shore:
        up = link.wet == LOW
        water, air = pieces[link.low if up else link.high], pieces[link.high if up else link.low]
        least = 0.0 if air.pocket == NONE else pressures[waters + air.pocket]
        back = 2 * link.axis + (not up)
        if (
            water.suction == 0
            and pressures[water.unknown] < least
            and _backs_on_wall(pieces, water, back)
        ):
            pressures[water.unknown] = least
            for beyond in water.beyond:
                if beyond != NONE and pieces[beyond].unknown != NONE and pieces[beyond].area < 0.5:
                    row = pieces[beyond].unknown
                    pressures[row] = max(pressures[row], least)
