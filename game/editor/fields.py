"""One value in the inspector: its text, its slider, and what typing in it means."""

import math
import re
from dataclasses import dataclass
from typing import Any

from game.base.errors import SceneError
from game.editor.inputs import Change
from game.scene.geometry import decimals_for, to_figures
from game.scene.messages import shown
from game.scene.params import Choice, Color, Flag, Number, Text
from game.scene.table import Param

Simple = Number | Choice | Flag | Text | Color

_SLIDER_STEPS = 200  # at least
_LONGEST_NUMBER = 100  # characters
_PI = re.compile(r"([-+]?)([\d.]*)\*?(?:pi|π)(?:/([\d.]+))?", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True)
class InspectorField:
    targets: tuple[str, ...]  # the items or the table that it sets
    key: str
    index: int | None  # which number of a vector or a box
    label: str
    param: Param
    kind: Simple
    value: Any  # the first target's; None when unset
    mixed: bool = False  # the targets differ
    slider: tuple[float, float] | None = None
    locked: bool = False
    chosen: bool = False  # by the scene's `controls`

    @property
    def id(self) -> tuple[Any, ...]:
        return self.targets, self.key, self.index

    @property
    def folded(self) -> bool:
        return self.param.advanced and not self.chosen

    @property
    def text(self) -> str:
        if self.value is None or self.mixed:
            return ""
        return f"{self.value:.6g}" if isinstance(self.value, float) else str(self.value)

    def parse(self, text: str) -> Any:
        """The value that typed text means, or a SceneError that says what is wrong with it."""
        if self.param.unset and text.strip().lower() in ("", self.param.unset):
            return None
        if not isinstance(self.kind, Number):
            return self.kind.read(text)
        if text == self.text and text:
            return self.value  # leaving a field untouched must not round its value
        return self.kind.read(typed_number(text, self.kind))

    def change(self, value: Any, held: bool = False) -> Change:
        return Change(self.targets, self.key, value, held, self.index)

    @property
    def fraction(self) -> float:
        """Where the slider stands, from 0 to 1."""
        if self.slider is None or self.value is None:
            return float(self.param.unset in ("for ever", "no limit"))
        low, high = self.slider
        value: float = min(max(self.value, low), high)
        if self._logarithmic:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)

    def at(self, fraction: float) -> Any:
        """The round value at a place along the slider."""
        assert self.slider is not None and isinstance(self.kind, Number)
        low, high = self.slider
        if not 0 < fraction < 1:
            value = low if fraction <= 0 else high
        elif self._logarithmic:
            value = to_figures(low * (high / low) ** fraction, 2)
        else:
            value = round(low + fraction * (high - low), decimals_for((high - low) / _SLIDER_STEPS))
        value = min(max(value, low), high)
        return round(value) if self.kind.whole else value + 0.0

    @property
    def _logarithmic(self) -> bool:
        return isinstance(self.kind, Number) and self.kind.log


def typed_number(text: str, kind: Number) -> float:
    """Reads 0,5 and 0.5 alike, and allows the field's unit, spaces and multiples of π."""
    plain = "".join(text.strip().removesuffix(kind.unit).split()).replace("−", "-")
    if not plain:
        raise SceneError(f"type a number from {kind.span()}")
    # 1,500 is one and a half, unless the field takes only whole numbers.
    if _GROUPED.fullmatch(plain) and (kind.whole or plain.count(",") > 1 or "." in plain):
        plain = plain.replace(",", "")
    plain = plain.replace(",", ".")
    try:
        if len(plain) <= _LONGEST_NUMBER:
            if multiple := _PI.fullmatch(plain):
                sign, times, parts = multiple.groups()
                return float(sign + (times or "1")) * math.pi / float(parts or 1)
            return int(plain) if plain.lstrip("+-").isdecimal() else float(plain)
    except (ValueError, ZeroDivisionError):
        pass
    unit = f", in {kind.unit}" if kind.unit else ""
    example = "25" if kind.whole else "2.5 or 2,5"
    raise SceneError(f"{shown(text)} is not a number: type one such as {example}{unit}")
