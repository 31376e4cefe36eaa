"""The frame round a selection: whether it has one, and how it takes a new place and size."""

from collections.abc import Sequence

from game.base import limits
from game.base.errors import SceneError
from game.editor.context import EditContext
from game.scene import geometry
from game.scene.items import Item
from game.scene.params import COORDINATE, Box, Number, Vec
from game.scene.transform import Transform

KEY = "frame"  # of a Change that sets one of its numbers
SIZE = Number(1e-6, limits.COORDINATE, "m")
NUMBERS = {"Centre x": COORDINATE, "Centre y": COORDINATE, "Width": SIZE, "Height": SIZE}
_FLAT = 1e-9  # m; a frame that is no wider cannot be scaled that way


def frame_of(context: EditContext, items: Sequence[Item]) -> Box | None:
    framed = len(items) > 1 or any(item.shape.framed(item) for item in items)
    return context.picker.frame(tuple(item.name for item in items)) if framed else None


def numbers_of(frame: Box) -> tuple[float, ...]:
    return (*geometry.tidy(geometry.centre(frame)), *geometry.tidy(geometry.sides(frame)))


def stretches(context: EditContext, items: Sequence[Item]) -> bool:
    return all(item.shape.stretches(item, context.poses) for item in items)


def scale_to(frame: Box, sides: Vec) -> Vec:
    """The factors that give a frame these sides."""
    x, y = (
        new / old if old > _FLAT else 1.0
        for new, old in zip(sides, geometry.sides(frame), strict=True)
    )
    return x, y


def set_number(context: EditContext, names: Sequence[str], index: int, value: object) -> None:
    """Moves some items or scales them about their middle, to give their frame this number."""
    items = [context.scene[name] for name in dict.fromkeys(names)]
    frame = frame_of(context, items)
    if frame is None:
        raise SceneError("only a selection with a frame has a place and a size to set")
    old = numbers_of(frame)
    new = list(old)
    new[index] = list(NUMBERS.values())[index].read(value)
    x, y, width, height = new
    if index < 2:
        transform = Transform(geometry.minus((x, y), (old[0], old[1])))
    elif not old[index]:
        raise SceneError("It is flat that way: drag one of its points instead")
    else:
        factor = scale_to(frame, (width, height))[index - 2]
        alone = (factor, 1.0) if index == 2 else (1.0, factor)
        scale = alone if stretches(context, items) else (factor, factor)
        transform = Transform(about=(x, y), scale=scale)
    context.transform(context.hold(items), transform)
