"""The engine beside its peers."""

import collections
import time
from collections.abc import Callable, Iterator

import numpy as np

import game
from game.engine import queries
from tools.benchmarks import peers, workloads
from tools.benchmarks.report import Bench, Row, at_least, at_most, seconds_each
from tools.benchmarks.workloads import MILLION

_NANOSECONDS = "ns a droplet"
_FEW = 10_000  # droplets, for the peers that would take minutes over a million


def _timed(name: str, sim: game.Simulation, ticks: int) -> tuple[float, list[Row]]:
    """Seconds a tick, and rows for that and for each system's share of it."""
    sim.step()
    spent: collections.Counter[str] = collections.Counter()
    start = time.perf_counter()
    for _ in range(ticks):
        sim.step()
        spent.update(sim.timings)
    total = time.perf_counter() - start
    rows = [Row(f"{name}: Spindrift", total / ticks / sim.counts.alive * 1e9, _NANOSECONDS)]
    rows += [
        Row(f"    {system}", 100 * part / total, "% of a tick") for system, part in spent.items()
    ]
    return total / ticks, rows


def _watched(sim: game.Simulation) -> game.Simulation:
    queries.columns(sim)
    return sim


def _peer(make: Callable[[int], peers.Step], count: int, ticks: int) -> float | None:
    """Seconds a step, scaled to a million droplets; None if the peer is not installed."""
    try:
        step = make(count)
    except ImportError:
        return None
    return seconds_each(step, ticks) * MILLION / count


def _beside(
    workload: str, peer: str, theirs: float | None, ours: float, must: float | None = None
) -> Iterator[Row]:
    if theirs is None:
        yield Row(f'{workload}: {peer} is missing; pip install ".[bench]"', float("nan"), "")
        return
    yield Row(f"{workload}: {peer}", theirs / MILLION * 1e9, _NANOSECONDS)
    lead = (f"{workload}: our speed against {peer}", theirs / ours, "×")
    yield Row(*lead) if must is None else at_least(*lead, must)


def _spray(ticks: int, rounds: int) -> Iterator[Row]:
    """We and pymunk take turns, and the round with the median ratio is shown."""
    turns = [
        (*_timed("spray", workloads.spray(), ticks), _peer(peers.pymunk_spray, _FEW, ticks))
        for _ in range(rounds)
    ]
    turns.sort(key=lambda turn: (turn[2] or 1) / turn[0])
    ours, rows, theirs = turns[rounds // 2]
    yield from rows
    yield from _beside("spray", "pymunk", theirs, ours, 40)


def _leaks(ticks: int) -> Iterator[Row]:
    for speed in (10, 100, 1000):
        sim = workloads.leak(speed)
        sim.step(ticks)
        lost = sim.counts.escaped + workloads.outside_triangle(sim.droplets().position)
        yield at_most(f"leak at {speed} m/s: Spindrift", lost / 100, "% lost", 0)
        triangle = np.array(workloads.TRIANGLE + workloads.TRIANGLE[:1])
        try:
            space = peers.Pymunk([triangle], workloads.in_triangle(500, speed), 1)
        except ImportError:
            continue
        for _ in range(ticks):
            space.step()
        yield Row(
            f"leak at {speed} m/s: pymunk",
            workloads.outside_triangle(space.positions()) / 5,
            "% lost",
        )


def measure(bench: Bench) -> Iterator[Row]:
    ticks = bench.ticks
    flight, rows = _timed("flight", workloads.flight(), ticks)
    yield from rows
    yield Row("flight: numpy", bench.numpy_step / MILLION * 1e9, _NANOSECONDS)
    steps = bench.in_numpy_steps(lambda: seconds_each(workloads.flight().step, ticks))
    yield at_least("flight: our speed against numpy", 1 / steps, "×", 2.5)
    steps = bench.in_numpy_steps(lambda: seconds_each(_watched(workloads.flight()).step, ticks))
    yield at_least("flight: the same, keeping each step for drawing", 1 / steps, "×", 2.5)
    yield from _beside("flight", "esper objects", _peer(peers.esper_flight, _FEW, ticks), flight)
    yield from _beside("flight", "Warp", _peer(peers.warp_flight, MILLION, ticks), flight)

    yield from _spray(ticks, 1 if bench.quick else 5)

    rest, rows = _timed("rest", workloads.rest(), ticks)
    yield from rows
    yield at_most("rest: cost", rest / bench.numpy_step, "numpy steps", 1.5)
    yield Row("rest: cost against flight", rest / flight, "×")
    yield from _leaks(60 if bench.quick else 600)
