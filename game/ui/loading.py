"""Runs slow work in a thread, while the window stays alive and shows how far it is."""

import threading
import time
from collections.abc import Callable, Sequence

import pygame

from game.render.icon import icon
from game.ui.keys import control_of
from game.ui.preferences import Settings
from game.ui.screen import TITLE, Screen
from game.ui.widgets import paint
from game.ui.widgets.theme import HUGE, Theme

Stage = tuple[str, Callable[[], object]]

_FRAME = 1 / 12  # s; drawing takes the interpreter away from the compiler
_PATIENCE = 2.5  # s, after which the player is told why it takes so long
_USUAL_STAGE = 1.5  # s, to creep halfway through a stage's share of the bar


class _Work(threading.Thread):
    def __init__(self, stages: Callable[[], Sequence[Stage]]) -> None:
        super().__init__(daemon=True)
        self._stages = stages
        self._stage = (0, 10, time.monotonic())  # this stage, of how many, since when
        self.label = "Starting"
        self.compiles = False  # or it only loads
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            stages = self._stages()
            from game.numerics import jit  # with numba, which the window must not wait for

            self.compiles = not jit.completion_mark().exists()
            for number, (self.label, work) in enumerate(stages, 1):
                self._stage = (number, len(stages) + 1, time.monotonic())
                work()
        except BaseException as error:  # raised again in the window's thread
            self.error = error

    @property
    def fraction(self) -> float:
        number, count, since = self._stage
        seconds = time.monotonic() - since
        return (number + seconds / (seconds + _USUAL_STAGE)) / count


def wait_for(
    screen: Screen,
    settings: Settings,
    stages: Callable[[], Sequence[Stage]],
    *,
    grace: float = 0.0,
    may_leave: bool = True,
) -> list[pygame.Event] | None:
    """Returns the events that came meanwhile, or None as soon as the player asks to leave.

    Work that ends within `grace` seconds shows nothing.
    """
    work, start, shown = _Work(stages), time.monotonic(), 0.0
    events: list[pygame.Event] = []
    work.start()
    work.join(grace)
    while work.is_alive():
        events += (fresh := pygame.event.get())
        if may_leave and any(map(_asks_to_leave, fresh)):
            return None
        shown = max(shown, work.fraction)
        theme = Theme(settings.theme, screen.text_scale(settings.text_size))
        explains = work.compiles and time.monotonic() - start > _PATIENCE
        _draw(screen.surface, theme, work.label, shown, explains)
        screen.show()
        work.join(_FRAME)
    if work.error is not None:
        raise work.error
    return events


def _asks_to_leave(event: pygame.Event) -> bool:
    control = control_of(event) if event.type == pygame.KEYDOWN else None
    return event.type == pygame.QUIT or (control is not None and control.action == "quit")


def _draw(surface: pygame.Surface, theme: Theme, label: str, done: float, explains: bool) -> None:
    surface.fill(theme["ground"])
    x, y = surface.get_rect().center

    def line(down: int) -> pygame.Rect:
        return pygame.Rect(0, y + theme.px(down), surface.width, theme.px(32))

    mark = icon(theme.px(96))
    surface.blit(mark, mark.get_rect(midbottom=(x, y - theme.px(44))))
    paint.text(surface, theme, TITLE, line(-32), size=HUGE, bold=True, align="center")
    bar = line(24).move_to(size=(theme.px(320), theme.px(6)), centerx=x)
    paint.box(surface, bar, theme["raised"], bar.height)
    paint.box(surface, bar.move_to(width=round(bar.width * done)), theme["accent"], bar.height)
    paint.text(surface, theme, f"{label[:1].upper()}{label[1:]}…", line(38), "soft", align="center")
    if explains:
        words = "Compiling the water for this computer. This happens only once."
        paint.text(surface, theme, words, line(62), "faint", align="center")
