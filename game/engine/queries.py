"""Questions about one droplet, real or imagined, answered by the kernels that move the water."""

import math

import numpy as np

from game.components import DRAINED, ESCAPED, HELD, Clock, Floats
from game.numerics.integrators import forces_apart, pull_at
from game.scene.items import Droplet
from game.scene.params import Vec
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.systems.collision.kinematic import Movers
from game.systems.collision.system import collide
from game.systems.rotation import posed

_MOST_POINTS = 400  # a longer trace takes longer steps than the scene's ticks
_TOUCHING = 1e-5  # m


def forces_on(parts: Parts, table: DropletTable, row: int) -> dict[str, Vec]:
    """In newtons, those that act."""
    values = forces_apart(parts.field, table.columns, row)
    forces = zip(("gravity", "wind", "drag", "air", "fan"), values, strict=True)
    return {name: force for name, force in forces if force != (0, 0)}


def normal_at(parts: Parts, point: Vec) -> Vec | None:
    records = parts.surfaces.records
    x, y, tx, ty = point[0] - records["x"], point[1] - records["y"], records["tx"], records["ty"]
    along = x * tx + y * ty
    beside = (along >= 0) & (along <= records["length"])
    beside[: parts.surfaces.planes] = True
    touched = np.flatnonzero(beside & (np.abs(y * tx - x * ty) <= _TOUCHING))
    return (-float(ty[touched[0]]), float(tx[touched[0]])) if len(touched) else None


def pull(
    parts: Parts, position: Vec, velocity: Vec, mass: float, diameter: float
) -> tuple[float, float, float]:
    return pull_at(parts.field, *map(float, (*position, *velocity, mass, diameter)))


def _frozen(parts: Parts) -> Movers:
    """The moving walls, standing where they are now."""
    segments, rotors = parts.moving.copy(), parts.rotors.copy()
    segments["before"] = segments["after"]
    rotors["start"], rotors["turn"] = rotors["angle"], 0
    return posed(parts, segments, rotors)


def trace(parts: Parts, position: Vec, velocity: Vec, seconds: float, mass: float) -> Floats:
    """Where a lone droplet would go, until it is drained or escapes."""
    field = parts.field._replace(dt=max(parts.field.dt, seconds / _MOST_POINTS))
    obstacles = (field, parts.surfaces, _frozen(parts))
    table = DropletTable(Clock(parts.scene.world.tick_rate))
    pool, size = table.pools.open("", ""), Droplet(position=(0, 0), mass=mass).drop_diameter
    table.release(pool, np.array([position]), np.array([velocity]), mass, size)
    drops, points = table.columns, [position]
    for _ in range(math.ceil(seconds / field.dt - 1e-9)):
        drops.state[0] = HELD
        collide(table, *obstacles)
        points.append((drops.x[0], drops.y[0]))
        if drops.state[0] in (DRAINED, ESCAPED):
            break
    return np.array(points, float)
