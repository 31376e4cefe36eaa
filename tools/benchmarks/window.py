"""The real window, with recording on: what it costs, and `storm`'s frame rate.

With no display it uses SDL's dummy driver, which leaves out only the copy to the screen.
"""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pygame

from game.base.errors import InputError
from game.replay.session import Session
from game.scene.reading import load_scene
from game.ui.loop import run
from game.ui.preferences import Settings
from game.ui.screen import Screen
from game.ui.window import Window
from tools.benchmarks.report import Bench, Row, at_least, at_most

_SIZE = (1280, 760)


class _TimedWindow(Window):
    seconds = 0.0
    frames: list[float]

    def frame(self, events: Iterable[pygame.Event], elapsed: float) -> None:
        super().frame(events, elapsed)
        self.frames.append(elapsed)
        self.seconds -= elapsed
        self.shell.leaving = self.seconds <= 0


def _screen() -> Screen:
    try:
        screen = Screen()
    except InputError:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        screen = Screen()
    screen.window.size = _SIZE
    return screen


class _Played(NamedTuple):
    frames: list[float]  # s each
    core: float  # the percentage of one that was used
    pace: float  # simulated time, as a percentage of real time


def _play(scene: str, ticks: int, seconds: float, paused: bool = False) -> _Played:
    """From that tick on."""
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(_screen()) as screen:
        session = Session(load_scene(scene), record=Path(folder) / "run.replay")
        for _ in range(ticks):
            session.step()
        window = _TimedWindow(screen, session, Settings())
        window.frames, window.shell.accumulator.paused = [], paused
        window.frame(pygame.event.get(), 0.0)
        window.frames, window.seconds, window.shell.leaving = [], seconds, False
        start, simulated = time.process_time(), session.sim.time
        run(window)
        core, pace = time.process_time() - start, session.sim.time - simulated
        return _Played(window.frames, *(100 * each / sum(window.frames) for each in (core, pace)))


def measure(bench: Bench) -> Iterator[Row]:
    seconds = 2.0 if bench.quick else 6.0
    yield at_most(
        "sprinkler, in the window", _play("sprinkler", 9, seconds).core, "% of a core", 25
    )
    yield at_most("A paused window", _play("sprinkler", 9, seconds, True).core, "% of a core", 3)
    frames, _, pace = _play("storm", 300, seconds)
    yield at_least("storm, in the window", len(frames) / sum(frames), "frames/s", 60)
    yield Row("storm, the longest frame", 1e3 * max(frames), "ms")
    yield Row("storm, simulated time", pace, "% of real")
