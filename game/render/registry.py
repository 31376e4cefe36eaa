"""The drawings of the kinds of item, and the order in which they are laid.

A new kind needs one module in `items/`, with a function marked `@drawing`.
"""

import enum
import functools
import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from game.components import Floats
from game.engine.frame import Frame
from game.render import items
from game.render.context import DrawContext, ItemsByKind, Kind
from game.scene.items import Item

Draw = Callable[[DrawContext, Frame, Sequence[Kind]], None]
FindEdges = Callable[[DrawContext, Frame, Sequence[Kind]], Floats]


class Layer(enum.IntEnum):
    """From back to front. Within a layer, drawings go in order of their modules' names."""

    BACKDROP = enum.auto()  # kept until the view or the items change, so it may show no run state
    FIELDS = enum.auto()
    MARKS = enum.auto()
    WATER = enum.auto()  # pools and mist are painted first in this layer
    SOLIDS = enum.auto()
    DROPS = enum.auto()  # and single drops first in this one
    GAUGES = enum.auto()
    FIXTURES = enum.auto()  # the scale bar lies just under these
    CAPTIONS = enum.auto()


class Drawing(NamedTuple):
    kind: type[Item]
    layer: Layer
    draw: Draw[Any]
    reads: tuple[type[Item], ...]


_drawings: list[Drawing] = []
_barriers: dict[type[Item], FindEdges[Any]] = {}


def drawing(
    kind: type[Kind], layer: Layer, reads: tuple[type[Item], ...] = ()
) -> Callable[[Draw[Kind]], Draw[Kind]]:
    """Register a function that draws all of a kind at once. A kind may have one in each layer.

    It is given at least one item. One that is yet to be placed has no state in the frame.
    One in the backdrop lists any other kinds that it `reads`, so that a change to them shows.
    """

    def register(draw: Draw[Kind]) -> Draw[Kind]:
        _drawings.append(Drawing(kind, layer, draw, reads))
        return draw

    return register


def barrier(kind: type[Kind]) -> Callable[[FindEdges[Kind]], FindEdges[Kind]]:
    """Register the edges that no liquid or glow shows through: rows of x0, y0, x1, y1 in pixels."""

    def register(find: FindEdges[Kind]) -> FindEdges[Kind]:
        _barriers[kind] = find
        return find

    return register


@functools.cache
def _import_items() -> None:
    for module in pkgutil.iter_modules(items.__path__, f"{items.__name__}."):
        importlib.import_module(module.name)


def drawings() -> list[Drawing]:
    """From back to front."""
    _import_items()
    return sorted(_drawings, key=lambda each: (each.layer, each.draw.__module__))


def barrier_edges(context: DrawContext, frame: Frame, items: ItemsByKind) -> Floats:
    _import_items()
    kinds = sorted((kind for kind in _barriers if items.of(kind)), key=lambda kind: kind.table)
    edges = (_barriers[kind](context, frame, items.of(kind)) for kind in kinds)
    return np.vstack([np.zeros((0, 4)), *edges])


def draw_item(context: DrawContext, frame: Frame, item: Item) -> None:
    """One item alone, such as a tool's preview. It need not be in the frame's scene."""
    alone = replace(context, caches={})
    for each in drawings():
        if each.kind.table == item.table and each.layer != Layer.BACKDROP:
            each.draw(alone, frame, [item])
