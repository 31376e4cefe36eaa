"""The panel on the right: a row for each parameter that the editor lists, or the lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pygame

from game.base.errors import InputError
from game.editor import inputs, inspection, liquids
from game.editor.fields import InspectorField
from game.scene.items import Rule
from game.scene.params import Choice, Color, Flag, Number, Reference
from game.scene.settings import Liquid
from game.ui.actions import Actions
from game.ui.dialogs.pick_list import Entries, pick
from game.ui.panels import rules
from game.ui.panels.finish import Finish
from game.ui.panels.fold import Fold
from game.ui.rows import Buttons, Choose, HeadingRow, Picks, Push, Row, Toggle, Value, stack
from game.ui.shell import Shell
from game.ui.widgets import paint
from game.ui.widgets.basic import Box, Button, Widget
from game.ui.widgets.panel import Panel
from game.ui.widgets.theme import Theme
from game.ui.widgets.values import SliderWidget, TextField, ToggleSwitch

_ROOMY = 620  # pixels at scale 1; a lower panel sets its rows closer, to show a scene's controls


class Inspector:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._sliding: Any = None  # the value under the slider that is held
        self._selection: tuple[str, ...] = ()
        self._unfolded: set[str] = set()  # tables, so that it holds for every item of a kind
        self.shows_lab = False

    def show_lab(self, shown: bool) -> None:
        self.shows_lab = shown

    def follow_selection(self) -> None:
        """Picking something brings its values to the front."""
        before, self._selection = self._selection, self._shell.editor.selection
        if self._selection and self._selection != before and not self._shell.session.in_past:
            self.shows_lab = False

    def tabs(self, theme: Theme, rect: pygame.Rect, actions: Actions) -> Panel:
        editor = self._shell.editor
        picked = bool(editor.selection) and not editor.locked  # a puzzle's tab shows both at once
        first = "Puzzle" if editor.locked else "Scene"
        show = self._show_scene if picked else partial(self.show_lab, False)
        buttons = [
            Button(pygame.Rect(), show, first, on=not (self.shows_lab or picked)),
            Button(
                pygame.Rect(),
                partial(self.show_lab, False),
                "Selection",
                on=picked and not self.shows_lab,
                enabled=picked,
            ),
            actions.button("lab", on=self.shows_lab),
        ]
        buttons[-1].press = partial(self.show_lab, True)
        if editor.locked:
            del buttons[1]
        line = pygame.Rect(theme.px(12), theme.px(7), rect.width - theme.px(22), theme.px(28))
        pitch = line.width // len(buttons)
        for at, button in enumerate(buttons):
            button.rect = line.move_to(left=line.left + at * pitch, width=pitch - theme.px(4))
        return Panel("tabs", rect, [Box(pygame.Rect(0, 0, 1, rect.height), "line"), *buttons])

    def panel(self, theme: Theme, rect: pygame.Rect, rows: list[Row]) -> Panel:
        area = pygame.Rect(theme.px(12), theme.px(2), rect.width - theme.px(26), 0)
        placed, end = stack(theme, rows, area, tight=rect.height < theme.px(_ROOMY))
        length = end + theme.px(6)
        edge: Widget = Box(pygame.Rect(0, 0, 1, max(length, rect.height)), "line")
        solved = bool(rows) and isinstance(rows[0], Finish)  # which must not be scrolled away
        subject = self._shell.session, self.shows_lab or self._shell.editor.selection, solved
        return Panel("inspector", rect, [edge, *placed], length=length, subject=subject)

    def rows(self, actions: Actions) -> Iterator[Row]:
        editor = self._shell.editor
        if editor.selection:
            buttons = map(actions.button, ("duplicate", "mirror", "delete"))
            yield Buttons(tuple(map(_push, buttons)))
        if conversions := editor.conversions:
            yield Buttons(tuple(_push(actions.button(each, key="")) for each in conversions))
        scene, selection = self._shell.scene, editor.selection
        if len(selection) == 1 and isinstance(rule := scene[selection[0]], Rule):
            yield from self._rule_rows(rule)
            return
        for section in inspection.sections(editor):
            if any(field.key == "description" for field in section.fields):
                yield from rules.listing(self._shell)
            if section.switch is None:
                select = partial(self._select, section.select) if section.select else None
                yield HeadingRow(section.title, select=select)
            else:
                switch = partial(self._switch, section.switch)
                yield HeadingRow(
                    section.title,
                    ToggleSwitch(pygame.Rect(), section.on, switch, enabled=not editor.locked),
                )
            if section.switch == Liquid.table and scene.liquid is not None:
                yield self._liquid_row(scene.liquid)
            yield from self._section_rows(section)

    def lesson_rows(self) -> Iterator[Row]:
        """The scene's own controls, for the Lab tab of a scene that opens with a law."""
        scene = self._shell.scene
        if scene.lab and scene.lab.law != "none" and scene.controls:
            for section in inspection.opening_sections(scene):
                yield HeadingRow(section.title)
                yield from (self._row(section.title, each) for each in section.fields)
            yield HeadingRow("Instruments")

    def _liquid_row(self, liquid: Liquid) -> Row:
        def pick(name: str) -> None:
            self._shell.handle(inputs.Change((Liquid.table,), liquids.KEY, name))

        help = "Sets the viscosity and the density, and the colour unless you have chosen one"
        free = not self._shell.editor.locked and self._shell.demonstration is None
        return Choose("Kind", tuple(liquids.PRESETS), liquids.preset_of(liquid), pick, help, free)

    def _section_rows(self, section: inspection.InspectorSection) -> Iterator[Row]:
        """What a player wants comes first, and the rest under a fold, which one click opens."""
        yield from (self._row(section.title, each) for each in section.fields if not each.folded)
        if folded := [each for each in section.fields if each.folded]:
            table = self._shell.scene.part(folded[0].targets[0]).table
            keys = dict.fromkeys(each.key.replace("_", " ") for each in folded)
            is_open = table in self._unfolded
            yield Fold(", ".join(keys), is_open, partial(self._toggle_fold, table))
            if is_open:
                yield from (self._row(section.title, each) for each in folded)

    def _toggle_fold(self, table: str) -> None:
        self._unfolded ^= {table}

    def _rule_rows(self, rule: Rule) -> Iterator[Row]:
        lists = rules.RuleRows(self._shell, rule)
        fields = {each.key: each for each in inspection.sections(self._shell.editor)[0].fields}
        yield from lists.condition()
        ends = [key for key in ("min", "max") if fields[key].value is not None]
        for key, label in zip(ends, ("From", "To") if len(ends) > 1 else ("Value",), strict=True):
            kind = fields[key].kind
            assert isinstance(kind, Number)
            kind = replace(kind, unit=lists.unit)
            yield self._row(rule.name, replace(fields[key], label=label, kind=kind, slider=None))
        yield from lists.consequences()
        yield HeadingRow("This rule")
        yield self._row(rule.name, fields["name"])

    def _named_items(self, field: InspectorField, kind: Reference) -> Entries:
        scene = self._shell.scene
        names = [item.name for item in scene.items if item.table in kind.tables]
        unset = {field.param.unset: partial(self._set, field, None)} if field.param.unset else {}
        return unset | {name: partial(self._set, field, name) for name in names}

    def _row(self, section: str, field: InspectorField) -> Row:
        kind, free = field.kind, not field.locked and self._shell.demonstration is None
        value = None if field.mixed else field.value
        if isinstance(kind, Flag):
            return Toggle(field.label, value, partial(self._set, field), field.param.help, free)
        if isinstance(kind, Choice):
            change = partial(self._set, field)
            return Choose(field.label, kind.options, value, change, field.param.help, free)
        if isinstance(kind, Reference):
            current = "mixed" if field.mixed else value or field.param.unset
            entries = partial(self._named_items, field, kind)
            return Picks((pick(self._shell, current, entries, field.param.help),), field.label)
        entry = TextField(
            pygame.Rect(),
            f"{section} {field.id}",
            "" if field.mixed else field.text.replace("\n", "¶"),
            partial(self._type, field),
            help=_help(field),
            enabled=free,
        )
        if field.mixed or field.value is None:
            entry.brief = "mixed" if field.mixed else _unset(field)
        elif isinstance(kind, Number):
            entry.unit = kind.unit
            entry.brief = self._fitted(field.value, kind.unit)
        slider = self._slider(field, free) if field.slider else None
        return Value(field.label, entry, slider, isinstance(kind, Color))

    def _fitted(self, value: float, unit: str) -> str:
        """As many figures as the field has room for. Clicking it shows them all."""
        theme = self._shell.theme
        available = Value.number_width(theme, unit)
        exact = [str(value)] if isinstance(value, int) else []
        rounded = (_short(value, figures) for figures in (5, 4, 3, 2))
        fitting = (each for each in (*exact, *rounded) if paint.width_of(theme, each) <= available)
        return next(fitting, _short(value, 1))

    def _slider(self, field: InspectorField, free: bool) -> SliderWidget:
        low, high = field.slider or (0, 1)
        # The range may follow the value, so a drag keeps to the field that it began with.
        return SliderWidget(
            pygame.Rect(),
            None if field.mixed or field.value is None else field.fraction,
            partial(self._slide, field),
            partial(self._end_slide, field),
            origin=0.5 if low == -high and field.key != "bounds" else 0.0,
            enabled=free,
        )

    def _slide(self, field: InspectorField, fraction: float) -> None:
        value = field.at(fraction)
        if value != self._sliding:
            self._sliding = value
            self._shell.handle(field.change(value, held=True))

    def _end_slide(self, field: InspectorField) -> None:
        value, self._sliding = self._sliding, None
        if self._shell.editor.busy:  # unless Esc has taken the drag back
            self._shell.handle(field.change(value))

    def _type(self, field: InspectorField, text: str) -> None:
        before = self._shell.editor.notice
        self._set(field, field.parse(text.replace("¶", "\n")))
        notice = self._shell.editor.notice
        if notice is not None and notice != before and notice.refusal:
            self._shell.heard = notice  # it is shown at the field, not as a notice too
            raise InputError(notice.text)

    def _set(self, field: InspectorField, value: Any) -> None:
        self._shell.handle(field.change(value))

    def _show_scene(self) -> None:
        self._select(())
        self.show_lab(False)

    def _select(self, names: tuple[str, ...]) -> None:
        self._shell.handle(inputs.Select(names))

    def _switch(self, name: str, on: bool) -> None:
        self._shell.handle(inputs.Switch(name, on))


def _push(button: Button) -> Push:
    key = button.key.replace("Delete", "Del")
    return Push(button.label, button.press, button.enabled, button.help, key)


def _short(value: float, figures: int) -> str:
    """Rounded, with a power of ten only where that is shorter than the whole number."""
    text = f"{value:.{figures}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return min(f"{value:.0f}", text, key=len) if abs(value) >= 10**figures else text


def _unset(field: InspectorField) -> str:
    return field.param.unset if len(field.param.unset) <= len("from mass") else "automatic"


def _help(field: InspectorField) -> str:
    limits = f"\nFrom {field.kind.span()}." if isinstance(field.kind, Number) else ""
    unset = f"\nLeft empty: {field.param.unset}." if field.param.unset else ""
    return f"{field.param.help}{limits}{unset}"
