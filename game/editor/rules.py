"""Making rules from lists: what may be read and set in a scene, and what a new entry starts as."""

from collections.abc import Iterator
from typing import Any

from game.editor.context import EditContext
from game.editor.inputs import Action
from game.scene import geometry
from game.scene.assignments import Assignment
from game.scene.edits import Set
from game.scene.items import Drain, Item, Probe, Rule, Source, Wall
from game.scene.items.rule import RUN_READINGS, SETTABLE_TABLES, why_not_settable
from game.scene.params import Choice, Color, Flag, Number, Text, Vector
from game.scene.scene import Scene
from game.scene.table import Param, params_of

COMPARISONS = ("above", "below", "between")
_LISTED_KINDS = Flag | Number | Choice | Color | Text | Vector
_SECONDS = 5.0  # that a new rule waits, with nothing better to read


def readings_of(scene: Scene, name: str | None) -> dict[str, str]:
    """The paths of an item, or with None those of the whole run, and their units."""
    return RUN_READINGS if name is None else scene[name].readings()


def readable(scene: Scene) -> list[str]:
    """The items worth reading, probes first."""
    items = (each for each in scene.items if not isinstance(each, Wall) or each.omega)
    ranked = sorted(items, key=lambda item: not isinstance(item, Probe))
    return [item.name for item in ranked if item.readings()]


def settable(scene: Scene) -> list[str]:
    """What a rule may change: emitters first, then what has a switch, and other walls last."""

    def rank(item: Item) -> tuple[bool, ...]:
        plain_wall = isinstance(item, Wall) and f"{item.name}.on" not in scene.controls
        return not isinstance(item, Source), plain_wall, not hasattr(item, "on")

    items = sorted((item for item in scene.items if not isinstance(item, Rule | Probe)), key=rank)
    tables = (name for name in SETTABLE_TABLES if getattr(scene, name) and name not in scene)
    return [*(item.name for item in items), *tables]


def settable_params(scene: Scene, target: str) -> dict[str, Param]:
    """With `on` first. Empty for a table or a kind that the scene has none of."""
    names = scene.parts_named(target)
    if not names:
        return {}
    kind = type(scene.part(names[0]))
    declared = sorted(params_of(kind).values(), key=lambda each: each.key != "on")
    listed = (each for each in declared if isinstance(each.kind, _LISTED_KINDS))
    return {each.key: each for each in listed if not why_not_settable(kind, each.key)}


def new_assignment(scene: Scene, target: str, key: str | None = None) -> Assignment:
    """It flips a switch, or starts from the value that the scene has."""
    key = key or next(iter(settable_params(scene, target)))
    value = getattr(scene.part(scene.parts_named(target)[0]), key)
    value = "none" if value is None else not value if isinstance(value, bool) else value
    return Assignment.of(target, key, value)


def next_assignment(scene: Scene, rule: Rule, key: str) -> Assignment:
    """One more for "then" or "otherwise". The latter first puts back what the former sets."""
    done = {each[:2] for each in rule.assignments(key)}
    offers = _undoings(scene, rule) if key == "otherwise" else iter(())
    fresh = (new_assignment(scene, target) for target in settable(scene))
    found = (each for group in (offers, fresh) for each in group if each[:2] not in done)
    return next(found, new_assignment(scene, "forces"))


def _undoings(scene: Scene, rule: Rule) -> Iterator[Assignment]:
    for each in rule.assignments("then"):
        if declared := settable_params(scene, each.target).get(each.key):
            if isinstance(declared.kind, Flag):
                yield Assignment.of(each.target, each.key, not declared.read(each.value(declared)))
            else:
                yield new_assignment(scene, each.target, each.key)


def comparison(rule: Rule) -> str:
    return "above" if rule.max is None else "below" if rule.min is None else "between"


def add_rule(context: EditContext, _: Action) -> None:
    """It starts as the commonest: when the probe is half full, shut the tap."""
    scene = context.scene
    condition: dict[str, Any] = {"when": "time", "min": _SECONDS}
    if probes := scene.of(Probe):
        level = geometry.tidy(geometry.centre(probes[-1].bounds), 3)[1]
        condition = {"when": f"probes.{probes[-1].name}.level", "min": level}
    elif drains := scene.of(Drain):
        condition = {"when": f"drains.{drains[-1].name}.count", "min": drains[-1].goal or 100}
    then = [str(new_assignment(scene, source.name)) for source in scene.of(Source)[:1]]
    context.place(Rule(name=scene.free_name(Rule.table), then=then, **condition))


def compare(how: str, context: EditContext, _: Action) -> None:
    """Turns the selected rules to one of COMPARISONS, about the value that they have."""
    for rule in context.selected:
        if isinstance(rule, Rule) and comparison(rule) != how:
            value = rule.max if rule.min is None else rule.min
            low, high = None if how == "below" else value, None if how == "above" else value
            context.apply([Set(rule.name, {"min": low, "max": high})])


def reading_words(path: str) -> str:
    """A path without its section and its item: "level", "bins 2"."""
    steps = path.split(".")
    return " ".join(steps[2:] or steps[-1:]).replace("_", " ")


def sentence(scene: Scene, rule: Rule) -> str:
    unit = readings_of(scene, rule.watched).get(rule.when, "")
    values = " and ".join(f"{each:g}" for each in (rule.min, rule.max) if each is not None)
    subject = " ".join(filter(None, (rule.watched, reading_words(rule.when))))
    text = f"When {subject} is {comparison(rule)} {values} {unit}".rstrip()
    then, otherwise = (
        ", ".join(map(_assignment_words, rule.assignments(key))) for key in ("then", "otherwise")
    )
    return f"{text}: {then or 'nothing'}." + (f" Otherwise: {otherwise}." if otherwise else "")


def _assignment_words(each: Assignment) -> str:
    if each.key == "on":
        return f"{each.target} {'on' if each.text.lower() == 'true' else 'off'}"
    return f"{each.target} {each.key.replace('_', ' ')} to {each.text}"
