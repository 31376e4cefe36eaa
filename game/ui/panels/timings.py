"""Where the time goes: the card that F3 shows."""

from collections import Counter

import pygame

from game.engine.simulation import Simulation
from game.ui.rows import HeadingRow, Readout, Row, stack
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import Theme

_WINDOW = 0.5  # s over which the figures are averaged


class Timings:
    def __init__(self) -> None:
        self.shown = False
        self._frames = 0
        self._frame: Counter[str] = Counter()  # ns
        self._tick: Counter[str] = Counter()  # ns, of each frame's last tick
        self._rows: list[Row] = []

    def toggle(self) -> None:
        self.shown = not self.shown

    def add(self, sim: Simulation, elapsed: float, parts: dict[str, float]) -> None:
        """One frame: how long since the one before, and the seconds of its parts, which overlap."""
        self._frames += 1
        frame = {"elapsed": elapsed, **parts}
        for sums, times in ((self._frame, frame), (self._tick, sim.timings)):
            sums.update({name: round(seconds * 1e9) for name, seconds in times.items()})
        if self._frame["elapsed"] >= _WINDOW * 1e9 or not self._rows:
            rate = self._frames * 1e9 / max(self._frame.pop("elapsed"), 1)
            self._rows = [
                Readout("frames a second", f"{rate:.1f}"),
                *self._means(self._frame),
                HeadingRow("A tick"),
                *self._means(self._tick),
            ]
            self._frames = 0

    def panels(self, theme: Theme, view: pygame.Rect, sim: Simulation) -> list[Panel]:
        if not self.shown:
            return []
        pad, width = theme.px(10), theme.px(200)
        rows = [Readout("droplets", f"{sim.counts.alive:,}"), *self._rows]
        widgets, end = stack(theme, rows, pygame.Rect(pad, pad, width - 2 * pad, 0))
        rect = pygame.Rect(view.right - width - pad, view.top + pad, width, end + pad // 2)
        return [Panel("timings", rect, widgets, "card", PanelLayer.CARD, "line", solid=False)]

    def _means(self, sums: Counter[str]) -> list[Row]:
        means = {
            name.removesuffix("System").lower(): total / self._frames / 1e6
            for name, total in sums.items()
        }
        sums.clear()
        return [Readout(name, f"{mean:.2f} ms") for name, mean in means.items()]
