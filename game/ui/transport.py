"""Runs the session's time: playing, pausing, stepping and seeking."""

import time

from game.ui.shell import Shell

_TICK_BUDGET = 0.025  # s a frame; more keeps real time on a slower machine, and answers later
_SEEK_BUDGET = 0.012  # s a frame


class Transport:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._scrubbing = False

    @property
    def running(self) -> bool:
        shell = self._shell
        held = self._scrubbing or (shell.dialog is not None and shell.dialog.holds_time)
        return not (shell.accumulator.paused or held or shell.session.seeking is not None)

    @property
    def alpha(self) -> float:
        return self._shell.accumulator.alpha if self.running else 1.0

    def advance(self, elapsed: float) -> None:
        session, accumulator = self._shell.session, self._shell.accumulator
        if session.seeking is not None:
            session.continue_seek(_SEEK_BUDGET)
        elif self.running:
            rate = session.sim.scene.world.tick_rate
            ticks, deadline = accumulator.advance(elapsed, rate), time.perf_counter() + _TICK_BUDGET
            while ticks and not session.finished and time.perf_counter() < deadline:
                session.step()
                ticks -= 1
            if session.finished:
                accumulator.paused = True
            else:
                accumulator.drop(ticks, rate)

    def toggle_pause(self) -> None:
        accumulator, session = self._shell.accumulator, self._shell.session
        accumulator.paused = not accumulator.paused
        if session.finished and not accumulator.paused:
            session.begin_seek(0)

    def step(self) -> None:
        self._shell.accumulator.paused = True
        self._shell.session.step()

    def step_back(self) -> None:
        self._shell.accumulator.paused = True
        self._shell.session.step_back()

    def scrub(self, fraction: float) -> None:
        """Time stands at that share of the recording until `end_scrub`."""
        self._scrubbing = True
        session = self._shell.session
        session.begin_seek(session.start + round(fraction * (session.end - session.start)))

    def end_scrub(self) -> None:
        self._scrubbing = False
