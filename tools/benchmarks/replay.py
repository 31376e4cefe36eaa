"""What recording and rewinding cost."""

import contextlib
import math
import mmap
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import pygame

from game.editor.editor import Editor
from game.editor.inputs import Action, Input, Motion, Press, Release
from game.render.camera import Camera
from game.render.renderer import Renderer
from game.replay import journal
from game.replay.session import Session
from game.scene.reading import load_scene
from game.scene.scene import Scene
from game.simulation import Simulation
from tools.benchmarks.report import Bench, Row, at_most

_SIZE = (1280, 720)
_FRAME_RATE = 60
_SCALE = 0.0125  # metres a pixel
_PAGES = Path("/proc/self/statm")  # Linux only, but tracemalloc misses large snapshots


def measure(bench: Bench) -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(journal, "journals_folder", lambda: Path(folder)),
    ):
        fountain = load_scene("fountain")
        for name, seconds in (("fountain", 20), ("storm", 40)):
            yield _recording(name, seconds // 5 if bench.quick else seconds)
        yield _seeking(fountain, minutes=1 if bench.quick else 10)
        if _PAGES.exists():
            yield _memory(fountain, minutes=7 if bench.quick else 60)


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


def _recording(name: str, seconds: int) -> Row:
    """The same play with and without a recording, frame about, so that noise falls on both."""
    scene, surface = load_scene(name), pygame.Surface(_SIZE)
    renderer, camera = Renderer(), Camera.fit(scene.world.bounds, _SIZE)
    with contextlib.closing(Session(scene)) as session:
        players: list[Session | _Unrecorded] = [session, _Unrecorded(scene)]
        spent: list[list[float]] = [[], []]
        drawing = 0.0
        for frame in range(seconds * _FRAME_RATE):
            for side in (frame % 2, 1 - frame % 2):
                start = time.perf_counter()
                _play(players[side], frame)
                spent[side].append(time.perf_counter() - start)
            start = time.perf_counter()
            renderer.draw(surface, session.sim, camera)
            drawing += time.perf_counter() - start
    recorded, plain = spent
    share = 100 * (sum(recorded) - sum(plain)) / (sum(plain) + drawing)
    return Row(f"Recording adds to a frame of {name}", share, "%", "under 3", share < 3)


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
    """From the fifth minute, by when there are as many snapshots as there will ever be."""
    resident = []
    with contextlib.closing(Session(scene)) as session:
        for frame in range(minutes * 60 * _FRAME_RATE):
            _play(session, frame)
            if (frame + 1) % (60 * _FRAME_RATE) == 0:
                resident.append(int(_PAGES.read_text().split()[1]) * mmap.PAGESIZE / 2**20)
    what = f"Memory gained from minute 5 to {minutes} of fountain"
    return at_most(what, max(resident[4:]) - resident[4], "MB", 10)
