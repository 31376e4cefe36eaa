"""Planes, fixed walls, their gates and moving walls as one list of segments, measured in cells."""

import numpy as np

from game.components import Floats, Records
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.force.field import ForceField
from game.systems.liquid.bowls import Bowls, bowls_among
from game.systems.liquid.gates import gates_among
from game.systems.liquid.mesh import SEGMENT, Grid
from game.systems.liquid.runs import gathered

_SET_BACK = 1e-5  # cells; a droplet that rounding puts behind a plane is still in front of this


class Barriers:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._source: Records | None = None
        self._fixed = self._gated = np.zeros(0, SEGMENT)
        self._bowls: Bowls | None = None

    def segments(self, surfaces: StaticColliders, movers: KinematicWalls, dt: float) -> Records:
        """Where each is as the tick begins, which is where the droplets last met it."""
        self._follow(surfaces)
        if not len(movers.records):
            return self._gated
        return np.concatenate([self._gated, self._moving(movers.poses, dt)])

    def bowls(self, surfaces: StaticColliders, field: ForceField) -> Bowls | None:
        """Those that the planes and fixed walls make. Without gravity there are none."""
        gravity = field.gravity
        if gravity == 0:
            return None
        self._follow(surfaces)
        up = -field.gravity_x / gravity, -field.gravity_y / gravity
        if self._bowls is None or (self._bowls.up_x, self._bowls.up_y) != up:
            self._bowls = bowls_among(self._fixed, surfaces.planes, *up)
        return self._bowls

    def _follow(self, surfaces: StaticColliders) -> None:
        if surfaces.records is not self._source:
            self._source, self._bowls = surfaces.records, None
            planes, walls = np.split(surfaces.records, [surfaces.planes])
            self._fixed = np.concatenate([self._planes(planes), gathered(self._walls(walls))])
            self._gated = np.concatenate([self._fixed, gates_among(self._fixed)])

    def _starting_at(self, x: Floats, y: Floats) -> Records:
        grid, segments = self._grid, np.zeros(len(x), SEGMENT)
        segments["x"], segments["y"] = (x - grid.left) * grid.scale, (y - grid.bottom) * grid.scale
        return segments

    def _walls(self, walls: Records) -> Records:
        segments, length = (
            self._starting_at(walls["x"], walls["y"]),
            walls["length"] * self._grid.scale,
        )
        segments["dx"], segments["dy"] = walls["tx"] * length, walls["ty"] * length
        return segments

    def _planes(self, planes: Records) -> Records:
        """A plane is a wall right across the grid, which never has water behind it."""
        grid, tx, ty = self._grid, planes["tx"], planes["ty"]
        segments, half = self._starting_at(planes["x"], planes["y"]), grid.columns + grid.rows
        start = (
            (grid.columns / 2 - segments["x"]) * tx + (grid.rows / 2 - segments["y"]) * ty - half
        )
        segments["x"] += start * tx + _SET_BACK * ty
        segments["y"] += start * ty - _SET_BACK * tx
        segments["dx"], segments["dy"] = 2 * half * tx, 2 * half * ty
        return segments

    def _moving(self, poses: Floats, dt: float) -> Records:
        ax, ay, bx, by = poses[0].T
        segments, scale = self._starting_at(ax, ay), self._grid.scale
        segments["dx"], segments["dy"] = (bx - ax) * scale, (by - ay) * scale
        # Over the first stage: a fast paddle's chord over the whole tick points nowhere useful.
        velocities = (poses[1] - poses[0]) * ((len(poses) - 1) / dt)
        segments["u"], segments["v"], segments["end_u"], segments["end_v"] = velocities.T
        return segments
