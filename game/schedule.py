"""The whole of a tick: which systems run, and in what order."""

import inspect
import time
from collections.abc import Sequence

import esper

from game.systems.collision import CollisionSystem
from game.systems.emission import EmissionSystem
from game.systems.force import ForceSystem
from game.systems.recycle import RecycleSystem
from game.systems.rotation import RotationSystem

# esper runs the highest priority first, so a user's processor, at 0, sees the finished tick.
PRIORITIES: dict[type[esper.Processor], int] = {
    RotationSystem: 500,
    EmissionSystem: 400,
    ForceSystem: 300,
    CollisionSystem: 200,
    RecycleSystem: 100,
}


def install() -> None:
    for system, priority in PRIORITIES.items():
        esper.add_processor(system(), priority)


def is_ours(processor: esper.Processor) -> bool:
    return type(processor) in PRIORITIES


def _wants_dt(processor: esper.Processor) -> bool:
    try:
        inspect.signature(processor.process).bind()
    except TypeError:
        return True
    return False


def run(processors: Sequence[esper.Processor], dt: float) -> dict[str, float]:
    """One tick of the current world. Returns the seconds that each system took."""
    esper.clear_dead_entities()
    timings = {}
    for processor in tuple(processors):
        start = time.perf_counter()
        if not is_ours(processor) and _wants_dt(processor):
            processor.process(dt)
        else:
            processor.process()
        timings[type(processor).__name__] = time.perf_counter() - start
    return timings
