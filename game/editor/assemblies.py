"""Bodies that joints link. They are edited where they have got to, and all together.

A joint's points are given as at the start, on both of its bodies. So one body cannot be given a
new start alone: each body and joint that is linked to it starts again from where it stands too.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from game.scene.items import Item
from game.scene.scene import Scene
from game.scene.transform import Poses


@dataclass(frozen=True)
class Held:
    """Some items as a change begins. Those that drift are as they were seen then."""

    items: tuple[Item, ...]
    linked: tuple[Item, ...] = ()  # the other bodies and joints of their assemblies


def hold(scene: Scene, items: Sequence[Item], poses: Poses) -> Held:
    def seen(items: Iterable[Item]) -> tuple[Item, ...]:
        return tuple(
            each.shape.as_seen(each, poses) if each.shape.drifts else each for each in items
        )

    return Held(seen(items), seen(_linked(scene, items)))


def joints_within(scene: Scene, items: Sequence[Item]) -> list[Item]:
    """The other joints that hold these items alone, to each other or to the world."""
    names = {item.name for item in items}
    joints = (item for item in _linked(scene, items) if item.references())
    return [joint for joint in joints if all(name in names for *_, name in joint.references())]


def _linked(scene: Scene, items: Sequence[Item]) -> list[Item]:
    given = {item.name for item in items if item.shape.drifts}
    if not given:
        return []
    neighbours = defaultdict(list)
    for joint in (item for item in scene.items if item.shape.drifts):
        for *_, body in joint.references():
            neighbours[body].append(joint.name)
            neighbours[joint.name].append(body)
    found, waiting = set(given), list(given)
    while waiting:
        new = set(neighbours[waiting.pop()]) - found
        found |= new
        waiting += new
    return [item for item in scene.items if item.name in found and item.name not in given]
