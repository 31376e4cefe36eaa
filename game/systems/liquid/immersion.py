"""The rigid bodies in one tick of the liquid. It is imported only if the scene has some."""

import math

import numpy as np

from game.components import Floats, Records
from game.numerics.scratch import Scratch
from game.scene.scene import Scene
from game.storage.bodies import RigidBody
from game.storage.droplets import DropletTable
from game.storage.packing import packed
from game.storage.world import singleton, the
from game.systems.bodies.edges import packed_edges
from game.systems.bodies.eviction import evict
from game.systems.bodies.packing import packed_bodies
from game.systems.bodies.responses import Responses
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.liquid import body_stages, buoyancy
from game.systems.liquid.body_stages import Loads
from game.systems.liquid.buoyancy import Outlines
from game.systems.liquid.conjugate_gradients import Equations
from game.systems.liquid.films import Films
from game.systems.liquid.mesh import NONE, PATCH, SEGMENT, LiquidGrid, Mesh
from game.systems.liquid.multigrid import COUPLING, TIE
from game.systems.liquid.tick import Tick

# Cells by which a solid's edges are moved in. That leaves a film between it and what it rests on,
# so that a sunken crate has its upthrust, and rising water lifts a stranded one.
_INSET = 0.04
_FILM_SPEED = 4.0  # times √(g · cell)
# Cells. An outline within one cell cuts nothing, so a smaller body is shown to the liquid at this
# radius, and takes its own share of the forces.
_LEAST_RADIUS = 0.72
_NO_PRESSURES = np.zeros(0)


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
        self._grid, self._scratch, self._field = grid, scratch, responses.field
        self._edges, self._outlines = packed_edges(), _outlines()
        self._loads = Loads(responses.records, np.zeros((3, len(responses.records), 3)))

    def with_edges(self, walls: Records) -> Records:
        """The walls' segments, and then the bodies'."""
        segments = self._scratch.take("segments", SEGMENT, len(walls) + len(self._outlines.owners))
        body_stages.begin(self._grid, walls, self._edges, self._outlines, self._loads, segments)
        return segments

    def join(
        self,
        cut: Mesh,
        sums: Records,
        waters: int,
        tick: Tick,
        equations: Equations,
        sealed: Floats | None,
    ) -> None:
        """Give the films their flow, and make the bodies part of the pressure equations."""
        self._mesh, self._tick, scratch, field = cut, tick, self._scratch, self._field
        count, room = len(self._loads.responses), scratch.at_least
        films = Films(
            room("film rows", np.int32, len(cut.pieces)),
            room("film links", np.int32, len(cut.links)),
            room("film couplings", COUPLING, len(cut.links)),
            scratch.rows("film vectors", 5, len(cut.faces)),
        )
        patches, ties = room("patches", PATCH, len(cut.faces)), room("ties", TIE, len(cut.faces))
        fall = field.gravity_x * field.dt, field.gravity_y * field.dt
        fastest = _FILM_SPEED * math.sqrt(field.gravity / self._grid.scale)
        given = cut, sums, waters, tick, fall, fastest, self._outlines, self._loads
        found, tied = body_stages.join(*given, films, np.empty((count, 9)), patches, ties)
        self.patches, ties = patches[:found], ties[:tied]
        if sealed is not None:
            groups = cut.pieces["parent"][cut.pieces["unknown"] != NONE]
            in_order = ties.take(ties["body"].argsort(kind="stable"))
            buoyancy.unseal(in_order, groups, sealed, np.zeros(len(sealed)))
        equations.tie(ties, count)

    def press(self, pressures: Floats = _NO_PRESSURES) -> None:
        """Move the faces as the bodies would under these pressures, and what else is known."""
        body_stages.press(self.patches, pressures, self._loads, self._mesh.faces)

    def shear(self, flows: Records, changes: Floats) -> None:
        cut, known = self._mesh, self._loads.sums[body_stages.KNOWN]
        parts = self.patches, cut.pieces, cut.faces, flows, changes, self._tick, self._outlines
        buoyancy.add_shear(*parts, np.zeros((len(known), 4)), known)

    def finish(self, pressures: Floats) -> None:
        """Hand the bodies their loads, and move their segments as they then will."""
        bodies = self._edges, self._outlines, self._loads, np.zeros(len(self._loads.responses))
        body_stages.finish(self._mesh, self.patches, pressures, self._tick.dt, *bodies)


def immerse(
    table: DropletTable,
    grid: LiquidGrid,
    static: StaticColliders,
    walls: KinematicWalls,
) -> Immersion:
    scratch = singleton(Scratch)
    responses = Responses(static, walls, scratch)
    evict(table.live(), static, walls)
    return Immersion(grid, scratch, responses)
