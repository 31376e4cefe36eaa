import subprocess
import sys
from pathlib import Path

import pytest

import game
from game.numerics import jit, threads
from game.ui import compiling

LIST_THE_COLD = """
import gc, importlib, pkgutil, numba, game
from game.ui import compiling
for module in pkgutil.walk_packages(game.__path__, "game."):
    importlib.import_module(module.name)
for rehearsal in compiling.REHEARSALS:
    rehearsal.run()
for each in gc.get_objects():
    if isinstance(each, numba.core.dispatcher.Dispatcher) and each.__module__.startswith("game"):
        if not each.targetoptions.get("no_cpython_wrapper") and not each.signatures:
            print(each.__name__)
"""


def test_the_rehearsals_leave_no_kernel_to_compile_during_play():
    command, root = [sys.executable, "-c", LIST_THE_COLD], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    assert [name for name in done.stdout.split("\n") if name.isidentifier()] == []


@pytest.fixture
def first_launch(monkeypatch, tmp_path):
    monkeypatch.setattr(compiling, "_done", set())
    monkeypatch.setattr(jit, "completion_mark", lambda: tmp_path / "not-yet")
    monkeypatch.setattr(threads, "available", lambda: 2)


def labels(stages):
    return [label for label, _ in stages]


def test_a_scene_waits_only_for_what_it_needs(first_launch):
    spray = compiling.stages(game.Scene())
    assert not {"Teaching water to pool", "Weighing the crates"} & set(labels(spray))
    for _, work in spray:
        work()
    crate = game.Scene(items=[game.Body(circles=[(0, 1, 0.2)])])
    assert labels(compiling.stages(crate)) == ["Weighing the crates", "Painting the boats"]


def test_a_first_launch_goes_on_alone_if_no_second_process_starts(first_launch, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert labels(compiling.launch_stages(game.Scene())) == labels(compiling.stages(game.Scene()))
