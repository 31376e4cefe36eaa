"""Droplets that a program adds from arrays."""

from typing import Any

import numpy as np

from game.base import limits
from game.base.errors import SceneError
from game.components import Floats
from game.scene.edits import AddDroplets
from game.scene.items import Droplet
from game.storage.droplets import DropletTable

_KIND = Droplet(position=(0, 0))  # they have the default size and colour


def _pairs(values: Any, what: str) -> Floats:
    try:
        pairs = np.array(values, float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise SceneError(f"{what}: expected an (n, 2) array of numbers") from None
    if pairs.size == 0:
        return pairs.reshape(0, 2)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise SceneError(f"{what}: expected an (n, 2) array, not one of shape {pairs.shape}")
    return pairs


def _refuse_beyond(sizes: Floats, limit: float, what: str, unit: str) -> None:
    if not (fine := sizes <= limit).all():
        row = int(fine.argmin())
        raise SceneError(
            f"{what}: row {row} is not a number or past the limit, {limit:,.0f} {unit}"
        )


def checked(edit: AddDroplets, table: DropletTable, pool_slots: int) -> AddDroplets:
    """The edit with arrays of its own, or a SceneError."""
    positions = _pairs(edit.positions, "positions")
    velocities = _pairs(edit.velocities, "velocities")
    if len(positions) != len(velocities):
        raise SceneError(f"there are {len(positions)} positions but {len(velocities)} velocities")
    loose = int(table.pools.records["count"][table.loose_pool]) if table.loose_pool >= 0 else 0
    if (slots := pool_slots + loose + len(positions)) > limits.POOL_SLOTS:
        raise SceneError(f"{slots:,} pool slots: the limit is {limits.POOL_SLOTS:,} in all")
    _refuse_beyond(np.maximum(*np.abs(positions.T)), limits.COORDINATE, "positions", "m")
    # The slack admits a speed at the limit whose components were rounded.
    _refuse_beyond(np.hypot(*velocities.T) * (1 - 1e-12), limits.SPEED, "velocities", "m/s")
    return AddDroplets(positions, velocities)


def release(edit: AddDroplets, table: DropletTable) -> None:
    if table.loose_pool < 0:
        table.loose_pool = table.pools.open("", _KIND.color)
    mass, diameter = _KIND.drop_mass, _KIND.drop_diameter
    table.release(table.loose_pool, edit.positions, edit.velocities, mass, diameter)
