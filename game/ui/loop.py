"""The one place that waits, and that asks the desktop for events and the time."""

import time

import pygame

from game.ui.window import Window

_FRAME = 1 / 60  # s
_IDLE_FRAMES = 15  # files on disk, tips and notices are still looked after this often


def run(window: Window) -> None:
    """Until the player leaves. Any other end keeps unsaved work for the next launch."""
    try:
        _turn(window)
    finally:
        window.close(keep_work=not window.shell.leaving)


def _turn(window: Window) -> None:
    last = due = time.perf_counter()
    while not window.shell.leaving:
        events = pygame.event.get()
        if not events and not window.moving:
            events = _wait()
        now = time.perf_counter()
        window.frame(events, now - last)
        last = now
        due = max(due + _FRAME, time.perf_counter() - _FRAME)
        time.sleep(max(due - time.perf_counter(), 0.0))


def _wait() -> list[pygame.Event]:
    """pygame's own wait wakes a thousand times a second."""
    for _ in range(_IDLE_FRAMES):
        time.sleep(_FRAME)
        if events := pygame.event.get():
            return events
    return []
