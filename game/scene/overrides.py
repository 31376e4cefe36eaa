"""Applies an assignment, as from `--set` or a rule, to a scene."""

from game.base.errors import SceneError
from game.scene import edits
from game.scene.assignments import Assignment
from game.scene.edits import Add, Edit, Set
from game.scene.items import ITEMS
from game.scene.scene import SETTINGS, Scene
from game.scene.table import params_of


def overridden(scene: Scene, written: str) -> Scene:
    """The scene with `owner.key=value` applied."""
    assignment = Assignment.parse(written)
    if assignment.target in ITEMS and not scene.parts_named(assignment.target):
        raise SceneError(f"the scene has no {assignment.target}")
    for edit in edits_for(scene, assignment):
        scene, _ = edits.apply(scene, edit)
    return scene


def edits_for(scene: Scene, assignment: Assignment) -> list[Edit]:
    """A table that the scene lacks is added."""
    target, key, _ = assignment
    names = scene.parts_named(target)
    if not names and target in SETTINGS:
        value = assignment.value(params_of(SETTINGS[target]).get(key))
        return [Add(SETTINGS[target].from_values({key: value}))]
    if not names and target not in ITEMS:
        names = (target,)  # so that the scene says what is wrong with it
    declared = ((name, params_of(type(scene.part(name))).get(key)) for name in names)
    return [Set(name, {key: assignment.value(param)}) for name, param in declared]
