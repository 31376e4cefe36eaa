import os
import subprocess
import sys
import threading
from pathlib import Path

import pygame
import pytest

from game.commands import cli
from game.numerics import jit
from game.ui import compiling, loop
from game.ui.loading import wait_for
from tests.ui.player import key_events

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so_and_points_to_run_and_render():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    result = subprocess.run(
        [sys.executable, "-m", "game"], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert all(words in result.stderr for words in ("no display", "spindrift run", "render"))
    assert "Traceback" not in result.stderr


def test_the_window_can_open_before_numba_is_imported():
    script = "import sys, game.ui.launch; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("may_leave", [True, False])
def test_while_kernels_compile_the_window_draws_and_hears_the_key_to_quit(
    play, monkeypatch, may_leave
):
    player, finish, frames = play(), threading.Event(), []
    pressed, _ = key_events("Ctrl+Q")

    def show():
        frames.append(True)
        if len(frames) == 1:
            pygame.event.post(pressed)
        else:
            finish.set()

    monkeypatch.setattr(player.screen, "show", show)
    stages = [("Compiling", finish.wait)]
    events = wait_for(player.screen, player.shell.settings, lambda: stages, may_leave=may_leave)
    finish.set()
    assert events is None if may_leave else pressed in events


def test_a_first_launch_opens_spray_and_offers_the_garden_which_later_ones_open(
    monkeypatch, tmp_path
):
    mark, titles = tmp_path / "complete", []

    def look(window):
        titles.append(window.shell.scene.title)
        window.frame([], 1)
        assert not any(notice.offer for notice in window.shell.notices.shown)
        if not mark.exists():
            mark.mkdir()
            window.frame([], 1)
            [offer] = [notice.offer for notice in window.shell.notices.shown if notice.offer]
            offer.press()
            titles.append(window.shell.scene.title)
        window.close()

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(jit, "completion_mark", lambda: mark)
    monkeypatch.setattr(compiling, "launch_stages", compiling.stages)
    monkeypatch.setattr(loop, "run", look)
    for _ in range(2):
        with pytest.raises(SystemExit):
            cli.main([])
    assert titles == ["Welcome to Spindrift", "Water garden", "Water garden"]
