"""The timeline, and the buttons that pause, step and set the speed."""

from dataclasses import dataclass

import pygame

from game.ui.actions import Actions
from game.ui.shell import Shell
from game.ui.transport import Transport
from game.ui.widgets import paint
from game.ui.widgets.basic import Box, TextLabel, Widget, line_up
from game.ui.widgets.panel import Panel
from game.ui.widgets.theme import Theme
from game.ui.widgets.values import SliderWidget


@dataclass
class TimeSlider(SliderWidget):
    marks: tuple[tuple[int, int], ...] = ()  # runs of edits, in pixels along the track

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        travel, least = self.travel(), theme.px(2)
        for first, last in self.marks:
            size = max(last - first, least), theme.px(12)
            mark = pygame.Rect((travel.left + first, 0), size).move_to(centery=travel.centery)
            paint.box(surface, mark, theme["warning"], 1)
        super().paint(surface, theme, hot)


def _speed(speed: float) -> str:
    return f"{speed:g}×" if speed >= 1 else f"1/{1 / speed:g}×"


def time_bar(
    theme: Theme, rect: pygame.Rect, shell: Shell, actions: Actions, transport: Transport
) -> Panel:
    session, accumulator = shell.session, shell.accumulator
    now = session.tick if session.seeking is None else session.seeking
    start, length = session.start, session.end - session.start
    timeline = TimeSlider(
        pygame.Rect(theme.px(8), theme.px(4), rect.width - theme.px(16), theme.px(22)),
        (now - start) / length if length else 1.0,
        transport.scrub,
        transport.end_scrub,
        help="Drag to any moment. Edits are marked.",
    )
    along = timeline.travel().width / max(length, 1)
    timeline.marks = tuple(
        dict.fromkeys(
            (round((first - start) * along), round((last - start) * along))
            for first, last in session.marks
        )
    )

    line = pygame.Rect(theme.px(10), theme.px(28), rect.width - theme.px(20), theme.px(30))
    named = {} if line.width >= theme.px(760) else {"label": ""}
    icon, look = ("play", "primary") if accumulator.paused else ("pause", "raised")
    pause = actions.button("pause", icon=icon, look=look)
    pause.label = "" if named else "Play" if accumulator.paused else "Pause"
    pause.rect.width = theme.px(76 if named else 120)
    buttons = [
        actions.button("restart", icon="restart", **({} if line.width >= theme.px(560) else named)),
        actions.button("step-back", icon="back", **named),
        pause,
        actions.button("step", icon="step", **named),
    ]
    pictured = named and line.width >= theme.px(520)
    slower, faster = (
        actions.button(action, icon=action if pictured else "", **named)
        for action in ("slower", "faster")
    )
    x = line_up(theme, [*buttons, slower], line)
    speed = line.move_to(left=x, width=theme.px(40))
    x = line_up(theme, [faster], line.move_to(left=speed.right + theme.px(4)))

    reading = line.move_to(left=x, width=max(line.right - x, 0))
    tick = f"tick {session.tick:,}" + (f" of {session.end:,}" if session.in_past else "")
    seconds = f"{session.sim.time:,.2f} s"
    choices = (f"{tick}  ·  {seconds}", f"tick {session.tick:,}  ·  {seconds}", seconds, "")
    words = next(each for each in choices if paint.width_of(theme, each) <= reading.width)
    widgets: list[Widget] = [
        Box(pygame.Rect(0, 0, rect.width, 1), "line"),
        timeline,
        *buttons,
        slower,
        TextLabel(
            speed,
            _speed(accumulator.speed),
            "text" if accumulator.speed == 1 else "accent",
            align="center",
        ),
        faster,
        TextLabel(reading, words, "soft", align="right", help=choices[0]),
    ]
    return Panel("time", rect, widgets)
