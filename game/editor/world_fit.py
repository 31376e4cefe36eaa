"""Keeps emitters inside the world, since water that is born outside it escapes unseen."""

import math

from game.base import limits
from game.editor import geometry, proportions, settings
from game.editor.context import EditContext
from game.editor.inputs import Change
from game.scene.items import Source, Spout, Sprinkler
from game.scene.params import Box
from game.scene.scene import Scene
from game.scene.settings import World

_OUTWARD = (-1, -1, 1, 1)  # along its axis, for each side of a box
_MARGIN = 0.1  # of the scene's size, beyond an outlet
_SPRAY = 1.5  # of a sprinkler's length, beyond its nozzles: room to watch the drops fly


def make_room(context: EditContext) -> bool:
    """Grows the world around the outlets that the open step has put outside, if there are any.

    It waits for the step's end, or the view would slide away under a drag.
    """
    before, scene = context.settled_scene, context.scene
    if before.items is scene.items or before.world.bounds != scene.world.bounds:
        return False
    bounds = list(scene.world.bounds)
    earlier = {source.name: source for source in before.of(Source)}
    known = set(map(_outlets, earlier.values()))
    for source in scene.of(Source):
        if _outlets(source) in known:
            continue
        old = earlier.get(source.name)
        meant = _open_sides_crossed(before, old) if old else set()
        for side in _open_sides_crossed(scene, source) - meant:
            further = max if _OUTWARD[side] > 0 else min
            bounds[side] = further(bounds[side], _edge_beyond(scene, source, side))
    if tuple(bounds) == scene.world.bounds:
        return False
    settings.change(context, Change((World.table,), "bounds", tuple(bounds)))
    return True


def stranded(scene: Scene) -> list[str]:
    """The emitters whose water all escapes at birth, as a file or narrowed bounds can leave one."""
    return [source.name for source in scene.of(Source) if source.on and _is_stranded(scene, source)]


def _is_stranded(scene: Scene, source: Source) -> bool:
    bounds, box, gravity = scene.world.bounds, _outlets(source), scene.forces.gravity
    no_return = {side for side, outward in enumerate(_OUTWARD) if outward * gravity[side % 2] >= 0}
    beyond = {side for side in no_return if _OUTWARD[side] * (box[side - 2] - bounds[side]) > 0}
    if isinstance(source, Sprinkler):
        gaps = (geometry.distance(corner, source.position) for corner in geometry.corners(bounds))
        if source.length / 2 > max(gaps):
            beyond = no_return
    return bool(beyond and beyond - settings.closed_sides(scene))


def _outlets(source: Source) -> Box:
    """The box around every place that its water starts from."""
    if isinstance(source, Sprinkler):
        return geometry.box_at(source.position, source.length, source.length)
    assert isinstance(source, Spout)
    width, height = geometry.polar(source.width, source.angle + 90)
    return geometry.box_at(source.position, abs(width), abs(height))


def _open_sides_crossed(scene: Scene, source: Source) -> set[int]:
    """A plane loses no water, so the ground stays put. A box gives way to what cannot fit in it."""
    bounds, box, closed = scene.world.bounds, _outlets(source), settings.closed_sides(scene)
    crossed = {
        side for side, outward in enumerate(_OUTWARD) if outward * (box[side] - bounds[side]) > 0
    }
    too_large = any(box[at + 2] - box[at] > bounds[at + 2] - bounds[at] for at in (0, 1))
    return crossed if too_large and len(closed) == len(_OUTWARD) else crossed - closed


def _edge_beyond(scene: Scene, source: Source, side: int) -> float:
    """A round number, so that the bounds read well."""
    spray = _SPRAY * source.length if isinstance(source, Sprinkler) else 0.0
    margin = max(_MARGIN * proportions.size(scene), spray)
    step, outward = geometry.round_step(margin / 4), _OUTWARD[side]
    edge = math.ceil(round((outward * _outlets(source)[side] + margin) / step, 6)) * step
    return outward * min(round(edge, 9), limits.COORDINATE) + 0.0
