"""Stages that run one after another with no Python between.

A stage sweeps the interpreter out of the cache, so each return to it costs as much as a small one.
"""

import numpy as np
from numpy.typing import NDArray

from game.components import Columns, Floats, Records
from game.numerics.jit import kernel
from game.systems.force.field import ForceField
from game.systems.liquid import density_correction, particle_to_grid, velocity, viscosity
from game.systems.liquid.extrapolation import extrapolate
from game.systems.liquid.films import close_slits
from game.systems.liquid.grid_to_particle import find_blend
from game.systems.liquid.level_set import measure_fill, place_droplets, share_capacity
from game.systems.liquid.mesh import Mesh
from game.systems.liquid.ports import add_sources, place_ports
from game.systems.liquid.pressure import let_air_in
from game.systems.liquid.regions import Sorting, find_regions
from game.systems.liquid.tick import Tick


@kernel
def find_water(
    cut: Mesh,
    drops: Columns,
    ports: Records,
    traps: bool,
    places: Records,
    shares: Records,
    regions: Records,
    work: Sorting,
) -> tuple[int, int, int, int]:
    """Returns what `find_regions` does."""
    place_droplets(
        cut.grid, cut.chart, cut.cells, cut.pieces, cut.faces, drops, cut.homes, places, shares[0]
    )
    share_capacity(cut.cells, cut.arcs, cut.pieces, cut.faces, shares[1])
    measure_fill(cut.pieces, cut.faces, cut.links, shares[0], shares[1])
    place_ports(cut.grid, cut.chart, cut.cells, cut.pieces, cut.faces, ports)
    return find_regions(cut.grid, cut.cells, cut.pieces, cut.links, ports, traps, regions, work)


@kernel
def to_grid(
    drops: Columns,
    pressures: NDArray[np.float32],
    field: ForceField,
    places: Records,
    pieces: Records,
    links: Records,
    ports: Records,
    simple: NDArray[np.bool_],
    sums: Records,
) -> float:
    """Returns what `carry_to_links` does."""
    particle_to_grid.gather(drops, pressures, field, pieces, places, simple, sums)
    add_sources(pieces, ports)
    return particle_to_grid.carry_to_links(pieces, links, sums)


@kernel
def find_flows(
    cut: Mesh,
    sums: Records,
    patches: Records,
    waters: int,
    tick: Tick,
    pressures: Floats,
    flows: Records,
) -> None:
    """From the pressures. `patches` are the bodies'."""
    let_air_in(cut.pieces, cut.shore, waters, pressures)
    velocity.apply_pressure(cut.pieces, cut.faces, cut.links, sums, pressures, flows)
    close_slits(patches, cut.pieces, cut.faces, flows)
    velocity.differentiate(cut.pieces, viscosity.least_area(tick), flows)


@kernel
def finish_flows(
    cut: Mesh, sums: Records, tick: Tick, slip: Floats, corrections: Floats, flows: Records
) -> None:
    """Add a thin liquid's `slip`, and the drift and the swell, and carry all on into the air."""
    drift, swell = corrections[0], corrections[1]
    if tick.diffusion <= viscosity.THICK:
        viscosity.slow_pieces(cut.pieces, slip, flows)
    density_correction.apply_corrections(cut.pieces, cut.faces, cut.links, drift, swell, flows)
    find_blend(cut.pieces, sums, tick, flows)
    extrapolate(cut.pieces, cut.shore, flows)
