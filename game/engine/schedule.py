"""The whole of a tick: which systems run, and in what order."""

import inspect
import sys
import time
from collections.abc import Callable, Sequence

import esper

from game.engine.rules import RuleSystem
from game.scene.items import Body, Rule
from game.scene.scene import Scene
from game.storage.world import the
from game.systems.bodies.system import BodySystem, ImpactSystem
from game.systems.collision.system import CollisionSystem
from game.systems.emission import EmissionSystem
from game.systems.force.system import ForceSystem
from game.systems.kinematics import KinematicSystem
from game.systems.liquid.system import LiquidSystem
from game.systems.motion import MotionSystem
from game.systems.recycle import RecycleSystem
from game.systems.rotation import RotationSystem


class _Refusal(esper.Processor):
    """Stops `esper.process()`, which would run the systems without the clock or the recording."""

    def process(self, *args: object, **keywords: object) -> None:
        raise RuntimeError("esper.process() cannot run a simulation: call sim.step() instead")


# esper runs the highest priority first, so a user's processor, at 0, sees the finished tick.
# Equals run in this order and before a user's, so nothing can come between such a pair.
PRIORITIES: dict[type[esper.Processor], int] = {
    _Refusal: sys.maxsize,
    RotationSystem: 500,
    KinematicSystem: 500,
    EmissionSystem: 400,
    LiquidSystem: 350,
    BodySystem: 340,
    ForceSystem: 300,
    MotionSystem: 300,
    ImpactSystem: 201,
    CollisionSystem: 200,
    RecycleSystem: 100,  # the tick ends here, and the clock moves on
    RuleSystem: 100,
}


# The systems that run only while a scene needs them.
_NEEDED: dict[type[esper.Processor], Callable[[Scene], bool]] = {
    LiquidSystem: lambda scene: scene.liquid is not None,
    RuleSystem: lambda scene: scene.has(Rule),
    BodySystem: lambda scene: scene.has(Body),
    ImpactSystem: lambda scene: scene.has(Body),
}


def install() -> None:
    for system, priority in PRIORITIES.items():
        if system not in _NEEDED:
            esper.add_processor(system(), priority)


def follow(scene: Scene) -> None:
    """Add or remove the systems that not every scene needs."""
    for system, needed in _NEEDED.items():
        if not needed(scene):
            esper.remove_processor(system)
        elif esper.get_processor(system) is None:
            esper.add_processor(system(), PRIORITIES[system])


def is_ours(processor: esper.Processor) -> bool:
    return type(processor) in PRIORITIES


def _takes_dt(processor: esper.Processor) -> bool:
    try:
        inspect.signature(processor.process).bind(0.0)
    except TypeError:
        return False
    return True


class Plan:
    """How to run one list of processors. Working it out costs a tenth of a small tick."""

    def __init__(self, processors: Sequence[esper.Processor], scene: Scene) -> None:
        self.processors = list(processors)
        self.users = [one for one in processors if not is_ours(one)]
        ours = len(processors) - len(self.users)
        missing = len(PRIORITIES) - sum(not needed(scene) for needed in _NEEDED.values()) - ours
        self.customised = bool(self.users or missing)
        self.departures = (missing, *map(id, self.users))  # from our own schedule
        runnable = [one for one in processors if not isinstance(one, _Refusal)]
        calls = [(one, not is_ours(one) and _takes_dt(one)) for one in runnable]
        stepping = [is_ours(one) and not isinstance(one, RuleSystem) for one in runnable]
        end = max((at + 1 for at, steps in enumerate(stepping) if steps), default=0)
        self.during, self.after = calls[:end], calls[end:]  # the tick; those that see its end


def run(
    calls: Sequence[tuple[esper.Processor, bool]], dt: float, customised: bool
) -> dict[str, float]:
    """Run processors in the current world, some with `dt`. Returns the seconds that each took."""
    timings = {}
    for processor, takes_dt in calls:
        if customised and (needed := _NEEDED.get(type(processor))) and not needed(the(Scene)):
            continue  # a user's processor took away its work earlier in this tick
        start = time.perf_counter()
        if takes_dt:
            processor.process(dt)
        else:
            processor.process()
        timings[type(processor).__name__] = time.perf_counter() - start
    return timings
