"""The edits that the inspector's fields and switches stand for."""

from typing import Any

from game.base.errors import SceneError
from game.editor import framing, liquids
from game.editor.context import EditContext
from game.editor.differences import changed_values
from game.editor.inputs import Change, Switch
from game.editor.masses import adding_liquid
from game.scene.edits import Add, Edit, Remove, Set
from game.scene.items import Plane
from game.scene.listing import free_names
from game.scene.messages import shown
from game.scene.params import Box, Vec, Vector
from game.scene.scene import SETTINGS, Scene
from game.scene.settings import Liquid, World
from game.scene.table import Table, params_of

BOX = "box"
SURFACE = ("elasticity", "friction")  # what the sides of a box share
_ADDED = "box-"  # starts the name of a plane that the switch added, which so outlasts saving


def _sides(bounds: Box) -> dict[str, tuple[Vec, Vec]]:
    """The point and the normal of each side of a box."""
    left, bottom, right, top = bounds
    x, y = (left + right) / 2, (bottom + top) / 2
    return {
        "floor": ((x, bottom), (0.0, 1.0)),
        "left": ((left, y), (1.0, 0.0)),
        "right": ((right, y), (-1.0, 0.0)),
        "ceiling": ((x, top), (0.0, -1.0)),
    }


def _box_planes(scene: Scene) -> dict[str, Plane]:
    """The planes that close a side of the world, by side."""
    facing = {plane.unit_normal: plane for plane in reversed(scene.of(Plane))}
    sides = _sides(scene.world.bounds).items()
    return {side: facing[normal] for side, (_, normal) in sides if normal in facing}


def closed_sides(scene: Scene) -> set[int]:
    """The places in the world's bounds of the sides that a plane closes."""
    return {("left", "floor", "right", "ceiling").index(side) for side in _box_planes(scene)}


def box_of(scene: Scene) -> tuple[str, ...]:
    """The names of the four planes that close the world, or none if a side is open."""
    sides = {plane.name for plane in _box_planes(scene).values()}
    return tuple(plane.name for plane in scene.of(Plane) if len(sides) == 4 and plane.name in sides)


def change(context: EditContext, wanted: Change) -> None:
    if wanted.key == framing.KEY and wanted.index is not None:
        framing.set_number(context, wanted.targets, wanted.index, wanted.value)
        return
    if (wanted.targets, wanted.key) == ((Liquid.table,), liquids.KEY):
        context.apply(liquids.becoming(context.scene, wanted.value))
        return
    scene = context.scene
    edits: list[Edit] = []
    for target in dict.fromkeys(wanted.targets):
        part = scene.part(target)
        changed = part.changed({wanted.key: _whole_value(part, wanted)})
        if values := changed_values(part, changed):
            edits.append(Set(target, values))
            if isinstance(changed, World):
                edits += _box_following(scene, changed.bounds)
            elif "name" in values:
                edits += _names_following(scene, target, values["name"])
    context.apply(edits)
    if wanted.key == "name":
        renamed = (
            wanted.value if name in wanted.targets else name for name in context.state.selection
        )
        context.select(renamed if edits else context.state.selection)


def _whole_value(part: Table, wanted: Change) -> Any:
    if wanted.index is None or wanted.value is None or wanted.key not in params_of(type(part)):
        return wanted.value
    old, kind = part.in_effect(wanted.key), params_of(type(part))[wanted.key].kind
    if old is None and isinstance(kind, Vector) and kind.is_range:
        size = abs(kind.each.read(wanted.value))  # the other end starts as far the other way
        old = (-size, size)
    if not isinstance(old, tuple) or wanted.index >= len(old):
        raise SceneError(f"{wanted.key} has no number {wanted.index + 1}")
    return (*old[: wanted.index], wanted.value, *old[wanted.index + 1 :])


def _names_following(scene: Scene, old: str, new: str) -> list[Edit]:
    """The scene's controls and its instruments stay with an item that is renamed."""
    split = (entry.rpartition(".") for entry in scene.controls)
    controls = tuple(f"{new if owner == old else owner}.{key}" for owner, _, key in split)
    edits: list[Edit] = []
    if controls != scene.controls:
        edits.append(Set(Scene.table, {"controls": controls}))
    if scene.lab is not None and scene.lab.follow == old:
        edits.append(Set(scene.lab.table, {"follow": new}))
    return edits


def _box_following(scene: Scene, bounds: Box) -> list[Edit]:
    """Planes that lie on the world's edges move with them."""
    old, new = _sides(scene.world.bounds), _sides(bounds)
    edits: list[Edit] = []
    for side, plane in _box_planes(scene).items():
        axis = 0 if old[side][1][0] else 1
        if plane.point[axis] == old[side][0][axis] != new[side][0][axis]:
            edits.append(Set(plane.name, {"point": new[side][0]}))
    return edits


def switch(context: EditContext, wanted: Switch) -> None:
    scene = context.scene
    if wanted.name == BOX:
        context.apply(_box_edits(scene, wanted.on))
    elif wanted.name not in SETTINGS:
        raise SceneError(f"there is no switch named {shown(wanted.name)}")
    elif wanted.on and getattr(scene, wanted.name) is None:
        liquid = wanted.name == Liquid.table
        context.apply(adding_liquid(scene) if liquid else [Add(SETTINGS[wanted.name]())])
    elif not wanted.on and getattr(scene, wanted.name) is not None:
        context.apply([Remove(wanted.name)])


def _box_edits(scene: Scene, on: bool) -> list[Edit]:
    planes = _box_planes(scene)
    if not on:
        box = box_of(scene)
        return [Remove(name) for name in [each for each in box if each.startswith(_ADDED)] or box]
    surface = {key: getattr(plane, key) for plane in planes.values() for key in SURFACE}
    return [
        Add(Plane(name=_side_name(scene, side), point=point, normal=normal, **surface))
        for side, (point, normal) in _sides(scene.world.bounds).items()
        if side not in planes
    ]


def _side_name(scene: Scene, side: str) -> str:
    name = _ADDED + side
    return next(free_names(name, scene)) if name in scene else name
