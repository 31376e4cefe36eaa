"""A running scene: edits in, state out."""

import contextlib
import operator
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import esper
import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.base.errors import SceneError
from game.components import Columns, Floats, Gauge, Glide, Polyline, Rotor
from game.engine import queries, readings, schedule
from game.scene import edits
from game.scene.edits import Add, AddDroplets, Edit, Move, Remove, Restart, Set
from game.scene.items import DEFAULT_MASS, Item
from game.scene.params import Vec, shown
from game.scene.scene import Scene
from game.scene.table import Table
from game.storage import loose, walls
from game.storage.droplets import Memory, Pools
from game.storage.entities import Entities, Saved
from game.storage.world import OwnWorld

PHYSICS = 1  # raised by any change to the bits of a run


class Observer(Protocol):
    def edited(self, edit: Edit) -> None: ...

    def ticked(self) -> None: ...


@dataclass(frozen=True)
class Snapshot:
    tick: int
    restarts: int
    scene: Scene
    saved: Saved

    @property
    def nbytes(self) -> int:
        return self.saved.nbytes


class Simulation:
    """An esper world that runs a scene. docs/python.md says which methods are public."""

    def __init__(self, scene: Scene) -> None:
        if not isinstance(scene, Scene):
            raise SceneError(f"expected a Scene, as from game.load_scene, not {shown(scene)}")
        self._tick = 0
        self.restarts = 0
        self.writes_by_hand = 0  # times that a block of `ecs` changed the run under an observer
        self._open_blocks = 0  # of `ecs`
        self._seal: str | None = None  # the state as we left it, while such a block could change it
        self.observers: list[Observer] = []
        self.timings: dict[str, float] = {}
        self._world = OwnWorld()
        with self._world:
            self._entities = Entities(scene)
            schedule.install()
            schedule.follow(scene)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is a simulation of its own, which goes on with the same bits."""
        if self.has_user_systems:
            raise TypeError("a simulation with processors of your own cannot be copied or pickled")
        return type(self), (Scene(),), self.snapshot()

    def __setstate__(self, snapshot: Snapshot) -> None:
        self.restore(snapshot)

    @property
    def scene(self) -> Scene:
        """The scene with every edit so far."""
        return self._entities.parts.scene

    @property
    def tick(self) -> int:
        """Ticks run in all. A restart does not set it back."""
        return self._tick

    @property
    def time(self) -> float:
        """Seconds since the last restart."""
        return self._entities.table.clock.time

    @property
    def counts(self) -> readings.Counts:
        return readings.counts(self._entities.table)

    def step(self, ticks: int = 1) -> None:
        if operator.index(ticks) < 0:
            raise ValueError(f"cannot step by {ticks} ticks: time only runs forwards")
        for _ in range(ticks):
            self.notice_writes()
            if self.has_user_systems:
                self._expect_writes()
            with self._world:
                esper.clear_dead_entities()
                during, after = schedule.halves(self._world.processors)
                dt = 1 / self.scene.world.tick_rate
                self.timings = schedule.run(during, dt)
                self._entities.table.clock.elapsed += 1
                self._tick += 1
                self._entities.drop_ended_droplets()
                self.timings |= schedule.run(after, dt)
            self._renew_seal()
            for observer in tuple(self.observers):
                observer.ticked()

    def add(self, item: Table) -> str:
        """Add an item, or a table such as Air, and return its name."""
        edit = self.apply(Add(item))
        assert isinstance(edit, Add)
        return edit.part.name if isinstance(edit.part, Item) else edit.part.table

    def set(self, target: str, /, **values: Any) -> None:
        """Change an item, a table such as "forces", or the "scene"."""
        self.apply(Set(target, values))

    def move(self, name: str, points: Sequence[Vec]) -> None:
        """Sweep a wall to new points during the next tick, pushing water."""
        self.apply(Move(name, points))

    def remove(self, name: str) -> None:
        self.apply(Remove(name))

    def restart(self) -> None:
        self.apply(Restart())

    def add_droplets(self, positions: ArrayLike, velocities: ArrayLike) -> None:
        self.apply(AddDroplets(positions, velocities))

    def droplets(self) -> readings.Droplets:
        return readings.droplets(self._entities.table)

    def checksum(self) -> str:
        with self._world:
            return readings.checksum(self._entities.table)

    def summary(self) -> dict[str, Any]:
        with self._world:
            return readings.summary(self._entities.table, self._tick)

    def entity(self, id: int) -> int:
        """A live droplet's esper entity. Raises KeyError once the droplet has ended."""
        with self._world:
            return self._entities.droplet(operator.index(id))

    @contextlib.contextmanager
    def ecs(self) -> Iterator[None]:
        """Make this simulation esper's current world."""
        with self._world:
            self._open_blocks += 1
            self.notice_writes()
            try:
                yield
            finally:
                self.notice_writes()
                self._open_blocks -= 1
                self._seal = self._seal if self._open_blocks else None

    def record(self, path: str | os.PathLike[str]) -> contextlib.AbstractContextManager[Any]:
        """Write a replay of what happens inside the `with`. It must start at tick 0."""
        from game.replay.recording import record  # a layer above this one

        return record(self, path)

    # The rest is for the editor, the replays, the lab and the renderer.

    def apply(self, edit: Edit) -> Edit:
        """Apply any edit and return its clean form. A refused one changes nothing."""
        self.notice_writes()
        before, entities = self.scene, self._entities
        scene, edit = edits.apply(before, edit)
        if isinstance(edit, AddDroplets):
            edit = loose.checked(edit, entities.table, scene.pool_slots)
        retimed = (scene.seed, scene.world.tick_rate) != (before.seed, before.world.tick_rate)
        with self._world:
            if retimed or isinstance(edit, Restart):
                entities.restart(scene)
                self.restarts += 1
            else:
                entities.follow(scene, edit)
            schedule.follow(scene)
        self._renew_seal()
        for observer in tuple(self.observers):
            observer.edited(edit)
        return edit

    def notice_writes(self) -> None:
        """Inside `ecs`, whatever differs from the last tick or edit was written by hand."""
        if self._open_blocks:
            self._expect_writes()
            before = self._seal
            self._renew_seal()
            if before and self._seal and before != self._seal:
                self.writes_by_hand += 1

    def looking(self) -> contextlib.AbstractContextManager[None]:
        """As `ecs`, for code that only reads: it leaves sleeping droplets asleep."""
        return self._world

    def snapshot(self, memory: Memory | None = None) -> Snapshot:
        """Its droplets go into `memory` if they fit: fresh pages cost far more than the copy."""
        with self._world:
            return Snapshot(self._tick, self.restarts, self.scene, self._entities.save(memory))

    def restore(self, snapshot: Snapshot) -> None:
        with self._world:
            self._entities.load(snapshot.scene, snapshot.saved)
            schedule.follow(snapshot.scene)
        self._tick, self.restarts = snapshot.tick, snapshot.restarts
        self._renew_seal()

    @property
    def has_user_systems(self) -> bool:
        ours = sum(map(schedule.is_ours, self._world.processors))
        return not ours == len(self._world.processors) == schedule.length(self.scene)

    @property
    def pools(self) -> Pools:
        return self._entities.table.pools

    @property
    def solved(self) -> bool:
        with self._world:
            return readings.solved()

    def columns(self) -> Columns:
        """Views of the live rows, good until the next tick or edit."""
        return self._entities.table.watch()

    def row_of(self, droplet: int, hint: int = -1) -> int | None:
        return self._entities.table.row_of(droplet, hint)

    def nearest_droplet(self, point: Vec, within: float) -> int | None:
        return readings.nearest_droplet(self._entities.table, point, within)

    def full_pools(self) -> list[str]:
        """The emitters that met a full pool in the last second."""
        with self._world:
            return readings.full_pools(self._entities.table)

    def drain_bins(self, name: str) -> NDArray[np.int64]:
        with self._world:
            gauge = self._entities.component(name, Gauge)
        if gauge is None:
            raise KeyError(f"no drain is named {name!r}")
        return gauge.counts.copy()

    def rotor(self, name: str) -> Rotor | None:
        with self._world:
            return self._entities.component(name, Rotor)

    def wall_points(self, name: str, alpha: float = 1.0) -> Floats:
        """Where a wall is, `alpha` of the way through the last tick."""
        with self._world:
            wall, glide = (self._entities.component(name, kind) for kind in (Polyline, Glide))
        if not isinstance(wall, Polyline):
            raise KeyError(f"no wall is named {name!r}")
        outline = wall.outline.copy()
        if isinstance(glide, Glide):
            outline = glide.now + (glide.before - glide.now) * (1 - alpha)
        rotor = self.rotor(name)
        return walls.turned(outline, rotor.angle - rotor.turn * (1 - alpha) if rotor else 0.0)

    def displaced_walls(self) -> frozenset[str]:
        """The walls that may not be at their points in the scene."""
        with self._world:
            found = [esper.get_components(Polyline, kind) for kind in (Rotor, Glide)]
        return frozenset(wall.name for group in found for _, (wall, _) in group)

    def forces_on(self, droplet: int) -> dict[str, Vec]:
        row = self.row_of(droplet)
        if row is None:
            raise KeyError(f"no live droplet has the id {droplet}")
        with self._world:
            return queries.forces_on(self._entities.parts, self._entities.table, row)

    def normal_at(self, point: Vec) -> Vec | None:
        """A unit normal, to either side, of the fixed wall or plane that `point` lies on."""
        with self._world:
            return queries.normal_at(self._entities.parts, point)

    def pull_at(
        self, position: Vec, velocity: Vec, mass: float, diameter: float
    ) -> tuple[float, float, float]:
        """(ax, ay, k) of the law dv/dt = a − k·v that such a droplet would keep for a tick."""
        with self._world:
            return queries.pull(self._entities.parts, position, velocity, mass, diameter)

    def trace(
        self, position: Vec, velocity: Vec, seconds: float, mass: float = DEFAULT_MASS
    ) -> Floats:
        """Where a lone droplet would go if the walls stood still."""
        with self._world:
            return queries.trace(self._entities.parts, position, velocity, seconds, mass)

    def _renew_seal(self) -> None:
        self._seal = None
        if self._open_blocks and self.observers:
            with self._world:
                self._seal = readings.writable_state(self._entities.table)

    def _expect_writes(self) -> None:
        """A user's code may write any column, so the systems can take no shortcut on trust."""
        self._entities.table.disturbed = self._entities.table.mortal = True
