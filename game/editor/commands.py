"""The actions that work on the selection or the scene at one stroke. Each is one undo step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from game.base.errors import SceneError
from game.editor import clipboard, conversions, keeping, puzzles, rules, snapping
from game.editor.context import EditContext
from game.editor.differences import removals
from game.editor.inputs import Action, Pointer
from game.scene import geometry
from game.scene.edits import Add, Remove
from game.scene.params import Vec
from game.scene.scene import Scene
from game.scene.transform import Transform

_FAR_NUDGE = 10  # times the usual


def undo(context: EditContext, _: Action) -> None:
    context.travel(context.state.history.undo())


def redo(context: EditContext, _: Action) -> None:
    context.travel(context.state.history.redo())


def delete(context: EditContext, _: Action) -> None:
    context.apply(removals(context.selected))


def select_all(context: EditContext, _: Action) -> None:
    context.select(item.name for item in context.scene.items)


def duplicate(context: EditContext, _: Action) -> None:
    if items := clipboard.as_seen(context):
        step = snapping.grid_step(context.state.scale)
        clipboard.add_copies(context, items, (step, -step))


def mirror(degrees: float, context: EditContext, _: Action) -> None:
    if frame := context.picker.frame(context.state.selection):
        mirrored = Transform(degrees=degrees, mirrored=True, about=geometry.centre(frame))
        context.transform(context.hold(context.selected), mirrored)


def nudge(direction: Vec, context: EditContext, action: Action) -> None:
    """By about a pixel, or by a square of the grid."""
    scale = context.state.scale
    step = snapping.grid_step(scale) if context.state.grid else geometry.round_step(scale)
    shift = geometry.scaled(direction, step * (_FAR_NUDGE if action.shift else 1))
    context.transform(context.hold(context.selected), Transform(shift), sweep=True)


def author(context: EditContext, _: Action) -> None:
    """From playing a puzzle to changing it, without the player's parts, or back."""
    if puzzle := context.state.puzzle:
        context.become(puzzle, None)
    elif context.scene.puzzle is None:
        raise SceneError("This scene is not a puzzle: switch Puzzle on in the inspector")
    elif not puzzles.buckets(context.scene):
        raise SceneError("A puzzle needs a bucket: add a drain and give it a goal")
    else:
        context.become(context.scene, context.scene)


def paste(context: EditContext, copied: Scene, pointer: Pointer | None) -> None:
    """Around the pointer. With that off the scene, in place, or beside an original there."""
    items = copied.items
    if not items:
        return
    step = snapping.grid_step(context.state.scale)
    shift = (step, -step) if any(item.name in context.scene for item in items) else geometry.ORIGIN
    if pointer:
        offset = geometry.minus(snapping.where(pointer), clipboard.middle_of(items))
        shift = snapping.place(context, pointer, offset)
    clipboard.add_copies(context, items, shift)


def arrange(context: EditContext, solution: Scene) -> None:
    puzzle = context.state.puzzle
    if puzzle is None:
        raise SceneError("Only a puzzle that is being played has parts to put in place")
    own = [Remove(part.name) for part in puzzles.players_parts(puzzle, context.scene)]
    parts = [replace(each, name="") if each.name in puzzle else each for each in solution.items]
    context.apply([*own, *map(Add, parts)])


def keep_solution(context: EditContext, _: Action) -> None:
    """Makes the player's parts the puzzle's own solution."""
    if puzzle := context.state.puzzle:
        context.note_solution(clipboard.text_of(puzzles.players_parts(puzzle, context.scene)))


def reload(context: EditContext, scene: Scene) -> None:
    """A puzzle that was being played is played afresh."""
    if scene != (context.state.puzzle or context.scene):
        context.become(scene, scene if scene.puzzle and context.state.puzzle else None)


COMMANDS: dict[str, Callable[[EditContext, Action], None]] = {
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
    "make-body": partial(conversions.make_body, False),
    "make-solid": partial(conversions.make_body, True),
    "make-walls": conversions.make_walls,
    "author": author,
    "keep-solution": keep_solution,
    "keep-water": keeping.keep_water,
    "add-rule": rules.add_rule,
    **{f"rule-{how}": partial(rules.compare, how) for how in rules.COMPARISONS},
}
