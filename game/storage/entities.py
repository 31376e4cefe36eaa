"""The entities of one simulation: the scene, its items, the table, and droplets on request."""

import copy
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import esper

from game.components import (
    Acceleration,
    Clock,
    Emitter,
    Lifetime,
    Position,
    Rotor,
    RunState,
    Velocity,
    WallOutline,
)
from game.scene.edits import Add, AddDroplets, Edit, Grab, Move, Remove, Set, Turn
from game.scene.items import Item
from game.scene.scene import Scene
from game.scene.settings import World
from game.scene.table import params_of
from game.storage import loose, packing
from game.storage.acceleration import UserAcceleration
from game.storage.bodies import RigidBody, grab
from game.storage.building import BuildContext, Components, components_of
from game.storage.droplets import DropletRow, DropletTable, Memory
from game.storage.walls import WallIndex
from game.storage.world import is_users, revive, singleton

Component = TypeVar("Component")


@dataclass(frozen=True)
class Saved:
    """All the state that a run has built up."""

    table: DropletTable
    components: dict[str, list[Any]]  # by item
    singletons: list[RunState]

    @property
    def nbytes(self) -> int:
        members = (member for each in self.singletons for member in vars(each).values())
        arrays = sum(getattr(member, "nbytes", 0) for member in members)
        return (
            self.table.nbytes
            + arrays
            + (1_000 + Emitter.dtype.itemsize) * (1 + len(self.components))
        )


def _components(entity: int) -> tuple[Any, ...]:
    """Ours. Any that a user has added are left alone."""
    found: tuple[Any, ...] = esper.components_for_entity(entity)
    return tuple(each for each in found if not is_users(type(each)))


def _copy(component: Any) -> Any:
    if isinstance(component, RunState):
        return component.copy()
    return copy.copy(component) if isinstance(component, Position) else component  # immutable


class Entities:
    """Keeps esper's current world in step with a scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.table = DropletTable(Clock(scene.world.tick_rate))
        self._items: dict[str, int] = {}
        self._droplets: dict[int, int] = {}
        self._former: dict[str, int] = {}  # the ids that items are to have again
        self._table_entity = esper.create_entity()
        self._scene_entity = esper.create_entity(scene)
        self._walls = singleton(WallIndex)
        self.restart(scene)

    def component(self, name: str, kind: type[Component]) -> Component | None:
        return esper.try_component(self._items[name], kind) if name in self._items else None

    @property
    def of_items(self) -> Mapping[str, int]:
        return self._items

    @property
    def of_droplets(self) -> Mapping[int, int]:
        return self._droplets

    @property
    def permanent(self) -> tuple[int, int]:
        return self._table_entity, self._scene_entity

    def reuse_ids(self, former: Mapping[str, int]) -> None:
        """Give items these ids in the next restart or load, since a user's code may hold them."""
        self._former = dict(former)

    def restart(self, scene: Scene) -> None:
        next_id = int(self.table.ledger["next_id"][0])
        self._use(DropletTable(Clock(scene.world.tick_rate), next_id))
        self._clear_for(scene)
        for item in scene.items:
            if item.name not in self._items:
                self._add(item)

    def follow(self, scene: Scene, edit: Edit) -> None:
        """Make the change that a clean edit made to give `scene`."""
        before = self.scene
        self._set_scene(scene)
        self.table.disturbed = True
        match edit:
            case Add(part=Item() as item):
                self._add(item)
            case Set(target=name, values=values) if name in self._items:
                if not values.keys().isdisjoint(("bounds", "inside", "droplets")):
                    self.table.take_back(name)  # so that a body of water is poured again
                self._update(name, scene[values.get("name", name)], values)
                if "name" in values:
                    self._follow_referrers(before, name)
            case Move(target=name, ticks=ticks):
                self._update(name, scene[name], (), ticks)
            case Remove(target=name) if name in self._items:
                self.table.take_back(name)
                self._remove(name)
                self._follow_referrers(before, name)
            case Grab(target=name, at=at, to=to, ticks=ticks):
                grab(self._items[name], at, to, ticks)
            case Turn(target=name, angle=angle):
                if rotor := self.component(name, Rotor):
                    rotor.angle, rotor.turn = angle, 0.0
                    self._update(name, scene[name], ())
            case AddDroplets():
                loose.release(edit, self.table)
        self.drop_ended_droplets()

    def _follow_referrers(self, before: Scene, name: str) -> None:
        """The scene has changed or dropped the items that named this one, along with it."""
        for item in before.referrers(name):
            if item.name in self.scene:
                self._update(item.name, self.scene[item.name], ())
            elif item.name in self._items:
                self._remove(item.name)
                self._follow_referrers(before, item.name)

    def _add(self, item: Item) -> None:
        self._create(item.name)
        self._update(item.name, item, params_of(type(item)))

    def _create(self, name: str) -> int:
        former = self._former.pop(name, None)
        if former is None or esper.entity_exists(former):
            former = esper.create_entity()
        self._items[name] = revive(former)
        return self._items[name]

    def _update(self, name: str, item: Item, changed: Container[str], move_ticks: int = 0) -> None:
        entity = self._items[item.name] = self._items.pop(name)
        had: Components = {type(part): part for part in _components(entity)}
        if name in (placed := self.table.pools.placed):
            placed[item.name] = placed.pop(name)
        has = components_of(item, BuildContext(self.scene, self.table, had, changed, move_ticks))
        for kind in had.keys() - map(type, has):
            esper.remove_component(entity, kind)
        for component in has:
            if component is not had.get(type(component)):
                esper.add_component(entity, component)
        packing.changed(*had, *map(type, has))
        if esper.has_component(entity, WallOutline):
            self._walls.discard(name)
            self._walls.add(entity)

    def _remove(self, name: str) -> None:
        entity = self._items.pop(name)
        packing.changed(*map(type, _components(entity)))
        self._walls.discard(name)
        esper.delete_entity(entity, immediate=True)

    def _set_scene(self, scene: Scene) -> None:
        if scene.world.bounds != self.scene.world.bounds:
            packing.changed(World)
        if self.scene.liquid and not scene.liquid:
            self.table.dry()
        self.scene = scene
        esper.add_component(self._scene_entity, scene)
        packing.changed(Scene)

    def droplet(self, droplet: int) -> int:
        if droplet not in self._droplets or not esper.entity_exists(self._droplets[droplet]):
            row = self.table.row_of(droplet)
            if row is None:
                raise KeyError(f"no live droplet has the id {droplet}")
            rows = DropletRow(self.table, droplet, row)
            components = (rows, Position(rows), Velocity(rows), Lifetime(rows))
            self._droplets[droplet] = esper.create_entity(*components)
        return self._droplets[droplet]

    def drop_ended_droplets(self) -> None:
        for droplet, entity in list(self._droplets.items()):
            rows = esper.try_component(entity, DropletRow)
            if rows is not None:
                rows.table = self.table
            if rows is None or not rows.find():
                del self._droplets[droplet]
                if esper.entity_exists(entity):
                    esper.delete_entity(entity, immediate=True)

    def save(self, memory: Memory | None) -> Saved:
        components = {
            name: [_copy(part) for part in _components(self._items[name])]
            for name in self._stateful_names()
        }
        singletons = [component.copy() for component in self._run_singletons()]
        return Saved(self.table.copy(memory), components, singletons)

    def load(self, scene: Scene, saved: Saved) -> None:
        self._clear_for(scene)
        self._use(saved.table.copy())
        for component in saved.singletons:
            esper.add_component(self._scene_entity, component.copy())
        for name, components in saved.components.items():
            if name in self._items:
                self._remove(name)
            entity = self._create(name)
            for component in components:
                esper.add_component(entity, _copy(component))
            packing.changed(*map(type, components))
            if body := esper.try_component(entity, RigidBody):
                for view in body.views():
                    esper.add_component(entity, view)
            if esper.has_component(entity, WallOutline):
                self._walls.add(entity)
        for item in scene.items:
            if item.name not in self._items:
                self._add(item)

    def _run_singletons(self) -> list[RunState]:
        return [each for each in _components(self._scene_entity) if isinstance(each, RunState)]

    def _stateful_names(self) -> Iterable[str]:
        stateful = {entity for kind in RunState.kinds for entity, _ in esper.get_component(kind)}
        return [name for name, entity in self._items.items() if entity in stateful]

    def _clear_for(self, scene: Scene) -> None:
        """Remove every item's entity but the walls at rest that `scene` has too: they are many."""
        old, stateful = self.scene, set(self._stateful_names())
        for name, entity in list(self._items.items()):
            same = name in scene and name in old and scene[name] is old[name]
            same &= self._former.get(name, entity) == entity
            if name in stateful or not same or not esper.has_component(entity, WallOutline):
                self._remove(name)
        for component in self._run_singletons():
            esper.remove_component(self._scene_entity, type(component))
        self._set_scene(scene)

    def _use(self, table: DropletTable) -> None:
        self.table = table
        self.acceleration = added = UserAcceleration(table)
        views = Position(table), Velocity(table), Lifetime(table), Acceleration(added)
        for component in (table, table.clock, added, *views):
            esper.add_component(self._table_entity, component)
        self.drop_ended_droplets()
