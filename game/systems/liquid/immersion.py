"""The rigid bodies in one tick of the liquid. It is imported only if the scene has some."""

import numpy as np
from numpy.typing import NDArray

from game.components import Columns, Records
from game.numerics.arena import arena_in
from game.numerics.scratch import Scratch
from game.scene.items import Body
from game.scene.scene import Scene
from game.storage.bodies import Grip, JointState, RigidBody
from game.storage.packing import packed, pairs_by_name
from game.storage.world import singleton, the
from game.systems.bodies.edges import LEAST_RADIUS, packed_edges
from game.systems.bodies.eviction import evict
from game.systems.bodies.mobility import RESPONSE
from game.systems.bodies.packing import packed_bodies, packed_joints, surroundings
from game.systems.bodies.responses import room_for_trial, system_for_trial
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.liquid import body_stages
from game.systems.liquid.buoyancy import Outlines
from game.systems.liquid.mesh import SEGMENT, LiquidGrid, Mesh
from game.systems.liquid.stages import Counts, Given, Results, room_for

# Cells by which a solid's edges are moved in. That leaves a film between it and what it rests on,
# so that a sunken crate has its upthrust, and rising water lifts a stranded one.
_INSET = 0.04
_BODY_ROOM = 1024  # bytes of the arena


def _loose() -> NDArray[np.bool_]:
    """The bodies that are one convex shape on no joint. The film round one lets the air by."""
    solver, joints = packed_bodies(), packed_joints().records
    shapes = np.bincount(solver.shapes.records["body"][:-1], minlength=solver.ground)
    free = np.isin(np.arange(solver.ground), [joints["a"], joints["b"]], invert=True)
    return np.asarray((shapes == 1) & free)


@packed(RigidBody, JointState, Grip, Scene)
def _outlines() -> Outlines:
    scene, edges, solver = the(Scene), packed_edges(), packed_bodies()
    assert scene.liquid is not None
    scale, bodies = 1 / (2 * scene.liquid.spacing), solver.records[: solver.ground]
    owners = edges.segments["body"].copy()
    return Outlines(
        owners,
        edges.segments["solid"].copy(),
        np.bincount(owners)[owners] * (_loose()[owners] & (edges.deepest > 0)),
        np.minimum(edges.deepest, _INSET / scale),
        np.maximum(LEAST_RADIUS * scene.liquid.spacing / bodies["radius"], 1.0),
        np.array([item.geometry.area for _, item in pairs_by_name(RigidBody, Body)]),
        bodies,
        scene.liquid.density / (scale * scale),
    )


class Immersion:
    """`segments` are the walls' and then the bodies'."""

    def __init__(
        self,
        drops: Columns,
        grid: LiquidGrid,
        static: StaticColliders,
        moving: KinematicWalls,
        walls: Records,
    ) -> None:
        scratch, field = singleton(Scratch), surroundings()[0]
        system = system_for_trial(static, moving, field.dt)
        edges, outlines = self._edges, self._outlines = packed_edges(), _outlines()
        self._responses = scratch.zeros("responses", RESPONSE, system.ground)
        self.segments = scratch.take("segments", SEGMENT, len(walls) + len(outlines.owners))
        arena = arena_in(scratch, room_for_trial(system) + _BODY_ROOM * system.ground)
        given = grid, walls, edges, outlines, self.segments
        body_stages.prepare(arena, system, field, self._responses, *given)
        evict(drops, static, moving)

    def find_flow(self, scratch: Scratch, cut: Mesh, given: Given, results: Results) -> Counts:
        arena = arena_in(scratch, room_for(cut, given) + _BODY_ROOM * len(self._responses))
        bodies = self._edges, self._outlines, self._responses
        return body_stages.find_flow_round_bodies(arena, cut, given, results, *bodies)
