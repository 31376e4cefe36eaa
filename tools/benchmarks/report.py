"""What a benchmark topic is given, and what it gives back."""

import functools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from tools.benchmarks import peers, workloads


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

    @property
    def ticks(self) -> int:
        return 30 if self.quick else workloads.TICKS

    @functools.cached_property
    def numpy_step(self) -> float:
        """Seconds for plain numpy to step a million droplets of *flight*: the unit of cost."""
        step = peers.numpy_flight(workloads.MILLION)
        return statistics.median(seconds_each(step, self.ticks // 3) for _ in range(3))
