"""The Lab tab: the switches, with the readouts below them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace

import pygame

from game.editor.controls import CONTROLS
from game.lab.instruments import Instruments
from game.scene.items import Body, Drain
from game.scene.lab import COLORINGS, GAUGES, LAWS, PLOTS, Lab
from game.scene.table import params_of
from game.ui.lab import readouts
from game.ui.rows import Buttons, Choose, Note, Push, Row, Toggle, flow
from game.ui.widgets.basic import Widget
from game.ui.widgets.theme import Theme

_MOST_CHOICES = 24  # buttons for the items that a meter may watch
_DRAWN = {"trails": "Trails", "arrows": "Arrows", "theory": "Closed form"}


@dataclass(frozen=True)
class _Latches(Row):
    """Buttons that stay down while their instrument is on."""

    latches: tuple[tuple[Push, bool], ...]

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        buttons = [replace(push.button(), on=on) for push, on in self.latches]
        return flow(theme, buttons, line.move_to(height=theme.px(28)))


class LabTab:
    def __init__(self, lab: Instruments, act: Callable[[str], object]) -> None:
        """`act` does what an action's key does."""
        self._lab = lab
        self._act = act
        self.semicolons = False

    def rows(self) -> list[Row]:
        lab = self._lab
        lab.refresh()
        return [
            *self._switch_rows(),
            *(readouts.ruler_rows(lab.ruler.measure) if lab.switches.ruler else ()),
            *readouts.meter_rows(lab),
            *self._body_rows(),
            *readouts.droplet_rows(lab),
            *self._follow_rows(),
            *readouts.balance_rows(lab.sim),
            *readouts.force_rows(lab),  # last, since it comes and goes
        ]

    def _switch_rows(self) -> list[Row]:
        lab, switches = self._lab, self._lab.switches
        tools = [(self._keyed(key), getattr(switches, key)) for key in ("ruler", "two_views")]
        unpin = Push("Unpin", lab.tracker.pinned.clear, bool(lab.tracker.pinned), "Clear the pins")
        semicolons = "With semicolons between, as the spreadsheets of many countries expect"
        return [
            _Latches(tuple(tools)),
            _Latches(tuple(self._latch(key, label) for key, label in _DRAWN.items())),
            self._choice("Plots", "plots", PLOTS),
            *self._meter_choices(),
            self._choice("Law", "law", LAWS),
            *(
                [Note(f"This law needs {lab.law.needs}.")]
                if lab.law and not lab.law.watched
                else []
            ),
            self._choice("Colour by (C)", "color_by", COLORINGS),
            Buttons((self._keyed("pin"), unpin, self._keyed("export"))),
            Toggle("Export with decimal commas", self.semicolons, self._use_semicolons, semicolons),
        ]

    def _meter_choices(self) -> list[Row]:
        lab, meter = self._lab, self._lab.meter
        if meter is None:
            return []
        table = meter.kind.table
        if not meter.watched:
            how = f" Press {CONTROLS[table].key} to draw one." if table in CONTROLS else ""
            return [Note(f"This scene has no {table}.{how}")]
        names = tuple(item.name for item in lab.sim.scene.of(meter.kind)[:_MOST_CHOICES])
        rows: list[Row] = []
        if meter.watches_one and len(names) > 1:
            rows.append(Choose(table.capitalize(), names, meter.watched[0].name, lab.choose))
        if meter.kind is Drain:
            rows.append(self._choice("Gauges", "gauges", GAUGES))
        return rows

    def _body_rows(self) -> list[Row]:
        lab = self._lab
        if lab.body:
            return readouts.body_force_rows(lab.body)
        if not lab.sim.scene.has(Body):
            return []
        follow = functools.partial(lab.switch, plots="body")
        help = "Shows the forces on it, and plots its motion. Click another body to follow that"
        return [Buttons((Push("Follow a body", follow, help=help),))]

    def _follow_rows(self) -> list[Row]:
        lab = self._lab
        source = lab.tracker.followed.source if lab.tracker.followed else lab.tracker.source
        if source not in lab.sim.scene:
            missing = f"There is no emitter or body named {source!r} to follow."
            return [Note(missing, "warning")] if source and lab.tracker.source else []

        def keep_following(on: bool) -> None:
            lab.switch(follow=source if on else "")

        help = "When this droplet is done, follow the next from the same source"
        return [
            Toggle("Then follow the next one", bool(lab.switches.follow), keep_following, help),
            Buttons((Push("Stop following", functools.partial(lab.follow, None)),)),
        ]

    def _keyed(self, action: str) -> Push:
        control = CONTROLS[action]
        press = functools.partial(self._act, action)
        return Push(control.label, press, help=control.help, key=control.key)

    def _latch(self, key: str, label: str) -> tuple[Push, bool]:
        on = getattr(self._lab.switches, key)
        flip = functools.partial(self._lab.switch, **{key: not on})
        return Push(label, flip, help=params_of(Lab)[key].help), on

    def _choice(self, label: str, key: str, options: tuple[str, ...]) -> Choose:
        def change(option: str) -> None:
            self._lab.switch(**{key: option})

        value = getattr(self._lab.switches, key)
        return Choose(label, options, value, change, params_of(Lab)[key].help)

    def _use_semicolons(self, on: bool) -> None:
        self.semicolons = on
