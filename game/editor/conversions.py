"""Turning walls into one body or into solid scenery, and bodies back into walls."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from game.base.errors import SceneError
from game.editor.context import EditContext
from game.editor.differences import removals
from game.editor.inputs import Action
from game.editor.tools.tool import new_item
from game.scene import geometry, references
from game.scene.body_geometry import crosses_itself, signed_area
from game.scene.edits import Add
from game.scene.items import Body, Hinge, Item, Wall
from game.scene.params import Circle, Vec
from game.scene.shapes import Figure

Kind = TypeVar("Kind", bound=Item)

_ROUND = 24  # corners: a regular polygon with this many is a circle
_OUT_OF_ROUND = 1e-6  # of the radius


def selected(context: EditContext, kind: type[Kind]) -> list[Kind]:
    return [item for item in context.selected if isinstance(item, kind)]


def make_body(fixed: bool, context: EditContext, _: Action) -> None:
    """Closed walls become solid, and open ones thin lines. Selected bodies join in."""
    walls, bodies = selected(context, Wall), selected(context, Body)
    if not (walls or bodies):
        raise SceneError("Select some walls or bodies first")
    held = context.hold(bodies)
    parts: dict[str, Any] = {
        key: [part for body in held.items for part in getattr(body, key)] for key in Figure.keys
    }
    for wall in walls:
        key, part = _as_part(wall.shape.as_seen(wall, context.poses), wall.closed)
        parts[key].append(part)
    body = _merged(context, bodies, parts | {"fixed": fixed}, len(walls))
    names = {each.name: body.name for each in bodies}
    inner = [each for each in held.linked if _holds_both(each, names)]
    joints = [references.renamed(each, names) for each in held.linked if each not in inner]
    context.put([body, *joints, *(() if fixed else _motors(context, walls, body))])
    context.apply(removals([*inner, *walls, *bodies[1:]]))
    context.select([body.name])


def make_walls(context: EditContext, _: Action) -> None:
    """A wall for each part of each selected body. The joints go."""
    bodies, before = selected(context, Body), context.scene
    if not bodies:
        raise SceneError("Select a body first")
    seen = (body.shape.as_seen(body, context.poses) for body in bodies)
    context.apply([*removals(bodies), *(Add(wall) for body in seen for wall in _as_walls(body))])
    context.select(wall.name for wall in context.scene.of(Wall) if wall.name not in before)


def _merged(context: EditContext, bodies: list[Body], values: dict[str, Any], walls: int) -> Item:
    """It is the first body, grown, if there is one."""
    if not bodies:
        return new_item(Body, context.scene, values)
    body = bodies[0].changed(values)
    if walls or len(bodies) == 1:
        return body.suited_to(context.scene) if walls else body
    return body.changed({"mass": geometry.to_figures(sum(each.total_mass for each in bodies), 4)})


def _holds_both(joint: Item, names: dict[str, str]) -> bool:
    return sum(name in names for *_, name in joint.references()) == 2


def _motors(context: EditContext, walls: Sequence[Wall], body: Item) -> list[Item]:
    """A wall that was turning goes on turning, on a hinge with a motor."""
    axles = [{"position": geometry.tidy(w.hub), "omega": w.omega} for w in walls if w.omega]
    return [new_item(Hinge, context.scene, {"body": body.name, **axle}) for axle in axles[:1]]


def _as_part(wall: Item, closed: bool) -> tuple[str, Sequence[Vec] | Circle]:
    path = list(wall.shape.points(wall))
    if path[0] == path[-1]:
        path, closed = path[:-1], True
    if not closed:
        return "lines", path
    if len(path) < 3 or not signed_area(path) or crosses_itself(path):
        return "lines", [*path, path[0]]
    middle = geometry.centre(geometry.box_around(path))
    radii = [geometry.distance(point, middle) for point in path]
    if len(path) >= _ROUND and max(radii) - min(radii) < _OUT_OF_ROUND * max(radii):
        return "circles", (*geometry.tidy(middle, 8), round(max(radii), 8))
    return "polygons", path


def _as_walls(body: Any) -> Iterator[Wall]:
    for polygon in body.polygons:
        yield Wall(points=polygon, closed=True)
    for x, y, radius in body.circles:
        yield Wall(**Wall.shape.from_circle((x, y), radius))
    for line in body.lines:
        yield Wall(points=line)


def offered(items: Sequence[Item]) -> list[str]:
    """The conversions that would change this selection."""
    walls = sum(isinstance(item, Wall) for item in items)
    fixed = [item.fixed for item in items if isinstance(item, Body)]
    joins = walls > 0 or len(fixed) > 1
    useful = {
        "make-body": joins or any(fixed),
        "make-solid": joins or not all(fixed),
        "make-walls": fixed,
    }
    return [action for action, changes in useful.items() if changes]
