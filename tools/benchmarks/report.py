"""What a benchmark topic is given, and what it gives back."""

import functools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tools.benchmarks import peers, workloads

_ROUNDS = 7


@dataclass(frozen=True)
class Row:
    measure: str
    value: float
    unit: str
    target: str = ""
    met: bool | None = None  # None when there is no target


def at_most(measure: str, value: float, unit: str, limit: float) -> Row:
    return Row(measure, value, unit, f"at most {limit:g}", value <= limit)


def at_least(measure: str, value: float, unit: str, limit: float) -> Row:
    return Row(measure, value, unit, f"at least {limit:g}", value >= limit)


def seconds_each(work: Callable[[], object], repeats: int) -> float:
    """The mean of `repeats` calls, after one more that is not timed."""
    work()
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


@dataclass
class Bench:
    quick: bool = False  # fewer ticks, for a first look
    against: Path | None = None  # another checkout, whose launch is timed beside ours

    @property
    def ticks(self) -> int:
        return 30 if self.quick else workloads.TICKS

    @functools.cached_property
    def _numpy(self) -> peers.Step:
        return peers.numpy_flight(workloads.MILLION)

    def in_numpy_steps(self, seconds: Callable[[], float]) -> float:
        """The median of several timings, each against numpy steps made just before and after it.

        A shared machine's speed drifts within seconds, and this cancels most of that.
        """
        units, ratios = [seconds_each(self._numpy, 40)], []
        for _ in range(1 if self.quick else _ROUNDS):
            taken = seconds()
            units.append(seconds_each(self._numpy, 40))
            ratios.append(taken / statistics.mean(units[-2:]))
        return statistics.median(ratios)

    @functools.cached_property
    def numpy_step(self) -> float:
        """Seconds for plain numpy to step a million droplets of *flight*: the unit of cost."""
        return statistics.median(seconds_each(self._numpy, self.ticks // 3) for _ in range(3))


def in_turns(steps: list[Callable[[], None]], seconds: int, tick_rate: int) -> list[float]:
    """The seconds that each takes for one simulated. Short turns cancel a machine's drift."""
    costs = [0.0] * len(steps)
    for _ in range(seconds * tick_rate // 20):
        for index, step in enumerate(steps):
            start = time.perf_counter()
            for _ in range(20):
                step()
            costs[index] += (time.perf_counter() - start) / seconds
    return costs
