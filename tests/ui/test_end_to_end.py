"""The real program in a real window, under real mouse and key events."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.replay.verify import verify
from game.scene.items import Spout, Wall
from game.scene.reading import load_scene

ROOT = Path(__file__).parents[2]
MISSING = [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]
PATIENCE = 180  # s; a first launch compiles, on a machine that may be busy

pytestmark = pytest.mark.skipif(bool(MISSING), reason=f"needs {' and '.join(MISSING)}")


def until(happened, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := happened()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Desktop:
    def __init__(self, folder):
        self.folder = folder
        self.game = None
        read, write = os.pipe()
        command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1024x720x24", "-noreset"]
        self._server = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
        os.close(write)
        with os.fdopen(read) as told:
            display = f":{told.readline().strip()}"
        homes = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CONFIG", "DATA", "STATE")}
        self._environment = os.environ | homes | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}

    def launch(self, scene, record):
        """Returns once the scene is running, which its recording shows."""
        self.record = self.folder / record
        command = [sys.executable, "-m", "game", "play", scene, "--record", self.record]
        self.game = subprocess.Popen(command, cwd=ROOT, env=self._environment)
        until(lambda: self.game.poll() is not None or self.recorded(), "the scene to open")
        assert self.game.poll() is None
        self._window = self.do("search", "--onlyvisible", "--pid", self.game.pid).split()[-1]
        self.do("windowfocus", self._window)
        assert self.do("getwindowname", self._window).strip() == "Spindrift"

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self._environment, text=True, timeout=PATIENCE)

    def drag(self, start, end):
        to = ("mousemove", "--window", self._window)
        self.do(*to, *start, "mousedown", 1, "sleep", 0.1, *to, *end, "sleep", 0.1, "mouseup", 1)

    def recorded(self):
        text = self.record.read_text() if self.record.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]

    def close(self):
        for process in filter(None, (self.game, self._server)):
            process.terminate()
            process.wait(PATIENCE)


@pytest.fixture
def desktop(tmp_path):
    desktop = Desktop(tmp_path)
    yield desktop
    desktop.close()


def test_draw_place_undo_save_and_reopen_even_after_a_kill(desktop, tmp_path):
    scene = tmp_path / "garden.toml"
    scene.write_text("# Written by hand\nseed = 4\n")

    desktop.launch(scene, "first.replay")
    desktop.do("key", "2")
    desktop.drag((200, 300), (500, 380))
    desktop.do("key", "4")
    desktop.drag((300, 200), (340, 150))
    desktop.drag((550, 200), (560, 150))
    desktop.do("key", "ctrl+z", "ctrl+s", "ctrl+q")
    assert desktop.game.wait(PATIENCE) == 0
    saved = load_scene(scene)
    [wall], [spout] = saved.of(Wall), saved.of(Spout)
    (left, high), (right, low) = wall.points
    assert (high - low) / (right - left) == pytest.approx(80 / 300, abs=0.01)
    assert (spout.position[0] - left) / (right - left) == pytest.approx(1 / 3, abs=0.01)
    assert "# Written by hand" in scene.read_text()
    verify(desktop.record, input=True)

    desktop.launch(scene, "second.replay")
    desktop.do("key", "2")
    desktop.drag((150, 450), (400, 430))
    until(lambda: "release" in str(desktop.recorded()), "the second wall")
    desktop.game.kill()
    desktop.game.wait()

    desktop.launch("sprinkler", "third.replay")
    desktop.do("key", "Return", "ctrl+s", "ctrl+q")
    assert desktop.game.wait(PATIENCE) == 0
    restored = load_scene(scene)
    assert (restored.of(Spout), restored.of(Wall)[:-1]) == ([spout], [wall])
