"""What the editor, the lab and the replays ask of a simulation. No question changes the run."""

import math
from typing import Any

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import (
    CANDIDATE,
    DRAINED,
    ESCAPED,
    WET,
    Clock,
    Columns,
    DrainCounts,
    Emitter,
    Floats,
    KinematicMove,
    Rotor,
    WallOutline,
)
from game.engine import readings
from game.engine.frame import Catch, catch_of, wall_pose
from game.engine.probes import ProbeReading, probe_readings
from game.engine.simulation import Simulation
from game.numerics.integrators import Pull
from game.scene.items import DEFAULT_MASS, Droplet
from game.scene.params import Box, Vec
from game.storage.bodies import RigidBody
from game.storage.droplets import DropletTable, Pools
from game.storage.emitters import emitter_arrays
from game.storage.packing import by_name
from game.systems.bodies import readings as bodies
from game.systems.bodies.readings import body_records
from game.systems.collision.colliders import kinematic_segments, static_colliders
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.system import collide
from game.systems.force import field as forces
from game.systems.kinematics import posed

_MOST_POINTS = 400  # a longer trace takes longer steps than the scene's ticks
_TOUCHING = 1e-5  # m


def columns(sim: Simulation) -> Columns:
    """Views of the live rows, good until the next tick or edit."""
    return sim.entities.table.watch()


def pools(sim: Simulation) -> Pools:
    return sim.entities.table.pools


def row_of(sim: Simulation, droplet: int, hint: int = -1) -> int | None:
    return sim.entities.table.row_of(droplet, hint)


def nearest_droplet(sim: Simulation, point: Vec, within: float) -> int | None:
    live = sim.entities.table.live()
    near = np.flatnonzero(np.abs(live.x - point[0]) <= within)
    squares = (live.x[near] - point[0]) ** 2 + (live.y[near] - point[1]) ** 2
    if not len(near) or squares.min() > within * within:
        return None
    return int(live.id[near[squares.argmin()]])


def liquid_near(sim: Simulation, point: Vec, within: float) -> bool:
    """Whether a droplet there is part of a body of liquid, and not spray."""
    live = sim.entities.table.live()
    near = (np.abs(live.x - point[0]) <= within) & (np.abs(live.y - point[1]) <= within)
    return bool((live.state[near] & WET).any())


def body_pose(sim: Simulation, name: str) -> tuple[float, float, float]:
    """A body's centre of mass, and the degrees that it has turned since the start."""
    x, y, angle = body_record(sim, name)[["x", "y", "angle"]].item()
    return x, y, angle


def bodies_near(sim: Simulation, box: Box) -> set[str]:
    """The bodies that may reach into a box, by their bounding circles."""
    with sim.world:
        names, records = body_records()
    x, y, radius = records["x"], records["y"], records["radius"]
    outside = np.maximum.reduce([box[0] - x, box[1] - y, x - box[2], y - box[3]])
    return {names[at] for at in np.flatnonzero(outside <= radius)}


def body_record(sim: Simulation, name: str) -> Any:
    """A copy of its RigidBody's record."""
    with sim.world:
        body = sim.entities.component(name, RigidBody)
    if body is None:
        raise KeyError(f"no body is named {name!r}")
    return body.record.copy()[0]


def contact_forces(sim: Simulation, body: str) -> list[bodies.ContactForce]:
    with sim.world:
        return bodies.contact_forces(body)


def joint_forces(sim: Simulation, body: str) -> dict[str, bodies.ContactForce]:
    with sim.world:
        return bodies.joint_forces(body)


def solved(sim: Simulation) -> bool:
    with sim.world:
        return readings.solved()


def number_at(sim: Simulation, path: str) -> float:
    """One number of the summary, by its path. An InputError if there is none."""
    return sim.number_at(path)


def full_pools(sim: Simulation) -> list[str]:
    """The emitters that met a full pool in the last second."""
    clock = sim.entities.table.clock
    since = clock.elapsed - clock.tick_rate
    with sim.world:
        return [each.name for _, each in by_name(Emitter) if each.record["full_at"] >= since]


def catch(sim: Simulation, name: str) -> Catch:
    with sim.world:
        caught = sim.entities.component(name, DrainCounts)
    if caught is None:
        raise KeyError(f"no drain is named {name!r}")
    return catch_of(sim.scene, caught)


def drain_bins(sim: Simulation, name: str) -> NDArray[np.int64]:
    return catch(sim, name).counts


def probes(sim: Simulation) -> dict[str, ProbeReading]:
    with sim.world:
        return dict(probe_readings())


def pressures(sim: Simulation) -> Floats:
    """One for each row of `columns`, in Pa above the atmosphere's."""
    return sim.entities.table.pressures()


def rotor(sim: Simulation, name: str) -> Rotor | None:
    with sim.world:
        return sim.entities.component(name, Rotor)


def wall_points(sim: Simulation, name: str, alpha: float = 1.0) -> Floats:
    """Where a wall is, `alpha` of the way through the last tick."""
    with sim.world:
        wall = sim.entities.component(name, WallOutline)
        move = sim.entities.component(name, KinematicMove)
    if wall is None:
        raise KeyError(f"no wall is named {name!r}")
    return wall_pose(wall, move, rotor(sim, name)).points(alpha)


def displaced_walls(sim: Simulation) -> frozenset[str]:
    """The walls that may not be at their points in the scene."""
    with sim.world:
        found = [esper.get_components(WallOutline, kind) for kind in (Rotor, KinematicMove)]
    return frozenset(wall.name for group in found for _, (wall, _) in group)


def normal_at(sim: Simulation, point: Vec) -> Vec | None:
    """A unit normal, to either side, of the static wall or plane that `point` lies on."""
    with sim.world:
        static = static_colliders()
    records = static.records
    x, y, tx, ty = point[0] - records["x"], point[1] - records["y"], records["tx"], records["ty"]
    along = x * tx + y * ty
    beside = (along >= 0) & (along <= records["length"])
    beside[: static.planes] = True
    touched = np.flatnonzero(beside & (np.abs(y * tx - x * ty) <= _TOUCHING))
    return (-float(ty[touched[0]]), float(tx[touched[0]])) if len(touched) else None


def pull_at(sim: Simulation, position: Vec, velocity: Vec, mass: float, diameter: float) -> Pull:
    """(ax, ay, k) of the law dv/dt = a − k·v that such a droplet would keep for a tick."""
    with sim.world:
        field = forces.force_field()
    x, y, vx, vy = map(float, (*position, *velocity))
    return forces.pull_at(field, x, y, vx, vy, float(mass), float(diameter), 0)


def forces_on(sim: Simulation, droplet: int) -> dict[str, Vec]:
    """Each force that acts on a droplet now, in newtons: the sum, with that force alone in it."""
    row = row_of(sim, droplet)
    if row is None:
        raise KeyError(f"no live droplet has the id {droplet}")
    with sim.world:
        field = forces.force_field_for(sim.entities.table)
    drops = sim.entities.table.columns
    x, y, vx, vy, mass, diameter = (
        float(getattr(drops, name)[row]) for name in forces.Subjects._fields[:6]
    )
    acting = {}
    for name, members in forces.FORCES.items():
        alone = forces.ForceField(0.0, **{member: getattr(field, member) for member in members})
        ax, ay, k = forces.pull_at(alone, x, y, vx, vy, mass, diameter, row)
        acting[name] = mass * (ax - k * vx), mass * (ay - k * vy)
    return {name: force for name, force in acting.items() if force != (0, 0)}


def _frozen_walls() -> KinematicWalls:
    """The kinematic walls, standing where they are now."""
    segments, rotors = kinematic_segments().copy(), emitter_arrays().rotors.copy()
    segments["before"] = segments["after"]
    rotors["start"], rotors["turn"] = rotors["angle"], 0
    return posed(segments, rotors)


def trace(
    sim: Simulation, position: Vec, velocity: Vec, seconds: float, mass: float = DEFAULT_MASS
) -> Floats:
    """Where a lone droplet would go if the walls stood still, until it is drained or escapes."""
    with sim.world:
        field, colliders = forces.force_field(), (static_colliders(), _frozen_walls())
    field = field._replace(dt=max(field.dt, seconds / _MOST_POINTS))
    table = DropletTable(Clock(sim.scene.world.tick_rate))
    pool, size = table.pools.open("", ""), Droplet(position=(0, 0), mass=mass).drop_diameter
    table.release(pool, np.array([position]), np.array([velocity]), mass, size)
    drops, points = table.columns, [position]
    for _ in range(math.ceil(seconds / field.dt - 1e-9)):
        drops.state[0] = CANDIDATE
        collide(table, drops, field, *colliders)
        points.append((drops.x[0], drops.y[0]))
        if drops.state[0] in (DRAINED, ESCAPED):
            break
    return np.array(points, float)
