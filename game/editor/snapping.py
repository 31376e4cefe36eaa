"""Where a point lands: on a wall's end, at a round angle, on the grid, or under the pointer."""

from collections.abc import Container
from dataclasses import dataclass

from game.editor.context import EditContext
from game.editor.inputs import Pointer
from game.scene import geometry
from game.scene.geometry import minus, plus, tidy
from game.scene.params import Vec

REACH = 8  # pixels within which the pointer picks or snaps
DRAG = 4  # pixels that make a click a drag
ANGLE_STEP = 15  # degrees
_GRID_GAP = 20  # pixels between grid lines, at least


@dataclass(frozen=True)
class Spot:
    point: Vec
    joined: bool = False  # it is a point of another wall

    @property
    def mark(self) -> Vec | None:
        return self.point if self.joined else None


def where(pointer: Pointer) -> Vec:
    return pointer.x, pointer.y


def dragged(origin: Vec, pointer: Pointer) -> bool:
    return geometry.distance(origin, where(pointer)) > DRAG * pointer.scale


def grid_step(scale: float) -> float:
    return geometry.round_step(_GRID_GAP * scale)


def to_pixel(point: Vec, scale: float) -> Vec:
    """With no more decimals than the pointer can tell apart."""
    return tidy(point, geometry.decimals_for(scale))


def to_grid(point: Vec, scale: float) -> Vec:
    step = grid_step(scale)
    return tidy((round(point[0] / step) * step, round(point[1] / step) * step))


def angle_for(pointer: Pointer, degrees: float) -> float:
    """A whole step with Shift, else to a tenth of a degree."""
    return ANGLE_STEP * round(degrees / ANGLE_STEP) if pointer.shift else round(degrees, 1)


def at_round_angle(offset: Vec, scale: float) -> Vec:
    direction = geometry.polar(1.0, ANGLE_STEP * round(geometry.heading(offset) / ANGLE_STEP))
    length = round(geometry.dot(offset, direction), geometry.decimals_for(scale))
    return geometry.scaled(direction, length)


def place(context: EditContext, pointer: Pointer, point: Vec | None = None) -> Vec:
    """Where the pointer, or a point that it carries, puts something that joins no wall."""
    point = point or where(pointer)
    if context.state.grid and not pointer.ctrl:
        return to_grid(point, pointer.scale)
    return to_pixel(point, pointer.scale)


def join(
    context: EditContext, pointer: Pointer, point: Vec, skip: Container[str] = ()
) -> Vec | None:
    """The end of a wall that a point snaps to."""
    if pointer.ctrl:
        return None
    return context.picker.corner_near(context.settled_scene, point, REACH * pointer.scale, skip)


def wall_point(
    context: EditContext, pointer: Pointer, previous: Vec | None = None, skip: Container[str] = ()
) -> Spot:
    """Where the pointer puts a point of a wall, which follows `previous`."""
    if pointer.shift and previous is not None:
        offset = at_round_angle(minus(where(pointer), previous), pointer.scale)
        return Spot(tidy(plus(previous, offset)))
    end = join(context, pointer, where(pointer), skip)
    return Spot(place(context, pointer)) if end is None else Spot(end, joined=True)
