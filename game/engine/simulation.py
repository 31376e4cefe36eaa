"""A running scene: edits in, state out."""

import contextlib
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import esper
from numpy.typing import ArrayLike

from game.base.errors import SceneError
from game.engine import checksum, readings, schedule, summary
from game.engine.rules import RuledRun, fitted_to_run
from game.scene import edits
from game.scene.edits import Add, AddDroplets, Edit, Move, Remove, Restart, Set
from game.scene.items import Item
from game.scene.messages import counted, shown
from game.scene.params import Vec
from game.scene.scene import Scene
from game.scene.table import Table
from game.storage import loose
from game.storage.droplets import Memory
from game.storage.entities import Entities, Saved
from game.storage.user_state import SavedUserState, UserState
from game.storage.world import OwnWorld

Setup = Callable[[Any], object]  # called with the simulation


class Observer(Protocol):
    def edited(self, edit: Edit) -> None: ...

    def ticked(self) -> None: ...


@dataclass(frozen=True)
class Snapshot:
    tick: int
    restarts: int
    scene: Scene
    running: Scene
    saved: Saved
    users: SavedUserState | None = None  # of a simulation with a setup

    @property
    def nbytes(self) -> int:
        return self.saved.nbytes


class Simulation:
    """Steps and edits a scene. `queries` and `frame` only read one; `game.api` adds to it."""

    def __init__(self, scene: Scene, setup: Setup | None = None) -> None:
        if not isinstance(scene, Scene):
            raise SceneError(f"expected a Scene, as from game.load_scene, not {shown(scene)}")
        if setup is not None and not callable(setup):
            raise TypeError(
                f"setup must be a function that takes the simulation, not {shown(setup)}"
            )
        self.setup = setup
        self._scene = scene
        self._users: UserState | None = None
        self._opening = scene if setup else Scene()  # what a copy is first made from
        self._ticking = False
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
            esper.add_component(self.entities.permanent[1], RuledRun(self))
            schedule.install()
            schedule.follow(scene)
        self._plan = schedule.Plan(self.world.processors, scene)
        if setup is not None:
            self._set_up(setup)
        self._departures = self._current_plan().departures

    def _set_up(self, setup: Setup) -> None:
        scene, state = self.scene, self.writable_state()
        with self.ecs():
            setup(self)
        if self.scene is not scene or self.tick or self.restarts or state != self.writable_state():
            raise ValueError(
                "a setup adds processors and components, and may not edit or step the simulation;"
                " do that in the scene, or once the Simulation is made"
            )
        with self.world:
            self._users = UserState(self, self.entities, self._current_plan().users)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is a simulation of its own, which goes on with the same bits."""
        if self.has_user_systems:
            raise TypeError(
                "a simulation with processors of your own cannot be copied or pickled,"
                " unless a setup adds them: Simulation(scene, setup=...)"
            )
        return type(self), (self._opening, self.setup), self.snapshot()

    def __repr__(self) -> str:
        title = f" of {self.scene.title!r}" if self.scene.title else ""
        return (
            f"<Simulation{title} at {self.time:g} s, with {counted(self.counts.alive, 'droplet')}>"
        )

    def twin(self) -> Self:
        """One with the same setup, to restore this one's snapshots into."""
        return type(self)(self._opening, self.setup)

    def __setstate__(self, snapshot: Snapshot) -> None:
        self.restore(snapshot)

    @property
    def scene(self) -> Scene:
        """The scene with every edit so far."""
        return self._scene

    @property
    def running_scene(self) -> Scene:
        """The scene with what its rules have set since the restart."""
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
        if not hasattr(ticks, "__index__"):
            raise TypeError(
                f"step takes a whole number of ticks, not {shown(ticks)};"
                f" this scene has {self.scene.world.tick_rate} a second"
            )
        if ticks < 0:
            raise ValueError(f"cannot step by {ticks} ticks: time only runs forwards")
        for _ in range(ticks):
            self.entities.table.reclaim()
            self.notice_writes()
            self._ticking = True
            try:
                with self.world:
                    self._run_tick(self._current_plan())
            finally:
                self._ticking = False
            self._renew_seal()
            for observer in tuple(self.observers):
                observer.ticked()

    def _run_tick(self, plan: schedule.Plan) -> None:
        if plan.customised:
            self._expect_writes()
        esper.clear_dead_entities()
        self.entities.acceleration.clear()
        dt = 1 / self.scene.world.tick_rate
        self.timings = schedule.run(plan.during, dt, plan.customised)
        self.entities.table.clock.elapsed += 1
        self._tick += 1
        self.entities.drop_ended_droplets()
        self.timings |= schedule.run(plan.after, dt, plan.customised)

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
                self._rebuild(lambda: entities.restart(scene), None)
                self.restarts += 1
            elif entities.scene is before:
                entities.follow(scene, edit)
            else:
                self.change_run(fitted_to_run(edit, self.running_scene))
            self._scene = scene
            schedule.follow(entities.scene)
        self._renew_seal()
        # A processor's edit is part of the tick, and is made again whenever that tick is run.
        for observer in () if self._ticking else tuple(self.observers):
            observer.edited(edit)
        return edit

    def change_run(self, edit: Edit) -> None:
        """Edit the run and not the scene, as a rule does. Only inside its world."""
        self.entities.follow(*edits.apply_to_run(self.running_scene, edit))
        schedule.follow(self.running_scene)

    def number_at(self, path: str) -> float:
        """One number of the summary, by its path. An InputError if there is none."""
        with self.world:
            return summary.number_at(self.entities.table, self._tick, path)

    def notice_writes(self) -> None:
        """Inside `ecs`, whatever differs from the last tick or edit was written by hand."""
        if self._open_blocks and not self._ticking:
            self._expect_writes()
            before = self._seal
            self._renew_seal()
            if before and self._seal and before != self._seal:
                self.writes_by_hand += 1

    def snapshot(self, memory: Memory | None = None) -> Snapshot:
        """Its droplets go into `memory` if they fit: fresh pages cost far more than the copy."""
        with self.world:
            saved = self.entities.save(memory)
            users = self._users.save() if self._users else None
        return Snapshot(self._tick, self.restarts, self.scene, self.running_scene, saved, users)

    def restore(self, snapshot: Snapshot) -> None:
        with self.world:
            self._rebuild(
                lambda: self.entities.load(snapshot.running, snapshot.saved), snapshot.users
            )
            schedule.follow(snapshot.running)
        self._scene = snapshot.scene
        self._tick, self.restarts = snapshot.tick, snapshot.restarts
        self._renew_seal()

    def _rebuild(self, ours: Callable[[], None], users: SavedUserState | None) -> None:
        """With no `users`, their entities and components are put back as the setup left them."""
        if self._users is None:
            ours()
        else:
            self._users.restore(users or self._users.start, ours)

    @property
    def has_user_systems(self) -> bool:
        """Whether processors were added or removed, other than by the setup."""
        return self._current_plan().departures != self._departures

    def writable_state(self) -> str:
        """A hash of all that a program can change inside `ecs`."""
        with self.world:
            users = self._users.digest() if self._users else ""
            return checksum.writable_state(self.entities.table) + users

    def _current_plan(self) -> schedule.Plan:
        planned, processors = self._plan.processors, self.world.processors
        if len(planned) != len(processors) or not all(map(operator.is_, planned, processors)):
            self._plan = schedule.Plan(processors, self.running_scene)
        return self._plan

    def _renew_seal(self) -> None:
        self._seal = self.writable_state() if self._open_blocks and self.observers else None

    def _expect_writes(self) -> None:
        """A user's code may write any column, so the systems can take no shortcut on trust."""
        self.entities.table.disturbed = self.entities.table.mortal = True
