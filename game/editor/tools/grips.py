"""The handles that a selection has, which follow from the shapes of its items."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from game.editor import aiming, framing, picking
from game.editor.context import EditContext
from game.editor.inputs import SCALES_AND_SNAPS_TO_SIDES, Pointer
from game.editor.overlay import Handle
from game.editor.snapping import REACH, where
from game.editor.tools.handles import (
    Drag,
    MoveEnd,
    MovePivot,
    MovePoint,
    MoveTip,
    Resize,
    Rotate,
    Scale,
)
from game.scene import geometry
from game.scene.geometry import distance
from game.scene.items import Item
from game.scene.params import Box, Vec
from game.scene.shapes import Link, Polyline, Rectangle

# In pixels.
_POINT_GAP = 40  # a curve's nearer points get no handle, so that the curve can be picked up
_ROTATE_STEM = 28
_SCALE_GAP = 12  # outside a corner of the frame, so that a point on that corner can be reached

_FEW_POINTS = 10  # a wall with no more is no curve, and each point has a handle
_MOST_POINTS = 200  # handles on one wall; a longer one shows those near the pointer


class HandleAction(NamedTuple):
    handle: Handle
    start: Callable[[], Drag]  # called only for the one that is pressed, as holding can be slow


def grips_of(context: EditContext, near: Vec | None, scale: float) -> list[HandleAction]:
    """Each handle of the selection, with the drag that it starts."""
    items = context.selected
    found = list(_own_grips(context, items[0], near, scale)) if len(items) == 1 else []
    if box := framing.frame_of(context, items):
        top = (geometry.centre(box)[0], box[3])
        handle = Handle("rotate", (top[0], top[1] + _ROTATE_STEM * scale), top)
        found.append(
            HandleAction(handle, lambda: Rotate(context.hold(items), box, pressed_at=near))
        )
        if context.state.revision >= SCALES_AND_SNAPS_TO_SIDES:
            found += _scale_grips(context, items, box, near, scale)
    return found


def grip_at(found: Sequence[HandleAction], pointer: Pointer) -> HandleAction | None:
    point = where(pointer)
    nearest = min(found, key=lambda grip: distance(grip.handle.position, point), default=None)
    within = nearest and distance(nearest.handle.position, point) <= REACH * pointer.scale
    return nearest if within else None


def _scale_grips(
    context: EditContext, items: Sequence[Item], box: Box, near: Vec | None, scale: float
) -> Iterator[HandleAction]:
    """A lone segment of wall has none, since its ends do as much."""
    shape, gap = items[0].shape, _SCALE_GAP * scale
    if len(items) == 1 and isinstance(shape, Polyline) and len(shape.points(items[0])) == 2:
        return
    offsets = geometry.corners((-gap, -gap, gap, gap))

    def start(at: int) -> Drag:
        stretches = framing.stretches(context, items)
        return Scale(context.hold(items), box, at, offsets[at], stretches, pressed_at=near)

    for at, corner in enumerate(geometry.corners(box)):
        yield HandleAction(Handle("corner", geometry.plus(corner, offsets[at])), partial(start, at))


def _own_grips(
    context: EditContext, item: Item, near: Vec | None, scale: float
) -> Iterator[HandleAction]:
    def holding(drag: Callable[..., Drag], part: object) -> Drag:
        return drag(context.hold([item]), part, pressed_at=near)

    seen = item.shape.as_seen(item, context.poses) if item.shape.drifts else item
    for arrow in aiming.arrows(item):
        handle = Handle("aim", aiming.tip(context, seen, arrow, scale), aiming.base(context, seen))
        yield HandleAction(handle, partial(holding, MoveTip, arrow))
    match shape := item.shape:
        case Rectangle():
            corners = shape.points(item)
            for at, corner in enumerate(corners):
                resize = partial(Resize, item, shape.key, corners[at - 2], pressed_at=near)
                yield HandleAction(Handle("corner", corner), resize)
        case Polyline():
            if shape.spins(item):
                handle = Handle("pivot", shape.anchor(item))
                yield HandleAction(handle, partial(MovePivot, item.name, pressed_at=near))
            points = context.picker.points(item)
            for at in _spaced(points, near or shape.points(item)[0], scale):
                x, y = points[at].tolist()
                move = partial(MovePoint, item, shape, at, pressed_at=near)
                yield HandleAction(Handle("point", (x, y)), move)
        case Link():
            for at, end in enumerate(shape.points(seen)):
                yield HandleAction(Handle("point", end), partial(holding, MoveEnd, at))


def _spaced(points: picking.Array, near: Vec, scale: float) -> list[int]:
    """The places of the points that get a handle: the ends, and others that are not crowded."""
    last = len(points) - 1
    if last < _FEW_POINTS:
        return list(range(last + 1))
    steps = np.diff(points, axis=0)
    long = (steps * steps).sum(axis=1) >= (_POINT_GAP * scale) * (_POINT_GAP * scale)
    apart = 1 + np.flatnonzero(long[:-1] | long[1:])
    offsets = points[apart] - near
    nearest = np.argsort((offsets * offsets).sum(axis=1), kind="stable")[:_MOST_POINTS]
    return [0, *sorted(apart[nearest].tolist()), last]
