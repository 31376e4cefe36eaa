"""A running scene: edits in, state out."""

import contextlib
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import esper
from numpy.typing import ArrayLike

from game.base.errors import SceneError
from game.engine import checksum, readings, schedule, summary
from game.scene import edits
from game.scene.edits import Add, AddDroplets, Edit, Move, Remove, Restart, Set
from game.scene.items import Item
from game.scene.params import Vec, shown
from game.scene.scene import Scene
from game.scene.table import Table
from game.storage import loose
from game.storage.droplets import Memory
from game.storage.entities import Entities, Saved
from game.storage.world import OwnWorld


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
    """Steps and edits a scene. `queries` and `frame` only read one; `game.api` adds to it."""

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
        self.world = OwnWorld()  # as `ecs`, for code that only reads: sleeping droplets sleep on
        with self.world:
            self.entities = Entities(scene)
            schedule.install()
            schedule.follow(scene)
        self._plan = schedule.Plan(self.world.processors, scene)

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
        return self.entities.scene

    @property
    def tick(self) -> int:
        """Ticks run in all. A restart does not set it back."""
        return self._tick

    @property
    def time(self) -> float:
        """Seconds since the last restart."""
        return self.entities.table.clock.time

    @property
    def counts(self) -> readings.Counts:
        return readings.counts(self.entities.table)

    def step(self, ticks: int = 1) -> None:
        if operator.index(ticks) < 0:
            raise ValueError(f"cannot step by {ticks} ticks: time only runs forwards")
        for _ in range(ticks):
            self.entities.table.reclaim()
            self.notice_writes()
            plan = self._current_plan()
            if plan.customised:
                self._expect_writes()
            with self.world:
                esper.clear_dead_entities()
                dt = 1 / self.scene.world.tick_rate
                self.timings = schedule.run(plan.during, dt)
                self.entities.table.clock.elapsed += 1
                self._tick += 1
                self.entities.drop_ended_droplets()
                self.timings |= schedule.run(plan.after, dt)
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
        return readings.droplets(self.entities.table)

    def checksum(self) -> str:
        with self.world:
            return checksum.checksum(self.entities.table)

    def summary(self) -> dict[str, Any]:
        with self.world:
            return summary.summary(self.entities.table, self._tick)

    def entity(self, id: int) -> int:
        """A live droplet's esper entity. Raises KeyError once the droplet has ended."""
        with self.world:
            return self.entities.droplet(operator.index(id))

    @contextlib.contextmanager
    def ecs(self) -> Iterator[None]:
        """Make this simulation esper's current world."""
        with self.world:
            self.entities.table.reclaim()
            self._open_blocks += 1
            self.notice_writes()
            try:
                yield
            finally:
                self.notice_writes()
                self._open_blocks -= 1
                self._seal = self._seal if self._open_blocks else None

    # The rest is for the editor and the replays.

    def apply(self, edit: Edit) -> Edit:
        """Apply any edit and return its clean form. A refused one changes nothing."""
        self.notice_writes()
        before, entities = self.scene, self.entities
        entities.table.reclaim()
        scene, edit = edits.apply(before, edit)
        if isinstance(edit, AddDroplets):
            edit = loose.checked(edit, entities.table, scene.pool_slots)
        retimed = (scene.seed, scene.world.tick_rate) != (before.seed, before.world.tick_rate)
        with self.world:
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

    def snapshot(self, memory: Memory | None = None) -> Snapshot:
        """Its droplets go into `memory` if they fit: fresh pages cost far more than the copy."""
        with self.world:
            return Snapshot(self._tick, self.restarts, self.scene, self.entities.save(memory))

    def restore(self, snapshot: Snapshot) -> None:
        with self.world:
            self.entities.load(snapshot.scene, snapshot.saved)
            schedule.follow(snapshot.scene)
        self._tick, self.restarts = snapshot.tick, snapshot.restarts
        self._renew_seal()

    @property
    def has_user_systems(self) -> bool:
        return self._current_plan().customised

    def _current_plan(self) -> schedule.Plan:
        planned, processors = self._plan.processors, self.world.processors
        if len(planned) != len(processors) or not all(map(operator.is_, planned, processors)):
            self._plan = schedule.Plan(processors, self.scene)
        return self._plan

    def _renew_seal(self) -> None:
        self._seal = None
        if self._open_blocks and self.observers:
            with self.world:
                self._seal = checksum.writable_state(self.entities.table)

    def _expect_writes(self) -> None:
        """A user's code may write any column, so the systems can take no shortcut on trust."""
        self.entities.table.disturbed = self.entities.table.mortal = True
