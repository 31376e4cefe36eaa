"""Choosing the stretch of a recording to film. The view goes to each end as it is set."""

from collections.abc import Callable
from functools import partial

import pygame

from game.editor.fields import typed_number
from game.replay.session import Session
from game.scene.params import Number
from game.ui.dialogs.dialog import HEAD, PAD, Dialog, answers, card, centred, heading, veil
from game.ui.rows import Push, Row, Value, stack
from game.ui.widgets.panel import Panel
from game.ui.widgets.theme import Theme
from game.ui.widgets.values import SliderWidget, TextField

_USUAL_SECONDS = 5
_FROM, _TO = 0, 1


class StretchPicker(Dialog):
    def __init__(
        self,
        session: Session,
        chosen: Callable[[int, int, str], object],
        close: Callable[[], object],
    ) -> None:
        """`chosen` gets the first tick, the last and a suffix. It starts on what was just seen."""
        self._session = session
        self._chosen = chosen
        self._close = close
        self._rate = session.sim.scene.world.tick_rate
        self._return_to = session.tick
        last = session.tick if session.tick > session.start else session.end
        self._ends = [max(last - _USUAL_SECONDS * self._rate, session.start), last]

    def cancel(self) -> None:
        self._close()

    def closed(self) -> None:
        if (self._session.seeking, self._session.tick) != (None, self._return_to):
            self._session.begin_seek(self._return_to)

    def key(self, name: str) -> None:
        if name == "Enter":
            self._choose(".gif")

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        rect, pad = centred(theme, window, 600, 184), theme.px(PAD)
        rect.bottom = window.bottom - theme.px(16)  # so that the view stays in sight
        area = pygame.Rect(pad, theme.px(HEAD), rect.width - 2 * pad, 0)
        rows, _ = stack(theme, [self._row("From", _FROM), self._row("To", _TO)], area)
        seconds = (self._ends[_TO] - self._ends[_FROM]) / self._rate
        title = heading(theme, rect, f"Film {seconds:,.1f} s of this run", self._close)
        pushes = [
            Push("Save as MP4…", partial(self._choose, ".mp4")),
            Push("Save as GIF…", partial(self._choose, ".gif"), key="Enter", primary=True),
        ]
        widgets = [*title, *rows, *answers(theme, rect, pushes)]
        return [veil(window, None, shade=0), card(rect, widgets)]

    def _row(self, label: str, end: int) -> Row:
        first, length = self._session.start, self._session.end - self._session.start
        seconds = Number(first / self._rate, (first + length) / self._rate, "s")
        field = TextField(
            pygame.Rect(),
            label,
            f"{self._ends[end] / self._rate:.2f}",
            lambda text: self._set(end, typed_number(text, seconds) * self._rate),
            unit=seconds.unit,
            help="Seconds since the scene opened",
        )
        slider = SliderWidget(
            pygame.Rect(),
            (self._ends[end] - first) / length,
            lambda share: self._set(end, first + share * length),
            lambda: None,
            origin=(self._ends[1 - end] - first) / length,
        )
        return Value(label, field, slider)

    def _set(self, end: int, tick: float) -> None:
        """One end pushes the other, so that a tick at least lies between them."""
        session, ends = self._session, self._ends
        ends[end] = round(min(max(tick, session.start + end), session.end - 1 + end))
        if ends[_FROM] >= ends[_TO]:
            ends[1 - end] = ends[end] + (1 if end == _FROM else -1)
        session.begin_seek(ends[end])

    def _choose(self, suffix: str) -> None:
        self._chosen(self._ends[_FROM], self._ends[_TO], suffix)
