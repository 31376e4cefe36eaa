"""What recording and rewinding cost."""

import contextlib
import math
import mmap
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import pygame

from game.editor.editor import Editor
from game.editor.inputs import Action, Input, Motion, Press, Release
from game.engine import queries
from game.engine.simulation import Simulation
from game.replay import journal
from game.replay.session import Session
from game.scene.reading import load_scene
from game.scene.scene import Scene
from game.ui.preferences import Settings
from game.ui.screen import Screen
from game.ui.window import Window
from tools.benchmarks.report import Bench, Row, at_most

_SIZE = (1280, 760)
_FRAME_RATE = 60
_SCALE = 0.0125  # metres a pixel
_PAGES = Path("/proc/self/statm")  # Linux only, but tracemalloc misses large snapshots


def measure(bench: Bench) -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(journal, "journals_folder", lambda: Path(folder)),
    ):
        fountain = load_scene("fountain")
        for name in ("fountain", "storm"):
            yield from _recording(name, 10 if bench.quick else 20)
        yield _seeking(fountain, minutes=1 if bench.quick else 10)
        if _PAGES.exists():
            yield _memory(fountain, minutes=12 if bench.quick else 60)


def _inputs(frame: int) -> list[Input]:
    """A pointer that never rests. Every ten seconds it draws a wall for one, and then undoes it."""
    at = (3 * math.sin(frame / 50), 2 + math.cos(frame / 70), _SCALE)
    extra: dict[int, list[Input]] = {
        60: [Action("wall"), Press(*at)],
        120: [Release(*at)],
        300: [Action("undo")],
    }
    return [Motion(*at), *extra.get(frame % (10 * _FRAME_RATE), [])]


class _Unrecorded:
    def __init__(self, scene: Scene) -> None:
        self.sim = Simulation(scene)
        queries.columns(self.sim)  # as drawing does, so that both sides keep each droplet's step
        self._editor = Editor(self.sim)
        self.handle = self._editor.handle

    def step(self) -> None:
        self._editor.before_tick()
        self.sim.step()


def _play(player: Session | _Unrecorded, frame: int) -> None:
    for input in _inputs(frame):
        player.handle(input)
    for _ in range(player.sim.scene.world.tick_rate // _FRAME_RATE):
        player.step()


@contextlib.contextmanager
def _still_window(session: Session) -> Iterator[Window]:
    """One that nobody sees, and whose frames do everything but run ticks."""
    with mock.patch.dict(os.environ, SDL_VIDEODRIVER="dummy"):
        screen = Screen()
    try:
        screen.window.size = _SIZE
        window = Window(screen, session, Settings())
        window.frame([], 0.0)
        with mock.patch.object(window.transport, "advance", lambda elapsed: None):
            yield window
    finally:
        screen.close()
        pygame.display.quit()


def _recording(name: str, seconds: int) -> Iterator[Row]:
    """The same play with and without a recording, frame about, so that noise falls on both.

    The first stretch includes the first touch of the snapshots' memory, which a large scene feels.
    """
    scene = load_scene(name)
    with contextlib.closing(Session(scene)) as session, _still_window(session) as window:
        players: list[Session | _Unrecorded] = [session, _Unrecorded(scene)]
        frames = seconds * _FRAME_RATE
        for first, stretch in ((0, "first"), (frames, "next")):
            spent, drawing = [0.0, 0.0], 0.0
            for frame in range(first, first + frames):
                for side in (frame % 2, 1 - frame % 2):
                    start = time.perf_counter()
                    _play(players[side], frame)
                    spent[side] += time.perf_counter() - start
                start = time.perf_counter()
                window.frame([], 1 / _FRAME_RATE)
                drawing += time.perf_counter() - start
            share = 100 * (spent[0] - spent[1]) / (spent[1] + drawing)
            what = f"Recording adds to a frame of {name}, {stretch} {seconds} s"
            yield Row(what, share, "%", "under 3", share < 3)


def _seeking(scene: Scene, minutes: int) -> Row:
    with contextlib.closing(Session(scene)) as session:
        for frame in range(minutes * 60 * _FRAME_RATE):
            _play(session, frame)
        worst = 0.0
        for part in range(200, 0, -1):
            start = time.perf_counter()
            session.seek(session.end * part // 201)
            worst = max(worst, time.perf_counter() - start)
    what = f"Worst of 200 seeks in {minutes} min of fountain"
    return Row(what, worst, "s", "under 0.25", worst < 0.25)


def _memory(scene: Scene, minutes: int) -> Row:
    """From the tenth minute, by when there are as many snapshots as there will ever be."""
    resident = []
    with contextlib.closing(Session(scene)) as session:
        for frame in range(minutes * 60 * _FRAME_RATE):
            _play(session, frame)
            if (frame + 1) % (60 * _FRAME_RATE) == 0:
                resident.append(int(_PAGES.read_text().split()[1]) * mmap.PAGESIZE / 2**20)
    what = f"Memory gained from minute 10 to {minutes} of fountain"
    return at_most(what, max(resident[9:]) - resident[9], "MB", 10)
