"""Opens the window. It is up before numba is imported, so nothing here may import a kernel."""

import contextlib
import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.base.errors import InputError
from game.scene.reading import load_scene
from game.scene.scene import Scene
from game.ui.loading import Stage, wait_for
from game.ui.preferences import Settings
from game.ui.screen import Screen

if TYPE_CHECKING:
    from game.engine.simulation import Simulation
    from game.replay.reading import Replay
    from game.ui.opening import Opening
    from game.ui.window import Window


def play(scene: "Scene | Simulation", path: Path | None = None, record: Path | None = None) -> None:
    """Play `scene`, which was read from `path`, until the player leaves."""

    opened = scene if isinstance(scene, Scene) else scene.scene
    _open(partial(_window, scene, path, record), lambda: opened)


def play_opening(record: Path | None = None) -> None:
    """Play the scene that greets a player. Only the kernels' cache can say which that is."""
    chosen: list[tuple[Opening, Scene]] = []

    def choose() -> Scene:
        from game.ui.opening import Opening

        opening = Opening()
        chosen.append((opening, load_scene(opening.path)))
        return chosen[0][1]

    def begin(screen: Screen, settings: Settings) -> "Window":
        opening, scene = chosen.pop()
        window = _window(scene, opening.path, record, screen, settings)
        window.opening = opening
        return window

    _open(begin, choose)


def _window(
    scene: "Scene | Simulation",
    path: Path | None,
    record: Path | None,
    screen: Screen,
    settings: Settings,
) -> "Window":
    from game.replay.session import Session
    from game.ui.window import Window

    session = Session(scene, source=path, record=record)
    notices = session.take_notices()
    window = Window(screen, session, settings)
    for text in notices:  # of files that were named in the terminal
        print(text, file=sys.stderr)
        window.shell.notices.say(text, "warning", stays=True)
    window.file_commands.offer_lost_work()
    return window


def watch(path: Path, tick: int = 0) -> None:
    """Watch a recording. From a `tick` after the start, it opens paused there."""
    read: list[Replay] = []

    def load() -> None:
        from game.replay.reading import read_replay

        read.append(read_replay(path))

    def begin(screen: Screen, settings: Settings) -> "Window":
        from game.replay.session import Session
        from game.ui.window import Window

        session = Session(read.pop())
        session.begin_seek(tick)
        window = Window(screen, session, settings)
        window.file_commands.replay, window.shell.accumulator.paused = path, tick > 0
        if tick > session.end:
            window.shell.notices.say(f"The recording ends at tick {session.end:,}", "warning")
        return window

    # It is read first, so that a damaged one is refused at once.
    _open(begin, Scene, ("Reading the replay", load))


def _open(
    begin: Callable[[Screen, Settings], "Window"], scene: Callable[[], Scene], *first: Stage
) -> None:
    try:
        settings, problem = Settings.load(), None
    except InputError as error:
        settings, problem = Settings(), error
    with contextlib.closing(Screen()) as screen, _signals_unwind():
        with _lasting_objects():
            if wait_for(screen, settings, lambda: [*first, *_stages(scene())]) is None:
                return
            from game.ui.loop import run
        window = begin(screen, settings)
        if problem is not None:
            window.shell.notices.complain(f"The usual settings are in use. {problem}")
        run(window)


def _stages(scene: Scene) -> list[Stage]:
    from game.ui.compiling import launch_stages

    return launch_stages(scene)


@contextlib.contextmanager
def _lasting_objects() -> Iterator[None]:
    """Spares the collector what numba makes. Each pass over that would drop several frames."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        gc.freeze()


@contextlib.contextmanager
def _signals_unwind() -> Iterator[None]:
    """Being told to stop ends the recording and keeps unsaved work, as an exception does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = [signal.signal(each, lambda number, _: sys.exit(128 + number)) for each in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
