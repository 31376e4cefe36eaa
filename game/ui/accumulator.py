"""The fixed-timestep loop: real time fills an accumulator, and whole ticks drain it."""

from dataclasses import dataclass

SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0, 2.0, 4.0, 8.0)
LONGEST_FRAME = 0.05  # s; a longer frame drops the rest, so a stall leaves no backlog
_ROUNDING = 1e-9  # ticks; sixty sixtieths of a second must not come to a tick too few
_SLOW_SHARE = 0.1  # of the time asked for
_SLOW_WINDOW = 2.0  # s


@dataclass
class Accumulator:
    """It is told the time that passed, and never looks for itself."""

    speed: float = 1.0
    paused: bool = False
    kept: float = 1.0  # the share of the time asked for that was simulated, lately
    _owed: float = 0.0  # ticks
    _window: float = 0.0  # s
    _dropped: float = 0.0  # s
    _hitch: float = 0.0  # s, the longest single drop of the window

    def advance(self, elapsed: float, tick_rate: int) -> int:
        """How many ticks to run for a frame that took `elapsed` seconds."""
        if self.paused:
            return 0
        self._review(elapsed)
        self._owed += min(elapsed, LONGEST_FRAME) * self.speed * tick_rate
        ticks = int(self._owed + _ROUNDING)
        self._owed -= ticks
        return ticks

    def drop(self, ticks: int, tick_rate: int) -> None:
        """Give up ticks that the frame had no time for."""
        self._dropped += ticks / (tick_rate * self.speed)

    @property
    def alpha(self) -> float:
        """How far the frame is from the tick before to the latest one."""
        return 1.0 if self.paused else max(self._owed, 0.0)

    @property
    def slow(self) -> bool:
        return not self.paused and self.kept < 1 - _SLOW_SHARE

    def change_speed(self, steps: int) -> None:
        index = SPEEDS.index(self.speed) + steps
        self.speed = SPEEDS[min(max(index, 0), len(SPEEDS) - 1)]

    def _review(self, elapsed: float) -> None:
        lost = max(elapsed - LONGEST_FRAME, 0.0)
        self._window += elapsed
        self._dropped += lost
        self._hitch = max(self._hitch, lost)
        # One stall, such as a window being dragged, does not make a slow machine.
        if self._window - self._hitch >= _SLOW_WINDOW:
            self.kept = max(1 - (self._dropped - self._hitch) / (self._window - self._hitch), 0.0)
            self._window = self._dropped = self._hitch = 0.0
