"""The kernels of a tick that has bodies. stages.py has those of one that has none."""

import math

import numpy as np

from game.components import Floats, Records
from game.numerics.arena import Arena, give_back, take, taken, zeros
from game.numerics.jit import inline, kernel, stage
from game.systems.bodies.edges import Edges
from game.systems.bodies.responses import find_responses, load_bodies
from game.systems.bodies.shapes import turned
from game.systems.bodies.soft_step import Constraints
from game.systems.force.field import ForceField
from game.systems.liquid import buoyancy
from game.systems.liquid.air_pockets import leave_markers
from game.systems.liquid.buoyancy import Immersed, Outlines
from game.systems.liquid.conjugate_gradients import couple
from game.systems.liquid.films import carry_films
from game.systems.liquid.grains import load_grains, mark_grains
from game.systems.liquid.mesh import PATCH, LiquidGrid, Mesh, WetMesh
from game.systems.liquid.multigrid import TIE
from game.systems.liquid.projection import project, projection_of
from game.systems.liquid.stages import Counts, Given, Results, find_water

_FILM_SPEED = 4.0  # times √(g · cell)
_OFF_GRID = -10.0  # cells


@stage
def _place_segments(
    grid: LiquidGrid,
    edges: Edges,
    outlines: Outlines,
    velocities: Floats,
    segments: Records,
) -> None:
    """The bodies' are the last of the segments."""
    first = len(segments) - len(outlines.owners)
    for index in range(len(outlines.owners)):
        segment = segments[first + index]
        owner, inset = outlines.owners[index], outlines.insets[index]
        body, ends, mitres = outlines.bodies[owner], edges.ends[index], edges.mitres[index]
        ax, ay = ends[0] + inset * mitres[0], ends[1] + inset * mitres[1]
        bx, by = ends[2] + inset * mitres[2], ends[3] + inset * mitres[3]
        scale = outlines.scales[owner]
        ax, ay, bx, by = scale * ax, scale * ay, scale * bx, scale * by
        if not body.round:
            (ax, ay), (bx, by) = turned(body, ax, ay), turned(body, bx, by)
        segment.x = (body.x + ax - grid.left) * grid.scale
        segment.y = (body.y + ay - grid.bottom) * grid.scale
        if body.grain:
            segment.x = segment.y = _OFF_GRID
        segment.dx, segment.dy = (bx - ax) * grid.scale, (by - ay) * grid.scale
        vx, vy, omega = velocities[owner, 0], velocities[owner, 1], velocities[owner, 2]
        segment.u, segment.v = vx - omega * ay, vy + omega * ax
        segment.end_u, segment.end_v = vx - omega * by, vy + omega * bx
        # Coulomb friction in the wall layer would slow the water and give the body nothing.
        segment.friction, segment.mover, segment.plane = 0.0, index, False
        segment.loose = outlines.loose[index]
        segment.solid = outlines.solid[index] != 0 and scale == 1


@kernel
def prepare(
    arena: Arena,
    system: Constraints,
    field: ForceField,
    responses: Records,
    grid: LiquidGrid,
    walls: Records,
    edges: Edges,
    outlines: Outlines,
    segments: Records,
) -> None:
    """Find the responses, and list the walls' segments and then the bodies', as if at rest."""
    find_responses(arena, system, field, responses)
    mark_grains(grid, walls, outlines)
    for index in range(len(walls)):
        segments[index] = walls[index]
    at_rest = zeros(arena, np.float64, (len(outlines.bodies), 3))
    _place_segments(grid, edges, outlines, at_rest, segments)


@inline
def _immerse(
    arena: Arena, cut: Mesh, water: WetMesh, given: Given, outlines: Outlines, responses: Records
) -> Immersed:
    """Give the films their flow. The faces then move as under no pressure."""
    sums = zeros(arena, np.float64, (3, len(responses), 3))
    patches = take(arena, PATCH, len(cut.faces))
    found = buoyancy.find_patches(cut, water, given.tick, outlines, sums[0], patches)
    bodies = Immersed(outlines, patches[:found], responses, sums[0], sums[1], sums[2])

    mark, x, y, dt = taken(arena), given.field.gravity_x, given.field.gravity_y, given.field.dt
    fastest = _FILM_SPEED * math.sqrt(math.sqrt(x * x + y * y) / cut.grid.scale)
    carry_films(arena, cut, water, bodies.patches, outlines.bodies, (x * dt, y * dt), fastest)
    give_back(arena, mark)
    buoyancy.move_faces(bodies, outlines.scales[:0], cut.faces)
    return bodies


@kernel
def find_flow_round_bodies(
    arena: Arena,
    cut: Mesh,
    given: Given,
    results: Results,
    edges: Edges,
    outlines: Outlines,
    responses: Records,
) -> Counts:
    """It hands the bodies their loads too, and moves their segments as they then will."""
    water, front, back = find_water(arena, cut, given, results.wet)
    if not len(water.rows):
        return front, back, 0
    step = projection_of(arena, cut, water, given.ports, given.tick)
    bodies = _immerse(arena, cut, water, given, outlines, responses)
    ties = take(arena, TIE, len(bodies.patches))
    tied = buoyancy.find_ties(arena, bodies, ties)
    if len(step.sealed):
        buoyancy.unseal(arena, ties[:tied], cut.pieces, water.rows, step.sealed)
    coupled = couple(arena, step.equations, ties[:tied], len(responses))
    project(arena, step, bodies, coupled, results.flows)

    buoyancy.move_faces(bodies, step.pressures, cut.faces)
    added = zeros(arena, np.float64, len(responses))
    buoyancy.estimate_added_mass(bodies, cut, added)
    load_bodies(
        responses, bodies.impulses, bodies.velocities, added, given.tick.dt, outlines.bodies
    )
    load_grains(cut, results.flows, outlines, given.tick.dt)
    _place_segments(cut.grid, edges, outlines, bodies.velocities, cut.segments)
    return front, back, leave_markers(cut, water, step.pressures, given.tick, results.markers)
