import math

import platformdirs
import pytest

from game.ui import transport
from tests.ui.player import Player


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the real user's settings, journals or pictures."""
    for kind in ("config", "data", "state", "pictures"):
        folder = tmp_path / "home" / kind
        monkeypatch.setattr(platformdirs, f"user_{kind}_path", lambda *_, to=folder, **__: to)
        monkeypatch.setattr(platformdirs, f"user_{kind}_dir", lambda *_, to=folder, **__: str(to))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def play(monkeypatch):
    """Opens a window that nobody sees. Its frames do all their work, however slow the machine."""
    monkeypatch.setattr(transport, "_TICK_BUDGET", math.inf)
    monkeypatch.setattr(transport, "_SEEK_BUDGET", math.inf)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    players = []

    def open_window(*args, **options):
        players.append(Player(*args, **options))
        return players[-1]

    yield open_window
    for player in players:
        player.close()
