"""The scene as the solver sees it: walls as segments, and outlets and drains as ports, in cells."""

import math

import numpy as np

from game.components import Floats, Records
from game.numerics.functions import sin_cos_degrees
from game.numerics.jit import kernel
from game.numerics.scratch import Scratch
from game.storage.emitters import duties
from game.systems.collision.kinematic_walls import KinematicWalls
from game.systems.collision.static_colliders import StaticColliders
from game.systems.force.field import ForceField
from game.systems.liquid.bowls import Bowls, bowls_among
from game.systems.liquid.mesh import DROPLET_AREA, NONE, SEGMENT, LiquidGrid
from game.systems.liquid.ports import ASIDE, PORT
from game.systems.liquid.runs import gathered

_SET_BACK = 1e-5  # cells; a droplet that rounding puts behind a plane is still in front of this
_PORTS_PER_CELL = 4
_MOST_PORTS = 1024  # of a nozzle


class Boundary:
    """Keeps what it makes of the fixed walls and the drains until they change."""

    def __init__(self, grid: LiquidGrid) -> None:
        self._grid, self._scratch = grid, Scratch()
        self._surfaces: Records | None = None
        self._drains: Records | None = None
        self._fixed, self._drain_ports = np.zeros(0, SEGMENT), np.zeros(0, PORT)
        self._bowls: Bowls | None = None

    def segments(self, static: StaticColliders, moving: KinematicWalls, dt: float) -> Records:
        """Where each is as the tick begins, which is where the droplets last met it."""
        self._follow(static)
        if not len(moving.records):
            return self._fixed
        return np.concatenate([self._fixed, self._moving(moving, dt)], dtype=SEGMENT)

    def ports(
        self,
        static: StaticColliders,
        emitters: Records,
        rotors: Records,
        pools: Records,
        sinks: Floats,
    ) -> Records:
        if static.drains is not self._drains:
            self._drains = static.drains
            outlines = (self._outline(drain) for drain in static.drains)
            self._drain_ports = np.concatenate([np.zeros(0, PORT), *outlines], dtype=PORT)
        if not len(emitters):
            return self._drain_ports
        duty = duties()
        nozzles = self._scratch.built(
            "nozzles",
            PORT,
            0,
            lambda out: nozzle_ports(self._grid, emitters, duty, rotors, pools, out),
        )
        if not len(self._drain_ports) and not len(sinks):
            return nozzles
        return np.concatenate([self._drain_ports, nozzles, self._intakes(sinks)], dtype=PORT)

    def _intakes(self, sinks: Floats) -> Records:
        """Ports of negative flow, from rows of (x, y, droplets a second)."""
        grid, ports = self._grid, np.zeros(len(sinks), PORT)
        ports["x"], ports["y"] = ((sinks[:, :2] - (grid.left, grid.bottom)) * grid.scale).T
        ports["flow"] = -sinks[:, 2] * DROPLET_AREA / grid.scale
        return ports

    def bowls(self, static: StaticColliders, field: ForceField) -> Bowls | None:
        """Those that the planes and fixed walls make. Without gravity there are none."""
        gravity = field.gravity
        if gravity == 0:
            return None
        self._follow(static)
        up = -field.gravity_x / gravity, -field.gravity_y / gravity
        if self._bowls is None or (self._bowls.up_x, self._bowls.up_y) != up:
            self._bowls = bowls_among(self._fixed, static.planes, *up)
        return self._bowls

    def _follow(self, static: StaticColliders) -> None:
        if static.records is not self._surfaces:
            self._surfaces, self._bowls = static.records, None
            planes, walls = np.split(static.records, [static.planes])
            parts = [self._planes(planes), gathered(self._walls(walls))]
            self._fixed = np.concatenate(parts, dtype=SEGMENT)

    def _starting_at(self, x: Floats, y: Floats, friction: Floats) -> Records:
        grid, segments = self._grid, np.zeros(len(x), SEGMENT)
        segments["x"], segments["y"] = (x - grid.left) * grid.scale, (y - grid.bottom) * grid.scale
        segments["friction"], segments["mover"] = friction, NONE
        return segments

    def _walls(self, walls: Records) -> Records:
        segments = self._starting_at(walls["x"], walls["y"], walls["friction"])
        length = walls["length"] * self._grid.scale
        segments["dx"], segments["dy"] = walls["tx"] * length, walls["ty"] * length
        return segments

    def _planes(self, planes: Records) -> Records:
        """A plane is a wall right across the grid, which never has water behind it."""
        grid, tx, ty = self._grid, planes["tx"], planes["ty"]
        segments = self._starting_at(planes["x"], planes["y"], planes["friction"])
        half = grid.columns + grid.rows
        middle = (grid.columns / 2 - segments["x"]) * tx + (grid.rows / 2 - segments["y"]) * ty
        segments["x"] += (middle - half) * tx + _SET_BACK * ty
        segments["y"] += (middle - half) * ty - _SET_BACK * tx
        segments["dx"], segments["dy"], segments["plane"] = 2 * half * tx, 2 * half * ty, True
        return segments

    def _moving(self, moving: KinematicWalls, dt: float) -> Records:
        poses, scale = moving.poses, self._grid.scale
        ax, ay, bx, by = poses[0].T
        segments = self._starting_at(ax, ay, moving.records["friction"])
        segments["dx"], segments["dy"] = (bx - ax) * scale, (by - ay) * scale
        # Over the first stage: a fast paddle's chord over the whole tick points nowhere useful.
        velocities = (poses[1] - poses[0]) * ((len(poses) - 1) / dt)
        segments["u"], segments["v"], segments["end_u"], segments["end_v"] = velocities.T
        segments["mover"] = np.arange(len(segments))
        return segments

    def _outline(self, drain: np.void) -> Records:
        """Ports round the part of a drain that is on the grid."""
        grid = self._grid
        corners = np.array([[drain["left"], drain["bottom"]], [drain["right"], drain["top"]]])
        corners = (corners - (grid.left, grid.bottom)) * grid.scale
        low, high = np.clip(corners, 0, (grid.columns, grid.rows))
        aside, sides = np.minimum(ASIDE, (high - low) / 2), []
        for along, across in ((0, 1), (1, 0)):
            length = high[along] - low[along]
            count = math.ceil(_PORTS_PER_CELL * length)
            for way, edge in ((-1, low + aside), (1, high - aside)):
                ports = np.zeros(count, PORT)
                ports["xy"[along]] = low[along] + (np.arange(count) + 0.5) * length / max(count, 1)
                ports["xy"[across]], ports["out_" + "xy"[across]] = edge[across], way
                ports["length"], ports["box"] = length / max(count, 1), (*low, *high)
                sides.append(ports)
        return np.concatenate(sides, dtype=PORT)


@kernel
def nozzle_ports(
    grid: LiquidGrid,
    emitters: Records,
    duty: Floats,
    rotors: Records,
    pools: Records,
    ports: Records,
) -> int:
    """Returns how many there are, even if `ports` is too short for them.

    Each has its share of the emitter's steady rate: counting births would make the flow stutter.
    """
    count = 0
    for number in range(len(emitters)):
        emitter = emitters[number]
        width = 0.0 if emitter.rotor >= 0 else emitter.width * grid.scale
        spread = int(min(_PORTS_PER_CELL * width + 1, _MOST_PORTS))
        for outlet in range(emitter.outlets):
            x, y, aim = emitter.x, emitter.y, emitter.angle
            if emitter.rotor >= 0:
                arm = rotors[emitter.rotor].start + 360 * outlet / emitter.outlets
                sine, cosine = sin_cos_degrees(arm)
                x, y, aim = x + emitter.radius * cosine, y + emitter.radius * sine, aim + arm
            sine, cosine = sin_cos_degrees(aim)
            paused = pools[emitter.pools[outlet]].count >= emitter.limit
            rate = 0.0 if paused else emitter.gain * duty[number]
            for index in range(min(spread, len(ports) - count)):
                port, across = ports[count + index], width * ((index + 0.5) / spread - 0.5)
                port.x = (x - grid.left) * grid.scale - sine * across
                port.y = (y - grid.bottom) * grid.scale + cosine * across
                port.out_x, port.out_y, port.length = emitter.flow * cosine, emitter.flow * sine, 0
                port.flow = rate * DROPLET_AREA / (grid.scale * spread)
            count += spread
    return count
