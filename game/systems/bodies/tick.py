"""What the two systems do in a tick. It is imported only once a scene has a body."""

from game.components import DRAINED, ESCAPED
from game.numerics.arena import arena_in
from game.numerics.scratch import Scratch
from game.scene.scene import Scene
from game.storage.bodies import Contacts
from game.storage.droplets import moving_droplets
from game.storage.world import singleton, the
from game.systems.bodies import edges, eviction, packing
from game.systems.bodies.bypass import room_for_bypass
from game.systems.bodies.contacts import Walls
from game.systems.bodies.impacts import sweep_near_bodies
from game.systems.bodies.soft_step import Constraints
from game.systems.bodies.solver import BodySolver
from game.systems.collision.colliders import static_colliders
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.recoil import Recoil
from game.systems.force.system import tick_forces
from game.systems.kinematics import PosedWalls


class _TickConstraints:
    """The contacts and joints as BodySystem left them in this tick."""

    system: Constraints


def move_bodies() -> None:
    posed, static = singleton(PosedWalls), static_colliders()
    packing.make_room_for_walls(len(posed.walls.records))
    bodies, joints = packing.packed_bodies(), packing.packed_joints()
    if the(Scene).liquid is None and bodies.records["fresh"].any():  # liquid does so itself
        for _, drops in moving_droplets():
            eviction.evict(drops, static, posed.walls)
    walls = Walls(static, posed.walls, bodies.ground)
    singleton(_TickConstraints).system = singleton(BodySolver).tick(
        bodies, joints, singleton(Contacts), walls, *packing.surroundings()
    )
    if any(len(drops.x) for _, drops in moving_droplets()):
        posed.walls = edges.with_bodies(posed.walls, bodies.records, moving=True)


def take_hits() -> None:
    system, liquid = singleton(_TickConstraints).system, the(Scene).liquid
    mass = liquid.density * liquid.spacing * liquid.spacing if liquid else 0.0
    least = edges.LEAST_RADIUS * liquid.spacing if liquid else 0.0
    for table, drops in moving_droplets():
        if len(drops.x):
            recoil = Recoil.of(system.bodies, least)
            walls = KinematicWalls(*singleton(PosedWalls).walls[:-1], recoil)
            field, static = tick_forces(table), static_colliders()
            arena = arena_in(singleton(Scratch), room_for_bypass(len(walls.records)))
            args = table.clock.elapsed, field, static, walls, system, mass
            table.ending |= bool(sweep_near_bodies(arena, drops, *args) & (DRAINED | ESCAPED))
