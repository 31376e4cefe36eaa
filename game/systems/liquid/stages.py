"""From the mesh to the flow through it, in one kernel.

A stage sweeps the interpreter out of the cache, so each return to it costs as much as a small one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Columns, Records
from game.numerics.arena import Arena, take, zeros
from game.numerics.jit import inline, kernel
from game.systems.force.field import ForceField
from game.systems.liquid.air_pockets import POCKET, inherit, leave_markers
from game.systems.liquid.level_set import measure_fill
from game.systems.liquid.mesh import LINK, SUMS, Mesh, Places, WetMesh
from game.systems.liquid.particle_to_grid import carry_to_links, gather
from game.systems.liquid.ports import add_sources, place_ports
from game.systems.liquid.projection import project, projection_of
from game.systems.liquid.regions import REGION, find_regions
from game.systems.liquid.tick import Tick

# Where the two lists of wet droplets stop and start, and how many markers there are.
Counts = tuple[int, int, int]


class Given(NamedTuple):
    drops: Columns
    pressures: NDArray[np.float32]  # Pa, of each droplet in the last tick
    field: ForceField
    tick: Tick
    ports: Records
    markers: Records  # of the last tick's pockets


class Results(NamedTuple):
    wet: Records  # see `gather`
    flows: Records
    markers: Records


def room_for(cut: Mesh, given: Given) -> int:
    """Bytes: more than the stages ever take from their arena at once."""
    records = len(cut.pieces) + len(cut.apertures) // 2 + len(cut.faces)
    return 1024 * (records + 16) + 16 * (len(given.pressures) + len(given.markers) + cut.grid.rows)


@inline
def find_water(arena: Arena, cut: Mesh, given: Given, wet: Records) -> tuple[WetMesh, int, int]:
    """Returns it, and what `gather` does."""
    pieces, ports, tick = cut.pieces, given.ports, given.tick
    rows, links = take(arena, np.uint32, len(pieces)), take(arena, LINK, len(cut.apertures))
    regions, within = take(arena, REGION, len(pieces)), take(arena, np.float32, (2, len(wet)))
    places = Places(take(arena, np.int32, len(wet)), within[0], within[1])
    measure_fill(arena, cut, given.drops, places)
    place_ports(cut.grid, cut.chart, cut.cells, pieces, cut.faces, ports)
    traps = tick.atmosphere > 0
    waters, trapped, stop, shore = find_regions(arena, cut, ports, traps, regions, rows, links)

    sums, pockets = zeros(arena, SUMS, len(pieces)), zeros(arena, POCKET, trapped)
    front, back = gather(
        arena, given.drops, given.pressures, given.field, pieces, places, sums, wet
    )
    add_sources(pieces, ports)
    kick = carry_to_links(pieces, links[:stop], sums)
    water = WetMesh(
        rows[:waters], links[:stop], links[:shore], links[shore:stop], sums, pockets, kick
    )
    if trapped:
        inherit(arena, cut, water, regions, given.markers, tick)
    return water, front, back


@kernel
def find_flow(arena: Arena, cut: Mesh, given: Given, results: Results) -> Counts:
    water, front, back = find_water(arena, cut, given, results.wet)
    if not len(water.rows):
        return front, back, 0
    step = projection_of(arena, cut, water, given.ports, given.tick)
    project(arena, step, None, None, results.flows)
    return front, back, leave_markers(cut, water, step.pressures, given.tick, results.markers)
