"""The stages of a launch: loading every kernel, or the first time, compiling them.

numba compiles one kernel at a time. So on a first launch, a second process runs this module and
compiles about half of them into the shared cache. If it fails, they are compiled here after all.
"""

import atexit
import subprocess
import sys
from pathlib import Path

from game.engine import warmup
from game.numerics import jit, threads
from game.render import mist
from game.render.warmup import warm_up
from game.ui.loading import Stage

_SECOND_HALF: list[Stage] = [warmup.CHORDS, ("Mixing the colours", warm_up)]


def stages() -> list[Stage]:
    first_half = [stage for stage in warmup.stages() if stage not in _SECOND_HALF]
    if jit.is_cached(mist.gather) or threads.available() < 2:
        return first_half + _SECOND_HALF
    try:
        other = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],  # so that it finds this copy of the package
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return first_half + _SECOND_HALF
    atexit.register(other.kill)
    return [*first_half, ("Filling the pipes", other.wait), *_SECOND_HALF]


if __name__ == "__main__":
    for _, work in _SECOND_HALF:
        work()
