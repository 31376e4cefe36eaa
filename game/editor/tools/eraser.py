"""Rubs out the parts of walls that it passes over, and other items whole. It spares planes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from game.editor.context import EditContext
from game.editor.differences import removals
from game.editor.inputs import Pointer, Press
from game.editor.overlay import Circle, Overlay
from game.editor.snapping import where
from game.editor.tools.tool import Gesture, Tool
from game.scene import geometry
from game.scene.edits import Add, Edit, Remove, Set
from game.scene.geometry import between, dot, minus
from game.scene.items import Item
from game.scene.params import Vec
from game.scene.shapes import Polyline

RADIUS = 12  # pixels
_CRUMB = 0.25  # of the radius: a shorter piece is hard to see and still stops water
_GRAZE = 1e-3  # of the radius

Span = tuple[float, float]  # fractions of a segment


class EraserTool(Tool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return _Rub(where(pointer)).moved(context, pointer)

    def draw(self, context: EditContext, pointer: Pointer | None, overlay: Overlay) -> Overlay:
        disc = Circle(where(pointer), RADIUS * pointer.scale) if pointer else None
        return replace(overlay, eraser=disc)


@dataclass(frozen=True)
class _Rub(Gesture):
    last: Vec

    def moved(self, context: EditContext, pointer: Pointer) -> Gesture:
        context.apply(list(_erasures(context, self.last, where(pointer), RADIUS * pointer.scale)))
        return _Rub(where(pointer))

    def draw(self, context: EditContext, pointer: Pointer, overlay: Overlay) -> Overlay:
        return EraserTool().draw(context, pointer, overlay)


def _erasures(context: EditContext, start: Vec, end: Vec, radius: float) -> Iterator[Edit]:
    left, bottom, right, top = geometry.box_around((start, end))
    reached = context.picker.items_in(
        (left - radius, bottom - radius, right + radius, top + radius)
    )
    erased = []
    for item in (context.scene[name] for name in reached if name not in context.locked):
        shape = item.shape
        if isinstance(shape, Polyline):
            yield from _cuts(context, item, shape, start, end, radius)
        elif shape.erasable and any(
            _covered(a, b, start, end, radius) for a, b in shape.lines(item, context.poses)
        ):
            erased.append(item)
    yield from removals(erased)


def _cuts(
    context: EditContext, wall: Item, shape: Polyline, start: Vec, end: Vec, radius: float
) -> Iterator[Edit]:
    path = shape.path(wall, context.poses)
    pieces = _pieces(path, start, end, radius)
    if pieces is None:
        return
    if shape.closed(wall) and len(pieces) > 1 and pieces[0][0] == pieces[-1][-1]:
        pieces = [pieces[-1] + pieces[0][1:], *pieces[1:-1]]
    pieces = [piece for piece in pieces if geometry.path_length(piece) > _CRUMB * radius]
    # The pieces of a turning wall are all new, so that they go on turning as one.
    turns = shape.turns(wall, context.poses)
    if turns or not pieces:
        yield Remove(wall.name)
    else:
        yield Set(wall.name, {"points": pieces.pop(0), "closed": False})
    for piece in pieces:
        yield Add(shape.reshaped(wall, piece, context.poses).changed({"name": "", "closed": False}))


def _pieces(path: Sequence[Vec], start: Vec, end: Vec, radius: float) -> list[list[Vec]] | None:
    """What the eraser leaves of a path; None if it does not touch it."""
    pieces = [[path[0]]]
    for a, b in pairwise(path):
        if span := _covered(a, b, start, end, radius):
            if span[0] > 0:
                pieces[-1].append(geometry.tidy(between(a, b, span[0])))
            pieces.append([geometry.tidy(between(a, b, span[1]))] if span[1] < 1 else [])
        pieces[-1].append(b)
    return [piece for piece in pieces if len(piece) > 1] if len(pieces) > 1 else None


def _covered(a: Vec, b: Vec, start: Vec, end: Vec, radius: float) -> Span | None:
    """The part of the segment from a to b that a disc covers on its way from start to end.

    That shape is convex, so the parts in its two end discs and its middle band are one part.
    """
    for axis in (0, 1):
        low, high = sorted((start[axis], end[axis]))
        if max(a[axis], b[axis]) < low - radius or min(a[axis], b[axis]) > high + radius:
            return None
    if a == b:
        near = geometry.distance(geometry.nearest_on(start, end, a), a) <= radius
        return (0.0, 1.0) if near else None
    parts = (_in_disc(a, b, start, radius), _in_disc(a, b, end, radius))
    spans = [span for span in (*parts, _in_band(a, b, start, end, radius)) if span]
    if not spans:
        return None
    first, last = max(min(s[0] for s in spans), 0), min(max(s[1] for s in spans), 1)
    # An end that was cut here a moment ago lies on the rim, and is not cut again.
    grazed = (last - first) * geometry.distance(a, b) < _GRAZE * radius and last - first < 1
    return None if grazed else (first, last)


def _in_disc(a: Vec, b: Vec, middle: Vec, radius: float) -> Span | None:
    along, offset = minus(b, a), minus(a, middle)
    squared = max(dot(along, along), 1e-200)
    nearest = -dot(offset, along) / squared
    gap = geometry.plus(offset, along, nearest)
    if dot(gap, gap) >= radius * radius:
        return None
    half = math.sqrt((radius * radius - dot(gap, gap)) / squared)
    return nearest - half, nearest + half


def _in_band(a: Vec, b: Vec, start: Vec, end: Vec, radius: float) -> Span | None:
    length = geometry.distance(start, end)
    if length == 0:
        return None
    x, y = geometry.scaled(minus(end, start), 1 / length)
    first, last = -math.inf, math.inf
    for axis, low, high in (((x, y), 0.0, length), ((-y, x), -radius, radius)):
        at, rate = dot(minus(a, start), axis), dot(minus(b, a), axis)
        if rate:
            enters, leaves = sorted(((low - at) / rate, (high - at) / rate))
            first, last = max(first, enters), min(last, leaves)
        elif not low <= at <= high:
            return None
    return (first, last) if first < last else None
