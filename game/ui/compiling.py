"""Loading the kernels that a scene needs or, the first time, compiling them.

numba compiles one kernel at a time. So until all are in the cache, a second process runs this
module. It first compiles its half of what the open scene needs, and then, at the lowest priority,
all the rest behind the play. Whatever it has not done when it is needed is compiled here after all.
"""

import atexit
import contextlib
import gc
import os
import subprocess
import sys
from pathlib import Path

from game.engine import warmup
from game.engine.warmup import Rehearsal
from game.numerics import jit, threads
from game.render import warmup as render_warmup
from game.render.liquid import layer
from game.scene.items import Body
from game.scene.scene import Scene
from game.ui.loading import Stage

REHEARSALS = (
    *warmup.REHEARSALS,
    Rehearsal("Mixing the colours", render_warmup.warm_up, 4),
    Rehearsal("Painting the boats", render_warmup.warm_up_solids, 1, lambda scene: scene.has(Body)),
    Rehearsal("Smoothing the water", layer.warm_up, 4, warmup.has_liquid),
)

_done: set[Rehearsal] = set()  # in this process


def _pending(scene: Scene) -> list[Rehearsal]:
    return [each for each in REHEARSALS if each not in _done and each.is_needed(scene)]


def _stage(rehearsal: Rehearsal) -> Stage:
    def work() -> None:
        rehearsal.run()
        _done.add(rehearsal)

    return rehearsal.label, work


def stages(scene: Scene) -> list[Stage]:
    """What has yet to be loaded before this scene can run."""
    return [_stage(each) for each in _pending(scene)]


def launch_stages(scene: Scene) -> list[Stage]:
    """The same, shared with a second process if there is compiling to do."""
    if jit.completion_mark().exists():
        return stages(scene)
    ours = _pending(scene)
    theirs: list[Rehearsal] = []
    shares = threads.available() > 1
    while shares and ours and _cost(theirs) + ours[-1].cost / 2 < _cost(ours) - ours[-1].cost / 2:
        theirs.append(ours.pop())  # from the end, since those draw on the first ones' kernels
    try:
        other = subprocess.Popen(
            [sys.executable, "-m", __name__, *(str(REHEARSALS.index(each)) for each in theirs)],
            cwd=Path(__file__).parents[2],  # so that it finds this copy of the package
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return stages(scene)
    atexit.register(other.kill)

    def wait() -> None:
        assert other.stdout is not None
        with other.stdout:
            other.stdout.readline()

    return [*map(_stage, ours), ("Filling the pipes", wait), *map(_stage, theirs)]


def _cost(rehearsals: list[Rehearsal]) -> float:
    return sum(each.cost for each in rehearsals)


def _compile_all(first: list[Rehearsal]) -> None:
    gc.set_threshold(100_000)  # numba makes millions of objects that last
    for rehearsal in first:
        rehearsal.run()
    print(flush=True)
    if hasattr(os, "nice"):
        os.nice(19)
    for rehearsal in REHEARSALS:
        rehearsal.run()
    with contextlib.suppress(OSError):
        jit.completion_mark().mkdir(parents=True)


if __name__ == "__main__":
    _compile_all([REHEARSALS[int(index)] for index in sys.argv[1:]])
