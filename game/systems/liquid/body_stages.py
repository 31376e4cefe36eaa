"""The bodies' stages of a tick, joined as those in stages.py are."""

from typing import NamedTuple

from game.components import Floats, Records
from game.numerics.jit import inline, kernel, routine
from game.scene.params import Vec
from game.systems.bodies.edges import Edges
from game.systems.bodies.responses import load_bodies
from game.systems.bodies.shapes import turned
from game.systems.liquid import buoyancy
from game.systems.liquid.buoyancy import Outlines
from game.systems.liquid.films import Films, carry_films
from game.systems.liquid.mesh import LiquidGrid, Mesh
from game.systems.liquid.tick import Tick

KNOWN, IMPULSES, VELOCITIES = range(3)


class Loads(NamedTuple):
    responses: Records
    # For each body: the impulse that no unknown gives, its whole impulse, and its velocity.
    sums: Floats


@routine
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
        segment.dx, segment.dy = (bx - ax) * grid.scale, (by - ay) * grid.scale
        vx, vy, omega = velocities[owner, 0], velocities[owner, 1], velocities[owner, 2]
        segment.u, segment.v = vx - omega * ay, vy + omega * ax
        segment.end_u, segment.end_v = vx - omega * by, vy + omega * bx
        # Coulomb friction in the wall layer would slow the water and give the body nothing.
        segment.friction, segment.mover, segment.plane = 0.0, index, False
        segment.solid = outlines.solid[index] != 0 and scale == 1


@inline
def _press(patches: Records, pressures: Floats, loads: Loads, faces: Records) -> None:
    known, impulses, velocities = loads.sums[KNOWN], loads.sums[IMPULSES], loads.sums[VELOCITIES]
    buoyancy.move_faces(patches, loads.responses, known, pressures, impulses, velocities, faces)


@kernel
def begin(
    grid: LiquidGrid,
    walls: Records,
    edges: Edges,
    outlines: Outlines,
    loads: Loads,
    segments: Records,
) -> None:
    for index in range(len(walls)):
        segments[index] = walls[index]
    _place_segments(grid, edges, outlines, loads.sums[VELOCITIES], segments)


@kernel
def join(
    cut: Mesh,
    sums: Records,
    waters: int,
    tick: Tick,
    fall: Vec,
    fastest: float,
    outlines: Outlines,
    loads: Loads,
    films: Films,
    roots: Floats,
    patches: Records,
    ties: Records,
) -> tuple[int, int]:
    """Returns how many patches and ties there are. The faces then move as under no pressure."""
    known = loads.sums[KNOWN]
    found = buoyancy.find_patches(
        cut.grid, cut.segments, cut.pieces, cut.faces, sums, waters, tick, outlines, known, patches
    )
    carry_films(cut, patches[:found], sums, outlines.bodies, fall, fastest, films)
    _press(patches[:found], films.vectors[0][:0], loads, cut.faces)
    return found, buoyancy.find_ties(patches[:found], loads.responses, outlines, roots, ties)


@kernel
def press(patches: Records, pressures: Floats, loads: Loads, faces: Records) -> None:
    _press(patches, pressures, loads, faces)


@kernel
def finish(
    cut: Mesh,
    patches: Records,
    pressures: Floats,
    dt: float,
    edges: Edges,
    outlines: Outlines,
    loads: Loads,
    added: Floats,
) -> None:
    """`added` starts as zeros."""
    _press(patches, pressures, loads, cut.faces)
    buoyancy.estimate_added_mass(patches, cut.pieces, cut.faces, outlines, cut.grid, added)
    impulses, velocities = loads.sums[IMPULSES], loads.sums[VELOCITIES]
    load_bodies(loads.responses, impulses, velocities, added, dt, outlines.bodies)
    _place_segments(cut.grid, edges, outlines, velocities, cut.segments)
