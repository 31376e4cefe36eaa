"""Finds the vessels that walls make. These only look, and take gravity to point down."""

import numpy as np
from numpy.typing import NDArray

from game.engine.simulation import Simulation
from game.scene import geometry, proportions
from game.scene.items import Wall
from game.scene.params import Box, Vec
from game.storage import flood_fill, pouring

_MOST_ACROSS = 1_000  # sites; in a finer world, a gap under a site wide may be missed
_PUDDLE_ACROSS = 160
_PUDDLE = 40  # droplets
_GOLDEN = 0.6180339887


def _flood(
    sim: Simulation, level: float, point: Vec, spacing: float
) -> tuple[flood_fill.Lattice, NDArray[np.bool_], float]:
    """Sites up to a level, the rows of those that water reaches from a point, and their step."""
    world = sim.running_scene.world.bounds
    step = max(spacing, max(world[2] - world[0], world[3] - world[1]) / _MOST_ACROSS)
    # A border of sites lies outside the world, so water that reaches one has escaped.
    box = world[0] - step, world[1] - step, world[2] + step, level
    with sim.world:
        barriers = pouring.barriers(sim.running_scene, box, point)
    return *pouring.flood(box, step, barriers, point), step


def connected(sim: Simulation, one: Vec, other: Vec, spacing: float) -> bool:
    """Whether water that stood up to the higher of two points would join them."""
    if not all(geometry.inside(sim.running_scene.world.bounds, point) for point in (one, other)):
        return False
    level = max(one[1], other[1])
    ours, theirs = (_flood(sim, level, point, spacing)[1] for point in (one, other))
    return bool((ours & theirs).any())


def vessel_at(sim: Simulation, point: Vec, spacing: float) -> Box | None:
    """The box round the water that would stand up to a point. None if it would run away."""
    world, top = sim.running_scene.world.bounds, point[1]
    if not geometry.inside(world, point):
        return None
    sites, wet, step = _flood(sim, top, point, spacing)
    if not wet.any() or pouring.spills(wet):
        return None
    x, y = sites.x[wet.ravel()], sites.y[wet.ravel()]
    sides, decimals = (
        (x.min() - step, y.min() - step, x.max() + step),
        geometry.decimals_for(step / 4),
    )
    left, bottom, right = (round(float(side), decimals) for side in sides)
    return max(left, world[0]), max(bottom, world[1]), min(right, world[2]), top


def gathers_in_a_bowl(sim: Simulation, attempt: int) -> bool:
    """Whether one droplet, another for each attempt, lies in a bowl with many more."""
    scene, live = sim.running_scene, sim.entities.table.live()
    if len(live.x) < _PUDDLE or not scene.has(Wall) or scene.forces.gravity[1] >= 0:
        return False
    row, step = int(attempt * _GOLDEN % 1 * len(live.x)), proportions.size(scene) / _PUDDLE_ACROSS
    bowl = vessel_at(sim, (float(live.x[row]), float(live.y[row]) + 2 * step), step)
    if bowl is None:
        return False
    left, bottom, right, top = bowl
    if left <= scene.world.bounds[0] and right >= scene.world.bounds[2]:
        return False  # that is only the floor of the world's box
    within = (left <= live.x) & (live.x <= right) & (bottom <= live.y) & (live.y <= top)
    return int(np.count_nonzero(within)) >= _PUDDLE
