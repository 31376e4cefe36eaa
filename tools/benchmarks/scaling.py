"""How cost and memory grow with droplets, wall segments, emitters and costly parts."""

import itertools
import sys
import tracemalloc
from collections.abc import Iterator

import game
from game.scene.edits import Move, Set
from tools.benchmarks import workloads
from tools.benchmarks.report import Bench, Row, at_most, seconds_each
from tools.benchmarks.workloads import MILLION


def _dragging(sim: game.Simulation, kind: type[Move] | type[Set], ticks: int) -> float:
    """Seconds for an edit that shifts a wall, and the tick after it."""
    wall = sim.scene.of(game.Wall)[0]
    shifts = itertools.count()

    def drag() -> None:
        shift = 0.01 * next(shifts)
        points = [(x + shift, y) for x, y in wall.points]
        sim.apply(Move(wall.name, points) if kind is Move else Set(wall.name, {"points": points}))
        sim.step()

    return seconds_each(drag, ticks)


def _costly_parts(ticks: int) -> Iterator[Row]:
    parts = {
        "a 2 m paddle": game.Wall(points=[(7, 4.5), (9, 4.5)], omega=2),
        "a 2 × 3 m fan": game.Fan(bounds=(7, 0, 9, 3), acceleration=(0, 20)),
        "air": game.Air(),
    }
    for name, part in parts.items():
        plain = seconds_each(workloads.flight().step, ticks)
        cost = seconds_each(workloads.flight_with(part).step, ticks)
        yield Row(f"flight with {name}, against none", cost / plain, "× a tick")


def _bytes_held() -> int:
    sys._clear_type_cache()  # Python's own, of fixed size, which slowly fills with numba's look-ups
    return tracemalloc.get_traced_memory()[0]


def _memory(ticks: int) -> Iterator[Row]:
    spout = game.Spout(position=(8, 1), rate=2 * MILLION, angle_spread=20, pool=MILLION)
    tracemalloc.start()
    try:
        sim = workloads.boxed(0.5, [spout])
        sim.step(70)
        full = _bytes_held()
        sim.step(ticks)
        later = _bytes_held()
    finally:
        tracemalloc.stop()
    yield at_most("memory with a full pool", full / MILLION, "bytes a slot", 100)
    yield at_most("growth in steady flow", (later - full) / MILLION, "bytes a slot", 0.01)


def measure(bench: Bench) -> Iterator[Row]:
    ticks = bench.ticks
    one = seconds_each(workloads.flight().step, ticks)
    ten = seconds_each(workloads.flight(10 * MILLION).step, ticks)
    yield at_most("ten million droplets against one million", ten / one / 10, "× each", 2)

    straight = seconds_each(workloads.spray().step, ticks)
    curved = seconds_each(workloads.spray(pieces=100).step, ticks)
    yield at_most("20,000 wall segments against 200", curved / straight, "× a tick", 4)

    few, many = (seconds_each(workloads.spouts(count).step, ticks) for count in (5, 500))
    yield at_most("500 emitters against 5", many / few, "× a tick", 2)

    for kind, name in ((Move, "running"), (Set, "paused")):
        cost = _dragging(workloads.spray(10_000, pieces=100), kind, 30) / bench.numpy_step
        yield Row(f"dragging a wall among 20,000 segments, {name}", cost, "numpy steps")
    yield from _costly_parts(ticks)
    yield from _memory(ticks)
