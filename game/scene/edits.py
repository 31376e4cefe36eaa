"""Edits: the only way to change a scene or a running simulation."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any

from game.base import limits
from game.base.errors import SceneError
from game.scene.items import ITEMS, Item
from game.scene.messages import shown
from game.scene.params import Number, Vec, Vector
from game.scene.scene import SETTINGS, Scene
from game.scene.shapes import Figure, Polyline
from game.scene.spelling import clean_text
from game.scene.table import ParamError, Table

_MOVE_TICKS = Number(1, limits.REPLAY_TICKS, "ticks", whole=True)


@dataclass(frozen=True)
class Add:
    """Adds an item, or a table that the scene lacks, such as Air."""

    part: Table
    place: int | None = None  # among the items of its kind; undo puts an item back where it was


@dataclass(frozen=True)
class Set:
    """Changes parameters of an item, a table or the "scene". A wall jumps to its new place."""

    target: str
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Move:
    """Sweeps a wall to new points over the next `ticks`, pushing water; or an emitter to one."""

    target: str
    points: Sequence[Vec]
    pivot: Vec | None = None  # None keeps the wall's own setting
    ticks: int = 1


@dataclass(frozen=True)
class Remove:
    target: str


@dataclass(frozen=True)
class Restart:
    """Starts the scene again as it now stands. Ticks go on counting."""


@dataclass(frozen=True, eq=False)
class AddDroplets:
    """Releases loose droplets. They are not part of the scene, so a restart forgets them."""

    positions: Any  # (n, 2), m
    velocities: Any  # (n, 2), m/s


@dataclass(frozen=True)
class Grab:
    """Pulls a point of a body towards a place until it is let go. The scene does not change.

    With `ticks`, a pull that is under way sweeps to the place, and ends no sooner than it arrives.
    """

    target: str
    at: Vec | None = None  # the point, where it is at the start; None lets go
    to: Vec | None = None
    ticks: int = 0


@dataclass(frozen=True)
class Turn:
    """Puts a wall that has spun at an angle, which the run holds and the scene does not."""

    target: str
    angle: float  # degrees from its points


Edit = Add | Set | Move | Remove | Restart | AddDroplets | Grab | Turn


def apply(scene: Scene, edit: Edit) -> tuple[Scene, Edit]:
    """The scene after an edit, and the edit in its clean form: named, with checked values.

    Raises SceneError if it is refused.
    """
    after, edit = apply_to_run(scene, edit)
    if after is not scene:
        after.check_rules(_edited_item(after, edit))
    return after, edit


def apply_to_run(scene: Scene, edit: Edit) -> tuple[Scene, Edit]:
    """As `apply`, to a scene that rules have changed. It need not suit the rules any more."""
    if isinstance(edit, Set | Move | Remove | Grab | Turn):
        edit = replace(edit, target=_plain_name(edit.target))
    try:
        match edit:
            case Add():
                return _add(scene, edit)
            case Set():
                scene, part = _set(scene, edit.target, edit.values)
                keys = map(_plain_name, edit.values)
                return scene, Set(edit.target, {key: getattr(part, key) for key in keys})
            case Move():
                return _move(scene, edit)
            case Grab():
                return scene, _grab(scene, edit)
            case Turn():
                return scene, _turn(scene, edit)
            case Remove():
                return _remove(scene, edit.target), edit
            case _:
                return scene, edit
    except ParamError as error:
        if isinstance(edit, Set | Move):
            raise ParamError(f"{edit.target}.{error.key}", error.cause) from None
        raise


def _edited_item(scene: Scene, edit: Edit) -> Item | None:
    match edit:
        case Add(part=Item() as item):
            return item
        case Set(target=name, values=values):
            return scene.find(values.get("name", name), Item)
        case Move(target=name):
            return scene[name]
    return None


def _plain_name(name: object) -> str:
    if not isinstance(name, str):
        raise SceneError(f'expected a name such as "wall-1", not {shown(name)}')
    return clean_text(name)


def _add(scene: Scene, edit: Add) -> tuple[Scene, Edit]:
    part = edit.part
    if not isinstance(part, (*ITEMS.values(), *SETTINGS.values())):
        raise SceneError(f"expected an item such as a Wall, not {shown(part)}")
    if not isinstance(part, Item):
        if getattr(scene, part.table) is not None:
            raise SceneError(f"the scene already has a [{part.table}] table; set its values")
        return scene.with_table(part.table, part), Add(part)
    if not part.name:
        part = part.changed({"name": scene.free_name(part.table)})
    return scene.with_item(part, edit.place), replace(edit, part=part)


def _set(scene: Scene, target: str, values: Mapping[str, Any]) -> tuple[Scene, Table]:
    part = scene.part(target).changed(values)
    if isinstance(part, Scene):
        return part, part
    if isinstance(part, Item):
        return scene.with_item_replaced(target, part), part
    return scene.with_table(target, part), part


def _move(scene: Scene, edit: Move) -> tuple[Scene, Edit]:
    before = scene[edit.target]
    shape = before.shape
    if before.swept:
        if not isinstance(edit.points, Sized) or len(edit.points) != 1 or edit.pivot is not None:
            raise ParamError("points", f"a {before.table} moves to one point, as in [(1, 2)]")
        moved = before.changed({"position": edit.points[0]})
        clean = Move(edit.target, (moved.values()["position"],), None, _MOVE_TICKS.read(edit.ticks))
        return scene.with_item_replaced(edit.target, moved), clean
    if not isinstance(shape, Polyline):
        raise SceneError(
            f"only a wall or an emitter can be moved, and {edit.target!r} is a {before.table}"
        )
    pivot = before.values()["pivot"] if edit.pivot is None else edit.pivot
    wall = before.changed({"points": edit.points, "pivot": pivot})
    count = len(shape.points(before))
    if len(shape.points(wall)) != count:
        raise ParamError("points", f"a move keeps the wall's {count} points")
    pivot = None if edit.pivot is None else shape.anchor(wall)
    clean = Move(edit.target, shape.points(wall), pivot, _MOVE_TICKS.read(edit.ticks))
    return scene.with_item_replaced(edit.target, wall), clean


def _turn(scene: Scene, edit: Turn) -> Turn:
    if not isinstance((item := scene[edit.target]).shape, Polyline):
        raise SceneError(f"only a wall can be turned, and {edit.target!r} is a {item.table}")
    return Turn(edit.target, Number(0, 360, "°").read(edit.angle) % 360)


def _grab(scene: Scene, edit: Grab) -> Grab:
    item = scene[edit.target]
    if not isinstance(item.shape, Figure):
        raise SceneError(f"only a body can be grabbed, and {edit.target!r} is a {item.table}")
    if edit.at is None:
        return Grab(edit.target)
    ticks = edit.ticks and _MOVE_TICKS.read(edit.ticks)
    return Grab(edit.target, Vector().read(edit.at), Vector().read(edit.to), ticks)


def _remove(scene: Scene, target: str) -> Scene:
    if target in ("scene", "world", "forces"):
        raise SceneError(f"{target!r} cannot be removed")
    scene.part(target)
    return scene.without_item(target) if target in scene else scene.with_table(target, None)
