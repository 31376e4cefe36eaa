"""The actions that work on the selection or the scene at one stroke. Each is one undo step."""

from collections.abc import Callable
from functools import partial

from game.editor import clipboard, geometry, picking, puzzles, snapping
from game.editor.bench import Bench
from game.editor.inputs import Action, Pointer
from game.editor.transforms import Transform
from game.errors import SceneError
from game.scene.edits import Remove
from game.scene.items import Item, Wall
from game.scene.params import Vec
from game.scene.scene import Scene

_FAR_NUDGE = 10  # times the usual


def undo(bench: Bench, _: Action) -> None:
    bench.travel(bench.state.history.undo())


def redo(bench: Bench, _: Action) -> None:
    bench.travel(bench.state.history.redo())


def delete(bench: Bench, _: Action) -> None:
    bench.apply([Remove(item.name) for item in bench.selected])


def select_all(bench: Bench, _: Action) -> None:
    bench.select(item.name for item in bench.scene.items)


def duplicate(bench: Bench, _: Action) -> None:
    if items := clipboard.as_seen(bench):
        step = snapping.grid_step(bench.state.scale)
        clipboard.add_copies(bench, items, (step, -step))


def mirror(degrees: float, bench: Bench, _: Action) -> None:
    if items := bench.selected:
        about = geometry.centre(bench.picker.frame(bench.state.selection))
        mirrored = Transform(degrees=degrees, mirrored=True, about=about)
        bench.put([_as_shown(bench, mirrored.of(item)) for item in items])


def _as_shown(bench: Bench, image: Item) -> Item:
    """A wall keeps the angle that it has turned through, where its mirror image has the reverse."""
    if isinstance(image, Wall) and (turn := picking.turn_of(bench.sim, image)):
        return Transform(degrees=-2 * turn, about=image.hub).of(image)
    return image


def nudge(direction: Vec, bench: Bench, action: Action) -> None:
    """By about a pixel, or by a square of the grid."""
    scale = bench.state.scale
    step = snapping.grid_step(scale) if bench.state.grid else geometry.round_step(scale)
    shift = geometry.scaled(direction, step * (_FAR_NUDGE if action.shift else 1))
    bench.put(map(Transform(shift).of, bench.selected), sweep=True)


def author(bench: Bench, _: Action) -> None:
    """From playing a puzzle to changing it, without the player's parts, or back."""
    if puzzle := bench.state.puzzle:
        bench.become(puzzle, None)
    elif bench.scene.puzzle is None:
        raise SceneError("This scene is not a puzzle: switch Puzzle on in the inspector")
    elif not puzzles.buckets(bench.scene):
        raise SceneError("A puzzle needs a bucket: add a drain and give it a goal")
    else:
        bench.become(bench.scene, bench.scene)


def paste(bench: Bench, copied: Scene, pointer: Pointer | None) -> None:
    """Around the pointer. With that off the scene, in place, or beside an original there."""
    items = copied.items
    if not items:
        return
    step = snapping.grid_step(bench.state.scale)
    shift = (step, -step) if any(item.name in bench.scene for item in items) else geometry.ORIGIN
    if pointer:
        offset = geometry.minus(snapping.where(pointer), clipboard.middle_of(items))
        shift = snapping.place(bench, pointer, offset)
    clipboard.add_copies(bench, items, shift)


def reload(bench: Bench, scene: Scene) -> None:
    """A puzzle that was being played is played afresh."""
    if scene != (bench.state.puzzle or bench.scene):
        bench.become(scene, scene if scene.puzzle and bench.state.puzzle else None)


COMMANDS: dict[str, Callable[[Bench, Action], None]] = {
    "undo": undo,
    "redo": redo,
    "delete": delete,
    "select-all": select_all,
    "duplicate": duplicate,
    "mirror": partial(mirror, 0.0),
    "flip": partial(mirror, 180.0),
    "nudge-left": partial(nudge, (-1, 0)),
    "nudge-right": partial(nudge, (1, 0)),
    "nudge-up": partial(nudge, (0, 1)),
    "nudge-down": partial(nudge, (0, -1)),
    "author": author,
}
