"""Grows the world around the items that must lie in it, such as emitters."""

import math

from game.base import limits
from game.editor import settings
from game.editor.context import EditContext
from game.editor.inputs import Change
from game.scene import geometry, proportions
from game.scene.items import Item, Source
from game.scene.scene import Scene
from game.scene.settings import World

_OUTWARD = (-1, -1, 1, 1)  # along its axis, for each side of a box
_MARGIN = 0.1  # of the scene's size, beyond the item
_SPRAY = 3  # of a sprinkler's radius, beyond its nozzles: enough to watch the drops fly


def grow_world(context: EditContext) -> bool:
    """Grows the world around the items that the open step has put outside, if there are any.

    It waits for the step's end, or the view would slide away under a drag.
    """
    before, scene = context.settled_scene, context.scene
    if before.items is scene.items or before.world.bounds != scene.world.bounds:
        return False
    bounds = list(scene.world.bounds)
    earlier = {item.name: item for item in before.items if item.kept_in_world}
    known = {item.shape.extent(item) for item in earlier.values()}
    for item in scene.items:
        if not item.kept_in_world or item.shape.extent(item) in known:
            continue
        old = earlier.get(item.name)
        meant = _open_sides_crossed(before, old) if old else set()
        for side in _open_sides_crossed(scene, item) - meant:
            further = max if _OUTWARD[side] > 0 else min
            bounds[side] = further(bounds[side], _edge_beyond(scene, item, side))
    if tuple(bounds) == scene.world.bounds:
        return False
    settings.change(context, Change((World.table,), "bounds", tuple(bounds)))
    return True


def stranded(scene: Scene) -> list[str]:
    """The emitters whose water all escapes at birth, as a file or narrowed bounds can leave one."""
    return [source.name for source in scene.of(Source) if source.on and _is_stranded(scene, source)]


def _is_stranded(scene: Scene, source: Source) -> bool:
    bounds, box, gravity = scene.world.bounds, source.shape.extent(source), scene.forces.gravity
    no_return = {side for side, outward in enumerate(_OUTWARD) if outward * gravity[side % 2] >= 0}
    beyond = {side for side in no_return if _OUTWARD[side] * (box[side - 2] - bounds[side]) > 0}
    gaps = (geometry.distance(corner, source.position) for corner in geometry.corners(bounds))
    if source.shape.radius(source) > max(gaps):  # its arms sweep round the whole world
        beyond = no_return
    return bool(beyond and beyond - settings.closed_sides(scene))


def _open_sides_crossed(scene: Scene, item: Item) -> set[int]:
    """A plane loses no water, so the ground stays put. A box gives way to what cannot fit in it."""
    bounds, box, closed = scene.world.bounds, item.shape.extent(item), settings.closed_sides(scene)
    crossed = {
        side for side, outward in enumerate(_OUTWARD) if outward * (box[side] - bounds[side]) > 0
    }
    too_large = any(box[at + 2] - box[at] > bounds[at + 2] - bounds[at] for at in (0, 1))
    return crossed if too_large and len(closed) == len(_OUTWARD) else crossed - closed


def _edge_beyond(scene: Scene, item: Item, side: int) -> float:
    """A round number, so that the bounds read well."""
    spray = _SPRAY * item.shape.radius(item)
    margin = max(_MARGIN * proportions.size(scene), spray)
    step, outward = geometry.round_step(margin / 4), _OUTWARD[side]
    edge = math.ceil(round((outward * item.shape.extent(item)[side] + margin) / step, 6)) * step
    return outward * min(round(edge, 9), limits.COORDINATE) + 0.0
