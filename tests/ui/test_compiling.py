import subprocess
import sys
from pathlib import Path

from game.numerics import jit, threads
from game.ui import compiling

LIST_THE_COLD = """
import gc, numba
from game.ui import compiling
for _, work in compiling.stages():
    work()
for each in gc.get_objects():
    if isinstance(each, numba.core.dispatcher.Dispatcher) and each.__module__.startswith("game"):
        if not each.targetoptions.get("no_cpython_wrapper") and not each.signatures:
            print(each.__name__)
"""


def test_a_launch_leaves_no_kernel_to_compile_during_play():
    command, root = [sys.executable, "-c", LIST_THE_COLD], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    assert [name for name in done.stdout.split("\n") if name.isidentifier()] == []


def test_a_first_launch_goes_on_alone_if_no_second_process_starts(monkeypatch):
    monkeypatch.setattr(jit, "is_cached", lambda kernel: True)
    usual = compiling.stages()
    monkeypatch.setattr(jit, "is_cached", lambda kernel: False)
    monkeypatch.setattr(threads, "available", lambda: 2)
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert compiling.stages() == usual
