"""Where an item's arrow ends on screen, what dragging it sets, and where the water would go."""

import numpy as np
from numpy.typing import NDArray

from game.base import limits
from game.editor import snapping
from game.editor.context import EditContext
from game.editor.inputs import Pointer
from game.engine import queries
from game.scene import geometry
from game.scene.geometry import minus, norm, plus, polar, to_figures
from game.scene.items import Item
from game.scene.params import Vec
from game.scene.shapes import Aim

_STUB = 16  # pixels: the arrow for nothing, which keeps its handle clear of the item
_PATH_SECONDS = 3.0
_PATH_TICKS = 2_000  # at most, whatever the tick rate
_PATHS = 8  # at most, whatever the number of outlets


def arrows(item: Item) -> list[Aim]:
    return [feature for feature in item.shape.features if isinstance(feature, Aim)]


def base(context: EditContext, item: Item) -> Vec:
    return item.shape.arrow_base(item, context.poses)


def tip(context: EditContext, item: Item, arrow: Aim, scale: float) -> Vec:
    amount, angle = arrow.reading(item)
    if arrow.quantity is None:
        length = max(arrow.radius(item), _STUB * scale)
    else:
        length = _STUB * scale + amount / arrow.quantity.per_metre(context.scene)
    return plus(base(context, item), polar(length, angle))


def aimed(context: EditContext, item: Item, arrow: Aim, pointer: Pointer) -> Item:
    """The item with its arrow ending at the pointer."""
    offset = minus(snapping.where(pointer), base(context, item))
    amount, angle = norm(offset), snapping.angle_for(pointer, geometry.heading(offset))
    if quantity := arrow.quantity:
        length = max(amount - _STUB * pointer.scale, 0)
        amount = min(to_figures(length * quantity.per_metre(context.scene), 3), limits.SPEED)
        if context.state.puzzle and quantity.most_in_puzzle:
            amount = min(amount, quantity.most_in_puzzle(context.state.puzzle))
    return item.changed(arrow.aimed(item, amount, angle))


def paths(context: EditContext, item: Item) -> tuple[NDArray[np.float64], ...]:
    """The way that a droplet would take from each of an item's outlets, bounces included."""
    most = min(_PATH_SECONDS, _PATH_TICKS / context.scene.world.tick_rate)
    return tuple(
        queries.trace(
            context.sim, position, velocity, most if life is None else min(most, life), mass
        )
        for position, velocity, mass, life in item.launches()[:_PATHS]
    )
