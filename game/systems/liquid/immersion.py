"""The rigid bodies in one tick of the liquid. It is imported only if the scene has some."""

import math

import numpy as np

from game.components import Floats, Records
from game.numerics.jit import kernel
from game.scene.params import Vec
from game.scene.scene import Scene
from game.storage.bodies import RigidBody
from game.storage.droplets import DropletTable
from game.storage.packing import packed
from game.storage.world import singleton, the
from game.systems.bodies.edges import Edges, packed_edges
from game.systems.bodies.eviction import evict
from game.systems.bodies.packing import packed_bodies
from game.systems.bodies.responses import Responses
from game.systems.bodies.shapes import turned
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.liquid import buoyancy, films
from game.systems.liquid.buoyancy import Outlines
from game.systems.liquid.conjugate_gradients import Equations, Graph
from game.systems.liquid.mesh import NONE, PATCH, SEGMENT, LiquidGrid, Mesh
from game.systems.liquid.multigrid import COUPLING, TIE
from game.systems.liquid.scratch import Scratch
from game.systems.liquid.tick import Tick

# Cells by which a solid's edges are moved in. That leaves a film between it and what it rests on,
# so that a sunken crate has its upthrust, and rising water lifts a stranded one.
_INSET = 0.04
_FILM_ERROR = 1e-3
_FILM_SPEED = 4.0  # times √(g · cell)
# Cells. An outline within one cell cuts nothing, so a smaller body is shown to the liquid at this
# radius, and takes its own share of the forces.
_LEAST_RADIUS = 0.72
_NO_PRESSURES = np.zeros(0)


@kernel
def _place_segments(
    grid: LiquidGrid,
    walls: Records,
    edges: Edges,
    outlines: Outlines,
    velocities: Floats,
    segments: Records,
) -> None:
    """The walls', and then the bodies'."""
    for index in range(len(walls)):
        segments[index] = walls[index]
    for index in range(len(outlines.owners)):
        segment = segments[len(walls) + index]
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


@kernel
def _meet(
    cut: Mesh,
    sums: Records,
    waters: int,
    tick: Tick,
    fall: Vec,
    outlines: Outlines,
    known: Floats,
    patches: Records,
    rows: films.Rows,
    room: Graph,
    inflow: Floats,
) -> tuple[int, int, int]:
    """Returns how many patches there are, and how many unknowns and couplings the films have."""
    pieces, faces, links = cut.pieces, cut.faces, cut.links
    found = buoyancy.find_patches(
        cut.grid, cut.segments, pieces, faces, sums, waters, tick, outlines, known, patches
    )
    count = films.number_films(patches[:found], pieces, faces, links, sums, outlines.bodies, rows)
    if not count:
        return found, 0, 0
    pairs = films.assemble(
        pieces, faces, links, rows, fall, room.ground[:count], room.couplings, room.places, inflow
    )
    return found, count, pairs


@packed(RigidBody, Scene)
def _outlines() -> Outlines:
    scene, edges, solver = the(Scene), packed_edges(), packed_bodies()
    assert scene.liquid is not None
    scale, bodies = 1 / (2 * scene.liquid.spacing), solver.records[: solver.ground]
    return Outlines(
        edges.segments["body"].copy(),
        edges.segments["solid"].copy(),
        np.minimum(edges.deepest, _INSET / scale),
        np.maximum(_LEAST_RADIUS / scale / bodies["radius"], 1.0),
        bodies,
        scene.liquid.density / (scale * scale),
    )


class Immersion:
    def __init__(self, grid: LiquidGrid, scratch: Scratch, responses: Responses) -> None:
        self._grid, self._scratch, self._responses = grid, scratch, responses
        self._edges, self._outlines = packed_edges(), _outlines()
        self._known, self._impulses, self._velocities = np.zeros((3, len(responses.bodies), 3))

    def with_edges(self, walls: Records) -> Records:
        """The walls' segments, and then the bodies'."""
        count = len(walls) + len(self._outlines.owners)
        self._walls, self._segments = walls, self._scratch.take("segments", SEGMENT, count)
        self._place()
        return self._segments

    def meet(self, cut: Mesh, sums: Records, waters: int, tick: Tick) -> None:
        """Find the bodies' faces, and give the films beside them their flow."""
        self._mesh, self._tick, scratch, field = cut, tick, self._scratch, self._responses.field
        patches = scratch.take("patches", PATCH, len(cut.faces))
        rows = scratch.take("film rows", np.int64, len(cut.pieces))
        room = Graph(
            scratch.at_least("film ground", float, len(cut.faces)),
            scratch.at_least("film couplings", COUPLING, len(cut.links)),
            scratch.at_least("film places", np.uint32, len(cut.faces)),
        )
        inflow = scratch.at_least("film inflow", float, len(cut.faces))
        fall = field.gravity_x * field.dt, field.gravity_y * field.dt
        given = cut, sums, waters, tick, fall, self._outlines
        found, count, pairs = _meet(*given, self._known, patches, rows, room, inflow)
        self.patches = patches[:found]
        if count:
            graph = Graph(room.ground[:count], room.couplings[:pairs], room.places[:count])
            potential = np.zeros(count)
            Equations(scratch.part("films"), graph).solve(inflow, potential, _FILM_ERROR)
            fastest = _FILM_SPEED * math.sqrt(field.gravity / self._grid.scale)
            films.add_flow(cut.links, rows, potential, fastest)

    def join(self, equations: Equations, sealed: Floats | None) -> None:
        """Make the bodies part of the pressure equations."""
        ties, roots = (
            self._scratch.take("ties", TIE, len(self.patches)),
            np.empty((len(self._known), 9)),
        )
        count = buoyancy.find_ties(
            self.patches, self._responses.records, self._outlines, roots, ties
        )
        ties = ties[:count]
        if sealed is not None:
            pieces, in_order = self._mesh.pieces, ties.take(ties["body"].argsort(kind="stable"))
            groups = pieces["parent"][pieces["unknown"] != NONE]
            buoyancy.unseal(in_order, groups, sealed, np.zeros(len(sealed)))
        equations.tie(ties, len(self._known))

    def press(self, pressures: Floats = _NO_PRESSURES) -> None:
        """Move the faces as the bodies would under these pressures, and what else is known."""
        given = self.patches, self._responses.records, self._known, pressures
        buoyancy.move_faces(*given, self._impulses, self._velocities, self._mesh.faces)

    def shear(self, flows: Records, changes: Floats) -> None:
        cut = self._mesh
        parts = self.patches, cut.pieces, cut.faces, flows, changes, self._tick, self._outlines
        buoyancy.add_shear(*parts, np.zeros((len(self._known), 4)), self._known)

    def finish(self, pressures: Floats) -> None:
        """Hand the bodies their loads, and move their segments as they then will."""
        self.press(pressures)
        added = np.zeros(len(self._known))
        buoyancy.estimate_added_mass(
            self.patches, self._mesh.pieces, self._mesh.faces, self._outlines, self._grid, added
        )
        self._responses.load(self._impulses, self._velocities, added)
        self._place()

    def _place(self) -> None:
        bodies = self._edges, self._outlines, self._velocities
        _place_segments(self._grid, self._walls, *bodies, self._segments)


def immerse(
    table: DropletTable,
    grid: LiquidGrid,
    static: StaticColliders,
    walls: KinematicWalls,
) -> Immersion:
    responses = Responses(static, walls)
    evict(table.live(), static, walls)
    return Immersion(grid, singleton(Scratch), responses)
