"""Where a point lands: on a wall's end or side, at a round angle, on the grid, or as it is."""

from collections.abc import Container
from dataclasses import dataclass

from game.editor.context import EditContext
from game.editor.inputs import SCALES_AND_SNAPS_TO_SIDES, Pointer
from game.scene import geometry
from game.scene.geometry import Line, minus, plus, tidy
from game.scene.params import Vec

REACH = 8  # pixels within which the pointer picks or snaps
DRAG = 4  # pixels that make a click a drag
ANGLE_STEP = 15  # degrees
_GRID_GAP = 20  # pixels between grid lines, at least


@dataclass(frozen=True)
class Spot:
    point: Vec
    joined: bool = False  # it lies on another wall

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
    """The point of a wall that a point snaps to: an end or a corner, or else one on its side."""
    return to_corner(context, pointer, point, skip) or to_side(context, pointer, point, skip)


def to_corner(
    context: EditContext, pointer: Pointer, point: Vec, skip: Container[str]
) -> Vec | None:
    if pointer.ctrl:
        return None
    return context.picker.corner_near(context.settled_scene, point, REACH * pointer.scale, skip)


def to_side(context: EditContext, pointer: Pointer, point: Vec, skip: Container[str]) -> Vec | None:
    side = _side_near(context, pointer, point, skip)
    return side and tidy(geometry.nearest_on(*side, place(context, pointer, point)))


def _side_near(
    context: EditContext, pointer: Pointer, point: Vec, skip: Container[str]
) -> Line | None:
    if pointer.ctrl or context.state.revision < SCALES_AND_SNAPS_TO_SIDES:
        return None
    return context.picker.side_near(context.settled_scene, point, REACH * pointer.scale, skip)


def wall_point(
    context: EditContext, pointer: Pointer, previous: Vec | None = None, skip: Container[str] = ()
) -> Spot:
    """Where the pointer puts a point of a wall, which follows `previous`."""
    if pointer.shift and previous is not None:
        offset = at_round_angle(minus(where(pointer), previous), pointer.scale)
        return _run_to_side(context, pointer, (previous, tidy(plus(previous, offset))), skip)
    end = join(context, pointer, where(pointer), skip)
    return Spot(place(context, pointer)) if end is None else Spot(end, joined=True)


def _run_to_side(context: EditContext, pointer: Pointer, run: Line, skip: Container[str]) -> Spot:
    """The end of a segment that keeps its direction, and so can only grow or shrink to a side."""
    side = _side_near(context, pointer, run[1], skip)
    if side and (fractions := geometry.meeting(run, side)) and 0 <= fractions[1] <= 1:
        end = tidy(geometry.between(*run, fractions[0]))
        if geometry.distance(end, run[1]) <= 2 * REACH * pointer.scale:
            return Spot(end, joined=True)
    return Spot(run[1])
