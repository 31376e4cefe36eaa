"""Sweeps the droplets that are near a body, one after another, so that each hit sees the last.

Summing the hits of a parallel sweep would treat a body as if it had no end of mass, and a light one
would take more energy than the water had.
"""

import math
from typing import Any

import numpy as np

from game.components import CANDIDATE, Columns
from game.numerics.arena import Arena
from game.numerics.blocks import RUN, list_flagged
from game.numerics.intrinsics import on_stack, plain
from game.numerics.jit import inline, kernel
from game.systems.bodies.bypass import move_clear_liquid
from game.systems.bodies.settling import close_reserves, open_reserves, settle
from game.systems.bodies.soft_step import Constraints
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.collision.system import sweep_along_chords
from game.systems.force.field import ForceField

_RECOIL = 0.002  # the share of a body's mass that may hit it before its supports take that up
_CONSTRAINTS_A_DROPLET = 8  # settling never costs much more than the droplets since the last
_LAST_PASSES = (2, 12)  # with many constraints, and with few
# Heavy droplets that drift past a light body could spin it up without end. So a tick's `swirl` is
# at most its hits on a lever of this many radii, plus this share of the body's own motion.
_LONGEST_SWIRL, _SMALL_SWIRL = 2.0, 0.02


@inline
def _add_swirl(system: Constraints) -> None:
    for body in system.bodies[: system.ground]:
        if not math.isfinite(body.vx + body.vy + body.omega + body.swirl + body.lag_x + body.lag_y):
            body.vx = body.vy = body.omega = body.swirl = body.lag_x = body.lag_y = 0.0
        own = abs(body.omega) + (abs(body.vx) + abs(body.vy)) / body.radius
        most = _LONGEST_SWIRL * body.radius * body.pushed * body.inv_inertia + _SMALL_SWIRL * own
        body.omega += min(max(body.inv_inertia * body.swirl, -most), most)


@kernel
def sweep_near_bodies(
    arena: Arena,
    drops: Columns,
    elapsed: int,
    field: ForceField,
    static: StaticColliders,
    kinematic: KinematicWalls,
    system: Constraints,
    liquid_mass: float,
) -> int:
    """Returns the flags that it left. Candidates that no moving edge can reach stay candidates.

    `liquid_mass` is that of every droplet in a scene with liquid, and otherwise 0.
    """
    recoil: Any = kinematic.recoil
    if liquid_mass:
        move_clear_liquid(arena, drops, field.dt, static, kinematic.poses)
    left, swept, rows = 0, 0, len(drops.x)
    fewest = (len(system.contacts) + 4 * len(system.joints)) // _CONSTRAINTS_A_DROPLET
    recoil.given[0], settled = 0.0, 0.0
    open_reserves(system)
    listed = on_stack(RUN, np.int64)
    for start in range(0, rows, RUN):
        count = list_flagged(
            drops.state, start, min(start + RUN, rows), CANDIDATE, listed, plain(0)
        )
        for row in listed[:count]:
            mass = liquid_mass or drops.mass[row]
            if sweep_along_chords(drops, np.uint64(row), elapsed, field, static, kinematic, mass):
                left, swept = left | drops.state[row], swept + 1
                if recoil.given[0] - settled > _RECOIL and swept > fewest:
                    settle(system, field.dt)
                    swept, settled = 0, recoil.given[0]
    _add_swirl(system)
    for _ in range(max(_LAST_PASSES[0], _LAST_PASSES[1] - fewest) if recoil.given[0] else 0):
        settle(system, field.dt)
    close_reserves(system)
    return left
