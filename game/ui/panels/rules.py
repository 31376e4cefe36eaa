"""The inspector's rows for rules: all of them as sentences, and one as lists to pick from."""

from collections.abc import Callable, Iterator
from functools import partial

import pygame

from game.editor import inputs, rules
from game.engine.rules import reading
from game.scene.assignments import Assignment
from game.scene.items import Rule
from game.scene.params import Choice, Color, Flag, Number
from game.scene.table import Param
from game.ui.dialogs.pick_list import Entries, pick
from game.ui.rows import Buttons, Choose, HeadingRow, Note, Picks, Push, Readout, Row, Value
from game.ui.shell import Shell
from game.ui.widgets.values import TextField

_MOST_LISTED = 50
_THE_RUN = "the whole run"


def listing(shell: Shell) -> Iterator[Row]:
    scene = shell.scene
    if not scene.has(Rule):
        yield HeadingRow("Rules")
    for rule in scene.of(Rule)[:_MOST_LISTED] if scene.has(Rule) else ():
        yield HeadingRow(rule.name, select=partial(shell.handle, inputs.Select((rule.name,))))
        yield Note(rules.sentence(scene, rule))
    add = partial(shell.handle, inputs.Action("add-rule"))
    yield Buttons(
        (Push("Add a rule", add, help="When a reading passes a value, change something"),)
    )


class RuleRows:
    def __init__(self, shell: Shell, rule: Rule) -> None:
        self._shell, self._scene, self._rule = shell, shell.scene, rule
        self.unit = rules.readings_of(shell.scene, rule.watched)[rule.when]

    def condition(self) -> Iterator[Row]:
        rule, shell = self._rule, self._shell
        yield HeadingRow("When")
        yield Picks(
            (
                pick(shell, rule.watched or _THE_RUN, self._subjects),
                pick(shell, rules.reading_words(rule.when), self._readings),
            )
        )
        now = reading(shell.session.sim, rule.when)
        yield Readout("Now", f"{now:.4g} {self.unit}" if isinstance(now, float) else f"{now:,}")
        yield Choose("Is", rules.COMPARISONS, rules.comparison(rule), self._compare)

    def consequences(self) -> Iterator[Row]:
        for key in ("then", "otherwise"):
            yield HeadingRow(key.capitalize())
            for at, each in enumerate(self._rule.assignments(key)):
                yield from self._assignment(key, at, each)
            when = "comes to hold" if key == "then" else "ceases to hold"
            help = f"One more thing to change when it {when}"
            yield Buttons((Push("Add a change", partial(self._add, key), help=help),))

    def _subjects(self) -> Entries:
        names = (*rules.readable(self._scene), None)
        firsts = {name: next(iter(rules.readings_of(self._scene, name))) for name in names}
        return {name or _THE_RUN: partial(self._set, "when", path) for name, path in firsts.items()}

    def _readings(self) -> Entries:
        paths = rules.readings_of(self._scene, self._rule.watched)
        return {rules.reading_words(path): partial(self._set, "when", path) for path in paths}

    def _assignment(self, key: str, at: int, each: Assignment) -> Iterator[Row]:
        scene, put = self._scene, partial(self._put, key, at)
        declared = rules.settable_params(scene, each.target)

        def start(target: str, parameter: str | None = None) -> None:
            put(rules.new_assignment(scene, target, parameter))

        def targets() -> Entries:
            return {name: partial(start, name) for name in rules.settable(scene)}

        def keys() -> Entries:
            return {_words(name): partial(start, each.target, name) for name in declared}

        picks = pick(self._shell, each.target, targets), pick(self._shell, _words(each.key), keys)
        yield Picks(picks, remove=partial(put, None))
        yield _value_row(f"{self._rule.name} {key} {at}", each, declared.get(each.key), put)

    def _compare(self, how: str) -> None:
        self._shell.handle(inputs.Action(f"rule-{how}"))

    def _add(self, key: str) -> None:
        self._put(
            key, len(getattr(self._rule, key)), rules.next_assignment(self._scene, self._rule, key)
        )

    def _put(self, key: str, at: int, assignment: Assignment | None) -> None:
        written = list(getattr(self._rule, key))
        written[at : at + 1] = [] if assignment is None else [str(assignment)]
        self._set(key, written)

    def _set(self, key: str, value: object) -> None:
        self._shell.handle(inputs.Change((self._rule.name,), key, value))


def _words(key: str) -> str:
    return "switch" if key == "on" else key.replace("_", " ").replace("color", "colour")


def _value_row(
    name: str, each: Assignment, declared: Param | None, put: Callable[[Assignment], object]
) -> Row:
    def write(text: str) -> None:
        decimal = isinstance(kind, Number) and not kind.whole
        changed = each._replace(text=text.strip().replace(",", ".") if decimal else text.strip())
        if declared:
            declared.read(changed.value(declared))  # so that the field shows what is wrong
        put(changed)

    kind = declared.kind if declared else None
    if isinstance(kind, Flag):
        now = "on" if each.text.lower() == "true" else "off"
        return Choose("To", ("on", "off"), now, lambda word: write(str(word == "on").lower()))
    if isinstance(kind, Choice):
        return Choose("To", kind.options, each.text, write)
    field = TextField(pygame.Rect(), name, each.text, write, help=declared.help if declared else "")
    field.unit = kind.unit if isinstance(kind, Number) else ""
    return Value("To", field, colors=isinstance(kind, Color))
