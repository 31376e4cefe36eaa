"""What a 60 Hz frame of each bundled scene costs in the real window: ticks, drawing and panels."""

import contextlib
import os
import statistics
from collections.abc import Iterator
from unittest import mock

from game.render.camera import Size
from game.replay.session import Session
from game.scene.catalog import bundled_scenes
from game.scene.reading import load_scene
from game.ui import transport
from game.ui.layout import scale_for
from game.ui.preferences import Settings
from game.ui.screen import Screen
from game.ui.sharpness import Sharpness
from game.ui.window import Window
from tools.benchmarks.report import Bench, Row, at_most, seconds_each

_FILLED = 6.0  # s into a scene
_STORM = "storm"


@contextlib.contextmanager
def _window(scene: str, view: Size) -> Iterator[Window]:
    """With no display, and so large that the world's part of it has the size `view`.

    Lines and text are as large as on a screen of that size.
    """
    with (
        mock.patch.dict(os.environ, SDL_VIDEODRIVER="dummy"),
        mock.patch.object(Screen, "text_scale", return_value=scale_for(view, 1.0)),
        contextlib.closing(Screen()) as screen,
    ):
        session = Session(load_scene(scene), journal=False)
        while session.sim.time < _FILLED:
            session.step()
        with contextlib.closing(Window(screen, session, Settings())) as window:
            for _ in range(4):  # the caption's height follows its width
                (wide, tall), (shown_wide, shown_tall) = (
                    screen.window.size,
                    window.viewport.area.size,
                )
                screen.window.size = wide + view[0] - shown_wide, tall + view[1] - shown_tall
                window.frame([], 1 / 60)
            yield window


def _steps(bench: Bench, window: Window, thrifty: bool = False) -> float:
    """No tick is dropped, and the effects are thinned only if asked for."""

    def frames() -> float:
        return seconds_each(lambda: window.frame([], 1 / 60), 15)

    with (
        mock.patch.object(transport, "_TICK_BUDGET", 60.0),
        mock.patch.object(Sharpness, "thrifty", thrifty),
    ):
        return bench.in_numpy_steps(frames)


def measure(bench: Bench) -> Iterator[Row]:
    costs = []
    for name in bundled_scenes():
        if name != _STORM:
            with _window(name, (1920, 1080)) as window:
                costs.append(_steps(bench, window))
            yield at_most(f"{name} at 1920×1080", costs[-1], "numpy steps", 2)
    yield Row("Their median", statistics.median(costs), "numpy steps")
    with _window(_STORM, (1280, 720)) as window:
        yield at_most("storm at 1280×720", _steps(bench, window), "numpy steps", 2.8)
        yield Row("storm, with its effects thinned", _steps(bench, window, True), "numpy steps")
