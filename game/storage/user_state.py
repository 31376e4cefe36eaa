"""A user's own entities, components and processors, as part of a snapshot.

All of it is deep-copied together, so references between the parts survive. The objects that the
setup made are the exception: a closure may hold one, so each keeps its identity, and only its
attributes are copied and put back.
"""

import copy
import enum
import hashlib
import io
import pickle
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import esper

from game.storage.entities import Entities
from game.storage.world import component_kinds, is_users, reserve_ids, revive

_HEAP_TYPE = 1 << 9  # Py_TPFLAGS_HEAPTYPE: a class that a class statement made, unlike list


@dataclass(frozen=True, eq=False)
class _Root:
    """Stands in a snapshot for the simulation, or for an object that the setup made."""

    index: int


class _Droplet(NamedTuple):
    number: int  # its id, counted from the restart


Owner = int | str | _Droplet  # of a component: an entity by its id, an item by name, or a droplet


@dataclass(frozen=True)
class SavedUserState:
    roots: tuple[_Root, ...]
    attributes: list[dict[str, Any]]  # of each root but the simulation
    components: list[tuple[Owner, type, Any]]
    own_entities: list[int]
    item_entities: dict[str, int]


def _is_plain(instance: object) -> bool:
    """Whether its `__dict__` is all its state."""
    bases = type(instance).__mro__[:-1]
    in_python = all(
        base.__flags__ & _HEAP_TYPE and not vars(base).get("__slots__") for base in bases
    )
    return in_python and hasattr(instance, "__dict__") and not isinstance(instance, enum.Enum)


class UserState:
    """Make it in the simulation's world, straight after the setup has run."""

    def __init__(self, sim: object, entities: Entities, processors: Sequence[object]) -> None:
        self._entities = entities
        made = [*processors, *(component for _, _, component in self._components())]
        self._roots = [sim, *{id(each): each for each in made if _is_plain(each)}.values()]
        self.start = self.save()

    def save(self) -> SavedUserState:
        marks = tuple(map(_Root, range(len(self._roots))))
        memo: dict[int, Any] = {
            id(root): mark for root, mark in zip(self._roots, marks, strict=True)
        }
        return SavedUserState(
            marks,
            [_copied(vars(root), memo, root) for root in self._roots[1:]],
            [(owner, kind, _copied(each, memo, each)) for owner, kind, each in self._components()],
            self._own_entities(),
            dict(self._entities.of_items),
        )

    def restore(self, saved: SavedUserState, rebuild: Callable[[], None]) -> None:
        """`rebuild` restarts or loads our own entities, which the user's components may go on."""
        if len(saved.roots) != len(self._roots):
            raise ValueError("the setup must add the same processors and components every time")
        esper.clear_dead_entities()
        for entity in self._own_entities():
            esper.delete_entity(entity, immediate=True)
        for kind in filter(is_users, component_kinds()):
            for entity, _ in _by_entity(kind):
                esper.remove_component(entity, kind)
        reserve_ids(max([0, *saved.own_entities, *saved.item_entities.values()]))
        for entity in saved.own_entities:
            revive(entity)
        self._entities.reuse_ids(saved.item_entities)
        rebuild()
        self._entities.reuse_ids({})

        memo: dict[int, Any] = {id(mark): self._roots[mark.index] for mark in saved.roots}
        for root, attributes in zip(self._roots[1:], saved.attributes, strict=True):
            vars(root).clear()
            vars(root).update(copy.deepcopy(attributes, memo))
        for owner, kind, component in saved.components:
            if (found := self._entity_of(owner)) is not None:
                esper.add_component(found, copy.deepcopy(component, memo), kind)

    def digest(self) -> str:
        """A hash of it all, to tell that a program has changed it between ticks."""
        saved, file = self.save(), io.BytesIO()
        try:
            _ByName(file).dump((saved.attributes, saved.components))
        except (TypeError, pickle.PicklingError):  # it can be copied, but not compared
            return ""
        return hashlib.blake2b(file.getvalue()).hexdigest()

    def _own_entities(self) -> list[int]:
        entities = self._entities
        ours = {*entities.permanent, *entities.of_items.values(), *entities.of_droplets.values()}
        return sorted(filter(esper.entity_exists, set(esper.get_entities()) - ours))

    def _components(self) -> list[tuple[Owner, type, Any]]:
        """In an order that is the same for any simulation with this setup."""
        entities = self._entities
        owners: dict[int, Owner] = {entity: name for name, entity in entities.of_items.items()}
        for droplet, entity in entities.of_droplets.items():
            owners[entity] = _Droplet(droplet - entities.table.first_id)
        kinds = sorted(
            filter(is_users, component_kinds()),
            key=lambda kind: (kind.__module__, kind.__qualname__),
        )
        return [
            (owners.get(entity, entity), kind, component)
            for kind in kinds
            for entity, component in _by_entity(kind)
            if esper.entity_exists(entity)
        ]

    def _entity_of(self, owner: Owner) -> int | None:
        """None if a restart has no such item or droplet."""
        if isinstance(owner, str):
            return self._entities.of_items.get(owner)
        if isinstance(owner, _Droplet):
            droplet = owner.number + self._entities.table.first_id
            is_alive = self._entities.table.row_of(droplet) is not None
            return self._entities.droplet(droplet) if is_alive else None
        return owner


def _by_entity(kind: type) -> list[tuple[int, Any]]:
    return sorted(esper.get_component(kind), key=lambda found: found[0])


def _copied(value: Any, memo: dict[int, Any], holder: object) -> Any:
    try:
        return copy.deepcopy(value, memo)
    except (TypeError, copy.Error, pickle.PicklingError) as error:
        raise TypeError(
            f"a snapshot cannot copy your {type(holder).__name__}: {error}."
            " Keep such a thing outside it, in a closure or a global"
        ) from None


class _ByName(pickle.Pickler):
    """Takes classes and functions by name alone, so that local ones will do."""

    def persistent_id(self, value: Any) -> str | None:
        return value.__qualname__ if isinstance(value, type | types.FunctionType) else None
