"""What each probe reads. It is worked out when asked for, so a probe costs a tick nothing."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.base.trigonometry import sin_cos_degrees
from game.components import Columns, Floats, KinematicMove, Rotor, WallOutline
from game.engine.level import flat_level
from game.numerics.jit import kernel
from game.scene.items import Body, Plane, Probe
from game.scene.items.droplet import WATER_DENSITY
from game.scene.params import Box
from game.scene.scene import Scene
from game.storage.droplets import DropletTable
from game.storage.extraction import extracts
from game.storage.packing import by_name, packed
from game.storage.walls import StaticWalls, WallIndex, segment_ends, turned
from game.storage.world import singleton, the
from game.systems.bodies.readings import body_records

_CIRCLE = np.array([sin_cos_degrees(angle) for angle in range(0, 360, 4)])


class ProbeReading(NamedTuple):
    """Of the droplets in a box. The means count each droplet once, whatever its size."""

    count: int = 0  # type: ignore[assignment]  # it hides tuple.count
    volume: float = 0.0  # m³
    level: float = 0.0  # m
    vx: float = 0.0  # m/s
    vy: float = 0.0
    flow_x: float = 0.0  # m³/s through an upright line, as a mean over the box's width
    flow_y: float = 0.0
    pressure: float = 0.0  # Pa above the atmosphere's


def volume_of(scene: Scene, count: Any, mass: Any) -> Any:
    """In m³, of so many droplets with this mass in all. Either may be an array."""
    if scene.liquid is None:
        return mass / WATER_DENSITY
    return count * (scene.liquid.spacing * scene.liquid.spacing)


@extracts(ProbeReading)
def probe_readings() -> dict[str, ProbeReading]:
    """By name, in the current world."""
    probes = [probe for _, probe in by_name(Probe)]
    return _read_all(probes) if probes else {}


def probe_summary(entity: int) -> dict[str, Any]:
    probe = esper.component_for_entity(entity, Probe)
    return _read_all([probe])[probe.name]._asdict()


def _read_all(probes: Sequence[Probe]) -> dict[str, ProbeReading]:
    scene, table = the(Scene), the(DropletTable)
    drops, pressures = table.live(), table.pressures() if scene.liquid else None
    walls, rows = _wall_segments(), np.empty(len(table), np.int64)
    readings = {}
    for probe in probes:
        inside = rows[: _list_inside(drops.x, drops.y, probe.bounds, rows)]
        readings[probe.name] = _read(scene, probe.bounds, drops, pressures, inside, walls)
    return readings


@kernel
def _list_inside(x: Floats, y: Floats, box: Box, rows: NDArray[np.int64]) -> int:
    """The box's edges count, so that water which rests on a floor along one is inside."""
    left, bottom, right, top = box
    count = 0
    for row in range(len(x)):
        rows[count] = row
        count += (x[row] >= left) & (x[row] <= right) & (y[row] >= bottom) & (y[row] <= top)
    return count


def _sum(values: Floats) -> float:
    """In order, since numpy's own sum is free to group its terms by the CPU's vectors."""
    return float(np.cumsum(values, dtype=np.float64)[-1]) + 0.0


def _read(
    scene: Scene,
    box: Box,
    drops: Columns,
    pressures: Floats | None,
    inside: NDArray[np.int64],
    walls: Floats,
) -> ProbeReading:
    left, bottom, right, top = box
    if not (count := len(inside)):
        return ProbeReading(level=bottom)
    vx, vy = drops.vx[inside], drops.vy[inside]
    volumes = volume_of(scene, np.ones(count), drops.mass[inside])
    planes = (_across(plane, box) for _, plane in by_name(Plane))
    walls = np.vstack([walls, *planes, *_body_edges(scene, box)])
    return ProbeReading(
        count=count,
        volume=_sum(volumes),
        level=flat_level(box, walls, drops.x[inside], drops.y[inside], volumes),
        vx=_sum(vx) / count,
        vy=_sum(vy) / count,
        flow_x=_sum(volumes * vx) / (right - left),
        flow_y=_sum(volumes * vy) / (top - bottom),
        pressure=0.0 if pressures is None else _sum(pressures[inside]) / count,
    )


@packed(StaticWalls)
def _static_segments() -> Floats:
    return singleton(WallIndex).static.segments()[:, :4]


def _wall_segments() -> Floats:
    """As they stand now."""
    found = [_static_segments()]
    for entity in singleton(WallIndex).kinematic.values():
        wall = esper.component_for_entity(entity, WallOutline)
        move, rotor = esper.try_component(entity, KinematicMove), esper.try_component(entity, Rotor)
        points = turned(move.now if move else wall.outline, rotor.angle if rotor else 0.0)
        found.append(segment_ends(points, wall.closed))
    return np.vstack(found)


def _body_edges(scene: Scene, box: Box) -> Iterator[Floats]:
    """Of the bodies that may reach into a box."""
    names, records = body_records()
    x, y, reach = records["x"], records["y"], records["radius"]
    near = (x + reach > box[0]) & (y + reach > box[1]) & (x - reach < box[2]) & (y - reach < box[3])
    for row in np.flatnonzero(near):
        if body := scene.find(names[row], Body):
            shape, centre = body.geometry, np.array((x[row], y[row]))
            closed = [*shape.polygons, *(_CIRCLE * r + (cx, cy) for cx, cy, r in shape.circles)]
            for at, points in enumerate([*closed, *shape.lines]):
                outline = np.vstack([centre + points, centre])
                yield segment_ends(turned(outline, float(records["angle"][row])), at < len(closed))


def _across(plane: Plane, box: Box) -> list[float]:
    """A segment of a plane that reaches past the box at both ends."""
    (x, y), (nx, ny) = plane.point, plane.unit_normal
    reach = math.fsum(abs(side - at) for side, at in zip(box, (x, y, x, y), strict=True))
    return [x - ny * reach, y + nx * reach, x + ny * reach, y - nx * reach]
