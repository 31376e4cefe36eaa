"""From the command to the first frame that one can play, with and without compiled kernels.

Each checkout has its bytecode cached, as an installed package does, and a home of its own.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tools.benchmarks.report import Bench, Row, at_most

_ROOT = Path(__file__).parents[2]
_LEAVE_AT_THE_FIRST_FRAME = """
import atexit, os, sys, game.__main__, game.ui.screen
def show(screen):
    if sys._getframe(1).f_globals["__name__"] == "game.ui.window":
        atexit._run_exitfuncs()  # ends the process that compiles behind the play
        os._exit(0)
game.ui.screen.Screen.show = show
game.__main__.main()
"""


def _seconds(checkout: Path, home: Path, kernels: Path | None, *arguments: str) -> float:
    """With no folder of `kernels`, it uses the usual cache."""
    folders = ("PYTHONPYCACHEPREFIX", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
    environment = os.environ | {name: str(home / name) for name in folders}
    environment |= {"PYTHONPATH": str(checkout), "SDL_VIDEODRIVER": "dummy"}
    environment |= {"NUMBA_CACHE_DIR": str(kernels)} if kernels else {}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command, start = [sys.executable, *arguments], time.perf_counter()
    subprocess.run(command, cwd=checkout, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _launch(checkout: Path, home: Path, kernels: Path | None) -> float:
    return _seconds(checkout, home, kernels, "-c", _LEAVE_AT_THE_FIRST_FRAME)


def measure(bench: Bench) -> Iterator[Row]:
    """The checkouts take turns. Each figure is a median."""
    checkouts = [_ROOT, *filter(None, [bench.against])]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for checkout in checkouts:  # the first compiles all, so that a later launch has the garden
            _seconds(checkout, home, None, "-m", "game.ui.compiling")
            _launch(checkout, home, None)
        later = [[_launch(each, home, None) for each in checkouts] for _ in range(5)]
        first = [
            [_launch(each, home, Path(tempfile.mkdtemp(dir=home))) for each in checkouts]
            for _ in range(1 if bench.quick else 3)
        ]
    for name, rounds, most in (("The first launch", first, 20), ("A later launch", later, 2)):
        ours, *others = map(statistics.median, zip(*rounds, strict=True))
        yield at_most(f"{name}, to the first frame", ours, "s", most)
        for theirs in others:
            yield Row("    the other checkout's", theirs, "s")
            against = ("    ours against that", ours / theirs, "×")
            yield at_most(*against, 1) if rounds is first else Row(*against)
