"""The solves of one tick: pressure, viscosity and the density correction."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats, Records
from game.numerics.arena import Arena, give_back, take, taken, zeros
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine, stage
from game.systems.liquid import buoyancy, density_correction, pressure, velocity, viscosity
from game.systems.liquid.buoyancy import Immersed
from game.systems.liquid.conjugate_gradients import (
    Equations,
    equations_of,
    find_residual,
    pin,
    solve,
)
from game.systems.liquid.density_correction import CORRECTION
from game.systems.liquid.extrapolation import extrapolate
from game.systems.liquid.films import close_slits
from game.systems.liquid.grid_to_particle import find_blend
from game.systems.liquid.mesh import Mesh, WetMesh
from game.systems.liquid.multigrid import Coupled
from game.systems.liquid.tick import Tick

# The error left in the velocity, as a share of what a tick's forces put there and of how roughly
# the water is squeezed. The next tick takes it up, but in still water more would show as a tremble.
_STILL_ERROR, _ROUGH_ERROR = 2e-3, 0.03
_FINEST_ERROR = 1e-6  # of the pressure: about what single precision holds
_SWELL_ERROR, _DRIFT_ERROR = 0.25, 0.1  # of each
_CAVITATION_ROUNDS = 4  # the rest is left to later ticks


class Projection(NamedTuple):
    mesh: Mesh
    water: WetMesh
    ports: Records
    tick: Tick
    equations: Equations
    pressures: Floats
    vented: NDArray[np.bool_]
    sealed: Floats  # the volumes from `find_sealed`, or none if there is no such water


@inline
def projection_of(
    arena: Arena, cut: Mesh, water: WetMesh, ports: Records, tick: Tick
) -> Projection:
    pressures = zeros(arena, np.float64, len(water.rows) + len(water.pockets))
    vented = take(arena, np.bool_, len(water.rows))
    volumes = take(arena, np.float64, len(cut.pieces))
    graph = pressure.assemble(arena, cut.pieces, water, tick, vented)
    sealed = len(volumes) if pressure.find_sealed(arena, cut.pieces, water, graph, volumes) else 0
    equations = equations_of(arena, graph, False)
    return Projection(cut, water, ports, tick, equations, pressures, vented, volumes[:sealed])


@inline
def _may_tear(pinned: NDArray[np.bool_], pressures: Floats, slack: float) -> tuple[bool, bool]:
    """Whether any water is pinned, and whether any is pulled."""
    pins = pulled = False
    for row in range(len(pressures)):
        pins |= pinned[row]
        pulled |= pressures[row] <= -slack
    return pins, pulled


@inline
def _find_pressures(arena: Arena, step: Projection, ties: Coupled | None, earlier: int) -> None:
    """It goes on from the result of any `earlier` projections of this tick."""
    pieces, tick, equations, pressures = step.mesh.pieces, step.tick, step.equations, step.pressures
    mark, kick, graph = taken(arena), step.water.kick, equations.graph
    inflow, lack = take(arena, np.float64, len(pressures)), take(arena, np.float64, len(pressures))
    squeeze = pressure.find_inflow(step.mesh, step.water, step.ports, tick, inflow)
    pressure.balance(arena, pieces, step.sealed, inflow)
    slack = kick + squeeze  # about one cell's head
    rough = squeeze * squeeze / slack if squeeze else 0.0
    enough = (_STILL_ERROR * kick + _ROUGH_ERROR * rough) * math.sqrt(len(step.water.rows))
    for attempt in range(_CAVITATION_ROUNDS + 1):
        if earlier + attempt:
            find_residual(arena, graph, ties, inflow, pressures, lack)
        wanted = lack if earlier + attempt else inflow
        solve(equations, ties, wanted, pressures, _FINEST_ERROR, enough)
        pressure.set_gauge(arena, pieces, step.sealed, pressures)
        pins, pulled = _may_tear(equations.pinned, pressures, slack)
        if attempt == _CAVITATION_ROUNDS or not (pins or pulled):
            break
        if pins:
            find_residual(arena, graph, ties, inflow, pressures, lack)
        if not pressure.cavitate(step.vented, tick, slack, lack, equations.pinned, pressures):
            break
        pin(equations, ties)
    for row in range(len(pressures)):
        pressures[row] = max(pressures[row], -tick.atmosphere)
    give_back(arena, mark)


@routine
def _find_flows(
    arena: Arena,
    step: Projection,
    bodies: Immersed | None,
    ties: Coupled | None,
    earlier: int,
    flows: Records,
) -> None:
    cut, water, pressures = step.mesh, step.water, step.pressures
    _find_pressures(arena, step, ties, earlier)
    if bodies is not None:
        buoyancy.move_faces(bodies, pressures, cut.faces)
    pressure.let_air_in(cut.pieces, water.shore, len(water.rows), pressures)
    velocity.apply_pressure(arena, cut, water, pressures, flows)
    if bodies is not None:
        close_slits(bodies.patches, cut.pieces, cut.faces, flows)
    velocity.differentiate(cut.pieces, water.rows, viscosity.least_area(step.tick), flows)


@inline
def _find_potentials(
    arena: Arena,
    step: Projection,
    ties: Coupled | None,
    flows: Records,
    drift: Floats,
    swell: Floats,
) -> None:
    """Those of the two corrections, which start as zeros."""
    pieces, water, equations = step.mesh.pieces, step.water, step.equations
    wanted = take(arena, np.float64, (2, len(drift)))
    density_correction.find_excess(pieces, water, equations.pinned, step.tick, flows, wanted)
    for row in range(2):
        pressure.balance(arena, pieces, step.sealed, wanted[row])
    enough = _STILL_ERROR * water.kick * math.sqrt(len(water.rows))
    solve(equations, None, wanted[0], drift, _DRIFT_ERROR, 0.0)  # it moves no body
    solve(equations, ties, wanted[1], swell, _SWELL_ERROR, enough)


@stage
def _finish_flows(
    cut: Mesh,
    water: WetMesh,
    tick: Tick,
    slip: Floats,
    swell: Floats,
    corrections: Records,
    flows: Records,
) -> None:
    """In one pass, since the flows do not fit the cache."""
    for row in range(len(water.rows)):
        index = water.rows[row]
        piece, flow = cut.pieces[index], flows[index]
        if tick.diffusion <= viscosity.THICK:
            viscosity.slow_piece(flow, slip, row)
        density_correction.apply_correction(piece, cut.faces, corrections[row], flow)
        flow.pressure += swell[row]
        find_blend(piece, water.sums[index], tick, flow)


@inline
def project(
    arena: Arena, step: Projection, bodies: Immersed | None, ties: Coupled | None, flows: Records
) -> None:
    """Make the droplets' velocity incompressible, and leave the result in `flows`."""
    cut, water, tick, pressures = step.mesh, step.water, step.tick, step.pressures
    _find_flows(arena, step, bodies, ties, plain(0), flows)

    # After a projection, so that the walls do not grip the fall which the pressure undoes.
    slip, thick = take(arena, np.float64, (2, len(water.rows))), tick.diffusion > viscosity.THICK
    viscosity.find_slip(arena, cut, water, step.equations.graph.places, flows, tick, slip)
    if bodies is not None:
        buoyancy.add_shear(arena, bodies, cut, flows, slip, tick)
    if thick:
        viscosity.slow_links(water.links, slip)
        if bodies is not None:
            buoyancy.move_faces(bodies, pressures[:0], cut.faces)
        _find_flows(arena, step, bodies, ties, plain(1), flows)

    drift = zeros(arena, np.float64, len(pressures))
    swell = zeros(arena, np.float64, len(pressures))
    _find_potentials(arena, step, ties, flows, drift, swell)
    corrections = zeros(arena, CORRECTION, len(water.rows))
    density_correction.sum_corrections(water, drift, swell, corrections)
    _finish_flows(cut, water, tick, slip, swell, corrections, flows)
    extrapolate(cut.pieces, water.shore, flows)
    for row in range(len(pressures)):
        pressures[row] += swell[row]
