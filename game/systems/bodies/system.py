"""The bodies' places in the schedule. Both systems are there only while a scene has a body."""

from typing import TYPE_CHECKING

import esper

from game.components import DRAINED, ESCAPED
from game.scene.scene import Scene
from game.storage.bodies import Contacts
from game.storage.droplets import moving_droplets
from game.storage.world import singleton, the
from game.systems.collision.colliders import static_colliders
from game.systems.force.system import tick_forces
from game.systems.kinematics import PosedWalls

if TYPE_CHECKING:
    from game.systems.bodies.soft_step import Constraints


class _TickConstraints:
    """The contacts and joints as BodySystem left them in this tick."""

    system: "Constraints"


class BodySystem(esper.Processor):
    """Moves the bodies, and adds their edges to the kinematic walls that droplets meet."""

    def process(self) -> None:
        from game.systems.bodies import edges, eviction, packing
        from game.systems.bodies.contacts import Walls
        from game.systems.bodies.solver import BodySolver

        posed, static = singleton(PosedWalls), static_colliders()
        packing.make_room_for_walls(len(posed.walls.records))
        bodies, joints = packing.packed_bodies(), packing.packed_joints()
        if bodies.records["fresh"].any() and the(Scene).liquid is None:  # liquid does so itself
            for table, _ in moving_droplets():
                eviction.evict(table.live(), static, posed.walls)
        walls = Walls(static, posed.walls, bodies.ground)
        singleton(_TickConstraints).system = singleton(BodySolver).tick(
            bodies, joints, singleton(Contacts), walls, *packing.surroundings()
        )
        if any(len(table) for table, _ in moving_droplets()):
            posed.walls = edges.with_bodies(posed.walls, bodies.records, moving=True)


class ImpactSystem(esper.Processor):
    """Sweeps the droplets that are near a body, and gives the body each hit's impulse."""

    def process(self) -> None:
        from game.systems.bodies.bypass import move_clear_liquid
        from game.systems.bodies.impacts import sweep_near_bodies
        from game.systems.collision.recoil import Recoil

        system = singleton(_TickConstraints).system
        liquid = the(Scene).liquid
        mass = liquid.density * liquid.spacing * liquid.spacing if liquid else 0.0
        for table, drops in moving_droplets():
            if rows := len(table):
                walls = singleton(PosedWalls).walls._replace(recoil=Recoil.of(system.bodies))
                field, static = tick_forces(table), static_colliders()
                if liquid:
                    move_clear_liquid(drops, field.dt, static, walls)
                args = table.clock.elapsed, field, static, walls, system, mass
                table.ending |= bool(sweep_near_bodies(drops, rows, *args) & (DRAINED | ESCAPED))
