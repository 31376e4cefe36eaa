"""An esper world of one's own.

esper keeps its worlds in a global, offers no list of a world's processors or kinds of component,
and lets no id be chosen. This is the only module that reaches into it, and the reason that its
version is bounded.
"""

import itertools
import threading
from typing import Any, TypeVar

import esper

from game.scene.scene import Scene

Component = TypeVar("Component")

_numbers = itertools.count(1)
_lock = threading.RLock()  # the current world is shared by all threads


class OwnWorld:
    """Inside `with`, this is esper's current world.

    Outside, its contents are held here and not by esper. So they are freed with their owner, even
    if a user's processor refers back to that owner.
    """

    def __init__(self) -> None:
        self._name = f"spindrift-{next(_numbers)}"
        self._parked: Any = None
        self._outer: list[str] = []
        with self:
            self.processors: list[esper.Processor] = esper._processors

    @property
    def is_open(self) -> bool:
        return bool(self._outer)

    def __enter__(self) -> None:
        _lock.acquire()
        if self._parked is not None:
            esper._context_map[self._name], self._parked = self._parked, None
        self._outer.append(esper.current_world)
        esper.switch_world(self._name)

    def __exit__(self, *error: object) -> None:
        try:
            esper.switch_world(self._outer.pop())
            if not self._outer:
                self._parked = esper._context_map.pop(self._name)
        finally:
            _lock.release()


def component_kinds() -> list[type]:
    """Those that some entity of the current world has."""
    return list(esper._components)


def reserve_ids(last: int) -> None:
    """Keep esper from giving out the ids up to `last`, which a snapshot holds."""
    while next(esper._entity_count) < last:
        pass


def revive(entity: int) -> int:
    """Make an empty entity with a reserved id, unless there is one."""
    esper._entities.setdefault(entity, {})
    return entity


def the(kind: type[Component]) -> Component:
    """The current world's one component of a kind."""
    return esper.get_component(kind)[0][1]


def is_users(kind: type) -> bool:
    """Whether a class of component or processor is a user's own."""
    return not kind.__module__.startswith("game.")


def singleton(kind: type[Component]) -> Component:
    """A system's one component of a kind, which is made on first use, on the scene's entity."""
    if found := esper.get_component(kind):
        return found[0][1]
    esper.add_component(esper.get_component(Scene)[0][0], made := kind())
    return made
