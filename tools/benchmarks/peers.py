"""The same workloads on other engines. Each function returns one that makes a step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import esper
import numpy as np

from game.components import Floats
from game.storage.world import OwnWorld
from tools.benchmarks import workloads
from tools.benchmarks.workloads import DRAG, DT, GRAVITY, HEIGHT, MASS, WIDTH, WIND

Step = Callable[[], object]

_KEEP = 1 - DRAG / MASS * DT
_KICK_X, _KICK_Y = WIND / MASS * DT, GRAVITY * DT
_RADIUS = 0.01  # m; pymunk has no points


def numpy_flight(count: int) -> Step:
    """Euler's step on float64 columns, in place, with the box as a mirror."""
    positions, velocities = (pairs.T.copy() for pairs in workloads.scattered(count))
    move, outside = np.empty(count), np.empty(count, bool)

    def step() -> None:
        for x, v, kick, size in zip(
            positions, velocities, (_KICK_X, _KICK_Y), (WIDTH, HEIGHT), strict=True
        ):
            v *= _KEEP
            v += kick
            x += np.multiply(v, DT, out=move)
            for edge, beyond in ((0, np.less), (size, np.greater)):
                rows = np.flatnonzero(beyond(x, edge, out=outside))
                x[rows] = 2 * edge - x[rows]
                v[rows] *= -1

    return step


@dataclass(slots=True)
class _Place:
    x: float
    y: float


@dataclass(slots=True)
class _Motion:
    x: float
    y: float


def esper_flight(count: int) -> Step:
    """One entity, and two Python objects, a droplet."""
    world = OwnWorld()
    with world:
        for place, motion in zip(*(a.tolist() for a in workloads.scattered(count)), strict=True):
            esper.create_entity(_Place(*place), _Motion(*motion))

    def step() -> None:
        with world:
            for _, (place, motion) in esper.get_components(_Place, _Motion):
                motion.x = motion.x * _KEEP + _KICK_X
                motion.y = motion.y * _KEEP + _KICK_Y
                place.x += motion.x * DT
                place.y += motion.y * DT
                if not 0 <= place.x <= WIDTH:
                    place.x, motion.x = min(max(place.x, 0), WIDTH), -motion.x
                if not 0 <= place.y <= HEIGHT:
                    place.y, motion.y = min(max(place.y, 0), HEIGHT), -motion.y

    return step


def warp_flight(count: int) -> Step:
    """A bare kernel in float64: gravity and the box only. Raises ImportError without Warp."""
    import warp as wp

    wp.config.log_level = wp.LOG_WARNING

    @wp.kernel  # type: ignore[untyped-decorator]
    def fly(x: Any, y: Any, vx: Any, vy: Any, dt: Any, kick: Any, width: Any, height: Any):  # type: ignore[no-untyped-def]
        i = wp.tid()
        u = vx[i]
        v = vy[i] + kick
        a = x[i] + u * dt
        b = y[i] + v * dt
        if a < wp.float64(0.0) or a > width:
            a = wp.clamp(a, wp.float64(0.0), width)
            u = -u
        if b < wp.float64(0.0) or b > height:
            b = wp.clamp(b, wp.float64(0.0), height)
            v = -v
        x[i] = a
        y[i] = b
        vx[i] = u
        vy[i] = v

    columns = np.hstack(workloads.scattered(count)).T
    inputs = [wp.array(column.copy(), dtype=wp.float64, device="cpu") for column in columns]
    inputs += map(wp.float64, (DT, _KICK_Y, WIDTH, HEIGHT))
    return lambda: wp.launch(fly, dim=count, inputs=inputs, device="cpu")


class Pymunk:
    """Circles that pass through each other, among thin segments. Raises ImportError without it."""

    def __init__(
        self, walls: Iterable[Floats], droplets: tuple[Floats, Floats], elasticity: float
    ) -> None:
        import pymunk

        self._space = space = pymunk.Space()
        space.gravity = (0, GRAVITY)
        space.use_spatial_hash(0.25, 10 * len(droplets[0]))
        for points in walls:
            for start, end in zip(points[:-1].tolist(), points[1:].tolist(), strict=True):
                segment = pymunk.Segment(space.static_body, start, end, 0)
                segment.elasticity = elasticity
                space.add(segment)
        self._bodies = []
        for position, velocity in zip(*(pairs.tolist() for pairs in droplets), strict=True):
            body = pymunk.Body(MASS, float("inf"))
            body.position, body.velocity = position, velocity
            circle = pymunk.Circle(body, _RADIUS)
            circle.elasticity, circle.filter = 1, pymunk.ShapeFilter(group=1)
            space.add(body, circle)
            self._bodies.append(body)

    def step(self) -> None:
        self._space.step(DT)

    def positions(self) -> Floats:
        return np.array([tuple(body.position) for body in self._bodies])


def pymunk_spray(count: int) -> Step:
    box = np.array([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT), (0, 0)])
    return Pymunk([box, *workloads.random_walls()], workloads.scattered(count), 0.5).step
