"""The handles that a selection has, which follow from the shapes of its items."""

from collections.abc import Iterator, Sequence

import numpy as np

from game.editor import aiming, framing, picking
from game.editor.context import EditContext
from game.editor.inputs import SCALES_AND_SNAPS_TO_SIDES, Pointer
from game.editor.overlay import Handle
from game.editor.snapping import REACH, where
from game.editor.tools.handles import Drag, MovePivot, MovePoint, MoveTip, Resize, Rotate, Scale
from game.scene import geometry
from game.scene.geometry import distance
from game.scene.items import Item
from game.scene.params import Box, Vec
from game.scene.shapes import Polyline, Rectangle

# In pixels.
_POINT_GAP = 40  # a curve's nearer points get no handle, so that the curve can be picked up
_ROTATE_STEM = 28
_SCALE_GAP = 12  # outside a corner of the frame, so that a point on that corner can be reached

_FEW_POINTS = 10  # a wall with no more is no curve, and each point has a handle
_MOST_POINTS = 200  # handles on one wall; a longer one shows those near the pointer


Grip = tuple[Handle, Drag]


def grips_of(context: EditContext, near: Vec | None, scale: float) -> list[Grip]:
    """Each handle of the selection, with the drag that it starts."""
    items = context.selected
    found = list(_own_grips(context, items[0], near, scale)) if len(items) == 1 else []
    if box := framing.frame_of(context, items):
        top = (geometry.centre(box)[0], box[3])
        handle = Handle("rotate", (top[0], top[1] + _ROTATE_STEM * scale), top)
        found.append((handle, Rotate(tuple(items), box, pressed_at=near)))
        if context.state.revision >= SCALES_AND_SNAPS_TO_SIDES:
            found += _scale_grips(context, items, box, near, scale)
    return found


def _scale_grips(
    context: EditContext, items: Sequence[Item], box: Box, near: Vec | None, scale: float
) -> Iterator[Grip]:
    """A lone segment has none, since its ends do as much."""
    if len(items) == 1 and len(items[0].shape.points(items[0])) == 2:
        return
    stretches, gap = framing.stretches(context, items), _SCALE_GAP * scale
    offsets = geometry.corners((-gap, -gap, gap, gap))
    for at, (corner, offset) in enumerate(zip(geometry.corners(box), offsets, strict=True)):
        drag = Scale(tuple(items), box, at, offset, stretches, pressed_at=near)
        yield Handle("corner", geometry.plus(corner, offset)), drag


def grip_at(found: Sequence[Grip], pointer: Pointer) -> Grip | None:
    point = where(pointer)
    nearest = min(found, key=lambda grip: distance(grip[0].position, point), default=None)
    within = nearest and distance(nearest[0].position, point) <= REACH * pointer.scale
    return nearest if within else None


def _own_grips(context: EditContext, item: Item, near: Vec | None, scale: float) -> Iterator[Grip]:
    for arrow in aiming.arrows(item):
        handle = Handle("aim", aiming.tip(context.scene, item, arrow, scale), item.anchor)
        yield handle, MoveTip(item, arrow, pressed_at=near)
    match shape := item.shape:
        case Rectangle():
            corners = shape.points(item)
            for at, corner in enumerate(corners):
                resize = Resize(item, shape.key, corners[at - 2], pressed_at=near)
                yield Handle("corner", corner), resize
        case Polyline():
            if shape.spins(item):
                yield Handle("pivot", shape.anchor(item)), MovePivot(item.name, pressed_at=near)
            points = context.picker.points(item)
            for at in _spaced(points, near or shape.points(item)[0], scale):
                x, y = points[at].tolist()
                yield Handle("point", (x, y)), MovePoint(item, shape, at, pressed_at=near)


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
