"""The rows that a side panel is a list of. Each knows how to lay itself out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pygame

from game.ui.widgets import paint
from game.ui.widgets.basic import Box, Button, TextLabel, TextLink, Widget, paragraph
from game.ui.widgets.theme import BODY, SMALL, Role, Theme
from game.ui.widgets.values import SliderWidget, Swatch, TextField, ToggleSwitch

_LABEL_WIDTH = 108  # at scale 1
_FIELD_WIDTH = 96
_SWATCHES = ("#4fc3f7", "#5eead4", "#a5e887", "#ffd166", "#ff8a80", "#c4a7ff")


class Row(ABC):
    @abstractmethod
    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        """Its widgets, from the top of `line` down. A plain row is as high as `line`."""


def stack(
    theme: Theme, rows: Iterable[Row], area: pygame.Rect, *, tight: bool = False
) -> tuple[list[Widget], int]:
    """Rows one under another from the top of `area`, and the y at which they end."""
    height, gap = (theme.px(22), theme.px(2)) if tight else (theme.px(24), theme.px(4))
    widgets: list[Widget] = []
    y = area.top
    for row in rows:
        placed = row.place(theme, pygame.Rect(area.left, y, area.width, height))
        widgets += placed
        y = max((widget.rect.bottom for widget in placed), default=y) + gap
    return widgets, y


def _columns(theme: Theme, line: pygame.Rect) -> tuple[pygame.Rect, pygame.Rect, pygame.Rect]:
    """Where a label, a slider and a field go."""
    label = line.move_to(width=theme.px(_LABEL_WIDTH))
    field = line.move_to(width=theme.px(_FIELD_WIDTH), right=line.right)
    middle = line.move_to(width=field.left - label.right - theme.px(6), left=label.right)
    return label, middle, field


@dataclass(frozen=True)
class HeadingRow(Row):
    text: str
    switch: ToggleSwitch | None = None  # for a section that can be turned off
    select: Callable[[], object] | None = None  # what a click on its text does

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        end = line.right - (theme.px(42) if self.switch else 0)
        width = min(paint.width_of(theme, self.text, BODY, True), end - line.left)
        words = line.move_to(width=width, height=theme.px(19), bottom=line.bottom)
        start = min(words.right + theme.px(8), end)
        rule = pygame.Rect(start, words.centery + 1, end - start, 1)
        label: Widget = TextLabel(words, self.text, "accent", bold=True)
        if self.switch is not None:
            self.switch.rect = words.move_to(width=line.width)
            return [label, Box(rule, "line"), self.switch]
        if self.select is not None:
            help = f"Select {self.text}, to see all of its values"
            label = TextLink(words, self.select, self.text, help=help)
        return [label, Box(rule, "line")]


@dataclass(frozen=True)
class Note(Row):
    text: str
    role: Role = "soft"

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        return paragraph(theme, self.text, line.topleft, line.width, self.role)


@dataclass(frozen=True)
class Readout(Row):
    label: str
    value: str

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        line = line.move_to(height=paint.line_height(theme))
        width = min(paint.width_of(theme, self.value), line.width)
        value = line.move_to(width=width, right=line.right)
        if paint.width_of(theme, self.label) + theme.px(8) + width > line.width:
            value.top = line.bottom
        else:
            line.width -= width
        return [TextLabel(line, self.label, "soft"), TextLabel(value, self.value)]


@dataclass(frozen=True)
class BarRow(Row):
    """A read-out over a bar."""

    label: str
    value: str
    fraction: float
    role: Role = "accent"

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        words = Readout(self.label, self.value).place(theme, line)
        bar = line.move_to(top=words[-1].rect.bottom + theme.px(3), height=theme.px(6))
        filled = bar.move_to(width=round(bar.width * min(max(self.fraction, 0.0), 1.0)))
        space = bar.move_to(top=bar.bottom, height=theme.px(3))
        return [*words, Box(bar, "raised", 3), Box(filled, self.role, 3), Widget(space)]


@dataclass(frozen=True)
class Toggle(Row):
    label: str
    on: bool | None
    change: Callable[[bool], object]
    help: str = ""
    enabled: bool = True

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        return [
            TextLabel(line.move_to(width=line.width - theme.px(40)), self.label, "soft"),
            ToggleSwitch(line, self.on, self.change, help=self.help, enabled=self.enabled),
        ]


@dataclass(frozen=True)
class Choose(Row):
    label: str
    options: tuple[str, ...]
    value: str | None
    change: Callable[[str], object]
    help: str = ""
    enabled: bool = True

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        label, _, _ = _columns(theme, line)
        buttons = [self._button(option) for option in self.options]
        rest = line.move_to(width=line.width - label.width, right=line.right)
        if sum(button.natural_width(theme) + theme.px(4) for button in buttons) > rest.width:
            label, rest = line, line.move_to(top=line.bottom)
        return [TextLabel(label, self.label, "soft", help=self.help), *flow(theme, buttons, rest)]

    def _button(self, option: str) -> Button:
        return Button(
            pygame.Rect(),
            lambda: self.change(option),
            option,
            on=option == self.value,
            look="raised",
            help=self.help,
            enabled=self.enabled,
        )


@dataclass(frozen=True)
class Push:
    label: str
    press: Callable[[], object]
    enabled: bool = True
    help: str = ""
    key: str = ""
    icon: str = ""
    primary: bool = False

    def button(self) -> Button:
        return Button(
            pygame.Rect(),
            self.press,
            self.label,
            self.icon,
            self.key,
            look="primary" if self.primary else "raised",
            help=self.help,
            enabled=self.enabled,
        )


@dataclass(frozen=True)
class Buttons(Row):
    pushes: tuple[Push, ...]

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        buttons = [push.button() for push in self.pushes]
        return flow(theme, buttons, line.move_to(top=line.top + theme.px(2), height=theme.px(28)))


@dataclass(frozen=True)
class Picks(Row):
    """Buttons that open lists, in equal shares of a line."""

    pushes: tuple[Push, ...]
    label: str = ""
    remove: Callable[[], object] | None = None  # what a cross at the end does

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        widgets: list[Widget] = []
        rest, gap = line.copy(), theme.px(4)
        if self.label:
            label = _columns(theme, line)[0]
            widgets.append(TextLabel(label, self.label, "soft", help=self.pushes[0].help))
            rest = line.move_to(width=line.width - label.width, right=line.right)
        if self.remove:
            cross = line.move_to(width=line.height, right=line.right)
            widgets.append(Button(cross, self.remove, icon="close", help="Remove this"))
            rest.width -= cross.width + gap
        pitch = (rest.width + gap) // len(self.pushes)
        for at, push in enumerate(self.pushes):
            widgets.append(button := push.button())
            button.rect = rest.move_to(left=rest.left + at * pitch, width=pitch - gap)
            button.spread = True
        return widgets


def _broken(widths: list[int], available: int) -> list[range]:
    """Which of the widths go on each line."""
    lines = [range(0)]
    for at, width in enumerate(widths):
        start = lines[-1].start
        if at > start and sum(widths[start:at]) + width > available:
            lines.append(range(at, at + 1))
        else:
            lines[-1] = range(start, at + 1)
    return lines


def flow(theme: Theme, buttons: list[Button], line: pygame.Rect) -> list[Widget]:
    """Fill `line` with buttons, and as many lines under it as they need, evenly."""
    gap = theme.px(4)
    widths, available = [button.natural_width(theme) + gap for button in buttons], line.width + gap
    lines = _broken(widths, available)
    if len(lines) > 1:
        tighter = (_broken(widths, available * tenths // 10) for tenths in range(5, 11))
        lines = next(each for each in tighter if len(each) == len(lines))
    for taken in lines:
        x, spare = line.left, available - sum(widths[at] for at in taken)
        for at in taken:
            width = line.right - x if at == taken[-1] else widths[at] - gap + spare // len(taken)
            buttons[at].rect = line.move_to(left=x, width=width)
            x += width + gap
        line = line.move(0, line.height + gap)
    return list(buttons)


@dataclass(frozen=True)
class Value(Row):
    """A label and a field, with a slider or a row of colours between them if there is one."""

    label: str
    field: TextField
    slider: SliderWidget | None = None
    colors: bool = False

    @staticmethod
    def number_width(theme: Theme, unit: str) -> int:
        """How wide a number may be, beside a slider and its unit."""
        return theme.px(_FIELD_WIDTH - 13) - paint.width_of(theme, unit, SMALL)

    def place(self, theme: Theme, line: pygame.Rect) -> list[Widget]:
        label, middle, self.field.rect = _columns(theme, line)
        size = BODY if paint.width_of(theme, self.label) < label.width - 2 else SMALL
        widgets: list[Widget] = [TextLabel(label, self.label, "soft", size, help=self.field.help)]
        if self.slider is not None:
            self.slider.rect = middle
            widgets.append(self.slider)
        elif self.colors:
            cell = middle.move_to(width=middle.width // len(_SWATCHES))
            widgets += [
                self._swatch(cell.move(at * cell.width, 0), color)
                for at, color in enumerate(_SWATCHES)
            ]
        else:
            self.field.rect = self.field.rect.union(middle)
        return [*widgets, self.field]

    def _swatch(self, rect: pygame.Rect, color: str) -> Swatch:
        field = self.field
        on = color == field.text
        return Swatch(rect, lambda: field.commit(color), color, on, enabled=field.enabled)
