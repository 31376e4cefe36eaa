"""The components of the current world, packed into the arrays that kernels run over."""

import functools
import sys
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import (
    Blower,
    Boundary,
    Emitter,
    Gauge,
    Glide,
    Polyline,
    Recorded,
    Records,
    Rotor,
)
from game.numerics.integrators import FAN, Field
from game.scene.params import Box
from game.scene.scene import Scene
from game.scene.settings import World
from game.storage import walls
from game.storage.droplets import DropletTable
from game.systems.collision.grid import Grid
from game.systems.collision.kinematic import MOVER, NO_MOVERS
from game.systems.collision.static import DRAIN, Surfaces


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=_Named)

_ESCAPE_MARGIN = 1e-6  # m; water that rests on the bounds is inside them

# What is packed from each kind of component, and so must be packed again when one changes.
_PACKED_FROM: dict[type, tuple[str, ...]] = {
    Emitter: ("_machines",),
    Rotor: ("_machines", "moving"),
    Polyline: ("moving",),
    Glide: ("moving",),
    Boundary: ("_fixed", "surfaces"),
    Gauge: ("_drains", "surfaces"),
    Blower: ("field",),
    Scene: ("field",),
    World: ("_fixed", "surfaces"),
    walls.FixedWalls: ("_fixed", "surfaces"),
}


def by_name(kind: type[Named]) -> list[tuple[int, Named]]:
    """esper's own order depends on history, which a restored run does not share."""
    return sorted(esper.get_component(kind), key=lambda found: found[1].name)


def _pack(components: Sequence[Recorded], dtype: np.dtype[Any]) -> Records:
    records = np.zeros(len(components), dtype)
    for index, component in enumerate(components):
        records[index] = component.record[0]
        component.record = records[index : index + 1]
    return records


def _fence(scene: Scene) -> Box:
    """The bounds, less each edge that gravity pulls droplets back across."""
    left, bottom, right, top = scene.world.bounds
    gx, gy = scene.forces.gravity
    far = sys.float_info.max
    return (
        -far if gx > 0 else left - _ESCAPE_MARGIN,
        -far if gy > 0 else bottom - _ESCAPE_MARGIN,
        far if gx < 0 else right + _ESCAPE_MARGIN,
        far if gy < 0 else top + _ESCAPE_MARGIN,
    )


class Parts:
    """Packs on first use, and keeps the result until told that a component has changed."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.movers = NO_MOVERS  # posed for this tick by RotationSystem
        self._fixed_walls = walls.FixedWalls()
        self._moving_walls: dict[str, int] = {}  # their entities, by name

    def changed(self, *kinds: type) -> None:
        for kind in kinds:
            for name in _PACKED_FROM.get(kind, ()):
                self.__dict__.pop(name, None)

    def file_wall(self, entity: int) -> None:
        """List a wall as fixed or as moving. Walls can be too many to sort out at each edit."""
        wall, rotor = (
            esper.component_for_entity(entity, Polyline),
            esper.try_component(entity, Rotor),
        )
        if (rotor and rotor.omega) or esper.has_component(entity, Glide):
            self._moving_walls[wall.name] = entity
            self.changed(Polyline)
        else:
            self._fixed_walls.add(wall, rotor.angle if rotor else 0.0)
            self.changed(walls.FixedWalls)

    def forget_wall(self, name: str) -> None:
        if self._moving_walls.pop(name, None) is not None:
            self.changed(Polyline)
        elif self._fixed_walls.discard(name):
            self.changed(walls.FixedWalls)

    @property
    def emitters(self) -> Records:
        return self._machines[0]

    @property
    def rotors(self) -> Records:
        return self._machines[1]

    @property
    def bins(self) -> NDArray[np.int64]:
        """Every drain's counts, end to end."""
        return self._drains[1]

    @functools.cached_property
    def field(self) -> Field:
        forces, air, world = self.scene.forces, self.scene.air, self.scene.world
        fans = [(*fan.bounds, *fan.acceleration) for _, fan in by_name(Blower)]
        return Field(
            *forces.gravity,
            *forces.wind,
            forces.drag,
            *((*air.velocity, air.density, air.viscosity) if air else (0.0, 0.0, 0.0, 1.0)),
            fans=np.array(fans, FAN),
            fence=_fence(self.scene),
            dt=1 / world.tick_rate,
            euler=world.integrator == "euler",
        )

    def field_for(self, table: DropletTable) -> Field:
        """The field, which says so if the same acceleration and damping serve the whole table."""
        field = self.field
        mass = table.one_mass if field.wind_x or field.wind_y or field.drag else 1.0
        if mass is None or field.air_density or len(field.fans):
            return field
        return field._replace(mass=mass)

    @functools.cached_property
    def surfaces(self) -> Surfaces:
        planes = [plane for _, plane in by_name(Boundary)]
        return Surfaces(*self._fixed, self._drains[0], walls.open_box(planes))

    @functools.cached_property
    def moving(self) -> Records:
        """The segments of the walls that turn or glide."""
        packed = [
            walls.moving_segments(
                esper.component_for_entity(entity, Polyline),
                esper.try_component(entity, Glide),
                self._machines[2].get(entity, -1),
                number,
            )
            for number, (_, entity) in enumerate(sorted(self._moving_walls.items()))
        ]
        return np.concatenate(packed, dtype=MOVER) if packed else NO_MOVERS.records

    @functools.cached_property
    def _machines(self) -> tuple[Records, Records, dict[int, int]]:
        """The emitters, the rotors, and each rotor's index by entity."""
        emitters, rotors = by_name(Emitter), by_name(Rotor)
        emitter_index = {entity: index for index, (entity, _) in enumerate(emitters)}
        rotor_index = {entity: index for index, (entity, _) in enumerate(rotors)}
        emitter_records = _pack([emitter for _, emitter in emitters], Emitter.dtype)
        rotor_records = _pack([rotor for _, rotor in rotors], Rotor.dtype)
        emitter_records["rotor"] = [rotor_index.get(entity, -1) for entity in emitter_index]
        rotor_records["emitter"] = [emitter_index.get(entity, -1) for entity in rotor_index]
        return emitter_records, rotor_records, rotor_index

    @functools.cached_property
    def _fixed(self) -> tuple[Records, int, Grid]:
        planes = [plane for _, plane in by_name(Boundary)]
        bounds = self.scene.world.bounds
        records, grid = walls.pack_surfaces(planes, self._fixed_walls.segments(), bounds)
        return records, len(planes), grid

    @functools.cached_property
    def _drains(self) -> tuple[Records, NDArray[np.int64]]:
        gauges = [gauge for _, gauge in by_name(Gauge)]
        bins = np.concatenate([np.zeros(0, np.int64), *(gauge.counts for gauge in gauges)])
        records, first = np.zeros(len(gauges), DRAIN), 0
        for index, gauge in enumerate(gauges):
            records[index] = (*gauge.bounds, len(gauge.counts), first)
            gauge.counts = bins[first : first + len(gauge.counts)]
            first += len(gauge.counts)
        return records, bins
